"""The path that the player walked in the last Play, drawn over the canvas."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

from PySide6.QtGui import QPainter

from doorsmith.presentation.geometry import Point
from doorsmith.recordings.recorder import TrailPoint
from doorsmith_editor.ui.play.overlay_drawing import polygon_of, set_overlay_pen
from doorsmith_editor.ui.style import theme

_MAX_STEP = 1.5  # tiles in a tick; any more is a door or a respawn


class PlayerTrail:
    """The path walked, by scene, in tiles."""

    def __init__(self, steps: Sequence[TrailPoint] = ()) -> None:
        strokes: dict[str, list[list[Point]]] = {}
        for before, step in pairwise([None, *steps]):
            assert step is not None
            stride = dist(before[2:], step[2:]) if before and before.scene == step.scene else None
            if stride is None or stride > _MAX_STEP:
                strokes.setdefault(step.scene, []).append([step[2:]])
            elif dist((stroke := strokes[step.scene][-1])[-1], step[2:]) > 0.1:
                stroke.append(step[2:])
        self.strokes = {scene: list(map(polygon_of, each)) for scene, each in strokes.items()}

    def draw(self, painter: QPainter, scene: str, tile_size: int) -> None:
        """The painter works in the scene's pixels. Each visit begins with a ring, and ends with a dot."""
        painter.save()
        painter.scale(tile_size, tile_size)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for colour, width in ((theme.LINE, 5), (theme.TEXT, 3)):
            for stroke in self.strokes.get(scene, ()):
                set_overlay_pen(painter, colour, width=width)
                painter.drawPolyline(stroke)
                painter.drawEllipse(stroke.first(), 0.22, 0.22)
                set_overlay_pen(painter, colour, width=width, fill=255)
                painter.drawEllipse(stroke.last(), 0.12, 0.12)
        painter.restore()
