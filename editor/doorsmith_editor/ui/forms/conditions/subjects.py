"""What a condition can ask about, as the lists word it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, cast

from doorsmith.model.logic.expressions import EVENT_FIELDS
from doorsmith.model.logic.interpolation import format_value
from doorsmith.model.logic.rules import EVENTS, Rule
from doorsmith.model.schema.base import ReferenceKind
from doorsmith_editor.ui.forms.conditions.tree import COMPARED, Check, Group, Part, Typed, Value, read
from doorsmith_editor.ui.forms.names.choices import choices
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.forms.names.shown import shown_name


class Subject(NamedTuple):
    title: str
    opposite: str | None
    names: ReferenceKind | None
    icon: str
    phrase: str
    """For a summary, with its name in the braces."""
    opposite_phrase: str = ""


_EVENT_ICON = "lightning-bolt-outline"
_NOUNS = {"needs": "item needed"}
SUBJECTS = {
    "has": Subject("Has item", "Lacks item", "item", "bag-personal-outline", "has {}", "lacks {}"),
    "count": Subject("Item count", None, "item", "counter", "{}"),
    "latch": Subject("Latch is on", "Latch is off", "latch", "toggle-switch-outline", "{} is on", "{} is off"),
    "var": Subject("Variable", None, "variable", "variable", "{}"),
    "visited": Subject("Has visited", "Has not visited", "scene", "map-check-outline", "visited {}", "not visited {}"),
    "cleared": Subject("Room is cleared", "Room is not cleared", None, "skull-outline", "cleared", "not cleared"),
    "scene": Subject("Is in scene", "Is not in scene", "scene", "map-outline", "in {}", "not in {}"),
    "alive": Subject("Entity exists", "Entity is gone", "entity", "account-outline", "{} exists", "{} is gone"),
    "equipped": Subject("Has equipped", "Has not equipped", "item", "bow-arrow", "{} equipped", "{} not equipped"),
    "held": Subject("Holds down", "Does not hold", "action", "gesture-tap-button", "{} held", "{} not held"),
    "event.first": Subject("First visit", "Not the first visit", None, _EVENT_ICON, "first visit", "a later visit"),
    "event.on": Subject("It went on", "It went off", None, _EVENT_ICON, "it went on", "it went off"),
} | {
    f"event.{field}": Subject(
        f"The {(noun := _NOUNS.get(field, field))} is",
        f"The {noun} is not",
        cast(ReferenceKind, kind),
        _EVENT_ICON,
        f"{noun} is {{}}",
        f"{noun} is not {{}}",
    )
    for field, kind in EVENT_FIELDS.items()
}
SIGN_TITLES = {">=": "at least", ">": "more than", "==": "is", "!=": "is not", "<=": "at most", "<": "less than"}
_SIGN_MARKS = {">=": "≥", "<=": "≤", "==": "=", "!=": "≠"}


def offered(scope: FieldScope) -> Iterator[str]:
    """The fields of an event are offered only in a rule that hears one with them."""
    rule = scope.nearest(Rule)
    fields = EVENTS[rule.on].fields if rule and rule.on in EVENTS else ()
    return (key for key in SUBJECTS if not key.startswith("event.") or key.removeprefix("event.") in fields)


def new_check(scope: FieldScope, subject: str, negated: bool = False, like: Check | None = None) -> Check:
    """It keeps the name of the check that it is `like`, if that names the same kind of thing."""
    kind = SUBJECTS[subject].names
    if kind is None:
        return Check(subject, negated=negated)
    if like and SUBJECTS[like.subject].names == kind:
        name = like.name
    else:
        name = next((each.value for each in choices(own_scene(scope), kind) if each.value), kind)
    return with_name(scope, Check(subject, negated=negated), name)


def with_name(scope: FieldScope, check: Check, name: str) -> Check:
    """A declared variable is compared with a value of its own type."""
    declared = scope.session.project.game.model.variables.get(name) if check.subject == "var" else None
    if declared is None or value_type(declared.value) is value_type(check.value):
        return replace(check, name=name)
    first: Value = {bool: True, str: declared.value, float: 1}[value_type(declared.value)]
    return replace(check, name=name, sign=">=" if value_type(first) is float else "==", value=first)


def value_type(value: object) -> type:
    return type(value) if isinstance(value, bool | str) else float


def own_scene(scope: FieldScope) -> FieldScope:
    """A door's condition names things of its own scene, and not of the one that it leads to."""
    return FieldScope(scope.session, scope.home, scope.has_self)


def in_words(scope: FieldScope, condition: str | None) -> str:
    """For a summary: "has key and coin ≥ 3"."""
    return _phrase(scope, read(condition), False)


def _phrase(scope: FieldScope, part: Part, is_inner: bool) -> str:
    if isinstance(part, Typed):
        return part.text
    if isinstance(part, Group):
        text = (" and " if part.needs_all else " or ").join(_phrase(scope, each, True) for each in part.parts)
        return f"not ({text})" if part.negated else f"({text})" if is_inner else text
    subject = SUBJECTS[part.subject]
    name = shown_name(scope, subject.names, part.name)
    text = (subject.opposite_phrase if part.negated else subject.phrase).format(name)
    if part.subject in COMPARED:
        value = f"“{part.value}”" if isinstance(part.value, str) else format_value(part.value)
        return f"{text} {_SIGN_MARKS.get(part.sign, part.sign)} {value}"
    return text
