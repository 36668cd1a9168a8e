"""A scene as it is played: its map generated, the hand-made parts laid over that, and its anchors resolved."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.map.generator_settings import Scatter, TileChoice, WorldSettings
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import CellRect, Mask, Tilemap, resize_grid
from doorsmith.worlds.footprints import BodyBox, body_boxes, prop_footprint
from doorsmith.worlds.generator import GeneratedMap, ReservedCells, WorldGenerator
from doorsmith.worlds.masks import CellRadius
from doorsmith.worlds.places import Cell
from doorsmith.worlds.scatter import Footprint
from doorsmith.worlds.seeds import seed_in, world_of
from doorsmith.worlds.tiling import tiles_of

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class GeneratedScene:
    """The result of `generate_scene`, for hand-built scenes as well as generated ones."""

    model: SceneModel
    """The scene as if it were hand-built. Its entities are the designer's, in order, then the generated props."""
    tilemap: Tilemap
    """It shares the hand-painted layers with the source, and in a hand-built scene the walls too."""
    generated_map: GeneratedMap | None = None
    """None for a hand-built scene."""
    generated_places: Mapping[str, Point] = field(default_factory=dict)
    props: tuple[Placement, ...] = ()
    """The generated entities."""


@dataclass
class _SceneCache:
    generator: WorldGenerator = field(default_factory=WorldGenerator)
    inputs: tuple[object, ...] = ()
    scene: GeneratedScene | None = None


def generate_scene(project: ProjectSource, scene: SceneSource) -> GeneratedScene:
    """Generate a scene, if it has generator settings, and resolve its anchors.

    The result is cached on the source, and only the steps that an edit affects run again.
    """
    game = project.game.model
    model = scene.model
    cache: _SceneCache = scene.derived.setdefault(_SceneCache, _SceneCache())
    if (settings := world_of(model, game)) is None:
        if cache.scene is None or len(cache.inputs) != 1 or cache.inputs[0] is not model:
            cache.scene = GeneratedScene(_with_anchors_resolved(model), scene.tilemap(game))
            cache.inputs = (model,)
        return GeneratedScene(cache.scene.model, scene.tilemap(game))
    library = [each.model for each in project.archetypes.values()], [each.model for each in project.tilesets.values()]
    seed = seed_in(project, scene)
    inputs = (scene.revision, model, settings, seed, game.player, game.tile_size, library)
    if cache.scene is None or cache.inputs != inputs:
        cache.scene = _SceneBuilder(project, scene, settings, seed).build(cache.generator)
        cache.inputs = inputs
    return cache.scene


def all_places(project: ProjectSource, scene: SceneSource) -> Mapping[str, Point]:
    """A scene's places, hand-made and generated, by name."""
    return generate_scene(project, scene).model.places


def resolve_anchor(entity: Placement, places: Mapping[str, Point]) -> Placement:
    """The entity at its position in the scene. An anchor that names nothing counts as the scene's top left."""
    if entity.anchor is None:
        return entity
    x, y = places.get(entity.anchor, (0, 0))
    return entity.without("anchor").model_copy(update={"pos": (x + entity.pos[0], y + entity.pos[1])})


def _with_anchors_resolved(model: SceneModel) -> SceneModel:
    if not any(entity.anchor for entity in model.entities):
        return model
    return model.model_copy(update={"entities": tuple(resolve_anchor(each, model.places) for each in model.entities)})


