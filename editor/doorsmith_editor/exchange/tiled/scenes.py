"""Turning a Tiled map into a scene."""

import numpy as np

from doorsmith.model.scene import Scene
from doorsmith.model.sources import SceneSource
from doorsmith.model.terrain import Terrain
from doorsmith_editor.exchange.additions import Additions
from doorsmith_editor.exchange.start import nearest_cell, painted_cells
from doorsmith_editor.exchange.tiled.document import TiledMap
from doorsmith_editor.exchange.tiled.layers import Frame, convert_layers
from doorsmith_editor.exchange.tiled.objects import Population, convert_objects
from doorsmith_editor.exchange.tiled.tilesets import Sheets
from doorsmith_editor.project.naming import numbered

_DARK = (0x14, 0x16, 0x1C)


def add_map(source: TiledMap, additions: Additions) -> None:
    """Add the map as a scene, with its tilesets, images and archetypes. Raises `InputError`."""
    frame = Frame.of(source)
    sheets = Sheets(additions)
    for tileset in source.gid_table.tilesets.values():
        sheets.of(tileset)  # even one that nothing uses yet is there to paint with
    layers = convert_layers(source, frame, sheets, additions)
    population = convert_objects(source, frame, sheets, additions)

    scene_id, name = additions.scene_identity(source.name)
    background = f"#{bytes(source.background or _DARK).hex()}"
    model = Scene(id=scene_id, name=name, size=frame.size, tile_size=frame.tile_size, background=background)
    if frame.grid[0] != frame.grid[1]:
        model = model.changed(pixel_size=frame.pixel_size)
    if layers:
        model = model.changed(layers=[layer for layer, _ in layers])
    walls = np.zeros(frame.size[::-1], np.bool_)
    scene = SceneSource(f"scenes/{scene_id}.json", model, walls, {layer.id: grid for layer, grid in layers})

    _settle_spawn(population, scene.terrain(additions.project.game.model), additions)
    scene.model = model.changed(**{key: value for key, value in vars(population).items() if value})
    additions.add_scene(scene)


def _settle_spawn(population: Population, terrain: Terrain, additions: Additions) -> None:
    """See to it that there is a spawn, and that it is on free ground."""
    free = ~terrain.blocked(additions.tilesets)
    if free.all():
        additions.note("Nothing blocks the player yet, as no painted tile has a collision shape; paint walls")
    width, height = terrain.measures.size
    if population.spawn:
        x, y = population.places[population.spawn]
        stands_free = 0 <= x < width and 0 <= y < height and free[int(y), int(x)]
        if not stands_free and (moved := nearest_cell(free, (x, y))):
            population.places[population.spawn] = moved
            additions.note("The player's start was not on free ground, and was moved to the nearest free cell")
        return
    middle = width // 2 + 0.5, height // 2 + 0.5
    spawn = numbered("start", [*population.places, *(entity.id for entity in population.entities)], "_")
    population.places[spawn] = (
        nearest_cell(free & painted_cells(terrain), middle) or nearest_cell(free, middle) or middle
    )
    population.spawn = spawn
    additions.note(f"The map marks no start for the player, so the place {spawn!r} was added near its middle")
