"""The editor for props that have no definitions, as those of tiles and layers."""

import json
from typing import Any

from doorsmith.core.problems import InputError
from doorsmith.model.io.json_reader import parse_json_text
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.ui.forms.fields.basic import FieldEditor, TextEditor
from doorsmith_editor.ui.forms.fields.compound import RowsEditor, ValueEditor
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, named


class PropsEditor(FieldEditor):
    """A name and a value for each prop."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._props: dict[str, Any] = {}
        self._rows = RowsEditor(
            lambda: _PropEditor(session), lambda: (unique_name("prop", self._props, "_"), ""), "a prop"
        )
        self._rows.edited.connect(self._send)
        self.setLayout(column(self._rows))

    def show_value(self, value: Any) -> None:
        self._props = dict(value or {})
        self._rows.show_value(self._props.items())

    def _send(self, pairs: list[tuple[str, Any]]) -> None:
        props = dict(pairs)
        if len(props) == len(pairs) and all(props):
            self.edited.emit(props)
        else:
            self._session.notify("Each prop needs a name of its own.", failed=True)
            self.show_value(self._props)


class _PropEditor(FieldEditor):
    """A value that is no number, switch or text is edited as JSON."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._pair: tuple[str, Any] = ("", "")
        self._name = named(TextEditor(), "prop name")
        self._value = named(ValueEditor(), "prop value")
        self._json = named(JsonEditor(session), "prop json")
        self._name.edited.connect(lambda name: self.edited.emit((name, self._pair[1])))
        self._value.edited.connect(self._set_value)
        self._json.edited.connect(self._set_value)
        self.setLayout(column(self._name, self._value, self._json, spacing=2, margins=(0, 0, 0, 4)))

    def show_value(self, value: Any) -> None:
        self._pair = name, content = value
        is_plain = isinstance(content, str) or (isinstance(content, int | float) and abs(content) <= 1e6)
        self._name.show_value(name)
        self._value.setVisible(is_plain)
        self._json.setVisible(not is_plain)
        if is_plain:
            self._value.show_value(content)
        else:
            self._json.show_value(content)

    def _set_value(self, value: object) -> None:
        self.edited.emit((self._pair[0], int(value) if isinstance(value, float) and value.is_integer() else value))


class JsonEditor(FieldEditor):
    """Any value, as a line of JSON."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self._text = TextEditor()
        self._text.edited.connect(self._send)
        self.setLayout(column(self._text))

    def show_value(self, value: Any) -> None:
        self._shown = value
        self._text.show_value(json.dumps(value, ensure_ascii=False))

    def _send(self, text: str) -> None:
        try:
            value = parse_json_text(text, "The value")
            json.dumps(value, allow_nan=False)
        except (InputError, ValueError) as error:
            self._session.notify(str(error), failed=True)
            self.show_value(self._shown)
        else:
            self.edited.emit(value)
