"""All that has been played since Play began. Each live edit starts a new stretch, with a recording of its own."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from doorsmith.banks.build import Build
from doorsmith.core.problems import InputError
from doorsmith.core.script_code import SCRIPTS

if TYPE_CHECKING:
    from doorsmith.recordings.recorder import Recorder, TrailPoint

_MOST_STRETCHES = 40


class RunHistory:
    """Numbers the steps of all the stretches as one line, for rewinding. A stretch replays on the game as it was."""

    def __init__(self, first: "Recorder") -> None:
        self._stretches = [first]
        self._index = 0
        self._forgotten: list[TrailPoint] = []
        """Where the player went in stretches that can no longer be rewound to."""

    @property
    def current(self) -> "Recorder":
        return self._stretches[self._index]

    @property
    def position(self) -> int:
        return _length(self._stretches[: self._index]) + self.current.position

    @property
    def length(self) -> int:
        return _length(self._stretches)

    @property
    def has_later_edits(self) -> bool:
        return self._index < len(self._stretches) - 1

    def locate(self, position: int) -> tuple["Recorder", int]:
        """A stretch, and a step of it. The moment of an edit belongs to the stretch that it began."""
        for stretch in self._stretches[:-1]:
            if position < len(stretch.recording.steps):
                return stretch, position
            position -= len(stretch.recording.steps)
        return self._stretches[-1], min(position, len(self._stretches[-1].recording.steps))

    def take_up(self, stretch: "Recorder", replayed: "Recorder") -> None:
        """Go on in a stretch, with a run that has replayed some of it."""
        self._index = self._stretches.index(stretch)
        self._stretches[self._index] = replayed

    def drop_later_edits(self) -> None:
        del self._stretches[self._index + 1 :]

    def begin_stretch(self, new: "Recorder", keeps_earlier: bool) -> None:
        """End the present stretch where it is, and drop whatever lay ahead."""
        self.drop_later_edits()
        old = self.current
        old.recording = old.recording.until(old.position)
        del old.trail[old.position :]
        old.keyframes = {step: each for step, each in old.keyframes.items() if step <= old.position}
        kept = [each for each in self._stretches if each.recording.steps]
        while kept and (len(kept) >= _MOST_STRETCHES or not keeps_earlier):
            self._forgotten += kept.pop(0).trail
        self._stretches = [*kept, new]
        self._index = len(kept)

    def trail(self) -> "list[TrailPoint]":
        """Where the player has been, up to now."""
        earlier = (point for stretch in self._stretches[: self._index] for point in stretch.trail)
        return [*self._forgotten, *earlier, *self.current.trail[: self.current.position]]


def with_scripts_kept(build: Build) -> Build:
    """A build that holds its scripts as they are now, so that it replays the same after they are edited on disk."""
    kept = {}
    for path in (each for each in build.assets if each.startswith(SCRIPTS)):
        with suppress(InputError):  # the run reports it, if it needs the file
            kept[path] = build.read_asset(path)
    return replace(build, read_asset=lambda path: kept[path] if path in kept else build.read_asset(path))


def _length(stretches: "list[Recorder]") -> int:
    return sum(len(each.recording.steps) for each in stretches)
