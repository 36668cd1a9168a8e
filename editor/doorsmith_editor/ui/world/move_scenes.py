"""Dragging scenes in the world view."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.links import world_map
from doorsmith_editor.project.links.edge_doors import place_scenes
from doorsmith_editor.project.links.world_map import Seam
from doorsmith_editor.ui.overview.scene_overview import Gesture, SceneOverview
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.world.drawing import draw_frame, draw_lines, draw_scene
from doorsmith_editor.ui.world.world_layout import WorldLayout, box_of, line_along

_PULL = 16
"""From how many of the screen's pixels away an edge snaps to another."""


class MoveScenesGesture(Gesture):
    """It moves the selection, and shows the doors that letting go would make."""

    def __init__(self, view: SceneOverview, chart: WorldLayout, held: SceneSource, start: QPointF) -> None:
        super().__init__(start)
        self._view, self._held, self._chart = view, held, chart
        self._home = {scene: chart.plots[scene] for scene in view.picks.scenes}
        self._plots = self._home
        self._seams: list[tuple[SceneSource, Seam, list[world_map.Span]]] = []
        self._in_the_way: SceneSource | None = None

    def move(self) -> None:
        view, by = self._view, self.now - self.start
        standing = [plot for scene, plot in self._chart.plots.items() if scene not in self._home]
        tile = view.session.project.game.model.tile_size
        self.shift(*world_map.snapped(self._home.values(), standing, (by.x(), by.y()), tile, _PULL / view.zoom))
        view.lift(set(self._home))

    def shift(self, x: int, y: int) -> None:
        project, chart = self._view.session.project, self._chart
        self._plots = {scene: world_map.shifted(plot, x, y) for scene, plot in self._home.items()}
        self._seams, self._in_the_way, world = [], None, chart.plots | self._plots
        for scene, plot in self._plots.items():
            near = chart.around(plot, self._home)
            covered = (
                other for other, there in near.items() if other in chart.placed and world_map.overlap(plot, there)
            )
            self._in_the_way = self._in_the_way or next(covered, None)
            for seam in world_map.seams(plot, near):
                in_game = chart.registered >= {scene, seam.other}
                self._seams.append((scene, seam, world_map.openings(project, scene, seam, world) if in_game else []))

    def paint(self, painter: QPainter) -> None:
        view, seen = self._view, self._view.visible()
        for scene, plot in self._plots.items():
            if seen.intersects(box := box_of(plot)):
                draw_scene(painter, view, scene, box, placed=True, draft=scene not in self._chart.registered)
                draw_frame(painter, box, theme.ERROR if self._in_the_way else theme.ACCENT, 2)
        if self._in_the_way:
            words, colour = f"Overlaps {self._in_the_way.model.title}", theme.ERROR
        elif self._seams:
            ways = [
                line_along(self._plots[each], seam.side, span) for each, seam, spans in self._seams for span in spans
            ]
            draw_lines(painter, ways, theme.GOOD, 5)
            words, colour = f"{counted(len(ways), 'way')} through" if ways else "No way through yet", theme.TEXT
        else:
            return
        painter.resetTransform()
        draw_tag(painter, view.to_widget(self.now) + QPointF(0, -22), words, colour)

    def finish(self) -> None:
        session = self._view.session
        if self._in_the_way:
            raise EditError(f"Scenes cannot overlap, and {self._in_the_way.model.title} is there.")
        touched: dict[SceneSource, CellRect] = {seam.other: self._chart.plots[seam.other] for _, seam, _ in self._seams}
        place_scenes(session.document, {scene: plot[:2] for scene, plot in (touched | self._plots).items()})
        news = []
        if joiners := [scene.model.title for scene in touched if scene in self._chart.shelf and self._chart.placed]:
            news.append(f"{' and '.join(joiners)} joined the world too, by touching. Undo takes that back.")
        if self._seams and not any(spans for *_, spans in self._seams):
            if self._chart.registered >= {*touched, *self._plots}:
                news.append("Walls are in the way. Double-click the shared edge to open it.")
            else:
                news.append("A draft gets its edge doors once it is part of the game.")
        if news:
            session.notify(" ".join(news))

    def click(self) -> None:
        self._view.picks.set([self._held])
