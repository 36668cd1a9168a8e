"""The project that is open in the editor."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from doorsmith.banks.compiler import Compiler
from doorsmith.core.problems import InputError, Problem
from doorsmith.core.transaction import commit
from doorsmith.model.game.settings import GameModel
from doorsmith.model.project.project import GAME_FILE, ProjectSource, read_project
from doorsmith.model.project.sources import Source
from doorsmith.model.scene.size_limits import size_violation
from doorsmith.model.schema.base import FileModel
from doorsmith_editor.project.document.changes import DocumentChange, FilesChanged, HistoryChanged
from doorsmith_editor.project.document.commands import SetModel
from doorsmith_editor.project.document.history import History
from doorsmith_editor.project.document.uids import game_identity

M = TypeVar("M", bound=FileModel)


class EditError(Exception):
    """An edit was refused. The message is for the person who tried it."""


class UnsavedFiles(NamedTuple):
    version: object
    """Differs whenever the contents do."""
    take: Callable[[], Callable[[], bytes | None]]
    """Takes the contents as they are now, and gives a function that any thread may call to encode them."""


def _just(data: bytes | None) -> Callable[[], bytes | None]:
    return lambda: data


class Document:
    """A project's files, their history, and what has been saved. Views listen to it; only commands change it."""

    def __init__(self, project: ProjectSource) -> None:
        self.project = project
        self.listeners: list[Callable[[DocumentChange], None]] = []
        self.history = History(self._announce)
        self.compiler = Compiler(project)
        self._saved = self._contents()
        self._on_disk = {path: source.original for path, (source, _) in self._saved.items()}
        self._identity = game_identity(project)

    @classmethod
    def open(cls, folder: Path) -> "Document":
        """Raises `InputError`."""
        return cls(read_project(folder))

    @property
    def modified(self) -> bool:
        return bool(self.project.files.unsaved) or self._contents() != self._saved

    def is_modified(self, source: Source[Any]) -> bool:
        return self._saved.get(source.path) != (source, source.revision)

    def set_model(self, source: Source[M], model: M, label: str, merge: Hashable = None) -> None:
        with self.history.step(label, merge):
            self.history.do(SetModel(source, model))

    def has_edits(self, path: str) -> bool:
        source = self.project.game if path == GAME_FILE else (self.project.collection_for(path) or {}).get(path)
        return self.is_modified(source) if source else path in self._saved

    def unsaved_files(self) -> dict[str, UnsavedFiles]:
        contents = self._contents()
        edited = {
            path: UnsavedFiles(each, each[0].encoder) for path, each in contents.items() if self.is_modified(each[0])
        }
        plain: dict[str, bytes | None] = {
            **self.project.files.unsaved,
            **dict.fromkeys(self._saved.keys() - contents.keys()),
        }
        return {path: UnsavedFiles(data, partial(_just, data)) for path, data in sorted(plain.items())} | edited

    def on_disk(self, path: str) -> bytes | None:
        """What a file held when it was last read or written."""
        return self._on_disk.get(path, self.project.files.replaced.get(path))

    def note_on_disk(self, path: str, data: bytes | None) -> None:
        self._on_disk[path] = data

    def count_as_saved(self, path: str) -> None:
        self._saved.pop(path, None)
        source = self.project.game if path == GAME_FILE else (self.project.collection_for(path) or {}).get(path)
        self._saved |= {path: (source, source.revision)} if source else {}

    def note_files_changed(self) -> None:
        """Files that have no model, such as images, are not what they were."""
        self._announce(FilesChanged(None))
        self._announce(HistoryChanged())

    def conflicts(self) -> list[str]:
        """The files that saving would replace or delete, and that something else has changed since they were read."""
        found = {path: self.project.files.read_disk(path) for path in self.unsaved_files()}
        return [
            path
            for path, data in found.items()
            if data not in (None, self.on_disk(path), self.project.files.unsaved.get(path))
        ]

    def save(self) -> None:
        """Write the files that changed: all of them, or none. Raises `InputError`, with the edits kept."""
        files, game = self.project.files, self.project.game.model
        for scene in self.project.scenes.values():  # or the file would be written, and refused when it is next opened
            if too_much := size_violation(scene.model, game, scene.dimensions(game)):
                raise InputError(Problem("too-large", scene.path, *too_much))
        changes = {path: each.take()() for path, each in self.unsaved_files().items()}
        if changes:
            with_id = self._game_with_id(GAME_FILE in changes)
            changes |= {GAME_FILE: Source(GAME_FILE, with_id).encode()} if with_id else {}
            commit(
                files.root,
                {files.locate(path).relative_to(files.root).as_posix(): data for path, data in changes.items()},
            )
            if with_id:  # outside the history, so that undo never takes it away from the file
                self.project.game.model, self.project.game.original = with_id, None
        self._on_disk |= {path: data for path, data in changes.items() if path not in files.unsaved}
        for path in changes:
            self.project.unreadable.pop(path, None)
        files.unsaved.clear()
        files.replaced.clear()
        self._saved = self._contents()
        self.history.seal()

    def _game_with_id(self, is_being_written: bool) -> GameModel | None:
        """None if it has its id, or if writing game.json would lose what something else has put there."""
        game = self.project.game.model
        if game.id:
            self._identity = game_identity(self.project)
            return None
        if not is_being_written and self.project.files.read_disk(GAME_FILE) != self.on_disk(GAME_FILE):
            return None
        return game.changed(**self._identity)

    def _contents(self) -> dict[str, tuple[Source[Any], int]]:
        return {source.path: (source, source.revision) for source in self.project.sources()}

    def _announce(self, change: DocumentChange) -> None:
        for listener in list(self.listeners):
            listener(change)
