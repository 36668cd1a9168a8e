"""Items of which there are far more than the game asks for, as with "any 100 of 500 coins".

Only the first pickups that play comes to are followed. Each of the others may give any number, but is in doubt. So no
state is overlooked, and nothing that is proven rests on them. If an answer needs more, more are followed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from doorsmith_editor.solver.actions.outcomes import Outcome, Pairs
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.model.facts import Fact, FactTable
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.search.debts import debt_of, with_debts
from doorsmith_editor.solver.search.moves import Move, Position

_FEWEST_PICKUPS = 48
_NOTHING: Pairs = frozenset()


class Plenty:
    def __init__(self, world: SolverWorld, facts: FactTable, start: Position) -> None:
        self.doubts: list[Assumption] = []
        """One for each item of which some pickups are not followed."""
        self.batched: set[Fact] = set()
        """The items that are spent, and whose pickups may yet be taken together."""
        self._world = world
        self._facts = facts
        self._start = start
        self._factor = 1
        self._goals: set[Pairs] = set()
        self._threats: list[Pairs] = []
        placed = Counter(each.parts.pickup.item or "" for each in world.entities() if each.parts.pickup)
        self._owable = [
            ("item", name) for name, count in placed.items() if count >= _FEWEST_PICKUPS and facts.spent[name]
        ]
        for item in self._owable:
            facts.spent[debt_of(item)[1]] = facts.values(item)[-1]  # which gives the debt as many values

    @property
    def debts(self) -> list[Fact]:
        return list(map(debt_of, self._owable))

    def without_debt(self, goal: Outcome) -> Outcome:
        """A count in a goal means what the player really has."""
        return goal._replace(guard=goal.guard | {(debt_of(fact), 0) for fact, _ in goal.guard if fact in self._owable})

    def follow_more(self) -> None:
        self._factor *= 2

    def thinned(self, moves: list[Move], goals: Iterable[Pairs], threats: Iterable[Pairs]) -> list[Move]:
        """It is given the guards of the goals and the threats."""
        self.doubts = []
        self.batched = set()
        self._goals = set(goals)
        self._threats = list(threats)
        for item, pickups in _pickups(moves, (*self._goals, *self._threats)).items():
            if len(pickups) >= _FEWEST_PICKUPS and self._facts.values(item)[-1] > 1:
                moves = self._with_fewer(moves, item, pickups)
        return moves

    def _with_fewer(self, moves: list[Move], item: Fact, pickups: dict[Fact, int]) -> list[Move]:
        top = self._facts.values(item)[-1]
        wanted = self._wanted(item) * self._factor - self._facts.first(item)
        spare = set(pickups)
        in_order = (each for each in _in_order_of_play(self._facts, moves, self._start) if each in pickups)
        while wanted > 0 and (flag := next(in_order, None)):
            wanted -= pickups[flag]
            spare.discard(flag)
        if wanted > 0 or not spare:
            return moves
        text = f"The solver did not count each {self._world.item_title(item[1])} that can be picked up."
        self.doubts.append(doubt := Assumption(text, chance=Chance.UNLIKELY))
        kept = [move for move in moves if _taken_flag(move) not in spare]
        if self._can_owe(moves, item, pickups) and any(item in dict(move.guard) for move in kept):
            self.batched.add(item)
            kept = list(with_debts(kept, item, top, (m.source for m in moves if _taken_flag(m) in pickups), doubt))
        places = {move.source: move for move in moves if _taken_flag(move) in spare}
        return kept + [
            move._replace(guard=_NOTHING, writes=_NOTHING, adds=frozenset([(item, 1 << bit)]), assumption=doubt)
            for move in places.values()
            for bit in range(top.bit_length())
        ]

    def _wanted(self, item: Fact) -> int:
        """A first guess at how many a win may take."""
        shops = (entity.parts.shop for entity in self._world.entities() if entity.parts.shop)
        prices = [
            article.price * (article.stock or 1)
            for shop in shops
            for article in shop.goods
            if shop.money_for(article) == item[1]
        ]
        in_goals = (value for guard in self._goals for fact, value in guard if fact == item)
        if not self._facts.spent[item[1]]:
            return int(self._facts.values(item)[-1])
        return max(sum(prices), self._facts.spent[item[1]]) + int(min(in_goals, default=0))

    def _can_owe(self, moves: Sequence[Move], item: Fact, pickups: dict[Fact, int]) -> bool:
        """Whether only the pickups give it, its count is exact, and more of it never keeps a goal from being met."""
        top = self._facts.values(item)[-1]

        def is_irregular(move: Move) -> bool:
            before, after = dict(move.guard).get(item), dict(move.writes).get(item)
            return item in dict(move.adds) or (after is not None and (before is None or after > before))

        counted = ((guard, value) for guard in self._goals for fact, value in guard if fact == item and value < top)
        return (
            item in self._owable
            and self._facts.first(item) + sum(pickups.values()) < top
            and all(guard - {(item, value)} | {(item, value + 1)} in self._goals for guard, value in counted)
            and not any(fact == item for guard in self._threats for fact, _ in guard)
            and not any(is_irregular(move) for move in moves if _taken_flag(move) not in pickups)
        )


def _taken_flag(move: Move) -> Fact | None:
    """For a move that only takes one thing and gives one item: the fact that it has been taken."""
    if move.source != move.target or not len(move.guard) == len(move.writes) == len(move.adds) == 1:
        return None
    ((flag, value),), ((item, amount),) = move.writes, move.adds
    is_plain = value is True and move.guard == {(flag, False)} and item[0] == "item" and amount > 0
    return flag if is_plain and not move.action.automatic else None


def _pickups(moves: Sequence[Move], conditions: Iterable[Pairs]) -> dict[Fact, dict[Fact, int]]:
    """By item: how many each gives, by its flag. Nothing else reads or writes these flags."""
    used = {fact for guard in conditions for fact, _ in guard}
    gifts: dict[Fact, Pairs] = {}
    for move in moves:
        if (flag := _taken_flag(move)) is None:
            used.update(fact for fact, _ in move.guard | move.writes)
        elif gifts.setdefault(flag, move.adds) != move.adds:
            used.add(flag)
    found: dict[Fact, dict[Fact, int]] = defaultdict(dict)
    for flag, ((item, amount),) in gifts.items():
        if flag not in used:
            found[item][flag] = amount
    return found


def _in_order_of_play(facts: FactTable, moves: Sequence[Move], start: Position) -> Iterator[Fact]:
    """The flags of the pickups that could be taken if nothing were ever lost. What costs something comes last."""
    leaving: dict[Position, list[Move]] = defaultdict(list)
    for move in moves:
        leaving[move.source].append(move)
    reached = {start}
    values: set[tuple[Fact, object]] = set()
    gained = Counter[Fact]()

    def may_hold(fact: Fact, value: object) -> bool:
        is_within = fact[0] == "item" and isinstance(value, int) and value <= facts.first(fact) + gained[fact]
        return is_within or (fact, value) in values or value == facts.capped(fact, facts.first(fact))

    def cost(move: Move) -> tuple[int, bool, bool]:
        before = dict(move.guard)
        spends = any(fact[0] == "item" and value < before.get(fact, 0) for fact, value in move.writes)
        return move.assumption.chance if move.assumption else 0, spends, bool(move.guard) and not _taken_flag(move)

    waiting = [(cost(move), move) for move in leaving[start]]
    while ready := [each for each in waiting if all(may_hold(*pair) for pair in each[1].guard)]:
        least = min(each for each, _ in ready)
        made = [move for each, move in ready if each == least]
        done = set(map(id, made))
        waiting = [each for each in waiting if id(each[1]) not in done]
        for move in made:
            if (flag := _taken_flag(move)) and (flag, True) in values:
                continue
            yield from filter(None, [flag])
            values |= move.writes
            gained.update({fact: amount for fact, amount in move.adds if amount > 0})
            if move.target not in reached:
                reached.add(move.target)
                waiting += ((cost(each), each) for each in leaving[move.target])
