"""Ready-made generator settings, which use the starter art."""

from doorsmith.model.components.entity import Archetype
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.map.generator_settings import WorldSettings
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import M, Source
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import find_references
from doorsmith_editor.project.document.commands import AddAsset, AddOrRemove
from doorsmith_editor.project.document.document import Document
from doorsmith_resources import FOLDER

PRESETS = ("Marsh", "Grotto", "Forest clearing", "Open ground")


def read_preset(title: str) -> WorldSettings:
    path = FOLDER / "worlds" / f"{title.lower().replace(' ', '_')}.json"
    return read_model(WorldSettings, path.read_bytes(), path.name)


def preset(document: Document, title: str) -> WorldSettings:
    """A preset's settings. Any starter art that they use and the project lacks is added."""
    world = read_preset(title)
    with document.history.step("Add starter art"):
        _add_dependencies(document, world)
    return world


def _add_dependencies(document: Document, model: Model) -> None:
    project = document.project
    for mark, name, *_ in find_references(model):
        if mark.kind in ("image", "sound"):
            if project.files.stamp(name) is None:
                document.history.do(AddAsset(project.files, name, (FOLDER / "starter" / name).read_bytes()))
        elif mark.kind == "archetype" and all(each.model.id != name for each in project.archetypes.values()):
            _add_file(document, project.archetypes, Archetype, f"archetypes/{name}.json")
        elif mark.kind == "tileset" and name not in project.tilesets_by_id():
            _add_file(document, project.tilesets, Tileset, f"tilesets/{name}.json")


def _add_file(document: Document, collection: dict[str, Source[M]], kind: type[M], path: str) -> None:
    if path not in collection and path not in document.project.unreadable:  # or the checks say what is missing
        model = read_model(kind, (FOLDER / "starter" / path).read_bytes(), path)
        document.history.do(AddOrRemove(collection, Source(path, model)))
        _add_dependencies(document, model)
