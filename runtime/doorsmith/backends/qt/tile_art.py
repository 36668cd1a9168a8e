"""The pictures of single tiles, cut into pieces that each fill one cell."""

import math
from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage

from doorsmith.backends.qt.images import ImageCache, PixelArray, image_of, pixels_of, placeholder
from doorsmith.model.map.tiles import FLIP_D, FLIP_H, FLIP_V, Tile
from doorsmith.model.map.tileset import Tileset

Size = tuple[int, int]
Pieces = dict[tuple[int, int], PixelArray]
"""By how many cells right and down of the tile's own each piece falls."""


class TileArt:
    """Tiles by tileset, column, row and flips. It can serve many scenes."""

    def __init__(self, tilesets: Mapping[str, Tileset], images: ImageCache) -> None:
        self.tilesets = tilesets
        self.images = images
        self._pieces: dict[tuple[Tile, Size, Size], Pieces] = {}
        self._largest = {name: _largest_side(tileset) for name, tileset in tilesets.items()}

    def picture(self, tile: Tile, fallback: Size = (16, 16)) -> QImage:
        tileset = self.tilesets.get(tile.tileset)
        sheet = self.images.get(tileset.image) if tileset else None
        if tileset is None or sheet is None:
            return placeholder(*fallback)
        pixels = pixels_of(sheet.copy(QRect(*tileset.rect(tile.column, tile.row))))
        if tile.flips & FLIP_D:
            pixels = pixels.T
        return image_of(pixels[:: -1 if tile.flips & FLIP_V else 1, :: -1 if tile.flips & FLIP_H else 1])

    def offset(self, tile: Tile) -> Size:
        """From its cell's bottom left corner to its picture's."""
        return self.tilesets[tile.tileset].offset if tile.tileset in self.tilesets else (0, 0)

    def reach(self, tilesets: list[str], grid: Size) -> int:
        """How many cells away from its own a tile of these tilesets can show."""
        known = [self.tilesets[name] for name in tilesets if name in self.tilesets]
        spill = (self._largest[each.id] - min(grid) + max(map(abs, each.offset)) for each in known)
        return max(0, math.ceil(max(spill, default=0) / min(grid)))

    def frame(self, tile: Tile, time_ms: int) -> Tile | None:
        """What an animated tile shows at this time. None for a still one."""
        tileset = self.tilesets.get(tile.tileset)
        info = tileset.info(tile.column, tile.row) if tileset else None
        if not info or not info.frames:
            return None
        remaining = time_ms % sum(frame.ms for frame in info.frames)
        for frame in info.frames:
            if (remaining := remaining - frame.ms) < 0:
                break
        return Tile(tile.tileset, *frame.tile, tile.flips)

    def pieces(self, tile: Tile, grid: Size, piece: Size) -> Pieces:
        """The tile as it falls on cells of size `grid`, each shrunk to size `piece`. Clear pieces are left out."""
        if (tile, grid, piece) not in self._pieces:
            self._pieces[tile, grid, piece] = self._cut(tile, grid, piece)
        return self._pieces[tile, grid, piece]

    def _cut(self, tile: Tile, grid: Size, piece: Size) -> Pieces:
        picture, (width, height) = self.picture(tile, grid), grid
        shift = self.offset(tile)
        left, top = shift[0], shift[1] + height - picture.height()  # it stands on its cell's bottom left corner
        pieces: Pieces = {}
        for dy in range(top // height, math.ceil((top + picture.height()) / height)):
            for dx in range(left // width, math.ceil((left + picture.width()) / width)):
                pixels = shrink(picture.copy(dx * width - left, dy * height - top, width, height), piece)
                if np.any(pixels):
                    pieces[dx, dy] = pixels
        return pieces


def shrink(image: QImage, size: Size) -> PixelArray:
    smooth = Qt.TransformationMode.SmoothTransformation
    return pixels_of(image.scaled(*size, Qt.AspectRatioMode.IgnoreAspectRatio, smooth))


def _largest_side(tileset: Tileset) -> int:
    return max([*tileset.tile_size, *(max(info.rect[2:]) for info in tileset.tiles.values() if info.rect)])
