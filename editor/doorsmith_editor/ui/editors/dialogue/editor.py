"""A dialogue's graph, over its preview and the form of the selected page."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSplitter, QWidget

from doorsmith.model.components.dialogue import Dialogue, Page
from doorsmith.model.identity.uids import with_uids
from doorsmith_editor.project.edits.dialogue_edits import Exit
from doorsmith_editor.ui.editors.dialogue.graph import DialogueGraph
from doorsmith_editor.ui.editors.dialogue.preview import DialoguePreview
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.fields.cards import CardsEditor
from doorsmith_editor.ui.forms.model_editor import ModelEditor, with_names_followed
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.widgets.basic import (
    add_button,
    column,
    commit_typing,
    focus_first_field,
    label,
    named,
    row,
    small_button,
)


class DialogueEditor(FieldEditor):
    def __init__(self, scope: FieldScope) -> None:
        super().__init__()
        self._dialogue = Dialogue()
        self._selected = 0
        self.graph = named(DialogueGraph(scope), "dialogue graph")
        self.graph.edited.connect(self._send)
        self.graph.page_clicked.connect(self.reveal)
        self.graph.typing_requested.connect(self._begin_typing)
        self.preview = named(DialoguePreview(scope), "dialogue preview")
        self.preview.page_reached.connect(self.reveal)
        self._form = ModelEditor(scope.within(lambda: self._dialogue), Page)
        self._shared = ModelEditor(scope, Dialogue, [name for name in Dialogue.model_fields if name != "pages"])
        self._shared.edited.connect(self.edited)
        self._form.edited.connect(self._set_page)
        self._heading = label("", "section")
        self._delete = small_button("trash-can-outline", "Delete this page", self.graph.delete_page)
        add = add_button("Add a page")
        add.clicked.connect(self._add_page)
        self._add_choice = named(add_button("Add a choice"), "add a choice to the page")
        self._add_choice.clicked.connect(self._on_add_choice)
        fit = small_button("fit-to-screen-outline", "Show the whole dialogue", self.graph.fit)
        hint = label(self.graph.hint, "dim")
        hint.setMinimumWidth(1)
        upper = QWidget()
        upper.setLayout(
            column(row(add, self._add_choice, None, hint, fit, spacing=8, margins=(8, 3, 6, 3)), self.graph)
        )
        page = QWidget()
        page.setLayout(
            column(
                row(self._heading, None, self._delete),
                self._form,
                label("Every page", "section"),
                self._shared,
                None,
                spacing=6,
                margins=(10, 6, 8, 8),
            )
        )
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(page)
        lower = _splitter(Qt.Orientation.Horizontal, {self.preview: 440, self._scroll: 560})
        self.setLayout(column(_splitter(Qt.Orientation.Vertical, {upper: 520, lower: 480})))

    def show_value(self, value: Any) -> None:
        self._dialogue = dialogue = value
        self._selected = index = max(min(self._selected, len(dialogue.pages) - 1), 0)
        self.graph.show_dialogue(dialogue, index)
        self.preview.show_page(dialogue, index)
        self._shared.show_value(dialogue)
        self._heading.setText(f"Page {index + 1}" if dialogue.pages else "No pages yet")
        for widget in (self._form, self._delete, self._add_choice):
            widget.setVisible(bool(dialogue.pages))
        if dialogue.pages:
            self._form.show_value(dialogue.pages[index])

    def reveal(self, index: int) -> None:
        commit_typing()
        self._selected = index
        self.show_value(self._dialogue)

    def _add_page(self) -> None:
        commit_typing()
        self.graph.add_page()

    def _on_add_choice(self) -> None:
        commit_typing()
        self.graph.add_choice()

    def _begin_typing(self, way: Exit) -> None:
        choices = self._form.editor("choices")
        if way.choice is not None and isinstance(choices, CardsEditor) and way.choice < len(choices.cards):
            choices.reveal(way.choice)
            choices.cards[way.choice].begin_typing()
        else:
            self._scroll.verticalScrollBar().setValue(0)
            focus_first_field(self._form)

    def _send(self, dialogue: Dialogue, selected: int) -> None:
        self._selected = selected
        self.edited.emit(dialogue)

    def _set_page(self, page: Page) -> None:
        pages = with_uids(self._dialogue.pages)
        pages[self._selected] = page.changed(uid=pages[self._selected].uid)
        self.edited.emit(with_names_followed(self._dialogue, self._dialogue.changed(pages=pages), "pages"))


def _splitter(orientation: Qt.Orientation, shares: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False)
    for widget in shares:
        splitter.addWidget(widget)
    splitter.setSizes([share * 10 for share in shares.values()])
    return splitter
