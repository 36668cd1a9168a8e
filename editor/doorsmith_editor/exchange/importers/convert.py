"""Reading another editor's file, and working out what it adds to a project."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from doorsmith.core.gc_pause import gc_paused
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.schema.error_messages import BadValue
from doorsmith_editor.exchange.importers.assembly.scenes import assemble
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.reader import SourceReader
from doorsmith_editor.exchange.importers.common.source import ImportOptions, ImportResult
from doorsmith_editor.exchange.importers.formats import SUFFIXES
from doorsmith_editor.exchange.importers.ldtk.reader import LdtkReader
from doorsmith_editor.exchange.importers.tiled.reader import read_tiled

_WRONG_FILE_HINTS = {
    ".tsx": "this is a Tiled tileset; import a map that uses it",
    ".tsj": "this is a Tiled tileset; import a map that uses it",
    ".tx": "this is a Tiled template; import a map that uses it",
    ".tj": "this is a Tiled template; import a map that uses it",
    ".tiled-project": "this is a Tiled project; import one of its maps or worlds",
    ".ldtkl": "this is one level of an LDtk project; import the .ldtk file",
}


@gc_paused()
def open_source(path: Path) -> SourceReader:
    """Parse a Tiled or LDtk file. Raises `InputError`."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        cause = _WRONG_FILE_HINTS.get(suffix, f"only Tiled and LDtk files ({', '.join(SUFFIXES)}) can be imported")
        raise InputError(Problem("unsupported-import", str(path), "", cause))
    with within_limits(path):
        return LdtkReader(path) if suffix == ".ldtk" else read_tiled(path)


@gc_paused()
def convert(path: Path, reader: SourceReader, options: ImportOptions, builder: ImportBuilder) -> ImportResult:
    """What the file makes for a project. Changes neither the project nor the disk. Raises `InputError`."""
    with within_limits(path):
        return assemble(reader, options, builder)


def import_file(path: Path, project: ProjectSource, options: ImportOptions | None = None) -> ImportResult:
    """`open_source` and then `convert`, ignoring any earlier imports."""
    return convert(path, open_source(path), options or ImportOptions(), ImportBuilder(project))


@contextmanager
def within_limits(path: Path) -> Iterator[None]:
    """Turn a value that the models reject, or running out of memory, into an `InputError`."""
    try:
        yield
    except BadValue as error:
        # The readers check the usual limits where they know the line; the models hold the rest.
        raise InputError(Problem("import-limit", str(path), error.where, f"this does not fit: {error.cause}")) from None
    except ValidationError as error:
        first = error.errors()[0]
        where = " ".join([error.title.lower(), *map(str, first["loc"])])
        raise InputError(Problem("import-limit", str(path), where, f"this does not fit: {first['msg']}")) from None
    except MemoryError:
        raise InputError(Problem("import-limit", str(path), "", "there is not enough memory to import it")) from None
