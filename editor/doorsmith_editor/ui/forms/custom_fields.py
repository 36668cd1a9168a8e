"""Editors for custom fields: their definitions and their values."""

from functools import partial
from typing import Any

from PySide6.QtGui import QIcon

from doorsmith.model.schema.base import RefersTo
from doorsmith.model.schema.custom_fields import FieldDefinition
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.ui.forms.fields.basic import ChoiceEditor, FieldEditor, NumberEditor, SwitchEditor, TextEditor
from doorsmith_editor.ui.forms.fields.cards import CardListSpec, CardsEditor
from doorsmith_editor.ui.forms.fields.compound import OptionalEditor, RowsEditor
from doorsmith_editor.ui.forms.fields.field_type import FieldType
from doorsmith_editor.ui.forms.fields.pickers import NamePicker
from doorsmith_editor.ui.forms.model_editor import ModelEditor, NamedModel
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, discard, named

_ICONS = {
    "number": "numeric",
    "text": "format-text",
    "switch": "toggle-switch-outline",
    "choice": "form-dropdown",
    "list": "format-list-bulleted",
    "point": "crosshairs",
    "entity": "link-variant",
}


class FieldValueEditor(FieldEditor):
    """Edits a custom field's value as plain JSON data.

    An invalid value shows as the default, and the Problems panel reports it.
    """

    def __init__(self, scope: FieldScope, field: FieldDefinition) -> None:
        super().__init__()
        self._scope = scope
        self._field = field
        self._inner = FieldEditor()
        self.setLayout(column())
        self._build()

    def define(self, field: FieldDefinition) -> None:
        before = self._field
        self._field = field
        if (before.type, before.of, before.gaps) != (field.type, field.of, field.gaps):
            discard(self._inner)
            self._build()

    def show_value(self, value: Any) -> None:
        field = self._field
        if field.type_mismatch(value) and field.type != "choice":
            value = field.without("default").default_value()
        self._inner.show_value(value)

    def _build(self) -> None:
        if self._field.type == "list":
            self._inner = RowsEditor(self._list_member, lambda: self._field.empty_member(), "a member")
        else:
            self._inner = self._member()
        self._inner.edited.connect(lambda value: self.edited.emit(_plain(value)))
        if layout := self.layout():
            layout.addWidget(self._inner)

    def _list_member(self) -> FieldEditor:
        if not self._field.gaps or self._field.of == "entity":
            return self._member()
        return OptionalEditor(self._member(), lambda: self._field.empty_member(), "Not set")

    def _member(self) -> FieldEditor:
        match self._field.member_type:
            case "number" | "point" as kind:
                return NumberEditor([FieldType(float)] * (2 if kind == "point" else 1))
            case "switch":
                return SwitchEditor()
            case "choice":
                return ChoiceEditor(lambda: [(each, each) for each in self._field.choices] or [("None", None)])
            case "entity":
                return NamePicker(self._scope, RefersTo("entity"), "None")
        return TextEditor()


def _plain(value: object) -> object:
    if isinstance(value, tuple | list):
        return [_plain(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


class _DefinitionEditor(FieldEditor):
    """Edits one field's name, type, choices, default and note."""

    def __init__(self, scope: FieldScope, entry: NamedModel) -> None:
        super().__init__()
        self._session = scope.session
        self._entry = entry
        self._form = ModelEditor(scope, FieldDefinition, ["type", "of", "gaps"])
        self._name = named(TextEditor(), "field name")
        self._choices = named(TextEditor(True, "small, large"), "field choices")
        self._note = TextEditor()
        self._default = named(FieldValueEditor(scope, FieldDefinition()), "field default")
        self._form.add_row("Name", self._name, "An expression reads it as prop('name').", first=True)
        self._choices_caption = self._form.add_row("Choices", self._choices, "With commas between them.")
        self._form.add_row("Default", self._default, "The value where none is set.")
        self._form.add_row("Note", self._note, "Shown as the field's tip.")
        self._name.edited.connect(lambda name: self.edited.emit(self._entry._replace(name=name)))
        self._form.edited.connect(self._send)
        self._choices.edited.connect(self._set_choices)
        self._default.edited.connect(partial(self._set, "default"))
        self._note.edited.connect(partial(self._set, "note"))
        self.setLayout(column(self._form))

    def show_value(self, value: Any) -> None:
        self._entry = value
        field = value.model
        self._name.show_value(value.name)
        self._form.show_value(field)
        self._choices.show_value(", ".join(field.choices))
        for widget in (self._choices, self._choices_caption):
            widget.setVisible(field.member_type == "choice")
        self._default.define(field)
        self._default.show_value(field.default_value())
        self._note.show_value(field.note)

    def _set_choices(self, text: str | None) -> None:
        self._set("choices", list(dict.fromkeys(filter(None, map(str.strip, (text or "").split(","))))))

    def _set(self, name: str, value: object) -> None:
        with self._session.attempt():
            self._send(self._entry.model.changed(**{name: value}))

    def _send(self, field: Any) -> None:
        field = field.changed(type=field.type)  # a file always says the type
        fits = field.default is not None and not field.type_mismatch(field.default)
        self.edited.emit(self._entry._replace(model=field if fits else field.without("default")))


class DefinitionsEditor(CardsEditor):
    """A card for each custom field that a scene or an archetype defines."""

    def __init__(self, scope: FieldScope) -> None:
        def uniquely_named(stem: str, field: FieldDefinition) -> NamedModel:
            return NamedModel(unique_name(stem[:190], [entry.name for entry in self.items], "_"), field)

        first = partial(uniquely_named, "field", FieldDefinition(type="number"))
        super().__init__(
            CardListSpec(
                "a field",
                partial(_DefinitionEditor, scope),
                _headline,
                first,
                copy=lambda entry: uniquely_named(*entry),
            )
        )
        self._session = scope.session

    def show_value(self, value: Any) -> None:
        super().show_value([NamedModel(*pair) for pair in (value or {}).items()])

    def send(self, items: list[Any]) -> None:
        fields = dict(items)
        if len(fields) == len(items) and all(fields):
            self.edited.emit(fields)
        else:
            self._session.notify("Each field needs a name of its own.", failed=True)
            super().show_value(self.items)


def _headline(entry: Any) -> tuple[QIcon, str]:
    field = entry.model
    kind = f"{field.of} list" if field.type == "list" else field.type
    return theme.icon(_ICONS[field.type], theme.DIM), f"{entry.name} · {kind}"
