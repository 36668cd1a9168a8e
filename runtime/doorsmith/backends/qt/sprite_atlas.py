"""Drawing thousands of small images in one call."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QPixmap
from shiboken6 import wrapInstance

from doorsmith.backends.qt.images import pixels_of
from doorsmith.ecs.columns import Floats

_ATLAS_WIDTH = 2048
_FRAGMENT_FIELDS = 10
"""As Qt lays one out: centre x and y, source left, top, width and height, two scales, rotation and opacity."""


class SpriteAtlas:
    """Some images, packed in rows on one pixmap. None may be wider than 2048 pixels.

    Their clear margins are not drawn, since blending takes half of a sprite's time.
    """

    def __init__(self, images: Sequence[QImage]) -> None:
        boxes = []
        x = y = bottom = 0
        for image in images:
            if x + image.width() > _ATLAS_WIDTH:
                x, y = 0, bottom
            boxes.append((x, y, image.width(), image.height()))
            x += image.width()
            bottom = max(bottom, y + image.height())
        self._pixmap = QPixmap(_ATLAS_WIDTH if y else x, bottom)
        self._pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(self._pixmap) as painter:
            for image, (x, y, _, _) in zip(images, boxes, strict=True):
                painter.drawImage(x, y, image)
        fragments = []
        for image, (x, y, _, _) in zip(images, boxes, strict=True):
            left, top, w, h = _painted_part(image)
            fragments.append((left + w / 2, top + h / 2, x + left, y + top, w, h, 1, 1, 0, 1))
        self._fragments = np.array(fragments)

    def draw(self, painter: QPainter, indices: NDArray[np.intp], corners: Floats) -> None:
        """In order: each image, by its index, with its top left at a corner."""
        fragments = self._fragments.take(indices, axis=0)
        fragments[:, 0] += corners[:, 0]
        fragments[:, 1] += corners[:, 1]
        assert fragments.flags.c_contiguous and fragments.shape[1] == _FRAGMENT_FIELDS
        # PySide has no way to pass an array of fragments but as a pointer to its first.
        first = cast(QPainter.PixmapFragment, wrapInstance(fragments.ctypes.data, QPainter.PixmapFragment))
        painter.drawPixmapFragments(first, len(fragments), self._pixmap)


def _painted_part(image: QImage) -> tuple[int, int, int, int]:
    """The left, top, width and height of what is not clear, or else of one pixel."""
    ys, xs = pixels_of(image).nonzero()
    return (int(xs.min()), int(ys[0]), int(np.ptp(xs)) + 1, int(ys[-1] - ys[0]) + 1) if len(xs) else (0, 0, 1, 1)
