"""Converting a map's objects into `SourceObject`s."""

import math
from dataclasses import dataclass
from functools import cache

from doorsmith.model.components.sprite import Clip, Sprite
from doorsmith.model.map.tiles import FLIP_H, FLIP_V
from doorsmith_editor.exchange.importers.assembly.entities import lengths, rounded
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.draw_order import keep_draw_order
from doorsmith_editor.exchange.importers.common.source import SourceObject
from doorsmith_editor.exchange.importers.tiled.geometry import (
    ObjectBounds,
    picture_size,
    shape_outline,
    tile_outline,
)
from doorsmith_editor.exchange.importers.tiled.layers import MapFrame, parallax_of
from doorsmith_editor.exchange.importers.tiled.parse.document import (
    MapLayer,
    MapObject,
    Properties,
    TileDefinition,
    Vector,
)
from doorsmith_editor.exchange.importers.tiled.tilesets import TiledSheet, TiledTilesetConverter

_FLIP_NAMES = {0: "none", FLIP_H: "x", FLIP_V: "y", FLIP_H | FLIP_V: "both"}


@dataclass
class _ResolvedObject:
    """An object, with what it takes from its layer and its tile."""

    source: MapObject
    layer: MapLayer
    kind: str
    properties: Properties
    outline: list[Vector]
    tile: tuple[TiledSheet, int] | None = None
    definition: TileDefinition | None = None
    picture_size: Vector = (0, 0)

    @property
    def id(self) -> str:
        """What the notes call it."""
        return self.source.name or f"object {self.source.id}"

    @property
    def is_point(self) -> bool:
        # Before Tiled had points, people clicked to make a rectangle of no size.
        source = self.source
        return not source.gid and (source.shape == "point" or not (any(source.size) or source.points or source.text))

    @property
    def is_drawn(self) -> bool:
        return self.tile is not None and self.source.visible and self.layer.visible


def convert_objects(
    objects: list[tuple[MapObject, MapLayer]], frame: MapFrame, sheets: TiledTilesetConverter, builder: ImportBuilder
) -> list[SourceObject]:
    """Convert a map's objects, giving each a unique source id. Raises `InputError`."""
    converter = _ObjectConverter(objects, frame, sheets, builder)
    converted = dict[str, SourceObject]()
    drawn = []
    for index, (one, layer) in enumerate(objects):
        # Objects had no ids before Tiled 0.11, and hand-made files repeat them.
        own_id = str(one.id)
        source_id = own_id if one.id and own_id not in converted else f"#{index}"
        made = converted[source_id] = converter.convert(one, layer, source_id)
        made.layer = layer.name
        if one.gid:
            # Tiled draws layer by layer, and there by index or from the top down.
            drawn.append((converter.layers[layer], 0 if layer.draws_by_index else one.position[1], index))
    result = list(converted.values())
    keep_draw_order(result, [index for _, _, index in sorted(drawn)])
    return result


def kind_of(source: MapObject) -> str:
    """An object's type, or else its tile's."""
    if source.kind or not source.gid or not (found := source.gid_table.find(source.gid)):
        return source.kind
    return tile.kind if (tile := found[0].tiles.get(found[1])) else ""


def _resolve(source: MapObject, layer: MapLayer, sheets: TiledTilesetConverter) -> _ResolvedObject:
    found = source.gid_table.find(source.gid) if source.gid else None
    if not (found and (sheet := sheets.of(found[0], layer.tint)) and found[1] in sheet.positions):
        return _ResolvedObject(source, layer, source.kind, source.properties, shape_outline(source, layer.offset))
    tileset, tile_id = found
    tile = tileset.tiles.get(tile_id)
    kind = source.kind or (tile.kind if tile else "")
    properties = (tile.properties if tile else {}) | source.properties
    tile_size = sheet.rect(tile_id)[2:]
    outline = tile_outline(source, layer.offset, tileset, tile_size)
    size = picture_size(source, tileset, tile_size)
    return _ResolvedObject(source, layer, kind, properties, outline, (sheet, tile_id), tile, size)


