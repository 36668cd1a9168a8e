"""What is drawn over the running game to show how it works, and over the canvas to show where the player went."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import dist

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from doorsmith.backends.qt.game_widget import GameWidget
from doorsmith.mechanics.ai.brain_memory import BRAIN_MEMORY, current_state
from doorsmith.mechanics.interaction import responds_to
from doorsmith.model.components.brain import Brain
from doorsmith.presentation.view import View
from doorsmith.recordings.recorder import TrailPoint
from doorsmith.scenes.context import RunContext
from doorsmith_editor.ui.style import theme

OVERLAYS = {"bodies": "Bodies and walls", "triggers": "Triggers", "routes": "Routes"}
_LONGEST_STRIDE = 1.5  # tiles in a tick; any more is a door or a respawn
Point = Sequence[float]


class DebugOverlays:
    def __init__(self) -> None:
        self.shown: set[str] = set()
        self.marked: str | None = None
        """The id of the entity that is being inspected."""

    def toggle(self, name: str) -> None:
        self.shown ^= {name}

    def attach(self, game: GameWidget) -> None:
        game.draw_over_scene = partial(self._draw, game)

    def _draw(self, game: GameWidget, painter: QPainter, view: View) -> None:
        if not (self.shown or self.marked):
            return
        context = game.run.context
        tile, columns = context.scene.tilemap.terrain.dimensions.tile_size, context.world.columns
        left, top, right, bottom = (edge / tile for edge in view.visible())
        painter.setClipRect(*view.area)
        painter.translate(view.x, view.y)
        painter.scale(view.scale * tile, view.scale * tile)
        centres = columns.previous + (columns.position - columns.previous) * game.run.alpha
        low, high = centres - columns.half, centres + columns.half
        seen = columns.active & columns.has_body & (high > (left, top)).all(1) & (low < (right, bottom)).all(1)

        def boxes(which: np.ndarray, colour: str) -> None:
            _take_pen(painter, colour, fill=45)
            painter.drawRects([QRectF(*box) for box in np.hstack((low[which], 2 * columns.half[which])).tolist()])

        if "bodies" in self.shown:
            x, y = max(0, int(left)), max(0, int(top))
            walls = np.argwhere(context.scene.tilemap.blocked[y : int(bottom) + 1, x : int(right) + 1]).tolist()
            for down, across in walls:
                painter.fillRect(
                    QRectF(x + across, y + down, 1, 1), theme.translucent(theme.over_art(theme.ERROR), 110)
                )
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
                _take_pen(painter, theme.PLACE, dashed=not planned)
                painter.drawPolyline(_polygon(points))
                painter.drawEllipse(QPointF(*points[-1]), 0.12, 0.12)
        if entity := context.world.find(self.marked or ""):
            _take_pen(painter, theme.ACCENT)
            half = np.maximum(columns.half[entity.slot], 0.4) + 0.12
            painter.drawRect(QRectF(*(centres[entity.slot] - half), *(2 * half)))


class PlayerTrail:
    """The path walked, by scene, in tiles."""

    def __init__(self, steps: Sequence[TrailPoint] = ()) -> None:
        strokes: dict[str, list[list[Point]]] = {}
        for before, step in pairwise([None, *steps]):
            assert step is not None
            stride = dist(before[2:], step[2:]) if before and before.scene == step.scene else None
            if stride is None or stride > _LONGEST_STRIDE:
                strokes.setdefault(step.scene, []).append([step[2:]])
            elif dist((stroke := strokes[step.scene][-1])[-1], step[2:]) > 0.1:
                stroke.append(step[2:])
        self.strokes = {scene: list(map(_polygon, each)) for scene, each in strokes.items()}

    def draw(self, painter: QPainter, scene: str, tile_size: int) -> None:
        """The painter works in the scene's pixels. Each visit begins with a ring, and ends with a dot."""
        painter.save()
        painter.scale(tile_size, tile_size)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for colour, width in ((theme.LINE, 5), (theme.TEXT, 3)):
            for stroke in self.strokes.get(scene, ()):
                _take_pen(painter, colour, width=width)
                painter.drawPolyline(stroke)
                painter.drawEllipse(stroke.first(), 0.22, 0.22)
                _take_pen(painter, colour, width=width, fill=255)
                painter.drawEllipse(stroke.last(), 0.12, 0.12)
        painter.restore()


def _routes(context: RunContext, slots: list[int]) -> Iterator[tuple[list[Point], bool]]:
    """Each creature's patrol, and the way that it means to take now."""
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


def _polygon(points: Iterable[Point]) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in points])


def _take_pen(painter: QPainter, colour: str, width: int = 2, fill: int = 0, dashed: bool = False) -> None:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    pen = QPen(QColor(theme.over_art(colour)), width * painter.device().devicePixelRatioF(), style)
    pen.setCosmetic(True)
    painter.setPen(pen)
    painter.setBrush(theme.translucent(theme.over_art(colour), fill))
