"""Turning a map's objects into places, entities and archetypes."""

from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import JsonValue

from doorsmith.model.base import MAX_SIDE, Model
from doorsmith.model.components import Body, Clip, Components, Placement, Sprite
from doorsmith.model.tiles import FLIP_D, FLIP_H, FLIP_V
from doorsmith_editor.exchange.additions import Additions
from doorsmith_editor.exchange.start import start_rank
from doorsmith_editor.exchange.tiled.document import (
    MapLayer,
    MapObject,
    ObjectLink,
    Properties,
    TileDefinition,
    TiledMap,
    Value,
    Vector,
)
from doorsmith_editor.exchange.tiled.geometry import Box, shape_outline, tile_object_size, tile_outline
from doorsmith_editor.exchange.tiled.layers import Frame
from doorsmith_editor.exchange.tiled.tilesets import Sheet, Sheets
from doorsmith_editor.project.naming import numbered, slug

M = TypeVar("M", bound=Model)

_FLIP_NAMES = {0: "none", FLIP_H: "x", FLIP_V: "y", FLIP_H | FLIP_V: "both"}
_THINNEST = 0.0625  # in tiles; a straight line has no thickness, but a body must


@dataclass
class Population:
    """What a map's objects and properties add to its scene."""

    places: dict[str, Vector] = field(default_factory=dict)
    spawn: str | None = None
    entities: list[Placement] = field(default_factory=list)
    props: dict[str, JsonValue] = field(default_factory=dict)


@dataclass
class _Item:
    """An object, with what it takes from its layer and its tile."""

    source: MapObject
    layer: MapLayer
    kind: str
    properties: Properties
    outline: list[Vector]
    tile: tuple[Sheet, int] | None = None
    definition: TileDefinition | None = None
    id: str = ""

    @property
    def is_point(self) -> bool:
        # Before Tiled had points, people clicked to make a rectangle of no size.
        source = self.source
        return not source.gid and (source.shape == "point" or not (any(source.size) or source.points or source.text))

    @property
    def is_drawn(self) -> bool:
        return self.tile is not None and self.source.visible and self.layer.visible


def convert_objects(source: TiledMap, frame: Frame, sheets: Sheets, additions: Additions) -> Population:
    """Raises `InputError`."""
    items = [_item(one, layer, sheets) for layer in source.layers for one in layer.objects]
    _give_ids(items)
    return _Converter(items, frame, additions).convert(source.properties)


def _item(source: MapObject, layer: MapLayer, sheets: Sheets) -> _Item:
    found = source.gid_table.find(source.gid)
    if not (found and (sheet := sheets.of(found[0])) and found[1] in sheet.positions):
        return _Item(source, layer, source.kind, source.properties, shape_outline(source, layer.offset))
    tileset, tile_id = found
    tile = tileset.tiles.get(tile_id)
    kind = source.kind or (tile.kind if tile else "")
    properties = (tile.properties if tile else {}) | source.properties
    outline = tile_outline(source, layer.offset, tileset, sheet.rect(tile_id)[2:])
    return _Item(source, layer, kind, properties, outline, (sheet, tile_id), tile)


def _give_ids(items: list[_Item]) -> None:
    """One namespace for places and entities. Named objects choose first."""
    taken: set[str] = set()
    last_numbers: dict[str, int] = {}  # spares counting up from 2 for each of thousands of unnamed objects
    for item in sorted(items, key=lambda item: not item.source.name):
        stem = slug(item.source.name, "") or slug(item.kind, "point" if item.is_point else "object")
        item.id = stem
        while item.id in taken:
            last_numbers[stem] = last_numbers.get(stem, 1) + 1
            item.id = f"{stem}_{last_numbers[stem]}"
        taken.add(item.id)


