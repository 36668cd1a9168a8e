"""doorsmith-export.json: the files that an export wrote and their checksums, so that the next can detect edits."""

import hashlib
import json
import os
from collections.abc import Collection, Mapping
from pathlib import Path

from pydantic import BaseModel

RECORD_FILE = "doorsmith-export.json"
_TEXT_SUFFIXES = (".json", ".tmx", ".tmj", ".tsx", ".world", ".txt")
_MAX_COPY_GAP_SECONDS = 0.05

Content = bytes | Path
"""A path stands for a file, or a link, to copy."""


class ExportRecord(BaseModel):
    """The contents of doorsmith-export.json."""

    kind: str
    files: list[str]
    sha256: dict[str, list[str]] | None = None
    """A file has two while it is being replaced. The first release wrote none."""

    @classmethod
    def of(cls, kind: str, checksums: Mapping[str, Collection[str]]) -> "ExportRecord":
        names = sorted(checksums)
        return cls(kind=kind, files=names, sha256={name: sorted(checksums[name]) for name in names})

    def encode(self) -> bytes:
        return json.dumps(self.model_dump(), indent=1).encode() + b"\n"

    def edited(self, folder: Path, present: Mapping[str, str]) -> set[str]:
        """The files that differ from what an export wrote. `present` has their current checksums."""
        if self.sha256 is None:
            return _modified_later(folder, present)
        return {name for name, checksum in present.items() if checksum not in self.sha256.get(name, ())}


def checksum_of(name: str, content: Content) -> str:
    if isinstance(content, Path):
        content = os.fsencode(content.readlink()) if content.is_symlink() else content.read_bytes()
    # Git may change the line ends of an export that is committed, and that is no edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n") if name.endswith(_TEXT_SUFFIXES) else content).hexdigest()


def _modified_later(folder: Path, names: Collection[str]) -> set[str]:
    """Detect edits by time, for a record with no checksums: files modified clearly later than the record."""
    last = (folder / RECORD_FILE).stat().st_mtime
    times = {name: (folder / name).lstat().st_mtime for name in names}
    for time in sorted(times.values()):
        if time - last < _MAX_COPY_GAP_SECONDS:
            last = max(last, time)
    return {name for name, time in times.items() if time > last}
