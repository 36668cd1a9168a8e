"""One tile, enlarged, on which its shapes are drawn."""

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from doorsmith.model.map.shapes import TileShape
from doorsmith.model.scene.geometry import Feature
from doorsmith_editor.project.painting.outline_gestures import OutlineEdit, OutlineGestures, Touch
from doorsmith_editor.ui.rendering.features import draw_draft, draw_features, draw_handles
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.key_handling_list import DELETE_KEYS

_MARGIN = 14
_PICK_RADIUS = 7


class TileShapeView(QWidget):
    edited = Signal(object, object)
    """An `OutlineEdit`, and what the edits of one gesture share."""
    chosen_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.gestures = OutlineGestures()
        self._picture = QImage()
        self._shapes: tuple[TileShape, ...] = ()
        self._touch: Touch | None = None
        self._gesture = object()
        self.setFixedHeight(220)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def show_tile(self, picture: QImage, shapes: tuple[TileShape, ...]) -> None:
        self._picture = picture
        self._shapes = shapes
        if self.gestures.chosen is None or self.gestures.chosen >= len(shapes):
            self.gestures.chosen = len(shapes) - 1 if shapes else None
        self.update()

    def to_widget(self) -> QTransform:
        """From the tile's pixels."""
        width, height = max(self._picture.width(), 1), max(self._picture.height(), 1)
        zoom = min((self.width() - 2 * _MARGIN) / width, (self.height() - 2 * _MARGIN) / height)
        zoom = int(zoom) or zoom
        return QTransform(zoom, 0, 0, zoom, (self.width() - width * zoom) // 2, (self.height() - height * zoom) // 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            if self._picture.isNull():
                painter.setPen(QColor(theme.DIM))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Click a tile, or drag over several.")
                return
            painter.setTransform(self.to_widget())
            width, height = self._picture.width(), self._picture.height()
            painter.fillRect(QRectF(0, 0, width, height), QColor(theme.HOVER))
            painter.drawImage(QPointF(), self._picture)
            if self.to_widget().m11() >= 6:
                painter.setPen(QPen(QColor(0, 0, 0, 45), 0))
                painter.drawLines([QLineF(x, 0, x, height) for x in range(width + 1)])
                painter.drawLines([QLineF(0, y, width, y) for y in range(height + 1)])
            draw_features(painter, (Feature(each.points, each.kind) for each in self._shapes))
            if self.gestures.chosen is not None and not self.gestures.draft:
                draw_handles(painter, self._shapes[self.gestures.chosen].points)
            if self._touch:
                draw_draft(painter, self.gestures.preview(self._touch) or (self._touch.snapped,))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._picture.isNull():
            return
        self._gesture = object()
        secondary = event.button() == Qt.MouseButton.RightButton
        fresh = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        with self._session.attempt():
            self._emit(self.gestures.press([x.points for x in self._shapes], self._track(event), secondary, fresh))
        self.chosen_changed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._emit(self.gestures.drag(self._track(event)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._emit(self.gestures.release(len(self._shapes), self._track(event)))

    def leaveEvent(self, event: QEvent) -> None:
        self._touch = None
        self.update()

    def event(self, event: QEvent) -> bool:
        # Or the menu's Delete would take the key.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.key() in DELETE_KEYS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        chosen = self.gestures.chosen
        if event.key() == Qt.Key.Key_Escape:
            self.gestures = OutlineGestures(chosen)
        elif event.key() in DELETE_KEYS and chosen is not None:
            self.gestures = OutlineGestures()
            self.edited.emit(OutlineEdit(chosen, None), None)
        else:
            super().keyPressEvent(event)
        self.update()

    def _track(self, event: QMouseEvent) -> Touch:
        """The pointer, kept on the tile."""
        point = self.to_widget().inverted()[0].map(event.position())
        inside = min(max(point.x(), 0), self._picture.width()), min(max(point.y(), 0), self._picture.height())
        self._touch = Touch(inside, 1, _PICK_RADIUS / self.to_widget().m11())
        self.update()
        return self._touch

    def _emit(self, edit: OutlineEdit | None) -> None:
        if edit:
            self.edited.emit(edit, self._gesture)
