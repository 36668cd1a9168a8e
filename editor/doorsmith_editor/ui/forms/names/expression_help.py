"""Completions and live error checking for expressions."""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from doorsmith.core.problems import suggestion
from doorsmith.model.logic.expressions import CONSTANTS, EVENT_FIELDS, FUNCTIONS
from doorsmith.model.logic.interpolation import stray_brace
from doorsmith.model.logic.rules import EVENTS, Rule
from doorsmith.model.schema.base import ReferenceKind
from doorsmith_editor.analysis.checks.expressions import ExpressionChecks
from doorsmith_editor.analysis.lint.logic import try_parse
from doorsmith_editor.ui.forms.names.choices import ROLES, NameChoice, choices
from doorsmith_editor.ui.forms.names.project_names import DECLARED_IN, ProjectNames
from doorsmith_editor.ui.forms.names.scope import FieldScope

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_OPEN_QUOTE = re.compile(r"""((?:[^'"]|'[^']*'|"[^"]*")*)(['"])([^'"]*)""")
_DESCRIPTIONS = {
    "scene": "The current scene",
    "visited": "Whether a scene has been visited",
    "latch": "Whether a latch is on",
    "var": "A variable's value",
    "has": "Whether the player holds an item",
    "count": "How many of an item they hold",
    "capacity": "How many of an item they can hold",
    "equipped": "Whether an item is in a slot",
    "alive": "Whether an entity exists",
    "population": "How many of an archetype there are",
    "tagged": "How many entities have a tag",
    "has_tag": "Whether this entity, or the one that the event is about, has a tag",
    "cleared": "Whether no enemy is left in the scene",
    "active": "Whether an entity is switched on",
    "health": "An entity's health",
    "max_health": "An entity's full health",
    "distance": "Tiles to a target",
    "sees": "Whether a target is in sight",
    "prop": "One of this entity's properties",
    "time": "Seconds of play",
    "held": "Whether the player holds an action down",
    "key": "For a text: the key or button for an action",
    "player": "The player",
    "self": "This entity",
}
_KEYWORDS = ("and", "or", "not", "in", "True", "False")


class ExpressionMistake(NamedTuple):
    """A span of the text to underline, and why."""

    start: int
    end: int
    message: str
    is_error: bool
    """If false it is a warning: the expression still evaluates, as with an undeclared name."""


def completions(scope: FieldScope, before: str, in_text: bool) -> tuple[int, list[NameChoice]]:
    """Complete the text before the cursor. Returns how many characters to replace, and the choices."""
    if in_text:
        if not (opened := re.search(r"\{([^{}]*)\Z", before.replace("{{", ""))):
            return 0, []
        before = opened[1]
    if quoted := _OPEN_QUOTE.fullmatch(before):
        lead, quote, typed = quoted.groups()
        named = [each for each in _names(scope, _kind_after(lead)) if quote not in str(each.value)]
        fitting = [each for each in named if typed.lower() in f"{each.text} {each.value}".lower()]
        end = quote + (")" if re.search(r"\w\(\s*$", lead) and not re.search(r"\bin\s*\(\s*$", lead) else "")
        return len(typed), [each._replace(value=f"{each.value}{end}") for each in fitting]
    typed = re.split(r"[^\w.]", before)[-1]
    options = [
        NameChoice(f"event.{name}", f"event.{name}", "Of this rule's event") for name in _event_fields(scope) or ()
    ]
    options += [
        NameChoice(name, name, _DESCRIPTIONS.get(name, "")) for name in CONSTANTS if name != "self" or scope.has_self
    ]
    for name, kind in FUNCTIONS.items():
        opening = "()" if kind is None else "(" if kind in ("entity", "target") else "('"
        options.append(NameChoice(f"{name}({kind or ''})", name + opening, _DESCRIPTIONS.get(name, "")))
    if not typed and (kind := _kind_after(before)) and before.rstrip().endswith("("):
        roles = [each for each in options if each.value in CONSTANTS and kind in ("entity", "target")]
        named = [each._replace(value=repr(each.value)) for each in _names(scope, kind)]
        return 0, [each._replace(value=f"{each.value})") for each in (*roles, *named)]
    options += [NameChoice(word, word) for word in _KEYWORDS]
    return len(typed), [each for each in options if each.text.startswith(typed) and each.value != typed]


