"""How far a player gets with some items, if nothing that they do ever closes a way. It needs no search of states."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from doorsmith_editor.shuffle.logic import PlaceLogic
from doorsmith_editor.shuffle.places import Arrangement, ItemPlace
from doorsmith_editor.solver.actions.outcomes import Outcome, Pairs
from doorsmith_editor.solver.assumptions import prove_one
from doorsmith_editor.solver.model.facts import COUNTS, Fact
from doorsmith_editor.solver.search.moves import START, Move


class Sweep:
    """Each fact has every value that it has had. A jump counts only once it is proven."""

    def __init__(
        self, logic: PlaceLogic, held: Iterable[ItemPlace], placed: Arrangement, is_thorough: bool = False
    ) -> None:
        """Unless it `is_thorough`, it tries only the jumps that a short search can prove."""
        self.rounds: list[list[ItemPlace]] = []
        """The places that are reached. Those of a round need only the items of the rounds before it."""
        self._logic = logic
        self._is_thorough = is_thorough
        self._positions = {START}
        self._values: set[tuple[Fact, Any]] = set()
        self._counts: dict[Fact, int] = {}
        self._counted: set[object] = set()
        self._places: dict[ItemPlace, None] = {}
        self._effects: list[tuple[ItemPlace, Outcome]] = []
        fresh = list(held)
        while True:
            self._effects += ((item, effect) for item in fresh for effect in logic.effects[item])
            known = len(self._places)
            self._spread()
            if not (found := list(self._places)[known:]):
                break
            self.rounds.append(found)
            fresh = [placed[place] for place in found if place in placed]

    def reaches(self, place: ItemPlace) -> bool:
        return place in self._places

    @property
    def wins(self) -> bool:
        goals = self._logic.graph.goals
        return any(
            self._allows(each.guard) for scene in {scene for scene, _ in self._positions} for each in goals[scene]
        )

    def _spread(self) -> None:
        logic = self._logic
        while True:
            in_doubt = self._make_sure_moves()
            wanted = (move.step for move in in_doubt if move.step and self._is_news(move))
            steps = sorted(wanted, key=lambda step: step.cost)
            is_proven = prove_one(steps) if self._is_thorough else any(step.try_briefly() for step in steps)
            if not (is_proven or logic.renew()):
                return

    def _make_sure_moves(self) -> list[Move]:
        """Gives those that could be made if their steps were proven."""
        leaving = defaultdict(list)
        for move in self._logic.moves:
            leaving[move.source].append(move)
        waiting = [move for move in self._logic.moves if move.source in self._positions]
        known = None
        while known != (known := (len(self._values), sum(self._counts.values()))):
            self._logic.budget.check()
            for item, effect in self._effects:
                if self._allows(effect.guard):
                    self._change(effect.writes, effect.adds, item)
            left = []
            for move in waiting:  # it grows by the moves from each new position
                if not self._allows(move.guard) or (move.step and not move.step.is_proven):
                    left.append(move)
                    continue
                if move.target not in self._positions:
                    self._positions.add(move.target)
                    waiting += leaving[move.target]
                self._change(move.writes, move.adds, move.action.entity if self._happens_once(move) else None)
                if place := self._logic.place_taken_by(move):
                    self._places[place] = None
            waiting = left
        return [move for move in waiting if self._allows(move.guard)]

    def _happens_once(self, move: Move) -> bool:
        entity = move.action.entity
        is_used_up = entity and not entity.spawned and any(fact[-1] == entity.id for fact, _ in move.writes)
        return bool(is_used_up) and self._logic.graph.world.scenes[move.action.scene].model.revisit != "reset"

    def _is_news(self, move: Move) -> bool:
        return move.target not in self._positions or not self._allows(move.writes)

    def _allows(self, guard: Pairs) -> bool:
        first = self._logic.graph.first_state
        return all(
            value <= self._counts.get(fact, first[fact])
            if fact[0] in COUNTS
            else value == first[fact] or (fact, value) in self._values
            for fact, value in guard
        )

    def _change(self, writes: Pairs, adds: Pairs, once: object) -> None:
        """What adds to a count does so only once for each `once`. With None, it can be repeated."""
        graph = self._logic.graph
        for fact, value in writes:
            self._values.add((fact, value))
            if fact[0] in COUNTS:
                self._counts[fact] = max(value, self._counts.get(fact, graph.facts.first(fact)))
        for fact, amount in adds:
            if amount > 0 and (once is None or (once, fact) not in self._counted):
                self._counted.add((once, fact))
                top = graph.facts.values(fact)[-1]
                gain = top if once is None else amount
                self._counts[fact] = min(self._counts.get(fact, graph.facts.first(fact)) + gain, top)
