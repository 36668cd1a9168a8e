"""Drawing the cells of one chunk as a single picture, gathered with NumPy."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from doorsmith.backends.qt.images import PIXEL_FORMAT, PixelArray
from doorsmith.backends.qt.tile_art import Size


class Window:
    """The cells of one grid that fall in a chunk. Far out, where a cell is under a pixel, it skips some."""

    def __init__(self, region: QRect, level: int, grid: Size, offset: Size) -> None:
        self.grid = grid
        self.piece = (max(1, grid[0] >> level), max(1, grid[1] >> level))
        self.stride = max(1, (1 << level) // max(grid))
        self.columns = self._cells(region.x() - offset[0], region.width(), grid[0])
        self.rows = self._cells(region.y() - offset[1], region.height(), grid[1])
        self._target = QRectF(
            offset[0] + int(self.columns[0]) * grid[0],
            offset[1] + int(self.rows[0]) * grid[1],
            len(self.columns) * self.stride * grid[0],
            len(self.rows) * self.stride * grid[1],
        )

    def sample(self, cells: NDArray[np.uint32], margin: int) -> NDArray[np.uint32]:
        """Its cells, with a margin. Those off the grid are empty."""
        top, left = int(self.rows[0]) - margin, int(self.columns[0]) - margin
        shape = (len(self.rows) + 2 * margin, len(self.columns) + 2 * margin)
        rows_off, columns_off = (max(0, -(start // self.stride)) for start in (top, left))
        on_grid = cells[top + rows_off * self.stride :: self.stride, left + columns_off * self.stride :: self.stride]
        on_grid = on_grid[: max(0, shape[0] - rows_off), : max(0, shape[1] - columns_off)]
        picked = np.zeros(shape, np.uint32)
        picked[rows_off : rows_off + on_grid.shape[0], columns_off : columns_off + on_grid.shape[1]] = on_grid
        return picked

    def draw(self, painter: QPainter, pictures: PixelArray, kinds: NDArray[np.intp]) -> None:
        width, height = self.piece
        lines = kinds[:, None, :] * height + np.arange(height)[:, None] if height > 1 else kinds
        mosaic = pictures.reshape(-1, width).take(lines, axis=0).reshape(len(kinds) * height, -1)
        painter.drawImage(self._target, QImage(mosaic.data, mosaic.shape[1], mosaic.shape[0], PIXEL_FORMAT))

    def _cells(self, start: int, length: int, side: int) -> NDArray[np.intp]:
        return np.arange(start // side, math.ceil((start + length) / side), self.stride)
