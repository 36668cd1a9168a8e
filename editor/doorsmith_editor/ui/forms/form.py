"""The inspector's form: rows that each read and write one value."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QLineEdit, QPushButton, QSizePolicy, QToolButton, QWidget

from doorsmith.model.components.sprite import Sprite
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.descriptions import field_description
from doorsmith_editor.ui.forms import wording
from doorsmith_editor.ui.forms.conditions.editor import ConditionEditor
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.fields.cards import CardsEditor
from doorsmith_editor.ui.forms.fields.compound import OptionalEditor
from doorsmith_editor.ui.forms.fields.mixed import MixedEditor
from doorsmith_editor.ui.forms.fields.undo_keys import share_undo_keys
from doorsmith_editor.ui.forms.form_row import BUTTON_WIDTH, LONGEST_CAPTION, Binding, FormRow
from doorsmith_editor.ui.forms.model_editor import field_editor
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import label, named, row, small_button, tooltip

_NARROWEST_CAPTIONS = 72
_UNLIMITED = 2**24 - 1
_WIDE = ("goal", "sprite.rect", "walker.arcs")
_COMPUTED = ((Sprite, "rect"), (Sprite, "size"), (SceneModel, "size"))
"""Optional fields whose rows show a computed value while they are not set."""


class _LinkButton(FieldEditor):
    """Shows a summary on a button, which opens its editor."""

    def __init__(self) -> None:
        super().__init__()
        self.button = QPushButton(theme.icon("pencil-outline", theme.ACCENT), "")
        self.button.setProperty("link", True)
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(row(self.button))

    def show_value(self, value: Any) -> None:
        self.button.setText(value)

    def needed_width(self) -> int:
        return self.button.sizeHint().width()


class Form(QWidget):
    """A grid of captions and editors. An overridden value is bold, and has buttons to revert or apply it."""

    prompt_added = Signal()
    """`ask` added a field at the end."""
    section_added = Signal(str)
    """An edit added a section of this title, which the form that replaces this one has."""
    refreshed = Signal()
    logic_requested = Signal(str)
    """Asks for a section of the Logic tab."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._prompts: list[QLineEdit] = []
        self._rows: list[FormRow] = []
        self.headings: dict[str, QLabel] = {}
        """Of the sections, by their titles."""
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(8, 2, 4, 10)
        self._grid.setHorizontalSpacing(5)
        self._grid.setVerticalSpacing(5)
        self._grid.setColumnStretch(1, 1)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)

    def add_wide(self, widget: QWidget) -> None:
        self._grid.addWidget(widget, self._grid.rowCount(), 0, 1, 3)

    def add_section(self, title: str, tip: str = "", button: QWidget | None = None) -> None:
        self._grid.setRowMinimumHeight(self._grid.rowCount(), 1)
        self.add_wide(named(QFrame(), "rule"))
        self.headings[title] = heading = label(title, "section")
        heading.setToolTip(tooltip(tip))
        self._grid.addLayout(row(heading, None, *filter(None, [button])), self._grid.rowCount(), 0, 1, 3)

    def add_field(
        self,
        model: type[BaseModel],
        name: str,
        binding: Binding,
        scope: FieldScope | None = None,
        key: str = "",
    ) -> None:
        is_computed = (model, name) in _COMPUTED
        editor = field_editor(scope or FieldScope(self._session), model, name, always_set=is_computed)
        self.add_row(key or name, wording.caption(model, name), editor, binding, field_description(model, name))

    def add_row(self, key: str, caption: str, editor: FieldEditor, binding: Binding, tip: str = "") -> None:
        text = label(caption, "dim")
        is_wide = isinstance(editor, CardsEditor) or key in _WIDE
        editor = MixedEditor(editor) if binding.each else editor
        for widget in (text, editor):
            widget.setToolTip(tooltip(tip))
        editor.setObjectName(key)
        editor.setAccessibleName(caption)
        editor.setMaximumWidth(_UNLIMITED)
        share_undo_keys(editor)
        editor.edited.connect(partial(self.attempt, binding.write))
        text.setFixedHeight(25)
        text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._rows.append(added := FormRow(self._grid, binding, text, editor, is_wide))
        added.make_buttons = partial(self._override_buttons, key, binding)
        if isinstance(editor, ConditionEditor | OptionalEditor) and editor.below and not is_wide:
            self.add_wide(editor.below)

    def _override_buttons(self, key: str, binding: Binding) -> list[QToolButton]:
        buttons = []
        for name, icon, about, run in (
            ("revert", "restore", "Set here. Click to revert it.", binding.revert),
            ("apply", "arrow-collapse-up", "Apply to archetype", binding.apply),
        ):
            if run:
                buttons.append(button := small_button(icon, about, partial(self._run, run), 14))
                button.setObjectName(f"{name} {key}")
                button.setFixedSize(BUTTON_WIDTH, 25)
        return buttons

    def add_link(self, section: str, caption: str, binding: Binding, edit: Callable[[], object] | None = None) -> None:
        """Add a row that summarises a part too large for this form. It calls `edit`, or else opens the Logic tab."""
        link = _LinkButton()
        link.button.clicked.connect(partial(self._open, section, edit))
        self.add_row(f"edit {section}", caption, link, binding, "Click to edit them in the middle of the window.")

    def _open(self, section: str, edit: Callable[[], object] | None, *_: object) -> None:
        if edit:
            edit()
        else:
            self.logic_requested.emit(section)

    def ask(self, prompt: str, edit: Callable[[str], object]) -> None:
        """Prompt for a name in a field at the end of the form, and call `edit` with it."""
        line = named(QLineEdit(placeholderText=prompt), "name wanted")
        line.returnPressed.connect(lambda: self.attempt(edit, line.text().strip()))
        line.editingFinished.connect(self.drop_prompts)
        self._prompts.append(line)
        self.add_wide(line)
        line.show()  # a hidden field loses the focus if the window is still coming back from the menu
        line.setFocus()
        self.prompt_added.emit()

    def drop_prompts(self) -> None:
        while self._prompts:
            self._prompts.pop().deleteLater()

    def refresh(self) -> None:
        for each in self._rows:
            each.refresh()
        self._fit_rows()
        self.refreshed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit_rows()

    def _fit_rows(self) -> None:
        grid = self._grid
        widths = (each.caption_width + 2 for each in self._rows if each.caption_width <= LONGEST_CAPTION)
        if (captions := max([_NARROWEST_CAPTIONS, *widths])) != grid.columnMinimumWidth(0):
            grid.setColumnMinimumWidth(0, captions)
        margins = grid.contentsMargins()
        for each in self._rows:
            each.fit(self.width() - margins.left() - margins.right() - captions - grid.horizontalSpacing())

    def attempt(self, write: Callable[[Any], object], value: Any, *_: object) -> None:
        """Make an edit. If it is refused, say why and show the old value again."""
        if not self.isHidden():  # a form that was replaced may still lose its focus
            with self._session.attempt():
                write(value)
            if not self.isHidden():
                self.refresh()

    def _run(self, edit: Callable[[], object], *_: object) -> None:
        self.attempt(lambda _: edit(), None)
