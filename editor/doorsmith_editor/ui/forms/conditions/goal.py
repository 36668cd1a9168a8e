"""The editor of the game's goal, which also tells of the actions that win."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from doorsmith_editor.analysis.index.file_index import FileLocation
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.forms.conditions.editor import ConditionEditor
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.state.navigation import go_to, in_words
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import discard, label, named

_MOST_LISTED = 6


class GoalEditor(ConditionEditor):
    def __init__(self, scope: FieldScope, empty_text: str) -> None:
        super().__init__(scope, empty_text)
        self._session = scope.session
        self._empty_text = empty_text
        self._wins: list[FileLocation] = []
        self._links: list[QWidget] = []

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        wins = self._session.project_index.wins()
        self.typed.set_empty_text("Won by a Win action" if wins else self._empty_text)
        if wins == self._wins:
            return
        self._wins = wins
        for link in self._links:
            discard(link)
        self._links = [self._link(win) for win in wins[:_MOST_LISTED]]
        if more := len(wins[_MOST_LISTED:]):
            self._links.append(label(f"And {counted(more, 'other')}.", "dim"))
        for link in self._links:
            self.column.addWidget(link)

    def _link(self, win: FileLocation) -> QPushButton:
        text = f"Won in {in_words(self._session, win.file, win.where, win.subject)}"
        link = named(QPushButton(theme.icon("trophy-outline", theme.ACCENT), text.replace("&", "&&")), "win action")
        link.setProperty("link", True)
        link.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        link.clicked.connect(partial(self._open, win))
        return link

    def _open(self, win: FileLocation, *_: object) -> None:
        go_to(self._session, win.file, win.where, win.subject)
