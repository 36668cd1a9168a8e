"""The inspector's form: rows that each read and write one value."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import BaseModel
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QLineEdit, QPushButton, QSizePolicy, QToolButton, QWidget

from doorsmith.model.components.sprite import Sprite
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.descriptions import field_description
from doorsmith_editor.ui.forms import wording
from doorsmith_editor.ui.forms.conditions.editor import ConditionEditor
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.fields.cards import CardsEditor
from doorsmith_editor.ui.forms.fields.compound import OptionalEditor
from doorsmith_editor.ui.forms.fields.mixed import MixedEditor, distinct
from doorsmith_editor.ui.forms.fields.undo_keys import share_undo_keys
from doorsmith_editor.ui.forms.model_editor import field_editor
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import label, named, row, small_button, tooltip

_WIDE = ("goal", "sprite.rect", "walker.arcs")
_COMPUTED = ((Sprite, "rect"), (Sprite, "size"), (SceneModel, "size"))
"""Optional fields whose rows show a computed value while they are not set."""


@dataclass
class Binding:
    """How a row reads and writes its value. These are functions, since every edit replaces the model."""

    read: Callable[[], Any]
    write: Callable[[Any], object]
    overridden: Callable[[], bool] = field(default=lambda: False)
    revert: Callable[[], object] | None = None
    apply: Callable[[], object] | None = None
    """Moves the value into the archetype."""
    each: Callable[[], Iterable[Any]] | None = None
    """In place of `read`, where the row stands for many entities: the value of each."""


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


class Form(QWidget):
    """A grid of captions and editors. An overridden value is bold, and has buttons to revert or apply it."""

    prompt_added = Signal()
    """`ask` added a field at the end."""
    section_added = Signal(str)
    """An edit added a section of this title, which the form that replaces this one has."""
    logic_requested = Signal(str)
    """Asks for a section of the Logic tab."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows: list[tuple[Binding, FieldEditor, QLabel, list[QToolButton]]] = []
        self.headings: dict[str, QLabel] = {}
        """Of the sections, by their titles."""
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(10, 2, 6, 10)
        self._grid.setHorizontalSpacing(4)
        self._grid.setVerticalSpacing(5)
        self._grid.setColumnMinimumWidth(0, 84)
        self._grid.setColumnMinimumWidth(2, 20)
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
        index = self._grid.rowCount()
        text = label(caption, "dim")
        is_wide = isinstance(editor, CardsEditor) or key in _WIDE
        editor = MixedEditor(editor) if binding.each else editor
        text.setMaximumWidth(110)
        for widget in (text, editor):
            widget.setToolTip(tooltip(tip))
        editor.setObjectName(key)
        editor.setAccessibleName(caption)
        share_undo_keys(editor)
        editor.edited.connect(partial(self.attempt, binding.write))
        text.setFixedHeight(25)
        if caption:
            self._grid.addWidget(text, index, 0, Qt.AlignmentFlag.AlignTop)
        if is_wide:  # these need the whole width
            self.add_wide(editor)
        else:
            self._grid.addWidget(editor, index, 1)
            if isinstance(editor, ConditionEditor):
                self.add_wide(editor.below)
            if isinstance(editor, OptionalEditor) and editor.below and key.startswith("abilities."):
                self.add_wide(editor.below)
        buttons = []
        for name, icon, about, run in (
            ("revert", "restore", "Set here. Click to revert it.", binding.revert),
            ("apply", "arrow-collapse-up", "Apply to archetype", binding.apply),
        ):
            if run:
                buttons.append(button := small_button(icon, about, partial(self._run, run), 14))
                button.setObjectName(f"{name} {key}")
                button.setFixedSize(18, 25)
        if buttons:
            self._grid.addLayout(row(*buttons, spacing=0), index, 2, Qt.AlignmentFlag.AlignTop)
        self._rows.append((binding, editor, text, buttons))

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
        line.editingFinished.connect(line.deleteLater)
        self.add_wide(line)
        line.show()  # a hidden field loses the focus if the window is still coming back from the menu
        line.setFocus()
        self.prompt_added.emit()

    def refresh(self) -> None:
        for binding, editor, text, buttons in self._rows:
            editor.show_value(distinct(binding.each()) if binding.each else binding.read())
            overridden = binding.overridden()
            font = text.font()
            if font.bold() != overridden:
                font.setBold(overridden)
                text.setFont(font)
            for button in buttons:
                button.setVisible(overridden)

    def attempt(self, write: Callable[[Any], object], value: Any, *_: object) -> None:
        """Make an edit. If it is refused, say why and show the old value again."""
        if self.isEnabled():  # a form that was replaced may still lose its focus
            with self._session.attempt():
                write(value)
            if self.isEnabled():
                self.refresh()

    def _run(self, edit: Callable[[], object], *_: object) -> None:
        self.attempt(lambda _: edit(), None)
