"""Drawing dialogue and menus. Each function gives the boxes of the entries, for the mouse."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from doorsmith.backends.qt.lettering import ACCENT, DIM, FLUSH_LEFT, TEXT, draw_plate, measure, write
from doorsmith.screens.panel import Panel

_PAD, _BODY = 18, 18
_DARKNESS = {"title": 120, "ending": 175, "game over": 200}


def draw_talk(painter: QPainter, area: QRect, panel: Panel, low: bool, key: str) -> list[QRectF]:
    """At the bottom if `low`, and else at the top. `key` reads on."""
    width = min(area.width() - 40, 720)
    inner, size = width - 2 * _PAD, _BODY

    def heights() -> list[float]:
        answers = [measure(painter, entry.text, size - 1, inner - 40).height() + 10 for entry in panel.entries]
        return [max(measure(painter, panel.text, size, inner).height(), 0 if answers else 44), *answers]

    while size > 10 and sum(heights()) > area.height() - 130:
        size -= 1
    body, *rows = heights()
    height = body + sum(rows) + 2 * _PAD + (8 if rows else 6)
    box = QRectF(round((area.width() - width) / 2), round(area.height() - height - 20) if low else 36, width, height)
    draw_plate(painter, box, 240, "#5b6275")
    if panel.heading:
        tag = QRectF(box.x() + 14, box.y() - 15, measure(painter, panel.heading, 14, bold=True).width() + 26, 26)
        draw_plate(painter, tag, 255, ACCENT)
        write(painter, tag, panel.heading, 14, ACCENT, bold=True)
    from_top = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap
    write(painter, QRectF(box.x() + _PAD, box.y() + _PAD + 2, inner, body), panel.text, size, flags=from_top)
    boxes, top = [], box.y() + _PAD + body + 10
    for index, (entry, row) in enumerate(zip(panel.entries, rows, strict=True)):
        boxes.append(QRectF(box.x() + _PAD - 4, top, inner + 8, row))
        colour = _mark(painter, boxes[-1], index == panel.selected)
        write(painter, boxes[-1].adjusted(28, 0, -12, 0), entry.text, size - 1, colour, FLUSH_LEFT)
        top += row
    if not rows:
        corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
        write(painter, box.adjusted(0, 0, -28, -7), key, 12, DIM, corner)
        _arrow(painter, QPointF(box.right() - 19, box.bottom() - 15))
    return boxes


def draw_menu(painter: QPainter, area: QRect, panel: Panel, picture: QImage | None) -> list[QRectF]:
    if picture:
        fit = max(area.width() / picture.width(), area.height() / picture.height())
        spot = QRectF(QPointF(), picture.size().toSizeF() * fit)
        spot.moveCenter(QRectF(area).center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, fit < 1)
        painter.drawImage(spot, picture)
    painter.fillRect(area, QColor(8, 8, 16, 40 if picture else _DARKNESS.get(panel.kind, 150)))
    large, widest = 44 if panel.kind in _DARKNESS else 28, min(area.width() - 80, 680)
    heading = measure(painter, panel.heading, large, widest, bold=True).height()
    text = measure(painter, panel.text, 17, widest).height() + 10 if panel.text else 0
    width = max([220.0, *(measure(painter, entry.text, 17).width() + 84 for entry in panel.entries)])
    row, middle = 36, area.width() / 2
    top = max(10, (area.height() - heading - text - len(panel.entries) * row - 46) / 2)
    for shift, colour in ((2, "#10121a"), (0, "")):
        line = QRectF(middle - widest / 2 + shift, top + shift, widest, heading)
        write(painter, line, panel.heading, large, colour or ("#ffe2a8" if large > 28 else TEXT), bold=True)
        write(painter, QRectF(line.x(), line.bottom() + 8, widest, text), panel.text, 17, colour or TEXT)
    top += heading + text + 36
    boxes = [QRectF(round(middle - width / 2), round(top) + at * row, width, row) for at in range(len(panel.entries))]
    if boxes:
        draw_plate(painter, boxes[0].united(boxes[-1]).adjusted(-8, -8, 8, 8), 225)
    for index, (entry, box) in enumerate(zip(panel.entries, boxes, strict=True)):
        write(painter, box, entry.text, 17, _mark(painter, box, index == panel.selected))
    return boxes


def _mark(painter: QPainter, box: QRectF, selected: bool) -> str:
    """Gives the colour for the entry's words."""
    if selected:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(240, 168, 72, 40))
        painter.drawRoundedRect(box, 5, 5)
        _arrow(painter, QPointF(box.x() + 14, box.center().y()))
    return ACCENT if selected else TEXT


def _arrow(painter: QPainter, centre: QPointF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(ACCENT))
    painter.drawPolygon([centre + QPointF(-3, -5), centre + QPointF(5, 0), centre + QPointF(-3, 5)])
