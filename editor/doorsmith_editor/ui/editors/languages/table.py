"""The list of a language's texts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from doorsmith_editor.languages.gather import GameText
from doorsmith_editor.languages.po_file import Entry
from doorsmith_editor.languages.review import Status
from doorsmith_editor.ui.style import theme

Index = QModelIndex | QPersistentModelIndex
_HEADINGS = ("Text", "Translation", "Kind")
_MARKS: dict[Status, tuple[str, str, str]] = {
    "missing": ("circle-outline", "FAINT", "Not translated"),
    "changed": ("alert", "WARNING", "Needs review"),
    "broken": ("alert-circle", "ERROR", "Broken"),
    "done": ("check", "GOOD", "Translated"),
    "optional": ("minus", "FAINT", "Needs no translation"),
}


class Row(NamedTuple):
    text: GameText
    entry: Entry
    status: Status

    def matches(self, words: str) -> bool:
        entry = self.entry
        fields = (entry.source, entry.plural_source, entry.context, entry.notes, *entry.forms)
        return any(words.casefold() in each.casefold() for each in fields)


class TextTable(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self._icons = {status: theme.icon(name, getattr(theme, role)) for status, (name, role, _) in _MARKS.items()}

    def show_rows(self, rows: Sequence[Row]) -> None:
        """While it lists the same texts, the view keeps its selection and its scrolling."""
        if rows and [row.text.key for row in rows] == [row.text.key for row in self.rows]:
            self.rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(_HEADINGS) - 1))
        else:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return _HEADINGS[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        _, entry, status = self.rows[index.row()]
        column = index.column()
        if role == Qt.ItemDataRole.DisplayRole:
            sides = ((entry.source, entry.plural_source), entry.forms, (entry.context,))
            return " / ".join(filter(None, sides[column])).replace("\n", " ↵ ")
        if role == Qt.ItemDataRole.DecorationRole and column == 0:
            return self._icons[status]
        if role == Qt.ItemDataRole.ToolTipRole and column == 0:
            return _MARKS[status][2]
        if role == Qt.ItemDataRole.ForegroundRole and (column == 2 or (column == 1 and status != "done")):
            return QColor(theme.DIM)
        return None
