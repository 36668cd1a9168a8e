"""A game's images, decoded once, and moving pixels between Qt and NumPy."""

from collections.abc import Callable, Container

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QImageReader

from doorsmith.core.problems import InputError
from doorsmith.model.io.media import MAX_IMAGE_PIXELS
from doorsmith.presentation.geometry import Size

PixelArray = NDArray[np.uint32]
PIXEL_FORMAT = QImage.Format.Format_ARGB32_Premultiplied
_MAX_IMAGE_MEGABYTES = MAX_IMAGE_PIXELS * 8 >> 20
"""The largest image that the checks pass, at 16 bits a channel. Qt's own limit is half of that."""


class ImageCache:
    """Decodes images by path, when they are first asked for. `read` raises `InputError` for a missing file."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        QImageReader.setAllocationLimit(_MAX_IMAGE_MEGABYTES)
        self._read = read
        self._images: dict[str, QImage | None] = {}

    def get(self, path: str) -> QImage | None:
        """None if it is missing or damaged."""
        if path not in self._images:
            try:
                image = QImage.fromData(self._read(path))
            except InputError:
                image = QImage()
            self._images[path] = None if image.isNull() else image.convertToFormat(PIXEL_FORMAT)
        return self._images[path]

    def size(self, path: str) -> Size | None:
        image = self.get(path)
        return None if image is None else (image.width(), image.height())

    def keep_only(self, paths: Container[str]) -> None:
        self._images = {path: image for path, image in self._images.items() if path in paths}


def chequerboard(width: int, height: int) -> QImage:
    """What stands in for missing art."""
    ys, xs = np.indices((height, width))
    odd = (xs * 2 // width + ys * 2 // height) % 2 == 1
    return image_of(np.where(odd, np.uint32(0xFF3A1038), np.uint32(0xFFD94FD0)))


def pixels_of(image: QImage) -> PixelArray:
    converted = image.convertToFormat(PIXEL_FORMAT)
    return np.frombuffer(converted.constBits(), np.uint32).reshape(image.height(), image.width()).copy()


def image_of(pixels: PixelArray) -> QImage:
    height, width = pixels.shape
    image = QImage(width, height, PIXEL_FORMAT)
    np.frombuffer(image.bits(), np.uint32).reshape(height, width)[:] = pixels
    return image


def scaled(image: QImage, size: Size, smooth: bool) -> QImage:
    mode = Qt.TransformationMode.SmoothTransformation if smooth else Qt.TransformationMode.FastTransformation
    return image.scaled(*size, Qt.AspectRatioMode.IgnoreAspectRatio, mode)
