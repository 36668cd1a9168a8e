"""The exporters' folder in the user's cache. All of it can be deleted at any time."""

import hashlib
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType

import platformdirs


def cache_folder(name: str) -> Path:
    return platformdirs.user_cache_path("doorsmith", appauthor=False) / name


def keep_newest(folder: Path, count: int) -> None:
    with suppress(OSError):
        for path in sorted(folder.iterdir(), key=lambda path: path.stat().st_mtime_ns)[:-count]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()[:32]


def code_stamp(*packages: ModuleType) -> str:
    """A digest of these packages' files, so that a cache made by another version of the code is not used."""
    files = [file for package in packages for file in sorted(Path(package.__path__[0]).rglob("*.py"))]
    statuses = map(Path.stat, [Path(sys.executable), *files])
    return digest([(status.st_mtime_ns, status.st_size) for status in statuses])
