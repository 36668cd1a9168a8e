"""Tools that paint cells. A tool makes a shape, and the current `Paint` decides what goes in it."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.painting import cell_shapes
from doorsmith_editor.project.painting.cell_shapes import Cell, Shape
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.canvas.tools.paints import PAINTS
from doorsmith_editor.ui.canvas.tools.tool import Pointer, Tool
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.style import theme

_FILL_PREVIEW_RADIUS = 96
_MAX_PREVIEWED_CELLS = 250_000


class CellTool(Tool):
    """The base of the painting tools. By default it applies its shape on release."""

    verb = ""
    erases = False

    def __init__(self, canvas_scene: CanvasScene, toolbox: Toolbox) -> None:
        super().__init__(canvas_scene, toolbox)
        self.paint = PAINTS[toolbox.state.paint](canvas_scene, toolbox)
        self._start: Cell | None = None

    @property
    def hint(self) -> str:
        return self.paint.hint(self.verb, self.erases)

    def shape(self, start: Cell, end: Cell) -> Shape:
        raise NotImplementedError

    def press(self, pointer: Pointer) -> None:
        if not self._picking(pointer):
            self.paint.begin(self._erasing(pointer))
        self._start = self._cell(pointer)
        self.drag(pointer)

    def release(self, pointer: Pointer) -> None:
        start = self._start
        self._start = None
        if start and self._picking(pointer):
            self.paint.pick(cell_shapes.rect_between(start, self._cell(pointer)))
        elif start:
            self.finish(pointer, start, self._cell(pointer))
            self.paint.end()

    def finish(self, pointer: Pointer, start: Cell, end: Cell) -> None:
        self.paint.apply(self.shape(start, end), start, self._erasing(pointer))

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        cell = self._cell(pointer)
        if self._picking(pointer):
            area = cell_shapes.rect_between(self._start or cell, cell)
            outline(painter, self.canvas_scene.pixels(area, self.paint.layer), theme.PLACE, 40)
        else:
            self.preview_shape(painter, self._start or cell, cell, self._erasing(pointer))

    def preview_shape(self, painter: QPainter, start: Cell, end: Cell, erasing: bool) -> None:
        self.paint.preview(painter, self.shape(start, end), start, erasing)

    def _stroke(self, start: Cell, end: Cell) -> Shape:
        """The cells that the brush covers along a line. A stamp is anchored top left, and a brush centred."""
        side = self.toolbox.state.size
        own = None if self.erases else self.paint.footprint()
        side = max(side, self.paint.smallest_brush)
        offset = 0 if own else (side - 1) // 2
        return cell_shapes.brush_stroke(
            [(x - offset, y - offset) for x, y in cell_shapes.line(start, end)], own or (side, side)
        )

    def _bounds(self) -> CellRect:
        layer = self.paint.layer
        dimensions = self.canvas_scene.dimensions
        return CellRect(0, 0, *(dimensions.cells(layer) if layer else dimensions.size))

    def _picking(self, pointer: Pointer) -> bool:
        return pointer.secondary and not self.paint.right_button_erases

    def _erasing(self, pointer: Pointer) -> bool:
        return self.erases or pointer.secondary

    def _cell(self, pointer: Pointer) -> Cell:
        return self.canvas_scene.cell(pointer.point, self.paint.layer)


class BrushTool(CellTool):
    """Paints continuously during a drag."""

    label = "Paint"
    verb = "Drag to paint"
    _last: Cell | None = None

    def shape(self, start: Cell, end: Cell) -> Shape:
        return self._stroke(end, end)

    def preview_box(self, pointer: Pointer) -> QRectF | None:
        if self._picking(pointer):
            return None
        x, y = self._cell(pointer)
        reach = max(self.toolbox.state.size, self.paint.smallest_brush, *self.paint.footprint() or ())
        box = self.canvas_scene.pixels(CellRect(x - reach, y - reach, x + reach + 1, y + reach + 1), self.paint.layer)
        return box.adjusted(-(over := self.paint.overhang), -over, over, over)

    def drag(self, pointer: Pointer) -> None:
        if self._start and not self._picking(pointer) and (cell := self._cell(pointer)) != self._last:
            # A fast mouse skips cells, so the stroke is a line from the last one.
            self.paint.apply(self._stroke(self._last or cell, cell), self._start, self._erasing(pointer))
            self._last = cell

    def finish(self, pointer: Pointer, start: Cell, end: Cell) -> None:
        self._last = None


class EraserTool(BrushTool):
    """A brush that always erases."""

    label = "Erase"
    verb = "Drag to erase"
    erases = True


class LineTool(CellTool):
    """Paints a straight line."""

    label = "Paint a line"
    verb = "Drag to draw a line of"

    def shape(self, start: Cell, end: Cell) -> Shape:
        return self._stroke(start, end)


class RectangleTool(CellTool):
    """Paints a filled or hollow rectangle."""

    label = "Paint a rectangle"
    verb = "Drag to fill a rectangle with"

    def shape(self, start: Cell, end: Cell) -> Shape:
        area = cell_shapes.rect_between(start, end)
        return (
            cell_shapes.border(area)
            if self.toolbox.state.hollow
            else cell_shapes.rectangle(area.within(*self._bounds().size))
        )

    def preview_shape(self, painter: QPainter, start: Cell, end: Cell, erasing: bool) -> None:
        area = cell_shapes.rect_between(start, end)
        if area.size[0] * area.size[1] <= _MAX_PREVIEWED_CELLS:
            super().preview_shape(painter, start, end, erasing)
        else:
            outline(
                painter, self.canvas_scene.pixels(area, self.paint.layer), fill=0 if self.toolbox.state.hollow else 70
            )


class FillTool(CellTool):
    """Flood-fills the connected cells that have the same value."""

    label = "Fill"
    verb = "Click to fill an area with"
    _shown: tuple[object, Shape] | None = None
    _filled: Cell | None = None

    def release(self, pointer: Pointer) -> None:
        super().release(pointer)
        self._filled = self.canvas_scene.cell(pointer.point)

    def shape(self, start: Cell, end: Cell) -> Shape:
        return self._flood(end, self._bounds())

    def preview_shape(self, painter: QPainter, start: Cell, end: Cell, erasing: bool) -> None:
        """Preview the fill near the pointer only, which keeps it fast in a huge scene."""
        if end == self._filled:
            return  # it would hide what was just painted
        key = (end, self.scene.revision)
        self._filled = None
        if self._shown is None or self._shown[0] != key:
            near = cell_shapes.rect_between(end, end).expanded(_FILL_PREVIEW_RADIUS).within(*self._bounds().size)
            self._shown = key, self._flood(end, near)
        self.paint.preview(painter, self._shown[1], start, erasing)

    def _flood(self, cell: Cell, area: CellRect) -> Shape:
        ys, xs = cell_shapes.flood_fill(self.paint.values(area), (cell[0] - area.left, cell[1] - area.top))
        return ys + area.top, xs + area.left


class PickerTool(CellTool):
    """The eyedropper: makes what is under the pointer the current paint."""

    hint = "Click to pick up what is painted here, or drag for several tiles."

    def _picking(self, pointer: Pointer) -> bool:
        return True
