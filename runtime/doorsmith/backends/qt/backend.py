"""Qt as a back end of the presentation layer."""

from collections.abc import Callable, Collection

from PySide6.QtGui import QFont, QFontDatabase, QPainter, QRawFont

from doorsmith.backends.qt.images import ImageCache
from doorsmith.backends.qt.key_labels import KeyLabels
from doorsmith.backends.qt.scene_renderer import SceneRenderer
from doorsmith.backends.qt.shape_renderer import ShapeRenderer
from doorsmith.presentation.geometry import Size
from doorsmith.presentation.scene.scene_frame import SceneFrame
from doorsmith.presentation.shapes import FillShape
from doorsmith.presentation.ui.ui_frame import UiFrame

_NO_FONT = -1


class QtBackend:
    """A `Backend` that also draws a frame's parts, with a painter that counts in device pixels."""

    def __init__(self) -> None:
        self.key_labels = KeyLabels()
        self._default_font = QFont()
        self._font_ids: list[int] = []
        self._own_fonts: tuple[QFont | None, QFont | None] = (None, None)
        self.open_images(lambda path: b"")

    def open_images(self, read: Callable[[str], bytes]) -> None:
        self._images = ImageCache(read)
        self._scene = SceneRenderer(self._images)
        self._renew_shape_renderer()

    def keep_images(self, paths: Collection[str]) -> None:
        self._images.keep_only(paths)
        self._scene = SceneRenderer(self._images)  # with none of the last scene's tiles and sprites cached

    def set_fonts(self, usual: bytes | None, bold: bytes | None) -> tuple[bool, bool]:
        for number in self._font_ids:
            QFontDatabase.removeApplicationFont(number)
        self._font_ids.clear()
        self._own_fonts = self._add_font(usual), self._add_font(bold)
        self._renew_shape_renderer()
        return self._own_fonts[0] is not None, self._own_fonts[1] is not None

    def set_default_font(self, font: QFont) -> None:
        """The font for a game that has none of its own."""
        if font != self._default_font:
            self._default_font = font
            self._renew_shape_renderer()

    def key_label(self, code: str) -> str | None:
        return self.key_labels.get(code)

    def image_size(self, path: str) -> Size | None:
        return self._images.size(path)

    def text_size(self, text: str, size: int, max_width: float = 10_000, bold: bool = False) -> tuple[float, float]:
        return self._shapes.text_size(text, size, max_width, bold)

    def draw_scene(self, painter: QPainter, backdrop: list[FillShape], scene: SceneFrame | None) -> None:
        self._shapes.draw(painter, backdrop)
        if scene:
            painter.save()
            painter.setClipRect(*scene.view.area)
            self._scene.draw(painter, scene)
            painter.restore()

    def draw_ui(self, painter: QPainter, ui: UiFrame) -> None:
        viewport, scale = ui.transform
        painter.save()
        painter.setClipRect(*viewport)
        painter.translate(viewport.x, viewport.y)
        painter.scale(scale, scale)
        self._shapes.draw(painter, ui.shapes)
        painter.restore()

    def _add_font(self, data: bytes | None) -> QFont | None:
        if data is None or (number := QFontDatabase.addApplicationFontFromData(data)) == _NO_FONT:
            return None
        self._font_ids.append(number)
        font = QFont(QFontDatabase.applicationFontFamilies(number)[:1])
        raw = QRawFont(data, 16)
        font.setStyle(raw.style())  # or an installed font of its family would be chosen
        font.setWeight(QFont.Weight.Bold if raw.weight() >= QFont.Weight.Bold else QFont.Weight.Normal)
        return font

    def _renew_shape_renderer(self) -> None:
        usual, bold = self._own_fonts
        self._shapes = ShapeRenderer(self._images, usual or self._default_font, bold)
