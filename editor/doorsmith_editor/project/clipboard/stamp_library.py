"""Saved stamps and scene templates. Each is a scene's file that is no part of the game."""

from typing import Literal

from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.scene.scene import SceneModel
from doorsmith_editor.project.clipboard.duplicate import paste_scenes
from doorsmith_editor.project.document.commands import AddOrRemove
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import slug, unique_name

Shelf = Literal["stamps", "templates"]


def list_saved(document: Document, shelf: Shelf) -> dict[str, Source[SceneModel]]:
    return document.project.stamps if shelf == "stamps" else document.project.templates


def add_to_library(document: Document, shelf: Shelf, piece: SceneSource, name: str) -> Source[SceneModel]:
    """The name is given a number if it is taken."""
    sources = list_saved(document, shelf)
    name = unique_name(name[:190], (each.model.title for each in sources.values()))
    paths = (path for path in (*sources, *document.project.unreadable) if path.startswith(f"{shelf}/"))
    stem = unique_name(slug(name), (path.removeprefix(f"{shelf}/").removesuffix(".json") for path in paths), "_")
    source = Source(f"{shelf}/{stem}.json", piece.whole().without("editor", "seed").changed(name=name))
    with document.history.step(f"Save as a {shelf[:-1]}"):
        document.history.do(AddOrRemove(sources, source))
    return source


def rename(document: Document, shelf: Shelf, source: Source[SceneModel], name: str) -> None:
    if any(each is not source and each.model.title == name for each in list_saved(document, shelf).values()):
        raise EditError(f"There is already a {shelf[:-1]} named “{name}”.")
    document.set_model(source, source.model.changed(name=name), f"Rename {shelf[:-1]}")


def remove(document: Document, shelf: Shelf, source: Source[SceneModel]) -> None:
    with document.history.step(f"Delete {shelf[:-1]}"):
        document.history.do(AddOrRemove(list_saved(document, shelf), source))


def decode_saved(document: Document, source: Source[SceneModel]) -> SceneSource:
    """With its rows decoded, and none of the project's layers added."""
    game = document.project.game.model
    shared = {layer.id for layer in source.model.layers if layer.shared}
    return SceneSource.from_model(source.path, source.model, game if shared else game.without("layers"))


def scene_from_template(document: Document, template: Source[SceneModel]) -> SceneSource:
    return paste_scenes(document, [template.model], "Add scene from template")[0]
