"""Edits of the game's list of scenes, and of a scene's own settings."""

from collections.abc import Hashable
from statistics import mode

from doorsmith.model.components.door import Door
from doorsmith.model.game.editor_notes import EditorNotes
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.project_files import scene_path
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_values import ValueGrid
from doorsmith.model.map.tiles import TileGrid
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import SceneSize, resize_grid
from doorsmith.worlds.seeds import scene_seed
from doorsmith_editor.project.document.commands import AddOrRemove, Reshape
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import random_id, slug, unique_name
from doorsmith_editor.project.document.uids import new_uid
from doorsmith_editor.project.refactor.following import follow_name, free_path
from doorsmith_editor.project.refactor.rewriter import Symbol

NEW_SCENE_SIZE = (20, 12)
UNNAMED_SCENE = "New scene"


def add_scene(document: Document, name: str, node: tuple[int, int] | None = None) -> SceneSource:
    """Add and register a walled room with a spawn. It has the project's layers, or else three of its own.

    It has the movement that most of the game's scenes have.
    """
    project = document.project
    width, height = NEW_SCENE_SIZE
    _check_name(document, name, None)
    # Two branches may each add a scene and leave its name as it was offered.
    is_named = bool(slug(name, "")) and not name.startswith(UNNAMED_SCENE)
    ids = project.scenes_by_id()
    scene_id = unique_name(slug(name), ids, "_") if is_named else random_id(name, ids)
    first_layers = (
        Layer(id="ground", name="Ground"),
        Layer(id="details", name="Details"),
        Layer(id="overhead", name="Overhead", depth="above"),
    )
    model = SceneModel(
        id=scene_id,
        name=name,
        size=NEW_SCENE_SIZE,
        walls=("#" * width, *[f"#{'.' * (width - 2)}#"] * (height - 2), "#" * width),
        layers=() if project.game.model.layers else first_layers,
        places={"start": (width // 2 + 0.5, height // 2 + 0.5)},
        spawn="start",
    )
    if is_named:  # or saved games would take it for a deleted scene that had this id
        model = model.changed(uid=new_uid())
    movements = [each.model.movement for each in project.scenes.values()]
    if movements and (usual := mode(movements)) != model.movement:
        model = model.changed(movement=usual)
    if model.movement == "platformer":
        model = model.changed(places={"start": (width // 2 + 0.5, height - 1.5)})
    if node:
        model = model.changed(editor=EditorNotes(node=node))
    scene = SceneSource.from_model(free_path(document, "scenes", scene_id), model, project.game.model)
    with document.history.step("Add scene"):
        document.history.do(AddOrRemove(project.scenes, scene))
        set_registered(document, scene, True)
    return scene


def name_scene(document: Document, scene: SceneSource, name: str) -> str | None:
    """Name a scene, with its id and its file following, as one undo step. Returns a notice if they could not."""
    with document.history.step(f"Rename {scene.model.title}"):
        set_scene(document, scene, scene.model.changed(name=name), "")
        if sum(each.model.id == scene.model.id for each in document.project.scenes.values()) > 1:
            return None  # references to a shared id cannot be told apart
        return follow_name(document, Symbol("scene", scene.model.id), name)[1]


def delete_scene(document: Document, scene: SceneSource) -> int:
    """Delete a scene and the doors that lead to it. Returns the number of those doors."""
    project = document.project
    catalogue = document.project.catalogue()
    doors = 0
    with document.history.step("Delete scene"):
        set_registered(document, scene, False)
        document.history.do(AddOrRemove(project.scenes, scene))
        if scene.model.id in project.scenes_by_id():
            return 0  # another file has the same id, and the doors lead there now
        for other in project.scenes.values():
            entities = other.model.entities
            kept = [each for each in entities if (catalogue.components(each).door or Door()).to != scene.model.id]
            if len(kept) < len(entities):
                doors += len(entities) - len(kept)
                document.set_model(other, other.model.changed(entities=kept), "Delete doors")
    return doors


def set_registered(document: Document, scene: SceneSource, registered: bool, first: bool = False) -> None:
    """Make a scene part of the game, or a draft. The first registered scene is the startup scene."""
    game = document.project.game
    others = [path for path in game.model.scenes if scene_path(path) != scene.path]
    paths = others if not registered else [scene.path, *others] if first else [*others, scene.path]
    label = "Set startup scene" if first else "Add scene to the game" if registered else "Make scene a draft"
    if tuple(paths) != game.model.scenes:
        with document.history.step(label):
            old = document.project.startup()
            document.set_model(game, game.model.changed(scenes=paths), label)
            if old and old is not (new := document.project.startup()):
                _pin_seeds(document, {old: True} | ({new: False} if new else {}))


def set_scene(document: Document, scene: SceneSource, model: SceneModel, label: str, merge: Hashable = None) -> None:
    """Set a scene's model, and grow, crop, add or drop its arrays to suit."""
    game = document.project.game.model
    before = scene.model
    old = scene.dimensions(game)
    if model.title != before.title:
        _check_name(document, model.title, scene)
    if (model.size, model.tile_size) != (before.size, before.tile_size):
        model = without_exact_sizes(model, old)
    dimensions = SceneSize.of(model, game, old.size)
    grids = {}
    for layer in model.layers:
        grid = scene.grids.get(layer.id) or TileGrid.empty(*dimensions.cells(layer))
        cells = resize_grid(grid.cells, dimensions.cells(layer))
        grids[layer.id] = grid if cells is grid.cells else TileGrid(cells, grid.tilesets)
    values = {}
    for painted in model.terrains:
        size = dimensions.cells(painted.layout)
        known = scene.values.get(painted.id) or ValueGrid.empty(*size)
        values[painted.id] = ValueGrid(resize_grid(known.cells, size), known.names)
    with document.history.step(label, merge):
        document.history.do(Reshape(scene, model, resize_grid(scene.walls, dimensions.size), grids, values))


def set_game(document: Document, model: GameModel, label: str, merge: Hashable = None) -> None:
    """Set the game's model.

    A scene with grids measured in pixels keeps its tile size, so that they keep their cells.
    """
    game = document.project.game
    with document.history.step(label, merge):
        for scene in document.project.scenes.values() if model.tile_size != game.model.tile_size else ():
            grids = (*scene.model.layers, *(each.layout for each in scene.model.terrains))
            if scene.model.tile_size is None and (scene.model.pixel_size or any(each.grid for each in grids)):
                document.set_model(scene, scene.model.changed(tile_size=game.model.tile_size), label)
        document.set_model(game, model, label, merge)


def _pin_seeds(document: Document, was_startup: dict[SceneSource, bool]) -> None:
    """Store these scenes' current seeds, which would otherwise change when the startup scene does."""
    for scene, was in was_startup.items():
        if scene.model.seed is None:
            seed = scene_seed(scene.model, document.project.game.model, was)
            document.set_model(scene, scene.model.changed(seed=seed), "Pin the seed")


def _check_name(document: Document, name: str, scene: SceneSource | None) -> None:
    if any(other is not scene and other.model.title == name for other in document.project.scenes.values()):
        raise EditError(f"There is already a scene named “{name}”.")


def without_exact_sizes(model: SceneModel, old: SceneSize) -> SceneModel:
    """Drop an imported scene's explicit pixel and layer sizes, which would override a resize."""
    layers = [layer.without("size") if layer.size == old.size else layer for layer in model.layers]
    return (model.changed(layers=layers) if layers else model).without("pixel_size")
