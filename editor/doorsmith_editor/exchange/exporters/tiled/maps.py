"""A scene as a Tiled map."""

import base64
import zlib
from collections.abc import Mapping
from itertools import count
from xml.etree.ElementTree import Element

import numpy as np

from doorsmith.model.entities.hierarchy import ResolvedEntity
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import Cells, TileGrid
from doorsmith_editor.exchange.exporters.cell_shapes import covering_rects, exact_cells, painted_areas
from doorsmith_editor.exchange.exporters.folder import file_stem
from doorsmith_editor.exchange.exporters.resolved import ResolvedScene, TypedValue, typed_fields
from doorsmith_editor.exchange.exporters.tiled.nodes import VERSION, Property, add_outline, add_properties, node
from doorsmith_editor.exchange.exporters.tiled.tilesets import TsxWriter
from doorsmith_editor.project.links.edge_doors import takes_edge_doors

_MAX_CSV_CELLS = 256 * 256
_SCENE_SETTINGS = ("id", "name", "spawn", "movement", "revisit", "music", "ambient")
_SET_SCENE_SETTINGS = ("open_bottom", "pixel_size", "rules", "fields")
_SET_LAYER_SETTINGS = ("repeat", "drift", "backdrop", "markers")


def map_file(scene_id: str, suffix: str) -> str:
    return f"maps/{file_stem(scene_id)}{suffix}"


class MapWriter:
    """Builds one scene's <map> element, and records what Tiled could not represent."""

    def __init__(self, scene: ResolvedScene, tilesets: Mapping[str, TsxWriter], suffix: str, is_first: bool) -> None:
        """`suffix` is that of the maps' files, .tmx or .tmj."""
        self._suffix = suffix
        self._is_first = is_first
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

    def element(self) -> Element:
        scene = self._scene
        model = self._scene.model
        root = self._root
        settings = {f"scene.{key}": getattr(model, key) for key in _SCENE_SETTINGS}
        stated = model.model_dump(mode="json", include=set(_SET_SCENE_SETTINGS), exclude_unset=True)
        settings |= {f"scene.{key}": value for key, value in stated.items() if value not in ([], None)}
        settings |= {"scene.world": scene.world, "scene.startup": self._is_first or None}
        settings["scene.edge_doors"] = None if takes_edge_doors(scene.source) else False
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
        if model.parallax_origin or any(layer.parallax != (1, 1) for layer in model.layers):
            x, y = model.parallax_origin or (width / 2, height / 2)
            root.attrib |= node(None, "", parallaxoriginx=x * self._tile, parallaxoriginy=y * self._tile).attrib
        if model.background:
            root.set("backgroundcolor", model.background)
        return root

    def _add_tiles(self, layer: Layer, grid: TileGrid) -> None:
        gids = self._gids(grid)
        width, height = self._scene.dimensions.grid(layer)
        shared = {"id": next(self._layer_ids), "name": layer.title}
        shared |= {"visible": None if layer.visible and not layer.markers else 0}
        shared |= {"locked": 1 if layer.locked else None, "offsetx": layer.offset[0] or None}
        shared |= {"offsety": layer.offset[1] or None}
        if layer.depth != "sorted":
            shared |= {f"parallax{axis}": rate for axis, rate in zip("xy", layer.parallax, strict=True) if rate != 1}
        on_the_grid = width == height == self._tile
        size = {"width": gids.shape[1], "height": gids.shape[0]} if on_the_grid else {"draworder": "index"}
        opacity = None if layer.opacity == 1 else layer.opacity
        element = node(self._root, "layer" if on_the_grid else "objectgroup", **shared, **size, opacity=opacity)
        stated = layer.model_dump(mode="json", include=set(_SET_LAYER_SETTINGS), exclude_defaults=True)
        stated |= {"id": layer.id} | ({} if on_the_grid else {"grid": (width, height), "size": gids.shape[::-1]})
        settings = {f"layer.{key}": value for key, value in stated.items()}
        add_properties(element, layer.props | settings | {"depth": None if layer.depth == "below" else layer.depth})
        if not on_the_grid:  # a map has one grid, so these tiles are placed one by one
            for y, x in np.argwhere(gids).tolist():
                self.has_tile_objects = True
                tile = grid.tile(int(grid.cells[y, x]))
                assert tile is not None
                _, _, wide, high = self._tilesets[tile.tileset].model.rect(tile.column, tile.row)
                box = {"x": x * width, "y": (y + 1) * height, "width": wide, "height": high}
                node(element, "object", id=next(self._object_ids), gid=int(gids[y, x]), **box)
        elif gids.size <= _MAX_CSV_CELLS or self._suffix == ".tmj":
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
            for block in covering_rects(mask):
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
        shapes = self._group("Shapes", "#e09a55")
        for shape in (*exact_cells(scene.tilemap), *painted_areas(scene.tilemap), *scene.model.shapes):
            element = node(shapes, "object", id=next(self._object_ids), name=shape.id, type=shape.kind, x=0, y=0)
            add_properties(element, {"shape.surface": shape.surface and shape.surface.stored()})
            add_outline(element, [(x * tile, y * tile) for x, y in shape.points])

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
        parts = components.without("fields", "props", "children", "rules").stored()
        parts = {name: part for name, part in parts.items() if part is not None}
        values["entity.components"] = " ".join(parts)
        stated = components.model_dump(mode="json", include={"fields", "rules"}, exclude_unset=True)
        values |= {f"entity.{name}": part for name, part in stated.items() if part}
        for name, part in parts.items():
            values |= {f"{name}.{key}": value for key, value in part.items()} if isinstance(part, dict) else {}
            values[name] = True if isinstance(part, dict) else part
        # Tiled has no null, and some settings have another default.
        nulls = [name for name, value in values.items() if value is None and not name.startswith("entity.")]
        values["entity.nulls"] = " ".join(nulls) or None
        if components.door and components.door.to:
            values |= {
                "door.on": components.door.on,
                "door.map": Property("file", f"{file_stem(components.door.to)}{self._suffix}"),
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
