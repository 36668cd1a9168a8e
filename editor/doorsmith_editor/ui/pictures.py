"""Whole scenes as images: thumbnails, and what `doorsmith render` writes."""

import math
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from doorsmith.core.files import replace_files
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.looks import Look
from doorsmith.model.sources import SceneSource
from doorsmith.qt.images import PIXEL_FORMAT
from doorsmith.qt.scenery import paint_scenery
from doorsmith.qt.view import View
from doorsmith.worlds.grown import grown
from doorsmith_editor.ui.studio import Studio

MOST_PIXELS = 16_384 * 16_384
SOFTWARE = "Doorsmith"
"""Marks a PNG as drawn here, so that it can be told from art."""


def scene_picture(studio: Studio, scene: SceneSource, tiles_only: bool = False, fit: QSize | None = None) -> QImage:
    """At one to one, or scaled to fit a size. Raises `InputError` for a picture too large to hold."""
    tiles = studio.tiles(scene)
    measures = tiles.terrain.measures
    width, height = measures.pixel_size
    scale = min(fit.width() / width, fit.height() / height) if fit else 1
    if width * height * scale * scale > MOST_PIXELS or max(width, height) * scale > 32_767:
        message = f"its picture would be {width} × {height} pixels, and about 16384 × 16384 is the most"
        raise InputError(Problem("too-large", scene.path, "", message))
    image = QImage(max(1, round(width * scale)), max(1, round(height * scale)), PIXEL_FORMAT)
    image.fill(Qt.GlobalColor.transparent)
    view = View(scale, 0, 0, image.rect())
    with QPainter(image) as painter:
        if tiles_only:
            tiles.paint(painter, view, "tiles")
        else:
            crowd = studio.crowd(grown(studio.project, scene).model.entities)
            paint_scenery(painter, view, tiles, studio.sprites, crowd)
    return image


def piece_picture(studio: Studio, piece: SceneSource, size: QSize) -> QImage:
    """A stamp or a template in the middle of a picture of this size. One with no tiles shows its walls."""
    tiles = studio.tiles(piece)
    measures = tiles.terrain.measures
    width, height = measures.pixel_size
    scale = min(size.width() / width, size.height() / height)
    scale = min(math.floor(scale), 3) if scale >= 1 else scale
    image = QImage(size, PIXEL_FORMAT)
    image.fill(Qt.GlobalColor.transparent)
    view = View(
        scale, round(size.width() - width * scale) // 2, round(size.height() - height * scale) // 2, image.rect()
    )
    with QPainter(image) as painter:
        has_tiles = any(grid.tilesets for _, grid in tiles.terrain.layers)
        tiles.paint(painter, view, "below" if piece.walls.any() and not has_tiles else "tiles")
        studio.sprites.paint(painter, view, measures.tile_size, studio.crowd(piece.model.entities), markers=True)
    return image


def look_picture(studio: Studio, look: Look, side: int) -> QImage:
    """A look centred in a square, enlarged by a whole number where it is pixel art."""
    extent, pixels = studio.sprites.extent(look), studio.project.game.model.tile_size
    scale = side / (max(extent.width, extent.height, 1) * pixels)
    unit = (math.floor(scale) if scale >= 1 else scale) * pixels
    picture = studio.sprites.picture(look, max(1, round(extent.width * unit)), max(1, round(extent.height * unit)))
    return picture.copy((picture.width() - side) // 2, (picture.height() - side) // 2, side, side)


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.setText("Software", SOFTWARE)
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # the stubs ask for bytes, which PySide refuses
    return bytes(buffer.data().data())


def save_png(image: QImage, path: Path) -> None:
    """Raises `InputError`."""
    replace_files({path: png_bytes(image)})
