"""One undo history for the whole project, so that an edit of several scenes is one step."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from doorsmith.model.project.sources import Source
from doorsmith_editor.project.document.changes import DocumentChange, HistoryChanged
from doorsmith_editor.project.document.commands import Command, SetModel


@dataclass
class _Entry:
    command: Command
    revision: int
    """The revision that the file does not have at the moment. It is swapped along with the command."""


@dataclass
class UndoStep:
    """The commands that one Undo reverses. Consecutive steps with the same `merge` key are joined."""

    label: str
    merge: Hashable = None
    entries: list[_Entry] = field(default_factory=list)

    @property
    def edited(self) -> list[Source[Any]]:
        return list(dict.fromkeys(entry.command.edited for entry in self.entries if entry.command.edited))

    def add(self, entry: _Entry) -> None:
        # A drag sets one model many times, and only the first command holds the value that undo needs.
        last = self.entries[-1].command if self.entries else None
        if not (
            isinstance(last, SetModel) and isinstance(entry.command, SetModel) and last.edited is entry.command.edited
        ):
            self.entries.append(entry)


class History:
    """The undo and redo stacks. Commands run inside an open step."""

    def __init__(self, notify: Callable[[DocumentChange], None]) -> None:
        self._notify = notify
        self._done: list[UndoStep] = []
        self._undone: list[UndoStep] = []
        self._open: UndoStep | None = None
        self._revisions = count(1)

    @property
    def next_undo(self) -> UndoStep | None:
        return self._done[-1] if self._done else None

    @property
    def next_redo(self) -> UndoStep | None:
        return self._undone[-1] if self._undone else None

    @property
    def steps(self) -> list[UndoStep]:
        """All steps, oldest first, including those that were undone."""
        return [*self._done, *reversed(self._undone)]

    @property
    def position(self) -> int:
        """How many of the steps are done."""
        return len(self._done)

    @property
    def in_step(self) -> bool:
        return self._open is not None

    @contextmanager
    def step(self, label: str, merge: Hashable = None) -> Iterator[None]:
        """Group the commands inside into one step, or into the step that is open. An exception rolls them back.

        Steps that follow each other with the same `merge` key become one.
        """
        if self._open:
            yield
            return
        self.begin(label, merge)
        try:
            yield
        except BaseException:
            self.cancel()
            raise
        self.end()

    def begin(self, label: str, merge: Hashable = None) -> None:
        """Open a step for a gesture that lasts over many events."""
        self.end()
        self._open = UndoStep(label, merge)

    def do(self, command: Command) -> None:
        if self._open is None:
            raise RuntimeError("a command needs an open step")
        entry = _Entry(command, next(self._revisions))
        self._open.add(entry)
        self._swap([entry])

    @contextmanager
    def recording(self) -> Iterator[list[Command]]:
        """Collect the commands that run inside the block. It needs an open step, and the list is filled on exit."""
        entries = self._open.entries if self._open else []
        commands = list[Command]()
        start = len(entries)
        yield commands
        commands += [entry.command for entry in entries[start:]]

    def end(self) -> None:
        step = self._open
        self._open = None
        if step is None or not step.entries:
            return
        if step.merge is not None and self._done and self._done[-1].merge == step.merge:
            for entry in step.entries:
                self._done[-1].add(entry)
        else:
            self._done.append(step)
        self._undone.clear()
        self._notify(HistoryChanged())

    def cancel(self) -> None:
        """Roll back the open step."""
        step = self._open
        self._open = None
        if step and step.entries:
            self._swap(reversed(step.entries))
            self._notify(HistoryChanged())

    def undo(self) -> None:
        self.end()
        self.go_to(self.position - 1)

    def redo(self) -> None:
        self.end()
        self.go_to(self.position + 1)

    def go_to(self, position: int) -> None:
        """Undo or redo until that many steps are done, or as near as can be."""
        self.end()
        start = self.position
        while self._done and self.position > position:
            self._undone.append(step := self._done.pop())
            step.merge = None
            self._swap(reversed(step.entries))
        while self._undone and self.position < position:
            self._done.append(step := self._undone.pop())
            self._swap(step.entries)
        if self.position != start:
            self.seal()

    def seal(self) -> None:
        """Stop later steps from merging into the last one."""
        if self._done:
            self._done[-1].merge = None
        self._notify(HistoryChanged())

    def _swap(self, entries: Iterable[_Entry]) -> None:
        changes = []
        for entry in entries:
            if source := entry.command.edited:
                source.revision, entry.revision = entry.revision, source.revision
            changes.append(entry.command.swap())
        for change in changes:  # only now, so that no view sees half a step undone
            self._notify(change)
