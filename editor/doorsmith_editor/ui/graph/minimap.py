"""The graph's minimap."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from doorsmith_editor.analysis.layout.scene_graph import group_of
from doorsmith_editor.ui.graph.diagram import Diagram
from doorsmith_editor.ui.graph.painter import NodeAnnotations
from doorsmith_editor.ui.overview.scene_overview import SceneOverview
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import named


class Minimap(QWidget):
    """Shows the whole graph in a corner of the view. A click or a drag pans the view there."""

    def __init__(self, overview: SceneOverview, diagram: Callable[[], Diagram], annotations: NodeAnnotations) -> None:
        super().__init__(overview)
        self._overview = overview
        self._diagram = diagram
        self._annotations = annotations
        self._image: QImage | None = None
        self._drawn: object = None
        self.setFixedSize(168, 112)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # Not marked opaque: Qt would cut it out of the view's clip, and blit the view by a much slower path.
        named(self, "minimap").hide()

    def invalidate(self) -> None:
        self._image = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        state = self._diagram(), theme.PANEL, self.devicePixelRatioF()
        if self._image is None or state != self._drawn:
            self._image = self._draw()
            self._drawn = state
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._image)
            painter.setPen(QColor(theme.ACCENT))
            painter.drawRect(
                self._transform().mapRect(self._overview.visible()).toRect() & self.rect().adjusted(0, 0, -1, -1)
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # A drag that leaves the minimap would otherwise lose the graph from view.
        point = self._transform().inverted()[0].map(event.position())
        bounds = self._diagram().bounds()
        x, y = min(max(point.x(), bounds.left()), bounds.right()), min(max(point.y(), bounds.top()), bounds.bottom())
        self._overview.centre_on(QPointF(x, y))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.mousePressEvent(event)

    def _transform(self) -> QTransform:
        bounds = self._diagram().bounds()
        scale = min((self.width() - 8) / bounds.width(), (self.height() - 8) / bounds.height())
        shift: QPointF = QRectF(self.rect()).center() - bounds.center() * scale
        return QTransform(scale, 0, 0, scale, shift.x(), shift.y())

    def _draw(self) -> QImage:
        diagram = self._diagram()
        annotations = self._annotations
        ratio = self.devicePixelRatioF()
        image = QImage(self.size() * ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(QColor(theme.PANEL))
        with QPainter(image) as painter:
            painter.setPen(QColor(theme.BORDER))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self._transform())
            for scene, box in diagram.boxes.items():
                group = diagram.groups.get(group_of(scene) or "")
                marks = annotations.marks_of([scene])
                colour = group.colour if group else theme.FAINT
                if annotations.matches is not None:
                    colour = theme.PLACE if scene in annotations.matches else theme.BORDER
                elif any(mark.lit or mark.alarm for mark in marks):
                    colour = theme.GOOD if any(mark.lit for mark in marks) else theme.ERROR
                painter.fillRect(box, QColor(colour))
        return image
