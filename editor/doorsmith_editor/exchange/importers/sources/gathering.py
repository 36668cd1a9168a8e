"""Finding the maps, worlds and LDtk projects among the files and folders that the user gave."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from doorsmith.core.files import read_bytes
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project.project import GAME_FILE
from doorsmith_editor.exchange.importers.common.locations import is_present
from doorsmith_editor.exchange.importers.formats import SUFFIXES

_MOST_FOLDERS = 20_000
_NOT_THE_GAMES = {"node_modules", "__MACOSX", "__pycache__", "backups"}


def gather(paths: Sequence[Path]) -> list[Path]:
    """Each file once, with those of a folder in natural order. Raises `InputError` if there are none."""
    files: dict[str, Path] = {}
    for path in paths:
        for file in sorted(_in_folder(path), key=natural_order) if is_folder(path) else [path]:
            files.setdefault(os.path.realpath(file), file)
    if not files:
        raise InputError(*(Problem("unsupported-import", str(x), "", "it has no Tiled or LDtk maps") for x in paths))
    return list(files.values())


def is_folder(path: Path) -> bool:
    return is_present(path) and path.is_dir()


def natural_order(path: Path) -> list[str]:
    """A sort key that puts level2 before level10."""
    return [re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), part.casefold()) for part in path.parts]


def _in_folder(folder: Path) -> Iterator[Path]:
    for count, (root, folders, names) in enumerate(os.walk(folder)):
        if count > _MOST_FOLDERS:
            cause = f"it has more than {_MOST_FOLDERS:,} folders in it; choose the one that has the maps"
            raise InputError(Problem("import-limit", str(folder), "", cause))
        files = [Path(root, name) for name in names if not name.startswith(".")]
        # The folder named after an LDtk project has its levels, its backups and its exports to Tiled.
        of_ldtk = {file.stem for file in files if file.suffix.lower() == ".ldtk"}
        folders[:] = [
            name
            for name in folders
            if not (name.startswith(".") or name in _NOT_THE_GAMES | of_ldtk or _is_project(Path(root, name)))
        ]
        yield from (file for file in files if file.suffix.lower() in SUFFIXES and is_present(file) and _is_wanted(file))


def _is_project(folder: Path) -> bool:
    return is_present(folder / GAME_FILE) and is_present(folder / "imports")


def _is_wanted(file: Path) -> bool:
    """Most JSON files in a game's folder are not maps, and Tiled's automapping rules are maps only in form."""
    suffix = file.suffix.lower()
    if not file.is_file():
        return False
    if suffix in (".world", ".ldtk"):
        return True
    try:
        data = read_bytes(file).replace(b"\0", b"")  # so that UTF-16 is searched too
    except InputError:
        return suffix != ".json"  # reading it as a map reports the cause
    if all(re.search(rb'name"?\s*[=:]\s*"' + word + rb'[^"_]*_', data) for word in (b"input", b"output")):
        return False
    return suffix != ".json" or (b'"layers"' in data and b'"tilewidth"' in data)
