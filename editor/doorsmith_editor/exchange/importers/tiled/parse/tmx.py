"""Reading a map."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from doorsmith.model.map.tiles import Cells
from doorsmith.model.schema.base import MAX_SIDE
from doorsmith_editor.exchange.importers.tiled.parse.custom_types import CustomTypes
from doorsmith_editor.exchange.importers.tiled.parse.document import (
    MAX_MAP_CELLS,
    UNTINTED,
    Chunk,
    MapLayer,
    Properties,
    TiledMap,
)
from doorsmith_editor.exchange.importers.tiled.parse.json_nodes import read_nodes
from doorsmith_editor.exchange.importers.tiled.parse.layer_data import (
    LayerDataError,
    decode_binary,
    decode_csv,
    decode_numbers,
)
from doorsmith_editor.exchange.importers.tiled.parse.tsx import LinkedFiles
from doorsmith_editor.exchange.importers.tiled.parse.xml_nodes import XmlNode
from doorsmith_editor.exchange.importers.tiled.parse.xml_objects import read_object, read_properties

_LAYER_KINDS: dict[str, Literal["tiles", "objects", "image", "group"]] = {
    "layer": "tiles",
    "objectgroup": "objects",
    "imagelayer": "image",
    "group": "group",
}


def read_map(path: Path, files: LinkedFiles) -> TiledMap:
    """Read an orthogonal map and the files that it refers to. Raises `InputError`."""
    root = read_nodes(path, "map")
    orientation = root.get("orientation", "orthogonal").strip()
    if orientation.lower() != "orthogonal":
        shown = "staggered isometric" if orientation == "staggered" else orientation[:40]
        raise root.error(f"this map is {shown}; only orthogonal maps can be imported", "unsupported-import")
    files.use_project_of(path)
    return _MapReader(root, files).read()


class _MapReader:
    def __init__(self, root: XmlNode, files: LinkedFiles) -> None:
        self._root = root
        self._infinite = root.boolean("infinite", False)
        self._size = (1, 1) if self._infinite else _size(root)
        self._files = files
        self._gid_table = self._files.gid_table(root)
        self._cells_read = 0

    def read(self) -> TiledMap:
        root = self._root
        cell = root.integer("tilewidth", None, 1, 1024), root.integer("tileheight", None, 1, 1024)
        return TiledMap(
            origin=root.origin,
            name=root.path.stem,
            size=self._size,
            tile_size=cell,
            infinite=self._infinite,
            type=root.get("class").strip(),
            render_order=root.get("renderorder", "right-down"),
            parallax_origin=(root.number("parallaxoriginx", 0), root.number("parallaxoriginy", 0)),
            background=root.colour("backgroundcolor"),
            properties=_properties(root, self._files.types),
            gid_table=self._files.on_grid(self._gid_table, cell),
            layers=list(self._layers(root, None)),
            unreadable_types=self._files.types.unreadable,
        )

    def _layers(self, parent: XmlNode, group: MapLayer | None) -> Iterator[MapLayer]:
        for node in parent.children:
            if node.tag not in _LAYER_KINDS:
                continue
            layer = _layer_settings(node, self._files.types)
            if group:
                layer = _with_group_settings(group, layer)
            if layer.kind == "tiles":
                layer.chunks = self._chunks(node)
            elif layer.kind == "objects":
                layer.objects = [
                    read_object(one, self._gid_table, self._files.types, self._files.template(one))
                    for one in node.all("object")
                ]
            elif layer.kind == "image":
                self._add_image(layer, node)
            yield layer
            if layer.kind == "group":
                yield from self._layers(node, layer)

    def _add_image(self, layer: MapLayer, node: XmlNode) -> None:
        # Tiled writes an image with no source for a layer that has none yet.
        if (image := node.first("image")) and (image.get("source") or image.children):
            layer.image = self._files.image(node)
        layer.repeats = node.boolean("repeatx", False), node.boolean("repeaty", False)
        if not (node.get("offsetx") or node.get("offsety")):  # before 0.15, x and y were its offset
            layer.offset = layer.offset[0] + node.number("x", 0), layer.offset[1] + node.number("y", 0)

    def _chunks(self, layer: XmlNode) -> list[Chunk]:
        data = layer.first("data")
        if data is None:
            return []
        x, y = layer.integer("x", 0), layer.integer("y", 0)
        if chunks := data.all("chunk"):
            return [
                Chunk(x + one.integer("x"), y + one.integer("y"), self._gids(one, data, _size(one))) for one in chunks
            ]
        if self._infinite and not (data.text.strip() or data.children or data.numbers):
            return []
        return [Chunk(x, y, self._gids(data, data, _size(layer, self._size)))]

    def _gids(self, holder: XmlNode, data: XmlNode, size: tuple[int, int]) -> Cells:
        """The cells in `holder`, encoded as `data` says."""
        width, height = size
        self._cells_read += width * height
        if self._cells_read > MAX_MAP_CELLS:
            raise holder.error(f"a map can have at most {MAX_MAP_CELLS:,} cells in all its layers", "import-limit")
        encoding = data.get("encoding")
        try:
            if holder.numbers is not None:
                gids = decode_numbers(holder.numbers)
            elif encoding == "csv":
                gids = decode_csv(holder.text)
            elif encoding == "base64":
                gids = decode_binary(holder.text, data.get("compression"), width * height)
            elif not encoding:
                gids = np.array([tile.integer("gid", 0, 0, 0xFFFF_FFFF) for tile in holder.all("tile")], np.uint32)
            else:
                raise data.error(f"the encoding {encoding[:40]!r} is neither csv nor base64")
        except LayerDataError as error:
            raise replace(holder, line=holder.line + error.line).error(str(error)) from None
        if len(gids) != width * height:
            raise holder.error(f"it holds {len(gids)} tiles, but {width} × {height} needs {width * height}")
        return gids.reshape(height, width)


def _size(node: XmlNode, default: tuple[int | None, int | None] = (None, None)) -> tuple[int, int]:
    return node.integer("width", default[0], 1, MAX_SIDE), node.integer("height", default[1], 1, MAX_SIDE)


def _properties(node: XmlNode, types: CustomTypes) -> Properties:
    return types.filled(node.get("class").strip(), read_properties(node, types))


def _layer_settings(node: XmlNode, types: CustomTypes) -> MapLayer:
    tint = node.colour("tintcolor")
    digits = node.get("tintcolor").strip().removeprefix("#")
    return MapLayer(
        origin=node.origin,
        id=node.integer("id", 0, 0, 1 << 31),
        kind=_LAYER_KINDS[node.tag],
        name=node.get("name").strip(),
        visible=node.boolean("visible", True),
        opacity=node.number("opacity", 1, 0, 1) * (int(digits[:-6] or "ff", 16) / 255),
        offset=(node.number("offsetx", 0), node.number("offsety", 0)),
        tint=tint or UNTINTED,
        parallax=(node.number("parallaxx", 1), node.number("parallaxy", 1)),
        blended=node.get("mode", "normal") != "normal",
        properties=_properties(node, types),
        type=node.get("class").strip(),
        draws_by_index=node.get("draworder") == "index",
    )


def _with_group_settings(group: MapLayer, layer: MapLayer) -> MapLayer:
    red, green, blue = (round(outer * inner / 255) for outer, inner in zip(group.tint, layer.tint, strict=True))
    return replace(
        layer,
        tint=(red, green, blue),
        parallax=(group.parallax[0] * layer.parallax[0], group.parallax[1] * layer.parallax[1]),
        properties=group.properties | layer.properties,
        groups=(*group.groups, group.name),
        visible=group.visible and layer.visible,
        opacity=group.opacity * layer.opacity,
        offset=(group.offset[0] + layer.offset[0], group.offset[1] + layer.offset[1]),
    )
