"""The world view's shapes: where each scene lies, and the seams between them."""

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

_SHELF_GAP = 4
"""In tiles."""


class EdgeDoorLine(NamedTuple):
    line: QLineF
    locked: bool


class WorldLayout:
    """Scenes that are not in the world yet wait on a shelf below it."""

    def __init__(self, project: ProjectSource, earlier: Mapping[SceneSource, Corner]) -> None:
        self._project = project
        self.placed = world_map.scene_rects(project)
        self.registered = set(project.registered())
        self.shelf = self._shelved([scene for scene in project.all_scenes() if scene not in self.placed], earlier)
        self.plots = self.shelf | self.placed
        self.boxes = {scene: box_of(plot) for scene, plot in self.plots.items()}
        self.index = SpatialIndex(list(self.plots), list(self.plots.values()))

    def around(self, plot: CellRect, apart_from: Collection[SceneSource] = ()) -> dict[SceneSource, CellRect]:
        """The scenes that touch or overlap a plot."""
        return {scene: self.plots[scene] for scene in self.index.within(box_of(plot)) if scene not in apart_from}

    def doorways(self, scene: SceneSource) -> list[EdgeDoorLine]:
        """Its edge doors as they are in its file."""
        plot, tile, found = self.plots[scene], scene.dimensions(self._project.game.model).tile_size, []
        for entity, door in edge_doors(scene):
            if door.edge and (body := entity.components.body):
                axis = 0 if door.edge in ("north", "south") else 1
                start, stop = (
                    plot[axis] + round((entity.pos[axis] + way * body.size[axis] / 2) * tile) for way in (-1, 1)
                )
                found.append(EdgeDoorLine(line_along(plot, door.edge, (start, stop)), bool(door.needs or door.when)))
        return found

    def _shelved(self, scenes: list[SceneSource], earlier: Mapping[SceneSource, Corner]) -> dict[SceneSource, CellRect]:
        project, gap = self._project, _SHELF_GAP * self._project.game.model.tile_size
        kept = {scene: world_map.scene_rect_at(project, scene, earlier[scene]) for scene in scenes if scene in earlier}
        taken = SpatialIndex([*self.placed, *kept], [*self.placed.values(), *kept.values()])
        shelf = {scene: plot for scene, plot in kept.items() if len(taken.within(box_of(plot))) == 1}
        sizes = {scene: world_map.scene_rect_at(project, scene, (0, 0)) for scene in scenes if scene not in shelf}
        standing = [*self.placed.values(), *shelf.values()]
        left = min((plot.left for plot in standing), default=0)
        top = max((plot.bottom + 2 * gap for plot in standing), default=0)
        widest = 1.5 * math.sqrt(sum((size.right + gap) * (size.bottom + gap) for size in sizes.values()))
        across = height = 0
        for scene, size in sizes.items():
            if across and across + size.right / 2 > widest:
                across, top, height = 0, top + height, 0
            shelf[scene] = world_map.shifted(size, left + across, top)
            across, height = across + size.right + gap, max(height, size.bottom + gap)
        return shelf


def box_of(plot: CellRect) -> QRectF:
    return QRectF(plot.left, plot.top, plot.right - plot.left, plot.bottom - plot.top)


def line_along(plot: CellRect, side: Facing, span: Span) -> QLineF:
    if side in ("north", "south"):
        y = plot.top if side == "north" else plot.bottom
        return QLineF(span[0], y, span[1], y)
    x = plot.left if side == "west" else plot.right
    return QLineF(x, span[0], x, span[1])
