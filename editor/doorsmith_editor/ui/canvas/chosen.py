"""What is selected on a canvas, an area or some entities and places, and all that can be done with it."""

import math
from collections.abc import Callable, Hashable, Mapping

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from doorsmith.model.layers import Layer
from doorsmith.model.sources import SceneSource
from doorsmith.model.terrain import Area
from doorsmith_editor.project import entity_edits, pieces
from doorsmith_editor.project.entity_edits import Point
from doorsmith_editor.project.painting import Cell
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.canvas.surface import Surface
from doorsmith_editor.ui.canvas.tool import draw_crowd, outline_all
from doorsmith_editor.ui.canvas.toolbox import Toolbox

Arrangement = Callable[[dict[str, Point]], Mapping[str, Point]]


class Chosen:
    def __init__(self, surface: Surface, toolbox: Toolbox) -> None:
        self._surface, self._toolbox = surface, toolbox
        self._session, self._document, self._scene = surface.session, surface.session.document, surface.scene

    def __bool__(self) -> bool:
        return bool(self._surface.area or self.names)

    @property
    def names(self) -> tuple[str, ...]:
        return self._session.selected_in(self._scene)

    @property
    def area(self) -> Area:
        """The selected one, or else the cells round the selected things."""
        if self._surface.area:
            return self._surface.area
        xs, ys = zip(*self._surface.homes(self.names).values(), strict=True)
        return Area(math.floor(min(xs)), math.floor(min(ys)), math.floor(max(xs)) + 1, math.floor(max(ys)) + 1)

    def select_area(self, area: Area | None) -> None:
        surface = self._surface
        area = area and area.within(*surface.measures.size)
        area = area if area and all(area.size) else None
        names = surface.names_in(surface.pixels(area)) if area and self._toolbox.hand.all_layers else []
        self._select(area, names)

    def select_pasted(self, piece: SceneSource, corner: Cell, names: list[str]) -> None:
        has_cells = bool(piece.grids or piece.values or piece.walls.any())
        area = pieces.area_of(piece, corner).within(*self._surface.measures.size)
        self._toolbox.take_tool("area" if has_cells else "select")
        self._select(area if has_cells and all(area.size) else None, names)

    def piece(self) -> SceneSource:
        return pieces.copy_piece(self._document, self._scene, self.area, self.names, *self._cells())

    def delete(self, label: str = "Delete") -> None:
        with self._document.history.step(label):
            pieces.clear_cells(self._document, self._scene, self.area, *self._cells())
            entity_edits.delete(self._document, self._scene, set(self.names))

    def replace(self, piece: SceneSource, corner: Cell, label: str = "Move", merge: Hashable = None) -> None:
        """Lift it, and set down a piece that was made from it."""
        with self._document.history.step(label, merge):
            pieces.clear_cells(self._document, self._scene, self.area, *self._cells())
            pieces.move_piece(self._document, self._scene, piece, corner)
        if self._surface.area:
            self._select(pieces.area_of(piece, corner), list(self.names))

    def turn(self, turn: pieces.Turn) -> None:
        area, piece = self.area, pieces.turned(self.piece(), turn)
        spare = [int((old - new) / 2) for old, new in zip(area.size, pieces.area_of(piece).size, strict=True)]
        corner = self._surface.kept_inside(pieces.area_of(piece, area[:2]).moved(*spare))[:2]
        self.replace(piece, corner, "Flip" if turn in ("across", "over") else "Turn")

    def nudge(self, step: Cell, fine: bool) -> None:
        merge = ("nudge", self._scene, self.names)
        if not self._surface.area:
            self.arrange(lambda homes: self._surface.shifted(homes, step, fine), "Move", merge)
        elif (target := self._surface.kept_inside(self.area.moved(*step))) != self.area:
            self.replace(self.piece(), target[:2], merge=merge)

    def arrange(self, place: Arrangement, label: str, merge: Hashable = None) -> None:
        surface = self._surface
        with self._document.history.step(label, merge):
            entity_edits.move_in_scene(self._document, self._scene, place(surface.homes(self.names)), surface.places)

    def draw_arranged(self, painter: QPainter, place: Arrangement) -> None:
        surface, side = self._surface, self._surface.measures.tile_size
        if len(homes := surface.homes(self.names)) == 0:
            return
        moved = {name: point for name, point in place(homes).items() if point != homes[name]}
        ghosts = tuple(each.changed(pos=moved[each.id]) for each in surface.entities if each.id in moved)
        draw_crowd(painter, surface, self._session.studio.crowd(ghosts), 0.7)
        shifts = {name: (QPointF(*point) - QPointF(*homes[name])) * side for name, point in moved.items()}
        boxes = [box.translated(shift) for name, shift in shifts.items() for box in surface.outlines((name,))]
        outline_all(painter, boxes, theme.PLACE)

    def duplicate(self) -> None:
        """Beside it, on the first side that has room."""
        area, piece = self.area, self.piece()
        width, height = area.size if self._surface.area else (1, 1)
        sides = [area.moved(*step) for step in ((width, 0), (0, height), (-width, 0), (0, -height))]
        corner = next((side for side in sides if self._surface.kept_inside(side) == side), sides[0])[:2]
        with self._document.history.step("Duplicate"):
            self.select_pasted(
                piece, corner, pieces.paste_piece(self._document, self._scene, piece, corner, "Duplicate")
            )

    def _cells(self) -> tuple[list[Layer], bool]:
        """The layers that it takes in, and whether it takes in the walls."""
        hand = self._toolbox.hand
        if self._surface.area is None:
            return [], False
        layers = self._scene.model.layers if hand.all_layers else filter(None, [hand.layer_in(self._scene)])
        return [layer for layer in layers if layer.visible and not layer.locked], hand.all_layers

    def _select(self, area: Area | None, names: list[str]) -> None:
        self._session.select(self._scene, names)
        self._surface.area = area
        self._session.selection_changed.emit()
