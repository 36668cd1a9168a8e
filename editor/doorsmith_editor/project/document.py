"""The project that is open in the editor."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

from doorsmith.banks.compiler import Compiler
from doorsmith.core.files import replace_files
from doorsmith.core.problems import file_error
from doorsmith.model.base import FileModel
from doorsmith.model.project import ProjectSource, read_project
from doorsmith.model.sources import Source
from doorsmith_editor.project.changes import Change
from doorsmith_editor.project.commands import SetModel
from doorsmith_editor.project.history import History

M = TypeVar("M", bound=FileModel)


class EditError(Exception):
    """An edit was refused. The message is for the person who tried it."""


class Document:
    """A project's files, their history, and what has been saved. Views listen to it; only commands change it."""

    def __init__(self, project: ProjectSource) -> None:
        self.project = project
        self.listeners: list[Callable[[Change], None]] = []
        self.history = History(self._announce)
        self.compiler = Compiler(project)
        self._saved = self._contents()
        self._on_disk = {path: source.original for path, (source, _) in self._saved.items()}
        """What each file held when it was last read or written."""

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

    def conflicts(self) -> list[str]:
        """The files that saving would replace or delete, and that something else has changed since they were read."""
        contents, files = self._contents(), self.project.files
        touched = [path for path in self._saved | contents if self._saved.get(path) != contents.get(path)]
        present = [path for path in touched if (files.root / path).is_file()]
        return [path for path in present if files.read(path) != self._on_disk.get(path)]

    def save(self) -> None:
        """Write the files that changed, and no others. Raises `InputError`, with the edits kept."""
        files, contents = self.project.files, self._contents()
        # game.json comes last, so that it never lists a scene that is not there yet.
        changed = {path: source.encode() for path, (source, _) in contents.items() if self.is_modified(source)}
        replace_files({files.locate(path): data for path, data in (files.unsaved | changed).items()})
        files.unsaved.clear()
        self._on_disk |= changed
        for path in self._saved.keys() - contents.keys():
            try:
                (files.root / path).unlink(missing_ok=True)
            except OSError as error:
                raise file_error(path, error, "delete") from error
        self._saved = contents
        self.history.seal()

    def _contents(self) -> dict[str, tuple[Source[Any], int]]:
        project = self.project
        sources: list[Source[Any]] = [
            *project.tilesets.values(),
            *project.terrains.values(),
            *project.archetypes.values(),
            *project.stamps.values(),
            *project.templates.values(),
            *project.scenes.values(),
        ]
        return {source.path: (source, source.revision) for source in (*sources, project.game)}

    def _announce(self, change: Change) -> None:
        for listener in list(self.listeners):
            listener(change)
