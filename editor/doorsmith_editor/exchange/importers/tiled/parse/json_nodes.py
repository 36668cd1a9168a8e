"""Tiled's JSON files as the elements of its XML files, so that one reader serves both."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from doorsmith.core.files import decode_text, read_bytes
from doorsmith.model.io.json_reader import parse_json_text
from doorsmith_editor.exchange.importers.tiled.parse.document import SourcePosition
from doorsmith_editor.exchange.importers.tiled.parse.xml_nodes import XmlNode, parse_xml

Data = dict[str, Any]
_LAYER_TAGS = {"tilelayer": "layer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_IDENTIFYING_KEYS = {"map": ("layers",), "tileset": ("image", "tiles", "tilewidth"), "template": ("object",)}
_JSON_SUFFIXES = (".tmj", ".tsj", ".tj", ".json")
_PLAIN_TYPES = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}


def read_nodes(path: Path, root_tag: str) -> XmlNode:
    """A map, a tileset or a template, in whichever syntax its content has. Raises `InputError`."""
    data = read_bytes(path)
    first = data[:4096].decode(json.detect_encoding(data), errors="replace").lstrip()[:1]
    if first in ("<", "") or (first not in "{[" and path.suffix.lower() not in _JSON_SUFFIXES):
        return parse_xml(data, path, root_tag)
    root = parse_json(data, path)
    if root.get("type", root_tag) != root_tag or not any(key in root for key in _IDENTIFYING_KEYS[root_tag]):
        raise SourcePosition(str(path), "").error(f"this is not a Tiled {root_tag}")
    try:
        return _JsonToXml(path).root(root_tag, root)
    except RecursionError:
        raise SourcePosition(str(path), "").error("this is nested too deeply") from None


def parse_json(data: bytes, path: Path) -> Data:
    """Parse a file that holds a JSON object. Raises `InputError`."""
    file = str(path)
    root = parse_json_text(decode_text(data, file), file)
    if not isinstance(root, dict):
        raise SourcePosition(file, "").error("this is not a Tiled file, which is a JSON object")
    return root


def plain_node(path: Path, tag: str, data: Data, where: str) -> XmlNode:
    """An element whose attributes are the object's numbers, texts and switches."""
    attributes = {key: str(value) for key, value in data.items() if isinstance(value, str | int | float)}
    return XmlNode(path, 0, tag, attributes, key_path=where or "top level")


def members(owner: XmlNode, data: Data, key: str) -> Iterator[tuple[Data, str]]:
    """The objects in a list, each with its key path."""
    found = data.get(key) or []
    where = f"{owner.key_path}.{key}".removeprefix("top level.")
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise owner.error(f"{key} must be a list of objects")
    return ((each, f"{where}[{index}]") for index, each in enumerate(found))


def node_with_properties(path: Path, data: Data, where: str) -> XmlNode:
    """Like `plain_node`, with the object's `properties` as its children. Raises `InputError`."""
    try:
        return _JsonToXml(path).node("class", data, where)
    except RecursionError:
        raise SourcePosition(str(path), where).error("this is nested too deeply") from None


