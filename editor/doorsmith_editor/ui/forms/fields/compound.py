"""Editors that are built from other editors: an optional value, a value of any type, and a list."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from doorsmith_editor.ui.forms.fields.basic import ChoiceEditor, FieldEditor, NumberEditor, SwitchEditor, TextEditor
from doorsmith_editor.ui.forms.fields.field_type import FieldType
from doorsmith_editor.ui.forms.fields.undo_keys import share_undo_keys
from doorsmith_editor.ui.widgets.basic import add_button, column, discard, focus_first_field, label, row, small_button


class OptionalEditor(FieldEditor):
    """A check box for whether there is a value, and the value's editor while there is one."""

    def __init__(self, inner: FieldEditor, initial: Callable[[], object], empty_text: str, below: bool = False) -> None:
        super().__init__()
        self._inner = inner
        self.below = inner if below else None
        """The editor that shows under the check box. A form may move it to a wider row."""
        self._initial = initial
        self._box = QCheckBox()
        self._empty_text = label(empty_text, "dim")
        self._box.setMinimumHeight(25)
        self._box.clicked.connect(self._toggle)
        inner.edited.connect(self.edited)
        if below:
            self.setLayout(column(row(self._box, self._empty_text, None), inner))
        else:
            self.setLayout(line := row(self._box, self._empty_text, inner, None))
            line.setStretch(2, 100)

    def show_value(self, value: Any) -> None:
        self._box.setChecked(value is not None)
        self._empty_text.setVisible(value is None)
        self._inner.setVisible(value is not None)
        if value is not None:
            self._inner.show_value(value)

    def needed_width(self) -> int:
        shown = self._empty_text.sizeHint().width() if self._inner.isHidden() else self._inner.needed_width()
        return 0 if self.below and not self._inner.isHidden() else self._box.sizeHint().width() + shown + 4

    def _toggle(self, on: bool) -> None:
        self.edited.emit(self._initial() if on else None)


class ValueEditor(FieldEditor):
    """A value whose type is chosen too: a number, a switch or a text."""

    def __init__(self) -> None:
        super().__init__()
        self._kind = ChoiceEditor(lambda: [("Number", float), ("Switch", bool), ("Text", str)])
        self._kind.setFixedWidth(92)
        self._kind.edited.connect(self._change_kind)
        number = NumberEditor([FieldType(float, minimum=-1e6, maximum=1e6)])
        self._editors: dict[type, FieldEditor] = {float: number, bool: SwitchEditor(), str: TextEditor()}
        for editor in self._editors.values():
            editor.edited.connect(self.edited)
        self.setLayout(row(self._kind, *self._editors.values(), spacing=6))

    def show_value(self, value: Any) -> None:
        kind = type(value) if isinstance(value, bool | str) else float
        self._kind.show_value(kind)
        for each, editor in self._editors.items():
            editor.setVisible(each is kind)
        self._editors[kind].show_value(value)

    def _change_kind(self, kind: type) -> None:
        self.edited.emit(kind())


class RowsEditor(FieldEditor):
    """A list of plain values, such as names, with one editor a row."""

    def __init__(self, make: Callable[[], FieldEditor], initial: Callable[[], object], noun: str) -> None:
        super().__init__()
        self._make = make
        self._initial = initial
        self._values: list[object] = []
        self._rows: list[tuple[QWidget, FieldEditor]] = []
        add = add_button(f"Add {noun}")
        add.clicked.connect(self._add)
        self._column = column(row(add, None), spacing=4)
        self.setLayout(self._column)

    def show_value(self, value: Any) -> None:
        self._values = list(value or ())
        while len(self._rows) > len(self._values):
            discard(self._rows.pop()[0])
        for index in range(len(self._rows), len(self._values)):
            line = QWidget()
            editor = self._make()
            share_undo_keys(editor)
            editor.edited.connect(partial(self._replace_at, index))
            line.setLayout(row(editor, small_button("close", "Remove", partial(self._remove, index))))
            self._column.insertWidget(index, line)
            self._rows.append((line, editor))
        for (_, editor), each in zip(self._rows, self._values, strict=True):
            editor.show_value(each)

    def _replace_at(self, index: int, *values: object) -> None:
        self.edited.emit([*self._values[:index], *values, *self._values[index + 1 :]])

    def _remove(self, index: int, *_: object) -> None:
        self._replace_at(index)

    def _add(self) -> None:
        index = len(self._values)
        self._replace_at(index, self._initial())
        if index < len(self._rows):
            line, editor = self._rows[index]
            line.show()  # its layout would show it only later, and what is hidden takes no focus
            focus_first_field(editor)
