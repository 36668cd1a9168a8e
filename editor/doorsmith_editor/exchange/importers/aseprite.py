"""Reading the first frame of an Aseprite file, with its visible layers flattened."""

import struct
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.io.media import MAX_IMAGE_PIXELS

SUFFIXES = (".ase", ".aseprite")

Pixels = NDArray[np.uint8]
_OLD_PALETTE = 0x0004
_OLDEST_PALETTE = 0x0011
_LAYER = 0x2004
_CEL = 0x2005
_PALETTE = 0x2019
_TILESET = 0x2023
_VISIBLE = 1
_BACKGROUND = 8
_REFERENCE = 64
_RAW = 0
_COMPRESSED = 2
_TILEMAP = 3
_PIXEL_BUDGET = 2 * MAX_IMAGE_PIXELS
"""The limit for all layers together, since a small file can decompress to a huge image."""


@dataclass(frozen=True)
class FlattenedSprite:
    pixels: Image.Image
    blended: list[str]
    """The layers that have a blend mode, which were drawn as normal ones."""


def flatten(data: bytes, file: str) -> FlattenedSprite:
    """Decode and flatten the first frame. Raises `InputError`."""
    try:
        return _Sprite(data).flattened()
    except _UnsupportedError as error:
        cause = str(error)
    except (struct.error, zlib.error, ValueError, LookupError):
        cause = "this Aseprite file is damaged or cut short"
    raise InputError(Problem("bad-image", file, "", cause))


class _UnsupportedError(Exception):
    pass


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


@dataclass(frozen=True)
class _Layer:
    name: str
    shown: bool
    background: bool
    opacity: float
    blend: int
    tileset: int | None


