"""Drawing tiles. A chunk's image is gathered with NumPy, and not drawn tile by tile."""

import math
from collections.abc import Hashable
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from doorsmith.backends.qt.images import PIXEL_FORMAT, ImageCache, PixelArray, chequerboard, image_of, pixels_of, scaled
from doorsmith.model.map.tiles import FLIP_D, FLIP_H, FLIP_V
from doorsmith.presentation.geometry import Size
from doorsmith.presentation.scene.chunks import CHUNK_SIZE, ChunkGrid, ChunkLayer, TileChunk
from doorsmith.presentation.scene.greybox import GREYBOX_TILES
from doorsmith.presentation.scene.tile_catalogue import TilePicture
from doorsmith.presentation.scene.tile_layout import ChunkList

_Pieces = dict[tuple[int, int], PixelArray]
"""A tile cut along the cells that it covers, by how many cells right and down of its own each piece falls."""


class TileRenderer:
    """Draws chunks. It keeps a chunk's image for as long as the chunk's `TileLayout` keeps the chunk."""

    def __init__(self, images: ImageCache) -> None:
        self._images = images
        self._chunk_images: WeakKeyDictionary[TileChunk, QImage] = WeakKeyDictionary()
        self._images_by_content: WeakValueDictionary[Hashable, QImage] = WeakValueDictionary()
        self._tile_images: dict[TilePicture, QImage] = {}
        self._pieces: dict[tuple[TilePicture, Size, Size], _Pieces] = {}
        self._greybox_tiles: dict[int, PixelArray] = {}

    def draw(self, painter: QPainter, chunks: ChunkList) -> None:
        if chunks.upcoming:
            self.chunk_image(chunks.upcoming)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, chunks.smooth)
        for chunk, (x, y, width, height), source in chunks.placed:
            image = self.chunk_image(chunk)
            if width == height == source.width == source.height == CHUNK_SIZE:
                painter.drawImage(x, y, image)
            else:
                painter.drawImage(QRectF(x, y, width, height), image, QRectF(*source))

    def image(self, picture: TilePicture) -> QImage:
        """One tile at its own size. It is cached, so do not draw on it."""
        if (image := self._tile_images.get(picture)) is None:
            image = self._tile_images[picture] = self._cut_from_sheet(picture)
        return image

    def _cut_from_sheet(self, picture: TilePicture) -> QImage:
        if picture.image is None or (sheet := self._images.get(picture.image)) is None:
            return chequerboard(*picture.size)
        pixels = pixels_of(sheet.copy(*picture.source))
        if picture.flips & FLIP_D:
            pixels = pixels.T
        return image_of(pixels[:: -1 if picture.flips & FLIP_V else 1, :: -1 if picture.flips & FLIP_H else 1])

    def chunk_image(self, chunk: TileChunk) -> QImage:
        if (image := self._chunk_images.get(chunk)) is None:
            image = self._chunk_images[chunk] = self._draw_chunk(chunk) if chunk.key.level else self._shared(chunk)
        return image

    def _shared(self, chunk: TileChunk) -> QImage:
        """Stretches of sky, sea or floor have one image, which then stays in the processor's cache."""
        if (image := self._images_by_content.get(content := chunk.content())) is None:
            image = self._images_by_content[content] = self._draw_chunk(chunk)
        return image

    def _draw_chunk(self, chunk: TileChunk) -> QImage:
        image = QImage(CHUNK_SIZE, CHUNK_SIZE, PIXEL_FORMAT)
        image.fill(QColor(chunk.background or Qt.GlobalColor.transparent))
        region = chunk.key.region
        with QPainter(image) as painter:
            painter.scale(CHUNK_SIZE / region.width, CHUNK_SIZE / region.height)
            painter.translate(-region.x, -region.y)
            if grid := chunk.greybox:
                _draw_cells(painter, grid, self._greybox(grid.drawn_cell_size[0]), grid.indices)
            for layer in chunk.layers:
                self._draw_layer(painter, layer)
        if chunk.is_opaque:
            image.reinterpretAsFormat(QImage.Format.Format_RGB32)  # copying is quicker than blending
        return image

    def _draw_layer(self, painter: QPainter, layer: ChunkLayer) -> None:
        grid = layer.grid
        margin = grid.margin
        tiles = [self._pieces_of(picture, grid) if picture else {} for picture in layer.pictures]
        blank = np.zeros(grid.drawn_cell_size[::-1], np.uint32)
        rows, columns = (length - 2 * margin for length in grid.indices.shape)
        painter.setOpacity(layer.opacity)
        # Tiles larger than their cells take one pass for each overhang. This order lets later rows and columns cover
        # earlier ones, just as drawing the tiles one by one would.
        for dx, dy in sorted({step for pieces in tiles for step in pieces}, key=lambda step: step[::-1], reverse=True):
            if max(abs(dx), abs(dy)) <= margin:
                indices = grid.indices[margin - dy :, margin - dx :][:rows, :columns]
                _draw_cells(painter, grid, np.stack([pieces.get((dx, dy), blank) for pieces in tiles]), indices)

    def _pieces_of(self, picture: TilePicture, grid: ChunkGrid) -> _Pieces:
        key = (picture, grid.cell_size, grid.drawn_cell_size)
        if (pieces := self._pieces.get(key)) is None:
            pieces = self._pieces[key] = self._cut_into_pieces(*key)
        return pieces

    def _cut_into_pieces(self, picture: TilePicture, cell_size: Size, drawn_cell_size: Size) -> _Pieces:
        """Clear pieces are left out."""
        image = self._cut_from_sheet(picture)
        width, height = cell_size
        left, top = picture.offset[0], picture.offset[1] + height - image.height()
        pieces: _Pieces = {}
        for dy in range(top // height, math.ceil((top + image.height()) / height)):
            for dx in range(left // width, math.ceil((left + image.width()) / width)):
                piece = image.copy(dx * width - left, dy * height - top, width, height)
                if np.any(pixels := pixels_of(scaled(piece, drawn_cell_size, smooth=True))):
                    pieces[dx, dy] = pixels
        return pieces

    def _greybox(self, side: int) -> PixelArray:
        if side not in self._greybox_tiles:
            own_side = GREYBOX_TILES.shape[1]
            if side < own_side:
                tiles = np.stack([pixels_of(scaled(image_of(each), (side, side), True)) for each in GREYBOX_TILES])
            else:
                nearest = np.arange(side) * own_side // side
                tiles = GREYBOX_TILES[:, nearest][:, :, nearest]
            self._greybox_tiles[side] = tiles
        return self._greybox_tiles[side]


def _draw_cells(painter: QPainter, grid: ChunkGrid, tiles: PixelArray, indices: NDArray[np.unsignedinteger]) -> None:
    """Gather each cell's tile, a line of pixels at a time, into one image, and draw that."""
    width, height = grid.drawn_cell_size
    lines = indices[:, None, :].astype(np.intp) * height + np.arange(height)[:, None] if height > 1 else indices
    pixels = tiles.reshape(-1, width).take(lines, axis=0).reshape(len(indices) * height, -1)
    painter.drawImage(QRectF(*grid.target), QImage(pixels.data, pixels.shape[1], pixels.shape[0], PIXEL_FORMAT))
