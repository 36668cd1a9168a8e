"""Caches a view's picture, so that a pan, a stroke or a moving pointer redraws only what changed."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from PySide6.QtCore import QMargins, QPoint, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPixmap, QRegion
from PySide6.QtWidgets import QWidget

from doorsmith.backends.qt.conversions import pixel_rect, pixel_rects
from doorsmith.presentation.view import View
from doorsmith_editor.ui.style import theme

_MAX_STALE_RECTS = 4
_BLOCK = 256
_REST_MS = 150
"""How long the ring waits after a zoom or an edit, since another often follows."""
_TURN_SECONDS = 0.0009
"""No more is begun after this long, so that a frame of a pan does not wait."""
_TURN_AT_REST_SECONDS = 0.004
_BETWEEN_TURNS_MS = 4


class ViewCache:
    """A picture of a widget's view and of a ring of blocks around it.

    The ring is drawn a little at a time between events, so a pan finds what it uncovers ready. A square crosses
    far fewer things than the long strip that a pan would otherwise draw in every frame.

    Regions are in device pixels from the content's origin. The pixmap wraps round at its edges, so a pan moves no
    pixels. `draw` is called with a painter in the widget's device pixels, clipped to what is stale.
    """

    def __init__(
        self,
        widget: QWidget,
        draw: Callable[[QPainter, View], None],
        prepare: Callable[[View], None],
        rows: Callable[[], int],
    ) -> None:
        """A block is drawn ahead in parts of `rows` rows of pixels. `prepare` first does some of the work for each."""
        self._prepare = prepare
        self._rows = rows
        self._moved_at = 0.0
        self._heading = QPoint()
        """How far the view last moved."""
        self._prepared: QRect | None = None
        self._widget = widget
        self._draw = draw
        self._picture = QPixmap()
        self._anchor = QPoint()
        """A point that falls on the pixmap's corner."""
        self._view: View | None = None
        self._settings: object = None
        self._fresh = QRegion()
        self._timer = QTimer(widget, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._draw_ahead)

    @property
    def is_complete(self) -> bool:
        """Whether the view and all of its ring are drawn."""
        return self._view is not None and (QRegion(_kept(self._view)) - self._fresh).isEmpty()

    def invalidate(self, part: QRectF | None = None) -> None:
        """Mark a region as stale, in content coordinates. None means all of it."""
        if part is None:
            self._view = None
        elif view := self._view:
            # A small margin, since smoothing and low levels of detail bleed into nearby pixels.
            changed = view.device_rect(part.left(), part.top(), part.right(), part.bottom())
            self._fresh -= QRegion(QRect(*changed.expanded(3)).translated(-view.x, -view.y))
            if changed.intersects(view.area) or not self._timer.isActive():
                self._timer.start(_REST_MS)

    def release(self) -> None:
        self._picture = QPixmap()
        self._view = None

    def paint(self, painter: QPainter, view: View, settings: object = None) -> None:
        """Redraw what is stale, and blit the picture. A change in `settings` invalidates all of it."""
        settings = theme.CANVAS, view.scale, view.area, settings
        seen = _seen(view)
        kept = _kept(view)
        if self._view is None or settings != self._settings:
            size = QSize(*((side // _BLOCK + 4) * _BLOCK for side in (seen.width(), seen.height())))
            if self._picture.size() != size:
                self._picture = QPixmap(size)
                self._picture.fill(Qt.GlobalColor.black)  # an opaque fill lets Qt drop the alpha channel
            self._anchor = kept.topLeft()
            self._fresh = QRegion()
            self._timer.start(_REST_MS)
        elif self._view != view:
            self._heading = seen.topLeft() - _seen(self._view).topLeft()
            self._moved_at = time.perf_counter()
            self._timer.start(0)  # a turn for each frame, however quickly they come
        self._view = view
        self._settings = settings
        self._fresh &= QRegion(kept)
        self._refresh(view, seen)
        for piece, shift in self._pieces(seen):
            painter.drawPixmap(piece.translated(view.x, view.y), self._picture, piece.translated(shift))

    def _draw_ahead(self) -> None:
        if (view := self._view) is None or self.is_complete:
            return
        kept = _kept(view)
        around = replace(view, area=pixel_rect(kept.translated(view.x, view.y)))
        now = time.perf_counter()
        deadline = now + (_TURN_SECONDS if now - self._moved_at < _REST_MS / 1000 else _TURN_AT_REST_SECONDS)
        for part in self._stale_parts(view):
            if part != self._prepared:
                self._prepared = part
                self._prepare(replace(around, stale=(pixel_rect(part.translated(view.x, view.y)),)))
                if time.perf_counter() > deadline:
                    break
            self._refresh(around, part)
            if time.perf_counter() > deadline:
                break
        self._timer.start(_BETWEEN_TURNS_MS)

    def _stale_parts(self, view: View) -> Iterator[QRect]:
        """Those that are nearest to where the view is going come first."""
        size = (_BLOCK, self._rows())
        ahead = _seen(view).translated(self._heading * (_BLOCK / 2 / (self._heading.manhattanLength() or 1)))
        left, top, right, bottom = ahead.left() - size[0], ahead.top() - size[1], ahead.right(), ahead.bottom()
        stale = pixel_rects(QRegion(_kept(view)) - self._fresh)
        corners = {corner for part in stale for corner in _corners(QRect(*part), QPoint(), *size)}
        if self._prepared and self._prepared.topLeft().toTuple() in corners:
            yield self._prepared
        for x, y in sorted(corners, key=lambda at: max(left - at[0], at[0] - right, top - at[1], at[1] - bottom)):
            yield QRect(x, y, *size)

    def _refresh(self, view: View, wanted: QRect) -> None:
        for piece, shift in self._pieces(wanted):
            stale = QRegion(piece) - self._fresh
            if stale.isEmpty():
                continue
            stale = stale if stale.rectCount() <= _MAX_STALE_RECTS else QRegion(stale.boundingRect())
            self._fresh += stale
            stale = stale.translated(view.x, view.y)
            self._picture.setDevicePixelRatio(ratio := self._widget.devicePixelRatioF())
            with QPainter(self._picture) as painter:
                painter.setFont(self._widget.font())
                painter.scale(1 / ratio, 1 / ratio)
                painter.translate(shift - QPoint(view.x, view.y))
                painter.setClipRegion(stale)
                for part in (parts := pixel_rects(stale)):
                    painter.fillRect(*part, QColor(theme.CANVAS))
                self._draw(painter, replace(view, stale=parts))

    def _pieces(self, area: QRect) -> Iterator[tuple[QRect, QPoint]]:
        """Cut an area where the pixmap wraps round. Each piece comes with its offset into the pixmap."""
        size = self._picture.size()
        for x, y in _corners(area, self._anchor, size.width(), size.height()):
            yield area & QRect(QPoint(x, y), size), QPoint(-x, -y)


def _seen(view: View) -> QRect:
    return QRect(*view.area).translated(-view.x, -view.y)


def _kept(view: View) -> QRect:
    """The blocks that are in view, and one more on each side."""
    seen = _seen(view)
    first, last = (QPoint(at.x() // _BLOCK, at.y() // _BLOCK) * _BLOCK for at in (seen.topLeft(), seen.bottomRight()))
    return QRect(first, last) + QMargins(_BLOCK, _BLOCK, 2 * _BLOCK - 1, 2 * _BLOCK - 1)


def _corners(area: QRect, origin: QPoint, width: int, height: int) -> Iterator[tuple[int, int]]:
    """The top left corners of the cells of a grid that an area touches."""
    return product(
        range(area.left() - (area.left() - origin.x()) % width, area.right() + 1, width),
        range(area.top() - (area.top() - origin.y()) % height, area.bottom() + 1, height),
    )
