"""The base of the views that pan and zoom: the canvas, the graph and the world view."""

from math import ceil

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QEnterEvent,
    QFocusEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QWidget

from doorsmith.presentation.geometry import PixelRect
from doorsmith.presentation.view import View
from doorsmith_editor.ui.rendering.view_cache import ViewCache


class Viewport(QWidget):
    """Pans with Space or the middle button, and zooms at the cursor with the wheel.

    It keeps its content fitted to the widget until the user pans, zooms or clicks.
    """

    status_changed = Signal()
    zoom_levels: tuple[float, ...] = (1.0,)

    def __init__(self) -> None:
        super().__init__()
        self.view_cache = ViewCache(self, self.draw_static, self.prepare_static, self.rows_ahead)
        self.zoom = 1.0
        self.origin = QPointF()
        """The position of the content's origin in the widget."""
        self._fitting = True
        self._space_held = False
        self._pan_anchor: QPointF | None = None
        self._wheel_remainder = 0
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 160)

    @property
    def hint(self) -> str:
        """What the mouse does now, for the status bar."""
        raise NotImplementedError

    @property
    def is_panning(self) -> bool:
        return self._pan_anchor is not None

    def content(self) -> QRectF:
        raise NotImplementedError

    def draw_static(self, painter: QPainter, view: View) -> None:
        """Draw what changes only with an edit, in device pixels. The result is cached."""
        raise NotImplementedError

    def rows_ahead(self) -> int:
        """How many rows of pixels of the view's surroundings are drawn at a time. It must divide 256."""
        return 256

    def prepare_static(self, view: View) -> None:
        """Do some of the work of drawing `view.stale` in advance, so that neither part holds up a frame."""

    def device_view(self) -> View:
        ratio = self.devicePixelRatioF()
        origin = (self.origin * ratio).toPoint()
        size = self.size().toSizeF() * ratio
        return View(self.zoom * ratio, origin.x(), origin.y(), PixelRect(0, 0, ceil(size.width()), ceil(size.height())))

    def visible(self) -> QRectF:
        return QRectF(self.to_content(QPointF()), self.size().toSizeF() / self.zoom)

    def fitting_zoom(self, largest: float) -> float:
        return max((level for level in self.zoom_levels if level <= largest), default=self.zoom_levels[0])

    def pressed(self, event: QMouseEvent) -> None:
        raise NotImplementedError

    def moved(self, event: QMouseEvent) -> None:
        raise NotImplementedError

    def released(self, event: QMouseEvent) -> None:
        raise NotImplementedError

    def to_content(self, point: QPointF) -> QPointF:
        return (point - self.origin) / self.zoom

    def to_widget(self, point: QPointF) -> QPointF:
        return point * self.zoom + self.origin

    def fit(self) -> None:
        content = self.content()
        self.zoom = self.fitting_zoom(
            min((self.width() - 20) / content.width(), (self.height() - 20) / content.height())
        )
        self.centre_on(content.center())
        self._fitting = True

    def stop_fitting(self) -> None:
        self._fitting = False

    def shift_unless_fitting(self, by: QPointF) -> None:
        if not self._fitting:
            self._move_origin(self.origin + by)

    def centre_on(self, point: QPointF) -> None:
        self._move_origin(QRectF(self.rect()).center() - point * self.zoom)

    def zoom_by(self, steps: int, anchor: QPointF | None = None) -> None:
        anchor = QRectF(self.rect()).center() if anchor is None else anchor
        fixed = self.to_content(anchor)
        for _ in range(abs(steps)):
            candidates = [level for level in self.zoom_levels if (level - self.zoom) * steps > 0]
            self.zoom = (min if steps > 0 else max)(candidates, default=self.zoom)
        self._move_origin(anchor - fixed * self.zoom)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitting:
            self.fit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.view_cache.release()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel_remainder += event.angleDelta().y()  # a touchpad sends a notch in many small parts
        steps = int(self._wheel_remainder / 120)
        self._wheel_remainder -= steps * 120
        if steps:
            self.zoom_by(steps, event.position())

    def enterEvent(self, event: QEnterEvent) -> None:
        # So that Space pans at once after a click in a panel, but never while someone is typing.
        if (
            not isinstance(QApplication.focusWidget(), QLineEdit | QAbstractSpinBox | QComboBox)
            and self.isActiveWindow()
        ):
            self.setFocus()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        if event.button() == Qt.MouseButton.MiddleButton or self._space_held:
            self.start_pan(event)
        else:
            self.stop_fitting()
            self.pressed(event)

    def start_pan(self, event: QMouseEvent) -> None:
        self._pan_anchor = event.position() - self.origin
        self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pan_anchor is not None:
            self._move_origin(event.position() - self._pan_anchor)
        else:
            self.moved(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pan_anchor is not None:
            self._pan_anchor = None
            self._set_space_held(self._space_held)
        self.released(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._set_space_held(True)
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._set_space_held(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._set_space_held(False)

    def _set_space_held(self, held: bool) -> None:
        self._space_held = held
        if self._pan_anchor is None:
            self.setCursor(Qt.CursorShape.OpenHandCursor if held else Qt.CursorShape.ArrowCursor)

    def _move_origin(self, origin: QPointF) -> None:
        self.origin = QPointF(origin.toPoint())
        self._fitting = False
        self.status_changed.emit()
        self.update()
