"""The moves that lead from hope to none, each with a sentence and a tour."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from doorsmith_editor.analysis.solver.moves import Move, MoveGraph, Position
from doorsmith_editor.analysis.solver.narration import Narrator
from doorsmith_editor.analysis.solver.plans import Planner, State, done
from doorsmith_editor.analysis.solver.search import Search, Sets

MOST_TRAPS = 20
_VERBS = {
    "use": "Using",
    "touch": "Touching",
    "walk": "Walking into",
    "fight": "Killing",
    "strike": "Striking",
    "harvest": "Harvesting",
}
_WITH_NO_PIECE = {
    "timer": "Letting the timer run out",
    "puzzle": "Pushing the blocks onto the plates",
    "passage": "Taking the noted way",
}


@dataclass(frozen=True)
class Trap:
    scene: str
    """Where its tour ends."""
    message: str
    tour: str | None
    origin: str
    entity: str | None
    """The scene and the entity of the fatal step."""


def find_traps(search: Search, planner: Planner) -> Iterator[Trap]:
    graph, space, hopeful, told = search.graph, search.space, search.hopeful(), set[object]()

    def is_lost(position: Position, state: State) -> bool:
        zone, here = search.zones[position], space.only(state)
        return (here & search.reached[zone] & ~hopeful[zone]).satisfiable()

    if is_lost(search.start, search.first_state):
        message = f"The game begins by sending the player to {graph.cast.title(search.start[0])}, with no way back."
        yield Trap(search.start[0], message, Narrator(graph).tour([], message, False), graph.start.scene, None)
    for stride in sorted(search.strides, key=lambda each: search.rounds.get(each.source, 0)):
        playing = hopeful[stride.source] & ~search.won[stride.source]
        fatal = playing & space.before(~hopeful[stride.target], stride.guard, stride.writes, stride.adds)
        if len(told) < MOST_TRAPS and stride.moves[0].deed not in told and fatal.satisfiable():
            told.add(stride.moves[0].deed)
            deeds, _ = search.way_to(stride.source, fatal)
            plan = planner.plan([*deeds, *stride.moves], is_lost)
            move, state = stride.moves[-1], search.first_state
            for move in plan or ():
                state = done(graph.facts, state, move)
            message = _sentence(graph, move, _lacking(search, hopeful, move, state) if plan else ())
            tour = Narrator(graph).tour(plan, message, to_win=False) if plan else None
            piece = move.deed.piece
            yield Trap(move.target[0], message, tour, move.source[0], piece.id if piece and not piece.spawned else None)


def _lacking(search: Search, hopeful: Sets, move: Move, state: State) -> Sequence[str]:
    """The items and latches that every hopeful player there has, and this one has not."""
    states, facts = hopeful[search.zones[move.target]], search.graph.facts
    wanted = [
        fact
        for fact, value in state.items()
        if fact[0] in ("item", "latch") and not value and not facts.first(fact) and states.satisfiable()
        if not (states & search.space.where(frozenset([(fact, value)]))).satisfiable()
    ]
    items = [f"the {search.graph.cast.game.item_title(name)}" for kind, name in wanted if kind == "item"]
    return items or [f"the latch {name!r}" for _, name in wanted if ":" not in name]


def _sentence(graph: MoveGraph, move: Move, lacking: Sequence[str]) -> str:
    without = f" without {' and '.join(lacking[:2])}" if lacking and not _spent(move) else ""
    hope = "to win" if graph.has_goal else f"back to {graph.cast.title(graph.start.scene)}"
    return f"{_doing(graph, move)}{without} leaves no way {hope}."


def _doing(graph: MoveGraph, move: Move) -> str:
    cast, deed, piece = graph.cast, move.deed, move.deed.piece
    here, there = cast.title(move.source[0]), cast.title(move.target[0])
    if piece is None and deed.kind == "walk":
        x, y = graph.floors[move.target[0]].point_in(move.target[1])
        return f"Going to ({x:g}, {y:g}) in {here}"
    if piece is None or deed.kind == "puzzle":
        return f"{_WITH_NO_PIECE[deed.kind]} in {here}"
    if spent := _spent(move):
        return f"Spending the {cast.game.item_title(spent)} on {piece.title} in {here}"
    if piece.parts.door:
        return f"Going through {piece.title} " + (f"in {here}" if here == there else f"from {here} to {there}")
    verb = "Taking" if piece.parts.pickup else "Talking to" if piece.parts.dialogue else _VERBS[deed.kind]
    return f"{verb} {piece.title} in {here}"


def _spent(move: Move) -> str | None:
    before = dict(move.guard)
    spent = [fact[1] for fact, amount in move.adds if fact[0] == "item" and amount < 0]
    spent += [fact[1] for fact, value in move.writes if fact[0] == "item" and value < before.get(fact, value)]
    return min(spent, default=None)
