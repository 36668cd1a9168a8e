"""The Console panel."""

from PySide6.QtWidgets import QPlainTextEdit

from doorsmith_editor.ui.session import Session


class ConsolePanel(QPlainTextEdit):
    def __init__(self, session: Session) -> None:
        super().__init__(readOnly=True, maximumBlockCount=2000)
        self.setPlaceholderText("Notices, import reports and the game's events appear here.")
        session.logged.connect(self.appendPlainText)
