"""The tools that work on pieces of a scene: selecting an area, and setting down a stamp or what was copied."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from doorsmith.model.sources import SceneSource
from doorsmith.qt.tile_renderer import TileRenderer
from doorsmith_editor.project import painting, pasting, pieces
from doorsmith_editor.project.document import EditError
from doorsmith_editor.project.naming import counted
from doorsmith_editor.project.painting import Cell
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.canvas.chosen import Chosen
from doorsmith_editor.ui.canvas.surface import Surface
from doorsmith_editor.ui.canvas.tool import Pointer, Tool, device_view, draw_crowd, draw_mask, outline

_MOST_SHOWN_WALLS = 250_000


class Ghost:
    """A piece as it would look if it were set down."""

    def __init__(self, surface: Surface, piece: SceneSource) -> None:
        self.piece, self._surface, session = piece, surface, surface.session
        self._tiles = TileRenderer(piece.terrain(session.project.game.model), session.studio.art)
        self._crowd = session.studio.crowd(piece.model.entities)

    def paint(self, painter: QPainter, corner: Cell) -> None:
        surface, walls = self._surface, self.piece.walls
        box = surface.pixels(pieces.area_of(self.piece, corner))
        painter.save()
        painter.translate(box.topLeft())
        painter.scale(*[surface.measures.tile_size / self._tiles.terrain.measures.tile_size] * 2)
        with device_view(painter) as view:
            painter.setOpacity(0.85)
            self._tiles.paint(painter, view, "tiles")
        painter.restore()
        if walls.size <= _MOST_SHOWN_WALLS and walls.any():
            draw_mask(painter, box, walls, theme.ERROR, 30)
        draw_crowd(painter, surface, self._crowd, 0.85, box.topLeft())
        for x, y in self.piece.model.places.values():
            cell = (corner[0] + int(x), corner[1] + int(y))
            outline(painter, surface.pixels(painting.spanned(cell, cell)), theme.PLACE, 50)
        outline(painter, box)


class SelectArea(Tool):
    label = "Move"
    hint = "Drag to select an area, then drag it to move it. Ctrl+C copies, X and Y flip, Z turns and Del clears it."
    _start: Cell | None = None
    _ghost: Ghost | None = None
    """What is being moved."""

    def press(self, pointer: Pointer) -> None:
        self._start, area = self.surface.cell(pointer.point), self.surface.area
        if area and area.holds(*self._start) and not pointer.secondary:
            self._ghost = Ghost(self.surface, Chosen(self.surface, self.toolbox).piece())
        else:
            Chosen(self.surface, self.toolbox).select_area(None)

    def release(self, pointer: Pointer) -> None:
        start, ghost, chosen = self._start, self._ghost, Chosen(self.surface, self.toolbox)
        corner, self._start, self._ghost = self._corner(pointer), None, None
        if ghost and corner != chosen.area[:2]:
            chosen.replace(ghost.piece, corner)
        elif start and not ghost and not pointer.secondary:
            chosen.select_area(painting.spanned(start, self.surface.cell(pointer.point)))

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        cell = self.surface.cell(pointer.point)
        if self._ghost:
            self._ghost.paint(painter, self._corner(pointer))
        elif not (self.surface.area and self.surface.area.holds(*cell)):
            outline(painter, self.surface.pixels(painting.spanned(self._start or cell, cell)), theme.TEXT, 30)

    def _corner(self, pointer: Pointer) -> Cell:
        (x, y), area = self.surface.cell(pointer.point), self.surface.area
        if area is None or self._start is None:
            return x, y
        return self.surface.kept_inside(area.moved(x - self._start[0], y - self._start[1]))[:2]


class StampTool(Tool):
    label = "Stamp"
    hint = "Click to set it down. X and Y flip it, Z turns it, and Esc puts it away."
    _ghost: Ghost | None = None

    def press(self, pointer: Pointer) -> None:
        if self.toolbox.hand.piece is None:
            raise EditError("Choose a stamp in the Stamps panel first.")

    def release(self, pointer: Pointer) -> None:
        if pointer.secondary:
            self.toolbox.take_tool("select")
        elif (piece := self.toolbox.hand.piece) and self.surface.contains(self.surface.cell(pointer.point)):
            self._set_down(piece, self._corner(piece, pointer.point))

    def _set_down(self, piece: SceneSource, corner: Cell) -> None:
        """A stamp may hang over the edge, as a brush may."""
        pasted = pasting.paste_piece(self.document, self.scene, piece, corner, self.label, clip=True)
        if outside := len(piece.model.entities) + len(piece.model.places) - len(pasted.names):
            self.session.notify(f"The scene's edge cut off {counted(outside, 'thing')} of the stamp.")

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        if piece := self.toolbox.hand.piece:
            self._ghost = self._ghost or Ghost(self.surface, piece)
            self._ghost.paint(painter, self._corner(piece, pointer.point))

    def _corner(self, piece: SceneSource, point: QPointF) -> Cell:
        (x, y), (width, height) = self.surface.cell(point), pieces.area_of(piece).size
        return x - (width - 1) // 2, y - (height - 1) // 2


class PasteTool(StampTool):
    """Sets a piece down once, and selects it. It stays inside the scene, since what was cut is nowhere else."""

    label = "Paste"

    def _set_down(self, piece: SceneSource, corner: Cell) -> None:
        Chosen(self.surface, self.toolbox).paste(piece, corner, self.label)

    def _corner(self, piece: SceneSource, point: QPointF) -> Cell:
        return self.surface.kept_inside(pieces.area_of(piece, super()._corner(piece, point)))[:2]