class _SceneBuilder:
    """Runs the generator around the designer's walls, places and entities, and combines the two."""

    def __init__(self, project: ProjectSource, scene: SceneSource, settings: WorldSettings, seed: int) -> None:
        self._game = project.game.model
        self._model = scene.model
        self._seed = seed
        self._archetypes: Mapping[str, Components] = project.catalogue().resolved
        self._tilesets: Mapping[str, Tileset] = project.tilesets_by_id()
        player = self._archetypes.get(self._game.player or "")
        self._player_size = max(player.body.size) if player and player.body else 1.0
        bands = tuple(band.changed(blocks=True) if self._is_solid(band.look) else band for band in settings.bands)
        self._settings = settings.model_copy(update={"bands": bands})
        # During a resize of the game's world, the scene's own arrays still have their old size.
        self._own = replace(scene.tilemap(self._game), walls=resize_grid(scene.walls, settings.size))

    def build(self, generator: WorldGenerator) -> GeneratedScene:
        model = self._model
        settings = self._settings
        own = self._own
        hand_blocked = own.blocked(self._tilesets)
        spawn = model.spawn or next((place.name for place in settings.places), None)
        fixed = {name: self._cell(point) for name, point in model.places.items()}
        cells = generator.places(settings, self._seed, hand_blocked, fixed, spawn, self._player_size)
        generated = {name: (x + 0.5, y + 0.5) for name, (x, y) in cells.items()}
        places = model.places | generated
        entities = [resolve_anchor(entity, places) for entity in model.entities]
        footprints = [self._footprint(scatter) for scatter in settings.scatters]
        reserved = self._reserved_cells(places, spawn, entities)
        generated_map = generator.generate(settings, self._seed, reserved, footprints, hand_blocked, self._painted())

        names = places.keys() | {entity.id for entity in entities}
        props = tuple(prop for prop in generated_map.props if prop.id not in names)
        layers = [*((self._layer(name), grid) for name, grid in generated_map.layers.items()), *own.layers]
        fields = {
            "size": settings.size,
            "layers": tuple(layer for layer, _ in layers),
            "places": places,
            "spawn": spawn,
            "entities": (*entities, *props),
        }
        combined = model.without("world").model_copy(update={name: value for name, value in fields.items() if value})
        return GeneratedScene(
            combined,
            replace(own, walls=own.walls | generated_map.walls, layers=layers),
            generated_map,
            generated,
            props,
        )

    def _reserved_cells(
        self, places: Mapping[str, Point], spawn: str | None, entities: list[Placement]
    ) -> ReservedCells:
        width, height = self._settings.size
        player_size = self._player_size
        margin = math.ceil(self._player_size)
        start = places.get(spawn or "", (width // 2 + 0.5, height // 2 + 0.5))
        room_by_place = {place.name: place.room for place in self._settings.places}
        spots = [(start, 1), *((point, room_by_place.get(name, 1)) for name, point in places.items())]
        rooms = [BodyBox(*point, player_size, player_size).cells(room) for point, room in spots]
        ends = [point for point, _ in spots]
        solids = list[CellRect]()
        for entity in entities:
            for box, blocks in body_boxes(entity, self._archetypes):
                rooms.append(box.cells(margin))
                ends.append((box.x, box.y))
                solids += [box.cells()] if blocks else []
        inside = (self._cell((x, y)) for x, y in ends if 0 <= x <= width and 0 <= y <= height)
        return ReservedCells(self._cell(start), tuple(inside), tuple(rooms), tuple(solids), player_size)

    def _painted(self) -> Mask:
        """Where the lowest of the scene's own layers has a tile."""
        lowest = next(((layer, grid) for layer, grid in self._own.layers if layer.depth == "below"), None)
        return self._own.covered(*lowest) if lowest else np.zeros_like(self._own.walls)

    def _footprint(self, scatter: Scatter) -> Footprint | None:
        if scatter.archetype:
            known = scatter.archetype in self._archetypes
            return prop_footprint(scatter.archetype, self._archetypes, self._game.tile_size) if known else None
        if not tiles_of(scatter.look):
            return None
        return Footprint(CellRadius(), CellRadius()) if self._is_solid(scatter.look) else Footprint()

    def _is_solid(self, look: TileChoice) -> bool:
        tileset = self._tilesets.get(look.tileset or "")
        infos = (tileset.info(tile.column, tile.row) for tile in tiles_of(look)) if tileset else ()
        return any(info and info.solid for info in infos)

    def _layer(self, name: str) -> Layer:
        layer_id = f"world-{name}"
        taken = {layer.id for layer in self._model.layers}
        while layer_id in taken:
            layer_id += "-2"
        return Layer(id=layer_id, name=f"World {name}")

    def _cell(self, point: Point) -> Cell:
        width, height = self._settings.size
        return min(max(math.floor(point[0]), 0), width - 1), min(max(math.floor(point[1]), 0), height - 1)
