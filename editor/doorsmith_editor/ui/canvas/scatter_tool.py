"""The scatter brush."""

import secrets

import numpy as np
from PySide6.QtGui import QPainter

from doorsmith.model.components import Placement
from doorsmith.worlds.clearance import MARGIN, Clearance, standing_in
from doorsmith_editor.project import entity_edits, painting
from doorsmith_editor.project.document import EditError
from doorsmith_editor.project.naming import fresh_id
from doorsmith_editor.project.painting import Cell
from doorsmith_editor.project.scattering import Mix, in_reach, scatter
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.canvas.surface import Surface
from doorsmith_editor.ui.canvas.tool import Pointer, Tool, draw_crowd, draw_shape, outline_all
from doorsmith_editor.ui.canvas.toolbox import Toolbox


class ScatterBrush(Tool):
    """A stroke is only shown until it ends, so it is as quick in a crowded scene as in an empty one."""

    label = "Paint spawns"
    _last: Cell | None

    def __init__(self, surface: Surface, toolbox: Toolbox) -> None:
        super().__init__(surface, toolbox)
        self._begin_anew()

    @property
    def hint(self) -> str:
        if not (mix := self._mix()):
            return "Choose what to paint in the Archetypes panel."
        names = ", ".join(name for name, _ in mix)
        return f"Drag to scatter {names} on free ground. The right button, or Shift, erases. [ and ] set the radius."

    def press(self, pointer: Pointer) -> None:
        self._erasing = pointer.secondary or pointer.shift
        if not self._mix() and not (self._erasing and self.toolbox.hand.erases is not None):
            raise EditError("Choose what to paint in the Archetypes panel first.")
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        cell = self.surface.cell(pointer.point)
        if cell == self._last:
            return
        path = painting.line(self._last, cell)[1:] if self._last else [cell]
        self._last = cell
        for centre in path[:: -max(1, self.toolbox.hand.spray.radius // 2)][::-1]:
            if self._erasing:
                self._doomed.update(self._erasable(centre))
            else:
                self._made += self._dab(centre)

    def release(self, pointer: Pointer) -> None:
        if self._doomed:
            entity_edits.delete(self.document, self.scene, self._doomed)
        if not self._made and not self._erasing:
            self.session.notify("Nothing was placed. The brush keeps off walls, doors, places and other entities.")
        taken, entities = entity_edits.names_taken(self.session.project, self.scene), []
        for each in self._made:
            while (name := fresh_id(each.archetype or "entity", ())) in taken:
                pass  # `fresh_id` would copy all the names for each new one
            taken.add(name)
            entities.append(each.changed(id=name))
        entity_edits.add_entities(self.document, self.scene, entities, self.label)
        self._begin_anew()

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        cell, spray = self.surface.cell(pointer.point), self.toolbox.hand.spray
        if self._erasing if self._last else pointer.shift:
            outline_all(painter, self.surface.outlines((*self._doomed, *self._erasable(cell))), theme.ERROR, 90)
            colour = theme.TEXT
        else:
            shown = self._made if self._last else self._dab(cell)
            draw_crowd(painter, self.surface, self.session.studio.crowd(tuple(shown)), 1 if self._last else 0.7)
            colour = theme.ACCENT if shown or spray.radius else theme.ERROR
        ys, xs = painting.rectangle(painting.spanned(cell, cell).grown(spray.radius))
        reached = in_reach(spray, cell, xs, ys)
        draw_shape(painter, self.surface, (ys[reached], xs[reached]), None, colour, 0)

    def _begin_anew(self) -> None:
        self._seed = secrets.randbits(53)  # it lasts until a stroke ends, so that the preview is what gets painted
        self._last = None
        self._erasing = False
        self._made: list[Placement] = []
        self._doomed: set[str] = set()

    def _mix(self) -> Mix:
        return tuple(each for each in self.toolbox.hand.mix if each[0] in self.session.studio.catalogue.resolved)

    def _dab(self, centre: Cell) -> list[Placement]:
        surface, studio, spray = self.surface, self.session.studio, self.toolbox.hand.spray
        reach = spray.radius + max(MARGIN, int(spray.spacing) + 1)
        area = painting.spanned(centre, centre).grown(reach).within(*surface.measures.size)
        if not (mix := self._mix()) or not all(area.size):
            return []
        near = [*surface.standing_in(area), *standing_in(self._made, area)]
        room = Clearance(area, surface.tiles.terrain.blocked(studio.art.tilesets, area), studio.catalogue.resolved)
        room.avoid(near, surface.places.values())
        found = scatter(spray, mix, self._seed, centre, area, room, (each.pos for each in near))
        return [Placement(id=archetype, archetype=archetype, pos=point) for archetype, point in found]

    def _erasable(self, centre: Cell) -> list[str]:
        hand, surface = self.toolbox.hand, self.surface
        indices = surface.entities_in(surface.pixels(painting.spanned(centre, centre).grown(hand.spray.radius)))
        xs, ys = np.floor(surface.crowd.positions[indices]).T
        under = [surface.entities[index] for index in np.array(indices, np.intp)[in_reach(hand.spray, centre, xs, ys)]]
        if hand.erases == "":
            doors = {entity.id for entity, _ in surface.doors}
            return [each.id for each in under if each.id not in doors]
        kinds = {hand.erases} if hand.erases else {name for name, _ in hand.mix}
        return [each.id for each in under if each.archetype in kinds]
