"""Drawing a game's UI outside a run, in the project's skin and with the game's own code."""

from collections.abc import Iterable

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from doorsmith.backends.qt.backend import QtBackend
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.schema.references import find_references
from doorsmith.presentation.geometry import PixelRect, Size
from doorsmith.presentation.shapes import Shape
from doorsmith.presentation.skin.fonts import load_fonts
from doorsmith.presentation.skin.skin_style import style_of
from doorsmith.presentation.ui.key_marks import with_keys
from doorsmith.presentation.ui.style import Style
from doorsmith.presentation.ui.ui_frame import UiFrame, UiTransform
from doorsmith.presentation.view import usual_scale, viewport

_REDUCED_SCALE = 0.7


class UiPainter:
    """Call `refresh` before laying anything out with `style`. The project's fonts are freed with the widget."""

    def __init__(self, project: ProjectSource, widget: QWidget) -> None:
        self._project = project
        self._backend = backend = QtBackend()
        backend.set_default_font(widget.font())
        widget.destroyed.connect(lambda: backend.set_fonts(None, None))
        self._made_from: object = None
        self.style = Style(self._backend)

    def refresh(self, art: object) -> None:
        """`art` is anything that is replaced when the project's images change."""
        files = self._project.files
        game = self._project.game.model
        fonts = [files.stamp(each.name) for each in find_references(game) if each.mark.kind == "font"]
        if (made_from := (game.skin, game.display.font, art, fonts)) != self._made_from:
            self._made_from = made_from
            self._backend.open_images(files.read_asset)
            loaded = load_fonts(game, None, self._backend, files.read_asset, lambda problem: None)  # the checks say it
            self.style = style_of(game, loaded, self._backend, with_keys(self._key_label))

    def _key_label(self, action: str) -> str:
        info = self._project.game.model.input_actions().get(action)
        return info.keys[0] if info and info.keys else action

    def transform(self, screen: Size, pixel_ratio: float = 1) -> UiTransform:
        """As the game would have it on a screen of this many device pixels."""
        game = self._project.game.model
        resolution = game.display.resolution
        game_pixel = usual_scale(screen, resolution, game.tile_size)
        return self.style.transform(screen, viewport(screen, resolution), game_pixel, pixel_ratio)

    def reduced_transform(self, size: Size) -> UiTransform:
        """For a small preview. A pixel-art skin gets a pixel for each of its own, so that it stays crisp."""
        return UiTransform(PixelRect(0, 0, *size), 1 / self.style.pixel if self.style.pixel else _REDUCED_SCALE)

    def draw(self, painter: QPainter, transform: UiTransform, shapes: Iterable[Shape]) -> None:
        self._backend.draw_ui(painter, UiFrame(transform, [*map(self.style.finished, shapes)]))
