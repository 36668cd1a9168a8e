"""The editors of a condition, and of the part of a rule's condition that picks among its events."""

from typing import Any, cast

from doorsmith.model.logic.expressions import EVENT_FIELDS
from doorsmith.model.logic.rules import EVENTS, Rule
from doorsmith.model.schema.base import ReferenceKind, RefersTo
from doorsmith_editor.ui.forms.conditions import tree
from doorsmith_editor.ui.forms.conditions.rows import GroupEditor
from doorsmith_editor.ui.forms.conditions.subjects import own_scene
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.fields.expression import ExpressionEditor
from doorsmith_editor.ui.forms.fields.pickers import NamePicker
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.widgets.basic import column


class ConditionEditor(FieldEditor):
    """The typed form, and under it the same condition as rows of lists. An edit of either shows in the other."""

    def __init__(self, scope: FieldScope, empty_text: str) -> None:
        super().__init__()
        self._group = tree.Group()
        self._value: str | None = None
        self.typed = ExpressionEditor(scope, False, empty_text)
        self.below = GroupEditor(scope, is_outermost=True)
        """The rows. A form may move them to where it is wider."""
        self.typed.edited.connect(self.edited)
        self.below.edited.connect(self._on_built)
        self.column = column(self.typed, self.below, spacing=4)
        self.setLayout(self.column)

    def show_value(self, value: Any) -> None:
        # A group with one part or none has no typed form of its own, so the rows are kept while they still fit.
        if value != self._value and tree.write(self._group) != value:
            self._group = tree.read(value)
        self._value = value
        self.typed.show_value(value)
        self.below.show_value(self._group)

    def _on_built(self, group: tree.Group) -> None:
        before = tree.write(self._group)
        self._group = group
        if (text := tree.write(group)) == before:
            self.below.show_value(group)
        else:
            self._value = text
            self.edited.emit(text)


class EventFilter(FieldEditor):
    """Picks the action, the item or the like that a rule's event must be about. Its value is the whole rule."""

    def __init__(self, scope: FieldScope, field: str) -> None:
        super().__init__()
        self._field = field
        self._picker = NamePicker(own_scene(scope), RefersTo(cast(ReferenceKind, EVENT_FIELDS[field])), "Any")
        self._picker.setMaximumWidth(260)
        self._picker.edited.connect(self._pick)
        self.setLayout(column(self._picker))

    def show_value(self, value: Any) -> None:
        self._rule: Rule = value
        self._picker.show_value(tree.required_name(value.where, f"event.{self._field}"))

    def _pick(self, name: str | None) -> None:
        self.edited.emit(tree.with_required_name(self._rule.where, f"event.{self._field}", name))


def without_stale_filters(rule: Rule) -> str | None:
    """The rule's condition, less what it asks of fields that its event does not have, as it has just been changed."""
    where = rule.where
    for field in EVENT_FIELDS.keys() - EVENTS[rule.on].fields if rule.on in EVENTS else ():
        if tree.required_name(where, f"event.{field}") is not None:
            where = tree.with_required_name(where, f"event.{field}", None)
    return where


def filtered_fields(scope: FieldScope, rule: Rule) -> list[str]:
    """The fields of a rule's event that name something, less those that its owner settles."""
    settled: tuple[str, ...] = ("entity", "archetype") if scope.has_self else ()
    settled += ("scene",) if scope.scene else ()
    fields = EVENTS[rule.on].fields if rule.on in EVENTS else ()
    return [field for field in fields if field in EVENT_FIELDS and field not in settled]
