"""Causes in which each thing that is needed can be had, but not all of them, or not there."""

from collections.abc import Sequence
from itertools import combinations

from doorsmith.model.components.door import lock_latch
from doorsmith_editor.solver.causes.ways import Need, Way, Ways
from doorsmith_editor.solver.causes.wording import is_plural, named, need_of, obstacle, placed, remark
from doorsmith_editor.solver.model.countdowns import countdowns
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.titles import listed, with_article
from doorsmith_editor.solver.report.verdict import Remark

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MOST_LOCKS_NAMED = 3


def conflict_on(ways: Ways, path: Sequence[Way]) -> list[Remark]:
    """For a way on which nothing is missing, and that the player cannot go all the same."""
    world = ways.graph.world
    if too_slow := _out_of_time(ways, path[0]):
        return [too_slow]
    way = next((each for each in path if not ways.can_hold_at(each.source, each.option.guard.items())), path[-1])
    needs = [need for need in way.option.guard.items() if need[1] != ways.graph.facts.first(need[0])]
    place = world.title(way.option.action.scene)
    items = [need[0][1] for need in needs if need[0][0] == "item"]
    if lone := next((need for need in needs if not ways.can_hold_at(way.source, [need])), None):
        told = need_of(world, way, lone)
        there = f"back to {place} once they have that" if way.option.action.kind == "goal" else "there with that"
        cause = told._replace(text=f"{told.text[:-1]}, and the player can never get {there}.")
        return [*filter(None, [_too_few_keys(ways, [lone[0][-1]])]), cause]
    pair = next((each for each in combinations(needs, 2) if not ways.can_hold_at(way.source, each)), needs)
    if not pair:
        return []
    names = listed([named(world, need) for need in pair])
    cause = remark(f"it takes {names} together, and the player can never have both", way.option.action.entity)
    return [*filter(None, [_too_few_keys(ways, [*items, *ways.graph.facts.spent])]), cause]


def shortage(ways: Ways, need: Need) -> Remark | None:
    """For a count of which the player can have some, and not enough."""
    fact, wanted = need
    facts = ways.graph.facts
    most = max(value for value in facts.values(fact) if ways.is_ever_true((fact, value))) if fact[0] == "item" else 0
    if not 0 < most < wanted:
        return None
    title = with_article(ways.graph.world.item_title(fact[1]))
    return remark(f"it takes {wanted} of {title}, and the player can never have more than {most}", None)


def _out_of_time(ways: Ways, way: Way) -> Remark | None:
    """For a way that is open only while a countdown runs, and that the player does not get through."""
    graph = ways.graph
    if way.target in ways.reached:
        return None
    guard = way.option.guard.items()
    gates = (obstacle(graph.world, way, fact) for fact, value in guard if value != graph.facts.first(fact))
    if (gate := next(filter(None, gates), None)) is None:
        return None
    for each in countdowns(graph.world, graph.facts, graph.tracked):
        if ways.can_hold_at(way.source, [*guard, (each.fact, each.value)]):
            stays = f"{placed(graph.world, gate)} {'stay' if is_plural(gate) else 'stays'}"
            return remark(f"{stays} open for {each.longest:g} s, which is too short to get through", gate)
    return None


def _too_few_keys(ways: Ways, items: Sequence[str]) -> Remark | None:
    world = ways.graph.world
    done = ways.spread(lambda _: False)[1]
    for item in items:
        locks: dict[object, SolverEntity] = {}
        for entity in world.entities():
            if any(mechanic.spends(part) == item for mechanic, part in entity.mechanics):
                door = entity.parts.door
                locks.setdefault(lock_latch(entity.scene, entity.id, door) if door else entity, entity)
        givers = {each.action.entity for each in ways.providers((("item", item), 1 << 30)) if each in done}
        parts = (each and (each.parts.pickup or each.parts.chest or each.parts.harvest) for each in givers)
        keys = ways.graph.facts.first(("item", item)) + sum(part.count if part else 1 for part in parts)
        if 0 < keys < len(locks):
            names = [placed(world, each) for each in locks.values()]
            names[_MOST_LOCKS_NAMED:] = ["others"] * (len(names) > _MOST_LOCKS_NAMED)
            counts = f"{_number(len(locks))} locks, {_number(keys)} key{'s' * (keys > 1)}"
            text = f"{counts}: {listed(names)} each use up {with_article(world.item_title(item))}"
            return remark(text, list(locks.values())[-1])
    return None


def _number(value: int) -> str:
    return _NUMBERS[value] if value < len(_NUMBERS) else str(value)
