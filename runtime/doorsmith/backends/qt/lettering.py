"""Text and boxes in the style that all of the game's screens share."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

TEXT, DIM, ACCENT, ERROR = "#f2f0ea", "#9aa0ad", "#f0a848", "#f49a9a"
CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
FLUSH_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap


def set_size(painter: QPainter, pixels: int, bold: bool = False) -> None:
    font = QFont(painter.font())
    font.setPixelSize(pixels)
    font.setBold(bold)
    painter.setFont(font)


def measure(painter: QPainter, text: str, size: int, widest: float = 10_000, bold: bool = False) -> QRectF:
    set_size(painter, size, bold)
    return painter.boundingRect(QRectF(0, 0, widest, 0), CENTRED, text)


def write(
    painter: QPainter, box: QRectF, text: str, size: int, colour: str = TEXT, flags: int = CENTRED, bold: bool = False
) -> None:
    set_size(painter, size, bold)
    painter.setPen(QColor(colour))
    painter.drawText(box, flags, text)


def draw_plate(painter: QPainter, box: QRectF, opacity: int = 220, edge: str | None = None) -> None:
    """A dark ground for words."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(edge), 1.5) if edge else QPen(QColor(255, 255, 255, 40)))
    painter.setBrush(QColor(16, 18, 24, opacity))
    painter.drawRoundedRect(box, 7, 7)
