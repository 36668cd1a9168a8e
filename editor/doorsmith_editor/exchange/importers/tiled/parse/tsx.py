"""Reading tilesets and templates and their images."""

from pathlib import Path

from doorsmith.core.files import read_bytes
from doorsmith_editor.exchange.importers.tiled.parse.custom_types import CustomTypes, with_class
from doorsmith_editor.exchange.importers.tiled.parse.document import (
    GID_BITS,
    GidTable,
    ImageFile,
    TileDefinition,
    TiledTileset,
    Vector,
)
from doorsmith_editor.exchange.importers.tiled.parse.grid_scaling import scaled_to_grid
from doorsmith_editor.exchange.importers.tiled.parse.json_nodes import read_nodes
from doorsmith_editor.exchange.importers.tiled.parse.layer_data import LayerDataError, decode_base64
from doorsmith_editor.exchange.importers.tiled.parse.project_files import find_custom_types
from doorsmith_editor.exchange.importers.tiled.parse.wang_sets import read_wang_sets
from doorsmith_editor.exchange.importers.tiled.parse.xml_nodes import XmlNode
from doorsmith_editor.exchange.importers.tiled.parse.xml_objects import (
    ObjectTemplate,
    read_kind,
    read_object,
    read_properties,
)

_MAX_TILE_SIDE = 4096
_ANCHORS: dict[str, Vector] = {
    "topleft": (0, 0),
    "top": (0.5, 0),
    "topright": (1, 0),
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "right": (1, 0.5),
    "bottomleft": (0, 1),
    "bottom": (0.5, 1),
    "bottomright": (1, 1),
}


class LinkedFiles:
    """The tilesets, templates and images that a map refers to, each read once."""

    def __init__(self) -> None:
        self._tilesets: dict[Path, TiledTileset] = {}
        self._templates: dict[Path, ObjectTemplate] = {}
        self._images: dict[Path, bytes] = {}
        self._scaled: dict[tuple[TiledTileset, tuple[int, int]], TiledTileset] = {}
        self._projects: dict[Path, CustomTypes] = {}
        self.types = CustomTypes()
        """Those of the project that the map being read is in."""

    def use_project_of(self, path: Path) -> None:
        if path.parent not in self._projects:
            self._projects[path.parent] = find_custom_types(path.parent)
        self.types = self._projects[path.parent]

    def on_grid(self, table: GidTable, cell: tuple[int, int]) -> GidTable:
        """The table for a map's tile layers, in which tilesets that are drawn at the grid's size are scaled to it."""
        for tileset in table.tilesets.values():
            if (tileset, cell) not in self._scaled:
                self._scaled[tileset, cell] = scaled_to_grid(tileset, cell)
        return GidTable({first: self._scaled[tileset, cell] for first, tileset in table.tilesets.items()})

    def gid_table(self, owner: XmlNode) -> GidTable:
        """The tilesets that a map or a template lists."""
        table = GidTable()
        for node in owner.all("tileset"):
            first = node.integer("firstgid", 1, 1, GID_BITS)
            # A tileset with no tiles takes up no ids, so the next may start where it does.
            if (earlier := table.tilesets.get(first)) and (earlier.image or earlier.tiles):
                raise node.error(f"two tilesets have the firstgid {first}")
            table.tilesets[first] = self._external(node) if "source" in node.attributes else self._tileset(node)
        return table

    def template(self, instance: XmlNode) -> ObjectTemplate | None:
        if not instance.get("template"):
            return None
        path = instance.linked_file("template")
        if path not in self._templates:
            root = read_nodes(path, "template")
            node = root.first("object")
            if node is None:
                raise root.error("this template has no <object>")
            self._templates[path] = ObjectTemplate(node, self.gid_table(root))
        return self._templates[path]

    def _external(self, node: XmlNode) -> TiledTileset:
        path = node.linked_file("source")
        key = path.resolve()
        if key not in self._tilesets:
            self._tilesets[key] = self._tileset(read_nodes(path, "tileset"))
        return self._tilesets[key]

    def _tileset(self, node: XmlNode) -> TiledTileset:
        image = self.image(node)
        # A collection's tiles have their own sizes, so its own may be missing or 0.
        width, height = (
            node.integer(side, None, 1, _MAX_TILE_SIDE) if image else 1 for side in ("tilewidth", "tileheight")
        )
        kind = node.get("class").strip()
        shift = node.first("tileoffset")
        x, y = (shift.integer(axis, 0, -_MAX_TILE_SIDE, _MAX_TILE_SIDE) if shift else 0 for axis in "xy")
        return TiledTileset(
            origin=node.origin,
            name=node.get("name").strip() or node.path.stem,
            tile_size=(width, height),
            margin=node.integer("margin", 0, 0),
            spacing=node.integer("spacing", 0, 0),
            columns=node.integer("columns", 0),
            offset=(x, y),
            anchor=_ANCHORS.get(node.get("objectalignment"), _ANCHORS["bottomleft"]),
            scales_to_grid=node.get("tilerendersize") == "grid",
            keeps_aspect=node.get("fillmode") == "preserve-aspect-fit",
            wang_sets=read_wang_sets(node),
            properties=self.types.filled(kind, with_class(kind, read_properties(node, self.types))),
            image=image,
            tiles={tile.integer("id", None, 0, GID_BITS): self._tile(tile) for tile in node.all("tile")},
        )

    def _tile(self, node: XmlNode) -> TileDefinition:
        x, y, width, height = (node.integer(name, 0, 0) for name in ("x", "y", "width", "height"))
        frames = [frame for animation in node.all("animation") for frame in animation.all("frame")]
        return TileDefinition(
            origin=node.origin,
            kind=read_kind(node),
            properties=self.types.filled(read_kind(node), read_properties(node, self.types)),
            image=self.image(node),
            crop=(x, y, width, height),
            frames=[
                (frame.integer("tileid", None, 0, GID_BITS), frame.integer("duration", 100, 0)) for frame in frames
            ],
            probability=node.number("probability", 1, 0),
            shapes=[
                read_object(shape, GidTable(), self.types)
                for group in node.all("objectgroup")
                for shape in group.all("object")
            ],
        )

    def image(self, owner: XmlNode) -> ImageFile | None:
        node = owner.first("image")
        if node is None:
            return None
        if (embedded := node.first("data")) and not node.get("source"):
            try:
                return ImageFile(str(node.path), decode_base64(embedded.text), node.colour("trans"))
            except LayerDataError as error:
                raise embedded.error(str(error)) from None
        path = node.linked_file("source")
        if path not in self._images:
            self._images[path] = read_bytes(path)
        return ImageFile(str(path), self._images[path], node.colour("trans"))
