"""Where saves are kept."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Protocol


class Storage(Protocol):
    """Bytes by name. Each method raises `OSError` on failure.

    A service makes one call at a time, with names that are safe as file names. A write need not be atomic.
    """

    def read(self, name: str) -> bytes | None:
        """What was last written under this name, or None."""

    def write(self, name: str, data: bytes) -> None:
        """Create or replace."""

    def delete(self, name: str) -> None:
        """Remove it, if it is there."""

    def names(self) -> list[str]:
        """Every name in use."""


class MemoryStorage:
    """Storage that lasts as long as this object."""

    def __init__(self) -> None:
        self._contents: dict[str, bytes] = {}

    def read(self, name: str) -> bytes | None:
        return self._contents.get(name)

    def write(self, name: str, data: bytes) -> None:
        self._contents[name] = bytes(data)

    def delete(self, name: str) -> None:
        self._contents.pop(name, None)

    def names(self) -> list[str]:
        return sorted(self._contents)


class FileStorage:
    """Files in one folder, which the first write makes. A name that is a path raises `ValueError`."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder).absolute()

    def read(self, name: str) -> bytes | None:
        try:
            return self._path(name).read_bytes()
        except FileNotFoundError:
            return None

    def write(self, name: str, data: bytes) -> None:
        path = self._path(name)
        staged = path.with_name(f".{name}.tmp")  # a fixed name, so that what crashes leave does not pile up
        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            with staged.open("wb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            staged.replace(path)
        finally:
            with suppress(OSError):
                staged.unlink()

    def delete(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def names(self) -> list[str]:
        try:
            return sorted(p.name for p in self._folder.iterdir() if p.is_file() and not p.name.startswith("."))
        except FileNotFoundError:
            return []

    def _path(self, name: str) -> Path:
        if not name or name.startswith(".") or any(mark in name for mark in "/\\:"):
            raise ValueError(f"{name!r} is not a plain file name; use a SaveService, whose slots may have any name")
        return self._folder / name
