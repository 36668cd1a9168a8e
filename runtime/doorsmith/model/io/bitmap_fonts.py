"""Bitmap fonts: BMFont's text, XML and binary files."""

import json
import posixpath
import re
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from doorsmith.core.problems import InputError, Problem

BMFONT_SUFFIX = ".fnt"
_MAX_BYTES = 16 << 20
_MAX_PIXELS = 1024
_ATTRIBUTE = re.compile(r"""\b(\w+)=(?:"([^"]*)"|'([^']*)'|([^\s/>]\S*))""")
_CHAR_FIELDS = ("id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page")
_KERNING_FIELDS = ("first", "second", "amount")

_Record = tuple[str, str, dict[str, str]]
"""Where in the file it is, its tag, and its attributes."""


class Glyph(NamedTuple):
    """A letter's rectangle in its page, the offset at which that is drawn, and the step to the next letter."""

    x: int
    y: int
    width: int
    height: int
    left: int
    top: int
    advance: int
    page: int


@dataclass(eq=False)
class BitmapFont:
    line_height: int = 0
    pages: dict[int, str] = field(default_factory=dict)
    """The images' paths in the project."""
    glyphs: dict[str, Glyph] = field(default_factory=dict)
    kerning: dict[str, int] = field(default_factory=dict)
    """By pair of letters."""


def is_bmfont(path: str) -> bool:
    return path.lower().endswith(BMFONT_SUFFIX)


@lru_cache(maxsize=8)
def read_bmfont(data: bytes, path: str) -> BitmapFont:
    """The result is shared, so it must not be changed. Raises `InputError`."""
    if len(data) > _MAX_BYTES:
        raise _error(path, "", f"a BMFont file can have at most {_MAX_BYTES >> 20} MB")
    font = BitmapFont()
    for place, tag, values in _binary_records(data, path) if data.startswith(b"BMF") else _text_records(data):
        try:
            _add_record(font, tag, values, posixpath.dirname(path))
        except KeyError as error:
            raise _error(path, place, f"this {tag} has no {error.args[0]}") from None
        except ValueError as error:
            raise _error(path, place, str(error)) from None
    if not (font.line_height and font.glyphs):
        raise _error(path, "", "this is not a whole BMFont file: it has no lineHeight, or no letters")
    for letter, glyph in font.glyphs.items():
        if glyph.page not in font.pages:
            raise _error(path, "", f"the letter {letter!r} is on page {glyph.page}, which the file does not name")
    return font


def font_pages(paths: Iterable[str], read: Callable[[str], bytes]) -> set[str]:
    """The images that the BMFont files among `paths` name. One that cannot be read is left to the checks."""
    pages: set[str] = set()
    for path in filter(is_bmfont, paths):
        with suppress(InputError):
            pages.update(read_bmfont(read(path), path).pages.values())
    return pages


def _add_record(font: BitmapFont, tag: str, values: dict[str, str], folder: str) -> None:
    if tag == "common":
        if values.get("packed") == "1":
            raise ValueError("letters packed into separate colour channels are not supported; export it without that")
        font.line_height = _number(values, "lineHeight", 1, _MAX_PIXELS)
    elif tag == "page":
        file = normalize("NFC", values["file"].replace("\\", "/"))
        font.pages[_number(values, "id", 0, 255)] = posixpath.normpath(posixpath.join(folder, file))
    elif tag == "char" and (letter := _letter(values, "id")):
        place = [_number(values, name, 0, 65_535) for name in ("x", "y")]
        size = [_number(values, name, 0, _MAX_PIXELS) for name in ("width", "height")]
        steps = [_number(values, name, -_MAX_PIXELS, _MAX_PIXELS) for name in ("xoffset", "yoffset", "xadvance")]
        font.glyphs[letter] = Glyph._make((*place, *size, *steps, _number({"page": "0"} | values, "page", 0, 255)))
    elif tag == "kerning":
        pair = _letter(values, "first") + _letter(values, "second")
        font.kerning[pair] = _number(values, "amount", -_MAX_PIXELS, _MAX_PIXELS)


def _letter(values: dict[str, str], name: str) -> str:
    """Empty for -1, which is BMFont's picture of a missing letter."""
    code = _number(values, name, -1, 0xFFFFFFFF)
    return chr(code) if 0 <= code <= 0x10FFFF else ""


def _number(values: dict[str, str], name: str, least: int, most: int) -> int:
    with suppress(ValueError, OverflowError):
        if least <= (number := round(float(values[name]))) <= most:  # some tools write fractions
            return number
    raise ValueError(f"{name} must be a number from {least} to {most}, not {values[name][:20]!r}")


def _text_records(data: bytes) -> Iterator[_Record]:
    """The XML form is not parsed as XML, since some tools write letter="<" in it."""
    text = data.decode(json.detect_encoding(data), "replace")  # a font's own name may be in any encoding
    is_xml = text.lstrip().startswith("<")
    line = 1
    for record in text.split("<") if is_xml else re.split(r"(?<=\n)|(?<=\r)(?!\n)", text):
        values = {name: double or single or bare for name, double, single, bare in _ATTRIBUTE.findall(record)}
        if is_xml and "file" in values:
            values["file"] = values["file"].replace("&apos;", "'").replace("&amp;", "&")
        if values:
            yield f"line {line}", record.split(maxsplit=1)[0], values
        line += record.count("\n")


def _binary_records(data: bytes, path: str) -> Iterator[_Record]:
    if data[3:4] != b"\3":
        raise _error(path, "", "only version 3 of BMFont's binary form is supported; export it again, or as text")
    at = 4
    try:
        while at < len(data):
            kind, size = struct.unpack_from("<BI", data, at)
            (block,) = struct.unpack_from(f"{size}s", data, at + 5)
            yield from ((f"byte {at}", tag, values) for tag, values in _block_records(kind, block))
            at += 5 + size
    except struct.error:
        raise _error(path, f"byte {at}", "this BMFont file is damaged or cut short") from None


def _block_records(kind: int, block: bytes) -> Iterator[tuple[str, dict[str, str]]]:
    if kind == 2:
        line_height, bits = struct.unpack_from("<H8xB", block)
        yield "common", {"lineHeight": str(line_height), "packed": str(int(bits != 0))}
    elif kind == 3:
        for index, name in enumerate(block.decode(errors="replace").rstrip("\0").split("\0")):
            yield "page", {"id": str(index), "file": name}
    elif kind in (4, 5):
        tag, layout, names = ("char", "<I4H3hBx", _CHAR_FIELDS) if kind == 4 else ("kerning", "<IIh", _KERNING_FIELDS)
        yield from ((tag, dict(zip(names, map(str, row), strict=True))) for row in struct.iter_unpack(layout, block))


def _error(path: str, place: str, message: str) -> InputError:
    return InputError(Problem("bad-font", path, place, message))