def mistakes(scope: FieldScope, text: str, in_text: bool) -> list[ExpressionMistake]:
    """The mistakes in an expression, or with `in_text` in a text's braces. Errors come first."""
    if in_text:
        parts = [(part.start(1), part[1]) for part in _BRACES.finditer(text) if part[1]]
    else:
        parts = [(0, text)] if text.strip() else []
    found = []
    for start, source in parts:
        shift = start + len(source) - len(source.lstrip())
        found += [each._replace(start=each.start + shift, end=each.end + shift) for each in _check(scope, source)]
    if in_text and (at := stray_brace(text)) is not None:
        found.append(
            ExpressionMistake(at, at + 1, f"this brace is not one of a pair; write {text[at] * 2} to show one", False)
        )
    return sorted(found, key=lambda each: not each.is_error)


def _check(scope: FieldScope, source: str) -> Iterator[ExpressionMistake]:
    rule = scope.nearest(Rule)
    for fault in ExpressionChecks(scope.session.project_index).faults(source, rule.on if rule else None):
        # The text and the column are plain to see in the field, so the message need not repeat them.
        message = fault.message.replace(f"{source.strip()!r} is not a whole expression", "not a whole expression")
        yield ExpressionMistake(*fault.span, re.sub(r" at column \d+$", "", message), fault.is_error)
    if (expression := try_parse(source)) is None:
        return
    for (kind, name), span in zip(expression.mentions, expression.spans, strict=True):
        if (known := _known(scope, kind)) is not None and name not in known:
            reason = "is declared or set anywhere" if kind in DECLARED_IN else "exists"
            yield ExpressionMistake(*span, f"no {kind} {name!r} {reason}{suggestion(name, known)}", False)
    if (fields := _event_fields(scope)) is not None:
        for name in set(expression.event_fields).difference(fields):
            start = max(expression.text.find(f"event.{name}"), 0)
            message = f"this event has no {name!r}; it has {', '.join(fields) or 'no fields'}"
            yield ExpressionMistake(start, start + len(f"event.{name}"), message, False)


def _event_fields(scope: FieldScope) -> tuple[str, ...] | None:
    """The fields of the enclosing rule's event, or None if they are not known."""
    rule = scope.nearest(Rule)
    return EVENTS[rule.on].fields if rule and rule.on in EVENTS else None


def _kind_after(lead: str) -> str | None:
    """The kind of name that is expected after this text."""
    if compared := re.search(r"(?:(scene)\(\)|event\.(\w+))\s*(?:==|!=|(?:not\s+)?in\s*[(\[][^)\]]*)\s*$", lead):
        return compared[1] or EVENT_FIELDS.get(compared[2])
    return FUNCTIONS.get(called[1]) if (called := re.search(r"(\w+)\(\s*$", lead)) else None


def _names(scope: FieldScope, kind: str | None) -> list[NameChoice]:
    if kind is None or kind == "property":
        return []
    here = FieldScope(scope.session, scope.scene)  # a door's condition refers to its own scene, not its destination
    found = choices(here, "target" if kind == "entity" else cast(ReferenceKind, kind))
    return [each for each in found if each.value not in ROLES]


def _known(scope: FieldScope, kind: str) -> set[str] | None:
    """All valid names of a kind. None if they cannot be listed, as with entities, which are spawned in play."""
    if kind in DECLARED_IN or kind == "timer":
        options = ProjectNames.of(scope.session)
        project_index = scope.session.project_index
        provided = {
            name for facts in project_index.all_files() for its_kind, name in facts.provided if its_kind == kind
        }
        switches = options.switches().values() if kind == "latch" else ()
        return {*options.declared(kind), *options.used(kind, only_written=True), *switches, *provided}
    if kind in ("scene", "archetype", "timeline", "action"):
        return {str(each.value) for each in _names(FieldScope(scope.session), kind)}
    return None