class _JsonToXml:
    def __init__(self, path: Path) -> None:
        self._path = path

    def root(self, tag: str, data: Data) -> XmlNode:
        if tag == "tileset":
            return self._tileset(data, "")
        node = self.node(tag, data, "")
        if tag == "map":
            node.children += [self._tileset(*each) for each in members(node, data, "tilesets")]
            node.children += self._layers(node, data)
            return node
        if isinstance(tileset := data.get("tileset"), dict):
            node.children.append(self._tileset(tileset, "tileset"))
        if isinstance(one := data.get("object"), dict):
            node.children.append(self._object(one, "object"))
        return node

    def node(self, tag: str, data: Data, where: str) -> XmlNode:
        node = plain_node(self._path, tag, data, where)
        if found := data.get("properties"):
            if isinstance(found, dict):  # as before Tiled 1.2
                types = data["propertytypes"] if isinstance(data.get("propertytypes"), dict) else {}
                data = {"properties": [{"name": k, "value": v, "type": types.get(k)} for k, v in found.items()]}
            node.children.append(
                self._group(
                    "properties", [self._value("property", *each) for each in members(node, data, "properties")]
                )
            )
        return node

    def _group(self, tag: str, children: list[XmlNode]) -> XmlNode:
        return XmlNode(self._path, 0, tag, {}, children)

    def _value(self, tag: str, data: Data, where: str) -> XmlNode:
        value = data.get("value")
        # The members of a class come with no types but JSON's own.
        kind = data.get("type") or _PLAIN_TYPES.get(type(value), "string")
        node = plain_node(self._path, tag, data | {"type": kind}, where)
        if "propertyType" in node.attributes:  # as a project spells it
            node.attributes["propertytype"] = node.attributes["propertyType"]
        if isinstance(value, dict):
            inner = [self._value("property", {"name": name, "value": each}, where) for name, each in value.items()]
            node.children.append(self._group("properties", inner))
        elif isinstance(value, list):
            items = (each if isinstance(each, dict) and "value" in each else {"value": each} for each in value)
            node.children += [self._value("item", each, where) for each in items]
        return node

    def _layers(self, owner: XmlNode, parent: Data) -> Iterator[XmlNode]:
        for data, where in members(owner, parent, "layers"):
            node = self.node(_LAYER_TAGS.get(str(data.get("type")), ""), data, where)
            if not node.tag:
                raise node.error(f"its type must be one of {', '.join(_LAYER_TAGS)}")
            if node.tag == "layer":
                node.children.append(tiles := self._tiles("data", data, where))
                tiles.children += [self._tiles("chunk", *each) for each in members(node, data, "chunks")]
            node.children += [self._object(*each) for each in members(node, data, "objects")]
            node.children += [*self._layers(node, data), *self._image(data, where)]
            yield node

    def _tiles(self, tag: str, data: Data, where: str) -> XmlNode:
        node = plain_node(self._path, tag, data, where)
        node.text = node.attributes.pop("data", "")
        node.numbers = data["data"] if isinstance(data.get("data"), list) else None
        return node

    def _object(self, data: Data, where: str) -> XmlNode:
        node = self.node("object", data, where)
        for shape in ("ellipse", "capsule", "point", "polygon", "polyline", "text"):
            if detail := data.get(shape):
                node.children.append(child := plain_node(self._path, shape, {}, where))
                if shape.startswith("poly"):
                    points = (point for point, _ in members(node, data, shape))
                    child.attributes["points"] = " ".join(f"{each.get('x')},{each.get('y')}" for each in points)
                elif isinstance(detail, dict):
                    child.text = str(detail.get("text", ""))
        return node

    def _image(self, data: Data, where: str) -> list[XmlNode]:
        parts = {"source": data.get("image"), "trans": data.get("transparentcolor")}
        return [plain_node(self._path, "image", parts, where)] if parts["source"] else []

    def _tileset(self, data: Data, where: str) -> XmlNode:
        node = self.node("tileset", data, where)
        node.children += self._image(data, where)
        if isinstance(shift := data.get("tileoffset"), dict):
            node.children.append(plain_node(self._path, "tileoffset", shift, where))
        if isinstance(data.get("tiles"), dict) or "tileproperties" in data:
            data = data | {"tiles": _old_tiles(node, data)}
        node.children += [self._tile(*each) for each in members(node, data, "tiles")]
        node.children.append(self._group("terraintypes", self._all("terrain", node, data, "terrains")))
        node.children.append(self._group("wangsets", [self._wang_set(*x) for x in members(node, data, "wangsets")]))
        return node

    def _tile(self, data: Data, where: str) -> XmlNode:
        node = self.node("tile", data | {"terrain": _joined(data.get("terrain"))}, where)
        node.children += self._image(data, where)
        node.children.append(self._group("animation", self._all("frame", node, data, "animation")))
        if isinstance(shapes := data.get("objectgroup"), dict):
            node.children.append(
                self._group("objectgroup", [self._object(*x) for x in members(node, shapes, "objects")])
            )
        return node

    def _wang_set(self, data: Data, where: str) -> XmlNode:
        node = self.node("wangset", data, where)
        for key in ("colors", "cornercolors", "edgecolors"):
            node.children += self._all(f"wang{key.removesuffix('s')}", node, data, key)
        for tile, place in members(node, data, "wangtiles"):
            node.children.append(self.node("wangtile", tile | {"wangid": _joined(tile.get("wangid"))}, place))
        return node

    def _all(self, tag: str, owner: XmlNode, data: Data, key: str) -> list[XmlNode]:
        return [self.node(tag, *each) for each in members(owner, data, key)]


def _joined(numbers: object) -> str | None:
    return ",".join(map(str, numbers)) if isinstance(numbers, list) else None


def _old_tiles(owner: XmlNode, data: Data) -> list[Data]:
    """Before Tiled 1.2, tiles and their properties were in separate objects, keyed by id."""
    tiles, values, types = (data.get(key) or {} for key in ("tiles", "tileproperties", "tilepropertytypes"))
    if not all(isinstance(x, dict) and all(isinstance(y, dict) for y in x.values()) for x in (tiles, values, types)):
        raise owner.error("tiles and tileproperties must hold an object for each tile")
    return [
        tiles.get(key, {}) | {"id": key, "properties": values.get(key), "propertytypes": types.get(key)}
        for key in tiles | values
    ]
