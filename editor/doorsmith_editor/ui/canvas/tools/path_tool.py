"""The tool that draws an entity's path."""

import math
from itertools import pairwise

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from doorsmith.model.components.entity import Placement
from doorsmith.model.components.path import DrawnPath
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits.entity_edits import Point
from doorsmith_editor.project.edits.path_edits import set_path_ends, set_path_points
from doorsmith_editor.ui.canvas.overlays.path_overlay import draw_path
from doorsmith_editor.ui.canvas.tools.tool import Pointer, Tool
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.style import theme

_PICK_POINT = 0.35
_PICK_LINE = 0.2
"""Both in tiles."""


class PathTool(Tool):
    """Adds, moves and removes the points of the selected entity's path."""

    label = "Draw path"
    hint = (
        "Select an entity, then click to add points. Drag a point or a line; right-click removes a point. "
        "Click the start to loop. Ctrl leaves the grid."
    )
    _dragged: tuple[list[Point], int] | None = None
    """The points, and the index of the one in hand. The edit waits for the release."""

    def press(self, pointer: Pointer) -> None:
        if other := self._entity_to_select(pointer):
            self.session.select(self.scene, [other])
            return
        if (entity := self._entity()) is None:
            raise EditError("First click the entity that is to follow the path.")
        path = self._path(entity)
        if pointer.secondary:
            if (index := self._point_under(entity, pointer)) is not None:
                set_path_points(self.document, self.scene, entity, path.points[:index] + path.points[index + 1 :])
        elif (grabbed := self._grab(entity, pointer)) is not None:
            self._dragged = grabbed
        elif len(path.points) > 1:
            set_path_ends(self.document, self.scene, entity, "reverse" if path.ends == "loop" else "loop")

    def release(self, pointer: Pointer) -> None:
        dragged, self._dragged = self._dragged, None
        if dragged and (entity := self._entity()):
            points = self._with_point_at(entity, dragged, pointer)
            if points != self._path(entity).points:
                set_path_points(self.document, self.scene, entity, points)

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        if self._dragged is None and (other := self._entity_to_select(pointer)):
            outline(painter, self.canvas_scene.boxes_of((other,))[0], theme.TEXT)
        elif (entity := self._entity()) and (grabbed := self._dragged or self._grab(entity, pointer)):
            path = self._path(entity).model_copy(update={"points": self._with_point_at(entity, grabbed, pointer)})
            painter.save()
            painter.setOpacity(1 if self._dragged else 0.55)
            draw_path(painter, self.canvas_scene, entity.id, path, is_selected=True, in_hand=grabbed[1])
            painter.restore()

    def _entity(self) -> Placement | None:
        selected = self.session.selected_in(self.scene)
        return self.scene.entity(selected[0]) if len(selected) == 1 else None

    def _path(self, entity: Placement) -> DrawnPath:
        return self.session.art_cache.catalogue.components(entity).path or DrawnPath()

    def _entity_to_select(self, pointer: Pointer) -> str | None:
        """Once one is selected, only another that has a path takes its place, so a path can cross anything else."""
        current = self._entity()
        under = self.scene.entity(self.canvas_scene.name_at(pointer.point) or "")
        if under is None or current is None:
            return under.id if under else None
        is_free = under.id != current.id and self._point_under(current, pointer) is None
        return under.id if is_free and self.session.art_cache.catalogue.components(under).path else None

    def _offset(self, entity: Placement, pointer: Pointer) -> Point:
        """From the entity to the pointer, in tiles."""
        start = QPointF(*self.canvas_scene.positions_of([entity.id])[entity.id])
        offset = pointer.point / self.canvas_scene.dimensions.tile_size - start
        return offset.x(), offset.y()

    def _point_under(self, entity: Placement, pointer: Pointer) -> int | None:
        offset = self._offset(entity, pointer)
        distances = {index: math.dist(point, offset) for index, point in enumerate(self._path(entity).points)}
        return min(
            (index for index in distances if distances[index] <= _PICK_POINT), key=distances.__getitem__, default=None
        )

    def _grab(self, entity: Placement, pointer: Pointer) -> tuple[list[Point], int] | None:
        """The point under the pointer, or else a new one on the line there, or at the end. None on the start."""
        path = self._path(entity)
        points = list(path.points)
        offset = self._offset(entity, pointer)
        if (index := self._point_under(entity, pointer)) is not None:
            return points, index
        if math.hypot(*offset) <= _PICK_POINT:
            return None
        on_line = (
            at for at, ends in enumerate(pairwise(path.corners)) if _distance_to_line(offset, *ends) <= _PICK_LINE
        )
        index = next(on_line, len(points))
        return [*points[:index], self._snapped(offset, pointer), *points[index:]], index

    def _with_point_at(
        self, entity: Placement, grabbed: tuple[list[Point], int], pointer: Pointer
    ) -> tuple[Point, ...]:
        points, index = grabbed
        offset = self._offset(entity, pointer)
        is_unmoved = not pointer.control and math.dist(points[index], offset) <= _PICK_POINT
        return (*points[:index], points[index] if is_unmoved else self._snapped(offset, pointer), *points[index + 1 :])

    def _snapped(self, offset: Point, pointer: Pointer) -> Point:
        """To half tiles from the start, so that a platform that is level with the floor stays so."""
        steps = self.canvas_scene.dimensions.tile_size if pointer.control else 2
        return round(round(offset[0] * steps) / steps, 4), round(round(offset[1] * steps) / steps, 4)


def _distance_to_line(point: Point, start: Point, end: Point) -> float:
    dx, dy = end[0] - start[0], end[1] - start[1]
    along = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy or 1)
    share = min(max(along, 0), 1)
    return math.dist(point, (start[0] + dx * share, start[1] + dy * share))