class _ObjectConverter:
    def __init__(
        self,
        objects: list[tuple[MapObject, MapLayer]],
        frame: MapFrame,
        sheets: TiledTilesetConverter,
        builder: ImportBuilder,
    ) -> None:
        self._frame = frame
        self._sheets = sheets
        self._lengths = cache(lambda pixels: lengths((pixels[0] / frame.tile_size, pixels[1] / frame.tile_size)))
        self._builder = builder
        self.layers = {layer: number for number, layer in enumerate(dict.fromkeys(layer for _, layer in objects))}
        shown = (x for one, x in reversed(objects) if one.gid and one.visible and x.visible and x.parallax == (1, 1))
        self._top_layer = next((self.layers[layer] for layer in shown), len(self.layers))

    def convert(self, one: MapObject, layer: MapLayer, source_id: str) -> SourceObject:
        (x, y), (width, height) = one.position, one.size
        if one.shape == "rectangle" and width > 0 and height > 0 and not (one.gid or one.rotation):
            # The commonest object needs no outline, and loses nothing.
            centre = self._frame.to_tiles((x + layer.offset[0] + width / 2, y + layer.offset[1] + height / 2))
            size = self._lengths(one.size)
            return SourceObject(source_id, one.kind, rounded(centre), size, one.name, None, dict(one.properties))
        item = _resolve(one, layer, self._sheets)
        box = ObjectBounds.around(item.outline)
        position = rounded(self._frame.to_tiles(box.centre))
        if item.is_point:
            return SourceObject(source_id, item.kind, position, None, item.source.name, values=dict(item.properties))
        # A shape sets no sprite, so it shows whatever picture its archetype has.
        sprite = (self._sprite(item, *item.tile) if item.is_drawn else Sprite()) if item.tile else None
        self._note_losses(item)
        values = self._shape_props(item, position) | item.properties
        return SourceObject(source_id, item.kind, position, self._lengths(box.size), item.source.name, sprite, values)

    def _sprite(self, item: _ResolvedObject, sheet: TiledSheet, tile_id: int) -> Sprite:
        rect = sheet.rect(tile_id)
        size = self._lengths(item.picture_size)
        plain = Sprite(image=sheet.tileset.image, rect=rect, size=size)
        half_turn = FLIP_H | FLIP_V if item.source.rotation % 360 == 180 else 0
        fields: dict[str, object] = {
            "flip": _FLIP_NAMES[item.source.gid & (FLIP_H | FLIP_V) ^ half_turn],
            # Entities have no layers; lying flat keeps the lower layers' pictures under the top one's.
            "flat": self.layers[item.layer] < self._top_layer,
            "rotation": 0 if half_turn else round(math.remainder(item.source.rotation, 360), 4),
            "opacity": round(item.source.opacity * item.layer.opacity, 4),
            "parallax": parallax_of(item.layer),
        }
        padded = plain.changed(margin=sheet.tileset.margin, spacing=sheet.tileset.spacing)
        if clips := self._clips(item, sheet, padded, rect[2:]):
            fields |= {"margin": padded.margin, "spacing": padded.spacing, "clips": clips}
        return plain.changed(**{name: value for name, value in fields.items() if value != getattr(plain, name)})

    def _clips(
        self, item: _ResolvedObject, sheet: TiledSheet, sprite: Sprite, size: tuple[int, int]
    ) -> dict[str, Clip]:
        frames = sheet.frames(item.definition) if item.definition else []
        if not frames:
            return {}
        rects = [sheet.rect(tile_id) for tile_id, _ in frames]
        cells = tuple(sprite.cell_at(rect[:2], size) for rect in rects)
        if [sprite.frame_rect(cell, size) for cell in cells] != rects:
            self._builder.note("Tile objects whose frames do not lie on a plain grid are not animated", item.id)
            return {}
        times = [min(max(ms, 1), 60_000) for _, ms in frames]
        clip = Clip(frames=cells, ms=times[0])
        clip = clip if frames[-1][1] else clip.changed(loops=False)
        return {"idle": clip.changed(times=times) if len(set(times)) > 1 else clip}

    def _shape_props(self, item: _ResolvedObject, position: Vector) -> Properties:
        if item.source.shape == "text":
            return {"text": item.source.text}
        if not item.source.points:
            return {}
        points = map(self._frame.to_tiles, item.outline)
        return {item.source.shape: [list(rounded((x - position[0], y - position[1]))) for x, y in points]}

    def _note_losses(self, item: _ResolvedObject) -> None:
        source = item.source
        losses = {
            "Objects whose tile is in no tileset have no picture": source.gid and not item.tile,
            "Hidden tile objects have no picture": item.tile and not item.is_drawn,
            "Rotated tile objects have the box around them as their body": item.is_drawn and source.rotation % 90,
            "Text objects are not drawn; their words are in the prop 'text'": source.shape == "text",
            "Shapes that are not upright rectangles have the box around them as their body": not source.gid
            and source.shape != "text"
            and (source.shape != "rectangle" or source.rotation % 90),
        }
        for text, applies in losses.items():
            if applies:
                self._builder.note(text, item.id)
