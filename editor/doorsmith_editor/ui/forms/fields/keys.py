"""The editor for the keys that are bound to one of the game's inputs."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QPushButton

from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import discard, named, row


class _KeyCaptureButton(QPushButton):
    """While it is checked, it captures the next key, even one that is a shortcut."""

    caught = Signal(str)

    def __init__(self) -> None:
        super().__init__(theme.icon("plus", theme.DIM), "Add a key")
        self.setCheckable(True)
        self.setProperty("quiet", True)
        self.toggled.connect(self._retitle)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self.isChecked():
            if event.type() == QEvent.Type.KeyPress and event.key() not in (0, Qt.Key.Key_unknown):
                self.setChecked(False)
                self.caught.emit(QKeySequence(event.key()).toString())
            event.accept()
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.setChecked(False)
        super().focusOutEvent(event)

    def _retitle(self, waiting: bool) -> None:
        self.setText("Press a key…" if waiting else "Add a key")
        if waiting:
            self.setFocus()


class KeysEditor(FieldEditor):
    """A button for each key, which removes it, and one that adds a key."""

    def __init__(self) -> None:
        super().__init__()
        self._keys: list[str] = []
        self._key_buttons: list[QPushButton] = []
        catcher = named(_KeyCaptureButton(), "add a key")
        catcher.caught.connect(self._add)
        self._row = row(catcher, None)
        self.setLayout(self._row)

    def show_value(self, value: Any) -> None:
        if list(value) == self._keys:
            return
        self._keys = list(value)
        while self._key_buttons:
            discard(self._key_buttons.pop())
        for index, key in enumerate(self._keys):
            button = named(QPushButton(theme.icon("close", theme.FAINT), key.replace("&", "&&")), f"remove {key}")
            button.setProperty("compact", True)
            button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # puts the icon after the text
            button.setToolTip("Click to remove this key")
            button.clicked.connect(partial(self._remove, key))
            self._row.insertWidget(index, button)
            self._key_buttons.append(button)

    def _add(self, key: str) -> None:
        if key not in self._keys:
            self.edited.emit([*self._keys, key])

    def _remove(self, key: str, *_: object) -> None:
        self.edited.emit([each for each in self._keys if each != key])
