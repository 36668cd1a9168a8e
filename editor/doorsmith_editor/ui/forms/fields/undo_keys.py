"""Routes Undo and Redo while a text field has the focus."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


def share_undo_keys(editor: QWidget) -> None:
    """Let the keys reach the project's history, unless a field has uncommitted typing."""
    for line in editor.findChildren(QLineEdit):
        keys = _UndoKeys(line)
        line.installEventFilter(keys)
        if (box := line.parent()) and box is not editor:  # a spin box or a combo box takes the keys for its line
            box.installEventFilter(keys)


class _UndoKeys(QObject):
    """The event filter for one line edit."""

    def __init__(self, line: QLineEdit) -> None:
        super().__init__(line)
        self._line = line
        line.editingFinished.connect(self._mark_committed)  # after the editor's own slot, which reads the flag

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
            return False
        return any(map(event.matches, _KEYS)) and not self._line.isModified()

    def _mark_committed(self) -> None:
        self._line.setModified(False)
