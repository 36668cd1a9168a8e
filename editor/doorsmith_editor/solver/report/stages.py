"""The order of progress: which item opens each group of scenes. It is for display, and takes nothing to be lost."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.facts import COUNTS, Fact
from doorsmith_editor.solver.model.titles import in_words, listed, mentions
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.report.verdict import Stage
from doorsmith_editor.solver.search.moves import START, Move, Position
from doorsmith_editor.solver.search.search import Search


def stages_of(search: Search, budget: Budget) -> list[Stage]:
    """Steps that are not proven come last, or a ledge that looks within a jump would count as open from the start."""
    scenes = {scene for (scene, _), zone in search.zones.items() if scene and zone in search.rounds}
    progress = _Progress(search, budget)
    stages: list[tuple[list[str], list[str]]] = []
    unused: list[str] = []
    for moves in ([move for move in search.moves if not move.step], search.moves):
        progress.allow(moves)
        stages = stages or [([], [])]
        stages[-1][1].extend(progress.spread())
        while item := next((each for each in progress.found if each not in progress.items), None):
            known = len(progress.found)
            progress.give(item)
            if opened := progress.spread():
                stages.append(([*unused, item], opened))
                unused = []
            elif len(progress.found) > known:  # it leads to another item
                unused.append(item)
    world = search.graph.world
    found = []
    for items, opened in stages:
        held = progress.items[: progress.items.index(items[-1]) + 1] if items else []
        abilities = frozenset(name for item in held for name in _abilities_from(world, item))
        found.append(Stage(_title(world, items), tuple(each for each in opened if each in scenes), abilities))
    return [stage for stage in found if stage.scenes]


def _abilities_from(world: SolverWorld, item: str) -> list[str]:
    return [name for name, each in world.player.abilities or () if each and mentions(each.when, item)]


def _title(world: SolverWorld, items: Sequence[str]) -> str:
    titles = []
    for item in items:
        gives = list(map(in_words, _abilities_from(world, item)))
        titles.append(f"{world.item_title(item)} ({listed(gives)})" if gives else world.item_title(item))
    return listed(titles)


class _Progress:
    """Where the player can get to with some items. Any other fact stays true once it has been."""

    def __init__(self, search: Search, budget: Budget) -> None:
        self.items: list[str] = []
        self.found: dict[str, None] = {}
        """The items that they can get to, nearest first."""
        self._facts = search.graph.facts
        self._budget = budget
        self._moves: dict[Position, list[Move]] = {}
        self._places = {START: None}
        self._true: set[tuple[Fact, Any]] = set(search.first_state.items())

    def allow(self, moves: Sequence[Move]) -> None:
        self._moves = defaultdict(list)
        for move in moves:
            self._moves[move.source].append(move)

    def give(self, item: str) -> None:
        self.items.append(item)
        self._true.update((("item", item), count) for count in self._facts.values(("item", item)))

    def spread(self) -> list[str]:
        """Gives the scenes that are new."""
        known = {scene for scene, _ in self._places}
        size = None
        while size != (size := (len(self._places), len(self._true))):
            self._budget.check()
            waiting = list(self._places)
            for place in waiting:
                for move in (move for move in self._moves[place] if move.guard <= self._true):
                    self._take(move)
                    if move.target not in self._places:
                        self._places[move.target] = None
                        waiting.append(move.target)
        return list(dict.fromkeys(scene for scene, _ in self._places if scene not in known))

    def _take(self, move: Move) -> None:
        for fact, value in sorted(move.writes | move.adds, key=lambda pair: pair[0]):
            if fact[0] == "item" and value > 0:
                self.found[fact[1]] = None
            elif fact[0] in COUNTS and fact[0] != "item":
                self._true.update((fact, each) for each in self._facts.values(fact))
            else:
                self._true.add((fact, max(value, 0) if fact[0] == "item" else value))
