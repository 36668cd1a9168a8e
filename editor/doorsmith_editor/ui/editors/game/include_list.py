"""The Include section of the Game tab."""

from pathlib import PurePosixPath
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QVBoxLayout, QWidget

from doorsmith_editor.analysis.index.include_list import includable, include_entries
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import add_button, column, discard, label, named, row, small_button
from doorsmith_editor.ui.widgets.combo import Combo


class IncludeEditor(FieldEditor):
    """Edits the files, folders and patterns that are exported even if the game does not use them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._project = session.project
        self._entries: list[str] = []
        self._rows: list[QWidget] = []
        self._list: QVBoxLayout = column(spacing=2)
        self._picker = picker = named(Combo(), "Include")
        picker.setEditable(True)
        picker.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        add = named(add_button("Add"), "Add to the include list")
        add.clicked.connect(self._add)
        if (line := picker.lineEdit()) and (completer := picker.completer()):
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            line.setPlaceholderText("A file, a folder, or a pattern such as assets/voices/*.ogg")
            line.returnPressed.connect(self._add)
        adding = row(picker, add)
        adding.setStretch(0, 1)
        self.setLayout(column(self._list, adding, spacing=10))

    def show_value(self, value: Any) -> None:
        self._entries = list(value)
        while self._rows:
            discard(self._rows.pop())
        for index, (entry, paths) in enumerate(include_entries(self._project)):
            found = label(counted(len(paths), "file"), "dim") if paths else label("Matches nothing", "error")
            remove = small_button("close", "Remove", lambda *_, index=index: self._remove(index))
            self._rows.append(line := QWidget())
            line.setLayout(row(label(entry), None, found, named(remove, f"Remove {entry}"), spacing=8))
            self._list.addWidget(line)
        files = includable(self._project)
        folders = {folder.as_posix() for path in files for folder in PurePosixPath(path).parents[:-1]}
        self._picker.clear()
        self._picker.addItems(sorted(folders.union(files).difference(self._entries)))
        self._picker.setCurrentIndex(-1)

    def _add(self) -> None:
        if (entry := self._picker.currentText().strip()) and entry not in self._entries:
            self.edited.emit([*self._entries, entry])

    def _remove(self, index: int) -> None:
        self.edited.emit([*self._entries[:index], *self._entries[index + 1 :]])
