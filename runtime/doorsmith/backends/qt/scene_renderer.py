"""Drawing a scene's frame: tiles, sprites, lights and particles."""

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QRadialGradient

from doorsmith.backends.qt.images import ImageCache
from doorsmith.backends.qt.sprite_renderer import SpriteRenderer
from doorsmith.backends.qt.tile_renderer import TileRenderer
from doorsmith.presentation.scene.lighting import LIGHT_FALLOFF, LightMap
from doorsmith.presentation.scene.scene_frame import SceneFrame


class SceneRenderer:
    """Draws for the game, the editor's canvas, thumbnails and `doorsmith render`. Painters count in device pixels."""

    def __init__(self, images: ImageCache) -> None:
        self.tiles = TileRenderer(images)
        self.sprites = SpriteRenderer(images)

    def draw(self, painter: QPainter, frame: SceneFrame) -> None:
        self.tiles.draw(painter, frame.below)
        self._draw_sprites_and_sorted_tiles(painter, frame)
        self.tiles.draw(painter, frame.above)
        if frame.lights:
            _draw_lights(painter, frame.lights)
        for x, y, side, colour in frame.particles.tolist():
            painter.fillRect(x, y, side, side, QColor.fromRgba(colour))

    def _draw_sprites_and_sorted_tiles(self, painter: QPainter, frame: SceneFrame) -> None:
        draw_sprites = self.sprites.range_drawer(painter, frame.sprites)
        drawn = 0
        if tiles := frame.sorted_tiles:
            images = [self.tiles.image(picture) for picture in tiles.pictures]
            base_opacity = painter.opacity()
            columns = (frame.sprites_behind, tiles.picture_indices, tiles.boxes, tiles.opacities)
            for behind, index, box, opacity in zip(*(column.tolist() for column in columns), strict=True):
                if behind > drawn:
                    draw_sprites(drawn, behind)
                    drawn = behind
                painter.setOpacity(base_opacity * opacity)
                painter.drawImage(QRect(*box), images[index])
                painter.setOpacity(base_opacity)
        draw_sprites(drawn, len(frame.sprites.corners))


def _draw_lights(painter: QPainter, lights: LightMap) -> None:
    image = QImage(*lights.size, QImage.Format.Format_RGB32)
    image.fill(QColor(lights.ambient))
    with QPainter(image) as light_painter:
        # Adding would clip one channel before the others, and ring each light with a false colour.
        light_painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Screen)
        for (x, y, radius), rgb in zip(lights.circles.tolist(), lights.colours.tolist(), strict=True):
            gradient = QRadialGradient(QPointF(x, y), radius)
            colour = QColor.fromRgb(rgb)
            for distance, opacity in LIGHT_FALLOFF:
                colour.setAlphaF(opacity)
                gradient.setColorAt(distance, colour)
            light_painter.fillRect(QRectF(x - radius, y - radius, 2 * radius, 2 * radius), gradient)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
    painter.drawImage(QRect(*lights.target), image)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
