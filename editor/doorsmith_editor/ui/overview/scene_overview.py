"""The base of the graph and the world view."""

from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QPen

from doorsmith.model.project.sources import SceneSource
from doorsmith.presentation.view import View
from doorsmith_editor.ui.overview.thumbnails import Thumbnails
from doorsmith_editor.ui.state.scene_selection import SceneSelection
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.viewport import Viewport

_CLICK_TOLERANCE = 4
"""Pixels that the mouse may slip during a click."""


class Gesture:
    """A drag, from its press to its release. Points are in the view's content coordinates."""

    def __init__(self, start: QPointF) -> None:
        self.start = self.now = start

    def move(self) -> None:
        """Called when `now` has changed."""

    def paint(self, painter: QPainter) -> None:
        """Preview what releasing the button would do."""

    def finish(self) -> None:
        """Called on release, if the mouse moved."""

    def click(self) -> None:
        """Called on release, if the mouse did not move."""


class SceneOverview(Viewport):
    """A view of scenes as boxes on a plane, which can be selected and dragged."""

    menu_requested = Signal(QPoint)

    def __init__(self, session: Session, scene_selection: SceneSelection, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.session = session
        self.scene_selection = scene_selection
        self.thumbnails = thumbnails
        self.dragged_scenes: set[SceneSource] = set()
        """The scenes that a gesture is drawing, and the cached picture leaves out."""
        self._gesture: Gesture | None = None
        self._dragging = False
        self._last_origin = QPointF()
        thumbnails.changed.connect(self.redraw_scene)
        scene_selection.changed.connect(self._repaint)

    def boxes(self) -> dict[SceneSource, QRectF]:
        raise NotImplementedError

    def draw_region(self, painter: QPainter, part: QRectF) -> None:
        """Draw the static content of a region. The painter and `part` are in content coordinates."""
        raise NotImplementedError

    def rows_ahead(self) -> int:
        """Smooth curves and text cost more than tiles, and most where nodes are small but still drawn in full."""
        return 64 if 0.15 < self.zoom < 0.6 else 128

    def draw_static(self, painter: QPainter, view: View) -> None:
        for part in view.stale:
            painter.save()
            painter.setClipRect(*part)
            painter.translate(view.x, view.y)
            painter.scale(view.scale, view.scale)
            corner = QPointF(part.x - view.x, part.y - view.y)
            self.draw_region(painter, QRectF(corner / view.scale, QSizeF(part.width, part.height) / view.scale))
            painter.restore()

    def draw_dynamic(self, painter: QPainter) -> None:
        """Draw what follows the mouse and the selection, over the cached picture."""
        raise NotImplementedError

    def gesture_at(self, point: QPointF, toggles: bool) -> Gesture | None:
        """Select what is at a point, and return the drag that may begin there. None on empty space."""
        raise NotImplementedError

    def hover(self, point: QPointF) -> None:
        raise NotImplementedError

    def selected_scenes(self) -> list[SceneSource]:
        return self.scene_selection.scenes

    def redraw_scene(self, scene: SceneSource | None = None) -> None:
        if scene is None or not self.isVisible():
            self.view_cache.invalidate()
        elif box := self.boxes().get(scene):
            margin = 14 + 6 / self.zoom
            self.view_cache.invalidate(box.adjusted(-margin, -margin, margin, margin))
        self.update()

    def set_dragged(self, scenes: set[SceneSource]) -> None:
        if scenes != self.dragged_scenes:
            self.dragged_scenes = scenes
            self.redraw_scene()

    def cancel_gesture(self) -> None:
        self._gesture = None
        self._dragging = False
        self.set_dragged(set())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.origin != self._last_origin:
            self._last_origin = QPointF(self.origin)
            self.thumbnails.pause()
        with QPainter(self) as painter:
            painter.scale(1 / self.devicePixelRatioF(), 1 / self.devicePixelRatioF())
            self.view_cache.paint(painter, self.device_view())
            painter.resetTransform()
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.translate(self.origin)
            painter.scale(self.zoom, self.zoom)
            self.draw_dynamic(painter)
            if self._gesture and self._dragging:
                self._gesture.paint(painter)

    def pressed(self, event: QMouseEvent) -> None:
        toggles = bool(event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier))
        point = self.to_content(event.position())
        self.cancel_gesture()
        gesture = self.gesture_at(point, toggles)
        if gesture is None and not toggles:
            self.scene_selection.set([])
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = gesture or _RubberBand(self, point)

    def moved(self, event: QMouseEvent) -> None:
        point = self.to_content(event.position())
        gesture = self._gesture
        if gesture is None:
            self.hover(point)
        elif self._dragging or QLineF(point, gesture.start).length() * self.zoom > _CLICK_TOLERANCE:
            self._dragging = True
            gesture.now = point
            gesture.move()
        self.status_changed.emit()
        self.update()

    def released(self, event: QMouseEvent) -> None:
        gesture = self._gesture
        dragged = self._dragging
        self.cancel_gesture()
        if gesture:
            with self.session.attempt():
                (gesture.finish if dragged else gesture.click)()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._gesture:
            self.cancel_gesture()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.scene_selection.scenes:
            self.session.open_scene(self.scene_selection.scenes[-1])
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.scene_selection.set(self.boxes())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())

    def _repaint(self) -> None:
        self.update()


class _RubberBand(Gesture):
    """Selects the scenes that a rectangle reaches."""

    def __init__(self, overview: SceneOverview, start: QPointF) -> None:
        super().__init__(start)
        self._overview = overview

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QPen(QColor(theme.ACCENT), 1 / self._overview.zoom))
        painter.setBrush(theme.translucent(theme.ACCENT, 30))
        painter.drawRects([QRectF(self.start, self.now).normalized(), *self._scenes_inside().values()])

    def finish(self) -> None:
        self._overview.scene_selection.set([*self._overview.scene_selection.scenes, *self._scenes_inside()])

    def _scenes_inside(self) -> dict[SceneSource, QRectF]:
        band = QRectF(self.start, self.now).normalized()
        return {scene: box for scene, box in self._overview.boxes().items() if band.intersects(box)}
