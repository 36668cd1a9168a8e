"""Copying the ready-made archetypes, tilesets and assets that a model names into a project that lacks them."""

from doorsmith.model.components.entity import Archetype
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import M, Source
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import find_references
from doorsmith_editor.project.document.commands import AddAsset, AddOrRemove
from doorsmith_editor.project.document.document import Document
from doorsmith_resources import FOLDER


def add_dependencies(document: Document, model: Model) -> None:
    """What the project has under the same name is left as it is."""
    project = document.project
    for mark, name, *_ in find_references(model):
        if mark.kind in ("image", "sound"):
            if project.files.stamp(name) is None:
                document.history.do(AddAsset(project.files, name, ready_file(name)))
        elif mark.kind == "archetype" and all(each.model.id != name for each in project.archetypes.values()):
            _add_file(document, project.archetypes, Archetype, f"archetypes/{name}.json")
        elif mark.kind == "tileset" and name not in project.tilesets_by_id():
            _add_file(document, project.tilesets, Tileset, f"tilesets/{name}.json")


def ready_file(path: str) -> bytes:
    """One of the item kits' files, or else one of the starter art's."""
    in_kits = FOLDER / "kits" / path
    return (in_kits if in_kits.is_file() else FOLDER / "starter" / path).read_bytes()


def _add_file(document: Document, collection: dict[str, Source[M]], kind: type[M], path: str) -> None:
    if path not in collection and path not in document.project.unreadable:  # or the checks say what is missing
        model = read_model(kind, ready_file(path), path)
        document.history.do(AddOrRemove(collection, Source(path, model)))
        add_dependencies(document, model)
