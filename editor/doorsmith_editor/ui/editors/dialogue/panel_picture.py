"""A dialogue's box as the game draws it."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBitmap,
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from doorsmith.model.logic.interpolation import key_mark
from doorsmith.presentation.ui.dialogue_box import lay_out_dialogue
from doorsmith.presentation.ui.entries import PanelLayout
from doorsmith.presentation.ui.reading import Reading
from doorsmith.screens.panel import Panel
from doorsmith_editor.ui.rendering.ui_picture import UiPainter
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme

_SCREEN = (640, 480)
_MARGIN = 8


class PanelPicture(QWidget):
    """Draws a dialogue's panel in the project's skin, and passes clicks on to it."""

    note_clicked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.panel: Panel | None = None
        self._session = session
        self._ui = UiPainter(session.project, self)
        self.reading = Reading(0)
        """Which boxful of a long text is showing."""
        self._note = ""
        self._layout: PanelLayout | None = None
        self._entries: list[QRectF] = []
        """Where each is, on the game's screen."""
        self._drawn = QRect(0, 0, *_SCREEN)
        self.setMinimumSize(200, 125)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_panel(self, panel: Panel) -> None:
        self.panel = panel
        self.reading = Reading(len(panel.text))
        self._layout = None
        self.update()

    def show_note(self, text: str) -> None:
        self.panel = None
        self._note = text
        self.update()

    def entry_box(self, index: int) -> QRectF:
        """In the widget. It is known once the panel has been painted."""
        return self._placing().mapRect(self._entries[index])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.HOVER))
            if self.panel:
                picture = self._picture(self.panel)
                box = self._placing().mapRect(self._drawn)
                size = box.size() * self.devicePixelRatioF()  # the painter's own scaling would drop thin strokes
                painter.drawImage(box, picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
            else:
                painter.setPen(QColor(theme.DIM))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._note)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.panel and (index := self._entry_at(event.position())) is not None and index != self.panel.selected:
            self.panel.select(index)
            self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (panel := self.panel) and panel.entries:
            panel.select(
                min(max(panel.selected + (1 if event.angleDelta().y() < 0 else -1), 0), len(panel.entries) - 1)
            )
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (panel := self.panel) is None:
            self.note_clicked.emit()
        elif not self.reading.is_done:
            self.reading.go_on()
            self.update()
        elif (index := self._entry_at(event.position())) is not None:
            panel.pick(index)
        elif panel.on_use and not panel.entries:
            panel.on_use()

    def _entry_at(self, point: QPointF) -> int | None:
        count = min(len(self._entries), len(self.panel.entries) if self.panel else 0)
        return next((index for index in range(count) if self.entry_box(index).contains(point)), None)

    def _placing(self) -> QTransform:
        """From the game's screen to the widget, so that the box fills it."""
        drawn = self._drawn
        room = self.rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        scale = min(room.width() / drawn.width(), room.height() / drawn.height(), 1)
        corner = (QRectF(room).center() - QRectF(drawn).center() * scale).toPoint()
        return QTransform(scale, 0, 0, scale, corner.x(), corner.y())

    def _picture(self, panel: Panel) -> QImage:
        """The part of the game's screen that the box covers."""
        ui = self._ui
        ui.refresh(self._session.art_cache)
        transform = ui.transform(_SCREEN)
        use_key = key_mark("use")
        self._layout = lay_out_dialogue(ui.style, transform.size, panel, True, use_key, self.reading, self._layout)
        self._entries = [QRectF(*transform.to_screen(each)) for each in self._layout.entries]
        image = QImage(*_SCREEN, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            ui.draw(painter, transform, self._layout.shapes)
        covered = QRegion(QBitmap.fromImage(image.createAlphaMask())).boundingRect()
        self._drawn = image.rect() if covered.isEmpty() else covered
        return image.copy(self._drawn)
