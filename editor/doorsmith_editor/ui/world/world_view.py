"""The world view in the window."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.links import world_map
from doorsmith_editor.project.links.edge_doors import edge_doors, open_seam
from doorsmith_editor.project.links.world_map import Corner, Seam, Span
from doorsmith_editor.ui.overview.scene_overview import Gesture, SceneOverview
from doorsmith_editor.ui.overview.spatial_index import united
from doorsmith_editor.ui.overview.thumbnails import Thumbnails
from doorsmith_editor.ui.state.scene_selection import SceneSelection
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.world.drawing import draw_frame, draw_lines, draw_scene, near_line
from doorsmith_editor.ui.world.move_scenes import MoveScenesGesture
from doorsmith_editor.ui.world.world_layout import WorldLayout, line_along

_OPENING_TILES = 3
_NUDGES = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class _Spot(NamedTuple):
    """A part of a seam that the mouse is over."""

    scene: SceneSource
    seam: Seam
    span: Span
    line: QLineF
    door: str | None
    """The edge door that is there already."""


class WorldView(SceneOverview):
    zoom_levels = (0.004, 0.008, 0.016, 0.03, 0.06, 0.09, 0.125, 0.18, 0.25, 0.35, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0)

    def __init__(self, session: Session, picks: SceneSelection, thumbnails: Thumbnails) -> None:
        super().__init__(session, picks, thumbnails)
        self.setWindowTitle("World")
        self._chart: WorldLayout | None = None
        self._shelf: dict[SceneSource, Corner] = {}
        self._spot: _Spot | None = None
        session.settled.connect(self._rebuild)

    @property
    def chart(self) -> WorldLayout:
        if self._chart is None:
            self._chart = WorldLayout(self.session.project, self._shelf)
            self._shelf |= {scene: plot[:2] for scene, plot in self._chart.shelf.items()}
        return self._chart

    @property
    def hint(self) -> str:
        if self._spot:
            return "Double-click to go to this door." if self._spot.door else "Double-click to open the walls here."
        return "Drag scenes edge to edge: where both sides are open, the edge becomes a door. Arrow keys nudge."

    def content(self) -> QRectF:
        whole = united(self.boxes().values()) if self.boxes() else QRectF(0, 0, 320, 200)
        margin = max(whole.width(), whole.height()) / 12
        return whole.adjusted(-margin, -margin, margin, margin)

    def boxes(self) -> dict[SceneSource, QRectF]:
        return self.chart.boxes

    def fitting_zoom(self, largest: float) -> float:
        return min(max(largest, self.zoom_levels[0]), 1)

    def draw_part(self, painter: QPainter, part: QRectF) -> None:
        chart, margin = self.chart, 6 / self.zoom
        scenes = chart.index.within(part.adjusted(-margin, -margin, margin, margin))
        scenes = [scene for scene in scenes if scene not in self.lifted]
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        for scene in scenes:
            is_draft = scene not in chart.registered
            draw_scene(painter, self, scene, chart.boxes[scene], placed=scene in chart.placed, draft=is_draft)
        ways = [way for scene in scenes for way in chart.doorways(scene)]
        draw_lines(painter, [way.line for way in ways if not way.locked], theme.GOOD, 4)
        draw_lines(painter, [way.line for way in ways if way.locked], theme.WARNING, 4)

    def draw_live(self, painter: QPainter) -> None:
        boxes, seen = self.boxes(), self.visible()
        for scene in self.picks.scenes:
            if scene not in self.lifted and seen.intersects(boxes[scene]):
                draw_frame(painter, boxes[scene], theme.ACCENT, 2)
                ways = self.chart.doorways(scene)  # again, over the outline
                draw_lines(painter, [way.line for way in ways if not way.locked], theme.GOOD, 4)
                draw_lines(painter, [way.line for way in ways if way.locked], theme.WARNING, 4)
        if self._spot and not self.lifted:
            draw_lines(painter, [self._spot.line], theme.ACCENT, 6)
        if not boxes:
            painter.resetTransform()
            painter.setPen(QColor(theme.DIM))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No scenes yet. Add some in the graph.")

    def hover(self, point: QPointF) -> None:
        self._spot = self._spot_at(point)

    def gesture_at(self, point: QPointF, toggles: bool) -> Gesture | None:
        if (scene := self._scene_at(point)) is None:
            return None
        self.picks.click([scene], toggles)
        return Gesture(point) if toggles else MoveScenesGesture(self, self.chart, scene, point)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.to_content(event.position())
        spot, scene = self._spot_at(point), self._scene_at(point)
        if event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif spot and not spot.door:
            with self.session.attempt():
                open_seam(self.session.document, spot.scene, spot.seam, spot.span)
        elif scene:
            self.session.open_scene(scene, spot and spot.door)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = next((way for key, way in _NUDGES.items() if key == event.key()), None)
        if way and self.picks.scenes and not self.lifted:
            move, tile = (
                MoveScenesGesture(self, self.chart, self.picks.scenes[-1], QPointF()),
                self.session.project.game.model.tile_size,
            )
            move.shift(way[0] * tile, way[1] * tile)
            with self.session.attempt():
                move.finish()
        else:
            super().keyPressEvent(event)

    def _scene_at(self, point: QPointF) -> SceneSource | None:
        return next(reversed(self.chart.index.within(QRectF(point, point))), None)

    def _spot_at(self, point: QPointF) -> _Spot | None:
        chart, scene = self.chart, self._scene_at(point)
        if scene is None or scene not in chart.placed:
            return None
        plot, tile = chart.plots[scene], scene.dimensions(self.session.project.game.model).tile_size
        reach = min(7 / self.zoom, chart.boxes[scene].width() / 8, chart.boxes[scene].height() / 8)
        for seam in world_map.seams(plot, chart.around(plot, chart.shelf)):
            if near_line(point, line_along(plot, seam.side, seam.span), reach):
                for (entity, _), way in zip(edge_doors(scene), chart.doorways(scene), strict=False):
                    if near_line(point, way.line, reach):
                        return _Spot(scene, seam, seam.span, way.line, entity.id)
                start, along = (
                    world_map.start_of(plot, seam.side),
                    point.x() if seam.side in ("north", "south") else point.y(),
                )
                first = start + (int((along - start) // tile) - _OPENING_TILES // 2) * tile
                span = max(first, seam.span[0]), min(first + _OPENING_TILES * tile, seam.span[1])
                return _Spot(scene, seam, span, line_along(plot, seam.side, span), None) if span[0] < span[1] else None
        return None

    def _rebuild(self) -> None:
        self._chart = self._spot = None
        self.drop_gesture()
        self.redraw_scene()
