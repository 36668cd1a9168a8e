"""Merging a file's new import with what has been done in the project since its last."""

from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from doorsmith.core.problems import InputError
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.exchange.importers.common.records import PastImport
from doorsmith_editor.project.links.edge_doors import edge_doors
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.project.refactor.usages import find_usages


@dataclass
class ReimportResult:
    """The changes that importing a file again makes to the files of its last import."""

    contents: dict[str, bytes | None] = field(default_factory=dict)
    """By path. None removes the file."""
    conflicts: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    """The names of the scenes that are removed."""
    kept: list[SceneSource] = field(default_factory=list)
    """Scenes that the source no longer has, and that stay."""


def merge_reimport(past: PastImport, new_files: dict[str, str]) -> ReimportResult:
    """Three-way merge of the last import's files. Where both sides changed one thing, the project's version stays."""
    project = past.project
    update = ReimportResult()
    unedited = list[SceneSource]()
    for path, old in past.record.files.items():
        new = new_files.get(path)
        collection = project.collection_for(path)
        if new == old or collection is None:
            continue
        source = collection.get(path)
        if source is None:
            if new is not None:
                update.conflicts.append(f"{path}: changed in the source, but deleted or unreadable here; left so")
        elif new is not None:
            _merge(project, source, old.encode(), new.encode(), update)
        elif collection is project.scenes:  # a tileset or an archetype that is no longer needed may have other users
            if _is_edited(source, past.made(path)):
                _keep(source, "edited here", update)
            else:
                unedited.append(source)
    for scene in _removable(project, unedited, update):
        update.contents[scene.path] = None
        update.removed.append(scene.model.title)
    return update


def _merge(project: ProjectSource, source: Source[Any], old: bytes, new: bytes, update: ReimportResult) -> None:
    from doorsmith_editor.project.merge.files import merge_import  # a first import does not need it

    try:
        data, places = merge_import(old, source.encode(), new, source.path, project)
    except (InputError, ValueError):
        update.conflicts.append(f"{source.path}: the changes on both sides do not fit together; yours were kept")
        return
    if data != source.encode():
        update.contents[source.path] = data
    update.conflicts += [f"{source.path}, {place}: changed on both sides; yours was kept" for place in places]


def _is_edited(scene: SceneSource, made: Source[Any]) -> bool:
    is_renamed = PurePosixPath(scene.path).stem != scene.model.id  # an import names each file after its id
    return is_renamed or bool(scene.full_model() != made.full_model())


def _keep(scene: SceneSource, reason: str, update: ReimportResult) -> None:
    update.kept.append(scene)
    update.conflicts.append(f"{scene.path}: {scene.model.title} is deleted in the source, but {reason}; kept")


def _removable(project: ProjectSource, scenes: list[SceneSource], update: ReimportResult) -> list[SceneSource]:
    """The scenes that only edge doors will refer to after the update. The others are kept, and reported."""
    if not scenes:
        return []
    after = replace(project, scenes=dict(project.scenes), stamps={}, templates={})
    for path, data in update.contents.items():
        if path in after.scenes and data:
            after.scenes[path] = SceneSource.read(path, data, project.game.model)
    edges = {(scene.path, door.id) for scene in after.scenes.values() for door, _ in edge_doors(scene)}
    users = {
        scene: {x.file for x in find_usages(after, Symbol("scene", scene.model.id)) if (x.file, x.entity) not in edges}
        for scene in scenes
    }
    removable = {scene.path: scene for scene in scenes}
    while needed := [scene for scene in removable.values() if users[scene] - removable.keys()]:
        for scene in needed:
            _keep(scene, f"{min(users[scene] - removable.keys() - {scene.path})} refers to it", update)
            del removable[scene.path]
    return list(removable.values())
