"""Flattening an Aseprite file's visible layers into pictures."""

import zlib
from collections.abc import Sequence
from math import prod

import numpy as np
from PIL import Image

from doorsmith.model.io.aseprite import blending
from doorsmith.model.io.aseprite.chunks import AsepriteFile, CelImage, Frame, Layer, Pixels, UnsupportedError
from doorsmith.model.io.media import MAX_IMAGE_PIXELS

_PIXEL_BUDGET = 2 * MAX_IMAGE_PIXELS
"""The limit for all cels together, since a small file can decompress to a huge image."""
_COST_OF_BLENDING = 8
_COST_OF_A_PICTURE = 2048
"""In pixels, however small it is."""


class FrameDrawer:
    """Use it inside `errors_reported`."""

    def __init__(self, file: AsepriteFile, frames: Sequence[Frame]) -> None:
        """Refuses at once if drawing these frames would take too long."""
        self._file = file
        self._tiles: dict[int | None, Pixels] = {}
        if prod(file.size) > MAX_IMAGE_PIXELS:
            raise UnsupportedError("an image can have at most 8192 × 8192 pixels")
        cost = sum(each.tiles * each.width * each.height for each in file.tilesets.values())
        for frame in frames:
            for index in (index for members in self._drawing_order(frame).values() for index in members):
                layer = file.layers[index]
                pixels = self._pixel_count(frame.cels[index].image, layer) if index in frame.cels else prod(file.size)
                cost += (pixels + _COST_OF_A_PICTURE) * (_COST_OF_BLENDING if layer.blend else 1)
                if cost > _PIXEL_BUDGET or pixels > MAX_IMAGE_PIXELS:
                    raise UnsupportedError("its layers hold too many pixels; split it, or export it as a PNG")

    def draw(self, frame: Frame) -> Image.Image:
        return self._draw_group(frame, self._drawing_order(frame), None)

    def _drawing_order(self, frame: Frame) -> dict[int | None, list[int]]:
        """The layers that have something in this frame, by their group, from the bottom."""
        depths = {index: cel.z_index for index, cel in frame.cels.items()}
        for index in frame.cels:
            group = self._file.layers[index].group
            while group is not None and group not in depths:
                depths[group] = 0
                group = self._file.layers[group].group
        order: dict[int | None, list[int]] = {}
        # A cel's z-index moves it so many layers up or down.
        for index in sorted(depths, key=lambda index: (index + depths[index], depths[index])):
            order.setdefault(self._file.layers[index].group, []).append(index)
        return order

    def _draw_group(self, frame: Frame, order: dict[int | None, list[int]], group: int | None) -> Image.Image:
        picture = Image.new("RGBA", self._file.size)
        for index in order.get(group, ()):
            layer = self._file.layers[index]
            if cel := frame.cels.get(index):
                pixels = self._to_rgba(self._decode(cel.image, layer), frame, layer)
                self._paint(picture, pixels, cel.x, cel.y, layer.opacity * cel.opacity / 255, layer.blend)
            else:
                self._paint(picture, np.array(self._draw_group(frame, order, index)), 0, 0, layer.opacity, layer.blend)
        return picture

    def _paint(self, picture: Image.Image, pixels: Pixels, x: int, y: int, opacity: float, mode: int) -> None:
        pixels = pixels[max(0, -y) : max(0, picture.height - y), max(0, -x) : max(0, picture.width - x)]
        if not pixels.size:
            return
        x, y = max(0, x), max(0, y)
        if opacity < 255:
            pixels[..., 3] = np.rint(np.arange(256) * opacity / 255).astype(np.uint8)[pixels[..., 3]]
        if mode != blending.NORMAL and not (self._file.pixel_bytes == 2 and mode in blending.COLOUR_MODES):
            if mode not in blending.MODES:
                raise UnsupportedError("it has a blend mode that is not known; export it as a PNG")
            back = np.asarray(picture.crop((x, y, x + pixels.shape[1], y + pixels.shape[0])))
            for rows in (slice(top, top + 256) for top in range(0, len(pixels), 256)):  # to bound the memory
                pixels[rows] = blending.blended(back[rows], pixels[rows], mode)
        picture.alpha_composite(Image.fromarray(pixels), (x, y))

    def _pixel_count(self, image: CelImage, layer: Layer) -> int:
        if image.tiles is None:
            return image.width * image.height
        if layer.tileset is None or image.tiles.bits not in (8, 16, 32):
            raise ValueError(image.tiles)
        tileset = self._file.tilesets[layer.tileset]
        return image.width * image.height * max(1, tileset.width * tileset.height)

    def _decode(self, image: CelImage, layer: Layer) -> Pixels:
        shape = image.height, image.width, self._file.pixel_bytes
        if not image.compressed:
            return np.frombuffer(image.data[: prod(shape)], np.uint8).reshape(shape)
        if (form := image.tiles) is None:
            return _inflated(image.data, *shape)
        sheet = self._tileset(layer)
        cells = _inflated(image.data, image.height, image.width * form.bits // 8)
        codes = cells.view(f"<u{form.bits // 8}").astype(np.uint32)
        tiles = sheet[np.minimum(codes & form.tile, len(sheet) - 1)]
        if (turned := codes & form.flip_d != 0).any() and sheet.shape[1] == sheet.shape[2]:
            tiles[turned] = tiles[turned].swapaxes(1, 2)
        for mask, axis in ((form.flip_x, 2), (form.flip_y, 1)):
            tiles[codes & mask != 0] = np.flip(tiles[codes & mask != 0], axis)
        joined: Pixels = tiles.swapaxes(1, 2).reshape(image.height * sheet.shape[1], image.width * sheet.shape[2], -1)
        return joined

    def _tileset(self, layer: Layer) -> Pixels:
        """With a clear tile added at the end, for cells that name none."""
        if layer.tileset not in self._tiles:
            name, count, width, height, data = self._file.tilesets[layer.tileset or 0]
            if data is None:
                raise UnsupportedError(f"its tileset {name!r} is kept in another file; export the image as a PNG")
            tiles = _inflated(data, count, height, width, self._file.pixel_bytes)
            clear = self._file.clear_index if self._file.pixel_bytes == 1 else 0
            self._tiles[layer.tileset] = np.concatenate((tiles, np.full((1, *tiles.shape[1:]), clear, np.uint8)))
        return self._tiles[layer.tileset]

    def _to_rgba(self, pixels: Pixels, frame: Frame, layer: Layer) -> Pixels:
        if self._file.pixel_bytes > 1:
            return pixels.take([0, 1, 2, 3] if self._file.pixel_bytes == 4 else [0, 0, 0, 1], axis=2)
        palette = frame.palette.copy()
        if not layer.background:
            palette[self._file.clear_index] = 0
        return palette[pixels[..., 0]]


def _inflated(data: memoryview, *shape: int) -> Pixels:
    length = max(1, prod(shape))  # zlib takes a limit of 0 for none
    return np.frombuffer(zlib.decompressobj().decompress(data, length), np.uint8).reshape(shape)
