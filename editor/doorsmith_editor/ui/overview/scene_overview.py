"""What the graph and the world view share: scenes laid on a plane, to select and to drag."""

from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QPen

from doorsmith.backends.qt.view import View
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.overview.thumbnails import Thumbnails
from doorsmith_editor.ui.state.scene_selection import SceneSelection
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.viewport import Viewport

_SLACK = 4
"""Pixels that the mouse may slip during a click."""


class Gesture:
    """A drag, from its press to its release. Points count in the view's content."""

    def __init__(self, start: QPointF) -> None:
        self.start = self.now = start

    def move(self) -> None:
        """`now` has changed."""

    def paint(self, painter: QPainter) -> None:
        """Show what letting go would do."""

    def finish(self) -> None:
        """The button was let go after a move."""

    def click(self) -> None:
        """The button was let go with no move."""


class SceneOverview(Viewport):
    menu_wanted = Signal(QPoint)

    def __init__(self, session: Session, picks: SceneSelection, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.session, self.picks, self.thumbnails = session, picks, thumbnails
        self.lifted: set[SceneSource] = set()
        """The scenes that a gesture is drawing, and the still picture leaves out."""
        self._gesture: Gesture | None = None
        self._dragging = False
        self._last_origin = QPointF()
        thumbnails.changed.connect(self.redraw_scene)
        picks.changed.connect(self._repaint)

    def boxes(self) -> dict[SceneSource, QRectF]:
        raise NotImplementedError

    def draw_part(self, painter: QPainter, part: QRectF) -> None:
        """What stands still there. Both count in the content."""
        raise NotImplementedError

    def draw_still(self, painter: QPainter, view: View) -> None:
        for part in view.stale:
            painter.save()
            painter.setClipRect(part)
            painter.translate(view.x, view.y)
            painter.scale(view.scale, view.scale)
            corner = QPointF(part.x() - view.x, part.y() - view.y)
            self.draw_part(painter, QRectF(corner / view.scale, part.size().toSizeF() / view.scale))
            painter.restore()

    def draw_live(self, painter: QPainter) -> None:
        """Over the still picture: what follows the mouse and the selection."""
        raise NotImplementedError

    def gesture_at(self, point: QPointF, toggles: bool) -> Gesture | None:
        """Select what is at a point, and give the drag that may begin there. None on empty space."""
        raise NotImplementedError

    def hover(self, point: QPointF) -> None:
        raise NotImplementedError

    def selected_scenes(self) -> list[SceneSource]:
        return self.picks.scenes

    def redraw_scene(self, scene: SceneSource | None = None) -> None:
        if scene is None or not self.isVisible():
            self.still.forget()
        elif box := self.boxes().get(scene):
            margin = 14 + 6 / self.zoom
            self.still.forget(box.adjusted(-margin, -margin, margin, margin))
        self.update()

    def lift(self, scenes: set[SceneSource]) -> None:
        if scenes != self.lifted:
            self.lifted = scenes
            self.redraw_scene()

    def drop_gesture(self) -> None:
        self._gesture, self._dragging = None, False
        self.lift(set())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.origin != self._last_origin:
            self._last_origin = QPointF(self.origin)
            self.thumbnails.rest()
        with QPainter(self) as painter:
            painter.scale(1 / self.devicePixelRatioF(), 1 / self.devicePixelRatioF())
            self.still.paint(painter, self.device_view())
            painter.resetTransform()
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.translate(self.origin)
            painter.scale(self.zoom, self.zoom)
            self.draw_live(painter)
            if self._gesture and self._dragging:
                self._gesture.paint(painter)

    def pressed(self, event: QMouseEvent) -> None:
        toggles = bool(event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier))
        point = self.to_content(event.position())
        self.drop_gesture()
        gesture = self.gesture_at(point, toggles)
        if gesture is None and not toggles:
            self.picks.set([])
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = gesture or _Band(self, point)

    def moved(self, event: QMouseEvent) -> None:
        point, gesture = self.to_content(event.position()), self._gesture
        if gesture is None:
            self.hover(point)
        elif self._dragging or QLineF(point, gesture.start).length() * self.zoom > _SLACK:
            self._dragging, gesture.now = True, point
            gesture.move()
        self.status_changed.emit()
        self.update()

    def released(self, event: QMouseEvent) -> None:
        gesture, dragged = self._gesture, self._dragging
        self.drop_gesture()
        if gesture:
            with self.session.attempt():
                (gesture.finish if dragged else gesture.click)()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._gesture:
            self.drop_gesture()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.picks.scenes:
            self.session.open_scene(self.picks.scenes[-1])
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.picks.set(self.boxes())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def _repaint(self) -> None:
        self.update()


class _Band(Gesture):
    """Selects the scenes that a rectangle reaches."""

    def __init__(self, board: SceneOverview, start: QPointF) -> None:
        super().__init__(start)
        self._board = board

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QPen(QColor(theme.ACCENT), 1 / self._board.zoom))
        painter.setBrush(theme.translucent(theme.ACCENT, 30))
        painter.drawRects([QRectF(self.start, self.now).normalized(), *self._reached().values()])

    def finish(self) -> None:
        self._board.picks.set([*self._board.picks.scenes, *self._reached()])

    def _reached(self) -> dict[SceneSource, QRectF]:
        band = QRectF(self.start, self.now).normalized()
        return {scene: box for scene, box in self._board.boxes().items() if band.intersects(box)}
