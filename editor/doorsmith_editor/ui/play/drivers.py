"""Drivers play the game in the designer's place: they follow a tour, replay a recording, or seek in one."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from doorsmith.core.loop import TickClock
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.tour import TourStep
from doorsmith.recordings import replay
from doorsmith.recordings.recorder import Recorder
from doorsmith.run import Run
from doorsmith.scenes.faults import ScriptError
from doorsmith.testing.bot import TourError, iterate_tour
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.ui.play.step_words import StepWords

_READING_SECONDS = 1.2
_SLICE_SECONDS = 0.08


class PlayDriver(Protocol):
    """Plays the game in the designer's place."""

    @property
    def caption(self) -> str:
        """A line for the game view that says what it is doing."""

    def advance(self, seconds: float) -> bool:
        """Play for one frame. False once it has finished. Raises `InputError` if it failed."""

    def close(self) -> None:
        """Called when it has finished, or is no longer wanted."""


class DriverPacing:
    """Keeps a driver at the game's own speed, and leaves each page of dialogue up for long enough to read."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._clock = TickClock()
        self._page: object = None
        self._page_seconds = 0.0

    def steps_due(self, seconds: float) -> int:
        """How many steps to take this frame. A pause or a transition takes none, and is advanced here."""
        run = self._run
        if run.paused or (run.holding and not run.failure):
            run.frame(seconds)
            return 0
        if not run.context.covered:
            return self._clock.advance(seconds)
        self._page_seconds = self._page_seconds + seconds if run.context.stack.top is self._page else 0
        self._page = run.context.stack.top
        return int(self._page_seconds >= _READING_SECONDS)

    @property
    def interrupted(self) -> bool:
        """Whether a transition or a screen has begun, so the rest of this frame's steps must wait."""
        return self._run.holding or self._run.context.covered


class TourDriver:
    """Follows a tour at the game's speed, and pauses where that ends or fails."""

    def __init__(
        self,
        project: ProjectSource,
        run: Run,
        steps: list[TourStep],
        title: str,
        point: str,
        ended: Callable[[str, bool], None],
    ) -> None:
        """`point` is what the tour shows. `ended` is told why it has paused, and whether that is a failure."""
        self._run = run
        self._point = point
        self._ended = ended
        self._title = title
        self._step = steps[0]
        self._project = project
        self._words = StepWords(project, run)
        self._words.follow(self._step)
        self._tour = iterate_tour(run, steps, title)
        self._pacing = DriverPacing(run)

    @property
    def caption(self) -> str:
        return f"{self._title}, line {self._step.line}: {self._words.text}"

    def advance(self, seconds: float) -> bool:
        for _ in range(self._pacing.steps_due(seconds)):
            try:
                step = next(self._tour, None)
            except TourError as error:
                problem = error.problems[0]
                cause = Titles(self._project).in_text(None, problem.message)
                self._pause(f"{self._title} failed at {problem.where or 'its start'}: {cause}", True)
                return False
            if step is None:
                why = "The game is won." if self._run.context.state.won else self._point
                self._pause(f"The tour has ended. {why}".strip(), False)
                return False
            self._step = step
            self._words.follow(step)
            if self._pacing.interrupted:
                break
        return True

    def close(self) -> None:
        self._tour.close()

    def _pause(self, why: str, failed: bool) -> None:
        self._run.paused = True
        self._ended(why, failed)


class ReplayDriver:
    """Plays a recording at the game's speed, and pauses at the first tick that differs, and at the end."""

    def __init__(self, recorder: Recorder, notify: Callable[[str, bool], None]) -> None:
        self._recorder = recorder
        self._notify = notify
        self._pacing = DriverPacing(recorder.run)
        self._desync_reported = recorder.difference is not None

    @property
    def caption(self) -> str:
        return f"Replay: {self._recorder.position} of {len(self._recorder.recording.steps)}"

    def advance(self, seconds: float) -> bool:
        recorder = self._recorder
        run = self._recorder.run
        recorder.replaying = True
        for _ in range(self._pacing.steps_due(seconds)):
            if recorder.position >= len(recorder.recording.steps):
                replay.check_ending(recorder)
                desync = replay.describe_desync(recorder)
                run.paused = True
                self._notify(f"At the end: {desync}." if desync else "The replay matches the recording.", bool(desync))
                return False
            replay.replay_frame(recorder)
            if recorder.difference and not self._desync_reported:
                self._desync_reported = run.paused = True
                self._notify(f"Paused: {replay.describe_desync(recorder)}.", True)
            if run.paused or self._pacing.interrupted:
                break
        return True

    def close(self) -> None:
        self._recorder.replaying = False


class SeekDriver:
    """Replays to a position at full speed and muted, in time slices so that the window stays responsive."""

    def __init__(
        self, recorder: Recorder, position: int, on_arrival: Callable[[Recorder], None], owns_run: bool = True
    ) -> None:
        """With `owns_run`, the run is closed if the seek is given up."""
        self._recorder = recorder
        self._target = position
        self._on_arrival = on_arrival
        self._owns_run = owns_run
        self._frames = replay.catch_up(recorder, position)
        recorder.run.paused = False
        recorder.run.muted = True
        recorder.difference = None

    @property
    def caption(self) -> str:
        return f"Winding… {self._recorder.position / self._target:.0%}" if self._target else ""

    def advance(self, seconds: float) -> bool:
        end = time.monotonic() + _SLICE_SECONDS
        for _ in self._frames:
            if time.monotonic() > end:
                return True
        self._owns_run = False
        self._on_arrival(self._recorder)
        return False

    def close(self) -> None:
        self._recorder.run.muted = self._recorder.replaying = False
        self._recorder.run.timings.take()  # or the profiler would count it all as one frame
        if self._owns_run:
            with suppress(ScriptError):
                self._recorder.run.close()
