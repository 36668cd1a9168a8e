"""What can play the game in the designer's place."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from doorsmith.core.loop import TickClock
from doorsmith.model.project.tour import TourStep
from doorsmith.recordings import replay
from doorsmith.recordings.recorder import Recorder
from doorsmith.run import Run
from doorsmith.scenes.faults import ScriptError
from doorsmith.testing.bot import iterate_tour

_READING_SECONDS = 1.2
_SLICE_SECONDS = 0.08


class PlayDriver(Protocol):
    @property
    def caption(self) -> str:
        """What it is doing."""

    def advance(self, seconds: float) -> bool:
        """Play for one frame. False once it has finished. Raises `InputError` if it failed."""

    def close(self) -> None:
        """It has finished, or is no longer wanted."""


class DriverPacing:
    """Holds a pilot to the game's own speed, and leaves each page of dialogue up for long enough to read."""

    def __init__(self, run: Run) -> None:
        self._run, self._clock = run, TickClock()
        self._page: object = None
        self._read_for = 0.0

    def beats_due(self, seconds: float) -> int:
        run = self._run
        if run.paused or (run.holding and not run.failure):
            run.frame(seconds)
            return 0
        if not run.context.covered:
            return self._clock.advance(seconds)
        self._read_for = self._read_for + seconds if run.context.stack.top is self._page else 0
        self._page = run.context.stack.top
        return int(self._read_for >= _READING_SECONDS)

    @property
    def interrupted(self) -> bool:
        return self._run.holding or self._run.context.covered


class TourDriver:
    def __init__(self, run: Run, steps: list[TourStep], title: str) -> None:
        self._title, self._step = title, steps[0]
        self._beats, self._pace = iterate_tour(run, steps, title), DriverPacing(run)

    @property
    def caption(self) -> str:
        return f"{self._title}, line {self._step.line}: {self._step.verb} {self._step.argument}"

    def advance(self, seconds: float) -> bool:
        for _ in range(self._pace.beats_due(seconds)):
            if (step := next(self._beats, None)) is None:
                return False
            self._step = step
            if self._pace.interrupted:
                break
        return True

    def close(self) -> None:
        self._beats.close()


class ReplayDriver:
    """Plays a recording at the game's speed, and pauses at the first tick that differs, and at the end."""

    def __init__(self, recorder: Recorder, notify: Callable[[str, bool], None]) -> None:
        self._tape, self._notify, self._pace = recorder, notify, DriverPacing(recorder.run)
        self._told = recorder.difference is not None

    @property
    def caption(self) -> str:
        return f"Replay: {self._tape.position} of {len(self._tape.recording.steps)}"

    def advance(self, seconds: float) -> bool:
        recorder, run = self._tape, self._tape.run
        recorder.replaying = True
        for _ in range(self._pace.beats_due(seconds)):
            if recorder.position >= len(recorder.recording.steps):
                replay.check_ending(recorder)
                words, run.paused = replay.describe_desync(recorder), True
                self._notify(f"At the end: {words}." if words else "The replay matches the recording.", bool(words))
                return False
            replay.replay_frame(recorder)
            if recorder.difference and not self._told:
                self._told = run.paused = True
                self._notify(f"Paused: {replay.describe_desync(recorder)}.", True)
            if run.paused or self._pace.interrupted:
                break
        return True

    def close(self) -> None:
        self._tape.replaying = False


class SeekDriver:
    """Takes a run to a beat as fast as it will go, in silence, a slice at a time so that the window stays alive."""

    def __init__(self, recorder: Recorder, beat: int, arrive: Callable[[Recorder], None], owned: bool = True) -> None:
        """A run that is `owned` is closed if it never arrives."""
        self._tape, self._beat, self._arrive, self._owned = recorder, beat, arrive, owned
        self._frames = replay.catch_up(recorder, beat)
        recorder.run.paused, recorder.run.muted, recorder.difference = False, True, None

    @property
    def caption(self) -> str:
        return f"Winding… {self._tape.position / self._beat:.0%}" if self._beat else ""

    def advance(self, seconds: float) -> bool:
        end = time.monotonic() + _SLICE_SECONDS
        for _ in self._frames:
            if time.monotonic() > end:
                return True
        self._owned = False
        self._arrive(self._tape)
        return False

    def close(self) -> None:
        self._tape.run.muted = self._tape.replaying = False
        self._tape.run.timings.take()  # or the profiler would count it all as one frame
        if self._owned:
            with suppress(ScriptError):
                self._tape.run.close()
