"""Merging two versions of one project file."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from doorsmith.core.files import decode_text
from doorsmith.core.gc_pause import gc_paused
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.json_reader import parse_json_text, read_model
from doorsmith.model.io.json_writer import write_json
from doorsmith.model.project.project import GAME_FILE, SOURCE_FOLDERS, ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import FileModel
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.merge import consistency
from doorsmith_editor.project.merge.conflict_markers import MARKER_SIZE, with_markers
from doorsmith_editor.project.merge.json_merge import JsonMerger
from doorsmith_editor.project.merge.terrain_seams import with_seams_redrawn


class MergeResult(NamedTuple):
    """A merged file and its conflicts."""

    data: bytes
    conflicts: list[str]
    """Each completes "both sides changed ...". `data` then has git's markers around those lines."""


class _Side(NamedTuple):
    data: dict[str, Any]
    model: FileModel | None
    error: InputError | None = None
    """Why it has no model."""


@gc_paused()
def merge_files(
    base: bytes,
    ours: bytes,
    theirs: bytes,
    file: str,
    project: ProjectSource | None = None,
    marker_size: int = MARKER_SIZE,
) -> MergeResult:
    """Three-way merge of one file.

    An empty `base` means that both sides added it. Raises `InputError` or `ValueError` for a damaged side.

    `file` is its path in `project`, of which only the game and the terrains are used.
    """
    merge = _FileMerge(base, ours, theirs, file, project)
    data, conflicts = merge.run(prefer_ours=True)
    if not conflicts:
        return MergeResult(data, [])
    return MergeResult(with_markers(data, merge.run(prefer_ours=False).data, marker_size), conflicts)


@gc_paused()
def merge_import(base: bytes, ours: bytes, theirs: bytes, file: str, project: ProjectSource) -> MergeResult:
    """`merge_files` where `theirs` is a new import. Conflicts are resolved as ours, with no markers.

    An import never renames. A reference that it breaks is left to the checks, rather than giving up the whole update.
    """
    return _FileMerge(base, ours, theirs, file, project).run(prefer_ours=True, is_import=True)


class _FileMerge:
    def __init__(self, base: bytes, ours: bytes, theirs: bytes, file: str, project: ProjectSource | None) -> None:
        self._file = file
        self._project = project
        self._both_added = not base
        self._game = project.game.model if project else GameModel()
        self._kind = _kind_of(file, ours, theirs)
        self._base, self._ours, self._theirs = (self._read(data) for data in (base or b"{}", ours, theirs))

    def run(self, prefer_ours: bool, is_import: bool = False) -> MergeResult:
        sides = (self._base.data, self._ours.data, self._theirs.data)
        merger = JsonMerger(prefer_ours, is_import)
        if self._both_added and self._ours.data != self._theirs.data:
            conflicts = ["the whole file, which both added"]
        else:
            data = write_json(merger.merge(*sides))
            try:
                data, conflicts = self._checked(data, not merger.conflicts, not is_import)
            except (InputError, EditError) as error:
                errors = (("our", self._ours.error), ("their", self._theirs.error))
                invalid = [f"the file, and {whose} version is not valid ({cause})" for whose, cause in errors if cause]
                conflicts = invalid or [f"things that do not fit together ({error})"]
            if not conflicts:
                return MergeResult(data, merger.conflicts)
        return MergeResult(write_json(sides[1] if prefer_ours else sides[2]), [*merger.conflicts, *conflicts])

    def _checked(self, data: bytes, is_clean: bool, checks_references: bool) -> MergeResult:
        """The merged file in the editor's layout, and the errors that only the combination of the two sides has."""
        if self._kind is None:
            return MergeResult(data, [])
        merged = read_model(self._kind, data, self._file)
        base, ours, theirs = self._base.model, self._ours.model, self._theirs.model
        if isinstance(merged, SceneModel):
            merged = self._checked_scene(merged, is_clean)
        conflicts = []
        if ours and theirs:
            conflicts += consistency.new_duplicates([ours], [theirs], [merged])
            conflicts += consistency.contested_moves([base], [ours], [theirs]) if base else []
            if base and checks_references and is_clean:
                conflicts += consistency.broken_references([base], [ours], [theirs], [merged])
        return MergeResult(write_json(merged.stored()), conflicts)

    def _checked_scene(self, merged: SceneModel, is_clean: bool) -> SceneModel:
        try:
            scene = SceneSource.from_model(self._file, merged, self._game)
        except InputError:
            if self._project or len(list(self._scenes())) == 3:
                raise
            return merged  # its grids need a tile size that only its own game.json has
        if is_clean and merged.terrains and len(sides := list(self._scenes())) == 3:
            return with_seams_redrawn(scene, sides, self._project) or merged
        return merged

    def _scenes(self) -> Iterator[SceneSource]:
        """Those of the three sides that load."""
        for side in (self._base, self._ours, self._theirs):
            if isinstance(side.model, SceneModel):
                with suppress(InputError):
                    yield SceneSource.from_model(self._file, side.model, self._game)

    def _read(self, data: bytes) -> _Side:
        """Read one side, through its model if it is valid, so that different spellings of a value compare equal."""
        error = None
        try:
            if self._kind:
                model = read_model(self._kind, data, self._file)
                return _Side(model.stored(), model)
        except InputError as found:
            error = found
        value = parse_json_text(decode_text(data, self._file), self._file)
        if not isinstance(value, dict):
            raise InputError(Problem("bad-json", self._file, "", "this is not a JSON object"))
        return _Side(value, None, error)


def _kind_of(file: str, *versions: bytes) -> type[FileModel] | None:
    """A file's model class, from its path or else from its content."""
    if kind := GameModel if file == GAME_FILE else SOURCE_FOLDERS.get(file.partition("/")[0]):
        return kind
    kinds: list[type[FileModel]] = [*dict.fromkeys(reversed(SOURCE_FOLDERS.values())), GameModel]
    for kind in kinds:
        with suppress(InputError):
            for data in versions:
                read_model(kind, data, file)
            return kind
    return None
