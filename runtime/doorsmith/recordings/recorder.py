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
_HASH_DIGITS = 8


class TrailPoint(NamedTuple):
    """Where the player was after a step."""

    tick: int
    scene: str
    x: float
    y: float


class Keyframe(NamedTuple):
    """The full state before a step, so that a replay can start there."""

    state: Data
    saves: dict[str, bytes]
    logged: int
    """The length of the run's log."""
    controls: Controls
    """The last tick's, which `held()` reads until the next."""


class Desync(NamedTuple):
    """Where a replay stopped matching its recording."""

    tick: int
    """The first at which the replay is known to differ."""
    since: int | None = None
    """If only the state hash showed it: the last tick at which that agreed."""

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
    """A run's observer. While `replaying` it feeds in the recorded steps; otherwise it records over those ahead."""

    def __init__(self, run: Run, saves: RecordedSaves, recording: Recording) -> None:
        self.run = run
        self.saves = saves
        self.recording = recording
        self.position = 0
        """The number of steps gone by."""
        self.replaying = False
        self.step_allowed = False
        """Whether the next recorded step may happen."""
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
            if not self.step_allowed:
                return None
            step = self.recording.steps[self.position]
            self.step_allowed = False
            if (step.screen is None) != (screen_seconds is None):
                self.mark_desync()
            if panel and step.selected < len(panel.entries):
                panel.selected = step.selected
        elif panel and not controls.pressed and controls.clicked is None:
            return None  # a panel does nothing until it is pressed
        else:
            self._truncate()
            step = RecordedStep(controls, 0.0 if panel else screen_seconds, panel.selected if panel else 0)
            steps = self.recording.steps
            steps.append(steps[-1] if steps and steps[-1] == step else step)  # to share the memory
        self._check_state_hash()
        self._events.clear()
        return step.controls

    def after(self) -> None:
        self._finish_step(fingerprint(self.run, self._events))

    def on_command(self, command: RunCommand, slot: str) -> None:
        if not self.replaying:
            self._truncate()
            self.recording.steps.append(RecordedStep(order=command, slot=slot))
        self._finish_step(bytes(FINGERPRINT_BYTES))

    def mark_desync(self, by_state_hash: bool = False) -> None:
        since = self._agreed_tick if by_state_hash else None
        self.difference = self.difference or Desync(self.run.context.state.tick, since)

    def recorded_so_far(self) -> Recording:
        """The recording up to now, for saving. The run must still be open."""
        run = self.run
        final_hash = None
        if not (run.holding or run.context.faults.halted):
            with run.context.faults.overlooked():
                final_hash = snapshot_hash(run.context.snapshot(script_memory=False))
        recording = self.recording.until(self.position)
        return replace(recording, final_hash=final_hash, saves=recording.saves if self.saves.consulted else {})

    def _truncate(self) -> None:
        """Drop the recorded steps ahead, which new input replaces."""
        self.recording.final_hash = None
        if self.position < len(self.recording.steps):
            self.recording = self.recording.until(self.position)
            del self.trail[self.position :]
            self.keyframes = {step: each for step, each in self.keyframes.items() if step <= self.position}

    def _finish_step(self, checksum: bytes) -> None:
        context = self.run.context
        prints = self.recording.prints
        start = self.position * FINGERPRINT_BYTES
        if self.replaying and prints[start : start + FINGERPRINT_BYTES] != checksum:
            self.mark_desync()
        # Overwritten in a replay too, so that saving it again describes the game as it is now.
        prints[start : start + FINGERPRINT_BYTES] = checksum
        point = TrailPoint(context.state.tick, context.scene_id or "", *context.player.position)
        self.trail[self.position : self.position + 1] = [point]
        self.position += 1

    def _check_state_hash(self) -> None:
        """Now and then, record or compare the state hash, and keep a keyframe."""
        run = self.run
        context = run.context
        hashes = self.recording.hashes
        if self._agreed_tick is None:
            self._agreed_tick = context.state.tick
        # A snapshot takes time for each entity, so a crowded scene has fewer.
        due = self.position - self._hashed_at >= max(_HASH_EVERY, len(context.world))
        if not (self.position in hashes if self.replaying else due):
            return
        with context.faults.overlooked():
            state = context.snapshot(script_memory=False)
        digest = snapshot_hash(state)[:_HASH_DIGITS]
        self._hashed_at = self.position
        if self.replaying and hashes[self.position] != digest:
            self.mark_desync(by_state_hash=True)
        hashes[self.position] = digest
        self._agreed_tick = context.state.tick
        if not (run.scripts.has_hidden_state or context.covered or run.saving.busy):
            self.keyframes[self.position] = Keyframe(state, self.saves.contents(), len(run.log), context.controls)
