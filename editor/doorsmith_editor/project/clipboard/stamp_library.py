"""The library of saved stamps and scene templates. Each is a scene file that is not part of the game."""

from typing import Literal

from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.scene.scene import SceneModel
from doorsmith_editor.project.clipboard.duplicate import paste_scenes
from doorsmith_editor.project.document.commands import AddOrRemove
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import slug, unique_name

LibraryKind = Literal["stamps", "templates"]


def list_saved(document: Document, kind: LibraryKind) -> dict[str, Source[SceneModel]]:
    return document.project.stamps if kind == "stamps" else document.project.templates


def add_to_library(document: Document, kind: LibraryKind, fragment: SceneSource, name: str) -> Source[SceneModel]:
    """Save a fragment or a scene. The name is given a number if it is taken."""
    sources = list_saved(document, kind)
    name = unique_name(name[:190], (each.model.title for each in sources.values()))
    paths = (path for path in (*sources, *document.project.unreadable) if path.startswith(f"{kind}/"))
    stem = unique_name(slug(name), (path.removeprefix(f"{kind}/").removesuffix(".json") for path in paths), "_")
    source = Source(f"{kind}/{stem}.json", fragment.full_model().without("editor", "seed").changed(name=name))
    with document.history.step(f"Save as a {kind[:-1]}"):
        document.history.do(AddOrRemove(sources, source))
    return source


def rename(document: Document, kind: LibraryKind, source: Source[SceneModel], name: str) -> None:
    if any(each is not source and each.model.title == name for each in list_saved(document, kind).values()):
        raise EditError(f"There is already a {kind[:-1]} named “{name}”.")
    document.set_model(source, source.model.changed(name=name), f"Rename {kind[:-1]}")


def remove(document: Document, kind: LibraryKind, source: Source[SceneModel]) -> None:
    with document.history.step(f"Delete {kind[:-1]}"):
        document.history.do(AddOrRemove(list_saved(document, kind), source))


def decode_saved(document: Document, source: Source[SceneModel]) -> SceneSource:
    """A saved stamp or template with its rows decoded. Project layers are added only if it uses some."""
    game = document.project.game.model
    shared = {layer.id for layer in source.model.layers if layer.shared}
    return SceneSource.from_model(source.path, source.model, game if shared else game.without("layers"))


def scene_from_template(document: Document, template: Source[SceneModel]) -> SceneSource:
    return paste_scenes(document, [template.model], "Add scene from template")[0]
