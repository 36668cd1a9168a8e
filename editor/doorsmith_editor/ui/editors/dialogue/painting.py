"""Drawing a dialogue's graph."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen, QPolygonF, QTextLayout

from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.edits.dialogue_edits import Exit
from doorsmith_editor.ui.editors.dialogue.layout import PORT, TITLE, DialogueLayout, PageBox, right_of
from doorsmith_editor.ui.forms.conditions.subjects import in_words
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.rendering.text import set_font
from doorsmith_editor.ui.style import theme

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LINES = 3


def draw_graph(
    painter: QPainter, scope: FieldScope, layout: DialogueLayout, selected: int | None, visible: QRectF
) -> None:
    """The selected page's wires are drawn over the pages, so that they can be followed."""
    for page in layout.pages.values():
        if page.index != selected:
            _draw_wires(painter, layout, page, theme.FAINT)
    if layout.pages:
        draw_wire(painter, right_of(layout.start), layout.pages[0].inlet, theme.GOOD)
    for box, text, colour in ((layout.start, "Start", theme.GOOD), (layout.end, "End", theme.DIM)):
        painter.setPen(QPen(QColor(colour), 1.5))
        painter.setBrush(QColor(theme.RAISED))
        painter.drawRoundedRect(box, 12, 12)
        set_font(painter, 12)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    for page in layout.pages.values():
        if page.box.adjusted(0, 0, PORT, 0).intersects(visible):
            _draw_page(painter, scope, layout, page, page.index == selected)
    if selected in layout.pages:
        _draw_wires(painter, layout, layout.pages[selected], theme.ACCENT)


def draw_drop_target(painter: QPainter, layout: DialogueLayout, pointer: QPointF) -> None:
    """Outline what a dragged wire would be joined to."""
    for box in (layout.end, *(page.box for page in layout.pages.values())):
        if box.contains(pointer):
            painter.setPen(QPen(QColor(theme.TEXT), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            radius = 12 if box is layout.end else 6
            painter.drawRoundedRect(box, radius, radius)


def draw_wire(painter: QPainter, start: QPointF, end: QPointF, colour: str, dashed: bool = False) -> None:
    """One that leads back goes over the top of the pages that it joins."""
    path = QPainterPath(start)
    tip = end - QPointF(6, 0)
    if end.x() > start.x():
        bend = QPointF(max(14, (end.x() - start.x()) / 2), 0)
        path.cubicTo(start + bend, tip - bend, tip)
    else:
        lane = end.y() - TITLE / 2 - 9
        for corner in ((start.x() + 14, start.y()), (start.x() + 14, lane), (tip.x() - 10, lane)):
            path.lineTo(*corner)
        path.lineTo(tip.x() - 10, tip.y())
        path.lineTo(tip)
    pen = QPen(QColor(colour), 1.5, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.strokePath(path, pen)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(QPolygonF([end, end + QPointF(-8, -4), end + QPointF(-8, 4)]))


def _draw_wires(painter: QPainter, layout: DialogueLayout, page: PageBox, colour: str) -> None:
    for way in page.rows:
        if (to := layout.destination(way)) != "end":
            draw_wire(painter, layout.port(way), layout.pages[to].inlet, colour)
    if page.condition and (following := layout.pages.get(page.index + 1)):
        draw_wire(painter, right_of(page.condition), following.inlet, colour, dashed=True)


def _draw_page(painter: QPainter, scope: FieldScope, layout: DialogueLayout, box: PageBox, is_selected: bool) -> None:
    page = layout.dialogue.pages[box.index]
    rim = theme.ACCENT if is_selected else theme.BORDER if box.is_reached else theme.WARNING
    style = Qt.PenStyle.SolidLine if box.is_reached else Qt.PenStyle.DashLine
    painter.setPen(QPen(QColor(rim), 2 if is_selected else 1, style))
    painter.setBrush(QColor(theme.RAISED))
    painter.drawRoundedRect(box.box, 6, 6)
    title = QRectF(box.box.x(), box.box.y(), box.box.width(), TITLE)
    note = "Never reached" if not box.is_reached else counted(len(page.do), "action") if page.do else ""
    speaker = page.speaker or layout.dialogue.speaker or ""
    _draw_row(painter, title, f"{box.index + 1}  {speaker}", theme.DIM, note, theme.DIM if box.is_reached else rim)
    if box.condition:
        _draw_row(painter, box.condition, f"If {in_words(scope, page.when)}", theme.PLACE, "else", theme.DIM)
    words = " ".join(page.text.split())
    painter.setPen(QColor(theme.TEXT if words else theme.FAINT))
    _draw_words(painter, box.text.adjusted(8, 0, -8, -3), words or "No words yet")
    for way in box.rows:
        _draw_exit(painter, layout, way)


def _draw_words(painter: QPainter, box: QRectF, words: str) -> None:
    """Wrapped, with the last line that fits elided."""
    set_font(painter, 12, QFont.Weight.Normal)
    height = box.height() / _LINES
    for number in range(_LINES):
        wrapping = QTextLayout(words, painter.font())
        wrapping.beginLayout()
        (line := wrapping.createLine()).setLineWidth(box.width())
        length = len(words) if number == _LINES - 1 else line.textLength()
        wrapping.endLayout()
        text = painter.fontMetrics().elidedText(
            words[:length].strip(), Qt.TextElideMode.ElideRight, int(box.width()) + 2
        )
        painter.drawText(QRectF(box.x(), box.y() + number * height, box.width() + 4, height), _LEFT, text)
        if not (words := words[length:]):
            return


def _draw_exit(painter: QPainter, layout: DialogueLayout, way: Exit) -> None:
    row = layout.pages[way.page].rows[way]
    choices = layout.dialogue.pages[way.page].choices
    painter.setPen(QColor(theme.BORDER))
    painter.drawLine(row.topLeft() + QPointF(1, 0), row.topRight() - QPointF(1, 0))
    ends = layout.destination(way) == "end"
    if way.choice is None:
        _draw_row(painter, row, "If none is offered" if choices else "Then", theme.DIM, "End" * ends, theme.DIM)
    else:
        choice = choices[way.choice]
        note = " · ".join(["if"] * bool(choice.when) + ["End"] * ends)
        colour = theme.TEXT if choice.text else theme.FAINT
        _draw_row(
            painter, row, f"▸ {choice.text or 'No words yet'}", colour, note, theme.PLACE if choice.when else theme.DIM
        )
    painter.setPen(QPen(QColor(theme.DIM if ends else theme.ACCENT), 1.5))
    painter.setBrush(QColor(theme.CANVAS if ends else theme.ACCENT))
    painter.drawEllipse(layout.port(way), PORT - 1, PORT - 1)


def _draw_row(painter: QPainter, row: QRectF, text: str, colour: str, note: str = "", note_colour: str = "") -> None:
    set_font(painter, 11, QFont.Weight.Normal)
    inside = row.adjusted(8, 0, -9, 0)
    metrics = painter.fontMetrics()
    if note:
        painter.setPen(QColor(note_colour))
        painter.drawText(inside, _RIGHT, note)
    room = round(inside.width()) - (metrics.horizontalAdvance(note) + 6 if note else 0)
    painter.setPen(QColor(colour))
    painter.drawText(inside, _LEFT, metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, room))
