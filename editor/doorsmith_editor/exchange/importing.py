"""Importing another editor's file."""

from pathlib import Path

from pydantic import ValidationError

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project import ProjectSource
from doorsmith_editor.exchange.additions import Additions
from doorsmith_editor.exchange.imported import Imported
from doorsmith_editor.exchange.tiled.scenes import add_map
from doorsmith_editor.exchange.tiled.tmx import read_tmx

SUFFIXES = (".tmx",)
"""The endings of the files that can be imported."""

_SAVE_AS_TMX = "in Tiled, save the map as .tmx and import that"
_REFUSALS = {
    ".tsx": "this is a Tiled tileset; import a .tmx map that uses it",
    ".tsj": "this is a Tiled tileset; import a .tmx map that uses it",
    ".tx": "this is a Tiled template; import a .tmx map that uses it",
    ".tmj": f"JSON maps cannot be imported; {_SAVE_AS_TMX}",
    ".json": f"JSON maps cannot be imported; {_SAVE_AS_TMX}",
    ".world": "Tiled worlds cannot be imported; import its .tmx maps one by one",
    ".ldtk": "LDtk projects cannot be imported; only Tiled maps (.tmx) can",
}


def import_file(path: Path, project: ProjectSource) -> Imported:
    """What `path` would add to `project`. Changes neither the project nor the disk. Raises `InputError`."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        cause = _REFUSALS.get(suffix, "only Tiled maps (.tmx) can be imported")
        raise InputError(Problem("unsupported-import", str(path), "", cause))
    additions = Additions(project)
    try:
        add_map(read_tmx(path), additions)
    except ValidationError as error:
        # The readers check the usual limits where they know the line; the models hold the rest.
        first = error.errors()[0]
        where = " ".join([error.title.lower(), *map(str, first["loc"])])
        raise InputError(Problem("import-limit", str(path), where, f"this does not fit: {first['msg']}")) from None
    except MemoryError:
        raise InputError(Problem("import-limit", str(path), "", "there is not enough memory to import it")) from None
    return additions.finish()
