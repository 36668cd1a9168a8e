"""Replacing a folder's files so that none is ever missing or half written, even if the process is killed."""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from doorsmith_editor.exchange.exporters.progress import ExportProgress
from doorsmith_editor.exchange.exporters.record import Content

_WORK_PREFIX = ".export-"
_WORK_FILE = re.compile(r"(old|new)\d+")

FileChange = tuple[str, Content | None]
"""A file's name, and what it is to hold. None deletes it."""


def apply_changes(folder: Path, changes: Sequence[FileChange], progress: ExportProgress) -> None:
    """Apply changes in order, each by one rename. All files are staged first, and a failure rolls back the rest."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=_WORK_PREFIX, ignore_cleanup_errors=True) as work:
        for number, (name, content) in enumerate(changes):
            progress.report(name, number / len(changes))
            if content is not None:
                _write(Path(work, f"new{number}"), content)
        progress.commit()
        backups: dict[Path, Path | None] = {}
        try:
            for number, (name, content) in enumerate(changes):
                if (target := folder / name) not in backups:
                    backups[target] = _backed_up(target, Path(work, f"old{number}"))
                if content is None:
                    target.unlink()
                else:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    Path(work, f"new{number}").replace(target)
        except BaseException:
            _restore(backups)
            raise


def remove_leftovers(folder: Path) -> None:
    """Remove the work folders of exports that were killed."""
    for work in folder.glob(f"{_WORK_PREFIX}????????"):
        with suppress(OSError):
            if not work.is_symlink() and all(_WORK_FILE.fullmatch(each.name) for each in work.iterdir()):
                shutil.rmtree(work)


def _write(path: Path, content: Content) -> None:
    if isinstance(content, Path) and content.is_symlink():
        path.symlink_to(content.readlink())
        return
    with path.open("xb") as stream:
        stream.write(content if isinstance(content, bytes) else content.read_bytes())
        stream.flush()
        os.fsync(stream.fileno())
    if isinstance(content, Path):
        shutil.copymode(content, path)


def _backed_up(file: Path, backup: Path) -> Path | None:
    if not os.path.lexists(file):
        return None
    try:
        os.link(file, backup, follow_symlinks=False)
    except (OSError, NotImplementedError):  # not every file system has hard links
        shutil.copy2(file, backup, follow_symlinks=False)
    return backup


def _restore(backups: Mapping[Path, Path | None]) -> None:
    with suppress(OSError):  # stop at a failure: the record is restored last, so it still lists the remaining files
        for target, backup in reversed(list(backups.items())):
            if backup:
                backup.replace(target)
            elif os.path.lexists(target):
                target.unlink()
