"""The form rows for custom fields."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.schema.custom_fields import FieldDefinition, with_defaults
from doorsmith_editor.project.edits.field_edits import define_fields, defined_in
from doorsmith_editor.ui.forms.custom_fields import DefinitionsEditor, FieldValueEditor
from doorsmith_editor.ui.forms.fields.basic import FieldEditor, NumberEditor, SwitchEditor, TextEditor
from doorsmith_editor.ui.forms.fields.field_type import FieldType
from doorsmith_editor.ui.forms.fields.props import JsonEditor
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.forms.names.scope import FieldScope

FIELDS_HELP = "Your own fields. An expression reads one as prop('name'), and a script from props."


def add_values(
    form: Form,
    scope: FieldScope,
    fields: Mapping[str, FieldDefinition],
    values: Mapping[str, object],
    binding: Callable[[str], Binding],
) -> None:
    """Add a row for each value. One with no definition gets an editor that suits its type."""
    for name, value in values.items():
        field = fields.get(name)
        editor = FieldValueEditor(scope, field) if field else _untyped_editor(scope, value)
        form.add_row(f"props.{name}", name, editor, binding(name), (field.note if field else "") or name)


def add_definitions(form: Form, scope: FieldScope, source: Source[Any]) -> None:
    """Add the editor for the fields that a scene or an archetype defines."""
    binding = Binding(partial(defined_in, source), partial(define_fields, scope.session.document, source))
    form.add_row("fields", "", DefinitionsEditor(scope), binding)


def add_scene_fields(form: Form, scope: FieldScope, scene: SceneSource) -> None:
    """Add a scene's Fields section: the values, and then the definitions."""

    def values() -> dict[str, Any]:
        return with_defaults(scene.model.fields, scene.model.props)

    def binding(name: str) -> Binding:
        def store(props: dict[str, Any], label: str) -> None:
            model = scene.model.changed(props=props) if props else scene.model.without("props")
            scope.session.document.set_model(scene, model, label)

        return Binding(
            lambda: values().get(name),
            lambda value: store(scene.model.props | {name: value}, f"Set {name}"),
            lambda: name in scene.model.props,
            lambda: store({key: each for key, each in scene.model.props.items() if key != name}, f"Revert {name}"),
        )

    form.add_section("Fields", FIELDS_HELP)
    add_values(form, scope, scene.model.fields, values(), binding)
    add_definitions(form, scope, scene)


def _untyped_editor(scope: FieldScope, value: object) -> FieldEditor:
    if isinstance(value, bool):
        return SwitchEditor()
    if isinstance(value, int | float) and abs(value) < 1e9:
        return NumberEditor([FieldType(type(value))])
    return TextEditor() if isinstance(value, str) else JsonEditor(scope.session)
