"""Checks that need only a brain, a dialogue or a list of rules."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from doorsmith.core.problems import suggestion
from doorsmith.model.components.entity import Components
from doorsmith.model.logic.actions import Action, CallAction, EmitAction, TravelAction
from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith.model.logic.flow import Actions, Routines, takes_time
from doorsmith.model.logic.rules import ACTION_PRESSED, ACTION_RELEASED, EVENTS, Rule
from doorsmith.model.schema.references import find_references


@lru_cache(maxsize=4096)
def try_parse(text: str) -> Expression | None:
    """Parse an expression, cached. None if it is malformed."""
    try:
        return Expression(text)
    except ExpressionError:
        return None


def component_findings(components: Components) -> Iterator[tuple[str, str, str]]:
    """The path, code and message of each duplicate or unknown state or page."""
    for key, kind, model in (("brain", "state", components.brain), ("dialogue", "page", components.dialogue)):
        found = [each for each in find_references(model, key) if each.mark.kind == kind] if model else []
        known: list[str] = []
        for label in (each for each in found if each.mark.writes):
            if label.name in known:
                yield label.path, "duplicate-name", f"two {kind}s are named {label.name!r}"
            known.append(label.name)
        for jump in (each for each in found if each.name not in known):
            yield jump.path, f"unknown-{kind}", f"there is no {kind} {jump.name!r}{suggestion(jump.name, known)}"


def rule_findings(rule: Rule) -> Iterator[tuple[str, str]]:
    """The code and message of each event field that a rule reads and its event lacks, or that it should read."""
    where = try_parse(rule.where or "")
    event = EVENTS.get(rule.on)
    if rule.on in (ACTION_PRESSED, ACTION_RELEASED) and rule.where is None and not rule.once:
        yield "any-action", "this hears every action, walking included; say which, as in event.action == 'jump'"
    for name in where.event_fields if where and event else ():
        if event and name not in event.fields:
            hint = suggestion(name, event.fields) or f"; it has {', '.join(event.fields) or 'none'}"
            yield "unknown-field", f"the event {rule.on} has no field {name!r}{hint}"


def endless_loops(
    rules: Mapping[str | None, Sequence[Rule]], routines: Routines
) -> Iterator[list[tuple[str | None, int]]]:
    """Cycles of unconditional rules that trigger each other. Each rule is its scene (None for the game) and index."""
    unconditional = {
        (scene, index): rule
        for scene, listed in rules.items()
        for index, rule in enumerate(listed)
        if rule.where is None and not rule.once
    }
    by_event: dict[str, list[tuple[str | None, int]]] = {}
    for key, rule in unconditional.items():
        by_event.setdefault(rule.on, []).append(key)

    def triggered_by(key: tuple[str | None, int]) -> Iterator[tuple[str | None, int]]:
        for action in _sure_and_at_once(unconditional[key].do, routines):
            if isinstance(action, EmitAction):
                yield from (
                    other for other in by_event.get(action.emit, ()) if None in (other[0], key[0]) or other[0] == key[0]
                )
            elif isinstance(action, TravelAction) and key[0] not in (None, action.travel):
                yield from (other for other in by_event.get("scene.entered", ()) if other[0] == action.travel)

    done: set[tuple[str | None, int]] = set()
    for start in unconditional:
        path = [start]
        branches = [triggered_by(start)]
        while path:
            if path[-1] in done or (following := next(branches[-1], None)) is None:
                done.add(path.pop())
                branches.pop()
            elif following in path:
                yield path[path.index(following) :]
            else:
                path.append(following)
                branches.append(triggered_by(following))


def _sure_and_at_once(actions: Actions, routines: Routines) -> Iterator[Action]:
    """The actions that run whatever the state, up to the first that may take time."""
    waiting = [*actions][::-1]
    called = set[str]()
    while waiting:
        action = waiting.pop()
        if isinstance(action, CallAction) and action.call in routines.keys() - called:
            called.add(action.call)
            waiting += routines[action.call].do[::-1]
        elif takes_time([action], routines):
            return
        else:
            yield action
