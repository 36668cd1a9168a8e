"""The tools that work on entities and places."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from doorsmith.model.terrain import Area
from doorsmith_editor.project import entity_edits, painting
from doorsmith_editor.project.document import EditError
from doorsmith_editor.project.entity_edits import Point
from doorsmith_editor.project.painting import Cell
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.canvas.surface import Surface
from doorsmith_editor.ui.canvas.tool import Pointer, Tool, outline


class Select(Tool):
    label = "Move"
    hint = "Click to select, Shift adds. Drag to move, Ctrl leaves the grid. Double-click a door to go through it."
    _start: QPointF | None = None
    _homes: dict[str, Point] | None = None
    """Where the things being moved were. None while a box is being drawn."""
    _loose: str | None = None
    """A generated place under the press. Dragging it pins it."""

    def press(self, pointer: Pointer) -> None:
        name, selected = self.surface.name_at(pointer.point), self.session.selected_in(self.scene)
        if pointer.shift and name:
            selected = tuple(other for other in selected if other != name) if name in selected else (*selected, name)
        elif not pointer.shift and name not in selected:
            selected = (name,) if name else ()
        self.session.select(self.scene, selected)
        self._start, self._homes = pointer.point, self.surface.homes(selected) if name else None
        self._loose = None if name or pointer.shift else self.surface.generated_at(pointer.point)

    def drag(self, pointer: Pointer) -> None:
        if (
            self._loose
            and self._start is not None
            and self.surface.cell(pointer.point) != self.surface.cell(self._start)
        ):
            name, self._loose = self._loose, None
            self._homes = {name: self.surface.places[name]}
            entity_edits.pin_place(self.document, self.scene, name, self._homes[name])
            self.session.select(self.scene, [name])
        if self._start is not None and self._homes:
            way = (pointer.point - self._start) / (1 if pointer.control else self.surface.measures.tile_size)
            targets = self.surface.shifted(self._homes, (round(way.x()), round(way.y())), pointer.control)
            entity_edits.move_in_scene(self.document, self.scene, targets, self.surface.places)

    def release(self, pointer: Pointer) -> None:
        if self._start is not None and self._homes is None:
            boxed = self.surface.names_in(QRectF(self._start, pointer.point).normalized())
            self.session.select(self.scene, dict.fromkeys([*self.session.selected_in(self.scene), *boxed]))
        self._start = None

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        if self._start is not None and self._homes is None:
            outline(painter, QRectF(self._start, pointer.point).normalized(), fill=30)
        elif (name := self.surface.name_at(pointer.point)) and name not in self.session.selected_in(self.scene):
            outline(painter, self.surface.outlines((name,))[0], theme.TEXT)


class SpawnBrush(Tool):
    """Paints one entity to a cell, and keeps off walls and taken cells."""

    label = "Paint spawns"
    _last: Cell = (0, 0)

    @property
    def hint(self) -> str:
        if (archetype := self._archetype()) is None:
            return "Choose what to paint in the Archetypes panel."
        return f"Drag to paint {archetype} on free ground. The right button erases it."

    def press(self, pointer: Pointer) -> None:
        if self._archetype() is None:
            raise EditError("Choose what to paint in the Archetypes panel first.")
        self._last = self.surface.cell(pointer.point)
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        archetype, entities = self._archetype(), self.scene.model.entities
        path = painting.line(self._last, self.surface.cell(pointer.point))
        self._last = path[-1]
        if pointer.secondary:
            under = [entities[index] for cell in path for index in self._entities_in(cell)]
            entity_edits.delete(self.document, self.scene, {each.id for each in under if each.archetype == archetype})
        elif archetype:
            points = [(x + 0.5, y + 0.5) for x, y in path if self._is_free((x, y))]
            entity_edits.place_archetype(self.document, self.scene, archetype, points)

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        cell, archetype = self.surface.cell(pointer.point), self._archetype()
        free = self._is_free(cell)
        if archetype and free and not pointer.secondary:
            draw_ghost(painter, self.surface, archetype, self.surface.snapped(pointer.point))
        outline(painter, self.surface.pixels(painting.spanned(cell, cell)), theme.ACCENT if free else theme.ERROR)

    def _archetype(self) -> str | None:
        archetype = self.toolbox.hand.archetype
        return archetype if archetype in self.session.studio.catalogue.resolved else None

    def _entities_in(self, cell: Cell) -> list[int]:
        return self.surface.entities_in(self.surface.pixels(painting.spanned(cell, cell)))

    def _is_free(self, cell: Cell) -> bool:
        if not self.surface.contains(cell) or self._entities_in(cell):
            return False
        area = Area(*cell, cell[0] + 1, cell[1] + 1)
        return not self.surface.tiles.terrain.blocked(self.session.studio.art.tilesets, area).any()


class PlaceTool(Tool):
    label = "Add place"
    hint = "Click to add a named place, for doors and rules to point at."

    def release(self, pointer: Pointer) -> None:
        if not pointer.secondary and self.surface.contains(self.surface.cell(pointer.point)):
            self.session.select(self.scene, [self.put(self.surface.snapped(pointer.point, pointer.control))])

    def put(self, point: Point) -> str:
        return entity_edits.add_place(self.document, self.scene, point)

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        cell = self.surface.cell(pointer.point)
        outline(painter, self.surface.pixels(painting.spanned(cell, cell)), theme.PLACE, 50)


class PlayerSpawnTool(PlaceTool):
    label = "Set the player's spawn"
    hint = "Click where the player should appear in this scene."

    def put(self, point: Point) -> str:
        return entity_edits.set_spawn(self.document, self.scene, point)

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        super().preview(painter, pointer)
        draw_ghost(painter, self.surface, self.session.project.game.model.player, self.surface.snapped(pointer.point))


def draw_ghost(painter: QPainter, surface: Surface, archetype: str | None, point: Point, opacity: float = 0.75) -> None:
    """An archetype as it would look at a point in tiles. The painter works in scene pixels."""
    studio, side = surface.session.studio, surface.measures.tile_size
    look = studio.look(archetype)
    left, top, width, height = studio.sprites.extent(look)
    box = QRectF((point[0] + left) * side, (point[1] + top) * side, width * side, height * side)
    size = painter.deviceTransform().mapRect(box).size()
    painter.setOpacity(opacity)
    across, down = (min(max(1, round(each)), 1024) for each in size.toTuple())
    painter.drawImage(box, studio.sprites.picture(look, across, down))
    painter.setOpacity(1)
