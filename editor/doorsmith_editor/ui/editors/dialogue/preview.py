"""A page of dialogue as the game draws it, which can be clicked through."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from doorsmith.mechanics.story.dialogue import page_panel
from doorsmith.model.components.dialogue import Choice, Dialogue
from doorsmith.model.logic.interpolation import interpolate
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.editors.dialogue.panel_picture import PanelPicture
from doorsmith_editor.ui.forms.conditions.subjects import in_words
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.widgets.basic import column, label, named, row, small_button, tooltip


class DialoguePreview(QWidget):
    """It runs no actions, so the designer says which conditions hold."""

    page_reached = Signal(int)

    def __init__(self, scope: FieldScope) -> None:
        super().__init__()
        self._scope = scope
        self._dialogue = Dialogue()
        self._index = 0
        self._failing: set[str] = set()
        self.picture = named(PanelPicture(scope.session), "dialogue picture")
        self.picture.note_clicked.connect(self._restart)
        self._conditions = named(QPushButton(), "preview conditions")
        self._conditions.setProperty("compact", True)
        self._conditions.setToolTip(tooltip("Tick the conditions that are true in the preview."))
        self._conditions.setMenu(menu := QMenu(self._conditions))
        menu.aboutToShow.connect(partial(self._fill, menu))
        restart = small_button("restart", "Preview from the start", self._restart)
        bar = row(label("Preview", "section"), None, self._conditions, restart, margins=(10, 4, 6, 4))
        self.setLayout(column(bar, self.picture))

    def show_page(self, dialogue: Dialogue, index: int) -> None:
        self._dialogue = dialogue
        self._index = index
        conditions = _conditions_in(dialogue)
        self._conditions.setVisible(bool(conditions))
        self._conditions.setText(f"{sum(map(self._holds, conditions))} of {counted(len(conditions), 'condition')} true")
        if index < len(dialogue.pages):
            self.picture.show_panel(page_panel(dialogue, dialogue.pages[index], _words, self._holds, self._read))
        else:
            self.picture.show_note("Add a page to see it here.")

    def _holds(self, condition: str | None) -> bool:
        return condition not in self._failing

    def _fill(self, menu: QMenu) -> None:
        menu.clear()
        for condition in _conditions_in(self._dialogue):
            text = in_words(self._scope, condition)[:80].replace("&", "&&")
            entry = menu.addAction(text, partial(self._toggle, condition))
            entry.setCheckable(True)
            entry.setChecked(self._holds(condition))

    def _toggle(self, condition: str) -> None:
        self._failing ^= {condition}
        self.show_page(self._dialogue, self._index)

    def _restart(self) -> None:
        self._go_on_from(0)

    def _read(self, choice: Choice | None) -> None:
        self._go_on_from(self._dialogue.after(self._index, choice))

    def _go_on_from(self, start: int | None) -> None:
        pages = self._dialogue.pages
        later = range(len(pages) if start is None else start, len(pages))
        if (index := next((at for at in later if self._holds(pages[at].when)), None)) is not None:
            self.page_reached.emit(index)
        elif pages:
            self.picture.show_note("The dialogue is over. Click to begin again.")


def _conditions_in(dialogue: Dialogue) -> list[str]:
    written = (each for page in dialogue.pages for each in (page.when, *(choice.when for choice in page.choices)))
    return list(dict.fromkeys(filter(None, written)))


def _words(text: str, kind: str) -> str:
    """With no game under way, each value in braces shows as 0."""
    return interpolate(text, lambda _: 0, kind)
