"""XML elements that know their file and line, and read their attributes or say what is wrong with them."""

import json
import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from doorsmith.core.files import decode_text
from doorsmith.core.problems import InputError
from doorsmith_editor.exchange.importers.tiled.parse.document import SourcePosition

_CSV_TAG = b'<data encoding="csv">'
_MAX_DEPTH = 100
_MAX_MAGNITUDE = 1 << 24


@dataclass(slots=True)
class XmlNode:
    """An element, with typed attribute readers that raise `InputError` with its position."""

    path: Path
    line: int
    tag: str
    attributes: dict[str, str]
    children: list["XmlNode"] = field(default_factory=list)
    text: str = ""
    key_path: str = ""
    """Its path in a JSON file, which errors give in place of a line."""
    numbers: list[Any] | None = None
    """The tiles of a JSON layer or chunk."""

    @property
    def origin(self) -> SourcePosition:
        return SourcePosition(str(self.path), self.key_path or f"line {self.line}, <{self.tag}>")

    def error(self, message: str, code: str = "bad-map") -> InputError:
        return self.origin.error(message, code)

    def all(self, tag: str) -> list["XmlNode"]:
        return [child for child in self.children if child.tag == tag]

    def first(self, tag: str) -> "XmlNode | None":
        return next((child for child in self.children if child.tag == tag), None)

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default)

    def number(
        self, name: str, default: float | None = None, low: float = -_MAX_MAGNITUDE, high: float = _MAX_MAGNITUDE
    ) -> float:
        """An attribute, which is required unless there is a `default`."""
        text = self.attributes.get(name)
        if text is None and default is not None:
            return default
        if text and text.isdecimal() and low <= (plain := float(text)) <= high:
            return plain
        if not (text := (text or "").strip()):
            if default is None:
                raise self.error(f"{name} is missing")
            return default
        value = parse_number(text)
        if value is None:
            raise self.error(f"{name} is {text[:40]!r}, which is not a number")
        if not low <= value <= high:
            raise self.error(f"{name} is {text[:40]}, but must be from {low} to {high}")
        return value

    def integer(
        self, name: str, default: int | None = None, low: int = -_MAX_MAGNITUDE, high: int = _MAX_MAGNITUDE
    ) -> int:
        value = self.number(name, default, low, high)
        if value != int(value):
            raise self.error(f"{name} is {value}, which is not a whole number")
        return int(value)

    def boolean(self, name: str, default: bool) -> bool:
        if name not in self.attributes:
            return default
        text = self.get(name).strip().lower()
        if text not in ("", "0", "1", "false", "true"):
            raise self.error(f"{name} is {text[:40]!r}, but must be 0 or 1")
        return text in ("1", "true") if text else default

    def colour(self, name: str) -> tuple[int, int, int] | None:
        """Red, green and blue. Alpha, which Tiled writes first, is dropped."""
        text = self.get(name).strip()
        if not text:
            return None
        if not re.fullmatch(r"#?([0-9a-fA-F]{2}){3,4}", text):
            raise self.error(f"{name} is {text[:40]!r}, which is not a colour such as #ff00ff")
        red, green, blue = bytes.fromhex(text[-6:])
        return red, green, blue

    def linked_file(self, name: str) -> Path:
        """The existing file that an attribute names, relative to this element's own file."""
        text = self.get(name)
        if not text:
            raise self.error(f"{name} is missing")
        path = self.path.parent / text.replace("\\", "/")
        try:
            if path.is_file():
                return path
        except OSError as error:
            raise self.error(f"cannot read {text!r}: {error.strerror}", "file-access") from None
        raise self.error(f"there is no file {text!r} (looked for {path})", "missing-file")


def parse_number(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def parse_xml(data: bytes, path: Path, root_tag: str) -> XmlNode:
    """A file's root element. Raises `InputError`."""
    file = str(path)
    if not data.strip():
        raise SourcePosition(file, "").error("this file is empty")
    builder = _Builder(path)
    parser: Any = DefusedXMLParser(target=builder)
    builder.parser = parser.parser
    # Bypass ElementTree's slow handlers. defusedxml's guards are separate handlers, and stay in force.
    parser.parser.StartElementHandler = builder.start
    parser.parser.EndElementHandler = builder.end
    parser.parser.ordered_attributes = False
    parser.parser.buffer_size = 1 << 20  # a layer's text in a few pieces, and not in thousands
    try:
        # Windows tools save as UTF-16 and leave the declaration saying UTF-8. Otherwise the parser follows it.
        is_bytes = json.detect_encoding(data).startswith("utf-8")
        parser.feed(_without_tile_text(data, builder.tile_texts) if is_bytes else decode_text(data, file))
        parser.close()
    except ParseError as error:
        cause = f"this is not well-formed XML: {ErrorString(error.code)}"
        raise SourcePosition(file, f"line {error.position[0]}").error(cause, "bad-xml") from None
    except DefusedXmlException:
        raise SourcePosition(file, f"line {builder.parser.CurrentLineNumber}").error(
            "XML entities are not allowed", "bad-xml"
        ) from None
    except (LookupError, ValueError):
        raise SourcePosition(file, "line 1").error(
            "its encoding cannot be read; save it as UTF-8", "bad-encoding"
        ) from None
    if (root := builder.take_root()).tag != root_tag:
        raise root.error(f"this is not a Tiled {root_tag}, which starts with <{root_tag}>")
    return root


def _without_tile_text(data: bytes, texts: dict[int, str]) -> bytes:
    """Cut out the layers' long lists of numbers, which the parser is slow to read. Lines keep their numbers.

    Each goes in `texts`, by where its element starts in the result.
    """
    parts: list[bytes] = []
    start = length = 0
    while (tag := data.find(_CSV_TAG, start)) >= 0 and (end := data.find(b"<", tag + 1)) >= 0:
        body = data[tag + len(_CSV_TAG) : end]
        body = body.replace(b"\r\n", b"\n") if b"\r" in body else body
        if not body.isascii() or b"&" in body or b"\r" in body or not data.startswith(b"</data>", end):
            break
        texts[length + tag - start] = body.decode()
        parts.append(data[start : tag + len(_CSV_TAG)] + b"\n" * body.count(b"\n"))
        start, length = end, length + len(parts[-1])
    rest = b"".join([*parts, data[start:]])
    if b"<![CDATA[" in rest:  # what looked like an element may have been text
        texts.clear()
        return data
    return rest


class _Builder:
    """The parser's target."""

    def __init__(self, path: Path) -> None:
        self.parser: Any = None
        self.tile_texts: dict[int, str] = {}
        self._top = XmlNode(path, 0, "", {})
        self._open: list[tuple[XmlNode, list[str]]] = [(self._top, [])]

    def take_root(self) -> XmlNode:
        """The parser and its target refer to each other, so what they kept would last until a collection."""
        self.tile_texts.clear()
        return self._top.children.pop()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        node = XmlNode(self._top.path, self.parser.CurrentLineNumber, tag.rpartition("}")[2], attributes, [])
        if tag == "data":
            node.text = self.tile_texts.get(self.parser.CurrentByteIndex, "")
        if len(self._open) > _MAX_DEPTH:
            raise node.error(f"elements are nested more than {_MAX_DEPTH} deep")
        self._open[-1][0].children.append(node)
        self._open.append((node, []))

    def data(self, text: str) -> None:
        self._open[-1][1].append(text)

    def end(self, tag: str) -> None:
        node, texts = self._open.pop()
        if texts and not node.text:
            node.text = "".join(texts)
