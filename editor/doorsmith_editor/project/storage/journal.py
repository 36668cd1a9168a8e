"""The crash-recovery journal: a copy of the unsaved edits, kept outside the project."""

import gzip
import hashlib
import os
import shutil
import time
import zlib
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from doorsmith.core.files import read_bytes, replace_files
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.io.json_writer import write_json
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.project.project import GAME_FILE
from doorsmith.model.schema.base import FileModel, Model
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.file_contents import set_file_contents

_INDEX = "index.json"


class _Entry(Model):
    blob: Annotated[str, Field(pattern="^[0-9a-f]{64}$")] | None
    """None for a file that was deleted."""
    base: str | None
    """The checksum of what the file held when the editor last read or wrote it."""


class _Index(FileModel):
    root: str
    name: str
    game_id: str | None = None
    time: float
    files: dict[str, _Entry]


def checksum(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def project_key(root: Path) -> str:
    """A folder name that is unique to a project's path."""
    return hashlib.sha256(os.fsencode(root.resolve())).hexdigest()[:20]


class Journal:
    """The journal of one open project. It snapshots models at once, and encodes and writes them on its own thread."""

    def __init__(self, folder: Path, document: Document) -> None:
        self.folder = folder
        self._document = document
        self._writer = ThreadPoolExecutor(1, "doorsmith-journal")
        self._recorded: dict[str, tuple[object, Future[_Entry]]] = {}
        self._last: Future[None] | None = None

    @property
    def failure(self) -> BaseException | None:
        """The error from the last write, if that has finished and failed."""
        return self._last.exception() if self._last and self._last.done() else None

    def write(self) -> Future[None]:
        """Start writing the current unsaved edits.

        Files that are unchanged since the last call are not written again.
        """
        document = self._document
        recorded = {}
        for path, (version, snapshot) in document.unsaved_files().items():
            base = document.on_disk(path)
            known = self._recorded.get(path)
            is_current = known and known[0] == (version, base) and not (known[1].done() and known[1].exception())
            recorded[path] = (
                known if known and is_current else ((version, base), self._writer.submit(self._store, snapshot(), base))
            )
        self._recorded = recorded
        game = document.project.game.model
        header = {"root": str(document.project.files.root), "name": game.name, "game_id": game.id}
        self._last = self._writer.submit(
            self._write_index, header, {path: entry for path, (_, entry) in recorded.items()}
        )
        return self._last

    def close(self) -> None:
        """Stop and delete the journal, once the edits are saved or deliberately discarded."""
        self._writer.shutdown(cancel_futures=True)
        discard(self.folder)

    def _store(self, encode: Callable[[], bytes | None], base: bytes | None) -> _Entry:
        blob = checksum(data := encode())
        if data is not None:
            replace_files({self.folder / str(blob): gzip.compress(data, compresslevel=1)})
        return _Entry(blob=blob, base=checksum(base))

    def _write_index(self, header: Mapping[str, str | None], entries: Mapping[str, Future[_Entry]]) -> None:
        files = {path: entry.result() for path, entry in entries.items()}
        index = _Index.model_validate({"format": 1, **header, "time": time.time(), "files": files})
        replace_files({self.folder / _INDEX: write_json(index.stored())})
        for file in self.folder.iterdir():
            if len(file.name) == 64 and all(entry.blob != file.name for entry in files.values()):
                with suppress(OSError):
                    file.unlink()


@dataclass(frozen=True)
class AbandonedJournal:
    """A journal that was left behind by an editor that crashed."""

    folder: Path
    root: Path
    name: str
    time: float
    _game_id: str | None
    _entries: Mapping[str, _Entry]

    @classmethod
    def read(cls, folder: Path) -> "AbandonedJournal | None":
        """Read the journal in a folder. None if it holds no edits, or cannot be read."""
        with suppress(InputError):
            index = read_model(_Index, read_bytes(folder / _INDEX), _INDEX)
            return (
                cls(folder, Path(index.root), index.name, index.time, index.game_id, index.files)
                if index.files
                else None
            )
        return None

    def belongs_to(self, files: ProjectFiles) -> bool:
        """Whether it is this project's, and not that of another which was once at the same path."""
        data = files.read_disk(GAME_FILE)
        try:
            game = read_model(GameModel, data or b"", GAME_FILE)
        except InputError:
            return data is not None  # its edits may be what mends the file
        if game.id and self._game_id:
            return game.id == self._game_id
        if game.id and game.saved_as is None:
            return False  # it has had an id from the start
        # With no id to go by, it needs the same name or settings, and a file from before the journal was written.
        own = self._entries.get(GAME_FILE)
        is_named = self.name in (game.name, game.saved_as) or (own is not None and own.base == checksum(data))
        return is_named and any(path.lstat().st_mtime <= self.time for path in files.root.rglob("*.json"))

    def missing_from(self, document: Document) -> list[str]:
        """The files whose edits are not on disk. A crash may have come just after a save."""
        on_disk = document.project.files.read_disk
        return [path for path, entry in self._entries.items() if entry.blob != checksum(on_disk(path))]

    def restore(self, document: Document) -> None:
        """Apply the edits as one undo step. Saving will ask about any file that has changed on disk since."""
        paths = self.missing_from(document)
        set_file_contents(document, {path: self._contents(path) for path in paths}, "Restore unsaved edits")
        for path in paths:
            if self._entries[path].base != checksum(document.project.files.read_disk(path)):
                document.note_on_disk(path, b"")

    def _contents(self, path: str) -> bytes | None:
        if (blob := self._entries[path].blob) is None:
            return None
        try:
            return gzip.decompress(read_bytes(self.folder / blob))
        except (OSError, EOFError, zlib.error):
            raise InputError(Problem("bad-journal", path, "", "the recovered copy is damaged")) from None


def discard(folder: Path) -> None:
    with suppress(OSError):
        (folder / _INDEX).unlink()  # first, so that a partly deleted folder is not taken for a journal
    shutil.rmtree(folder, ignore_errors=True)
