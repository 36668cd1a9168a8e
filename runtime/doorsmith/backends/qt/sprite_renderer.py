"""Drawing sprites."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QImage, QPainter, QTransform

from doorsmith.backends.qt.conversions import qt_colour
from doorsmith.backends.qt.images import PIXEL_FORMAT, ImageCache, chequerboard, scaled
from doorsmith.backends.qt.shape_renderer import ShapeRenderer
from doorsmith.backends.qt.sprite_atlas import SpriteAtlas
from doorsmith.presentation.scene.sprite_finish import SpriteFinish
from doorsmith.presentation.scene.sprites import FLASH_COLOUR, SheetPicture, SpriteList, SpritePicture

_MAX_CACHED_SIDE = 1024
"""A larger picture is kept smaller, and stretched as it is drawn."""
_MAX_CACHED_PIXELS = 16 << 20
# An atlas pays only for a crowd that shares a few small pictures, and a call to it only for many sprites.
_MIN_SPRITES_PER_PICTURE = 16
_MAX_ATLAS_SIDE = 128
_MIN_SPRITES_PER_CALL = 16


class SpriteRenderer:
    """Draws sprite lists, and caches each picture at the size that it is shown."""

    def __init__(self, images: ImageCache) -> None:
        self._images = images
        self._shapes = ShapeRenderer(images, QFont())
        self._cache: dict[SpritePicture, QImage] = {}
        self._cached_pixels = 0
        self._atlas: SpriteAtlas | None = None
        self._atlas_pictures: list[SpritePicture] = []

    def draw(self, painter: QPainter, sprites: SpriteList) -> None:
        self.range_drawer(painter, sprites)(0, len(sprites.corners))

    def range_drawer(self, painter: QPainter, sprites: SpriteList) -> Callable[[int, int], None]:
        """A function that draws the rows from a start up to an end, so that other things can be drawn in between."""
        images = [self._cached_image(picture) for picture in sprites.pictures]
        atlas = self._atlas_for(sprites, images)

        def draw_range(start: int, end: int) -> None:
            indices, corners = sprites.picture_indices[start:end], sprites.corners[start:end]
            if atlas and end - start >= _MIN_SPRITES_PER_CALL:
                atlas.draw(painter, indices, corners)
                return
            for index, (x, y) in zip(indices.tolist(), corners.astype(np.int64).tolist(), strict=True):
                picture = sprites.pictures[index]
                if picture.width <= _MAX_CACHED_SIDE and picture.height <= _MAX_CACHED_SIDE:
                    painter.drawImage(x, y, images[index])
                else:
                    painter.drawImage(QRect(x, y, picture.width, picture.height), images[index])

        return draw_range

    def image(self, picture: SpritePicture) -> QImage:
        """A new image of a picture."""
        if isinstance(picture, SheetPicture):
            image = self._cut_from_sheet(picture)
        else:
            image = QImage(picture.width, picture.height, PIXEL_FORMAT)
            image.fill(Qt.GlobalColor.transparent)
            with QPainter(image) as painter:
                self._shapes.draw(painter, picture.shapes())
        if picture.flash:
            with QPainter(image) as painter:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
                painter.fillRect(image.rect(), qt_colour(FLASH_COLOUR))
        return image

    def _cut_from_sheet(self, picture: SheetPicture) -> QImage:
        if (sheet := self._images.get(picture.image)) is None:
            return chequerboard(picture.width, picture.height)
        flips = QTransform.fromScale(-1 if picture.flip_x else 1, -1 if picture.flip_y else 1)
        if picture.finish:
            return _finished(sheet, flips, picture, picture.finish)
        part = sheet.copy(*picture.source).transformed(flips)
        return scaled(part, (picture.width, picture.height), smooth=picture.width < picture.source.width)

    def _cached_image(self, picture: SpritePicture) -> QImage:
        picture = _at_cached_size(picture)
        if (image := self._cache.get(picture)) is None:
            if self._cached_pixels > _MAX_CACHED_PIXELS:
                self._cache.clear()
                self._cached_pixels = 0
            image = self._cache[picture] = self.image(picture)
            self._cached_pixels += picture.width * picture.height
        return image

    def _atlas_for(self, sprites: SpriteList, images: list[QImage]) -> SpriteAtlas | None:
        pictures = sprites.pictures
        if not pictures or len(sprites.corners) < _MIN_SPRITES_PER_PICTURE * len(pictures):
            return None
        if any(max(picture.width, picture.height) > _MAX_ATLAS_SIDE for picture in pictures):
            return None
        if pictures != self._atlas_pictures:
            self._atlas = SpriteAtlas(images)
            self._atlas_pictures = pictures
        return self._atlas


def _finished(sheet: QImage, flips: QTransform, picture: SheetPicture, finish: SpriteFinish) -> QImage:
    part = QImage(*finish.size, PIXEL_FORMAT)
    part.fill(Qt.GlobalColor.transparent)
    with QPainter(part) as painter:
        for patch in finish.patches:
            painter.drawImage(QRect(*patch[4:]), sheet, QRect(*patch[:4]))
    width, height = picture.width * finish.share[0], picture.height * finish.share[1]
    image = QImage(picture.width, picture.height, PIXEL_FORMAT)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, round(width) < part.width())
        painter.setOpacity(finish.opacity)
        painter.translate(picture.width / 2, picture.height / 2)
        painter.rotate(finish.rotation)
        painter.drawImage(QRectF(-width / 2, -height / 2, width, height), part.transformed(flips))
    return image


def _at_cached_size(picture: SpritePicture) -> SpritePicture:
    if (longest := max(picture.width, picture.height)) <= _MAX_CACHED_SIDE:
        return picture
    if isinstance(picture, SheetPicture) and not (picture.finish and picture.finish.rotation):
        width, height = picture.finish.size if picture.finish else picture.source[2:]
        return picture._replace(width=width, height=height)
    width, height = (max(1, side * _MAX_CACHED_SIDE // longest) for side in (picture.width, picture.height))
    return picture._replace(width=width, height=height)
