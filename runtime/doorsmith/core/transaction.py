"""Changing many files of a folder so that, whatever happens, it ends with all of the changes or none.

The new contents, and the old, are first put in a hidden folder. Naming its plan `forward` commits them: from then on
whoever opens the folder finishes the job. If a file then refuses, the plan is renamed `back`, and that is finished.
"""

import hashlib
import json
import os
import secrets
import shutil
import stat
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from doorsmith.core.problems import InputError, file_error

_PREFIX = ".doorsmith-save-"
_ABANDONED_AFTER = 60.0

_Entry = tuple[str, str | None, str | None]
"""A path, and the checksums of its old and new contents. None stands for no file."""


def commit(root: Path, changes: Mapping[str, bytes | None]) -> None:
    """Write these files, and delete those given as None. Raises `InputError`, with the folder as it was."""
    finish_interrupted(root)
    _remove_abandoned(root)
    work = root / f"{_PREFIX}{secrets.token_hex(4)}"
    path = ""
    try:
        work.mkdir()
        (work / ".gitignore").write_bytes(b"*\n")
        plan: list[_Entry] = []
        for number, (path, data) in enumerate(changes.items()):
            old = _back_up(root / path, work / f"back-{number}")
            plan.append((path, old, None if data is None else _checksum(data)))
            if data is not None:
                _write(work / f"forward-{number}", data)
                with suppress(FileNotFoundError):
                    shutil.copymode(root / path, work / f"forward-{number}")
        _write(work / "plan", json.dumps(plan).encode())
        (work / "plan").replace(work / "forward")
        _sync_folder(work)
        _sync_folder(root)
    except OSError as error:
        with suppress(OSError):
            (work / "forward").unlink()
        shutil.rmtree(work, ignore_errors=True)
        raise file_error(path or root, error, "write") from error
    try:
        _apply(root, work, "forward", plan)
    except InputError:
        with suppress(OSError, InputError):  # then the next to open the folder goes on from here
            (work / "forward").replace(work / "back")
            _apply(root, work, "back", plan)
        raise


def finish_interrupted(root: Path) -> None:
    """Finish a change that a crash cut short, if there is one. Raises `InputError` if that cannot be done."""
    for work in sorted(root.glob(f"{_PREFIX}*")):
        for direction in ("forward", "back"):
            try:
                plan = [(str(path), old, new) for path, old, new in json.loads((work / direction).read_bytes())]
            except (OSError, ValueError, TypeError, RecursionError):
                continue
            if not work.is_symlink() and all(_is_safe_path(root, path) for path, _, _ in plan):
                _apply(root, work, direction, plan)


def _apply(root: Path, work: Path, direction: str, plan: list[_Entry]) -> None:
    """Idempotent: each step checks the file's checksum first, and never overwrites a later edit."""
    for number, (path, old, new) in enumerate(plan):
        before, after = (old, new) if direction == "forward" else (new, old)
        target = root / path
        staged = work / f"{direction}-{number}"
        try:
            now = _checksum(target.read_bytes()) if target.exists() else None
            if now == after:
                continue
            if after is None and now == before:
                target.unlink()
            elif after is not None and staged.is_file() and not staged.is_symlink():
                target.parent.mkdir(parents=True, exist_ok=True)
                staged.replace(target if now == before else target.with_name(f"{target.name}.{work.name[-8:]}.unsaved"))
        except OSError as error:
            raise file_error(path, error, "delete" if after is None else "write") from error
    for folder in {(root / path).parent for path, _, _ in plan}:
        _sync_folder(folder)
    with suppress(OSError):
        (work / direction).unlink()
    shutil.rmtree(work, ignore_errors=True)


def _back_up(target: Path, backup: Path) -> str | None:
    """Gives the checksum of the file's present contents, or None if there is no such file."""
    if not target.exists():
        return None
    if not target.stat().st_mode & stat.S_IWUSR:  # a rename would replace it all the same
        raise PermissionError(0, "It is read-only")
    data = target.read_bytes()
    try:
        backup.hardlink_to(target)
    except OSError:
        _write(backup, data)
    return _checksum(data)


def _is_safe_path(root: Path, path: str) -> bool:
    """A folder from someone else may hold any plan, so none may reach outside it, or into its hidden folders."""
    with suppress(OSError, ValueError, RuntimeError):
        inside = (root / path).resolve().relative_to(root.resolve())
        return not any(part.startswith(".") for part in (*PurePosixPath(path).parts, *inside.parts))
    return False


def _remove_abandoned(root: Path) -> None:
    """Remove what was left by changes that never got as far as their commit."""
    for work in root.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if time.time() - work.stat().st_mtime > _ABANDONED_AFTER:
                shutil.rmtree(work, ignore_errors=True)


def _write(path: Path, data: bytes) -> None:
    with path.open("xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot, and need not
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
