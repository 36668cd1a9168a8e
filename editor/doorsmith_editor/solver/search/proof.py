"""Proving that the player cannot get stuck: from every state that might be reached, proven moves lead to the end."""

from collections import defaultdict

from doorsmith_editor.solver.assumptions import Assumption, prove_one
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.search.move_graph import MoveGraph
from doorsmith_editor.solver.search.moves import Position, Threat, is_in_play
from doorsmith_editor.solver.search.search import Search, Sets
from doorsmith_editor.solver.search.states import States
from doorsmith_editor.solver.search.zones import Edge

MOST_DOUBTS = 10


def needs_no_assumption(graph: MoveGraph) -> bool:
    """Whether every move is proven, so that any search is a proof."""
    goals = (each for outcomes in graph.goals.values() for each in outcomes)
    return not (
        any(graph.threats.values())
        or any(move.assumption or move.action.automatic for move in graph.moves)
        or any(each.assumption for each in goals)
    )


def gaps_in_the_proof(graph: MoveGraph, likely: Search, budget: Budget) -> list[Assumption]:
    """What would have to be trusted. Empty if the player cannot get stuck."""
    playing = (
        position for position, zone in likely.zones.items() if (likely.reached[zone] & ~likely.won[zone]).satisfiable()
    )
    scenes = {scene for scene, _ in playing} - (set() if graph.has_goal else {graph.start.scene})
    lasting = [t.why for scene, threats in graph.threats.items() if scene in scenes for t in threats if not t.guard]
    if lasting:  # no search is needed to tell
        return list(dict.fromkeys(lasting))[:MOST_DOUBTS]
    search = likely if needs_no_assumption(graph) else Search(graph, graph.moves, budget, for_proof=True)
    return search.unmodelled(search.reached) or _Proof(search).gaps()


def _in_doubt(edge: Edge) -> Assumption | None:
    """Luck is no doubt. Every outcome of a chance has to be safe, so a player who keeps trying wins in the end."""
    why = edge.moves[0].assumption
    why = why.rest if why and why.step and why.step.is_proven else why
    return None if why and why.is_luck else why


class _Proof:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._trusted: dict[str, Assumption] = {}
        self._threats: dict[Position, dict[Threat, None]] = defaultdict(dict)
        for position, zone in search.zones.items():
            self._threats[zone] |= dict.fromkeys(search.graph.threats[position[0]])
        for move in search.moves:
            if move.action.automatic:
                self._threats[search.zones[move.source]][Threat(move.guard, move.action.automatic)] = None

    def gaps(self) -> list[Assumption]:
        search = self._search
        safe = search.ends(only_proven=True)
        opened: list[Edge] | None = None
        while len(self._trusted) < MOST_DOUBTS:
            search.leading_to(safe, self._where_proven, opened)
            unsafe = [(zone, search.reached[zone] & ~safe[zone]) for zone in search.rounds if is_in_play(zone)]
            unsafe = [(zone, states) for zone, states in unsafe if states.satisfiable()]
            if not unsafe:
                break
            closed = list(filter(self._is_closed, search.edges))
            if self._prove_a_step_to(safe):
                opened = [edge for edge in closed if not self._is_closed(edge)]
                continue
            if not (needed := self._on_the_way_to(safe)):
                return [*self._trusted.values(), self._why_lost(*unsafe[0])]
            self._trusted[needed.text] = needed
            opened = None
        return list(self._trusted.values())

    def _where_proven(self, edge: Edge) -> States:
        space = self._search.space
        return space.none if self._is_closed(edge) else ~space.any_of(each.guard for each in self._threats_to(edge))

    def _is_closed(self, edge: Edge) -> bool:
        return (assumption := _in_doubt(edge)) is not None and assumption.text not in self._trusted

    def _prove_a_step_to(self, safe: Sets) -> bool:
        """The easiest that would make more states safe."""
        search = self._search
        steps = (
            step
            for edge in search.edges
            if (step := edge.moves[0].step) and step.is_proven is None and self._is_all_that_lacks(edge)
            if (search.before(edge, safe[edge.target]) & ~safe[edge.source]).satisfiable()
        )
        return prove_one(sorted(steps, key=lambda each: each.cost))

    def _is_all_that_lacks(self, edge: Edge) -> bool:
        rest = edge.moves[0].assumption and edge.moves[0].assumption.rest
        return not rest or rest.is_luck or rest.text in self._trusted

    def _threats_to(self, edge: Edge) -> list[Threat]:
        """An automatic move is no threat to itself: the player can wait for it."""
        own = edge.moves[0].action.automatic
        if edge.moves[0].action.kind == "landing" and not own:  # it takes no time
            return []
        threats = (each for each in self._threats[edge.source] if each.why.text not in self._trusted)
        return [each for each in threats if own is None or each.why.text != own.text]

    def _on_the_way_to(self, safe: Sets) -> Assumption | None:
        """The likeliest assumption that keeps some state from being safe."""
        search = self._search
        found = []
        for edge in (each for each in search.edges if is_in_play(each.source)):
            if (states := search.before(edge, safe[edge.target]) & ~safe[edge.source]).satisfiable():
                active = (t.why for t in self._threats_to(edge) if (states & search.space.where(t.guard)).satisfiable())
                found += [each for each in (_in_doubt(edge), *active) if each and each.text not in self._trusted]
        return min(found, key=lambda each: each.chance, default=None)

    def _why_lost(self, zone: Position, states: States) -> Assumption:
        """For states from which no move at all leads to the end, but which no tour has reached."""
        search = self._search
        winnable = search.leading_to(search.ends())
        zone, states = next(
            ((z, s) for z in search.rounds if is_in_play(z) and (s := search.reached[z] & ~winnable[z]).satisfiable()),
            (zone, states),
        )
        steps = (move.assumption or move.action.automatic for move in reversed(search.way_to(zone, states)))
        goals = (each.assumption for each in search.graph.goals[zone[0]])
        if cause := next(filter(None, (*steps, *goals)), None):
            return cause._replace(text=f"{cause.text} The player may be stuck after that.")
        title = search.graph.world.title(zone[0] or search.graph.start.scene)
        return Assumption(f"The player may get stuck in {title}, but no tour has shown it.", zone[0] or None)
