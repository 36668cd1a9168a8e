"""The tools that paint cells: tiles on a layer, or walls."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from doorsmith.model.scene import Layer
from doorsmith.model.terrain import Area
from doorsmith_editor.project import painting, scene_edits
from doorsmith_editor.project.document import EditError
from doorsmith_editor.project.painting import Cell, Shape, Stamp
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.canvas.tool import Pointer, Tool, outline

_MOST_PREVIEWED_CELLS = 3000


class CellTool(Tool):
    """The right button picks up tiles, or erases walls."""

    verb = ""
    erases = False
    _start: Cell | None = None
    _last: Cell = (0, 0)

    @property
    def hint(self) -> str:
        hand = self.toolbox.hand
        if hand.on_walls:
            return f"{self.verb} walls. The right button erases them. W goes back to tiles."
        if hand.stamp is None and not self.erases:
            return "Choose a tile in the Tiles panel, or press W to paint walls."
        layer = self._layer()
        title = layer.title if layer else "a new layer"
        return f"{self.verb} tiles on {title}. The right button picks tiles up; X and Y flip them."

    def press(self, pointer: Pointer) -> None:
        hand = self.toolbox.hand
        if not hand.on_walls and not pointer.secondary:
            if hand.stamp is None and not self.erases:
                raise EditError("Choose a tile in the Tiles panel first, or press W to paint walls.")
            layer = self._layer() or scene_edits.add_layer(self.document, self.scene)
            if not layer.visible:
                raise EditError(f"The layer {layer.title} is hidden. Show it, or choose another, to paint.")
        self._start = self._last = self._cell(pointer)
        self.drag(pointer)

    def release(self, pointer: Pointer) -> None:
        if self._picking(pointer):
            self._pick(pointer)
        elif self._start:
            self.finish(pointer, self._start, self._cell(pointer))
        self._start = None

    def finish(self, pointer: Pointer, start: Cell, end: Cell) -> None:
        pass

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        cell, stamp = self._cell(pointer), self._stamp()
        if self._start and self._picking(pointer):
            outline(painter, self.surface.pixels(painting.spanned(self._start, cell), self._layer()), theme.PLACE, 40)
        else:
            self._preview_area(painter, self.area(cell, stamp))

    def area(self, cell: Cell, stamp: Stamp) -> Area:
        return Area(*cell, cell[0] + len(stamp[0]), cell[1] + len(stamp))

    def _preview_area(self, painter: QPainter, area: Area) -> None:
        stamp, layer, art = self._stamp(), self._layer(), self.session.studio.art
        pictures = {tile: art.picture(tile) for row in stamp for tile in row if tile}
        if (area.right - area.left) * (area.bottom - area.top) <= _MOST_PREVIEWED_CELLS:
            left, top = self._origin((area.left, area.top))
            painter.setOpacity(0.8)
            for y in range(area.top, area.bottom):
                for x in range(area.left, area.right):
                    if tile := stamp[(y - top) % len(stamp)][(x - left) % len(stamp[0])]:
                        picture, corner = (
                            pictures[tile],
                            self.surface.pixels(Area(x, y, x + 1, y + 1), layer).bottomLeft(),
                        )
                        shift = (
                            QPointF(*art.tilesets[tile.tileset].offset) if tile.tileset in art.tilesets else QPointF()
                        )
                        painter.drawImage(
                            QRectF(corner + shift - QPointF(0, picture.height()), picture.size()), picture
                        )
            painter.setOpacity(1)
        colour = theme.ERROR if self.toolbox.hand.on_walls else theme.TEXT if self.erases else theme.ACCENT
        outline(painter, self.surface.pixels(area, layer), colour, 0 if pictures else 50)

    def _origin(self, corner: Cell) -> Cell:
        """Where the stamp's pattern is anchored."""
        return self._start or corner

    def _paint(self, pointer: Pointer, shape: Shape, origin: Cell) -> None:
        if layer := self._layer():
            painting.paint_tiles(self.document, self.scene, layer.id, shape, self._stamp(), origin)
        else:
            painting.paint_walls(self.document, self.scene, shape, not (self.erases or pointer.secondary))

    def _picking(self, pointer: Pointer) -> bool:
        return pointer.secondary and not self.toolbox.hand.on_walls

    def _pick(self, pointer: Pointer) -> None:
        """From the chosen layer; or, where that is empty, from the topmost layer that is not."""
        chosen = self._layer()
        if chosen is None or self._start is None:
            return
        box = self.surface.pixels(painting.spanned(self._start, self._cell(pointer)), chosen).adjusted(
            0.1, 0.1, -0.1, -0.1
        )
        for layer in (chosen, *(layer for layer in reversed(self.scene.model.layers) if layer.visible)):
            grid = self.scene.grids[layer.id]
            area = painting.spanned(
                self.surface.cell(box.topLeft(), layer), self.surface.cell(box.bottomRight(), layer)
            )
            cells = grid.cells[area.within(*grid.cells.shape[::-1]).slices][:64, :64]
            if cells.any():
                self.toolbox.set(layer=layer.id)
                self.toolbox.take_stamp([[grid.tile(code) for code in row] for row in cells.tolist()])
                return

    def _layer(self) -> Layer | None:
        return None if self.toolbox.hand.on_walls else self.toolbox.hand.layer_in(self.scene)

    def _stamp(self) -> Stamp:
        hand = self.toolbox.hand
        return painting.ERASER if self.erases or hand.on_walls else hand.stamp or painting.ERASER

    def _cell(self, pointer: Pointer) -> Cell:
        return self.surface.cell(pointer.point, self._layer())


