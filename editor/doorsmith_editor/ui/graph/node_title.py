"""Fitting a scene's title into its node, so that it is whole and can be read at any zoom that shows titles."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from doorsmith_editor.ui.graph.diagram import TITLE_HEIGHT

_USUAL_SIZE = 14
_SCREEN_SIZES = (10, 9, 8)
"""The least sizes to try, in screen pixels."""
_SLIGHT_SQUEEZE = 0.88
_MOST_SQUEEZE = 0.7
_LINE_SPACING = 1.12
_MOST_LINES = 3


class NodeTitle(NamedTuple):
    """A title broken into lines. Lengths are in the graph's units."""

    lines: tuple[str, ...]
    font: QFont
    squeeze: float
    """The share of their natural width at which the letters are drawn."""

    @property
    def height(self) -> float:
        size = self.font.pixelSize()
        return max(TITLE_HEIGHT, size * _LINE_SPACING * len(self.lines) + size * 0.35)

    def draw(self, painter: QPainter, box: QRectF, colour: str) -> None:
        step = self.font.pixelSize() * _LINE_SPACING
        painter.save()
        painter.setFont(self.font)
        painter.setPen(QColor(colour))
        painter.translate(box.left(), box.center().y() - step * len(self.lines) / 2)
        painter.scale(self.squeeze, 1)
        for number, line in enumerate(self.lines):
            row = QRectF(0, number * step, box.width() / self.squeeze, step)
            painter.drawText(row, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, line)
        painter.restore()


@lru_cache(maxsize=4096)
def fit_title(text: str, family: str, width: float, height: float, zoom: float) -> NodeTitle:
    """Wrap a title; if that is not enough, make it smaller and narrower; and only then cut it short."""
    words = text.split()
    tries = [*((size, _SLIGHT_SQUEEZE) for size in _SCREEN_SIZES), (_SCREEN_SIZES[-1], _MOST_SQUEEZE)]
    for size, squeeze in tries:
        font = _font(family, size, zoom)
        metrics = QFontMetricsF(font)
        most = max(1, min(_MOST_LINES, int(height / (font.pixelSize() * _LINE_SPACING))))
        lines = _wrapped(words, metrics, width / squeeze, most)
        if max(map(metrics.horizontalAdvance, lines)) * squeeze <= width:
            break
    else:
        lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, width / squeeze) for line in lines]
    return NodeTitle(tuple(lines), font, width / max(width, *map(metrics.horizontalAdvance, lines)))


def _font(family: str, least_on_screen: int, zoom: float) -> QFont:
    font = QFont(family)
    font.setPixelSize(round(max(_USUAL_SIZE, least_on_screen / zoom)))
    is_tight = font.pixelSize() > 1.5 * _USUAL_SIZE  # bold letters are much wider
    font.setWeight(QFont.Weight.Normal if is_tight else QFont.Weight.DemiBold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # hinted letters space badly when zoomed
    return font


def _wrapped(words: list[str], metrics: QFontMetricsF, width: float, most_lines: int) -> list[str]:
    """The last line takes all that is left."""
    lines = words[:1] or [""]
    for word in words[1:]:
        joined = f"{lines[-1]} {word}"
        if len(lines) == most_lines or metrics.horizontalAdvance(joined) <= width:
            lines[-1] = joined
        else:
            lines.append(word)
    return lines