class _Converter:
    def __init__(self, items: list[_Item], frame: Frame, additions: Additions) -> None:
        self._items = items
        self._frame = frame
        self._additions = additions
        self._ids = {item.source.id: item.id for item in items if item.source.id}
        self._kinds_with_shapes = {item.kind for item in items if not item.tile and not item.is_point}
        self._top_layer = next((item.layer for item in reversed(items) if item.is_drawn), None)

    def convert(self, map_properties: Properties) -> Population:
        population = Population(props=self._props(map_properties))
        start = self._start()
        place_props: dict[str, JsonValue] = {}
        for item in self._items:
            if not item.is_point and item is not start:
                population.entities.append(self._entity(item))
                continue
            population.places[item.id] = self._position(item)
            if item is start:
                population.spawn = item.id
            if not item.is_point:
                self._additions.note("The player's start became a place, without its picture or size", item.id)
            if item.properties or (item.kind and item is not start):
                kind: Properties = {"type": item.kind} if item.kind else {}
                place_props[item.id] = self._props(kind | item.properties)
        if place_props:
            key = numbered("places", population.props, "_")
            population.props[key] = place_props
            self._additions.note(f"Types and properties of points are in the scene's props, under {key!r}")
        return population

    def _start(self) -> _Item | None:
        ranked = [(rank, item) for item in self._items if (rank := start_rank(item.source.name, item.kind))]
        return max(ranked, key=lambda entry: (entry[0], entry[1].is_point))[1] if ranked else None

    def _position(self, item: _Item) -> Vector:
        centre = _rounded(self._frame.to_tiles(Box.around(item.outline).centre))
        if not all(0 <= value < side for value, side in zip(centre, self._frame.size, strict=True)):
            self._additions.note("Objects lie outside the scene, where the player cannot go", item.id)
        return centre

    def _entity(self, item: _Item) -> Placement:
        position = self._position(item)
        body = Body(size=self._lengths(Box.around(item.outline).size), solid=False)
        # A sprite with no image keeps an area out of the game's picture, where it would otherwise be a plain box.
        sprite = self._sprite(item, *item.tile) if item.tile and item.is_drawn else Sprite()
        entity = Placement(id=item.id, pos=position)
        components = Components(body=body, sprite=sprite)
        if item.kind:
            usual = Sprite() if item.kind in self._kinds_with_shapes else sprite.without("flip", "flat")
            archetype, inherited = self._additions.archetype_for(item.kind, Components(body=body, sprite=usual))
            entity = entity.changed(archetype=archetype)
            # A shape has no say on looks, so it keeps the picture that a designer gave its archetype.
            components = _overrides(body, sprite if item.tile else inherited.sprite, inherited)
        if props := self._shape_props(item, position) | self._props(item.properties):
            components = components.changed(props=props)
        self._note_losses(item)
        return entity.changed(components=components) if components.model_fields_set else entity

    def _sprite(self, item: _Item, sheet: Sheet, tile_id: int) -> Sprite:
        rect = sheet.rect(tile_id)
        size = self._lengths(tile_object_size(item.source, rect[2:]))
        plain = Sprite(image=sheet.tileset.image, rect=rect, size=size)
        half_turn = FLIP_H | FLIP_V if item.source.rotation % 360 == 180 else 0
        fields = {
            "flip": _FLIP_NAMES[item.source.gid & (FLIP_H | FLIP_V) ^ half_turn],
            # Entities have no layers; lying flat keeps the lower layers' pictures under the top one's.
            "flat": item.layer is not self._top_layer,
            "clips": self._clips(item, sheet, rect[2:]),
        }
        return plain.changed(**{name: value for name, value in fields.items() if value != getattr(plain, name)})

    def _clips(self, item: _Item, sheet: Sheet, size: tuple[int, int]) -> dict[str, Clip]:
        frames = [frame for frame in item.definition.frames if frame[0] in sheet.positions] if item.definition else []
        if not frames:
            return {}
        rects = [sheet.rect(tile_id) for tile_id, _ in frames]
        if any(rect[2:] != size or rect[0] % size[0] or rect[1] % size[1] for rect in rects):
            self._additions.note("Tile objects whose frames do not lie on a plain grid are not animated", item.id)
            return {}
        times = [ms for _, ms in frames]
        if len(set(times)) > 1:
            self._additions.note("Each frame of an animated tile object shows for the same time", item.id)
        cells = tuple((rect[0] // size[0], rect[1] // size[1]) for rect in rects)
        return {"idle": Clip(frames=cells, ms=min(max(sum(times) // len(times), 1), 60_000))}

    def _lengths(self, pixels: Vector) -> Vector:
        width, height = (min(max(length / self._frame.tile_size, _THINNEST), MAX_SIDE) for length in pixels)
        return _rounded((width, height))

    def _shape_props(self, item: _Item, position: Vector) -> dict[str, JsonValue]:
        if item.source.shape == "text":
            return {"text": item.source.text}
        if not item.source.points:
            return {}
        points = map(self._frame.to_tiles, item.outline)
        return {item.source.shape: [list(_rounded((x - position[0], y - position[1]))) for x, y in points]}

    def _props(self, properties: Properties) -> dict[str, JsonValue]:
        return {name: self._json(value) for name, value in properties.items()}

    def _json(self, value: Value) -> JsonValue:
        if isinstance(value, ObjectLink):
            if value.id and value.id not in self._ids:
                self._additions.note("Properties that refer to missing objects became null", f"object {value.id}")
            return self._ids.get(value.id)
        if isinstance(value, list):
            return [self._json(member) for member in value]
        return self._props(value) if isinstance(value, dict) else value

    def _note_losses(self, item: _Item) -> None:
        source = item.source
        turned = source.rotation % 180 or source.gid & FLIP_D
        losses = {
            "Objects whose tile is in no tileset have no picture": source.gid and not item.tile,
            "Hidden tile objects have no picture": item.tile and not item.is_drawn,
            "Tile objects under the top object layer lie flat, and may overlap in another order": item.is_drawn
            and item.layer is not self._top_layer,
            "Rotated tile objects are drawn upright": item.is_drawn and turned,
            "Translucent tile objects are drawn opaque": item.is_drawn and source.opacity * item.layer.opacity < 1,
            "Tile objects do not block, whatever their tile's collision shape": item.definition
            and item.definition.shapes,
            "Text objects are not drawn; their words are in the prop 'text'": source.shape == "text",
            "Shapes that are not upright rectangles have the box around them as their body": not source.gid
            and source.shape != "text"
            and (source.shape != "rectangle" or source.rotation % 90),
        }
        for text, applies in losses.items():
            if applies:
                self._additions.note(text, item.id)


def _rounded(vector: Vector) -> Vector:
    return round(vector[0], 5) + 0.0, round(vector[1], 5) + 0.0  # adding 0.0 turns -0.0 into 0.0


def _overrides(body: Body, sprite: Sprite | None, inherited: Components) -> Components:
    """Only what differs from the archetype, so that editing the archetype reaches its entities."""
    fields: dict[str, Model | None] = {}
    if inherited.body is None:
        fields["body"] = body
    elif inherited.body.size != body.size:
        fields["body"] = body.without("solid")
    if sprite != inherited.sprite:
        fields["sprite"] = _difference(sprite, inherited.sprite) if sprite and inherited.sprite else sprite
    return Components().changed(**fields)


def _difference(wanted: M, base: M) -> M:
    fields = type(wanted).model_fields
    return type(wanted)(
        **{name: getattr(wanted, name) for name in fields if getattr(wanted, name) != getattr(base, name)}
    )
