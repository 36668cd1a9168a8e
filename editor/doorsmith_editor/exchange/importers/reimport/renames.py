"""Bringing a record up to date with what has been renamed since, in the project or in the source."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from doorsmith.model.io.json_reader import read_model
from doorsmith.model.io.json_writer import write_json
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith_editor.exchange.importers.common.records import OF_A_LEVEL, ImportRecord, PastImport
from doorsmith_editor.exchange.importers.common.source import SINGLE_MAP
from doorsmith_editor.exchange.importers.reimport.merge import ReimportResult
from doorsmith_editor.project.refactor.rewriter import ReferenceRewriter, ReferenceSite, Symbol

_KINDS = {"scenes": "scene", "archetypes": "archetype"}
"""By folder, the kinds of file whose ids the editor can rename."""


def with_project_renames(past: PastImport) -> PastImport:
    """The import as if it had made its files with the ids and paths that they have now."""
    current = {path: past.current(path) for path in past.record.files if past.project.collection_for(path) is not None}
    renames = {
        Symbol(kind, past.made(path).model.id): source.model.id
        for path, source in current.items()
        if source and (kind := _KINDS.get(path.partition("/")[0]))
        if source.model.id != past.made(path).model.id
    }
    rewriter = ReferenceRewriter(lambda symbol, _: replace(symbol, name=renames.get(symbol, symbol.name)))
    files = {}
    for path, source in current.items():
        text = past.record.files[path]
        if renames:
            model = rewriter.model(past.made(path).full_model(), ReferenceSite())
            own_id = renames.get(Symbol(_KINDS.get(path.partition("/")[0], ""), model.id), model.id)
            text = write_json(model.changed(id=own_id).stored()).decode()
        files[source.path if source else path] = text
    ids = {key: renames.get(Symbol(key.partition(":")[0], value), value) for key, value in past.record.ids.items()}
    if (ids, files) == (past.record.ids, past.record.files):
        return past
    return replace(past, record=past.record.changed(ids=ids, files=files))


def follow_entity_renames(
    project: ProjectSource, present: Sequence[SceneSource], scenes: Sequence[SceneSource], update: ReimportResult
) -> None:
    """Make the doors that an update brings lead to the present names of entities and places in other scenes.

    `present` are the project's imported scenes, and `scenes` the new ones.
    """
    renames: dict[Symbol, str] = {}
    for scene in (each.model for each in present):
        original_names = {each.id: each.uid for each in scene.entities} | scene.uids.get("place", {})
        taken = {*scene.places, *(each.id for each in scene.entities)}
        renames |= {
            Symbol("target", old, scene.id): new for new, old in original_names.items() if old and old not in taken
        }
    if not renames:
        return
    rewriter = ReferenceRewriter(lambda symbol, _: replace(symbol, name=renames.get(symbol, symbol.name)))
    for each in scenes:
        if (model := rewriter.model(each.model, ReferenceSite())) is not each.model:
            each.model = model
            each.original = None
    for path, data in update.contents.items():
        if data and path in project.scenes:
            update.contents[path] = write_json(
                rewriter.model(read_model(SceneModel, data, path), ReferenceSite()).stored()
            )


def with_source_renames(record: ImportRecord, pairs: Mapping[str, str], names: Mapping[str, str]) -> ImportRecord:
    """Rekey a record after levels were renamed. `pairs` maps old source ids to new, and `names` new ids to names."""
    prefixes: dict[str, str] = {}
    for old, new in pairs.items():
        old_name = PurePosixPath(record.source if old == SINGLE_MAP else old).stem
        prefixes |= {
            f"scene:{old}": f"scene:{new}",
            **{start + old: start + new for start in OF_A_LEVEL},
            f"node:{old}:x": f"node:{new}:x",
            f"node:{old}:y": f"node:{new}:y",
            f"layer:{old_name}": f"layer:{names[new]}",
        }
    kept = {}
    moved = {}
    for key, value in record.ids.items():
        head, slash, tail = key.rpartition("/") if key.startswith((*OF_A_LEVEL, "layer:")) else (key, "", "")
        if head in prefixes:
            moved[prefixes[head] + slash + tail] = value
        else:
            kept[key] = value
    links = [link.changed(level=pairs.get(link.level, link.level)) for link in record.links]
    return record.changed(ids=kept | moved, links=links)
