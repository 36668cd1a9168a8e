"""A picture of the player's jumps over a grid of tiles, which follows the walker's settings."""

import math
from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen

from doorsmith.physics.jump_arcs import Arc, jump_arcs
from doorsmith.physics.platformer import NO_ABILITIES
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.state.component_owner import ComponentOwner
from doorsmith_editor.ui.style import theme

_TIP = "Running jumps in a platformer scene, as the game's own controller makes them. Each square is a tile."
_PLOT_HEIGHT = 120
_ROW_HEIGHT = 18
_SMALLEST_SQUARE = 6
_COLOURS = {"Tap": "#8d93a5", "Jump": "#e09a2b", "Air jump": "#3d9be0", "Dash": "#3fae6a", "Both": "#b571e0"}


def add_jump_preview(form: Form, owner: ComponentOwner) -> None:
    def arcs() -> list[Arc]:
        parts = owner.resolved()
        return jump_arcs(parts.walker, parts.abilities or NO_ABILITIES) if parts.walker else []

    form.add_row("walker.arcs", "", JumpPreview(), Binding(arcs, lambda _: None), _TIP)


class JumpPreview(FieldEditor):
    def __init__(self) -> None:
        super().__init__()
        self.arcs: list[Arc] = []

    def show_value(self, value: Any) -> None:
        self.arcs = value
        self.setFixedHeight(_PLOT_HEIGHT + 6 + _ROW_HEIGHT * len(value))
        self.setAccessibleDescription(". ".join(f"{arc.title}: {_figures(arc)}" for arc in self.arcs))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.arcs:
            return
        columns = math.floor(max(arc.length for arc in self.arcs)) + 2
        rows = math.floor(max(arc.height for arc in self.arcs)) + 1
        unit = min((self.width() - 1) / columns, (_PLOT_HEIGHT - 2) / rows)
        with QPainter(self) as painter:
            self._draw_grid(painter, unit)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            takeoff = QPointF(unit, _PLOT_HEIGHT - 1)
            for arc in reversed(self.arcs):
                painter.setPen(QPen(QColor(_COLOURS[arc.title]), 2))
                painter.drawPolyline([takeoff + QPointF(*point) * unit for point in arc.points])
            for index, arc in enumerate(self.arcs):
                self._draw_legend(
                    painter, QRectF(0, _PLOT_HEIGHT + 6 + index * _ROW_HEIGHT, self.width(), _ROW_HEIGHT), arc
                )

    def _draw_grid(self, painter: QPainter, unit: float) -> None:
        right, ground = self.width() - 1, _PLOT_HEIGHT - 1
        painter.setPen(theme.translucent(theme.TEXT, 30))
        if unit >= _SMALLEST_SQUARE:
            painter.drawLines([QLineF(x * unit, 0, x * unit, ground) for x in range(int(right / unit) + 1)])
            heights = (ground - y * unit for y in range(int(ground / unit) + 1))
            painter.drawLines([QLineF(0, y, right, y) for y in heights])
        painter.setPen(theme.translucent(theme.TEXT, 130))
        painter.drawLine(0, ground, right, ground)

    def _draw_legend(self, painter: QPainter, box: QRectF, arc: Arc) -> None:
        painter.fillRect(QRectF(0, box.center().y() - 1.5, 10, 3), QColor(_COLOURS[arc.title]))
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(box.adjusted(15, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, arc.title)
        painter.setPen(theme.translucent(theme.TEXT, 170))
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, _figures(arc))


def _figures(arc: Arc) -> str:
    return f"{arc.height:.2f} high, {arc.length:.1f} far, {arc.seconds:.2f} s"
