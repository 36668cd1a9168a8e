"""The World tab."""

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


class _SeamHit(NamedTuple):
    """The part of an edge between two scenes that the mouse is over."""

    scene: SceneSource
    seam: Seam
    span: Span
    line: QLineF
    door: str | None
    """The edge door that is there already."""


class WorldView(SceneOverview):
    """Shows scenes side by side at true scale. Dragging them edge to edge makes doors."""

    zoom_levels = (0.004, 0.008, 0.016, 0.03, 0.06, 0.09, 0.125, 0.18, 0.25, 0.35, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0)

    def __init__(self, session: Session, scene_selection: SceneSelection, thumbnails: Thumbnails) -> None:
        super().__init__(session, scene_selection, thumbnails)
        self.setWindowTitle("World")
        self._world_layout: WorldLayout | None = None
        self._unplaced_corners: dict[SceneSource, Corner] = {}
        self._hit: _SeamHit | None = None
        session.edit_finished.connect(self._rebuild)

    @property
    def world_layout(self) -> WorldLayout:
        if self._world_layout is None:
            self._world_layout = WorldLayout(self.session.project, self._unplaced_corners)
            self._unplaced_corners |= {scene: plot[:2] for scene, plot in self._world_layout.unplaced.items()}
        return self._world_layout

    @property
    def hint(self) -> str:
        if self._hit:
            return "Double-click to go to this door." if self._hit.door else "Double-click to open the walls here."
        return "Drag scenes edge to edge: where both sides are open, the edge becomes a door. Arrow keys nudge."

    def content(self) -> QRectF:
        whole = united(self.boxes().values()) if self.boxes() else QRectF(0, 0, 320, 200)
        margin = max(whole.width(), whole.height()) / 12
        return whole.adjusted(-margin, -margin, margin, margin)

    def boxes(self) -> dict[SceneSource, QRectF]:
        return self.world_layout.boxes

    def fitting_zoom(self, largest: float) -> float:
        return min(max(largest, self.zoom_levels[0]), 1)

    def draw_region(self, painter: QPainter, part: QRectF) -> None:
        world_layout = self.world_layout
        margin = 6 / self.zoom
        scenes = world_layout.index.within(part.adjusted(-margin, -margin, margin, margin))
        scenes = [scene for scene in scenes if scene not in self.dragged_scenes]
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        for scene in scenes:
            is_draft = scene not in world_layout.registered
            draw_scene(
                painter, self, scene, world_layout.boxes[scene], placed=scene in world_layout.placed, draft=is_draft
            )
        openings = [opening for scene in scenes for opening in world_layout.edge_door_lines(scene)]
        draw_lines(painter, [opening.line for opening in openings if not opening.locked], theme.GOOD, 4)
        draw_lines(painter, [opening.line for opening in openings if opening.locked], theme.WARNING, 4)

    def draw_dynamic(self, painter: QPainter) -> None:
        boxes = self.boxes()
        seen = self.visible()
        for scene in self.scene_selection.scenes:
            if scene not in self.dragged_scenes and seen.intersects(boxes[scene]):
                draw_frame(painter, boxes[scene], theme.ACCENT, 2)
                openings = self.world_layout.edge_door_lines(scene)  # again, over the outline
                draw_lines(painter, [opening.line for opening in openings if not opening.locked], theme.GOOD, 4)
                draw_lines(painter, [opening.line for opening in openings if opening.locked], theme.WARNING, 4)
        if self._hit and not self.dragged_scenes:
            draw_lines(painter, [self._hit.line], theme.ACCENT, 6)
        if not boxes:
            painter.resetTransform()
            painter.setPen(QColor(theme.DIM))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No scenes yet. Add some in the graph.")

    def hover(self, point: QPointF) -> None:
        self._hit = self._hit_at(point)

    def gesture_at(self, point: QPointF, toggles: bool) -> Gesture | None:
        if (scene := self._scene_at(point)) is None:
            return None
        self.scene_selection.click([scene], toggles)
        return Gesture(point) if toggles else MoveScenesGesture(self, self.world_layout, scene, point)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.to_content(event.position())
        hit = self._hit_at(point)
        scene = self._scene_at(point)
        if event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif hit and not hit.door:
            with self.session.attempt():
                open_seam(self.session.document, hit.scene, hit.seam, hit.span)
        elif scene:
            self.session.open_scene(scene, hit and hit.door)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = next((step for key, step in _NUDGES.items() if key == event.key()), None)
        if step and self.scene_selection.scenes and not self.dragged_scenes:
            move = MoveScenesGesture(self, self.world_layout, self.scene_selection.scenes[-1], QPointF())
            tile = self.session.project.game.model.tile_size
            move.shift(step[0] * tile, step[1] * tile)
            with self.session.attempt():
                move.finish()
        else:
            super().keyPressEvent(event)

    def _scene_at(self, point: QPointF) -> SceneSource | None:
        return next(reversed(self.world_layout.index.within(QRectF(point, point))), None)

    def _hit_at(self, point: QPointF) -> _SeamHit | None:
        world_layout = self.world_layout
        scene = self._scene_at(point)
        if scene is None or scene not in world_layout.placed:
            return None
        plot = world_layout.plots[scene]
        tile = scene.dimensions(self.session.project.game.model).tile_size
        reach = min(7 / self.zoom, world_layout.boxes[scene].width() / 8, world_layout.boxes[scene].height() / 8)
        for seam in world_map.seams(plot, world_layout.around(plot, world_layout.unplaced)):
            if near_line(point, line_along(plot, seam.side, seam.span), reach):
                for (entity, _), opening in zip(edge_doors(scene), world_layout.edge_door_lines(scene), strict=False):
                    if near_line(point, opening.line, reach):
                        return _SeamHit(scene, seam, seam.span, opening.line, entity.id)
                start = world_map.start_of(plot, seam.side)
                along = point.x() if seam.side in ("north", "south") else point.y()
                first = start + (int((along - start) // tile) - _OPENING_TILES // 2) * tile
                span = max(first, seam.span[0]), min(first + _OPENING_TILES * tile, seam.span[1])
                return (
                    _SeamHit(scene, seam, span, line_along(plot, seam.side, span), None) if span[0] < span[1] else None
                )
        return None

    def _rebuild(self) -> None:
        self._world_layout = self._hit = None
        self.cancel_gesture()
        self.redraw_scene()
