"""Detecting changes that other programs make to a project's folder, and loading them."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from doorsmith.core.incremental import IncrementalTask, run_to_end
from doorsmith.core.problems import InputError
from doorsmith.model.project.project import GAME_FILE, SOURCE_FOLDERS
from doorsmith_editor.languages.language_files import code_of
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.file_contents import set_file_contents
from doorsmith_editor.project.document.translations import merge_po_files

Stamps = dict[str, tuple[int, int, int]]
"""The modification time, size and inode of each file, by path."""
_FOLDERS = (*SOURCE_FOLDERS, "assets", "scripts", "tours", "languages")


@dataclass
class DiskChanges:
    """The files that changed on disk, by what was done about them."""

    reloaded: list[str] = field(default_factory=list)
    """Reloaded, since they had no unsaved edits."""
    conflicting: list[str] = field(default_factory=list)
    """Changed both on disk and in the editor. The user must choose."""
    broken: list[str] = field(default_factory=list)
    """No longer readable."""
    others: list[str] = field(default_factory=list)
    """Images, sounds, scripts, tours and translations, which are read from disk when they are wanted."""


class FolderPoller:
    """Polls a project's folder, because file events are unreliable on network drives."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._handled = self._latest = run_to_end(self.scan())

    def scan(self) -> IncrementalTask[Stamps]:
        stamps = {}
        for path, status in _files(self._document.project.files.root):
            stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
            yield
        return stamps

    def handle_scan(self, stamps: Stamps) -> DiskChanges:
        """Handle the result of a scan.

        Nothing is loaded until two scans agree, so a git pull is never loaded half done.
        """
        document = self._document
        changes = DiskChanges()
        before = self._latest
        self._latest = stamps
        if self._latest != before or self._latest == self._handled:
            return changes
        changed = sorted({path for path, _ in self._latest.items() ^ self._handled.items()})
        self._handled = self._latest
        project = document.project
        contents = {}
        for path in changed:
            if code_of(path) and path in project.files.unsaved:
                if project.files.read_disk(path) not in (None, document.on_disk(path)):
                    changes.conflicting.append(path)
            elif path != GAME_FILE and project.collection_for(path) is None:
                if path not in project.files.unsaved:
                    document.note_on_disk(path, None)
                changes.others.append(path)
            elif (data := project.files.read_disk(path)) == document.on_disk(path):
                changes.others += (
                    [path] if project.unreadable.pop(path, None) else []
                )  # our own save, or a file put back
            elif document.has_edits(path):
                changes.conflicting.append(path)
            elif data is not None or path != GAME_FILE:
                contents[path] = data
        self._reload(contents, changes)
        return changes

    def _reload(self, contents: dict[str, bytes | None], changes: DiskChanges) -> None:
        """Load changed files. One that cannot be read keeps its last contents, and is listed under Problems."""
        while contents:
            try:
                set_file_contents(self._document, contents, "Take changes from disk", from_disk=True)
            except InputError as error:
                path = error.problems[0].file if error.problems[0].file in contents else GAME_FILE
                self._document.project.unreadable[path] = error.problems
                changes.broken.append(path)
                if contents.pop(path, None) is None:
                    return
            else:
                changes.reloaded += contents
                return


def reload_from_disk(document: Document, path: str) -> None:
    """Replace the editor's version of a file with the one on disk, as an undoable edit. Raises `InputError`."""
    set_file_contents(
        document, {path: document.project.files.read_disk(path)}, f"Take {path} from disk", from_disk=True
    )


def keep_editor_version(document: Document, path: str) -> None:
    """Accept the change on disk as seen, so that Save overwrites it without asking again."""
    document.note_on_disk(path, document.project.files.read_disk(path))


def merge_with_disk(document: Document, path: str) -> None:
    """Merge the editor's version of a file with the one on disk. Raises `EditError` on a conflict."""
    theirs = document.project.files.read_disk(path)
    mine = document.unsaved_files().get(path)
    ours, base = mine.snapshot()() if mine else None, document.on_disk(path)
    if theirs is None or ours is None or base == b"":
        raise EditError(f"{path} cannot be merged: it was deleted, or what both began from is not known.")
    data = _merged_po(base or b"", ours, theirs, path) if code_of(path) else _merged_json(document, ours, theirs, path)
    set_file_contents(document, {path: data}, f"Merge {path}")
    document.note_on_disk(path, theirs)


def _merged_po(base: bytes, ours: bytes, theirs: bytes, path: str) -> bytes:
    data, conflicts = merge_po_files(base, ours, theirs, path)
    if conflicts:
        raise EditError(f"{path} cannot be merged: both changed “{conflicts[0].source}”. Keep one or the other.")
    return data


def _merged_json(document: Document, ours: bytes, theirs: bytes, path: str) -> bytes:
    from doorsmith_editor.project.merge.files import merge_files  # kept out of the editor's start

    base = document.on_disk(path)
    try:
        merged = merge_files(base or b"", ours, theirs, path, document.project)
    except (InputError, ValueError, RecursionError):
        raise EditError(f"{path} cannot be merged: the file on disk is not valid JSON.") from None
    if merged.conflicts:
        raise EditError(f"{path} cannot be merged: both changed {merged.conflicts[0]}. Keep one or the other.")
    return merged.data


def _files(root: Path) -> Iterator[tuple[str, os.stat_result]]:
    def within(folder: str, depth: int) -> Iterator[tuple[str, os.stat_result]]:
        with suppress(OSError), os.scandir(root / folder) as entries:
            for entry in entries:
                path = f"{folder}/{entry.name}".lstrip("/")
                if entry.name.startswith((".", "__pycache__")) or (
                    not folder and entry.name not in (GAME_FILE, *_FOLDERS)
                ):
                    continue
                with suppress(OSError):
                    yield from within(path, depth + 1) if entry.is_dir() and depth < 12 else [(path, entry.stat())]

    return within("", 0)
