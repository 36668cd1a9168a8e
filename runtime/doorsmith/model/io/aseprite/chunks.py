"""The structure of an Aseprite file: its frames, layers, cels and tags. No pixels are decoded here."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from doorsmith.core.problems import InputError, Problem

Pixels = NDArray[np.uint8]
MAX_FRAMES = 4096
_MAX_CHUNKS = 100_000
_MAX_PALETTE_ENTRIES = 200_000
_MAX_NESTING = 64
_OLD_PALETTES = {0x0004: 255, 0x0011: 63}
"""Their chunk types, and the brightest value of each."""
_LAYER, _CEL, _TAGS, _PALETTE, _TILESET = 0x2004, 0x2005, 0x2018, 0x2019, 0x2023
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64
_GROUP_LAYER, _TILEMAP_LAYER = 1, 2
_RAW_CEL, _LINKED_CEL, _COMPRESSED_CEL, _TILEMAP_CEL = range(4)
_LAYERS_HAVE_OPACITY, _GROUPS_BLEND = 1, 2


class UnsupportedError(Exception):
    """The file may be sound, but is not something that can be read. The message says why."""


@contextmanager
def errors_reported(file: str) -> Iterator[None]:
    """Turn a failure to read into an `InputError`."""
    try:
        yield
    except UnsupportedError as error:
        raise InputError(Problem("bad-image", file, "", str(error))) from None
    except (struct.error, zlib.error, ValueError, LookupError):
        raise InputError(Problem("bad-image", file, "", "this Aseprite file is damaged or cut short")) from None


@dataclass(eq=False)
class Layer:
    shown: bool
    """False if it is hidden, a reference layer, or in a hidden group."""
    background: bool
    opacity: int
    blend: int
    tileset: int | None
    group: int | None
    """The index of the group that it is blended into. None for the frame itself."""


class TileFormat(NamedTuple):
    """The bits in each cell of a tilemap, and the masks of its parts."""

    bits: int
    tile: int
    flip_x: int
    flip_y: int
    flip_d: int


class CelImage(NamedTuple):
    width: int
    height: int
    data: memoryview
    compressed: bool
    tiles: TileFormat | None = None


class Cel(NamedTuple):
    x: int
    y: int
    opacity: int
    z_index: int
    image: CelImage


class Tileset(NamedTuple):
    name: str
    tiles: int
    width: int
    height: int
    data: memoryview | None
    """None if it is kept in another file."""


class Tag(NamedTuple):
    name: str
    first: int
    last: int
    reverse: bool
    ping_pong: bool
    repeats: int
    """0 for no end. Each way of a ping-pong counts as one."""


@dataclass
class Frame:
    ms: int
    palette: Pixels
    cels: dict[int, Cel] = field(default_factory=dict)
    """By the index of their layer."""


class _ByteReader:
    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", self.part(struct.calcsize(f"<{layout}")))

    def part(self, length: int) -> memoryview:
        if not 0 <= length <= len(self.rest):
            raise ValueError(length)
        taken = self.rest[:length]
        self.rest = self.rest[length:]
        return taken

    def text(self) -> str:
        return bytes(self.part(*self.take("H"))).decode(errors="replace")


class AsepriteFile:
    def __init__(self, data: bytes) -> None:
        """Call it inside `errors_reported`."""
        if data[4:6] != b"\xe0\xa5":
            raise UnsupportedError("this is not an Aseprite file")
        reader = _ByteReader(memoryview(data))
        count, width, height, depth, self._flags, speed, self.clear_index = reader.take("6xHHHHIH8xB99x")
        if depth not in (8, 16, 32) or not count * width * height:
            raise ValueError(depth)
        if count > MAX_FRAMES:
            raise UnsupportedError(f"an Aseprite file can have at most {MAX_FRAMES} frames")
        self.size: tuple[int, int] = width, height
        self.pixel_bytes: int = depth // 8
        self.frames: list[Frame] = []
        self.layers: list[Layer] = []
        self.tilesets: dict[int, Tileset] = {}
        self.tags: list[Tag] = []
        self._ancestors: list[int] = []
        self._has_new_palette = False
        self._chunks = self._palette_entries = 0
        palette = np.zeros((256, 4), np.uint8)
        for _ in range(count):
            length, magic, ms = reader.take("IH2xH6x")
            if magic != 0xF1FA:
                raise ValueError(magic)
            self.frames.append(Frame(ms or speed, palette := palette.copy()))
            self._read_chunks(_ByteReader(reader.part(length - 16)))

    def _read_chunks(self, frame: _ByteReader) -> None:
        while frame.rest:
            self._chunks += 1
            if self._chunks > _MAX_CHUNKS or self._palette_entries > _MAX_PALETTE_ENTRIES:
                raise UnsupportedError("it has too many cels or palettes; split it, or export it as a PNG")
            length, kind = frame.take("IH")
            chunk = _ByteReader(frame.part(length - 6))
            if kind == _LAYER:
                self._read_layer(chunk)
            elif kind == _CEL:
                self._read_cel(chunk)
            elif kind == _TAGS:
                self._read_tags(chunk)
            elif kind == _TILESET:
                self._read_tileset(chunk)
            elif kind == _PALETTE and self.pixel_bytes == 1:
                self._read_palette(chunk)
            elif kind in _OLD_PALETTES and self.pixel_bytes == 1 and not self._has_new_palette:
                self._read_old_palette(chunk, _OLD_PALETTES[kind])

    def _read_layer(self, chunk: _ByteReader) -> None:
        flags, kind, level, blend, opacity = chunk.take("HHH4xHB3x")
        chunk.text()
        if level > _MAX_NESTING:
            raise UnsupportedError(f"its groups can be nested at most {_MAX_NESTING} deep")
        del self._ancestors[level:]
        parent = self._ancestors[-1] if self._ancestors else None
        self._ancestors.append(len(self.layers))
        self.layers.append(
            Layer(
                shown=flags & (_VISIBLE | _REFERENCE) == _VISIBLE and (parent is None or self.layers[parent].shown),
                background=bool(flags & _BACKGROUND),
                opacity=opacity if self._flags & _LAYERS_HAVE_OPACITY or kind == _GROUP_LAYER else 255,
                blend=blend,
                tileset=chunk.take("I")[0] if kind == _TILEMAP_LAYER else None,
                group=parent if self._flags & _GROUPS_BLEND else None,
            )
        )

    def _read_cel(self, chunk: _ByteReader) -> None:
        layer, x, y, opacity, kind, z_index = chunk.take("HhhBHh5x")
        if not self.layers[layer].shown:
            return
        if kind == _LINKED_CEL:
            linked = self.frames[chunk.take("H")[0]].cels.get(layer)
            image = linked and linked.image
        elif kind in (_RAW_CEL, _COMPRESSED_CEL, _TILEMAP_CEL):
            width, height = chunk.take("HH")
            tiles = TileFormat(*chunk.take("HIIII10x")) if kind == _TILEMAP_CEL else None
            image = CelImage(width, height, chunk.rest, kind != _RAW_CEL, tiles)
        else:
            raise UnsupportedError("it has a kind of cel that is not known; export it as a PNG")
        if image and image.width and image.height:
            self.frames[-1].cels[layer] = Cel(x, y, opacity, z_index, image)

    def _read_tags(self, chunk: _ByteReader) -> None:
        for _ in range(*chunk.take("H8x")):
            first, last, direction, repeats = chunk.take("HHBH10x")
            self.tags.append(Tag(chunk.text(), first, last, direction in (1, 3), direction in (2, 3), repeats))
            if len(self.tags) > MAX_FRAMES:
                raise UnsupportedError(f"an Aseprite file can have at most {MAX_FRAMES} tags")

    def _read_tileset(self, chunk: _ByteReader) -> None:
        number, flags, count, width, height = chunk.take("IIIHH16x")
        name = chunk.text()
        if is_here := flags & 2:
            chunk.part(12 if flags & 1 else 4)
        self.tilesets[number] = Tileset(name, count, width, height, chunk.rest if is_here else None)

    def _read_palette(self, chunk: _ByteReader) -> None:
        self._has_new_palette = True
        first, last = chunk.take("4xII8x")
        for index in range(first, min(last, 255) + 1):
            self._palette_entries += 1
            flags, *self.frames[-1].palette[index] = chunk.take("HBBBB")
            if flags & 1:
                chunk.text()

    def _read_old_palette(self, chunk: _ByteReader, brightest: int) -> None:
        index = 0
        for _ in range(*chunk.take("H")):
            skip, count = chunk.take("BB")
            index += skip
            for _ in range(count or 256):
                self._palette_entries += 1
                self.frames[-1].palette[index] = *(min(255, x * 255 // brightest) for x in chunk.take("BBB")), 255
                index += 1
