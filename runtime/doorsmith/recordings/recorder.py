"""Recording a run as it goes, and feeding it what was recorded."""

from dataclasses import replace
from typing import NamedTuple

from doorsmith.core.input import Controls
from doorsmith.recordings.fingerprint import fingerprint
from doorsmith.recordings.recording import FINGERPRINT_BYTES, RecordedStep, Recording
from doorsmith.run import Run, snapshot_hash
from doorsmith.save import MemoryStorage
from doorsmith.scenes.observer import RunCommand
from doorsmith.scenes.state import Data
from doorsmith.screens.panel import Panel

_HASH_EVERY = 120
_HASH_LETTERS = 8


class TrailPoint(NamedTuple):
    """Where the player was after a beat."""

    tick: int
    scene: str
    x: float
    y: float


class Keyframe(NamedTuple):
    """All that there was before a beat, so that a replay can begin there."""

    state: Data
    saves: dict[str, bytes]
    logged: int
    """The length of the run's log."""


class Desync(NamedTuple):
    tick: int
    """The first at which the replay is known to differ."""
    since: int | None = None
    """If only the whole hash showed it: the last tick at which that agreed."""

    def __str__(self) -> str:
        if self.since is None or self.since >= self.tick - 1:
            return f"the replay first differs from the recording at tick {self.tick}"
        return f"the replay first differs from the recording after tick {self.since}, and by tick {self.tick}"


class RecordedSaves(MemoryStorage):
    """A run's own copy of some saved games."""

    def __init__(self, contents: dict[str, bytes]) -> None:
        super().__init__()
        self._contents.update(contents)
        self.consulted = False

    def read(self, name: str) -> bytes | None:
        self.consulted = True
        return super().read(name)

    def contents(self) -> dict[str, bytes]:
        return dict(self._contents)


class Recorder:
    """While `replaying`, the run gets the recorded beats. Otherwise it is recorded, over whatever lay ahead."""

    def __init__(self, run: Run, saves: RecordedSaves, recording: Recording) -> None:
        self.run, self.saves, self.recording = run, saves, recording
        self.position = 0
        """The number of beats gone by."""
        self.replaying = False
        self.cued = False
        """Whether the next recorded beat may happen."""
        self.difference: Desync | None = None
        self.trail: list[TrailPoint] = []
        self.keyframes: dict[int, Keyframe] = {}
        self._events: list[str] = []
        self._hashed_at = 0
        self._agreed_tick: int | None = None
        run.observer = self
        run.context.events.on("*", lambda event: self._events.append(event.name))

    def before(self, controls: Controls, screen_seconds: float | None) -> Controls | None:
        top = self.run.context.stack.top
        panel = top if isinstance(top, Panel) else None
        if self.replaying:
            if not self.cued:
                return None
            beat, self.cued = self.recording.beats[self.position], False
            if (beat.screen is None) != (screen_seconds is None):
                self.differs()
            if panel and beat.selected < len(panel.entries):
                panel.selected = beat.selected
        elif panel and not controls.pressed and controls.clicked is None:
            return None  # a panel does nothing until it is pressed
        else:
            self._cut()
            beat = RecordedStep(controls, 0.0 if panel else screen_seconds, panel.selected if panel else 0)
            beats = self.recording.beats
            beats.append(beats[-1] if beats and beats[-1] == beat else beat)  # to share the memory
        self._look_at_the_whole()
        self._events.clear()
        return beat.controls

    def after(self) -> None:
        self._pass(fingerprint(self.run, self._events))

    def ordered(self, order: RunCommand, slot: str) -> None:
        if not self.replaying:
            self._cut()
            self.recording.beats.append(RecordedStep(order=order, slot=slot))
        self._pass(bytes(FINGERPRINT_BYTES))

    def differs(self, only_as_a_whole: bool = False) -> None:
        since = self._agreed_tick if only_as_a_whole else None
        self.difference = self.difference or Desync(self.run.context.state.tick, since)

    def recorded_so_far(self) -> Recording:
        """What has gone by, to be saved. The run must still be open."""
        run, whole = self.run, None
        if not (run.holding or run.context.faults.halted):
            with run.context.faults.overlooked():
                whole = snapshot_hash(run.context.snapshot(script_memory=False))
        recording = self.recording.until(self.position)
        return replace(recording, final_hash=whole, saves=recording.saves if self.saves.consulted else {})

    def _cut(self) -> None:
        self.recording.final_hash = None
        if self.position < len(self.recording.beats):
            self.recording = self.recording.until(self.position)
            del self.trail[self.position :]
            self.keyframes = {beat: each for beat, each in self.keyframes.items() if beat <= self.position}

    def _pass(self, mark: bytes) -> None:
        context, prints, start = self.run.context, self.recording.prints, self.position * FINGERPRINT_BYTES
        if self.replaying and prints[start : start + FINGERPRINT_BYTES] != mark:
            self.differs()
        prints[start : start + FINGERPRINT_BYTES] = mark  # so that what is saved again describes the game as it is now
        step = TrailPoint(context.state.tick, context.scene_id or "", *context.player.position)
        self.trail[self.position : self.position + 1] = [step]
        self.position += 1

    def _look_at_the_whole(self) -> None:
        run, context, hashes = self.run, self.run.context, self.recording.hashes
        if self._agreed_tick is None:
            self._agreed_tick = context.state.tick
        # A snapshot takes time for each entity, so a crowded scene has fewer.
        due = self.position - self._hashed_at >= max(_HASH_EVERY, len(context.world))
        if not (self.position in hashes if self.replaying else due):
            return
        with context.faults.overlooked():
            state = context.snapshot(script_memory=False)
        digest, self._hashed_at = snapshot_hash(state)[:_HASH_LETTERS], self.position
        if self.replaying and hashes[self.position] != digest:
            self.differs(only_as_a_whole=True)
        hashes[self.position], self._agreed_tick = digest, context.state.tick
        if not (run.scripts.hide_state or context.covered or run.saving.busy):
            self.keyframes[self.position] = Keyframe(state, self.saves.contents(), len(run.log))
