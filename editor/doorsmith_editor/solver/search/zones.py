"""Making the graph of moves smaller, with no change to what can be won or lost."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from doorsmith_editor.solver.actions.outcomes import Pairs
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.model.facts import Fact, FactTable
from doorsmith_editor.solver.search.moves import Move, Position
from doorsmith_editor.solver.strong_components import strong_components


class Edge(NamedTuple):
    """One or more moves, from zone to zone."""

    source: Position
    target: Position
    guard: Pairs
    writes: Pairs
    adds: Pairs
    moves: tuple[Move, ...]


def relevant_moves(moves: Sequence[Move], conditions: Iterable[Pairs]) -> tuple[list[Move], set[Fact]]:
    """The moves, less their changes to facts on which neither the conditions nor any way through depend."""
    writers: dict[Fact, list[Move]] = defaultdict(list)
    for move in moves:
        for fact, _ in move.writes | move.adds:
            writers[fact].append(move)
    facts: set[Fact] = set()
    waiting = [*conditions, *(move.guard for move in moves if _is_kept(move))]
    while waiting:
        for fact in {fact for fact, _ in waiting.pop()} - facts:
            facts.add(fact)
            waiting += (move.guard for move in writers[fact])

    def only_relevant(pairs: Pairs) -> Pairs:
        return frozenset(pair for pair in pairs if pair[0] in facts) if pairs else pairs

    trimmed = (move._replace(writes=only_relevant(move.writes), adds=only_relevant(move.adds)) for move in moves)
    return [move for move in trimmed if move.writes or move.adds or _is_kept(move)], facts


def zones_of(
    moves: Sequence[Move], start: Position, kinds: Mapping[str, Hashable], only_proven: bool
) -> dict[Position, Position]:
    """Positions that lead freely to each other, in scenes of the same kind, are one zone."""
    free: dict[Position, list[Position]] = {start: []}
    for move in moves:
        free.setdefault(move.target, [])
        ways = free.setdefault(move.source, [])
        is_free = not (move.guard or move.writes or move.adds or (only_proven and any(_status(move))))
        if is_free and kinds[move.source[0]] == kinds[move.target[0]]:
            ways.append(move.target)
    return strong_components(free)


def edges_of(
    facts: FactTable,
    moves: Sequence[Move],
    zones: Mapping[Position, Position],
    conditions: Sequence[frozenset[Pairs]],
    first_state: Mapping[Fact, Any],
    only_proven: bool,
    batched: Collection[Fact],
) -> list[Edge]:
    """Like pickups in one zone are taken all at once if more never harms or they are `batched`, else in one order.

    Each of the `conditions` holds when any of its guards does.
    """
    edges: dict[tuple[object, ...], Edge] = {}
    for move in moves:
        key = (zones[move.source], zones[move.target], move.guard, move.writes, move.adds)
        status = (*key, _status(move) if only_proven else None)
        is_better = status not in edges or _rank(move) < _rank(edges[status].moves[0])
        if is_better and (key[0] != key[1] or move.writes or move.adds):
            edges[status] = Edge(*key, (move,))
    uses = Counter(fact for edge in edges.values() for fact in {fact for fact, _ in edge.guard | edge.writes})
    uses.update(fact for guards in conditions for guard in guards for fact, _ in guard)
    alike: dict[tuple[Position, Pairs, object], list[Edge]] = defaultdict(list)
    kept: list[Edge] = []
    for identity, edge in edges.items():
        if (flag := _own_flag(edge)) is None or uses[flag] > 1:
            kept.append(edge)
        elif not first_state[flag]:
            alike[edge.source, edge.adds, identity[-1]].append(edge)
    harmful = _harmful_when_many(facts, edges, conditions)
    for (_, adds, _), group in alike.items():
        ((item, amount),) = adds
        if facts.values(item)[-1] == 1 and not facts.spent[item[1]]:
            # One is enough and lasts for ever, so which were taken need not be remembered.
            kept.append(group[0]._replace(guard=frozenset(), writes=frozenset([(item, 1)]), adds=frozenset()))
        elif item in batched or (item not in harmful and not facts.spent[item[1]]):
            together = tuple(move for edge in group for move in edge.moves)
            kept.append(group[0]._replace(adds=frozenset([(item, amount * len(group))]), moves=together))
        else:
            earlier = [frozenset(), *(edge.writes for edge in group)]
            kept += [edge._replace(guard=edge.guard | taken) for edge, taken in zip(group, earlier, strict=False)]
    return kept


def fact_order(edges: Sequence[Edge], guards: Iterable[Pairs], start: Position) -> list[Fact]:
    """The facts that the edges and the guards use. Diagrams stay small when what a door guards follows its key."""
    leaving: dict[Position, list[Edge]] = defaultdict(list)
    for edge in edges:
        leaving[edge.source].append(edge)
    keys = {fact for edge in edges if edge.source != edge.target for fact, _ in edge.guard}
    order: dict[Fact, None] = {}
    seen: set[Position] = set()
    waiting: list[tuple[Position, Pairs]] = [(start, frozenset())]
    while waiting:
        zone, guard = waiting.pop()
        if zone not in seen:
            seen.add(zone)
            changed = {fact for edge in leaving[zone] for fact, _ in edge.writes | edge.adds}
            # Pickups that are taken in one order must be listed in it, or the diagrams grow without bound.
            taken = (fact for edge in leaving[zone] if edge.adds for fact in sorted(dict(edge.writes)))
            chained = [fact for fact in taken if fact[0] == "gone"]
            own = [*sorted(changed - keys - set(chained)), *(fact for fact in chained if fact not in keys)]
            order |= dict.fromkeys([*sorted(fact for fact, _ in guard), *own])
            waiting += [(edge.target, edge.guard) for edge in leaving[zone]]
    every = [*(edge.guard | edge.writes | edge.adds for edge in edges), *guards]
    return list(order | dict.fromkeys(sorted({fact for guard in every for fact, _ in guard})))


def _is_kept(move: Move) -> bool:
    return move.source != move.target or bool(move.assumption and move.assumption.chance is Chance.UNMODELLED)


def _status(move: Move) -> tuple[Assumption | None, str | None]:
    """What a proof has to know of a move."""
    return move.assumption, move.action.automatic and move.action.automatic.text


def _rank(move: Move) -> tuple[int, bool]:
    """Of moves that do the same, tours use the surest."""
    return move.assumption.chance if move.assumption else 0, move.action.steps is None


def _own_flag(edge: Edge) -> Fact | None:
    """For an edge that only takes one thing and gives one item: the fact that it has been taken."""
    if not (edge.source == edge.target and len(edge.guard) == len(edge.writes) == len(edge.adds) == 1):
        return None
    ((flag, value),), ((item, amount),) = edge.writes, edge.adds
    is_plain = value is True and edge.guard == {(flag, False)} and item[0] == "item" and amount > 0
    return flag if is_plain else None


def _harmful_when_many(
    facts: FactTable, edges: Mapping[tuple[object, ...], Edge], conditions: Sequence[frozenset[Pairs]]
) -> set[Fact]:
    """The items of which one more can rule out an edge, or change a condition other than from false to true."""

    def with_one_more(guard: Pairs) -> Iterable[tuple[Fact, Pairs]]:
        for fact, value in guard:
            if fact[0] == "item" and not isinstance(value, range) and value < facts.values(fact)[-1]:
                yield fact, guard - {(fact, value)} | {(fact, value + 1)}

    harmful = {
        fact
        for key, edge in edges.items()
        for fact, more in with_one_more(edge.guard)
        if (*key[:2], more, *key[3:]) not in edges
    }
    return harmful | {
        fact for guards in conditions for guard in guards for fact, more in with_one_more(guard) if more not in guards
    }
