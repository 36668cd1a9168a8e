"""Reading another editor's files, and working out what they add to a project."""

from pathlib import Path

from doorsmith.core.gc_pause import gc_paused
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.exchange.importers.assembly.scenes import assemble
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, Progress, no_progress
from doorsmith_editor.exchange.importers.common.limits import within_limits
from doorsmith_editor.exchange.importers.common.source import ImportOptions, ImportResult
from doorsmith_editor.exchange.importers.sources.gathering import gather, is_folder
from doorsmith_editor.exchange.importers.sources.import_source import ImportSource


@gc_paused()
def open_source(*paths: Path, progress: Progress = no_progress) -> ImportSource:
    """Parse Tiled and LDtk files, and those in folders. Raises `InputError` if no map can be read."""
    return ImportSource(gather(paths), [path for path in paths if is_folder(path)], progress)


@gc_paused()
def convert(source: ImportSource, options: ImportOptions, builder: ImportBuilder) -> ImportResult:
    """What the files make for a project. Changes neither the project nor the disk. Raises `InputError`."""
    with within_limits(source.path):
        return assemble(source, options, builder, source.nearby_names())


@gc_paused()
def import_file(path: Path, project: ProjectSource, options: ImportOptions | None = None) -> ImportResult:
    """`open_source` and then `convert`, ignoring any earlier imports."""
    return convert(open_source(path), options or ImportOptions(), ImportBuilder(project))
