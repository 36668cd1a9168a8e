"""The Import report tab."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QFont, QTextBlockFormat, QTextCharFormat
from PySide6.QtWidgets import QTextEdit, QWidget

from doorsmith_editor.ui.widgets.basic import column, named

_INDENT = 16


class ReportPage(QWidget):
    """Lists what an import left out, approximated or could not merge."""

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Import report")
        self.text = named(QTextEdit(readOnly=True), "Import report")
        self.text.document().setDocumentMargin(20)
        self.text.setTabStopDistance(_INDENT)
        self.setLayout(column(self.text))

    def show_report(self, summary: str, sections: Mapping[str, Sequence[str]]) -> None:
        self.text.clear()
        self._add(summary, is_heading=True)
        for heading, lines in sections.items():
            if lines:
                self._add(heading, is_heading=True)
            for line in lines:
                self._add(f"•\t{line}", is_heading=False)

    def _add(self, line: str, is_heading: bool) -> None:
        cursor = self.text.textCursor()
        block = QTextBlockFormat()
        characters = QTextCharFormat()
        block.setTopMargin(18 if is_heading else 6)
        if not is_heading:  # wrapped lines hang clear of the bullet
            block.setLeftMargin(_INDENT)
            block.setTextIndent(-_INDENT)
        characters.setFontWeight(QFont.Weight.Bold if is_heading else QFont.Weight.Normal)
        cursor.movePosition(cursor.MoveOperation.End)
        if cursor.position():
            cursor.insertBlock(block)
        cursor.insertText(line, characters)
        self.text.moveCursor(cursor.MoveOperation.Start)
