"""Trying an action under every value of the facts that it reads, and keeping only the differences that matter."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from doorsmith_editor.solver.assumptions import Assumption, Chance, worse
from doorsmith_editor.solver.budget import Budget, OutOfBudget
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.arrivals import Arrival, OpenPage
from doorsmith_editor.solver.model.facts import Fact, FactTable
from doorsmith_editor.solver.model.memory import Impossible, Memory, UnknownFact, UnmadeChoice
from doorsmith_editor.solver.model.world import SolverWorld

Pairs = frozenset[tuple[Fact, Any]]
_MOST_LEAVES = 50_000


class Leaf(NamedTuple):
    writes: Mapping[Fact, Any]
    adds: Mapping[Fact, int]
    resets: Collection[str]
    arrival: Arrival | OpenPage | None
    assumption: Assumption | None
    walked_in: frozenset[str]


class FactFork(NamedTuple):
    fact: Fact
    branches: "dict[Any, Tree]"


class ChoiceFork(NamedTuple):
    options: Sequence[Assumption | None]
    branches: "dict[Any, Tree]"


Tree = Leaf | FactFork | ChoiceFork | None
"""None where the action cannot be done."""


class Outcome(NamedTuple):
    guard: Pairs
    writes: Pairs
    adds: Pairs
    arrival: Arrival | OpenPage | None
    assumption: Assumption | None
    walked_in: frozenset[str]


def try_out(
    world: SolverWorld, facts: FactTable, scene: str, run: Callable[[RuleInterpreter], object], budget: Budget
) -> Tree:
    return _Trial(world, facts, scene, run, budget).grow({}, ())


@dataclass
class _Trial:
    """Not a closure: one that calls itself is a cycle, and would leave the whole search to a long collection."""

    world: SolverWorld
    facts: FactTable
    scene: str
    run: Callable[[RuleInterpreter], object]
    budget: Budget
    tries: int = 0

    def grow(self, known: dict[Fact, Any], choices: tuple[int, ...]) -> Tree:
        self.tries += 1
        if self.tries > _MOST_LEAVES:
            raise OutOfBudget(f"one condition in {self.world.title(self.scene)} depends on too many things at once")
        if self.tries % 64 == 1:
            self.budget.check()
        memory = Memory(self.facts, known, choices)
        game = RuleInterpreter(self.world, self.facts, memory, self.scene)
        try:
            self.run(game)
            game.settle()
        except Impossible:
            return None
        except UnknownFact as unknown:
            fact = unknown.fact
            values = self.facts.values(unknown.fact)
        except UnmadeChoice as unmade:
            options = unmade.options
            return ChoiceFork(options, {index: self.grow(known, (*choices, index)) for index in range(len(options))})
        else:
            return Leaf(memory.writes, memory.adds, memory.resets, game.arrival, game.assumption, game.walked_in)
        # A variable's values may grow meanwhile, and the loop then takes the new ones in too.
        return FactFork(fact, {value: self.grow(known | {fact: value}, choices) for value in values})


def nodes(tree: Tree) -> Iterator[Leaf | FactFork | ChoiceFork]:
    waiting = [tree]
    while waiting:
        if (node := waiting.pop()) is not None:
            yield node
            waiting += () if isinstance(node, Leaf) else node.branches.values()


def _counts_down(fact: Fact, branches: Mapping[Any, list[Outcome]]) -> bool:
    """A search takes moves in their order. With the highest count first, one pass spends all of some ammunition."""
    if fact[0] != "item":
        return False
    most = next(reversed(branches))
    return any(dict(each.writes).get(fact, most) < most for each in branches[most])


class FactFilter:
    """Gives outcomes as far as they touch the facts that are `tracked`. Facts that nothing changes are constants."""

    def __init__(self, facts: FactTable, changeable: Collection[Fact]) -> None:
        self.tracked: dict[Fact, None] = {}
        self._facts = facts
        self._changeable = changeable
        self._of_scene: dict[str, list[Fact]] = {}

    def track_guards(self, outcomes: list[Outcome]) -> None:
        for fact in sorted({fact for outcome in outcomes for fact, _ in outcome.guard}.difference(self.tracked)):
            self.tracked[fact] = None
            if self._facts.is_reset_with_its_scene(fact):
                self._of_scene.setdefault(fact[1], []).append(fact)

    def outcomes(self, tree: Tree, idle_too: bool = False) -> list[Outcome]:
        """Those that change nothing are left out, unless `idle_too`."""
        if tree is None:
            return []
        if isinstance(tree, Leaf):
            return self._of_leaf(tree, idle_too)
        if isinstance(tree, FactFork) and tree.fact not in self._changeable:
            return self.outcomes(tree.branches[self._facts.capped(tree.fact, self._facts.first(tree.fact))], idle_too)
        branches = {value: self.outcomes(branch, idle_too) for value, branch in tree.branches.items()}
        every = dict.fromkeys(outcome for branch in branches.values() for outcome in branch)
        common = set(every).intersection(*branches.values())
        if len(common) == len(every):
            return list(every)
        if isinstance(tree, FactFork):
            return [
                each._replace(guard=each.guard | {(tree.fact, value)})
                for value in (reversed(branches) if _counts_down(tree.fact, branches) else branches)
                for each in branches[value]
            ]
        doubted = (
            each if each in common else each._replace(assumption=worse(each.assumption, tree.options[index]))
            for index, branch in branches.items()
            for each in branch
        )
        return list(dict.fromkeys(doubted))

    def _of_leaf(self, leaf: Leaf, idle_too: bool) -> list[Outcome]:
        writes = {fact: self._facts.first(fact) for scene in leaf.resets for fact in self._of_scene.get(scene, ())}
        writes |= {fact: value for fact, value in leaf.writes.items() if fact in self.tracked}
        adds = frozenset((fact, amount) for fact, amount in leaf.adds.items() if fact in self.tracked)
        is_unmodelled = leaf.assumption and leaf.assumption.chance is Chance.UNMODELLED
        if idle_too or writes or adds or leaf.arrival or is_unmodelled:
            return [
                Outcome(frozenset(), frozenset(writes.items()), adds, leaf.arrival, leaf.assumption, leaf.walked_in)
            ]
        return []
