"""Access to the files in a project's folder, and to none outside it."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, islice
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from doorsmith.core.files import read_bytes
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.io.media import is_aseprite, measure_image

if TYPE_CHECKING:
    from doorsmith.model.io.aseprite.sheet import AsepriteSheet

_PLAIN_PATH = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*", re.ASCII)


class ProjectFiles:
    """Reads a project's files by their forward-slash paths inside `root`, including those not yet saved."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.unsaved: dict[str, bytes] = {}
        """Files that were added to the project but are not on disk yet."""
        self.replaced: dict[str, bytes | None] = {}
        """For each unsaved file that replaces one on disk, the contents on disk when it was replaced."""
        self._image_sizes: dict[str, tuple[object, tuple[int, int]]] = {}
        self._sheets: dict[str, tuple[object, AsepriteSheet | tuple[Problem, ...]]] = {}

    def locate(self, path: str) -> Path:
        """Where a file is. Raises `InputError` if that is outside the project, by `..` or by a link."""
        if _is_plainly_inside(self.root, path):
            return self.root / path
        try:
            found = _match_unicode_form(self.root, path).resolve()
        except (OSError, ValueError, RuntimeError):
            raise InputError(Problem("bad-path", path, "", "this is not a usable path")) from None
        if not found.is_relative_to(self.root):
            raise InputError(Problem("bad-path", path, "", "this path leads out of the project's folder"))
        return found

    def read(self, path: str) -> bytes:
        """A file's contents, or its unsaved contents if it has any. Raises `InputError`."""
        return self.unsaved[path] if path in self.unsaved else read_bytes(self.locate(path), path)

    def read_asset(self, path: str) -> bytes:
        """A file as a game gets it: an Aseprite file as a PNG, and any other as it is. Raises `InputError`."""
        return self._sheet(path).png() if is_aseprite(path) else self.read(path)

    def aseprite_sheet(self, path: str | None) -> "AsepriteSheet | None":
        """None for any other image, and for one that is missing or damaged."""
        try:
            return self._sheet(path) if path and is_aseprite(path) else None
        except InputError:
            return None

    def read_disk(self, path: str) -> bytes | None:
        """A file's contents on disk, ignoring unsaved changes. None if it cannot be read."""
        try:
            return self.locate(path).read_bytes()
        except (InputError, OSError):
            return None

    def stamp(self, path: str) -> object:
        """A value that changes when the file does. None if there is no such file."""
        if path in self.unsaved:
            return hash(self.unsaved[path])
        try:
            status = self.locate(path).stat()
        except (InputError, OSError):
            return None
        return status.st_mtime_ns, status.st_size

    def find(self, folder: str, *suffixes: str) -> list[str]:
        """The files below a folder that have one of these suffixes, sorted. Hidden files are skipped."""
        found = {normalize("NFC", path) for path in _files_below(self.root, Path(folder).as_posix())}
        found.update(path for path in self.unsaved if path.startswith(f"{folder}/"))
        return sorted(path for path in found if path.lower().endswith(suffixes) and "/." not in path)

    def image_size(self, path: str) -> tuple[int, int]:
        """An image's size, cached. Raises `InputError` if the file is missing, not an image, or too large."""
        if is_aseprite(path):
            return self._sheet(path).size
        stamp = self.stamp(path)
        if path not in self._image_sizes or self._image_sizes[path][0] != stamp:
            self._image_sizes[path] = stamp, measure_image(self.read(path), path)
        return self._image_sizes[path][1]

    def _sheet(self, path: str) -> "AsepriteSheet":
        from doorsmith.model.io.aseprite.sheet import AsepriteSheet  # it imports Pillow, which is slow

        stamp = self.stamp(path)
        if path not in self._sheets or self._sheets[path][0] != stamp:
            try:
                self._sheets[path] = stamp, AsepriteSheet(self.read(path), path)
            except InputError as error:
                self._sheets[path] = stamp, error.problems
        if isinstance(found := self._sheets[path][1], tuple):
            raise InputError(*found)
        return found


def _files_below(root: Path, folder: str) -> Iterator[str]:
    """Their paths from `root`. Links to folders are not followed, and what cannot be listed is skipped."""
    with suppress(OSError), os.scandir(root / folder) as entries:
        for entry in entries:
            path = f"{folder}/{entry.name}".removeprefix("./")
            with suppress(OSError):
                if entry.is_file():
                    yield path
                elif entry.is_dir(follow_symlinks=False):
                    yield from _files_below(root, path)


def _is_plainly_inside(root: Path, path: str) -> bool:
    """A fast check that covers nearly every path. `Path.resolve` is slow over a thousand files."""
    if os.name != "posix" or not _PLAIN_PATH.fullmatch(path):
        return False
    return not any(map(os.path.islink, islice(accumulate([str(root), *path.split("/")], "{}/{}".format), 1, None)))


def _match_unicode_form(root: Path, path: str) -> Path:
    """Find a file whether its name is composed (NFC) or decomposed (NFD), as names from macOS often are."""
    if path.isascii():
        return root / path
    found = root
    for part in Path(path).parts:
        spellings = (found / spelling for spelling in (part, normalize("NFC", part), normalize("NFD", part)))
        found = next((each for each in spellings if each.exists()), found / part)
    return found


def scene_path(registered: str) -> str | None:
    """Normalize a path from game.json's `scenes`. None if it is outside scenes/."""
    path = posixpath.normpath(registered)
    return path if path.startswith("scenes/") else None
