"""The Console panel."""

import html

from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QPlainTextEdit

from doorsmith.core.problems import InputError
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.session import Session


class ConsolePanel(QPlainTextEdit):
    def __init__(self, session: Session) -> None:
        super().__init__(readOnly=True, maximumBlockCount=2000)
        self.setPlaceholderText("Notices, import reports, the game's events and what scripts print appear here.")
        session.logged.connect(self.appendPlainText)

    def show_fault(self, error: InputError) -> None:
        for problem in error.problems:
            self.appendHtml(f'<span style="color: {theme.ERROR}">{html.escape(str(problem))}</span>')
        self.setCurrentCharFormat(QTextCharFormat())
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
