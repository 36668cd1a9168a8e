"""Editing a field whose value differs between the selected entities."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from pydantic import BaseModel
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.widgets.basic import named, row

_MAX_DISTINCT = 12


def distinct(values: Iterable[Any]) -> list[Any]:
    """The first few distinct values, in order."""
    found: list[Any] = []
    for value in values:
        if value not in found:
            found.append(value)
            if len(found) == _MAX_DISTINCT:
                break
    return found


class MixedEditor(FieldEditor):
    """Wraps an editor, and is shown a list of distinct values. With several, a menu replaces the editor."""

    def __init__(self, inner: FieldEditor) -> None:
        super().__init__()
        self._inner = inner
        self._values = list[Any]()
        self._opened = False
        self._button = named(QPushButton("Mixed"), "mixed")
        self._menu = QMenu(self)
        self._button.setProperty("compact", True)
        self._button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._button.setMenu(self._menu)
        self._menu.aboutToShow.connect(self._fill)
        inner.edited.connect(self._send)
        self.setLayout(row(self._button, inner))

    def show_value(self, value: Any) -> None:
        self._values = value
        hidden = len(value) > 1 and not self._opened
        self._button.setVisible(hidden)
        self._inner.setVisible(not hidden)
        self._inner.show_value(value[0])

    def _fill(self) -> None:
        self._menu.clear()
        for value in self._values:
            self._menu.addAction(f"Set all to {_as_text(value)[:50]}".replace("&", "&&"), partial(self._send, value))
        self._menu.addSeparator()
        self._menu.addAction("Another value", self._open)

    def _open(self) -> None:
        self._opened = True
        self.show_value(self._values)

    def _send(self, value: object) -> None:
        self._opened = False
        self.edited.emit(value)


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, BaseModel | dict):
        return _as_text(list((value if isinstance(value, dict) else value.model_dump(exclude_unset=True)).values()))
    if isinstance(value, tuple | list):
        return ", ".join(map(_as_text, value)) or "none"
    return f"{value:g}" if isinstance(value, float) else "none" if value in (None, "") else str(value)
