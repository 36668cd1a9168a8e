"""The preview in the Game tab's HUD section."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from doorsmith_editor.ui.editors.skin.sample_screens import hud_shapes
from doorsmith_editor.ui.rendering.ui_picture import UiPainter
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme


class HudPreview(QWidget):
    """Draws the HUD with the game's own code, as a new game would show it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._ui = UiPainter(session.project, self)
        self.setFixedHeight(130)
        self.setToolTip("As a new game begins, with the player one point short of full health")
        session.edit_finished.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._ui.refresh(self._session.art_cache)
        transform = self._ui.reduced_transform((self.width(), self.height()))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.HOVER))
            painter.setPen(QColor(theme.FAINT))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Preview")
            self._ui.draw(painter, transform, hud_shapes(self._session, self._ui.style, transform.size))
