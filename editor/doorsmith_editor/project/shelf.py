"""Saved stamps and scene templates. Each is a scene's file that is no part of the game."""

from typing import Literal

from doorsmith.model.scene import Scene
from doorsmith.model.sources import SceneSource, Source
from doorsmith_editor.project.commands import AddOrRemove
from doorsmith_editor.project.copying import paste_scenes
from doorsmith_editor.project.document import Document, EditError
from doorsmith_editor.project.naming import numbered, slug

Shelf = Literal["stamps", "templates"]


def shelved(document: Document, shelf: Shelf) -> dict[str, Source[Scene]]:
    return document.project.stamps if shelf == "stamps" else document.project.templates


def shelve(document: Document, shelf: Shelf, piece: SceneSource, name: str) -> Source[Scene]:
    """The name is given a number if it is taken."""
    sources = shelved(document, shelf)
    name = numbered(name[:190], (each.model.title for each in sources.values()))
    paths = (path for path in (*sources, *document.project.unreadable) if path.startswith(f"{shelf}/"))
    stem = numbered(slug(name), (path.removeprefix(f"{shelf}/").removesuffix(".json") for path in paths), "_")
    source = Source(f"{shelf}/{stem}.json", piece.whole().without("editor", "seed").changed(name=name))
    with document.history.step(f"Save as a {shelf[:-1]}"):
        document.history.do(AddOrRemove(sources, source))
    return source


def rename(document: Document, shelf: Shelf, source: Source[Scene], name: str) -> None:
    if any(each is not source and each.model.title == name for each in shelved(document, shelf).values()):
        raise EditError(f"There is already a {shelf[:-1]} named “{name}”.")
    document.set_model(source, source.model.changed(name=name), f"Rename {shelf[:-1]}")


def remove(document: Document, shelf: Shelf, source: Source[Scene]) -> None:
    with document.history.step(f"Delete {shelf[:-1]}"):
        document.history.do(AddOrRemove(shelved(document, shelf), source))


def opened(document: Document, source: Source[Scene]) -> SceneSource:
    """With its rows decoded, and none of the project's layers added."""
    game = document.project.game.model
    shared = {layer.id for layer in source.model.layers if layer.shared}
    return SceneSource.from_model(source.path, source.model, game if shared else game.without("layers"))


def scene_from_template(document: Document, template: Source[Scene]) -> SceneSource:
    return paste_scenes(document, [template.model], "Add scene from template")[0]
