"""The field in which a language to add is named."""

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from doorsmith_editor.languages.locales import known_languages
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import named


class AddLanguageField(QLineEdit):
    """Takes a language's English name or its code, and offers those that fit as they are typed."""

    chosen = Signal(str)
    """Carries a code, or else what was typed."""

    def __init__(self) -> None:
        super().__init__(placeholderText="Add a language")
        named(self, "Add a language")
        self.addAction(theme.icon("plus", theme.DIM), QLineEdit.ActionPosition.LeadingPosition)
        self.setFixedWidth(180)
        self.setToolTip("Type its English name, or a code such as pt_BR")
        self._names = QStringListModel(self)
        completer = QCompleter(self._names, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.setCompleter(completer)
        # Queued, as the completer writes its choice into the field after it has told of it.
        completer.activated.connect(self._choose, Qt.ConnectionType.QueuedConnection)
        self.returnPressed.connect(self._choose, Qt.ConnectionType.QueuedConnection)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if not self._names.rowCount():
            self._names.setStringList([f"{name} · {code}" for code, name in known_languages().items()])
        super().focusInEvent(event)

    def _choose(self) -> None:
        if typed := self.text().rpartition("·")[2].strip():
            self.clear()
            self.chosen.emit(_code_meant_by(typed))


def _code_meant_by(typed: str) -> str:
    """The start of a name, such as Fre, has the form of a code too, but no player's system would ask for that."""
    known = known_languages()
    if typed.casefold() in known:
        return typed
    fitting = [code for code, name in known.items() if name.casefold().startswith(typed.casefold())]
    return min(fitting, key=known.__getitem__, default=typed)
