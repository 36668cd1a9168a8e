"""What is drawn over the scene: the inventory, messages, the fade and the loading overlay. All in logical pixels."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen

from doorsmith.scenes.director import Curtain

_TEXT, _DIM, _ACCENT = "#f2f0ea", "#9aa0ad", "#f0a848"
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


def draw_inventory(painter: QPainter, inventory: Mapping[str, int]) -> None:
    left = 12.0
    for item, count in sorted(inventory.items()):
        if count > 0:
            left = _pill(painter, f"{item} × {count}" if count > 1 else item, QPointF(left, 12), 0, 0).right() + 6


def draw_message(painter: QPainter, area: QRect, text: str) -> None:
    _pill(painter, text, QPointF(area.width() / 2, area.height() - 28), 0.5, 1, widest=area.width() - 80, size=15)


def draw_prompt(painter: QPainter, above: QPointF, text: str) -> None:
    _pill(painter, text, above - QPointF(0, 6), 0.5, 1, size=12)


def draw_paused(painter: QPainter, area: QRect) -> None:
    painter.fillRect(area, QColor(0, 0, 0, 90))
    _pill(painter, "Paused", QPointF(area.center()), 0.5, 0.5, size=20)


def draw_curtain(
    painter: QPainter, area: QRect, curtain: Curtain, text: str, picture: QImage | None, seconds: float
) -> None:
    painter.fillRect(area, QColor(0, 0, 0, round(255 * curtain.darkness)))
    if not curtain.overlay:
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    x, y = area.width() / 2, area.height() / 2
    if picture:
        fit = min(area.width() * 0.8 / picture.width(), area.height() * 0.45 / picture.height())
        size = picture.size().toSizeF() * (int(fit) if fit >= 1 else fit)
        y += size.height() / 2
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, fit < 1)
        painter.drawImage(QRectF(QPointF(x - size.width() / 2, y - 48 - size.height()), size), picture)
    else:
        painter.setPen(QPen(QColor(_ACCENT), 3, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        painter.drawArc(QRectF(x - 14, y - 76, 28, 28), round(-seconds % 1 * 360 * 16), 270 * 16)
    _line(painter, QRectF(20, y - 32, area.width() - 40, 34), curtain.destination, 24, _TEXT)
    _line(painter, QRectF(20, y + 30, area.width() - 40, 22), text, 13, _DIM)
    painter.setPen(Qt.PenStyle.NoPen)
    for colour, share in (("#2a2d35", 1.0), (_ACCENT, curtain.progress)):
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(QRectF(x - 110, y + 14, 220 * share, 4), 2, 2)


def _line(painter: QPainter, box: QRectF, text: str, size: int, colour: str) -> None:
    _set_size(painter, size)
    painter.setPen(QColor(colour))
    painter.drawText(box, _WRAPPED, text)


def _pill(
    painter: QPainter, text: str, anchor: QPointF, across: float, down: float, widest: int = 600, size: int = 13
) -> QRectF:
    """Text on a dark ground. `across` and `down` say which point of it, from 0 to 1, lies on the anchor."""
    _set_size(painter, size)
    box = painter.boundingRect(QRectF(0, 0, widest, 0), _WRAPPED, text).adjusted(-10, -5, 10, 5)
    box.moveTo(round(anchor.x() - box.width() * across), round(anchor.y() - box.height() * down))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(255, 255, 255, 40))
    painter.setBrush(QColor(16, 18, 24, 220))
    painter.drawRoundedRect(box, 7, 7)
    _line(painter, box.adjusted(9, 0, -9, 0), text, size, _TEXT)
    return box


def _set_size(painter: QPainter, pixels: int) -> None:
    font = QFont(painter.font())
    font.setPixelSize(pixels)
    painter.setFont(font)
