"""What is drawn over the scene: messages, the prompt, the fade and the loading overlay."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from doorsmith.backends.qt.lettering import ACCENT, DIM, ERROR, TEXT, draw_plate, measure, write
from doorsmith.scenes.transitions.transition_state import TransitionState


def draw_message(painter: QPainter, area: QRect, text: str, bottom: float) -> None:
    _pill(painter, area, text, QPointF(area.width() / 2, bottom), 0.5, 1, widest=area.width() - 80, size=15)


def draw_prompt(painter: QPainter, area: QRect, above: QPointF, text: str) -> None:
    _pill(painter, area, text, above - QPointF(0, 6), 0.5, 1, size=12)


def draw_panel(painter: QPainter, area: QRect, text: str) -> None:
    """Words over a scene that has stopped."""
    painter.fillRect(area, QColor(0, 0, 0, 110))
    if text:
        _pill(painter, area, text, QPointF(area.center()), 0.5, 0.5, widest=min(area.width() - 80, 640), size=16)


def draw_curtain(
    painter: QPainter, area: QRect, transition: TransitionState, picture: QImage | None, seconds: float
) -> None:
    painter.fillRect(area, QColor(0, 0, 0, round(255 * transition.darkness)))
    if not transition.overlay:
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    x, y = area.width() / 2, area.height() / 2
    if transition.failure:
        _draw_failure(painter, area, transition)
        return
    if picture:
        fit = min(area.width() * 0.8 / picture.width(), area.height() * 0.45 / picture.height())
        size = picture.size().toSizeF() * (int(fit) if fit >= 1 else fit)
        y += size.height() / 2
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, fit < 1)
        painter.drawImage(QRectF(QPointF(x - size.width() / 2, y - 48 - size.height()), size), picture)
    else:
        painter.setPen(QPen(QColor(ACCENT), 3, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        painter.drawArc(QRectF(x - 14, y - 76, 28, 28), round(-seconds % 1 * 360 * 16), 270 * 16)
    write(painter, QRectF(20, y - 32, area.width() - 40, 34), transition.destination, 24, TEXT)
    write(painter, QRectF(20, y + 30, area.width() - 40, 22), transition.look.text, 13, DIM)
    painter.setPen(Qt.PenStyle.NoPen)
    for colour, share in (("#2a2d35", 1.0), (ACCENT, transition.progress)):
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(QRectF(x - 110, y + 14, 220 * share, 4), 2, 2)


def failure_buttons(area: QRect, transition: TransitionState) -> dict[str, QRectF]:
    """What a failed load offers, and where."""
    names = ["Retry (R)", "Go back (B)"] if transition.can_go_back else ["Retry (R)"]
    left, top = area.width() / 2 - len(names) * 70 + 5, area.height() / 2 + 70
    return {name: QRectF(left + index * 140, top, 130, 34) for index, name in enumerate(names)}


def _draw_failure(painter: QPainter, area: QRect, transition: TransitionState) -> None:
    middle, width = area.height() / 2, area.width() - 80
    write(painter, QRectF(40, middle - 100, width, 60), f"{transition.destination} could not be loaded", 22, TEXT)
    write(painter, QRectF(40, middle - 40, width, 96), (transition.failure or "")[:400], 13, ERROR)
    for name, box in failure_buttons(area, transition).items():
        painter.setPen(QColor(ACCENT))
        painter.setBrush(QColor("#2a2d35"))
        painter.drawRoundedRect(box, 6, 6)
        write(painter, box, name, 14, TEXT)


def _pill(
    painter: QPainter,
    area: QRect,
    text: str,
    anchor: QPointF,
    across: float,
    down: float,
    widest: int = 600,
    size: int = 13,
) -> QRectF:
    """Text on a dark ground. `across` and `down` say which point of it, from 0 to 1, lies on the anchor."""
    box = measure(painter, text, size, widest).adjusted(-10, -5, 10, 5)
    roomy = 14 if "\n" in text else 0
    box.adjust(-roomy, -roomy, roomy, roomy)
    left = min(anchor.x() - box.width() * across, area.width() - box.width() - 4)
    box.moveTo(round(max(left, 4)), round(max(anchor.y() - box.height() * down, 4)))
    draw_plate(painter, box)
    write(painter, box.adjusted(9 + roomy, 0, -9 - roomy, 0), text, size, TEXT)
    return box
