"""The report of what an export leaves out. It is shown to the designer, and is not part of the export."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.analysis.index.include_list import plain_files
from doorsmith_editor.exchange.exporters.contents.selection import ExportContents
from doorsmith_editor.project.document.naming import counted

_MAX_LISTED_PER_FOLDER = 10


def left_out_lines(project: ProjectSource, contents: ExportContents, drafts: Collection[str]) -> Iterator[str]:
    if contents.has_notes:
        yield "Notes for designers and for the solver."
    if drafts:
        yield f"Drafts, which are no part of the game: {', '.join(drafts)}."
    shipped = set(map(posixpath.normpath, contents.files.union(contents.scripts)))
    files = [path for top in ("assets", "scripts") for path in plain_files(project, top) if path not in shipped]
    scripts = [path for path in files if path.startswith("scripts/") and path.endswith(".py")]
    unused = {
        "script": scripts,
        "file": sorted(set(files).difference(scripts)),
        "archetype": sorted({each.model.id for each in project.archetypes.values()} - contents.archetypes),
        "tileset": sorted(project.tilesets_by_id().keys() - contents.tilesets),
    }
    for kind, names in unused.items():
        if names:
            listed = ", ".join(_by_folder(names, shipped) if kind == "file" else names)
            yield f"{counted(len(names), kind)} not used and not on the include list: {listed}."


def _by_folder(paths: list[str], shipped: Collection[str]) -> list[str]:
    """The paths, with each large folder from which nothing ships listed in place of its files."""
    in_use = {folder for path in shipped for folder in PurePosixPath(path).parents}
    sizes = Counter(folder for path in paths for folder in PurePosixPath(path).parents[:-2] if folder not in in_use)
    names: dict[str, None] = {}
    for path in paths:
        large = (each for each in reversed(PurePosixPath(path).parents) if sizes[each] > _MAX_LISTED_PER_FOLDER)
        names[f"{folder}/ ({sizes[folder]} files)" if (folder := next(large, None)) else path] = None
    return list(names)
