"""The project that is open in the editor."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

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

if TYPE_CHECKING:
    from doorsmith.banks.compiler import Compiler

M = TypeVar("M", bound=FileModel)


class EditError(Exception):
    """An edit was refused. The message is for the person who tried it."""


class UnsavedFile(NamedTuple):
    """A file whose contents in the editor differ from those on disk."""

    version: object
    """A value that changes whenever the contents do."""
    snapshot: Callable[[], Callable[[], bytes | None]]
    """Captures the current contents, and returns a function that encodes them on any thread. None means deleted."""


def _constant(data: bytes | None) -> Callable[[], bytes | None]:
    return lambda: data


class Document:
    """A project's files, their history, and what has been saved. Views listen to it; only commands change it."""

    def __init__(self, project: ProjectSource) -> None:
        self.project = project
        self.listeners: list[Callable[[DocumentChange], None]] = []
        self.history = History(self._notify)
        self._saved = self._contents()
        self._on_disk = {path: source.original for path, (source, _) in self._saved.items()}
        self._identity = game_identity(project)

    @classmethod
    def open(cls, folder: Path) -> "Document":
        """Read the project in a folder. Raises `InputError`."""
        return cls(read_project(folder))

    @cached_property
    def compiler(self) -> "Compiler":
        from doorsmith.banks.compiler import Compiler  # neither an import nor the editor's start needs it

        return Compiler(self.project)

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

    def unsaved_files(self) -> dict[str, UnsavedFile]:
        contents = self._contents()
        edited = {
            path: UnsavedFile(each, each[0].encoder) for path, each in contents.items() if self.is_modified(each[0])
        }
        plain: dict[str, bytes | None] = {
            **self.project.files.unsaved,
            **dict.fromkeys(self._saved.keys() - contents.keys()),
        }
        return {path: UnsavedFile(data, partial(_constant, data)) for path, data in sorted(plain.items())} | edited

    def on_disk(self, path: str) -> bytes | None:
        """What a file held when it was last read or written."""
        return self._on_disk.get(path, self.project.files.replaced.get(path))

    def note_on_disk(self, path: str, data: bytes | None) -> None:
        """Record what a file now holds on disk, after another program changed it."""
        files = self.project.files
        if path == GAME_FILE or self.project.collection_for(path) is not None:
            self._on_disk[path] = data
        elif path in files.unsaved:
            files.replaced[path] = data
        else:
            files.replaced.pop(path, None)

    def count_as_saved(self, path: str) -> None:
        self._saved.pop(path, None)
        source = self.project.game if path == GAME_FILE else (self.project.collection_for(path) or {}).get(path)
        self._saved |= {path: (source, source.revision)} if source else {}

    def note_files_changed(self) -> None:
        """Tell the views that files with no model, such as images, have changed."""
        self._notify(FilesChanged(None))
        self._notify(HistoryChanged())

    def conflicts(self) -> list[str]:
        """The files that saving would replace or delete, and that something else has changed since they were read."""
        found = {path: self.project.files.read_disk(path) for path in self.unsaved_files()}
        return [
            path
            for path, data in found.items()
            if data not in (None, self.on_disk(path), self.project.files.unsaved.get(path))
        ]

    def encoded_changes(self) -> dict[str, bytes | None]:
        """What saving would write, with None for a deleted file. Raises `InputError`."""
        game = self.project.game.model
        # A scene that is too large would be written, and then rejected when next opened.
        for scene in self.project.scenes.values():
            if violation := size_violation(scene.model, game, scene.dimensions(game)):
                raise InputError(Problem("too-large", scene.path, *violation))
        return {path: each.snapshot()() for path, each in self.unsaved_files().items()}

    def save(self) -> None:
        """Write the files that changed: all of them, or none. Raises `InputError`, with the edits kept."""
        files = self.project.files
        changes = self.encoded_changes()
        if changes:
            with_id = self._game_with_id(GAME_FILE in changes)
            changes |= {GAME_FILE: Source(GAME_FILE, with_id).encode()} if with_id else {}
            commit(
                files.root,
                {files.locate(path).relative_to(files.root).as_posix(): data for path, data in changes.items()},
            )
            if with_id:  # outside the history, so that undo never takes it away from the file
                self.project.game.model = with_id
                self.project.game.original = None
        self._on_disk |= {path: data for path, data in changes.items() if path not in files.unsaved}
        for path in changes:
            self.project.unreadable.pop(path, None)
        files.unsaved.clear()
        files.replaced.clear()
        self._saved = self._contents()
        self.history.seal()

    def _game_with_id(self, is_being_written: bool) -> GameModel | None:
        """The game with an id added. None if it has one, or if writing game.json would overwrite an outside change."""
        game = self.project.game.model
        if game.id:
            self._identity = game_identity(self.project)
            return None
        if not is_being_written and self.project.files.read_disk(GAME_FILE) != self.on_disk(GAME_FILE):
            return None
        return game.changed(**self._identity)

    def _contents(self) -> dict[str, tuple[Source[Any], int]]:
        return {source.path: (source, source.revision) for source in self.project.sources()}

    def _notify(self, change: DocumentChange) -> None:
        for listener in list(self.listeners):
            listener(change)
