"""A scene as a .tmx map."""

import base64
import zlib
from collections.abc import Iterator, Mapping
from itertools import count
from xml.etree.ElementTree import Element

import numpy as np

from doorsmith.model.entities.hierarchy import ResolvedEntity
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import Cells, TileGrid
from doorsmith.model.scene.tilemap import Mask
from doorsmith_editor.exchange.exporters.folder import file_stem
from doorsmith_editor.exchange.exporters.resolved import ResolvedScene, TypedValue, typed_fields
from doorsmith_editor.exchange.exporters.tiled.nodes import VERSION, Property, add_properties, encode, node
from doorsmith_editor.exchange.exporters.tiled.tilesets import TsxWriter

_MAX_CSV_CELLS = 256 * 256
_SCENE_SETTINGS = ("id", "name", "spawn", "movement", "revisit", "music")


def map_file(scene_id: str) -> str:
    return f"maps/{file_stem(scene_id)}.tmx"


class TmxWriter:
    """Writes one scene as a .tmx map, and records what Tiled could not represent."""

    def __init__(self, scene: ResolvedScene, tilesets: Mapping[str, TsxWriter]) -> None:
        self._scene = scene
        self._tilesets = tilesets
        self._tile = scene.dimensions.tile_size
        self._first_gids: dict[str, int] = {}
        self._object_id_by_name = {
            name: number for number, name in enumerate((*scene.model.places, *(m.id for m in scene.members)), 1)
        }
        self._layer_ids = count(1)
        self._object_ids = count(len(scene.model.places) + len(scene.members) + 1)
        self.has_tile_objects = self.lost_tiles = False
        self._root = node(None, "map", version=VERSION, orientation="orthogonal", renderorder="right-down")

    def encode(self) -> bytes:
        scene = self._scene
        model = self._scene.model
        root = self._root
        settings = {f"scene.{key}": getattr(model, key) for key in _SCENE_SETTINGS}
        add_properties(root, settings | self._fields(typed_fields(model.fields, model.props)))
        gid = 1
        for name in sorted(
            {name for _, grid in scene.tilemap.layers for name in grid.tilesets} & self._tilesets.keys()
        ):
            node(root, "tileset", firstgid=gid, source=f"../{self._tilesets[name].file}")
            self._first_gids[name] = gid
            gid = gid + max(1, self._tilesets[name].count)
        for layer, grid in scene.tilemap.layers:
            self._add_tiles(layer, grid)
        self._add_objects()
        width, height = scene.dimensions.size
        sizes = {"width": width, "height": height, "tilewidth": self._tile, "tileheight": self._tile, "infinite": 0}
        sizes |= {"nextlayerid": next(self._layer_ids), "nextobjectid": next(self._object_ids)}
        root.attrib |= {key: str(value) for key, value in sizes.items()}
        if model.background:
            root.set("backgroundcolor", model.background)
        return encode(root)

    def _add_tiles(self, layer: Layer, grid: TileGrid) -> None:
        gids = self._gids(grid)
        width, height = self._scene.dimensions.grid(layer)
        shared = {"id": next(self._layer_ids), "name": layer.title, "visible": None if layer.visible else 0}
        shared |= {"locked": 1 if layer.locked else None, "offsetx": layer.offset[0] or None}
        shared |= {"offsety": layer.offset[1] or None}
        on_the_grid = width == height == self._tile
        size = {"width": gids.shape[1], "height": gids.shape[0]} if on_the_grid else {"draworder": "index"}
        opacity = None if layer.opacity == 1 else layer.opacity
        element = node(self._root, "layer" if on_the_grid else "objectgroup", **shared, **size, opacity=opacity)
        add_properties(element, {"depth": None if layer.depth == "below" else layer.depth})
        if not on_the_grid:  # a map has one grid, so these tiles are placed one by one
            for y, x in np.argwhere(gids).tolist():
                self.has_tile_objects = True
                tile = grid.tile(int(grid.cells[y, x]))
                assert tile is not None
                _, _, wide, high = self._tilesets[tile.tileset].model.rect(tile.column, tile.row)
                box = {"x": x * width, "y": (y + 1) * height, "width": wide, "height": high}
                node(element, "object", id=next(self._object_ids), gid=int(gids[y, x]), **box)
        elif gids.size <= _MAX_CSV_CELLS:
            rows = ",\n".join(",".join(map(str, row)) for row in gids.tolist())
            node(element, "data", encoding="csv").text = f"\n{rows}\n"
        else:
            packed = base64.b64encode(zlib.compress(gids.astype("<u4").tobytes()))
            node(element, "data", encoding="base64", compression="zlib").text = packed.decode()

    def _gids(self, grid: TileGrid) -> Cells:
        codes, kinds = np.unique(grid.cells, return_inverse=True)
        gids = np.zeros(len(codes), np.uint32)
        for index, tile in enumerate(map(grid.tile, codes.tolist())):
            if tile and tile.tileset in self._tilesets:
                if (number := self._tilesets[tile.tileset].use(tile.column, tile.row)) is None:
                    self.lost_tiles = True
                else:  # Tiled keeps the flips in the same bits
                    gids[index] = self._first_gids[tile.tileset] + number | tile.flips
        return gids[kinds].reshape(grid.cells.shape)

    def _add_objects(self) -> None:
        scene = self._scene
        tile = self._tile
        collision = self._group("Collision", "#e05555")
        for kind, mask in scene.collision().items():
            for block in _covering_rects(mask):
                box = dict(zip(("x", "y", "width", "height"), (side * tile for side in block), strict=True))
                node(collision, "object", id=next(self._object_ids), type=kind, **box)
        places = self._group("Places", "#6cc4ff")
        for name, (x, y) in scene.model.places.items():
            node(
                node(
                    places, "object", id=self._object_id_by_name[name], name=name, type="place", x=x * tile, y=y * tile
                ),
                "point",
            )
        entities = self._group("Entities", "#7ed491")
        doors = self._group("Doors", "#f0a848")
        for member in scene.members:
            self._add_entity(doors if member.components.door else entities, member)

    def _group(self, name: str, colour: str) -> Element:
        # Hidden, or programs that draw a map would draw these outlines over its art.
        return node(self._root, "objectgroup", id=next(self._layer_ids), name=name, color=colour, visible=0)

    def _add_entity(self, group: Element, member: ResolvedEntity) -> None:
        components = member.components
        tile = self._tile
        x, y = member.pos
        width, height = components.body.size if components.body else (0, 0)
        box = {"x": x - width / 2, "y": y - height / 2, "width": width, "height": height}
        pixels = {key: round(float(value) * tile, 4) for key, value in box.items()}
        element = node(
            group, "object", id=self._object_id_by_name[member.id], name=member.id, type=member.archetype, **pixels
        )
        values: dict[str, object] = {"entity.facing": member.facing, "entity.active": member.active}
        values["entity.parent"] = member.parent and Property("object", self._object_id_by_name[member.parent])
        for name, part in components.without("fields", "props", "children", "rules").stored().items():
            values |= {f"{name}.{key}": value for key, value in part.items()} if isinstance(part, dict) else {}
            values[name] = True if isinstance(part, dict) else part
        if components.door and components.door.to:
            values |= {
                "door.on": components.door.on,
                "door.map": Property("file", f"{file_stem(components.door.to)}.tmx"),
            }
        fields = self._fields(typed_fields(components.fields, components.props))
        add_properties(element, values | {f"field.{name}" if name in values else name: v for name, v in fields.items()})
        if not components.body:
            node(element, "point")

    def _fields(self, fields: Mapping[str, TypedValue]) -> dict[str, object]:
        values: dict[str, object] = {}
        for name, (kind, value, definition) in fields.items():
            if kind == "entity":
                values[name] = Property("object", self._object_id_by_name.get(str(value), 0) if value else 0)
            else:  # a declared number has one type, whatever value each entity gives it
                values[name] = Property("float", value) if definition and kind == "number" else value
        return values


def _covering_rects(mask: Mask) -> Iterator[tuple[int, int, int, int]]:
    """Rectangles that cover a mask: runs of cells, each joined to the same run in the rows below."""
    tops: dict[tuple[int, int], int] = {}
    for y, row in enumerate([*mask, np.zeros(0, np.bool_)] if mask.any() else []):
        ends = np.flatnonzero(np.diff(row, prepend=False, append=False)).tolist()
        runs = {run: tops.pop(run, y) for run in zip(ends[::2], ends[1::2], strict=True)}
        yield from ((left, top, right - left, y - top) for (left, right), top in tops.items())
        tops = runs
