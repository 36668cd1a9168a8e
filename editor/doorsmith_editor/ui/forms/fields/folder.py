"""The editor of the folder that a scene or an archetype is in."""

from collections.abc import Callable
from typing import Any, cast

from PySide6.QtWidgets import QComboBox, QLineEdit

from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.widgets.basic import row
from doorsmith_editor.ui.widgets.combo import Combo

_NO_FOLDER = "No folder"


class FolderEditor(FieldEditor):
    """Offers the folders that there are. Typing another name makes a new one."""

    def __init__(self, folders: Callable[[], list[str]]) -> None:
        super().__init__()
        self._folders = folders
        self._value: str | None = None
        self._combo = Combo()
        self._combo.setEditable(True)
        self._line = cast(QLineEdit, self._combo.lineEdit())
        self._line.setPlaceholderText(_NO_FOLDER)
        self._line.setMaxLength(200)
        self._combo.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._combo.setCompleter(None)  # type: ignore[arg-type]  # or Cave could not be typed beside Caves
        self._combo.activated.connect(self._send)
        self._line.editingFinished.connect(self._send)
        self.setLayout(row(self._combo))

    def show_value(self, value: Any) -> None:
        self._value = value
        self._combo.clear()
        self._combo.addItems([_NO_FOLDER, *self._folders()])
        self._combo.setCurrentIndex(self._combo.findText(value) if value else -1)
        self._line.setCursorPosition(0)

    def needed_width(self) -> int:
        return self._combo.needed_width()

    def _send(self) -> None:
        typed = self._line.text().strip()
        name = next((each for each in self._folders() if each.casefold() == typed.casefold()), typed)
        value = None if name in ("", _NO_FOLDER) else name
        if value == self._value:
            self.show_value(value)
        else:
            self._value = value
            self.edited.emit(value)
