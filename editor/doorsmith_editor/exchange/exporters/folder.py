"""Writing an export's folder, without overwriting any file that an export did not write or that was edited since."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from doorsmith.core.files import read_bytes
from doorsmith.core.problems import InputError, Problem, file_error
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.io.media import exported_name
from doorsmith.model.project.project import GAME_FILE, SOURCE_FOLDERS, ProjectSource
from doorsmith_editor.exchange.exporters.atomic_replace import FileChange, apply_changes, remove_leftovers
from doorsmith_editor.exchange.exporters.progress import ExportProgress
from doorsmith_editor.exchange.exporters.record import RECORD_FILE, Content, ExportRecord, checksum_of
from doorsmith_editor.project.document.naming import counted, slug

_MAX_LISTED = 8
_PROJECT_FOLDERS = (*SOURCE_FOLDERS, "assets", "scripts")


def file_stem(name: str) -> str:
    """A file name for an id that is safe on every system, unique even where case is ignored, and stable."""
    return name if slug(name) == name else f"{slug(name)}.{_short_hash(name)}"


def asset_file(path: str) -> str:
    """Where an asset goes: at its own path if that is as safe as a `file_stem`."""
    return exported_name(_safe_path(path))


def _safe_path(path: str) -> str:
    pure = PurePosixPath(path)
    suffix = pure.suffix if re.fullmatch(r"\.[A-Za-z0-9]{1,8}", pure.suffix) else ""
    parts = path.removesuffix(suffix).split("/")
    if parts[0] == "assets" and suffix.islower() and all(slug(part) == part for part in parts):
        return path
    return f"assets/{slug(pure.stem)}.{_short_hash(path)}{suffix.lower()}"


def check_target(project: ProjectSource, folder: Path) -> None:
    """Raises `InputError` if an export there would mix with a project."""
    if os.path.lexists(folder / GAME_FILE):
        raise _bad_target(folder, "this folder holds a project; export to another")
    for path in (real := _real(folder), *real.parents):
        if path.name in _PROJECT_FOLDERS and (path.parent == project.files.root or _is_project(path.parent)):
            raise _bad_target(folder, "files here would be taken for the project's own; export to another folder")


def write_folder(folder: Path, kind: str, files: Mapping[str, Content], progress: ExportProgress) -> None:
    """Make the folder hold these files in place of the last export's. Raises `InputError`.

    Give a file after those that it refers to.
    """
    is_new = not folder.exists()
    removed = []
    try:
        record = _read_record(folder, kind)
        listed = {name for name in (record.files if record else ()) if _is_inside(folder, name)}
        _check_no_foreign_files(folder, files, listed)
        present = {name: checksum_of(name, folder / name) for name in listed if _is_file(folder / name)}
        wanted = {name: checksum_of(name, content) for name, content in files.items()}
        stale = {name for name in present if present[name] != wanted.get(name)}
        if record and (edited := sorted(stale & record.edited(folder, present))):
            raise _edited_error(folder, edited)
        remove_leftovers(folder)
        final = ExportRecord.of(kind, {name: [each] for name, each in wanted.items()})
        removed = sorted(stale - files.keys())
        # Files are added first and deleted last, so that whatever a file refers to is there at every moment.
        changes: list[FileChange] = [(name, content) for name, content in files.items() if name not in present]
        changes += [(name, content) for name, content in files.items() if name in stale]
        changes += [(name, None) for name in removed]
        if changes or record != final:
            both = {name: {side[name] for side in (present, wanted) if name in side} for name in present | wanted}
            changes = [(RECORD_FILE, ExportRecord.of(kind, both).encode()), *changes, (RECORD_FILE, final.encode())]
            folder.mkdir(parents=True, exist_ok=True)
            apply_changes(folder, changes, progress)
    except OSError as error:
        raise file_error(error.filename2 or error.filename or folder, error, "write") from error
    finally:
        emptied = {folder / parent for name in removed for parent in PurePosixPath(name).parents[:-1]}
        for path in sorted(emptied | {folder} if is_new else emptied, reverse=True):
            with suppress(OSError):
                path.rmdir()


def _read_record(folder: Path, kind: str) -> ExportRecord | None:
    if not (file := folder / RECORD_FILE).exists():
        return None
    try:
        record = ExportRecord.model_validate(json.loads(read_bytes(file)))
    except (ValueError, RecursionError):
        raise _bad_target(file, "this is not the record of an export; remove it, or export to another folder") from None
    if record.kind != kind:
        raise _bad_target(folder, f"this folder holds an export of another format, {record.kind}; export to another")
    return record


def _check_no_foreign_files(folder: Path, names: Iterable[str], listed: set[str]) -> None:
    for name in names:
        if not _is_inside(folder, name):
            raise _bad_target(folder / name, "a link leads this out of the folder; export to another")
        if os.path.lexists(folder / name) and not (name in listed and _is_file(folder / name)):
            raise _bad_target(folder / name, "Doorsmith did not write this; move it, or export to another folder")


def _edited_error(folder: Path, names: list[str]) -> InputError:
    message = "this was edited after it was exported; move or delete it, or export to another folder"
    problems = [Problem("edited-export", str(folder / name), "", message) for name in names[:_MAX_LISTED]]
    if more := len(names[_MAX_LISTED:]):
        problems.append(Problem("edited-export", str(folder), "", f"and so for {counted(more, 'other file')} here"))
    return InputError(*problems)


def _is_project(folder: Path) -> bool:
    """Another engine's game may well have a game.json too."""
    with suppress(InputError):
        return bool(read_model(GameModel, read_bytes(folder / GAME_FILE), GAME_FILE).scenes)
    return False


def _is_inside(folder: Path, name: str) -> bool:
    return ".." not in Path(name).parts and _real((folder / name).parent).is_relative_to(_real(folder))


def _is_file(path: Path) -> bool:
    return path.is_symlink() or path.is_file()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike `resolve`, this tolerates a loop of links


def _short_hash(name: str) -> str:
    return hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()[:12]


def _bad_target(path: Path, message: str) -> InputError:
    return InputError(Problem("bad-target", str(path), "", message))
