"""A script's members: all that it keeps on itself and that is no annotated field."""

from typing import Any, NamedTuple

from doorsmith.scenes.registrations import Registrations
from doorsmith.scripting.classes import ScriptInstance

_SET_BY_ENGINE = frozenset({"game", "_script_context", "_field_names"})
_ABSENT = object()


class InitialState(NamedTuple):
    """What a script's first hooks made. If play has not changed it, an edited script's own values win over a save's."""

    members: dict[str, tuple[object, Any]]
    """Each value, and if it is plain a copy as JSON data."""
    labels: list[str]
    """Of its registrations."""


def members_of(instance: ScriptInstance[Any]) -> dict[str, object]:
    """A script's members by name, with its class's mutable attributes, which `self.seen.append(...)` can change."""
    found = instance.of.shared | vars(instance.script)
    skipped = instance.of.fields, instance.given, _SET_BY_ENGINE
    return {name: value for name, value in found.items() if not any(name in each for each in skipped)}


def initial_state(instance: ScriptInstance[Any], registrations: Registrations) -> InitialState:
    members = {name: (value, instance.codec.encode_or(value, _ABSENT)) for name, value in members_of(instance).items()}
    return InitialState(members, list(dict.fromkeys(each.label for each in registrations.active(instance.script))))


def unchanged(instance: ScriptInstance[Any], first: InitialState) -> dict[str, str]:
    """By member: `value` if it is as the first hooks left it, or else `object` if it is still the same object."""
    found = {}
    for name, value in members_of(instance).items():
        before, data = first.members.get(name, (_ABSENT, _ABSENT))
        if data is not _ABSENT and instance.codec.encode_or(value, _ABSENT) == data:
            found[name] = "value"
        elif before is value:
            found[name] = "object"
    return found


def after_load(instance: ScriptInstance[Any], saved: dict[str, str], labels: list[str]) -> InitialState:
    """The initial state to keep after a load, so that the next save marks the same members as unchanged."""
    now = members_of(instance)
    members = {
        name: (now[name], instance.codec.encode_or(now[name], _ABSENT) if mark == "value" else _ABSENT)
        for name, mark in saved.items()
        if name in now
    }
    return InitialState(members, labels)
