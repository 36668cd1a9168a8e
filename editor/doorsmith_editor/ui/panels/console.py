"""The Console panel."""

import html

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from doorsmith.core.problems import InputError
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme


class ConsolePanel(QPlainTextEdit):
    """The log of notices, game events, script output and script errors."""

    def __init__(self, session: Session) -> None:
        super().__init__(readOnly=True, maximumBlockCount=2000)
        self.setPlaceholderText("Notices, import reports, the game's events and what scripts print appear here.")
        session.logged.connect(self.appendPlainText)
        self._end = 0
        self.verticalScrollBar().rangeChanged.connect(self._stay_at_end)

    def _stay_at_end(self, _: int, end: int) -> None:
        """Qt follows new lines only while the last is in view, which it no longer is once the panel has shrunk."""
        was_at_end = self.verticalScrollBar().value() >= self._end
        self._end = end
        if was_at_end:
            self.verticalScrollBar().setValue(end)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:  # the theme changed, so recolour the errors
            red = QTextCharFormat()
            block = self.document().firstBlock()
            red.setForeground(QColor(theme.ERROR))
            while block.isValid():
                cursor = QTextCursor(block)
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                if cursor.charFormat().hasProperty(QTextCharFormat.Property.ForegroundBrush):
                    cursor.mergeCharFormat(red)
                block = block.next()

    def show_fault(self, error: InputError) -> None:
        for problem in error.problems:
            self.appendHtml(f'<span style="color: {theme.ERROR}">{html.escape(str(problem))}</span>')
        self.setCurrentCharFormat(QTextCharFormat())
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
