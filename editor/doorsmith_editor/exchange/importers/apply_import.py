"""Planning an import, and applying it to a project."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.project.project import GAME_FILE, ProjectSource
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.exchange.importers.assembly.survey import GameSurvey
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, Progress, no_progress
from doorsmith_editor.exchange.importers.common.limits import within_limits
from doorsmith_editor.exchange.importers.common.locations import location_of
from doorsmith_editor.exchange.importers.common.records import (
    OF_A_LEVEL,
    ImportRecord,
    PastImport,
    new_record_path,
    past_imports,
)
from doorsmith_editor.exchange.importers.common.source import ImportOptions, ImportResult
from doorsmith_editor.exchange.importers.convert import convert
from doorsmith_editor.exchange.importers.reimport.amendments import amend_imports
from doorsmith_editor.exchange.importers.reimport.matching import ImportMatcher
from doorsmith_editor.exchange.importers.reimport.merge import ReimportResult, merge_reimport
from doorsmith_editor.exchange.importers.reimport.renames import (
    follow_entity_renames,
    with_project_renames,
    with_source_renames,
)
from doorsmith_editor.exchange.importers.reimport.sets import joined, with_companions
from doorsmith_editor.exchange.importers.reporting import reach_summary
from doorsmith_editor.exchange.importers.sources.import_source import ImportSource
from doorsmith_editor.project.document.commands import AddAsset, AddOrRemove, SetText
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.file_contents import set_file_contents
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.edits.scene_edits import set_registered
from doorsmith_editor.project.links.edge_doors import rebuild_edge_doors
from doorsmith_editor.project.storage.new_project import empty_document, save_as_new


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
    reach: list[str] = field(default_factory=list)
    """How much of the game can be walked, once the plan has been carried out."""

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


def survey_source(
    source: ImportSource, project: ProjectSource | None, past: PastImport | None, progress: Progress = no_progress
) -> GameSurvey:
    """What can be guessed of a source, for asking the user. `past` is the import that it would update."""
    if project is None:
        with TemporaryDirectory() as empty:
            project = ProjectSource(ProjectFiles(Path(empty)), Source(GAME_FILE, GameModel()))
    others = [each for each in past_imports(project, source.name) if not past or each.path != past.path]
    builder = ImportBuilder(project, past.record if past else None, others, progress)
    # The rest of a set is read again by the import, so its scenes count as maps that links can lead to.
    builder.others = [*others, *([past] if past and past.record.members else [])]
    with within_limits(source.path):
        return GameSurvey(source, past.record.options if past else ImportOptions(), builder, source.nearby_names())


def plan_import(
    source: ImportSource,
    project: ProjectSource,
    options: ImportOptions,
    target: ImportTarget = "recognised",
    final_root: Path | None = None,
    progress: Progress = no_progress,
) -> ImportPlan:
    """Work out an import without changing anything.

    Options that are not given keep their last values. Raises `InputError`.

    `final_root` is the folder that the project will be in, if it is not there yet.
    """
    matcher = ImportMatcher(source, project)
    found = (
        matcher.match if target == "recognised" else None if target == "new" else matcher.import_that_made(target.scene)
    )
    updated = matcher.overlapped if found in matcher.overlapped else [found] if found else []
    others = [each for each in matcher.imports if each not in updated]
    past = found and with_project_renames(found)
    if found in matcher.overlapped:
        given, source = source, with_companions(source, updated, progress)
        if source is not given:  # the rules that were given may not be all that the other files need
            options = replace(options, only_given_rules=False)
            source.name = updated[0].record.source if updated[0].record.members else source.name
        matcher = ImportMatcher(source, project)
        past = joined(updated, source)
    if past:
        pairs = matcher.paired_levels(past)
        names = {key: matcher.level_name(key) for key in pairs.values()}
        past = replace(past, record=with_source_renames(past.record, pairs, names))
    others = list(map(_with_renames_if_readable, others))
    earlier = past.record if past else None
    options = options.after(earlier.options) if earlier else options
    imported = convert(source, options, ImportBuilder(project, earlier, others, progress))
    progress("Writing the scenes", None)
    files: list[Source[Any]] = [*imported.tilesets, *imported.terrains, *imported.archetypes, *imported.scenes]
    paths = past.paths_by_id() if past else {}
    for file in files:
        file.path = paths.get((file.path.partition("/")[0], file.model.id), file.path)
        file.original = file.encode()  # so that saving need not write a large scene out again
    texts = {file.path: file.encode().decode() for file in files}
    record = _record(source, imported, texts, final_root or project.files.root)
    plan = ImportPlan(imported, record, earlier, new=[x for x in files if not earlier or x.path not in earlier.files])
    if past:
        held = [past.levels[key] for key in imported.held if key in past.levels]
        texts |= {scene.path: past.record.files[scene.path] for scene in held}
        texts |= {scene.path: scene.encode().decode() for scene in imported.amended if scene.path in texts}
        plan.update = merge_reimport(past, texts)
        plan.record = _with_kept_scenes(record.changed(files=texts), past, [*plan.update.kept, *held])
    elif target == "recognised" and not source.is_set:
        plan.namesake = next((x for x in matcher.candidates if x.record.source == source.name and x.scenes), None)
    # The ids of an import whose scenes are all deleted are free again, so it must not claim the scenes that get them.
    plan.records = {x.path: x.record.without_scenes() for x in others if x.record.ids_of("scene") and not x.is_alive}
    plan.records |= {x.path: x.record.without_scenes() for x in updated if past and x.path != past.path}
    plan.records |= amend_imports(others, imported.amended, plan.update)
    present = [scene for each in [*updated, *others] for scene in each.readable_scenes()]
    follow_entity_renames(project, present, [x for x in plan.new if isinstance(x, SceneSource)], plan.update)
    plan.records[past.path if past else new_record_path(record, [x.path for x in others])] = plan.record
    return plan


def _with_renames_if_readable(past: PastImport) -> PastImport:
    return with_project_renames(past) if past.readable_scenes() else past


def _record(source: ImportSource, imported: ImportResult, texts: dict[str, str], root: Path) -> ImportRecord:
    options = imported.options
    return ImportRecord(
        source=source.name,
        location=location_of(source.path, root),
        members=[source.key_of(file) for file in source.files] if source.is_set else [],
        roles=dict(options.roles),
        choices=dict(options.choices),
        movement=options.movement,
        markers=dict(options.markers),
        edge_doors=options.edge_doors,
        link_rules=list(options.link_rules),
        links=imported.links,
        ids=imported.ids,
        origins={
            path: location for path, origin in imported.origins.items() if (location := location_of(origin, root))
        },
        files=texts,
    )


def _with_kept_scenes(record: ImportRecord, past: PastImport, kept: list[SceneSource]) -> ImportRecord:
    """Add the scenes that the source lost and the project kept, so they are not duplicated if they return."""
    old = past.record
    paths = {scene.path for scene in kept}
    levels = [key for key, scene in past.levels.items() if scene.path in paths] if kept else []
    prefixes = tuple(
        start for x in levels for start in (*(f"{y}{x}/" for y in OF_A_LEVEL), f"node:{x}:", f"layer:{Path(x).stem}/")
    )
    ids = {key: value for key, value in old.ids.items() if key.startswith(prefixes)}
    ids |= {f"scene:{key}": old.ids[f"scene:{key}"] for key in levels}
    files = {path: old.files[path] for path in sorted(paths)} | record.files
    links = [*record.links, *(link for link in old.links if link.level in levels)]
    return record.changed(ids=ids | record.ids, files=files, links=links)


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
        if plan.imported.options.start and (first := project.scenes.get(plan.imported.scenes[0].path)):
            set_registered(document, first, True, first=True)
        if plan.earlier:
            ids = {scene.model.id for scene in plan.imported.scenes}
            rebuild_edge_doors(document, [scene for scene in project.scenes.values() if scene.model.id in ids])
        for path, record in plan.records.items():
            exists = project.files.stamp(path) is not None
            history.do((SetText if exists else AddAsset)(project.files, path, record.encode()))
    plan.reach = reach_summary(project, plan.imported)


def import_to_folder(
    source: ImportSource,
    folder: Path,
    options: ImportOptions,
    *,
    name: str | None = None,
    target: ImportTarget = "recognised",
    before_writing: Callable[[], object] = lambda: None,
    progress: Progress = no_progress,
) -> ImportPlan:
    """Import into the project in a folder, making one if there is none. Raises `InputError`, with nothing written."""
    if (folder / GAME_FILE).exists():
        document = Document.open(folder)
        plan = plan_import(source, document.project, options, target, progress=progress)
        apply_plan(document, plan)
        before_writing()
        document.save()
        return plan
    # The project is made in memory first, so that an import that fails or is cancelled leaves nothing behind.
    with TemporaryDirectory() as scratch:
        document = empty_document(Path(scratch), name or folder.resolve().name)
        plan = plan_import(source, document.project, options, target, folder, progress)
        apply_plan(document, plan)
        before_writing()
        save_as_new(document, folder)
    return plan
