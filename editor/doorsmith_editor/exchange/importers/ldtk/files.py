"""Reading an LDtk project and its separate level files."""

import re
import stat
from contextlib import suppress
from pathlib import Path

from doorsmith.core.files import read_bytes
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.io.json_reader import read_model
from doorsmith_editor.exchange.importers.ldtk.document import LdtkHeader, LdtkLevel, LdtkProject, LdtkWorld

_OLDEST_VERSION = (0, 9)
_MAX_FILE_BYTES = 256 << 20


def read_ldtk_project(path: Path, unread: dict[int | str, InputError]) -> LdtkProject:
    """Read a project, with every level loaded and listed under `worlds`. Raises `InputError`.

    A level whose own file cannot be read stays without layers, and its error goes in `unread`, by its uid.
    """
    data = read_file(path)
    try:
        project = read_model(LdtkProject, data, str(path))
    except InputError:
        # For an old file, report its version and not the first key that it lacks.
        _check_version(read_model(LdtkHeader, data, str(path)), path)
        raise
    _check_version(project, path)
    if project.levels:
        project.worlds.insert(0, LdtkWorld.model_construct(world_layout=project.world_layout, levels=project.levels))
    seen = set[Path]()
    for world in project.worlds:
        for index, level in enumerate(world.levels):
            try:
                world.levels[index] = _load_level(level, path, seen)
            except InputError as error:
                unread[level.uid] = error
    if not any(world.levels for world in project.worlds):
        raise input_error(path, "", "this project has no levels")
    return project


def beside(project: Path, relative: str) -> Path:
    return project.parent / relative.replace("\\", "/").replace("\0", "?").encode(errors="replace").decode()


def read_file(path: Path) -> bytes:
    with suppress(OSError):  # `read_bytes` reports the error
        if not stat.S_ISREG((status := path.stat()).st_mode):
            raise input_error(path, "", "this is not an ordinary file")
        if status.st_size > _MAX_FILE_BYTES:
            raise input_error(path, "", f"a file can be at most {_MAX_FILE_BYTES >> 20} MB", "import-limit")
    return read_bytes(path, str(path))


def input_error(path: Path, where: str, message: str, code: str = "bad-map") -> InputError:
    return InputError(Problem(code, str(path), where, message))


def _check_version(header: LdtkHeader, path: Path) -> None:
    if tuple(map(int, re.findall(r"[0-9]{1,6}", header.json_version)[:2])) < _OLDEST_VERSION:
        cause = f"this is from LDtk {header.json_version[:20]}; open it in LDtk 0.9 or later and save it"
        raise input_error(path, "jsonVersion", cause, "unsupported-import")


def _load_level(level: LdtkLevel, project: Path, seen: set[Path]) -> LdtkLevel:
    if level.layer_instances is not None or not level.external_rel_path:
        return level
    path = beside(project, level.external_rel_path)
    data = read_file(path)
    if path.resolve() in seen:
        raise input_error(project, f"level {level.identifier}", f"another level has the same file, {path.name}")
    seen.add(path.resolve())
    return read_model(LdtkLevel, data, str(path))
