"""Making the graph of moves smaller, with no change to what can be won or lost."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from doorsmith_editor.analysis.solver.facts import Fact
from doorsmith_editor.analysis.solver.graphs import strong_components
from doorsmith_editor.analysis.solver.moves import Move, MoveGraph, Position
from doorsmith_editor.analysis.solver.outcomes import Pairs


@dataclass(frozen=True)
class Stride:
    """One or more moves, from zone to zone."""

    source: Position
    target: Position
    guard: Pairs
    writes: Pairs
    adds: Pairs
    moves: tuple[Move, ...]


def zones_of(graph: MoveGraph, moves: list[Move], start: Position) -> dict[Position, Position]:
    """Positions that lead freely to each other, and have the same goal, are one zone."""
    goals = {scene: frozenset(graph.goal(scene)) for scene in graph.cast.rooms}
    free: dict[Position, list[Position]] = {start: []}
    for move in moves:
        free.setdefault(move.target, [])
        ways = free.setdefault(move.source, [])
        if not (move.guard or move.writes or move.adds) and goals[move.source[0]] == goals[move.target[0]]:
            ways.append(move.target)
    return strong_components(free)


def strides_of(graph: MoveGraph, moves: list[Move], zones: dict[Position, Position]) -> list[Stride]:
    """Like pickups in one zone are taken all at once where only "enough" is ever asked, and else in one order."""
    strides: dict[tuple[object, ...], Stride] = {}
    for move in moves:
        key = (zones[move.source], zones[move.target], move.guard, move.writes, move.adds)
        if key[0] != key[1] or move.writes or move.adds:
            strides.setdefault(key, Stride(*key, (move,)))
    uses = Counter(fact for stride in strides.values() for fact in {fact for fact, _ in stride.guard | stride.writes})
    uses.update(fact for scene in graph.cast.rooms for guard in graph.goal(scene) for fact, _ in guard)
    alike: dict[tuple[Position, Pairs], list[Stride]] = defaultdict(list)
    kept: list[Stride] = []
    for stride in strides.values():
        flag = _own_flag(stride)
        (alike[stride.source, stride.adds] if flag and uses[flag] == 1 else kept).append(stride)
    for (_, adds), group in alike.items():
        ((item, amount),) = adds
        if graph.facts.thresholds[item] == {1} and not graph.facts.spent[item[1]]:
            # One is enough and lasts for ever, so which were taken need not be remembered.
            kept.append(replace(group[0], guard=frozenset(), writes=frozenset([(item, 1)]), adds=frozenset()))
        elif _only_enough_is_asked(graph, item):
            together = tuple(move for stride in group for move in stride.moves)
            kept.append(replace(group[0], adds=frozenset([(item, amount * len(group))]), moves=together))
        else:
            earlier = [frozenset(), *(stride.writes for stride in group)]
            kept += [replace(stride, guard=stride.guard | taken) for stride, taken in zip(group, earlier, strict=False)]
    return kept


def fact_order(graph: MoveGraph, strides: list[Stride], start: Position) -> list[Fact]:
    """The facts that the strides and the goal use. Diagrams stay small when what a door guards follows its key."""
    leaving: dict[Position, list[Stride]] = defaultdict(list)
    for stride in strides:
        leaving[stride.source].append(stride)
    keys = {fact for stride in strides if stride.source != stride.target for fact, _ in stride.guard}
    order: dict[Fact, None] = {}
    seen: set[Position] = set()
    waiting: list[tuple[Position, Pairs]] = [(start, frozenset())]
    while waiting:
        zone, guard = waiting.pop()
        if zone not in seen:
            seen.add(zone)
            changed = {fact for stride in leaving[zone] for fact, _ in stride.writes | stride.adds}
            order |= dict.fromkeys([*sorted(fact for fact, _ in guard), *sorted(changed - keys)])
            waiting += [(stride.target, stride.guard) for stride in leaving[zone]]
    guards = [stride.guard | stride.writes | stride.adds for stride in strides]
    guards += [guard for scene in graph.cast.rooms for guard in graph.goal(scene)]
    return list(order | dict.fromkeys(sorted({fact for guard in guards for fact, _ in guard})))


def _own_flag(stride: Stride) -> Fact | None:
    """For a stride that only takes one thing and gives one item: the fact that it has been taken."""
    if not (stride.source == stride.target and len(stride.guard) == len(stride.writes) == len(stride.adds) == 1):
        return None
    ((flag, value),), ((item, amount),) = stride.writes, stride.adds
    is_plain = value is True and stride.guard == {(flag, False)} and item[0] == "item" and amount > 0
    return flag if is_plain else None


def _only_enough_is_asked(graph: MoveGraph, item: Fact) -> bool:
    facts = graph.facts
    return len(facts.thresholds[item]) == 1 and item not in facts.mixed and not facts.spent[item[1]]
