"""Bodies, walls, shapes, triggers and routes, drawn over the running game."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from doorsmith.backends.qt.game_widget import GameWidget
from doorsmith.mechanics.ai.brain_memory import BRAIN_MEMORY, current_state
from doorsmith.mechanics.interaction import responds_to
from doorsmith.model.components.brain import Brain
from doorsmith.presentation.geometry import Point
from doorsmith.presentation.view import View
from doorsmith.scenes.context import RunContext
from doorsmith_editor.ui.play.overlay_drawing import polygon_of, set_overlay_pen
from doorsmith_editor.ui.rendering.features import draw_features
from doorsmith_editor.ui.style import theme

OVERLAYS = {"bodies": "Bodies and walls", "triggers": "Triggers", "routes": "Routes"}


class DebugOverlays:
    """Draws the overlays that are switched on, and a box around the entity selected in the Live panel."""

    def __init__(self) -> None:
        self.shown: set[str] = set()
        self.selected: str | None = None
        """The id of the entity that is being inspected."""

    def toggle(self, name: str) -> None:
        self.shown ^= {name}

    def attach(self, game: GameWidget) -> None:
        game.draw_over_scene = partial(self._draw, game)

    def _draw(self, game: GameWidget, painter: QPainter, view: View) -> None:
        if not (self.shown or self.selected):
            return
        context = game.run.context
        tile = context.scene.tilemap.terrain.dimensions.tile_size
        columns = context.world.columns
        left, top, right, bottom = (edge / tile for edge in view.visible())
        painter.setClipRect(*view.area)
        painter.translate(view.x, view.y)
        painter.scale(view.scale * tile, view.scale * tile)
        centres = columns.previous + (columns.position - columns.previous) * game.run.alpha
        low, high = centres - columns.half, centres + columns.half
        seen = columns.active & columns.has_body & (high > (left, top)).all(1) & (low < (right, bottom)).all(1)

        def boxes(mask: np.ndarray, colour: str) -> None:
            set_overlay_pen(painter, colour, fill=45)
            painter.drawRects([QRectF(*box) for box in np.hstack((low[mask], 2 * columns.half[mask])).tolist()])

        if "bodies" in self.shown:
            x, y = max(0, int(left)), max(0, int(top))
            walls = np.argwhere(context.scene.tilemap.blocked[y : int(bottom) + 1, x : int(right) + 1]).tolist()
            for down, across in walls:
                painter.fillRect(
                    QRectF(x + across, y + down, 1, 1), theme.translucent(theme.over_art(theme.ERROR), 110)
                )
            if geometry := context.scene.tilemap.geometry:
                draw_features(painter, geometry.features((left, top, right, bottom)))
            boxes(seen & columns.solid, theme.GOOD)
            boxes(seen & ~columns.solid & ~columns.trigger, theme.TEXT)
        if "triggers" in self.shown:
            touched = [
                e.slot
                for e in context.world.at_slots(np.flatnonzero(seen).tolist())
                if responds_to(game.run.mechanics.facts, e, "touch")
            ]
            boxes(seen & (columns.trigger | np.isin(np.arange(len(seen)), touched)), theme.WARNING)
        if "routes" in self.shown:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            near = columns.active & (centres > (left - 8, top - 8)).all(1) & (centres < (right + 8, bottom + 8)).all(1)
            for points, planned in _routes(context, np.flatnonzero(near).tolist()):
                set_overlay_pen(painter, theme.PLACE, dashed=not planned)
                painter.drawPolyline(polygon_of(points))
                painter.drawEllipse(QPointF(*points[-1]), 0.12, 0.12)
        if entity := context.world.find(self.selected or ""):
            set_overlay_pen(painter, theme.ACCENT)
            half = np.maximum(columns.half[entity.slot], 0.4) + 0.12
            painter.drawRect(QRectF(*(centres[entity.slot] - half), *(2 * half)))


def _routes(context: RunContext, slots: list[int]) -> Iterator[tuple[list[Point], bool]]:
    """Each creature's patrol route, marked False, and its planned path or present heading, marked True."""
    for entity in context.world.at_slots(slots):
        if (brain := entity.get(Brain)) is None:
            continue
        memory = BRAIN_MEMORY.get(entity)
        state = current_state(brain.states, memory)
        stops: list[Point] = [point for name in (state.route if state else ()) if (point := context.point(name))]
        if stops:
            yield [*stops, stops[0]], False
        if memory and memory.get("route"):
            yield [entity.position, *((x, y) for x, y in memory["route"])], True
        elif any(entity.velocity):
            yield [entity.position, entity.position + entity.velocity * 0.5], True
