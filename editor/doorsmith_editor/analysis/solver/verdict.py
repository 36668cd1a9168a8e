"""Solving a game, and the answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from oxidd.util import DDMemoryError

from doorsmith.banks.build import Build
from doorsmith_editor.analysis.solver.budget import Budget, OutOfBudget
from doorsmith_editor.analysis.solver.cast import Cast
from doorsmith_editor.analysis.solver.doubts import other_doubts, script_doubts
from doorsmith_editor.analysis.solver.moves import MoveGraph
from doorsmith_editor.analysis.solver.narration import Narrator
from doorsmith_editor.analysis.solver.plans import Planner
from doorsmith_editor.analysis.solver.search import Search
from doorsmith_editor.analysis.solver.traps import Trap, find_traps

SECONDS = 30.0


class Unreached(NamedTuple):
    kind: str
    """scene, door or pickup."""
    scene: str
    entity: str | None
    message: str


@dataclass(frozen=True)
class Verdict:
    winnable: bool | None
    reason: str
    tour: str | None = None
    traps: tuple[Trap, ...] = ()
    unknown: tuple[str, ...] = ()
    unreached: tuple[Unreached, ...] = ()
    order: dict[str, int] = field(default_factory=dict)
    """For each scene that can be reached, its place in the order in which they open up, from 0."""
    gave_up: bool = False

    @property
    def is_fine(self) -> bool:
        return not (self.winnable is False or self.traps or self.gave_up)

    def as_data(self) -> dict[str, Any]:
        return {
            "winnable": self.winnable,
            "reason": self.reason,
            "tour": self.tour,
            "traps": [{"scene": trap.scene, "message": trap.message, "tour": trap.tour} for trap in self.traps],
            "unknown": list(self.unknown),
            "unreachable": [each._asdict() for each in self.unreached],
        }


def solve(build: Build, seconds: float = SECONDS, breathe: Callable[[], None] = lambda: None) -> Verdict:
    """It runs no script. `breathe` is called often, and may wait, or raise to cancel."""
    try:
        return _decide(build, Budget(seconds, breathe))
    except (OutOfBudget, DDMemoryError, RecursionError) as error:
        cause = error if isinstance(error, OutOfBudget) else "the game has too many states to hold"
        return Verdict(None, f"Undecided: the search ran out of its budget, as {cause}.", gave_up=True)


def _decide(build: Build, budget: Budget) -> Verdict:
    graph = MoveGraph(Cast(build, budget), budget)
    search, scripts = Search(graph, budget), script_doubts(graph)
    planner = Planner(graph, search.moves, search.start, search.first_state, budget)
    wins = [zone for zone in search.rounds if (search.reached[zone] & search.won[zone]).satisfiable()]
    tour, traps = None, tuple(find_traps(search, planner)) if wins or not graph.has_goal else ()
    if wins:
        plan = planner.plan(search.way_to(wins[0], search.reached[wins[0]] & search.won[wins[0]])[0], planner.is_won)
        tour = None if plan is None else Narrator(graph).tour(plan, "A way to win.", to_win=True)
    stuck = "the player can get stuck" if traps else "the player cannot get stuck"
    winnable: bool | None = True if wins else None if scripts or not graph.has_goal else False
    if wins:
        reason = f"The game can be won, {'but' if traps else 'and'} {stuck}."
    elif not graph.has_goal:
        reason = f"The game has no goal; {stuck}."
    else:
        reason = "Undecided: it cannot be won without its scripts." if scripts else "The game cannot be won."
    unreached = tuple(_unreached(search))
    rounds: dict[str, int] = {}
    for (scene, _), zone in search.zones.items():
        if zone in search.rounds:
            rounds[scene] = min(search.rounds[zone], rounds.get(scene, search.rounds[zone]))
    ranks = sorted(set(rounds.values()))
    order = {scene: ranks.index(number) for scene, number in rounds.items()}
    return Verdict(winnable, reason, tour, traps, (*scripts, *other_doubts(graph)), unreached, order)


def _unreached(search: Search) -> Iterator[Unreached]:
    graph, reached = search.graph, search.beyond_the_win()
    places = {position for position, zone in search.zones.items() if reached[zone].satisfiable()}
    taken = (move for move in search.moves if move.source in places and move.deed.piece and move.deed.piece.parts.door)
    opened = {
        m.deed.piece for m in taken if (reached[search.zones[m.source]] & search.space.where(m.guard)).satisfiable()
    }
    scenes = {scene for scene, _ in places} | {graph.start.scene}
    for scene, room in graph.cast.rooms.items():
        if scene not in scenes:
            yield Unreached("scene", scene, None, f"{room.model.title} can never be reached.")
        near = {
            deed.piece for deed in graph.deeds[scene] if any((scene, part) in places for part in graph.sources[deed])
        }
        for piece in (piece for piece in room.pieces.values() if not piece.spawned):
            kind = "door" if piece.parts.door and piece.parts.door.to else "pickup" if piece.parts.pickup else None
            if kind and (piece not in near or (kind == "door" and piece not in opened)):
                fate = "can never be opened" if piece in near else "can never be reached"
                yield Unreached(kind, scene, piece.id, f"The {kind} {piece.title} in {room.model.title} {fate}.")
