"""The scatter brush."""

import secrets

import numpy as np
from PySide6.QtGui import QPainter

from doorsmith.core.random_source import RandomSource
from doorsmith.model.components.entity import Placement
from doorsmith.model.scene.geometry import obstructed
from doorsmith.worlds.clearance import MARGIN, Clearance, entities_in, weighted_choice
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.naming import random_id
from doorsmith_editor.project.document.titles import archetype_title
from doorsmith_editor.project.edits import entity_edits
from doorsmith_editor.project.painting import cell_shapes
from doorsmith_editor.project.painting.cell_shapes import Cell
from doorsmith_editor.project.painting.scatter import Mix, in_reach, scatter
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.drawing import draw_shape, draw_sprites
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.canvas.tools.tool import Pointer, Tool
from doorsmith_editor.ui.rendering.outlines import outline_all
from doorsmith_editor.ui.style import theme

_NOTHING_PLACED = (
    "Nothing was placed. A stroke keeps off walls, doors, places and other entities; "
    "a click with radius 0 goes anywhere in the scene, except on its own kind."
)


class ScatterTool(Tool):
    """Scatters entities on free ground, or erases them.

    A stroke is only previewed until it ends, which keeps a crowded scene fast.
    """

    label = "Paint spawns"
    _last: Cell | None
    _has_moved: bool
    _to_add: list[Placement]

    def __init__(self, canvas_scene: CanvasScene, toolbox: Toolbox) -> None:
        super().__init__(canvas_scene, toolbox)
        self._reset_stroke()

    @property
    def hint(self) -> str:
        if not (mix := self._mix()):
            return "Choose what to paint in the Archetypes panel."
        names = ", ".join(archetype_title(name) for name, _ in mix)
        return f"Click to place {names}, or drag to scatter. The right button erases; [ and ] set the radius."

    def press(self, pointer: Pointer) -> None:
        self._erasing = pointer.secondary or pointer.shift
        if not self._mix() and not (self._erasing and self.toolbox.state.erases is not None):
            raise EditError("Choose what to paint in the Archetypes panel first.")
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        cell = self.canvas_scene.cell(pointer.point)
        if cell == self._last:
            return
        path = cell_shapes.line(self._last, cell)[1:] if self._last else [cell]
        self._has_moved = self._last is not None
        self._last = cell
        for centre in path[:: -max(1, self.toolbox.state.spray.radius // 2)][::-1]:
            if self._erasing:
                self._to_erase.update(self._erasable(centre))
            else:
                self._to_add += self._scatter_at(centre)

    def release(self, pointer: Pointer) -> None:
        if self._to_erase:
            entity_edits.delete(self.document, self.scene, self._to_erase)
        if self._last and not (self._to_add or self._erasing or self._has_moved):
            self._to_add = self._placed_by_click(self._last)
        if not self._to_add and not self._erasing:
            self.session.notify(_NOTHING_PLACED)
        taken = entity_edits.names_taken(self.session.project, self.scene)
        entities = []
        for each in self._to_add:
            while (name := random_id(each.archetype or "entity", ())) in taken:
                pass  # `random_id` would copy all the names for each new one
            taken.add(name)
            entities.append(each.changed(id=name))
        entity_edits.add_entities(self.document, self.scene, entities, self.label)
        if entities:
            self.session.select(self.scene, [each.id for each in entities])
        self._reset_stroke()

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        cell = self.canvas_scene.cell(pointer.point)
        spray = self.toolbox.state.spray
        if self._erasing if self._last else pointer.shift:
            outline_all(painter, self.canvas_scene.boxes_of((*self._to_erase, *self._erasable(cell))), theme.ERROR, 90)
            colour = theme.TEXT
        else:
            shown = self._to_add if self._last else self._scatter_at(cell)
            shown = shown or ([] if self._has_moved else self._placed_by_click(cell))
            draw_sprites(
                painter, self.canvas_scene, self.session.art_cache.sprite_batch(tuple(shown)), 1 if self._last else 0.7
            )
            colour = theme.ACCENT if shown or spray.radius else theme.ERROR
        ys, xs = cell_shapes.rectangle(cell_shapes.rect_between(cell, cell).expanded(spray.radius))
        reached = in_reach(spray, cell, xs, ys)
        draw_shape(painter, self.canvas_scene, (ys[reached], xs[reached]), None, colour, 0)

    def _reset_stroke(self) -> None:
        self._seed = secrets.randbits(53)  # it lasts until a stroke ends, so that the preview is what gets painted
        self._last = None
        self._erasing = self._has_moved = False
        self._to_add = []
        self._to_erase: set[str] = set()

    def _mix(self) -> Mix:
        return tuple(each for each in self.toolbox.state.mix if each[0] in self.session.art_cache.catalogue.resolved)

    def _scatter_at(self, centre: Cell) -> list[Placement]:
        canvas_scene = self.canvas_scene
        art_cache = self.session.art_cache
        spray = self.toolbox.state.spray
        reach = spray.radius + max(MARGIN, int(spray.spacing) + 1)
        area = cell_shapes.rect_between(centre, centre).expanded(reach).within(*canvas_scene.dimensions.size)
        if not (mix := self._mix()) or not all(area.size):
            return []
        near = [*canvas_scene.placements_in(area), *entities_in(self._to_add, area)]
        clearance = Clearance(
            area,
            obstructed(canvas_scene.tiles.tilemap, art_cache.tile_catalogue.tilesets, self.scene.model, area),
            art_cache.catalogue.resolved,
        )
        clearance.avoid(near, canvas_scene.places.values())
        found = scatter(spray, mix, self._seed, centre, area, clearance, (each.pos for each in near))
        return [Placement(id=archetype, archetype=archetype, pos=point) for archetype, point in found]

    def _placed_by_click(self, cell: Cell) -> list[Placement]:
        """A click means that very cell, even in a wall or a doorway. It only refuses to hide one of the same kind."""
        if self.toolbox.state.spray.radius or not (mix := self._mix()) or not self.canvas_scene.contains(cell):
            return []
        archetype = weighted_choice(mix, RandomSource(self._seed).random())
        there = self.canvas_scene.placements_in(cell_shapes.rect_between(cell, cell))
        if any(each.archetype == archetype for each in there):
            return []
        return [Placement(id=archetype, archetype=archetype, pos=(cell[0] + 0.5, cell[1] + 0.5))]

    def _erasable(self, centre: Cell) -> list[str]:
        tool_state = self.toolbox.state
        canvas_scene = self.canvas_scene
        indices = canvas_scene.entities_in(
            canvas_scene.pixels(cell_shapes.rect_between(centre, centre).expanded(tool_state.spray.radius))
        )
        xs, ys = np.floor(canvas_scene.sprite_batch.positions[indices]).T
        under = [
            canvas_scene.entities[index]
            for index in np.array(indices, np.intp)[in_reach(tool_state.spray, centre, xs, ys)]
        ]
        if tool_state.erases == "":
            doors = {entity.id for entity, _ in canvas_scene.doors}
            return [each.id for each in under if each.id not in doors]
        kinds = {tool_state.erases} if tool_state.erases else {name for name, _ in tool_state.mix}
        return [each.id for each in under if each.archetype in kinds]
