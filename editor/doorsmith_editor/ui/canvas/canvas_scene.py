"""A scene prepared for the canvas: its renderers, coordinate conversions and hit tests."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF

from doorsmith.backends.qt.conversions import pixel_rect
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.map.layers import Layer
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import CellRect, SceneSize
from doorsmith.presentation.scene.parallax import ParallaxLayout
from doorsmith.presentation.scene.sprites import SpriteBatch
from doorsmith.presentation.scene.tile_layout import TileLayout
from doorsmith.worlds.generated_scene import generate_scene, resolve_anchor
from doorsmith.worlds.spawn_zones import spawns_in
from doorsmith_editor.project.clipboard.pasting import PasteResult
from doorsmith_editor.project.document.changes import CellsChanged, DocumentChange, ModelChanged
from doorsmith_editor.project.edits.entity_edits import Point
from doorsmith_editor.project.painting.cell_shapes import Cell, rect_between
from doorsmith_editor.shuffle.places import holder_in
from doorsmith_editor.ui.canvas.door_arrivals import DoorArrivals
from doorsmith_editor.ui.state.session import Session

T = TypeVar("T")
PLACE_PICK_RADIUS = 0.45


class CanvasScene:
    """Caches what the canvas and its tools need of a scene. Points are in scene pixels unless stated."""

    def __init__(self, session: Session, scene: SceneSource, invalidate: Callable[[QRectF | None], None]) -> None:
        """`invalidate` is called with each region that must be redrawn after an edit, or None for all."""
        self._invalidate = invalidate
        self.session = session
        self.scene = scene
        self.area: CellRect | None = None
        """The selected cells."""
        self.floating: tuple[object, PasteResult] | None = None
        """A key for the scene's state, and the last paste. Moving the paste again restores the cells under it."""

        self._zone_sprites: SpriteBatch | None = None
        self._entrances: set[str | None] | None = None
        self.reload()

    @property
    def dimensions(self) -> SceneSize:
        return self.tiles.tilemap.dimensions

    def reload(self) -> None:
        self.generated = generate_scene(self.session.project, self.scene)
        self.tiles = TileLayout(self.generated.tilemap, self.session.art_cache.tile_catalogue)
        self.parallax = ParallaxLayout(self.tiles)
        self._reload_entities()
        self._clear_caches()

    def update_after_edit(self) -> None:
        """Show the regenerated world after an edit. That is too slow to do during a gesture."""
        self._clear_caches()
        before = self.generated
        now = generate_scene(self.session.project, self.scene)
        if now.generated_map is not before.generated_map:
            self.reload()
        elif now.generated_map and now is not before:
            self.generated = now
            self.tiles.tilemap = now.tilemap
            self._reload_entities()

    @property
    def places(self) -> dict[str, Point]:
        """All named places, hand-made and generated."""
        return {**self.generated.generated_places, **self.scene.model.places}

    def positions_of(self, names: Iterable[str]) -> dict[str, Point]:
        """The positions of these hand-made entities and places, in tiles."""
        places = self.scene.model.places
        return {name: places[name] if name in places else self.entities[self._index[name]].pos for name in names}

    def sprites_of(self, names: Iterable[str]) -> SpriteBatch:
        return self.session.art_cache.sprite_batch(
            tuple(self.entities[self._index[n]] for n in names if n in self._index)
        )

    def placements_in(self, area: CellRect) -> list[Placement]:
        """The entities, generated ones included, whose centres lie in an area."""
        own = self.entities
        props = self.generated.props
        centres = self.sprite_batch.positions[: len(own) + len(props)]
        inside = np.flatnonzero(((centres >= area[:2]) & (centres < area[2:])).all(axis=1)).tolist()
        return [own[index] if index < len(own) else props[index - len(own)] for index in inside]

    @property
    def zone_sprites(self) -> SpriteBatch:
        """Sprites for what the spawn zones will spawn. They are not updated during a gesture."""
        if self._zone_sprites is None:
            spawns = spawns_in(self.session.project, self.scene).values()
            self._zone_sprites = self.session.art_cache.sprite_batch(tuple(each for found in spawns for each in found))
        return self._zone_sprites

    @property
    def entrances(self) -> set[str | None]:
        """The names in this scene that doors and travel actions arrive at. None means the spawn."""
        if self._entrances is None:
            self._entrances = {link.at for link in self.session.project_index.links() if link.to == self.scene.model.id}
        return self._entrances

    def generated_at(self, point: QPointF) -> str | None:
        """The generated place under a point."""
        spot = (point / self.dimensions.tile_size).toTuple()
        near = (
            name
            for name, place in self.generated.generated_places.items()
            if math.dist(place, spot) <= PLACE_PICK_RADIUS
        )
        return next(near, None)

    def apply(self, change: DocumentChange) -> None:
        """Update the caches for a change to this scene."""
        if isinstance(change, CellsChanged) and change.layer in (None, *self.scene.grids):
            layer = next((layer for layer in self.scene.model.layers if layer.id == change.layer), None)
            if layer is None and self.generated.generated_map:
                cells = change.area.slices
                terrain = self.tiles.tilemap
                terrain.walls[cells] = self.generated.generated_map.walls[cells] | self.scene.walls[cells]
            stale = self.tiles.invalidate(pixel_rect(self.pixels(change.area, layer).toAlignedRect()), layer)
            self._invalidate(
                None if layer and layer.depth == "sorted" else QRectF(*stale)
            )  # a whole column may change its depth
        elif isinstance(change, ModelChanged):
            if change.touches("size"):
                self.area = None
            if change.touches("size", "world", "tile_size", "pixel_size", "background", "layers"):
                self.reload()
            elif change.touches("entities") or (change.touches("places") and self.anchored):
                self._reload_entities()

    def grid(self, layer: Layer | None) -> tuple[tuple[int, int], tuple[int, int]]:
        """The cell size and the offset of a layer, or of the walls."""
        side = self.dimensions.tile_size
        return (self.dimensions.grid(layer), layer.offset) if layer else ((side, side), (0, 0))

    def cell(self, point: QPointF, layer: Layer | None = None) -> Cell:
        (width, height), (left, top) = self.grid(layer)
        return math.floor((point.x() - left) / width), math.floor((point.y() - top) / height)

    def pixels(self, area: CellRect, layer: Layer | None = None) -> QRectF:
        (width, height), (left, top) = self.grid(layer)
        columns, rows = area.right - area.left, area.bottom - area.top
        return QRectF(QRect(left + area.left * width, top + area.top * height, columns * width, rows * height))

    def cells_in(self, box: QRectF, layer: Layer | None = None) -> CellRect:
        area = rect_between(self.cell(box.topLeft(), layer), self.cell(box.bottomRight(), layer))
        return area.within(*(self.dimensions.cells(layer) if layer else self.dimensions.size))

    def clamped(self, area: CellRect) -> CellRect:
        """The area, moved the shortest distance that puts it inside the scene."""
        width, height = self.dimensions.size
        return area.moved(max(min(0, width - area.right), -area.left), max(min(0, height - area.bottom), -area.top))

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.dimensions.size[0] and 0 <= cell[1] < self.dimensions.size[1]

    def snapped(self, point: QPointF, free: bool = False) -> Point:
        """A point in tiles, snapped to the centre of its cell, or to the nearest pixel if `free`."""
        side = self.dimensions.tile_size
        x, y = self.cell(point)
        return (round(round(point.x()) / side, 4), round(round(point.y()) / side, 4)) if free else (x + 0.5, y + 0.5)

    def shifted(self, positions: dict[str, Point], steps: Cell, fine: bool) -> dict[str, Point]:
        """Points in tiles, moved together by `steps` tiles (pixels if `fine`), clamped to the scene."""
        per_tile = self.dimensions.tile_size if fine else 1
        offset = []
        for axis, (wanted, side) in enumerate(zip(steps, self.dimensions.size, strict=True)):
            inside = [
                math.floor(position[axis] * per_tile) for position in positions.values() if 0 <= position[axis] < side
            ]
            allowed = max(-min(inside), min(wanted, side * per_tile - 1 - max(inside))) if inside else wanted
            offset.append(allowed / per_tile)
        if not any(offset):
            return positions
        return {name: (round(x + offset[0], 4), round(y + offset[1], 4)) for name, (x, y) in positions.items()}

    def boxes_of(self, names: tuple[str, ...]) -> list[QRectF]:
        """The boxes of these entities and places."""
        if not names:
            return []
        places = self.places
        boxes = self._boxes[[self._index[name] for name in names if name in self._index]].tolist()
        boxes += [[places[name][0] - 0.5, places[name][1] - 0.5, 1, 1] for name in names if name in places]
        return [QRectF(*(value * self.dimensions.tile_size for value in box)) for box in boxes]

    def name_at(self, point: QPointF) -> str | None:
        """The place under a point, or else the smallest entity, so that a large one hides nothing.

        A hit on a child returns its root entity.
        """
        spot = (point / self.dimensions.tile_size).toTuple()
        boxes = self._family_boxes
        for name, place in reversed(self.scene.model.places.items()):
            if math.dist(place, spot) <= PLACE_PICK_RADIUS:
                return name
        under = np.flatnonzero((boxes[:, 0] <= spot[0]) & (spot[0] <= boxes[:, 0] + boxes[:, 2]))
        under = under[(boxes[under, 1] <= spot[1]) & (spot[1] <= boxes[under, 1] + boxes[under, 3])]
        if not len(under):
            return None
        distances = np.abs(self.sprite_batch.positions[self._family_rows[under]] - spot).sum(axis=1)
        best = int(under[np.lexsort((-under, distances, boxes[under, 2] * boxes[under, 3]))[0]])
        return self.entities[self._roots[best]].id

    def names_in(self, box: QRectF) -> list[str]:
        """The entities and places whose centres lie in a box."""
        model = self.scene.model
        side = self.dimensions.tile_size
        return [model.entities[index].id for index in self.entities_in(box)] + [
            name for name, point in model.places.items() if box.contains(QPointF(*point) * side)
        ]

    def entities_in(self, box: QRectF) -> list[int]:
        centres = self.sprite_batch.positions[: len(self._boxes)] * self.dimensions.tile_size
        inside = (centres >= (box.left(), box.top())) & (centres < (box.right(), box.bottom()))
        found: list[int] = np.flatnonzero(inside.all(axis=1)).tolist()
        return found

    def _clear_caches(self) -> None:
        self.arrivals = DoorArrivals(self.session)
        self._zone_sprites = self._entrances = None

    def _roots_of_children(self) -> Iterator[int]:
        """For each child in the sprite batch, in order, the index of its root entity."""
        catalogue = self.session.art_cache.catalogue
        for index, entity in enumerate(self.entities):
            if catalogue.children(entity):
                yield from [index] * (len(resolve_hierarchy(entity, catalogue.resolved)) - 1)

    def _reload_entities(self) -> None:
        self._invalidate(None)
        art_cache = self.session.art_cache
        places = self.places
        own = self.scene.model.entities
        self.anchored = [(index, entity.anchor) for index, entity in enumerate(own) if entity.anchor in places]
        self.entities = entities = tuple(resolve_anchor(entity, places) for entity in own)
        """The hand-placed entities, with anchors resolved to scene positions."""
        self.sprite_batch = art_cache.sprite_batch(entities + self.generated.props)
        boxes = art_cache.sprites.boxes(self.sprite_batch)
        first_child = len(entities) + len(self.generated.props)
        roots = list(self._roots_of_children()) if len(boxes) > first_child else []
        self._roots = [*range(len(entities)), *roots]
        self._family_rows = np.r_[0 : len(entities), first_child : first_child + len(roots)]
        self._boxes = boxes[: len(entities)]
        self._family_boxes = boxes[self._family_rows]
        self._index = {entity.id: index for index, entity in reversed(list(enumerate(entities)))}
        self._overriding = [entity for entity in entities if entity.components.model_fields_set]
        self._archetypes = {entity.archetype for entity in entities}
        self.doors = self._entities_with(lambda components: components.door)
        holders = self._entities_with(holder_in)
        self.shuffled = [entity for entity, _ in holders if entity.is_shuffled]
        self.paths = {entity.id: path for entity, path in self._entities_with(lambda parts: parts.path)}
        self.camera_zones = self._entities_with(lambda components: components.camera_zone)

    def _entities_with(self, part: Callable[[Components], T | None]) -> list[tuple[Placement, T]]:
        catalogue = self.session.art_cache.catalogue
        kinds = {name for name, components in catalogue.resolved.items() if part(components)}
        searched = self._overriding if kinds.isdisjoint(self._archetypes) else self.entities
        candidates = (entity for entity in searched if entity.archetype in kinds or part(entity.components))
        return [(entity, found) for entity in candidates if (found := part(catalogue.components(entity)))]
