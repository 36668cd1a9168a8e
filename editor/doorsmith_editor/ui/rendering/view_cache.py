"""Caches a view's picture, so that a pan, a stroke or a moving pointer redraws only what changed."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap, QRegion

from doorsmith.backends.qt.conversions import pixel_rects
from doorsmith.presentation.view import View
from doorsmith_editor.ui.style import theme

_MAX_STALE_RECTS = 4
_MARGIN = 512


class ViewCache:
    """A pixmap a little larger than the view, and the region of it that is stale.

    `draw` is called with a painter in device pixels, clipped to the stale region.
    """

    def __init__(self, draw: Callable[[QPainter, View], None]) -> None:
        self._draw = draw
        self._picture = QPixmap()
        self._corner = QPoint(_MARGIN, _MARGIN) / 2
        """Where the view lies in the picture, which is a little larger."""
        self._view: View | None = None
        self._settings: object = None
        self._stale = QRegion()

    def invalidate(self, part: QRectF | None = None) -> None:
        """Mark a region as stale, in content coordinates. None means all of it."""
        if part is None:
            self._view = None
        elif self._view:
            # A small margin, since smoothing and low levels of detail bleed into nearby pixels.
            changed = self._view.device_rect(part.left(), part.top(), part.right(), part.bottom())
            self._stale += QRect(*changed.expanded(3))

    def release(self) -> None:
        self._picture = QPixmap()
        self._view = None

    def paint(self, painter: QPainter, view: View, settings: object = None) -> None:
        """Redraw what is stale, and blit the picture. A change in `settings` invalidates all of it."""
        settings = theme.CANVAS, settings
        last = self._view
        area = QRect(*view.area)
        whole = QRegion(area)
        buffer_size = area.size() + QSize(_MARGIN, _MARGIN)
        if self._picture.size() != buffer_size:
            self._picture = QPixmap(buffer_size)
            last = None
            self._picture.fill(Qt.GlobalColor.black)  # an opaque fill lets Qt drop the alpha channel
        if last is None or (last.scale, self._settings) != (view.scale, settings):
            self._stale = whole
        elif not (shift := QPoint(view.x - last.x, view.y - last.y)).isNull():
            self._scroll(shift)
            self._stale = whole.subtracted(whole.subtracted(self._stale).translated(shift))
        stale = self._stale & whole
        self._stale = QRegion()
        self._view = view
        self._settings = settings
        if not stale.isEmpty():
            stale = stale if stale.rectCount() <= _MAX_STALE_RECTS else QRegion(stale.boundingRect())
            self._picture.setDevicePixelRatio(ratio := painter.device().devicePixelRatioF())
            with QPainter(self._picture) as buffer_painter:
                buffer_painter.setFont(painter.font())
                buffer_painter.scale(1 / ratio, 1 / ratio)
                buffer_painter.translate(self._corner)
                buffer_painter.setClipRegion(stale)
                for part in (parts := pixel_rects(stale)):
                    buffer_painter.fillRect(*part, QColor(theme.CANVAS))
                self._draw(buffer_painter, replace(view, stale=parts))
        painter.drawPixmap(area, self._picture, area.translated(self._corner))

    def _scroll(self, shift: QPoint) -> None:
        """Move the view within the pixmap. Pixels are copied only when the view reaches an edge."""
        wanted = self._corner - shift
        x, y = (_MARGIN if each < 0 else 0 if each > _MARGIN else each for each in (wanted.x(), wanted.y()))
        if (corner := QPoint(x, y)) != wanted:
            self._picture.scroll(x - wanted.x(), y - wanted.y(), self._picture.rect())
        self._corner = corner