class Brush(CellTool):
    label = "Paint"
    verb = "Drag to paint"

    def drag(self, pointer: Pointer) -> None:
        if self._start and not self._picking(pointer):
            # A fast mouse skips cells, so the stroke is a line from the last one.
            stamp, path = self._stamp(), painting.line(self._last, self._cell(pointer))
            cells = {(x + dx, y + dy) for x, y in path for dy in range(len(stamp)) for dx in range(len(stamp[0]))}
            self._paint(pointer, painting.shape_of(list(cells)), self._start)
            self._last = path[-1]


class Eraser(Brush):
    label = "Erase"
    verb = "Drag to erase"
    erases = True


class Line(CellTool):
    label = "Paint a line"
    verb = "Drag to draw a line of"

    def finish(self, pointer: Pointer, start: Cell, end: Cell) -> None:
        self._paint(pointer, painting.shape_of(painting.line(start, end)), start)

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        if self._picking(pointer):
            super().preview(painter, pointer)
            return
        for cell in painting.line(self._start or self._cell(pointer), self._cell(pointer))[:_MOST_PREVIEWED_CELLS]:
            self._preview_area(painter, painting.spanned(cell, cell))


class Rectangle(CellTool):
    label = "Paint a rectangle"
    verb = "Drag to fill a rectangle with"

    def finish(self, pointer: Pointer, start: Cell, end: Cell) -> None:
        layer = self._layer()
        size = self.surface.measures.cells(layer) if layer else self.surface.measures.size
        self._paint(pointer, painting.rectangle(painting.spanned(start, end).within(*size)), start)

    def area(self, cell: Cell, stamp: Stamp) -> Area:
        return painting.spanned(self._start or cell, cell)


class Fill(CellTool):
    label = "Fill"
    verb = "Click to fill an area with"

    def finish(self, pointer: Pointer, start: Cell, end: Cell) -> None:
        layer = self._layer()
        cells = self.scene.grids[layer.id].cells if layer else self.scene.walls
        self._paint(pointer, painting.flood(cells, end), end)

    def area(self, cell: Cell, stamp: Stamp) -> Area:
        return painting.spanned(cell, cell)
