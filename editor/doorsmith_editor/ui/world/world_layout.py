"""The geometry of the world view: where each scene lies, and its edge doors."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF

from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.model.schema.base import Facing
from doorsmith_editor.project.links import world_map
from doorsmith_editor.project.links.edge_doors import edge_doors
from doorsmith_editor.project.links.world_map import Corner, Span
from doorsmith_editor.ui.overview.spatial_index import SpatialIndex

_UNPLACED_GAP = 4
"""In tiles."""


class EdgeDoorLine(NamedTuple):
    """The stretch of a scene's edge that an edge door covers."""

    line: QLineF
    locked: bool


class WorldLayout:
    """Each scene's rectangle. Scenes that are not in the world yet are laid out in rows below it."""

    def __init__(self, project: ProjectSource, earlier: Mapping[SceneSource, Corner]) -> None:
        self._project = project
        self.placed = world_map.scene_rects(project)
        self.registered = set(project.registered())
        self.unplaced = self._lay_out_unplaced(
            [scene for scene in project.all_scenes() if scene not in self.placed], earlier
        )
        self.plots = self.unplaced | self.placed
        self.boxes = {scene: box_of(plot) for scene, plot in self.plots.items()}
        self.index = SpatialIndex(list(self.plots), list(self.plots.values()))

    def around(self, plot: CellRect, excluding: Collection[SceneSource] = ()) -> dict[SceneSource, CellRect]:
        """The scenes that touch or overlap a rectangle."""
        return {scene: self.plots[scene] for scene in self.index.within(box_of(plot)) if scene not in excluding}

    def edge_door_lines(self, scene: SceneSource) -> list[EdgeDoorLine]:
        """The lines of a scene's stored edge doors."""
        plot = self.plots[scene]
        tile = scene.dimensions(self._project.game.model).tile_size
        found = []
        for entity, door in edge_doors(scene):
            if door.edge and (body := entity.components.body):
                axis = 0 if door.edge in ("north", "south") else 1
                start, stop = (
                    plot[axis] + round((entity.pos[axis] + sign * body.size[axis] / 2) * tile) for sign in (-1, 1)
                )
                found.append(EdgeDoorLine(line_along(plot, door.edge, (start, stop)), bool(door.needs or door.when)))
        return found

    def _lay_out_unplaced(
        self, scenes: list[SceneSource], earlier: Mapping[SceneSource, Corner]
    ) -> dict[SceneSource, CellRect]:
        project = self._project
        gap = _UNPLACED_GAP * self._project.game.model.tile_size
        kept = {scene: world_map.scene_rect_at(project, scene, earlier[scene]) for scene in scenes if scene in earlier}
        taken = SpatialIndex([*self.placed, *kept], [*self.placed.values(), *kept.values()])
        unplaced = {scene: plot for scene, plot in kept.items() if len(taken.within(box_of(plot))) == 1}
        sizes = {scene: world_map.scene_rect_at(project, scene, (0, 0)) for scene in scenes if scene not in unplaced}
        others = [*self.placed.values(), *unplaced.values()]
        left = min((plot.left for plot in others), default=0)
        top = max((plot.bottom + 2 * gap for plot in others), default=0)
        widest = 1.5 * math.sqrt(sum((size.right + gap) * (size.bottom + gap) for size in sizes.values()))
        across = height = 0
        for scene, size in sizes.items():
            if across and across + size.right / 2 > widest:
                across = 0
                top = top + height
                height = 0
            unplaced[scene] = size.moved(left + across, top)
            across = across + size.right + gap
            height = max(height, size.bottom + gap)
        return unplaced


def box_of(plot: CellRect) -> QRectF:
    return QRectF(plot.left, plot.top, plot.right - plot.left, plot.bottom - plot.top)


def line_along(plot: CellRect, side: Facing, span: Span) -> QLineF:
    """The line for a span of one side of a rectangle."""
    if side in ("north", "south"):
        y = plot.top if side == "north" else plot.bottom
        return QLineF(span[0], y, span[1], y)
    x = plot.left if side == "west" else plot.right
    return QLineF(x, span[0], x, span[1])
