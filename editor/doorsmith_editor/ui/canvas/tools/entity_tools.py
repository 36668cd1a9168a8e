"""Tools for entities and places."""

from itertools import islice

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from doorsmith.presentation.scene.sprites import SpriteBatch
from doorsmith_editor.project.edits import entity_edits
from doorsmith_editor.project.edits.entity_edits import Point
from doorsmith_editor.project.painting import cell_shapes
from doorsmith_editor.ui.canvas.drawing import draw_archetype, draw_sprites
from doorsmith_editor.ui.canvas.tools.tool import Pointer, Tool
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.style import theme

_MAX_OUTLINED = 200
_HANDLE_REACH = 24
"""How far the link handle lies beyond its entity, in the widget's pixels."""


class SelectTool(Tool):
    """Selects entities and places by click or by box, and drags them."""

    label = "Move"
    hint = "Click to select, Shift adds. Drag to move, Ctrl leaves the grid. Double-click a door to go through it."
    _start: QPointF | None = None
    _start_positions: dict[str, Point] | None = None
    """Where the things being moved were. None while a box is being drawn."""
    _generated_place: str | None = None
    """A generated place under the press. Dragging it pins it."""
    _dragged_sprites: SpriteBatch | None = None
    """A preview of what is being moved. The edit waits for the release, which keeps a crowded scene fast."""

    def press(self, pointer: Pointer) -> None:
        name = self.canvas_scene.name_at(pointer.point)
        selected = self.session.selected_in(self.scene)
        if pointer.shift and name:
            selected = tuple(other for other in selected if other != name) if name in selected else (*selected, name)
        elif not pointer.shift and name not in selected:
            selected = (name,) if name else ()
        self.session.select(self.scene, selected)
        self._start = pointer.point
        self._start_positions = self.canvas_scene.positions_of(selected) if name else None
        self._generated_place = None if name or pointer.shift else self.canvas_scene.generated_at(pointer.point)

    def drag(self, pointer: Pointer) -> None:
        if (
            self._generated_place
            and self._start is not None
            and self.canvas_scene.cell(pointer.point) != self.canvas_scene.cell(self._start)
        ):
            name = self._generated_place
            self._generated_place = None
            self._start_positions = {name: self.canvas_scene.places[name]}
            entity_edits.pin_place(self.document, self.scene, name, self._start_positions[name])
            self.session.select(self.scene, [name])

    def release(self, pointer: Pointer) -> None:
        if self._start_positions and (targets := self._targets(pointer)) is not self._start_positions:
            entity_edits.move_in_scene(self.document, self.scene, targets, self.canvas_scene.places)
        if self._start is not None and self._start_positions is None:
            boxed = self.canvas_scene.names_in(QRectF(self._start, pointer.point).normalized())
            self.session.select(self.scene, dict.fromkeys([*self.session.selected_in(self.scene), *boxed]))
        self._start = self._start_positions = self._dragged_sprites = None

    def preview_box(self, pointer: Pointer) -> QRectF | None:
        """That of what is under the pointer, unless there is a drag, or a door that shows where it leads."""
        canvas_scene = self.canvas_scene
        name = canvas_scene.name_at(pointer.point)
        selected = self.session.selected_in(self.scene)
        if any(entity.id == name or (entity.id,) == selected for entity, _ in canvas_scene.doors):
            return None
        if self._start is not None:
            held = self._start_positions
            if not held or selected != (name,) or self._dragged_sprites or self._targets(pointer) is not held:
                return None
        reach = _HANDLE_REACH / pointer.zoom
        return canvas_scene.boxes_of((name,))[0].adjusted(0, -reach, reach, 0) if name else QRectF()

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        if self._start is not None and self._start_positions is None:
            outline(painter, QRectF(self._start, pointer.point).normalized(), fill=30)
        elif self._start_positions and (targets := self._targets(pointer)) is not self._start_positions:
            first = next(iter(self._start_positions))
            shift = (
                QPointF(*targets[first]) - QPointF(*self._start_positions[first])
            ) * self.canvas_scene.dimensions.tile_size
            self._dragged_sprites = self._dragged_sprites or self.canvas_scene.sprites_of(self._start_positions)
            draw_sprites(painter, self.canvas_scene, self._dragged_sprites, 0.85, shift)
            for box in self.canvas_scene.boxes_of(tuple(islice(self._start_positions, _MAX_OUTLINED))):
                outline(painter, box.translated(shift))
        elif (name := self.canvas_scene.name_at(pointer.point)) and name not in self.session.selected_in(self.scene):
            outline(painter, self.canvas_scene.boxes_of((name,))[0], theme.TEXT)

    def _targets(self, pointer: Pointer) -> dict[str, Point]:
        assert self._start is not None and self._start_positions is not None
        offset = (pointer.point - self._start) / (1 if pointer.control else self.canvas_scene.dimensions.tile_size)
        return self.canvas_scene.shifted(self._start_positions, (round(offset.x()), round(offset.y())), pointer.control)


class PlaceTool(Tool):
    """Adds a named place."""

    label = "Add place"
    hint = "Click to add a named place, for doors and rules to point at."

    def release(self, pointer: Pointer) -> None:
        if not pointer.secondary and self.canvas_scene.contains(self.canvas_scene.cell(pointer.point)):
            self.session.select(self.scene, [self.add_at(self.canvas_scene.snapped(pointer.point, pointer.control))])

    def add_at(self, point: Point) -> str:
        return entity_edits.add_place(self.document, self.scene, point)

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        cell = self.canvas_scene.cell(pointer.point)
        outline(painter, self.canvas_scene.pixels(cell_shapes.rect_between(cell, cell)), theme.PLACE, 50)


class PlayerSpawnTool(PlaceTool):
    """Sets the place where the player appears in the scene."""

    label = "Set the player's spawn"
    hint = "Click where the player should appear in this scene."

    def add_at(self, point: Point) -> str:
        return entity_edits.set_spawn(self.document, self.scene, point)

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        super().preview(painter, pointer)
        draw_archetype(
            painter, self.canvas_scene, self.session.project.game.model.player, self.canvas_scene.snapped(pointer.point)
        )
