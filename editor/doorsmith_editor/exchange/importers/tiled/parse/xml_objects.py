"""Reading properties and objects, which maps, tilesets and templates all hold."""

from dataclasses import dataclass, replace

from doorsmith_editor.exchange.importers.common.source import Reference, Value
from doorsmith_editor.exchange.importers.tiled.parse.custom_types import CustomTypes, overlaid
from doorsmith_editor.exchange.importers.tiled.parse.document import GidTable, MapObject, Properties, Shape, Vector
from doorsmith_editor.exchange.importers.tiled.parse.xml_nodes import XmlNode, parse_number

_SHAPES: tuple[Shape, ...] = ("ellipse", "capsule", "point", "polygon", "polyline", "text")
_MAX_COORDINATE = 1 << 24
_PLAIN_ATTRIBUTES = {"id", "name", "type", "class", "gid", "x", "y", "width", "height"}


@dataclass
class ObjectTemplate:
    """A parsed template file, with the tilesets that its object uses."""

    node: XmlNode
    gid_table: GidTable


def read_kind(node: XmlNode) -> str:
    """Tiled 1.9 wrote `class` where the versions before and after it write `type`."""
    return (node.get("type") or node.get("class")).strip()


def read_properties(owner: XmlNode, types: CustomTypes) -> Properties:
    if not owner.children:
        return {}
    return {
        node.get("name"): _value(node, types) for group in owner.all("properties") for node in group.all("property")
    }


def read_object(
    node: XmlNode, gid_table: GidTable, types: CustomTypes, template: ObjectTemplate | None = None
) -> MapObject:
    """An object. What it sets itself wins over its template, that over its tile, and that over its class."""
    if not (node.children or template or types.defaults) and (plain := _plain_object(node.attributes, gid_table)):
        return plain
    properties = read_properties(node, types)
    kind = read_kind(node)
    outline = _outline(node)
    if template:
        if "gid" not in node.attributes:
            gid_table = template.gid_table
        properties = overlaid(read_properties(template.node, types), properties)
        kind = kind or read_kind(template.node)
        outline = outline or _outline(template.node)
        node = replace(node, attributes=template.node.attributes | node.attributes)
    gid = node.integer("gid", 0, 0, 0xFFFF_FFFF)
    if kind in types.defaults:
        tile = found[0].tiles.get(found[1]) if gid and (found := gid_table.find(gid)) else None
        properties = types.filled(kind, overlaid(tile.properties, properties) if tile else properties)
    shape, detail = outline or ("rectangle", node)
    return MapObject(
        id=node.integer("id", 0, 0, 1 << 31),
        name=node.get("name").strip(),
        kind=kind,
        position=(node.number("x", 0), node.number("y", 0)),
        size=(node.number("width", 0), node.number("height", 0)),
        rotation=node.number("rotation", 0),
        visible=node.boolean("visible", True),
        opacity=node.number("opacity", 1, 0, 1),
        shape=shape,
        points=_points(detail) if shape in ("polygon", "polyline") else [],
        text=detail.text if shape == "text" else "",
        gid=gid,
        gid_table=gid_table,
        properties=properties,
    )


def _plain_object(attributes: dict[str, str], gid_table: GidTable) -> MapObject | None:
    """A quick way for the rectangles and tiles that maps have thousands of. None for any other, or a faulty one."""
    if not attributes.keys() <= _PLAIN_ATTRIBUTES:
        return None
    get = attributes.get
    try:
        number, gid = int(get("id", 0)), int(get("gid", 0))
        x, y, width, height = float(get("x", 0)), float(get("y", 0)), float(get("width", 0)), float(get("height", 0))
    except ValueError:
        return None
    if not (
        abs(x) + abs(y) + abs(width) + abs(height) <= _MAX_COORDINATE and 0 <= number <= 1 << 31 and gid >> 32 == 0
    ):
        return None
    name, kind = get("name", "").strip(), (get("type") or get("class", "")).strip()
    return MapObject(number, name, kind, (x, y), (width, height), 0, True, 1, "rectangle", [], "", gid, gid_table, {})


def _outline(node: XmlNode) -> tuple[Shape, XmlNode] | None:
    if not node.children:
        return None
    return next(((shape, child) for shape in _SHAPES if (child := node.first(shape))), None)


def _points(node: XmlNode) -> list[Vector]:
    points = []
    for pair in node.get("points").split():
        left, _, right = pair.partition(",")
        x, y = parse_number(left), parse_number(right)
        if x is None or y is None or max(abs(x), abs(y)) > _MAX_COORDINATE:
            raise node.error(f"{pair[:40]!r} is not a point such as 16,-8")
        points.append((x, y))
    return points


def _value(node: XmlNode, types: CustomTypes) -> Value:
    match node.get("type"):
        case "int":
            return node.integer("value", 0, -(1 << 53), 1 << 53)
        case "float":
            return node.number("value", 0.0, -1e308, 1e308)
        case "bool":
            return node.boolean("value", False)
        case "object":
            return Reference(str(number)) if (number := node.integer("value", 0, 0, 1 << 31)) else None
        case "class":
            return types.filled(node.get("propertytype"), read_properties(node, types))
        case "list":
            return [_value(item, types) for item in node.all("item")]
        case _:
            return node.get("value", node.text)  # text of several lines is the element's content
