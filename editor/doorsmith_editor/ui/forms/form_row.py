"""One row of a form: a caption, an editor, and the buttons of an overridden value."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QToolButton

from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.fields.mixed import distinct
from doorsmith_editor.ui.widgets.basic import row

BUTTON_WIDTH = 18
LONGEST_CAPTION = 112
"""In pixels. A longer one has its editor under it."""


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


class FormRow:
    """Takes two rows of the form's grid. The editor is beside the caption if its value fits there, or else under it."""

    def __init__(self, grid: QGridLayout, binding: Binding, caption: QLabel, editor: FieldEditor, wide: bool) -> None:
        self.caption_width = caption.fontMetrics().horizontalAdvance(caption.text())
        self.make_buttons: Callable[[], list[QToolButton]] = list
        """Called when the value is first seen to be overridden."""
        self._grid = grid
        self._binding = binding
        self._caption = caption
        self._editor = editor
        self._is_always_under = wide or self.caption_width > LONGEST_CAPTION
        self._buttons: list[QToolButton] | None = None
        self._overridden = False
        self._index = grid.rowCount()
        self._placed: tuple[bool, int] | None = None
        grid.setRowMinimumHeight(self._index + 1, 0)  # reserves the second row
        self._place(self._is_always_under, 0)

    def refresh(self) -> None:
        binding = self._binding
        self._editor.show_value(distinct(binding.each()) if binding.each else binding.read())
        if (overridden := binding.overridden()) == self._overridden:
            return
        self._overridden = overridden
        font = self._caption.font()
        font.setBold(overridden)
        self._caption.setFont(font)
        self.caption_width = self._caption.fontMetrics().horizontalAdvance(self._caption.text())
        if self._buttons is None:
            self._buttons = self.make_buttons()
            self._grid.addLayout(row(None, *self._buttons, spacing=0), self._index, 2, Qt.AlignmentFlag.AlignTop)
        for button in self._buttons:
            button.setVisible(overridden)

    def fit(self, room: int) -> None:
        """`room` is the width that the form has to the right of the captions."""
        buttons = len(self._buttons or ()) * self._overridden
        room -= 2 * BUTTON_WIDTH + self._grid.horizontalSpacing() if buttons else 0
        is_under = self._is_always_under or self.caption_width > LONGEST_CAPTION or self._editor.needed_width() > room
        self._place(is_under, buttons)

    def _place(self, is_under: bool, buttons: int) -> None:
        if (is_under, buttons) == self._placed:
            return
        grid, index = self._grid, self._index
        if self._placed:
            grid.removeWidget(self._caption)
            grid.removeWidget(self._editor)
        self._placed = is_under, buttons
        if self._caption.text():
            grid.addWidget(self._caption, index, 0, 1, 2 if is_under else 1, Qt.AlignmentFlag.AlignTop)
        if is_under:
            grid.addWidget(self._editor, index + 1, 0, 1, 3)
        else:
            grid.addWidget(self._editor, index, 1, 1, 1 if buttons else 2)