class _Sprite:
    def __init__(self, data: bytes) -> None:
        if data[4:6] != b"\xe0\xa5":
            raise _UnsupportedError("this is not an Aseprite file")
        reader = _ByteReader(memoryview(data))
        width, height, depth, self._flags, self._clear_index = reader.take("8xHHHI10xB99x")
        length, magic = reader.take("IH10x")
        if magic != 0xF1FA or depth not in (8, 16, 32) or not width * height:
            raise ValueError(magic)
        if width * height > MAX_IMAGE_PIXELS:
            raise _UnsupportedError("an image can have at most 8192 × 8192 pixels")
        self._size = (width, height)
        self._pixel_bytes = depth // 8
        self._budget = _PIXEL_BUDGET
        self._chunks: dict[int, list[_ByteReader]] = {}
        frame = _ByteReader(reader.part(length - 16))
        while frame.rest:
            length, kind = frame.take("IH")
            self._chunks.setdefault(kind, []).append(_ByteReader(frame.part(length - 6)))
        self._palette = self._read_palette()
        self._tilesets = dict(map(self._read_tileset, self._chunks.get(_TILESET, ())))

    def flattened(self) -> FlattenedSprite:
        layers = self._read_layers()
        picture = Image.new("RGBA", self._size)
        blended = []
        cels = [(cel.take("HhhBHh5x"), cel) for cel in self._chunks.get(_CEL, ())]
        # A cel's z-index moves it so many layers up or down.
        cels.sort(key=lambda each: (each[0][0] + each[0][5], each[0][5]))
        for (index, x, y, opacity, kind, _), cel in cels:
            if not (layer := layers[index]).shown or kind not in (_RAW, _COMPRESSED, _TILEMAP):
                continue
            pixels = self._to_rgba(self._cel_pixels(cel, kind, layer), layer.background)
            faded = np.rint(np.arange(256) * layer.opacity * opacity / 255).astype(np.uint8)
            pixels[..., 3] = faded[pixels[..., 3]]
            if (inside := pixels[max(0, -y) :, max(0, -x) :]).size:
                picture.alpha_composite(Image.fromarray(inside), (max(0, x), max(0, y)))
            if layer.blend:
                blended.append(layer.name)
        return FlattenedSprite(picture, blended)

    def _read_layers(self) -> list[_Layer]:
        layers = list[_Layer]()
        groups = list[_Layer]()
        for chunk in self._chunks.get(_LAYER, ()):
            flags, kind, level, blend, opacity = chunk.take("HHH4xHB3x")
            name = chunk.text()
            groups = groups[:level]
            shown = flags & (_VISIBLE | _REFERENCE) == _VISIBLE and (not groups or groups[-1].shown)
            has_opacity = self._flags & (2 if kind == 1 else 1)
            share = (opacity / 255 if has_opacity else 1) * (groups[-1].opacity if groups else 1)
            tileset = chunk.take("I")[0] if kind == 2 else None
            layers.append(_Layer(name, shown, bool(flags & _BACKGROUND), share, blend, tileset))
            groups.append(layers[-1])
        return layers

    def _read_palette(self) -> Pixels:
        palette = np.zeros((256, 4), np.uint8)
        for kind, brightest in ((_OLDEST_PALETTE, 63), (_OLD_PALETTE, 255)):
            for chunk in self._chunks.get(kind, ()) if _PALETTE not in self._chunks else ():
                index = 0
                for _ in range(*chunk.take("H")):
                    skip, count = chunk.take("BB")
                    index += skip
                    for _ in range(count or 256):
                        palette[index] = *(min(255, part * 255 // brightest) for part in chunk.take("BBB")), 255
                        index += 1
        for chunk in self._chunks.get(_PALETTE, ()):
            first, last = chunk.take("4xII8x")
            for index in range(first, min(last, 255) + 1):
                flags, *palette[index] = chunk.take("HBBBB")
                if flags & 1:
                    chunk.text()
        return palette

    def _read_tileset(self, chunk: _ByteReader) -> tuple[int, Pixels]:
        number, flags, count, width, height = chunk.take("IIIHH16x")
        name = chunk.text()
        if not flags & 2:
            raise _UnsupportedError(f"its tileset {name!r} is kept in another file; export the image as a PNG")
        chunk.part(12 if flags & 1 else 4)
        self._charge_pixels(count * width * height)
        return number, _inflated(chunk.rest, count, height, width, self._pixel_bytes)

    def _cel_pixels(self, cel: _ByteReader, kind: int, layer: _Layer) -> Pixels:
        width, height = cel.take("HH")
        if not width * height:
            raise ValueError(width)
        self._charge_pixels(width * height)
        shape = height, width, self._pixel_bytes
        if kind == _RAW:
            return np.frombuffer(cel.part(width * height * self._pixel_bytes), np.uint8).reshape(shape)
        if kind == _COMPRESSED:
            return _inflated(cel.rest, *shape)
        bits, id_mask, flip_x, flip_y, flip_d = cel.take("HIIII10x")
        if layer.tileset is None or bits not in (8, 16, 32):
            raise ValueError(bits)
        sheet = self._tilesets[layer.tileset]
        self._charge_pixels(width * height * sheet.shape[1] * sheet.shape[2])
        codes = _inflated(cel.rest, height, width * bits // 8).view(f"<u{bits // 8}").astype(np.uint32)
        tiles = sheet[codes & id_mask]
        if (turned := codes & flip_d != 0).any():
            tiles[turned] = tiles[turned].swapaxes(1, 2)
        for mask, axis in ((flip_x, 2), (flip_y, 1)):
            tiles[codes & mask != 0] = np.flip(tiles[codes & mask != 0], axis)
        joined: Pixels = tiles.swapaxes(1, 2).reshape(height * sheet.shape[1], width * sheet.shape[2], -1)
        return joined

    def _to_rgba(self, pixels: Pixels, background: bool) -> Pixels:
        if self._pixel_bytes > 1:
            return pixels.take([0, 1, 2, 3] if self._pixel_bytes == 4 else [0, 0, 0, 1], axis=2)
        palette = self._palette.copy()
        if not background:
            palette[self._clear_index] = 0
        return palette[pixels[..., 0]]

    def _charge_pixels(self, pixels: int) -> None:
        self._budget -= pixels
        if self._budget < 0 or pixels > MAX_IMAGE_PIXELS:
            raise _UnsupportedError("its layers hold too many pixels; export the image as a PNG")


def _inflated(data: memoryview, *shape: int) -> Pixels:
    length = max(1, int(np.prod(shape)))  # zlib takes a limit of 0 for none
    return np.frombuffer(zlib.decompressobj().decompress(data, length), np.uint8).reshape(shape)
