"""Edits of generator settings and seeds, and switching a scene between hand-built and generated."""

import secrets
from typing import Literal

import numpy as np

from doorsmith.model.map.generator_settings import WorldSettings
from doorsmith.model.map.terrain_values import ValueGrid
from doorsmith.model.map.tiles import TileGrid
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.worlds.generated_scene import all_places, generate_scene
from doorsmith.worlds.seeds import world_of
from doorsmith_editor.project.document.commands import Reshape
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.edits import entity_edits
from doorsmith_editor.project.edits.scene_edits import set_scene
from doorsmith_editor.project.generation.world_presets import PRESETS, preset
from doorsmith_editor.project.refactor import rename
from doorsmith_editor.project.refactor.rewriter import Symbol

MapOrigin = Literal["hand-built", "generated", "game"]
"""Where a scene's map comes from: painting, its own generator settings, or the game's."""
_SEED_RANGE = 1_000_000


def map_origin_of(scene: SceneModel) -> MapOrigin:
    return "hand-built" if scene.size else "generated" if scene.world else "game"


def scenes_using_game_world(project: ProjectSource) -> list[SceneSource]:
    return [scene for scene in project.all_scenes() if map_origin_of(scene.model) == "game"]


def set_map_origin(document: Document, scene: SceneSource, origin: MapOrigin) -> None:
    """Switch where a scene's map comes from. Hand-made content stays, except a new scene's default walls and spawn."""
    project = document.project
    game = document.project.game.model
    if origin == map_origin_of(scene.model):
        return
    if origin == "generated" and game.world and scene is project.startup():
        raise EditError("The game has a world, so the startup scene can only be grown from that one.")
    with document.history.step("Set ground"):
        if scene.model.size:
            _clear_new_room(document, scene)
        bare = scene.model.without("size", "world")
        current = world_of(scene.model, game)
        if origin == "hand-built":
            model = bare.changed(size=scene.dimensions(game).size)
        elif origin == "generated":
            model = bare.changed(world=current or scene.model.world or preset(document, PRESETS[0]))
        else:
            if game.world is None:
                set_game_world(document, current or default_game_world(document))
            model = scene.model.without("size", "world")
        _set_map_settings(document, scene, model, world_of(model, project.game.model))


def set_world(document: Document, scene: SceneSource | None, world: WorldSettings) -> None:
    """Set the generator settings that apply to a scene, its own or the game's. With no scene, set the game's."""
    project = document.project
    if scene is None or scene.model.world is None or (project.game.model.world and scene is project.startup()):
        set_game_world(document, world)
    else:
        with document.history.step("Edit the world"):
            world = _with_band_renamed(scene.model.world, world)
            _set_map_settings(document, scene, scene.model.changed(world=world), world)


def set_size(document: Document, scene: SceneSource, size: tuple[int, int]) -> None:
    """Set the size of a hand-built scene, or the size in a generated scene's settings."""
    if world := world_of(scene.model, document.project.game.model):
        set_world(document, scene, world.changed(size=size))
    else:
        set_scene(document, scene, scene.model.changed(size=size), "Set size")


def default_game_world(document: Document) -> WorldSettings:
    """The startup scene's settings, which the game's must match, or else the first preset."""
    startup = document.project.startup()
    return (startup and startup.model.world) or preset(document, PRESETS[0])


def set_game_world(document: Document, world: WorldSettings | None) -> None:
    project = document.project
    game = document.project.game
    label = "Edit the game's world"
    scenes = scenes_using_game_world(project)
    startup = project.startup()
    before = game.model.world
    if world is None:
        if scenes:
            raise EditError(f"{scenes[0].model.title} is grown from the game's world. Give it other ground first.")
        document.set_model(game, game.model.without("world"), label)
        return
    world = _with_band_renamed(before, world)
    with document.history.step(label):
        if startup and map_origin_of(startup.model) == "generated":
            _set_map_settings(document, startup, startup.model.changed(world=world), world)
        for scene in scenes:
            _update_place_references(document, scene, before, world)
        document.set_model(game, game.model.changed(world=world), label)
        for scene in scenes:
            if scene.walls.shape[::-1] != world.size:
                set_scene(document, scene, scene.model, label)


def set_seed(document: Document, scene: SceneSource | None, seed: int | None, label: str = "Set seed") -> None:
    """Set a scene's seed or, with no scene, the game's."""
    source = scene or document.project.game
    model = source.model.without("seed") if seed is None else source.model.changed(seed=seed)
    document.set_model(source, model, label)  # type: ignore[misc]  # the model is its own source's


def reroll(document: Document, scene: SceneSource | None) -> None:
    old = (scene or document.project.game).model.seed or 0
    set_seed(document, scene, (old + 1 + secrets.randbelow(_SEED_RANGE - 1)) % _SEED_RANGE, "Reroll")


