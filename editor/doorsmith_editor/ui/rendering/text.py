"""Text, badges and icons that stay sharp at any zoom."""

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPixmap

from doorsmith_editor.ui.style import theme

_LONGEST_TAG = 240


class IconCache:
    """Draws icons from pixmaps that are cached at their size on the device."""

    def __init__(self) -> None:
        self._pictures: dict[tuple[str, str, int], QPixmap] = {}

    def draw(self, painter: QPainter, box: QRectF, name: str, colour: str) -> None:
        side = max(1, round(box.width() * painter.deviceTransform().m11()))
        if (key := (name, colour, side)) not in self._pictures:
            self._pictures[key] = theme.icon(name, colour).pixmap(QSize(side, side), 1.0)
        painter.drawPixmap(box, self._pictures[key], QRectF(self._pictures[key].rect()))


def set_font(painter: QPainter, pixels: float, weight: QFont.Weight = QFont.Weight.DemiBold) -> None:
    font = QFont(painter.font())
    font.setPixelSize(max(1, round(pixels)))
    font.setWeight(weight)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # hinted letters space badly when zoomed
    painter.setFont(font)


def draw_text(painter: QPainter, box: QRectF, text: str, pixels: float, colour: str, centred: bool = False) -> None:
    """Draw one line, elided to fit a box."""
    set_font(painter, pixels)
    painter.setPen(QColor(colour))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter if centred else Qt.AlignmentFlag.AlignVCenter, text)


def draw_badge(painter: QPainter, row: QRectF, text: str, colour: str) -> float:
    """Draw text on a coloured pill at the left of `row`, and return its width."""
    set_font(painter, 11)
    box = QRectF(row)
    box.setWidth(min(row.width(), painter.fontMetrics().horizontalAdvance(text) + 14))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, 4, 4)
    draw_text(painter, box, text, 11, text_colour_on(colour), centred=True)
    return box.width()


def text_colour_on(colour: str) -> str:
    """The theme's text or background colour, whichever contrasts more with `colour`."""
    return max((theme.TEXT, theme.CANVAS), key=lambda candidate: abs(_brightness(candidate) - _brightness(colour)))


def _brightness(colour: str) -> float:
    rgb = QColor(colour)
    return 0.3 * rgb.redF() + 0.59 * rgb.greenF() + 0.11 * rgb.blueF()


def tag_size(painter: QPainter, text: str) -> QSizeF:
    return QSizeF(min(QFontMetrics(_tag_font(painter)).horizontalAdvance(text), _LONGEST_TAG) + 12, 18)


def _tag_font(painter: QPainter) -> QFont:
    font = QFont(painter.font())
    font.setPixelSize(11)
    return font


def draw_tag(painter: QPainter, centre: QPointF, text: str, colour: str | None = None) -> None:
    """Draw a short label on a dark background, readable over any art."""
    painter.save()
    painter.setFont(_tag_font(painter))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _LONGEST_TAG)
    box = QRectF(QPointF(), tag_size(painter, text))
    box.moveCenter(centre)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.translucent(theme.over_art(theme.LINE), 215))
    painter.drawRoundedRect(box, 5, 5)
    painter.setPen(QColor(theme.over_art(colour or theme.TEXT)))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()
