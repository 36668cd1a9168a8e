"""Writing a folder of named files: whole or not at all, and never over a file that an export did not write."""

import filecmp
import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from doorsmith.core.files import read_bytes, replace_files
from doorsmith.core.problems import InputError, Problem, file_error
from doorsmith.model.project import GAME_FILE, SOURCE_FOLDERS, ProjectSource
from doorsmith_editor.exchange.export.progress import Progress
from doorsmith_editor.project.naming import slug

RECORD_FILE = "doorsmith-export.json"
_PROJECTS_OWN = (*SOURCE_FOLDERS, "assets", "scripts")

Content = bytes | Path
"""A path stands for a file, or a link, to copy."""


def file_stem(name: str) -> str:
    """Safe on every system, and different for each name even where case is ignored. No other name affects it."""
    return name if slug(name) == name else f"{slug(name)}.{_mark(name)}"


def asset_file(path: str) -> str:
    """Where an asset goes: at its own path if that is as safe as a `file_stem`."""
    pure = PurePosixPath(path)
    suffix = pure.suffix if re.fullmatch(r"\.[A-Za-z0-9]{1,8}", pure.suffix) else ""
    parts = path.removesuffix(suffix).split("/")
    if parts[0] == "assets" and suffix.islower() and all(slug(part) == part for part in parts):
        return path
    return f"assets/{slug(pure.stem)}.{_mark(path)}{suffix.lower()}"


def check_target(project: ProjectSource, folder: Path) -> None:
    """Raises `InputError` if an export there would mix with a project."""
    if os.path.lexists(folder / GAME_FILE):
        raise _refusal(folder, "this folder holds a project; export to another")
    if any(_real(folder).is_relative_to(project.files.root / own) for own in _PROJECTS_OWN):
        raise _refusal(folder, "files here would be taken for the project's own; export to another folder")


def write_folder(folder: Path, kind: str, files: Mapping[str, Content], progress: Progress) -> None:
    """Make the folder hold these files in place of the last export's. Raises `InputError`."""
    try:
        earlier = _earlier_files(folder, kind)
        for name in files:
            if not _is_inside(folder, name):
                raise _refusal(folder / name, "a link leads this out of the folder; export to another")
            if _is_folder(folder / name) or (name not in earlier and os.path.lexists(folder / name)):
                raise _refusal(folder / name, "Doorsmith did not write this; move it, or export to another folder")
        changed = {name: content for name, content in files.items() if not _holds(folder / name, content)}
        gone = [name for name in sorted(earlier - files.keys()) if not _is_folder(folder / name)]
        if changed or gone:
            _replace(folder, kind, earlier, files, changed, gone, progress)
    except OSError as error:
        raise file_error(error.filename or folder, error, "write") from error


def _replace(
    folder: Path,
    kind: str,
    earlier: set[str],
    files: Iterable[str],
    changed: Mapping[str, Content],
    gone: list[str],
    progress: Progress,
) -> None:
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=folder, prefix=".export-", ignore_cleanup_errors=True) as work:
            moves = [(folder / name, Path(work, f"old{n}")) for n, name in enumerate([*gone, *changed])]
            moves = [move for move in moves if os.path.lexists(move[0])]
            for number, (name, content) in enumerate(changed.items()):
                progress.report(name, number / len(changed))
                staged = Path(work, f"new{number}")
                if isinstance(content, bytes):
                    staged.write_bytes(content)
                else:
                    shutil.copy(content, staged, follow_symlinks=False)
                moves.append((staged, folder / name))
            progress.commit()
            _record(folder, kind, earlier.union(files))  # so that after a power cut the next export knows its own
            try:
                _move_all(moves)
            except BaseException:
                _record(folder, kind, earlier)
                raise
        _record(folder, kind, files)
    finally:
        emptied = {folder / parent for name in gone for parent in PurePosixPath(name).parents[:-1]}
        for path in sorted(emptied | {folder} if is_new else emptied, reverse=True):
            with suppress(OSError):
                path.rmdir()


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    done = []
    try:
        for origin, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            origin.rename(target)
            done.append((origin, target))
    except BaseException:
        for origin, target in reversed(done):
            with suppress(OSError):
                target.rename(origin)
        raise


def _record(folder: Path, kind: str, files: Iterable[str]) -> None:
    replace_files({folder / RECORD_FILE: json.dumps({"kind": kind, "files": sorted(files)}, indent=1).encode() + b"\n"})


def _earlier_files(folder: Path, kind: str) -> set[str]:
    if not (file := folder / RECORD_FILE).exists():
        return set()
    try:
        record = json.loads(read_bytes(file))
        found, names = record["kind"], {name for name in record["files"] if _is_inside(folder, name)}
    except (ValueError, KeyError, TypeError, RecursionError):
        raise _refusal(file, "this is not the record of an export; remove it, or export to another folder") from None
    if found != kind:
        raise _refusal(folder, f"this folder holds an export of another format, {found}; export to another")
    return names


def _is_inside(folder: Path, name: str) -> bool:
    return ".." not in Path(name).parts and _real((folder / name).parent).is_relative_to(_real(folder))


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _holds(path: Path, content: Content) -> bool:
    if isinstance(content, Path) and content.is_symlink():
        return path.is_symlink() and path.readlink() == content.readlink()
    if path.is_symlink() or not path.is_file():
        return False
    return path.read_bytes() == content if isinstance(content, bytes) else filecmp.cmp(path, content, shallow=False)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike `resolve`, it bears a loop of links


def _mark(name: str) -> str:
    return hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()[:12]


def _refusal(path: Path, message: str) -> InputError:
    return InputError(Problem("bad-target", str(path), "", message))