def bake(document: Document, scene: SceneSource) -> None:
    """Make a generated scene a hand-built one that looks and plays the same. Anchors stay."""
    generated = generate_scene(document.project, scene)
    if generated.generated_map is None:
        raise EditError(f"{scene.model.title} is hand-built already.")
    model = generated.model.changed(layers=generated.model.layers, entities=[*scene.model.entities, *generated.props])
    grids = {layer.id: grid.snapshot() for layer, grid in generated.tilemap.layers}
    # Solid tiles already block. A wall under them would stay behind when they are painted over.
    walls = generated.generated_map.walls
    if model.background or _fully_drawn(generated.generated_map.layers.get("ground")):
        walls = walls & ~generated.tilemap.marked(document.project.tilesets_by_id(), "solid")
    with document.history.step("Bake"):
        document.history.do(Reshape(scene, model, walls | scene.walls, grids))


def is_painted(scene: SceneSource) -> bool:
    return bool(scene.walls.any()) or any(grid.cells.any() for grid in scene.grids.values())


def clear_painting(document: Document, scene: SceneSource) -> None:
    """Empty the scene's own walls and layers."""
    grids = {name: TileGrid.empty(*grid.cells.shape[::-1]) for name, grid in scene.grids.items()}
    # A new tuple of layers tells the views that their grids are new.
    model = scene.model.changed(layers=list(scene.model.layers))
    values = {name: ValueGrid.empty(*grid.cells.shape[::-1]) for name, grid in scene.values.items()}
    with document.history.step("Clear painting"):
        document.history.do(Reshape(scene, model, np.zeros_like(scene.walls), grids, values))


def _fully_drawn(ground: TileGrid | None) -> bool:
    """Whether tiles cover all the ground. If not, the placeholder art shows, and that is drawn from the walls."""
    return ground is not None and bool(ground.cells.all())


def _clear_new_room(document: Document, scene: SceneSource) -> None:
    ring = np.ones_like(scene.walls)
    ring[1:-1, 1:-1] = False
    if (scene.walls == ring).all() and not any(grid.cells.any() for grid in scene.grids.values()):
        clear_painting(document, scene)
        if not scene.model.entities and list(scene.model.places) == [scene.model.spawn]:
            document.set_model(scene, scene.model.without("places", "spawn"), "Set ground")


def _set_map_settings(document: Document, scene: SceneSource, model: SceneModel, world: WorldSettings | None) -> None:
    """Set a model that differs from the scene's in its size or world."""
    _update_place_references(document, scene, world_of(scene.model, document.project.game.model), world)
    origin = {name: getattr(model, name) for name in ("size", "world") if getattr(model, name)}
    set_scene(document, scene, scene.model.without("size", "world").changed(**origin), "Edit the world")


def _update_place_references(
    document: Document, scene: SceneSource, before: WorldSettings | None, after: WorldSettings | None
) -> None:
    """Update the scene's spawn, anchors and doors before a generated place is renamed or removed."""
    old, new = ([place.name for place in world.places] if world else [] for world in (before, after))
    model = scene.model
    removed = set(old) - set(new) - scene.model.places.keys()
    if not removed:
        return
    places = all_places(document.project, scene)
    if (
        before
        and after
        and (renamed := _single_rename(old, new))
        and before.without("places") == after.without("places")
    ):
        was, now = (Symbol("target", name, model.id) for name in renamed)
        rename.update_references(document, {was: now})
    elif after is None:  # a hand-built scene keeps them, for its doors and anchors
        kept = model.changed(places=dict(places))
        document.set_model(scene, kept.changed(spawn=model.spawn or old[0]), "Set ground")
    else:
        document.set_model(scene, entity_edits.without_places(model, removed, places), "Edit the world")


def _with_band_renamed(before: WorldSettings | None, after: WorldSettings) -> WorldSettings:
    """If the edit renames one band, `after` with its scatters using the new name."""
    if before is None or before.scatters != after.scatters:
        return after
    renamed = _single_rename([band.name for band in before.bands], [band.name for band in after.bands])
    if renamed is None or not after.scatters:
        return after
    old, new = renamed
    scatters = [
        scatter.changed(
            **{
                key: [new if name == old else name for name in getattr(scatter, key)]
                for key in ("on", "beside")
                if old in getattr(scatter, key)
            }
        )
        for scatter in after.scatters
    ]
    return after.changed(scatters=scatters)


def _single_rename(old: list[str], new: list[str]) -> tuple[str, str] | None:
    """The old name and the new, if that is all that differs."""
    pairs = [pair for pair in zip(old, new, strict=False) if pair[0] != pair[1]]
    return pairs[0] if len(old) == len(new) and len(pairs) == 1 and pairs[0][0] not in new else None
