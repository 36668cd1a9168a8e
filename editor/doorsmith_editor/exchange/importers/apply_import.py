"""Planning an import, and applying it to a project."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from doorsmith.model.project.project import GAME_FILE, ProjectSource
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.locations import location_of
from doorsmith_editor.exchange.importers.common.reader import SourceReader
from doorsmith_editor.exchange.importers.common.records import ImportRecord, PastImport, new_record_path
from doorsmith_editor.exchange.importers.common.source import ImportOptions, ImportResult
from doorsmith_editor.exchange.importers.convert import convert
from doorsmith_editor.exchange.importers.reimport.matching import ImportMatcher
from doorsmith_editor.exchange.importers.reimport.merge import ReimportResult, merge_reimport
from doorsmith_editor.exchange.importers.reimport.renames import (
    follow_entity_renames,
    with_project_renames,
    with_source_renames,
)
from doorsmith_editor.project.document.commands import AddAsset, AddOrRemove, SetText
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.file_contents import set_file_contents
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.edits.scene_edits import set_registered
from doorsmith_editor.project.links.edge_doors import rebuild_edge_doors
from doorsmith_editor.project.storage.new_project import copy_project, create_empty_project


@dataclass(frozen=True)
class ImportOf:
    """Selects the earlier import that made the scene with this id or name."""

    scene: str


ImportTarget = Literal["recognised", "new"] | ImportOf
"""What to update: the file's last import if there was one, nothing, or a chosen import."""


@dataclass
class ImportPlan:
    """All that an import will do to a project, and its report."""

    imported: ImportResult
    record: ImportRecord
    earlier: ImportRecord | None
    """The record of the import that this one updates, if any."""
    records: dict[str, ImportRecord] = field(default_factory=dict)
    """The records to write, by path."""
    new: list[Source[Any]] = field(default_factory=list)
    update: ReimportResult = field(default_factory=ReimportResult)
    namesake: PastImport | None = None
    """An earlier import of a file with this name, which was judged to be another file."""

    @property
    def summary(self) -> str:
        scenes = self.imported.scenes
        removed = self.update.removed
        if not self.earlier:
            return f"Imported {scenes[0].model.title if len(scenes) == 1 else counted(len(scenes), 'scene')}"
        changed = len(self.new) + len(self.update.contents) - len(removed) + len(self.imported.assets)
        removal = f"Removed {counted(len(removed), 'scene')} and updated" if removed else "Updated"
        formerly = "" if self.earlier.source == self.record.source else f" (formerly {self.earlier.source})"
        return f"{removal} {counted(changed, 'file')} from {self.record.source}{formerly}"


def plan_import(
    file: Path,
    reader: SourceReader,
    project: ProjectSource,
    options: ImportOptions,
    target: ImportTarget = "recognised",
    final_root: Path | None = None,
) -> ImportPlan:
    """Work out an import without changing anything.

    Options that are not given keep their last values. Raises `InputError`.

    `final_root` is the folder that the project will be in, if it is not there yet.
    """
    matcher = ImportMatcher(file, reader, project)
    found = (
        matcher.match if target == "recognised" else None if target == "new" else matcher.import_that_made(target.scene)
    )
    others = [each for each in matcher.imports if each is not found]
    past = found and with_project_renames(found)
    if found and past:
        pairs = matcher.paired_levels(found)
        names = {key: matcher.level_name(key) for key in pairs.values()}
        past = replace(past, record=with_source_renames(past.record, pairs, names))
    earlier = past.record if past else None
    before = earlier.options if earlier else ImportOptions()
    options = ImportOptions(
        {**before.roles, **options.roles},
        {**before.choices, **options.choices},
        options.movement or before.movement,
        {**before.markers, **options.markers},
    ).over(reader.offer)
    imported = convert(file, reader, options, ImportBuilder(project, earlier, others))
    sources: list[Source[Any]] = [*imported.tilesets, *imported.terrains, *imported.archetypes, *imported.scenes]
    paths = past.paths_by_id() if past else {}
    for source in sources:
        source.path = paths.get((source.path.partition("/")[0], source.model.id), source.path)
        source.original = source.encode()  # so that saving need not write a large scene out again
    texts = {source.path: source.encode().decode() for source in sources}
    root = final_root or project.files.root
    record = ImportRecord(
        source=file.name,
        location=location_of(file, root),
        ids=imported.ids,
        origins={
            path: location for path, origin in imported.origins.items() if (location := location_of(origin, root))
        },
        files=texts,
        **vars(options),
    )
    plan = ImportPlan(imported, record, earlier, new=[x for x in sources if not earlier or x.path not in earlier.files])
    if past:
        plan.update = merge_reimport(past, texts)
        follow_entity_renames(past, [x for x in plan.new if isinstance(x, SceneSource)], plan.update)
        plan.record = _with_kept_scenes(record, past, plan.update.kept)
    elif target == "recognised":
        plan.namesake = next((x for x in matcher.candidates if x.record.source == file.name and x.scenes), None)
    # The ids of an import whose scenes are all deleted are free again, so it must not claim the scenes that get them.
    plan.records = {x.path: x.record.without_scenes() for x in others if x.record.ids_of("scene") and not x.is_alive}
    plan.records[past.path if past else new_record_path(record, [x.path for x in others])] = plan.record
    return plan


