"""Drawing the reach overlay. The painter works in scene pixels."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from doorsmith.model.scene.tilemap import Mask
from doorsmith.physics.box import Point
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.solver.model.titles import in_words
from doorsmith_editor.solver.reach.ledges import MOST_SLACK, LedgeReach, Status, Way
from doorsmith_editor.solver.reachability.side_view.footholds import Foothold
from doorsmith_editor.ui.rendering.outlines import draw_mask
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.style import theme

_DIMMING = QColor(0, 0, 0, 110)
"""Of the art, so that the colours stand out against any."""
_SHADE = 110
_POINTED_SHADE = 170
_LINE_HEIGHT = 19


def colour_of(status: Status) -> str:
    colours = {Status.REACHED: theme.GOOD, Status.MAYBE: theme.WARNING, Status.TRAP: theme.ERROR}
    return theme.over_art(colours.get(status, theme.DIM))


def draw_floor(painter: QPainter, cells: Mask, side: int) -> None:
    draw_mask(painter, QRectF(0, 0, cells.shape[1] * side, cells.shape[0] * side), cells, theme.GOOD, 60)


def draw_ledges(painter: QPainter, ledges: LedgeReach, side: int, pointed: Foothold | None) -> None:
    half_height = ledges.level.body.half_height
    painter.save()
    painter.fillRect(QRectF(0, 0, ledges.level.map.width * side, ledges.level.map.height * side), _DIMMING)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for ledge, status in ledges.statuses.items():
        spots = _corners(ledge.spots)
        if len(spots) == 1:
            spots = [(spots[0][0] + each, spots[0][1]) for each in (-0.5, 0.5)]
        ground = [QPointF(x, y + half_height) * side for x, y in spots]
        colour = colour_of(status)
        if status is not Status.OUT_OF_REACH:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.translucent(colour, _POINTED_SHADE if ledge is pointed else _SHADE))
            painter.drawPolygon(QPolygonF([*ground, *(each - QPointF(0, side) for each in reversed(ground))]))
        painter.setPen(_pen(theme.over_art(theme.LINE), 6))
        painter.drawPolyline(ground)
        is_sure = status in (Status.REACHED, Status.TRAP)
        painter.setPen(_pen(colour, 3, Qt.PenStyle.SolidLine if is_sure else Qt.PenStyle.DashLine))
        painter.drawPolyline(ground)
    painter.restore()


def draw_way(painter: QPainter, ledges: LedgeReach, side: int, ledge: Foothold, way: Way | None) -> None:
    status = ledges.statuses[ledge]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if way:
        path = [QPointF(*each) * side for each in way.path]
        for pen in (_pen(theme.over_art(theme.LINE), 5), _pen(theme.over_art(theme.TEXT), 2)):
            painter.setPen(pen)
            painter.drawPolyline(path)
    spot = painter.transform().map(QPointF(*(way.path[-1] if way else ledge.middle)) * side + QPointF(0, side * 0.5))
    painter.resetTransform()
    for line, text in enumerate(captions(status, way)):
        draw_tag(painter, spot + QPointF(0, 14 + line * _LINE_HEIGHT), text, colour_of(status))
    painter.restore()


def captions(status: Status, way: Way | None) -> list[str]:
    if way is None:
        return ["No jump found" if status is Status.MAYBE else status.value]
    lines = [status.value] if status is Status.TRAP else []
    lines += [", ".join(map(in_words, sorted(way.abilities))).capitalize()] if way.abilities else []
    if way.slack is not None:
        lines.append(
            f"{MOST_SLACK}+ ticks of slack" if way.slack >= MOST_SLACK else f"{counted(way.slack, 'tick')} of slack"
        )
    return lines or [status.value]


def _corners(spots: Sequence[Point]) -> list[Point]:
    """Those in the middle of a level stretch are left out."""
    last = len(spots) - 1
    return [
        each for at, each in enumerate(spots) if at in (0, last) or not spots[at - 1][1] == each[1] == spots[at + 1][1]
    ]


def _pen(colour: str, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    pen = QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
    pen.setCosmetic(True)
    return pen
