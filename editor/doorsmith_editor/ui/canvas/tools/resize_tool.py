"""The handles that resize a hand-built scene."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from doorsmith.model.scene.tilemap import CellRect
from doorsmith.model.schema.base import MAX_SIDE
from doorsmith_editor.project.resize import reporting_losses, resize
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.overlays.tags import square_around
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.canvas.tools.tool import Pointer, Tool
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.style import theme

ResizeHandle = tuple[int, int]
"""The side that a handle moves on each axis: -1, 0 or 1."""
_HANDLES = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
_HALF_SIZE = 4
_PICK_RADIUS = 7


def handle_at(canvas_scene: CanvasScene, point: QPointF, zoom: float) -> ResizeHandle | None:
    for handle in () if canvas_scene.generated.generated_map else _HANDLES:
        if max(map(abs, ((point - _handle_centre(canvas_scene, handle, zoom)) * zoom).toTuple())) <= _PICK_RADIUS:
            return handle
    return None


def cursor_for(handle: ResizeHandle) -> Qt.CursorShape:
    shapes = Qt.CursorShape
    x, y = handle
    if x and y:
        return shapes.SizeFDiagCursor if x == y else shapes.SizeBDiagCursor
    return shapes.SizeHorCursor if x else shapes.SizeVerCursor


def draw_handles(painter: QPainter, canvas_scene: CanvasScene, zoom: float) -> None:
    painter.setPen(QPen(QColor(theme.CANVAS), 0))
    painter.setBrush(QColor(theme.TEXT))
    for box in handle_boxes(canvas_scene, zoom):
        painter.drawRect(box)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def handle_boxes(canvas_scene: CanvasScene, zoom: float) -> list[QRectF]:
    handles = () if canvas_scene.generated.generated_map else _HANDLES
    return [square_around(_handle_centre(canvas_scene, handle, zoom), 2 * _HALF_SIZE / zoom) for handle in handles]


def _handle_centre(canvas_scene: CanvasScene, handle: ResizeHandle, zoom: float) -> QPointF:
    """A handle sits just outside the scene, so that it covers no cell."""
    width, height = canvas_scene.dimensions.pixel_size
    return QPointF((handle[0] + 1) * width / 2, (handle[1] + 1) * height / 2) + QPointF(*handle) * (_HALF_SIZE / zoom)


class ResizeTool(Tool):
    """Drags one handle. The canvas uses it in place of the current tool for that gesture."""

    label = "Resize the scene"
    hint = "Drag to move this edge. All that is in the scene stays where it is."

    def __init__(self, canvas_scene: CanvasScene, toolbox: Toolbox, handle: ResizeHandle) -> None:
        super().__init__(canvas_scene, toolbox)
        self._handle = handle
        self._start = QPointF()
        self.shift = QPointF()
        """How far the scene's top left corner has moved, in pixels."""

    def press(self, pointer: Pointer) -> None:
        self._start = pointer.point

    def release(self, pointer: Pointer) -> None:
        edges = self._edges(pointer)
        self.shift = self.canvas_scene.pixels(edges).topLeft()
        with reporting_losses(self.document, self.scene, self.session.notify):
            resize(self.document, self.scene, edges)

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        edges = self._edges(pointer)
        outline(painter, self.canvas_scene.pixels(edges), fill=25)
        spot = painter.transform().map(pointer.point) - QPointF(*self._handle) * 44
        painter.save()
        painter.resetTransform()
        draw_tag(painter, spot, "{} × {}".format(*edges.size), theme.ACCENT)
        painter.restore()

    def _edges(self, pointer: Pointer) -> CellRect:
        dimensions = self.canvas_scene.dimensions
        spans = []
        offset = ((pointer.point - self._start) / dimensions.tile_size).toTuple()
        for side, old, moved in zip(self._handle, dimensions.size, offset, strict=True):
            new = min(max(old + side * round(moved), 1), MAX_SIDE)
            spans.append((old - new, old) if side < 0 else (0, new))
        return CellRect(spans[0][0], spans[1][0], spans[0][1], spans[1][1])
