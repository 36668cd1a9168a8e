"""A form whose rows come from a model's fields."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import BaseModel
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QToolButton, QWidget

from doorsmith.model.base import Names
from doorsmith_editor.ui.inspector.editors import Editor, Option, Shape, editor_for
from doorsmith_editor.ui.inspector.undo_keys import share_undo_keys
from doorsmith_editor.ui.session import Session
from doorsmith_editor.ui.widgets import label, named, row, small_button, tooltip

_CAPTIONS = {
    "pos": "Position",
    "fade_out_ms": "Fade out, ms",
    "fade_in_ms": "Fade in, ms",
    "overlay_ms": "Overlay, ms",
    "on": "Responds to",
    "music_volume": "Volume",
    "color": "Colour",
}


@dataclass
class Binding:
    """How a row reads and writes its value. Each is asked afresh, since every edit replaces the model."""

    read: Callable[[], Any]
    write: Callable[[Any], object]
    overridden: Callable[[], bool] = field(default=lambda: False)
    revert: Callable[[], object] | None = None


class Form(QWidget):
    asked = Signal()
    """A field was added at the end."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows: list[tuple[Binding, Editor, QToolButton | None]] = []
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
        heading = label(title, "section")
        heading.setToolTip(tooltip(tip))
        self._grid.addLayout(row(heading, None, *filter(None, [button])), self._grid.rowCount(), 0, 1, 3)

    def add_field(
        self,
        model: type[BaseModel],
        name: str,
        binding: Binding,
        options: Callable[[Names], Sequence[Option]] = lambda _: (),
        key: str = "",
    ) -> None:
        info = model.model_fields[name]
        editor = editor_for(Shape.of(info.annotation, *info.metadata), options)
        caption = _CAPTIONS.get(name, name.replace("_", " ").capitalize())
        self.add_row(key or name, caption, editor, binding, info.description or "")

    def add_row(self, key: str, caption: str, editor: Editor, binding: Binding, tip: str = "") -> None:
        index, text, revert = self._grid.rowCount(), label(caption, "dim"), None
        text.setMaximumWidth(110)
        for widget in (text, editor):
            widget.setToolTip(tooltip(tip))
        editor.setObjectName(key)
        editor.setAccessibleName(caption)
        share_undo_keys(editor)
        editor.edited.connect(partial(self.attempt, binding.write))
        self._grid.addWidget(text, index, 0)
        self._grid.addWidget(editor, index, 1)
        if binding.revert:
            revert = small_button("restore", "Set here. Click to revert it.", partial(self._revert, binding.revert))
            revert.setObjectName(f"revert {key}")
            self._grid.addWidget(revert, index, 2)
        self._rows.append((binding, editor, revert))

    def ask(self, prompt: str, edit: Callable[[str], object]) -> None:
        """Ask for a name in a field at the form's end, and make an edit with it."""
        line = named(QLineEdit(placeholderText=prompt), "name wanted")
        line.returnPressed.connect(lambda: self.attempt(edit, line.text().strip()))
        line.editingFinished.connect(line.deleteLater)
        self.add_wide(line)
        line.show()  # a hidden field loses the focus if the window is still coming back from the menu
        line.setFocus()
        self.asked.emit()

    def refresh(self) -> None:
        for binding, editor, revert in self._rows:
            editor.show_value(binding.read())
            if revert:
                revert.setVisible(binding.overridden())

    def attempt(self, write: Callable[[Any], object], value: Any, *_: object) -> None:
        """Make an edit. If it is refused, say why and show the old value again."""
        if self.isEnabled():  # a form that was replaced may still lose its focus
            with self._session.attempt():
                write(value)
            if self.isEnabled():
                self.refresh()

    def _revert(self, revert: Callable[[], object], *_: object) -> None:
        self.attempt(lambda _: revert(), None)
