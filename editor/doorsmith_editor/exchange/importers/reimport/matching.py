"""Deciding which earlier import a file updates, if any.

A wrong update replaces the user's scenes, while a wrong addition only duplicates them. So when unsure, it adds.
"""

from collections import defaultdict
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.exchange.importers.assembly.entities import rounded
from doorsmith_editor.exchange.importers.assembly.ids import wanted_id
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.fingerprints import MapFingerprint, Object
from doorsmith_editor.exchange.importers.common.limits import within_limits
from doorsmith_editor.exchange.importers.common.locations import file_at, is_present, location_of, path_at
from doorsmith_editor.exchange.importers.common.records import PastImport, past_imports
from doorsmith_editor.exchange.importers.common.source import ImportOptions, SourceLevel
from doorsmith_editor.exchange.importers.reimport.sets import overlapped
from doorsmith_editor.exchange.importers.sources.import_source import ImportSource
from doorsmith_editor.project.edits.entity_edits import positions

_MOVED = 1 / 2
_RENAMED = 2 / 3
_MOVED_AND_RENAMED = 4 / 5
"""To match an import whose file is gone, a file must keep more than this share of its content."""
_UUID_LENGTH = 36


class ImportMatcher:
    """Compares a source with a project's earlier imports. Anything here may raise `InputError`."""

    def __init__(self, source: ImportSource, project: ProjectSource) -> None:
        self._file = file = source.path
        self._reader = source
        self._project = project
        self.imports = past_imports(project, source.name)
        self.overlapped = overlapped(source, self.imports)
        """The imports that read some of these files along with others. They are updated together."""
        alike = [x for x in self.imports if x.is_single_map == source.is_single_map and x.is_alive]
        self.candidates = list(dict.fromkeys([*alike, *self.overlapped[:1]]))
        """The imports that the user may choose to update."""
        self._location = location_of(file, project.files.root)
        self._source_files = {each: self._file_of(each) for each in self.candidates}
        self._at_this_path = [each for each, found in self._source_files.items() if found and found.samefile(file)]
        self._new = cache(self._new_fingerprint)
        self._old = cache(_old_fingerprint)

    @cached_property
    def match(self) -> PastImport | None:
        """The import that this file updates unless the user says otherwise."""
        if self.overlapped:
            return self.overlapped[0]
        for past in reversed(self._at_this_path):
            if past.record.location and not self._is_replaced(past):
                return past
        # A file that is still in its old place has not moved here, however alike the two are.
        moved = [each for each, found in self._source_files.items() if found is None or each in self._at_this_path]
        if not self._reader.folders:  # some of a set's files do not say that the others are gone
            moved = [x for x in moved if not x.record.members or len(self._paired_by_name(x)) == len(x.levels)]
        margins = {each: self._similarity(each) - self._threshold(each) for each in reversed(moved)}
        best = max(margins, key=lambda each: margins[each], default=None)
        return best if best and margins[best] > 0 else None

    def import_that_made(self, id_or_name: str) -> PastImport:
        scene = self._project.find_scene(id_or_name)
        if found := next(
            (each for each in [*self.overlapped, *reversed(self.candidates)] if scene in each.scenes), None
        ):
            return found
        kind = "a single map" if self._reader.is_single_map else "a world, a folder or an LDtk project"
        cause = f"the scene {id_or_name!r} was not imported from {kind}, so this file cannot update it"
        raise InputError(Problem("bad-option", str(self._file), "", cause))

    def paired_levels(self, past: PastImport) -> dict[str, str]:
        """Map each level's old source id to its new one: by id, or else by name, or else by similar content."""
        pairs = self._paired_by_name(past)
        unread = self._reader.skipped.keys()
        unpaired = defaultdict(list)
        for key in self._levels.keys() - pairs.values():
            unpaired[self._levels[key].scene.walls.shape].append(key)
        scores = [
            (self._old(past, old).share_kept_in(self._new(new)), old, new)
            for old in past.levels.keys() - pairs.keys() - unread
            for new in unpaired[past.levels[old].walls.shape]
        ]
        for score, old, new in sorted(scores, key=lambda each: (-each[0], each[1:])):
            if score > _RENAMED and old not in pairs and new not in pairs.values():
                pairs[old] = new
        return pairs

    def level_name(self, key: str) -> str:
        return self._levels[key].name

    @cached_property
    def _levels(self) -> dict[str, SourceLevel]:
        earlier = self._at_this_path[-1].record if self._at_this_path else None
        options = (earlier.options if earlier else ImportOptions()).over(self._reader.offer)
        with within_limits(self._file):
            levels = self._reader.levels(ImportBuilder(self._project, earlier), options)
        return {level.source_id: level for level in levels}

    def _file_of(self, past: PastImport) -> Path | None:
        if past.record.members:
            folder = path_at(past.record.location, self._project.files.root)
            return next(filter(is_present, (folder / x for x in past.record.members)), None) if folder else None
        if past.record.location:
            return file_at(past.record.location, self._project.files.root)
        beside = self._file.parent / Path(past.record.source).name  # the first release kept no location
        return beside if beside.is_file() else None

    def _is_replaced(self, past: PastImport) -> bool:
        """Whether an unrelated file has taken the place of the one that was imported."""
        if not past.is_single_map:
            return not self._paired_by_name(past) and self._similarity(past) <= _MOVED
        for key, scene in past.levels.items():
            old, new = _tilesets(scene), _tilesets(self._levels[key].scene)
            if old and new and not old & new:
                return not self._old(past, key).features_kept_in(self._new(key))
        return False

    def _similarity(self, past: PastImport) -> float:
        """From 0 to 1: the mean share of content that its levels have kept."""
        pairs = self._paired_by_name(past)
        counts = len(past.levels), len(self._levels)
        if not pairs and past not in self._at_this_path:
            return 0  # another world's maps, however alike
        total = 0.0
        for old, new in self.paired_levels(past).items():
            share = self._old(past, old).share_kept_in(self._new(new))
            is_ldtk_id = old == new and len(old) == _UUID_LENGTH and "." not in old
            total += max(share, _RENAMED) if is_ldtk_id else share
        return total / max(min(counts) if pairs else max(counts), 1)

    def _threshold(self, past: PastImport) -> float:
        if past.record.source == self._reader.name:
            return _MOVED
        folders = {(location or "").rpartition("/")[0] for location in (past.record.location, self._location)}
        if past.record.location and len(folders) > 1:
            return _MOVED_AND_RENAMED if past.is_single_map else _RENAMED
        return _RENAMED if past.is_single_map else _MOVED  # matching map names are already strong evidence

    def _paired_by_name(self, past: PastImport) -> dict[str, str]:
        pairs = {key: key for key in past.levels if key in self._levels}
        unpaired = {PurePosixPath(key).stem: key for key in self._levels if key not in pairs}
        for key in past.levels:
            if (
                key not in pairs
                and key not in self._reader.skipped
                and (new := unpaired.pop(PurePosixPath(key).stem, None))
            ):
                pairs[key] = new
        return pairs

    def _new_fingerprint(self, key: str) -> MapFingerprint:
        level = self._levels[key]
        return MapFingerprint.of(level.scene, {x.source_id: (wanted_id(x), rounded(x.pos)) for x in level.objects})


def _old_fingerprint(past: PastImport, key: str) -> MapFingerprint:
    scene = past.levels[key]
    prefix = f"thing:{key}/"
    positions_by_name = positions(scene)
    objects: dict[str, Object] = {
        source_id.removeprefix(prefix): (name, positions_by_name[name])
        for source_id, name in past.record.ids.items()
        if source_id.startswith(prefix) and name in positions_by_name
    }
    return MapFingerprint.of(scene, objects)


def _tilesets(scene: SceneSource) -> set[str]:
    return {name for grid in scene.grids.values() for name in grid.tilesets}
