"""Dragging scenes in the world view."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.links import world_map
from doorsmith_editor.project.links.edge_doors import place_scenes, takes_edge_doors
from doorsmith_editor.project.links.world_map import Seam
from doorsmith_editor.ui.overview.scene_overview import Gesture, SceneOverview
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.world.drawing import draw_frame, draw_lines, draw_scene
from doorsmith_editor.ui.world.world_layout import WorldLayout, box_of, line_along

_SNAP_DISTANCE = 16
"""In screen pixels."""


class MoveScenesGesture(Gesture):
    """Moves the selected scenes, and previews the edge doors that dropping them would make."""

    def __init__(self, view: SceneOverview, world_layout: WorldLayout, grabbed: SceneSource, start: QPointF) -> None:
        super().__init__(start)
        self._view = view
        self._grabbed = grabbed
        self._world_layout = world_layout
        self._start_plots = {scene: world_layout.plots[scene] for scene in view.scene_selection.scenes}
        self._plots = self._start_plots
        self._seams: list[tuple[SceneSource, Seam, list[world_map.Span]]] = []
        self._overlapped: SceneSource | None = None

    def move(self) -> None:
        view = self._view
        by = self.now - self.start
        others = [plot for scene, plot in self._world_layout.plots.items() if scene not in self._start_plots]
        tile = view.session.project.game.model.tile_size
        self.shift(
            *world_map.snapped(self._start_plots.values(), others, (by.x(), by.y()), tile, _SNAP_DISTANCE / view.zoom)
        )
        view.set_dragged(set(self._start_plots))

    def shift(self, x: int, y: int) -> None:
        project = self._view.session.project
        world_layout = self._world_layout
        self._plots = {scene: plot.moved(x, y) for scene, plot in self._start_plots.items()}
        self._seams = []
        self._overlapped = None
        world = world_layout.plots | self._plots
        for scene, plot in self._plots.items():
            near = world_layout.around(plot, self._start_plots)
            covered = (
                other
                for other, there in near.items()
                if other in world_layout.placed and world_map.overlap(plot, there)
            )
            self._overlapped = self._overlapped or next(covered, None)
            for seam in world_map.seams(plot, near):
                in_game = world_layout.registered >= {scene, seam.other}
                in_game &= takes_edge_doors(scene) and takes_edge_doors(seam.other)
                self._seams.append((scene, seam, world_map.openings(project, scene, seam, world) if in_game else []))

    def paint(self, painter: QPainter) -> None:
        view = self._view
        seen = self._view.visible()
        for scene, plot in self._plots.items():
            if seen.intersects(box := box_of(plot)):
                draw_scene(painter, view, scene, box, placed=True, draft=scene not in self._world_layout.registered)
                draw_frame(painter, box, theme.ERROR if self._overlapped else theme.ACCENT, 2)
        if self._overlapped:
            text = f"Overlaps {self._overlapped.model.title}"
            colour = theme.ERROR
        elif self._seams:
            openings = [
                line_along(self._plots[each], seam.side, span) for each, seam, spans in self._seams for span in spans
            ]
            draw_lines(painter, openings, theme.GOOD, 5)
            text = f"{counted(len(openings), 'way')} through" if openings else "No way through yet"
            colour = theme.TEXT
        else:
            return
        painter.resetTransform()
        draw_tag(painter, view.to_widget(self.now) + QPointF(0, -22), text, colour)

    def finish(self) -> None:
        session = self._view.session
        if self._overlapped:
            raise EditError(f"Scenes cannot overlap, and {self._overlapped.model.title} is there.")
        touched: dict[SceneSource, CellRect] = {
            seam.other: self._world_layout.plots[seam.other] for _, seam, _ in self._seams
        }
        place_scenes(session.document, {scene: plot[:2] for scene, plot in (touched | self._plots).items()})
        messages = []
        if newly_placed := [
            scene.model.title for scene in touched if scene in self._world_layout.unplaced and self._world_layout.placed
        ]:
            messages.append(f"{' and '.join(newly_placed)} joined the world too, by touching. Undo takes that back.")
        if self._seams and not any(spans for *_, spans in self._seams):
            if self._world_layout.registered >= {*touched, *self._plots}:
                messages.append("Walls are in the way. Double-click the shared edge to open it.")
            else:
                messages.append("A draft gets its edge doors once it is part of the game.")
        if messages:
            session.notify(" ".join(messages))

    def click(self) -> None:
        self._view.scene_selection.set([self._grabbed])
