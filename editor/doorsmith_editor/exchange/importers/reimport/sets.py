"""Finding the earlier imports that a set of files overlaps, and joining their records into one."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from doorsmith_editor.exchange.importers.common.builder import Progress
from doorsmith_editor.exchange.importers.common.locations import is_present, path_at
from doorsmith_editor.exchange.importers.common.records import PastImport
from doorsmith_editor.exchange.importers.common.source import SINGLE_MAP
from doorsmith_editor.exchange.importers.reimport.renames import with_project_renames, with_source_renames
from doorsmith_editor.exchange.importers.sources.gathering import gather
from doorsmith_editor.exchange.importers.sources.import_source import ImportSource

_OF_THE_LIBRARY = ("image:", "tileset:", "terrain:", "archetype:")


def overlapped(source: ImportSource, imports: Sequence[PastImport]) -> list[PastImport]:
    """The imports that read any of a source's files. Of two that read the same file, the later one counts.

    A file by itself overlaps only a set or a world that it is part of. Its own earlier imports are `matching`'s.
    """
    files = set(map(os.path.realpath, [*source.files, *source.map_files.values()]))
    found = []
    taken = set[str]()
    for past in reversed(imports):
        is_larger = past.record.members or (source.is_single_map and not past.is_single_map)
        own = set(map(os.path.realpath, [*_members(past), *_map_files(past).values()]))
        if (source.is_set or is_larger) and own & files and not own & taken and past.is_alive:
            found.append(past)
            taken |= own
    return sorted(found, key=lambda past: -len(past.record.ids_of("scene")))


def with_companions(source: ImportSource, imports: Sequence[PastImport], progress: Progress) -> ImportSource:
    """The source with the other files of these imports, which share its tilesets and archetypes.

    A file that is gone from a folder that was searched is left out, so that its scene is removed.
    """
    searched = [folder.resolve() for folder in source.folders]
    members = [file for past in imports for file in _members(past)]
    wanted = [x for x in members if is_present(x) or not any(map(x.resolve().is_relative_to, searched))]
    if set(map(os.path.realpath, wanted)) <= set(map(os.path.realpath, source.files)):
        return source
    return ImportSource(gather([*wanted, *source.files]), source.folders, progress)


def joined(imports: Sequence[PastImport], source: ImportSource) -> PastImport:
    """One import with all that these made, under the first one's path, and with the source's ids for their maps."""
    keys = {os.path.realpath(file): key for key, file in source.map_files.items()}
    records = []
    for past in imports:
        files = _map_files(past)
        pairs = {old: keys.get(os.path.realpath(file)) or source.key_of(file) for old, file in files.items()}
        names = {pairs[old]: file.stem for old, file in files.items()}
        records.append(with_source_renames(with_project_renames(past).record, pairs, names))
    last_first = records[::-1]
    merged = {
        name: {key: value for record in last_first for key, value in getattr(record, name).items()}
        for name in ("roles", "choices", "markers", "ids", "origins", "files")
    }
    merged["ids"] = _without_disputed(merged["ids"], [record.ids for record in records])
    lists = {name: [each for record in records for each in getattr(record, name)] for name in ("links", "link_rules")}
    return replace(imports[0], record=records[0].changed(**merged, **lists))


def _without_disputed(ids: Mapping[str, str], parts: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """Two imports may each have a tileset of one name. Without an id, each is recognised by its content."""
    return {
        key: value
        for key, value in ids.items()
        if not key.startswith(_OF_THE_LIBRARY) or all(part.get(key, value) == value for part in parts)
    }


def _members(past: PastImport) -> list[Path]:
    """The files that it was given, even those of a set that are gone."""
    path = path_at(past.record.location, past.project.files.root) if past.record.location else None
    return [path / member for member in past.record.members] or [path] if path else []


def _map_files(past: PastImport) -> dict[str, Path]:
    """Its Tiled maps' files, by source id."""
    path = path_at(past.record.location, past.project.files.root) if past.record.location else None
    if path is None or past.is_single_map:
        return {SINGLE_MAP: path} if path else {}
    folder = path if past.record.members else path.parent
    return {key: folder / key for key in past.record.ids_of("scene") if "." in key}
