"""Money whose pickups are taken a zone at a time.

A real player may take only some of a zone's, and spend those. The count leaves them out, and what was bought with them
is a debt, which is in doubt. So the count less the debt is never more than the player really has.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption, Chance, worse
from doorsmith_editor.solver.model.facts import Fact
from doorsmith_editor.solver.search.moves import Move, Position


def debt_of(item: Fact) -> Fact:
    """It is counted as an item is. No real one has such a name."""
    return "item", f"{item[1]}@owed"


def with_debts(
    moves: Iterable[Move], item: Fact, top: int, places: Iterable[Position], doubt: Assumption
) -> Iterator[Move]:
    """No move may change the count without reading it, but for the pickups, which are at `places`."""
    debt = debt_of(item)
    repaying = dict.fromkeys(places)
    reading = []
    for move in moves:
        if item in dict(move.guard):
            reading.append(move)
        else:
            yield move
    for move, counts, change in _by_ranges(reading, item, top):
        # The player may have more than the count, so only "at least" is certain.
        unsure = None if counts[-1] == top else doubt._replace(chance=Chance.LIKELY)
        yield move._replace(
            guard=move.guard | {(item, counts), (debt, 0)},
            adds=move.adds | {(item, change)} if change else move.adds,
            assumption=worse(move.assumption, unsure),
        )
        adds = move.adds | {(debt, -change)} if change else move.adds
        yield move._replace(adds=adds, assumption=worse(doubt, move.assumption))
        repaying[move.source] = None
    for place in repaying:
        for amount in (1 << bit for bit in range(top.bit_length())):
            guard = frozenset((each, range(amount, top + 1)) for each in (item, debt))
            adds = frozenset((each, -amount) for each in (item, debt))
            yield reading[0]._replace(
                source=place,
                target=place,
                action=_repayment(place[0]),
                guard=guard,
                writes=frozenset(),
                adds=adds,
                assumption=None,
                route=None,
            )


@cache
def _repayment(scene: str) -> PlayerAction:
    """Always the same object, so that moves which are made twice are equal."""
    return PlayerAction("repay", scene, lambda game: None, None)


def _by_ranges(moves: Iterable[Move], item: Fact, top: int) -> Iterator[tuple[Move, range, int]]:
    """Moves that differ only in the count that they begin with, each with a range of those and its change to it.

    No real play gets the count to its top, so the doubt about spending from there is left out.
    """
    counts: dict[tuple[Move, int], set[int]] = defaultdict(set)
    for move in moves:
        if (before := dict(move.guard)[item]) < top:
            after = dict(move.writes).get(item, before)
            alike = move._replace(guard=move.guard - {(item, before)}, writes=move.writes - {(item, after)})
            counts[alike, after - before] |= {before, top} if before == top - 1 else {before}
    for (move, change), each in counts.items():
        for _, run in groupby(enumerate(sorted(each)), key=lambda pair: pair[1] - pair[0]):
            values = [value for _, value in run]
            yield move, range(values[0], values[-1] + 1), change
