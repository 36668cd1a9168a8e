"""The tool that draws camera zones."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from doorsmith.model.components.camera_zone import CameraZone
from doorsmith.model.components.entity import Placement
from doorsmith_editor.project.edits import camera_edits, entity_edits
from doorsmith_editor.project.painting.cell_shapes import Cell, rect_between
from doorsmith_editor.ui.canvas.overlays.camera_overlay import CAMERA_COLOUR, zone_box
from doorsmith_editor.ui.canvas.tools.tool import Pointer, Tool
from doorsmith_editor.ui.rendering.outlines import outline


class CameraZoneTool(Tool):
    """Drags out a new zone, or drags a corner of the selected one."""

    label = "Draw camera zone"
    hint = "Drag to draw a camera zone. Click one to select it, then drag its corners. A right click deletes it."
    _anchor: Cell | None = None
    """The corner that stays put."""
    _pressed: Cell | None = None
    _resized: str | None = None

    def press(self, pointer: Pointer) -> None:
        self._pressed = self._anchor = self.canvas_scene.cell(pointer.point)
        self._resized = None
        if corner := self._corner_at(self._pressed):
            self._resized, self._anchor = corner

    def release(self, pointer: Pointer) -> None:
        anchor, self._anchor = self._anchor, None
        cell = self.canvas_scene.cell(pointer.point)
        if anchor is None:
            return
        if cell == self._pressed or pointer.secondary:
            under = self._zone_at(pointer.point)
            if under and pointer.secondary:
                entity_edits.delete(self.document, self.scene, [under])
            self.session.select(self.scene, [under] if under and not pointer.secondary else [])
        elif all((area := rect_between(anchor, cell).within(*self.canvas_scene.dimensions.size)).size):
            name = camera_edits.set_zone(self.document, self.scene, self._resized, area, self.canvas_scene.places)
            self.session.select(self.scene, [name])

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        cell = self.canvas_scene.cell(pointer.point)
        outline(painter, self.canvas_scene.pixels(rect_between(self._anchor or cell, cell)), CAMERA_COLOUR, 40)
        if self._anchor is None:
            for _, corner, _ in self._corners():
                outline(painter, self.canvas_scene.pixels(rect_between(corner, corner)), CAMERA_COLOUR, 140)

    def _corner_at(self, cell: Cell) -> tuple[str, Cell] | None:
        return next(((name, opposite) for name, corner, opposite in self._corners() if corner == cell), None)

    def _corners(self) -> list[tuple[str, Cell, Cell]]:
        """The selected zones' corner cells, each with its zone and the opposite corner."""
        selected = self.session.selected_in(self.scene)
        corners = []
        for entity, zone in self.canvas_scene.camera_zones:
            if entity.id in selected:
                box = self._box(entity, zone).adjusted(0.5, 0.5, -0.5, -0.5)
                points = (box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft())
                cells = [self.canvas_scene.cell(point) for point in points]
                corners += [(entity.id, cell, cells[index - 2]) for index, cell in enumerate(cells)]
        return corners

    def _zone_at(self, point: QPointF) -> str | None:
        around = [each for each in self.canvas_scene.camera_zones if self._box(*each).contains(point)]
        return min(around, key=lambda each: each[1].size[0] * each[1].size[1])[0].id if around else None

    def _box(self, entity: Placement, zone: CameraZone) -> QRectF:
        return zone_box(self.canvas_scene, entity, zone)
