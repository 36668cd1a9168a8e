"""Putting nine-slice boxes and lines of bitmap letters together, at one pixel for each of their image's."""

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

from doorsmith.backends.qt.images import PIXEL_FORMAT, ImageCache, image_of, pixels_of
from doorsmith.presentation.shapes import PatchShape

_MAX_CACHED_PIXELS = 4 << 20
_MAX_CACHED_PICTURES = 512


class PatchPictures:
    def __init__(self, images: ImageCache) -> None:
        self._images = images
        self._pictures: dict[tuple[object, ...], QImage] = {}
        self._pixels = 0
        self._is_opaque: dict[str, bool] = {}

    def get(self, shape: PatchShape) -> QImage | None:
        """None if its image is missing or damaged."""
        key = shape[1:]
        if (picture := self._pictures.get(key)) is None and (image := self._images.get(shape.image)) is not None:
            if self._pixels > _MAX_CACHED_PIXELS or len(self._pictures) >= _MAX_CACHED_PICTURES:
                self._pictures.clear()
                self._pixels = 0
            picture = self._pictures[key] = self._assembled(shape, image)
            self._pixels += shape.size[0] * shape.size[1]
        return picture

    def _assembled(self, shape: PatchShape, image: QImage) -> QImage:
        picture = QImage(*shape.size, PIXEL_FORMAT)
        picture.fill(0)
        if shape.tint and shape.image not in self._is_opaque:
            self._is_opaque[shape.image] = bool(pixels_of(image).min() >> 24 == 255)
        is_on_black = bool(shape.tint) and self._is_opaque[shape.image]
        with QPainter(picture) as painter:
            if is_on_black:  # or a letter's background would cover its neighbour
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Lighten)
            for patch in shape.patches:
                painter.drawImage(QRect(*patch[4:]), image, QRect(*patch[:4]))
        return _tinted(picture, shape.tint, shape.shaded, is_on_black) if shape.tint else picture


def _tinted(picture: QImage, colour: str, shaded: bool, is_on_black: bool) -> QImage:
    """Letters on black take their opacity from their brightness."""
    pixels = pixels_of(picture)
    alpha, *channels = (pixels >> shift & 255 for shift in (24, 16, 8, 0))
    if is_on_black:
        alpha = np.maximum.reduce(channels)
    if is_on_black or not shaded:
        channels = [alpha] * 3
    *levels, opacity = bytes.fromhex(f"{colour[1:]}ff")[:4]
    tinted = alpha * opacity // 255
    for channel, level in zip(channels, levels, strict=True):
        tinted = tinted << 8 | channel * level * opacity // 255**2
    return image_of(tinted.astype(np.uint32))
