"""Trying a deed under every value of the facts that it reads, and keeping only the differences that matter."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from doorsmith_editor.analysis.solver.budget import Budget, OutOfBudget
from doorsmith_editor.analysis.solver.cast import Cast
from doorsmith_editor.analysis.solver.facts import Fact, Facts
from doorsmith_editor.analysis.solver.machine import Arrival, Machine
from doorsmith_editor.analysis.solver.memory import OF_A_SCENE, Impossible, Memory, UnknownFact, UnmadeChoice

Pairs = frozenset[tuple[Fact, Any]]
_MOST_LEAVES = 50_000


class Leaf(NamedTuple):
    writes: Mapping[Fact, Any]
    adds: Mapping[Fact, int]
    resets: Collection[str]
    arrival: Arrival | None
    assumed: tuple[str, ...]


class Fork(NamedTuple):
    fact: Fact | None
    """None for a choice of the player's."""
    branches: "dict[Any, Tree]"


Tree = Leaf | Fork | None
"""None where the deed cannot be done."""


@dataclass(frozen=True)
class Outcome:
    guard: Pairs
    writes: Pairs
    adds: Pairs
    arrival: Arrival | None
    assumed: tuple[str, ...] = field(default=(), compare=False)


def try_out(cast: Cast, facts: Facts, scene: str, run: Callable[[Machine], object], budget: Budget) -> Tree:
    return _Trial(cast, facts, scene, run, budget).grow({}, ())


@dataclass
class _Trial:
    """Not a closure: one that calls itself is a cycle, and would leave the whole search to a long collection."""

    cast: Cast
    facts: Facts
    scene: str
    run: Callable[[Machine], object]
    budget: Budget
    tries: int = 0

    def grow(self, known: dict[Fact, Any], choices: tuple[int, ...]) -> Tree:
        self.tries += 1
        if self.tries > _MOST_LEAVES:
            raise OutOfBudget(f"one condition in {self.cast.title(self.scene)} depends on too many things at once")
        if self.tries % 64 == 1:
            self.budget.check()
        memory = Memory(self.facts, known, choices)
        machine = Machine(self.cast, self.facts, memory, self.scene)
        try:
            self.run(machine)
            machine.settle()
        except Impossible:
            return None
        except UnknownFact as unknown:
            fact, values = unknown.fact, self.facts.values(unknown.fact)
        except UnmadeChoice as unmade:
            return Fork(None, {option: self.grow(known, (*choices, option)) for option in range(unmade.options)})
        else:
            return Leaf(memory.writes, memory.adds, memory.resets, machine.arrival, tuple(machine.assumed))
        # A variable's values may grow meanwhile, and the loop then takes the new ones in too.
        return Fork(fact, {value: self.grow(known | {fact: value}, choices) for value in values})


def nodes(tree: Tree) -> Iterator[Leaf | Fork]:
    waiting = [tree]
    while waiting:
        if (node := waiting.pop()) is not None:
            yield node
            waiting += node.branches.values() if isinstance(node, Fork) else ()


class Lens:
    """Shows outcomes as far as they touch the facts that are `tracked`. Facts that nothing changes are constants."""

    def __init__(self, facts: Facts, changeable: Collection[Fact]) -> None:
        self.tracked: dict[Fact, None] = {}
        self._facts, self._changeable = facts, changeable
        self._of_scene: dict[str, list[Fact]] = {}

    def track_guards(self, outcomes: list[Outcome]) -> None:
        for fact in sorted({fact for outcome in outcomes for fact, _ in outcome.guard}.difference(self.tracked)):
            self.tracked[fact] = None
            if fact[0] in OF_A_SCENE:
                self._of_scene.setdefault(fact[1], []).append(fact)

    def outcomes(self, tree: Tree, idle_too: bool = False) -> list[Outcome]:
        """Those that change nothing are left out, unless `idle_too`."""
        if tree is None:
            return []
        if isinstance(tree, Leaf):
            writes = {fact: self._facts.first(fact) for scene in tree.resets for fact in self._of_scene.get(scene, ())}
            writes |= {fact: value for fact, value in tree.writes.items() if fact in self.tracked}
            adds = frozenset((fact, amount) for fact, amount in tree.adds.items() if fact in self.tracked)
            outcome = Outcome(frozenset(), frozenset(writes.items()), adds, tree.arrival, tree.assumed)
            return [outcome] if idle_too or writes or adds or tree.arrival else []
        fact = tree.fact
        if fact and fact not in self._changeable:
            return self.outcomes(tree.branches[self._facts.capped(fact, self._facts.first(fact))], idle_too)
        branches = {value: self.outcomes(branch, idle_too) for value, branch in tree.branches.items()}
        every = [outcome for branch in branches.values() for outcome in branch]
        if fact is None or all(set(branch) == set(every) for branch in branches.values()):
            return list(dict.fromkeys(every))
        return [
            Outcome(each.guard | {(fact, value)}, each.writes, each.adds, each.arrival, each.assumed)
            for value, branch in branches.items()
            for each in branch
        ]
