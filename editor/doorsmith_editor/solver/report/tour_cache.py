"""What came of stretches of tours, so that a tour is played again only where it or the game has changed.

A run is deterministic: the same steps, from the same state and in the same scenes, end in the same state.
"""

import hashlib
import json
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary, ref

from doorsmith.banks.build import Bank, Build
from doorsmith.core.input import Controls
from doorsmith.run import Run
from doorsmith.scenes.start_options import StartOptions
from doorsmith_editor.solver.report.tour_writer import TourLine

_MOST_STRETCHES_A_SCENE = 64


class Checkpoint(NamedTuple):
    """The whole state of a run with no scripts, just after it has entered a scene."""

    scene: str
    packed: bytes
    controls: Controls

    @classmethod
    def of(cls, run: Run) -> "Checkpoint":
        context = run.context
        return cls(context.scene.id, zlib.compress(json.dumps(context.snapshot()).encode(), 1), context.controls)

    def restored(self, build: Build) -> Run:
        run = Run(build, start_options=StartOptions(state=json.loads(zlib.decompress(self.packed))))
        run.context.controls = self.controls
        return run


class Stretch(NamedTuple):
    steps: tuple[tuple[str, str | None], ...]
    end: Checkpoint
    hits: tuple[tuple[int, str], ...]
    """Their lines count from its first."""
    survived: tuple[tuple[str, str], ...]
    has_died: bool
    used_only_input: bool


class _Entry(NamedTuple):
    start: bytes
    stretch: Stretch
    banks: dict[str, ref[Bank]]
    """Of the scenes that it entered."""
    shared: tuple[object, ...]


_entries: WeakKeyDictionary[Bank, list[_Entry]] = WeakKeyDictionary()
"""By the bank in which they begin. The newest is last."""


class TourCache:
    def __init__(self, build: Build, trusts_notes: bool) -> None:
        """`build` is the one whose banks last from one solve to the next."""
        self._first = build.banks[0].id
        self._scenes = {entry.id: entry for entry in build.banks}
        names = [(entry.id, entry.name) for entry in build.banks]
        self._shared = build.game, build.archetypes, build.tilesets, build.pool, names, trusts_notes

    def find(self, start: Checkpoint | None, lines: Sequence[TourLine]) -> Stretch | None:
        """One that the lines begin with. No `start` stands for a new game."""
        digest = _digest(start)
        for entry in reversed(self._entries_at(start)):
            stretch = entry.stretch
            if (
                entry.start == digest
                and stretch.steps == steps_of(lines[: len(stretch.steps)])
                and entry.shared == self._shared
                and all(self._scenes[scene].load() is bank() for scene, bank in entry.banks.items())
            ):
                return stretch
        return None

    def add(self, start: Checkpoint | None, stretch: Stretch, scenes: Iterable[str]) -> None:
        entries = self._entries_at(start)
        banks = {scene: ref(self._scenes[scene].load()) for scene in scenes}
        entries.append(_Entry(_digest(start), stretch, banks, self._shared))
        del entries[:-_MOST_STRETCHES_A_SCENE]

    def _entries_at(self, start: Checkpoint | None) -> list[_Entry]:
        return _entries.setdefault(self._scenes[start.scene if start else self._first].load(), [])


def steps_of(lines: Sequence[TourLine]) -> tuple[tuple[str, str | None], ...]:
    return tuple((line.text, line.noted) for line in lines)


def _digest(start: Checkpoint | None) -> bytes:
    return hashlib.sha256(start.packed).digest() if start else b""
