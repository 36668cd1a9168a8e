"""The two searches of a game that every question uses, made when they are first needed."""

from collections.abc import Iterable
from functools import cached_property

from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.search.moves import Move
from doorsmith_editor.solver.search.search import Search
from doorsmith_editor.solver.search.whole_graph import WholeGraph


class Searches:
    def __init__(self, graph: WholeGraph, budget: Budget) -> None:
        self.graph = graph
        self.budget = budget

    @cached_property
    def likely_moves(self) -> list[Move]:
        return [move for move in self.graph.moves if move.is_likely]

    @property
    def are_all_likely(self) -> bool:
        return len(self.likely_moves) == len(self.graph.moves)

    @cached_property
    def likely(self) -> Search:
        return Search(self.graph, self.likely_moves, self.budget)

    @cached_property
    def possible(self) -> Search:
        """With every step that a player might take."""
        return self.likely if self.are_all_likely else Search(self.graph, self.graph.moves, self.budget)

    def renew(self) -> bool:
        """Take in the steps that have been settled. Gives whether that changes anything."""
        if has_changed := self.graph.renew():
            for name in ("likely_moves", "likely", "possible"):
                vars(self).pop(name, None)
        return has_changed

    def count_enough_to_win(self) -> None:
        graph = self.graph
        while graph.moves and graph.plenty.doubts and not self.likely.first_end() and self.possible.first_end():
            self.count_more(graph.plenty.doubts)

    def count_more(self, doubts: Iterable[Assumption]) -> bool:
        """If one of these comes from pickups that were not counted. Gives whether one does."""
        if is_needed := any(each.text in doubt.text for doubt in doubts for each in self.graph.plenty.doubts):
            self.graph.plenty.follow_more()
            self.renew()
        return is_needed