def _with_kept_scenes(record: ImportRecord, past: PastImport, kept: list[SceneSource]) -> ImportRecord:
    """Add the scenes that the source lost and the project kept, so they are not duplicated if they return."""
    old = past.record
    paths = {scene.path for scene in kept}
    levels = [key for key, scene in past.levels.items() if scene.path in paths] if kept else []
    prefixes = tuple(start for x in levels for start in (f"thing:{x}/", f"node:{x}:", f"layer:{Path(x).stem}/"))
    ids = {key: value for key, value in old.ids.items() if key.startswith(prefixes)}
    ids |= {f"scene:{key}": old.ids[f"scene:{key}"] for key in levels}
    return record.changed(ids=ids | record.ids, files={path: old.files[path] for path in sorted(paths)} | record.files)


def apply_plan(document: Document, plan: ImportPlan) -> None:
    """Carry out a plan, as one undo step."""
    project = document.project
    history = document.history
    label = f"Import {plan.record.source}"
    with history.step(label):
        for path, data in plan.imported.assets.items():
            exists = project.files.stamp(path) is not None
            history.do((SetText if exists else AddAsset)(project.files, path, data))
        for path, contents in plan.update.contents.items():
            if contents is None:
                set_registered(document, project.scenes[path], False)
                rebuild_edge_doors(document, [project.scenes[path]])
        set_file_contents(document, plan.update.contents, label)
        for source in plan.new:
            if (collection := project.collection_for(source.path)) is not None:
                history.do(AddOrRemove(collection, source))
                if collection is project.scenes:
                    set_registered(document, project.scenes[source.path], True)
        if plan.earlier:
            ids = {scene.model.id for scene in plan.imported.scenes}
            rebuild_edge_doors(document, [scene for scene in project.scenes.values() if scene.model.id in ids])
        for path, record in plan.records.items():
            exists = project.files.stamp(path) is not None
            history.do((SetText if exists else AddAsset)(project.files, path, record.encode()))


def import_to_folder(
    file: Path,
    reader: SourceReader,
    folder: Path,
    options: ImportOptions,
    *,
    name: str | None = None,
    target: ImportTarget = "recognised",
    before_writing: Callable[[], object] = lambda: None,
) -> ImportPlan:
    """Import into the project in a folder, making one if there is none. Raises `InputError`, with nothing written."""
    if (folder / GAME_FILE).exists():
        document = Document.open(folder)
        plan = plan_import(file, reader, document.project, options, target)
        apply_plan(document, plan)
        before_writing()
        document.save()
        return plan
    # The project is made elsewhere first, so that an import that fails or is cancelled leaves nothing behind.
    with TemporaryDirectory() as scratch:
        create_empty_project(Path(scratch), name or folder.resolve().name)
        document = Document.open(Path(scratch))
        plan = plan_import(file, reader, document.project, options, target, final_root=folder)
        apply_plan(document, plan)
        document.save()
        before_writing()
        copy_project(Path(scratch), folder)
    return plan
