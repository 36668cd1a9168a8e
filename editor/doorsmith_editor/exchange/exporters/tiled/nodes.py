"""Writing Tiled's XML."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

VERSION = "1.8"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TYPES = {bool: "bool", int: "int", float: "float"}


class Property(NamedTuple):
    """A value whose type in Tiled does not follow from its type in Python."""

    type: str
    value: object


def node(parent: Element | None, tag: str, **attributes: object) -> Element:
    """Attributes that are None are left out."""
    texts = {key: _text(value) for key, value in attributes.items() if value is not None}
    return Element(tag, texts) if parent is None else SubElement(parent, tag, texts)


def add_properties(parent: Element, values: Mapping[str, object]) -> None:
    """Lists and objects become JSON text. Values that are None are left out."""
    if present := {name: value for name, value in values.items() if value is not None}:
        holder = node(parent, "properties")
        for name, given in present.items():
            kind, value = given if isinstance(given, Property) else (_type_of(given), given)
            node(holder, "property", name=name, type=kind, value=value)


def add_outline(parent: Element, points: Sequence[tuple[float, float]]) -> None:
    """Two points are a line."""
    text = " ".join(",".join(_text(round(float(each), 5)) for each in point) for point in points)
    node(parent, "polygon" if len(points) > 2 else "polyline", points=text)


def encode(root: Element) -> bytes:
    indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.encode()


def _type_of(value: object) -> str | None:
    return "float" if isinstance(value, int) and abs(value) >= 1 << 31 else _TYPES.get(type(value))


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return _NOT_XML.sub("\ufffd", value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
