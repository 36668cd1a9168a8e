"""All that might be done in a game, each with the facts that it needs and that are never true.

The graph of moves leaves out what can never happen, which is just what an explanation is about.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from doorsmith_editor.solver.actions.outcomes import FactFork, Leaf, Tree, try_out
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.arrivals import Arrival
from doorsmith_editor.solver.model.facts import COUNTS, Fact
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.search.moves import END, START, Position
from doorsmith_editor.solver.search.search import Search
from doorsmith_editor.solver.search.whole_graph import WholeGraph

Need = tuple[Fact, Any]
_MISFORTUNES = ("hurt", "death")
_COST_OF_AN_ORPHAN, _COST_OF_AN_ITEM, _COST_OF_A_NEED = 100, 1000, 2500
"""Paths go by what nothing gives, and else by items, since a way that a switch opens is often only a shortcut."""


@dataclass(eq=False)
class Option:
    """One way in which an action can turn out."""

    action: PlayerAction
    guard: Mapping[Fact, Any]
    leaf: Leaf
    missing: tuple[Need, ...] = ()
    """The part of the guard that is never true anywhere."""


class Way(NamedTuple):
    """It leads between positions, or pages of dialogue."""

    source: Hashable
    target: Hashable
    option: Option


class Ways:
    def __init__(self, graph: WholeGraph, search: Search, most: Chance, budget: Budget) -> None:
        """`search` was made with the steps of that chance or better, and the others are left out here too."""
        self.search = search
        self.graph = graph
        self._most = most
        self._budget = budget
        self.reached: set[Hashable] = {at for at, zone in search.zones.items() if search.reached[zone].satisfiable()}
        self.scenes = {at[0] for at in search.zones if at in self.reached}
        self._options: dict[PlayerAction, list[Option]] = {}
        self._out: dict[Hashable, list[Way]] = defaultdict(list)
        self._made: set[Need] = set()
        self._known: dict[Need, bool] = {}
        self._costs: dict[Need, int] = {}
        self._list_ways()
        self.goals: list[Option] = []
        for scene, divided in graph.scene_regions.items():
            goal = PlayerAction("goal", scene, _meet_the_goal, ())
            self._options[goal] = list(self._leaves(goal, try_out(graph.world, graph.facts, scene, goal.run, budget)))
            self.goals += self._options[goal]
            for region in divided.all_regions:
                self._add(goal, (scene, region), (scene, region))
        self._find_what_is_missing()

    def providers(self, need: Need) -> list[Option]:
        """What makes it true, or moves a count or a variable."""
        options = [each for options in self._options.values() for each in options]
        if need[0][0] in COUNTS:
            is_more = need[1] > self.graph.facts.first(need[0])
            return [each for each in options if (by := self._change(each, need[0])) and (by > 0) == is_more]
        changing = [each for each in options if each.leaf.writes.get(need[0], each) != each.guard.get(need[0], each)]
        changing = [each for each in changing if need[0] in each.leaf.writes]
        exact = [
            each for each in changing if each.leaf.writes[need[0]] == need[1] and need[0] not in dict(each.missing)
        ]
        return exact or [each for each in changing if need[0][0] == "variable" or need in each.leaf.writes.items()]

    def options_of(self, is_wanted: Callable[[PlayerAction], bool]) -> list[Option]:
        return [each for action, options in self._options.items() if is_wanted(action) for each in options]

    def sources(self, options: Collection[Option]) -> set[Hashable]:
        return {way.source for ways in self._out.values() for way in ways if way.option in options}

    def path(self, ends: Collection[Option], may_miss: Callable[[Fact], bool]) -> list[Way] | None:
        """From where the player gets to, up to one of the `ends`, with as few things missing as can be."""
        numbers = count()
        waiting: list[tuple[int, int, Hashable, tuple[Way, ...]]] = [
            (0, next(numbers), at, ()) for at in self._out if at in self.reached
        ]
        seen: set[Hashable] = set()
        while waiting:
            cost, _, at, path = heapq.heappop(waiting)
            if at is None:
                return list(path)
            if at not in seen:
                seen.add(at)
                self._budget.check()
                for way in self._out.get(at, ()):
                    target = None if way.option in ends else way.target
                    missing = way.option.missing
                    if target not in seen and all(may_miss(fact) for fact, _ in missing):
                        price = cost + 1 + sum(map(self._cost_of, missing))
                        heapq.heappush(waiting, (price, next(numbers), target, (*path, way)))
        return None

    def spread(self, may_miss: Callable[[Fact], bool]) -> tuple[set[Hashable], set[Option]]:
        """Where the player could get to, and what they could do, if those facts were no obstacle."""
        self._budget.check()
        places = set(self.reached)
        done: set[Option] = set()
        waiting = list(places)
        for at in waiting:
            for way in self._out.get(at, ()):
                if all(may_miss(fact) for fact, _ in way.option.missing):
                    done.add(way.option)
                    if way.target not in places:
                        places.add(way.target)
                        waiting.append(way.target)
        return places, done

    def is_ever_true(self, need: Need) -> bool:
        if need not in self._known:
            search = self.search
            if need[0] not in search.space:
                return need[1] == self.graph.facts.capped(need[0], self.graph.facts.first(need[0]), False) or (
                    need in self._made
                )
            states = search.space.where(frozenset([need]))
            self._known[need] = any((each & states).satisfiable() for each in list(search.reached.values()))
        return self._known[need]

    def can_hold_at(self, at: Hashable, needs: Iterable[Need]) -> bool:
        """All at once. What the search does not follow is taken to hold."""
        search = self.search
        guard = frozenset(need for need in needs if need[0] in search.space)
        zones = [search.zones[at]] if at in search.zones else list(search.reached)
        return any((search.reached[zone] & search.space.where(guard)).satisfiable() for zone in zones)

    def _cost_of(self, need: Need) -> int:
        if need not in self._costs:
            usual = _COST_OF_AN_ITEM if need[0][0] == "item" else _COST_OF_A_NEED
            self._costs[need] = usual if self.providers(need) else _COST_OF_AN_ORPHAN
        return self._costs[need]

    def _change(self, option: Option, fact: Fact) -> int:
        before = option.guard.get(fact, self.graph.facts.first(fact))
        change: int = option.leaf.adds.get(fact) or option.leaf.writes.get(fact, before) - before
        return change

    def _list_ways(self) -> None:
        self._add(self.graph.start, START, START)
        for scene, divided in self.graph.scene_regions.items():
            self._budget.check()
            for action, sources in divided.sources.items():
                self._options_for(action)  # also of one that can be done from nowhere
                for region in (region for region, why in sources.items() if self._counts(why)):
                    self._add(action, (scene, region), (scene, region))
            for walk in (walk for walk in divided.walks if self._counts(walk.why)):
                self._add(walk.action, (scene, walk.source), (scene, walk.target))
            for region, action in divided.landings.items():
                self._add(action, (scene, -region), (scene, region))

    def _add(self, action: PlayerAction, source: Hashable, target: Position) -> None:
        for option in self._options_for(action):
            arrival = option.leaf.arrival
            if isinstance(arrival, Arrival):
                self._out[source] += (Way(source, at, option) for at in self.graph.targets(arrival) if at != END)
            elif arrival and arrival in self.graph.answers:
                page = target, arrival
                self._out[source].append(Way(source, page, option))
                if page not in self._out:
                    self._out[page] = []
                    self._add(self.graph.answers[arrival], page, target)
            else:
                self._out[source].append(Way(source, target, option))

    def _options_for(self, action: PlayerAction) -> list[Option]:
        if action not in self._options:
            tree = None if action.kind in _MISFORTUNES else self.graph.trees.get(action)
            self._options[action] = list(self._leaves(action, tree))
        return self._options[action]

    def _leaves(self, action: PlayerAction, root: Tree) -> Iterator[Option]:
        waiting: list[tuple[Tree, dict[Fact, Any]]] = [(root, {})]
        for tree, guard in waiting:
            if isinstance(tree, Leaf):
                if self._counts(tree.assumption):
                    yield Option(action, guard, tree)
            elif isinstance(tree, FactFork):
                waiting += ((branch, guard | {tree.fact: value}) for value, branch in tree.branches.items())
            elif tree:
                waiting += ((branch, guard) for at, branch in tree.branches.items() if self._counts(tree.options[at]))

    def _counts(self, why: Assumption | None) -> bool:
        if why and why.step and why.step.is_proven is not None:
            return why.step.is_proven or (not why.step.is_refuted and self._most > Chance.LIKELY)
        return why is None or why.chance <= self._most

    def _find_what_is_missing(self) -> None:
        """A fact that the search does not follow counts as true once something that can be done sets it."""
        facts = self.graph.facts
        known = -1
        while known != (known := len(self._made)):
            for options in self._options.values():
                for option in options:
                    option.missing = tuple(need for need in option.guard.items() if not self.is_ever_true(need))
            for option in self.spread(lambda _: False)[1]:
                self._made.update(option.leaf.writes.items())
                for fact, amount in option.leaf.adds.items():
                    self._made.update((fact, n) for n in facts.values(fact) if (n > facts.first(fact)) == (amount > 0))
        every = [each for options in self._options.values() for each in options]
        written = {pair for each in every for pair in each.leaf.writes.items()}
        needless = {x for x in every if any(self._is_beside_the_point(n, n in written) for n in x.missing)}
        for options in self._options.values():
            options[:] = [each for each in options if each not in needless]
        for ways in self._out.values():
            ways[:] = [way for way in ways if way.option not in needless]

    def _is_beside_the_point(self, need: Need, is_written: bool) -> bool:
        """A door would open if it were unlocked already, and a gate if it were gone, but neither was meant to."""
        match need:
            case (("latch", name), True):
                return name.startswith(("door:", "lock:"))
            case (("off" | "moved", *_), True) | (("timeline", *_), _):
                return not is_written
            case (("gone", scene, name), True):
                entity = self.graph.world.scenes[scene].entities[name]
                return not (is_written or entity.parts.health) and self.graph.world.can_block(entity)
        return False


def _meet_the_goal(game: RuleInterpreter) -> None:
    require(game.goal_is_met())
