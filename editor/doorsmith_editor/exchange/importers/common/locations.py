"""Remembering where a file is, without storing the names of the user's folders.

A location is the path from the project's folder, with each name replaced by its hash. It holds in every clone that
has the file in the same relative place.
"""

import hashlib
import os
from pathlib import Path
from unicodedata import normalize


def location_of(file: Path, root: Path) -> str | None:
    """A file's location. None if it has no path relative to `root`, as between two drives on Windows."""
    try:
        parts = Path(os.path.relpath(file.resolve(), root.resolve())).parts
    except ValueError:
        return None
    return "/".join(part if part == ".." else _hashed(part) for part in parts)


def file_at(location: str | None, root: Path) -> Path | None:
    """The file at a location. None if it no longer exists."""
    found = path_at(location, root)
    return found if found and not found.is_dir() else None


def path_at(location: str | None, root: Path) -> Path | None:
    """The file or the folder at a location."""
    found = root.resolve()
    try:
        for part in location.split("/") if location else ():
            found = found.parent if part == ".." else next(x for x in found.iterdir() if _hashed(x.name) == part)
        return found if location is not None and found.exists() else None
    except (OSError, StopIteration):
        return None


def is_present(path: Path) -> bool:
    """False also where the system will not say."""
    try:
        return path.exists()
    except (OSError, ValueError):
        return False


def _hashed(name: str) -> str:
    return hashlib.sha256(normalize("NFC", name).encode(errors="replace")).hexdigest()[:8]
