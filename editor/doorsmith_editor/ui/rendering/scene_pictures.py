"""Whole scenes as images: thumbnails, and what `doorsmith render` writes."""

import math
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from doorsmith.backends.qt.conversions import pixel_rect
from doorsmith.backends.qt.images import PIXEL_FORMAT
from doorsmith.core.files import replace_files
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.entities.appearance import Appearance
from doorsmith.model.project.sources import SceneSource
from doorsmith.presentation.view import View
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith_editor.ui.rendering.art_cache import ArtCache

MAX_PIXELS = 16_384 * 16_384
SOFTWARE = "Doorsmith"
"""Written into a PNG's metadata, so that a rendered picture can be told from the user's art."""


def scene_picture(
    art_cache: ArtCache, scene: SceneSource, tiles_only: bool = False, fit: QSize | None = None
) -> QImage:
    """Render a scene at full size, or scaled to `fit`. Raises `InputError` if the image is too large."""
    tiles = art_cache.tiles(scene)
    dimensions = tiles.tilemap.dimensions
    width, height = dimensions.pixel_size
    scale = min(fit.width() / width, fit.height() / height) if fit else 1
    if width * height * scale * scale > MAX_PIXELS or max(width, height) * scale > 32_767:
        message = f"its picture would be {width} × {height} pixels, and about 16384 × 16384 is the most"
        raise InputError(Problem("too-large", scene.path, "", message))
    image = QImage(max(1, round(width * scale)), max(1, round(height * scale)), PIXEL_FORMAT)
    image.fill(Qt.GlobalColor.transparent)
    view = View(scale, 0, 0, pixel_rect(image.rect()))
    with QPainter(image) as painter:
        if tiles_only:
            art_cache.draw_tiles(painter, view, tiles, "tiles")
        else:
            sprite_batch = art_cache.sprite_batch(generate_scene(art_cache.project, scene).model.entities)
            art_cache.draw_scene(painter, view, tiles, sprite_batch)
    return image


def fragment_picture(art_cache: ArtCache, fragment: SceneSource, size: QSize) -> QImage:
    """Render a stamp or a template, centred in `size`. One with no tiles shows its walls."""
    tiles = art_cache.tiles(fragment)
    dimensions = tiles.tilemap.dimensions
    width, height = dimensions.pixel_size
    scale = min(size.width() / width, size.height() / height)
    scale = min(math.floor(scale), 3) if scale >= 1 else scale
    image = QImage(size, PIXEL_FORMAT)
    image.fill(Qt.GlobalColor.transparent)
    view = View(
        scale,
        round(size.width() - width * scale) // 2,
        round(size.height() - height * scale) // 2,
        pixel_rect(image.rect()),
    )
    with QPainter(image) as painter:
        has_tiles = any(grid.tilesets for _, grid in tiles.tilemap.layers)
        art_cache.draw_tiles(painter, view, tiles, "below" if fragment.walls.any() and not has_tiles else "tiles")
        art_cache.draw_sprites(painter, view, dimensions.tile_size, art_cache.sprite_batch(fragment.model.entities))
    return image


def sprite_picture(art_cache: ArtCache, appearance: Appearance, side: int) -> QImage:
    """Render a sprite centred in a square. Enlargement is by whole numbers, for pixel art."""
    extent = art_cache.sprites.extent(appearance)
    pixels = art_cache.project.game.model.tile_size
    scale = side / (max(extent.width, extent.height, 1) * pixels)
    unit = (math.floor(scale) if scale >= 1 else scale) * pixels
    picture = art_cache.sprite_image(
        appearance, max(1, round(extent.width * unit)), max(1, round(extent.height * unit))
    )
    return picture.copy((picture.width() - side) // 2, (picture.height() - side) // 2, side, side)


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.setText("Software", SOFTWARE)
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # the stubs ask for bytes, which PySide refuses
    return bytes(buffer.data().data())


def save_png(image: QImage, path: Path) -> None:
    """Write an image to a file. Raises `InputError`."""
    replace_files({path: png_bytes(image)})
