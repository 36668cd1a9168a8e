"""The game as a graph: positions, and moves between them that test and change only the facts that matter."""

from collections.abc import Iterable
from dataclasses import dataclass

from doorsmith_editor.analysis.solver import deeds
from doorsmith_editor.analysis.solver.budget import Budget
from doorsmith_editor.analysis.solver.cast import Cast, Piece, Room
from doorsmith_editor.analysis.solver.deeds import Deed
from doorsmith_editor.analysis.solver.facts import WON, Fact, Facts
from doorsmith_editor.analysis.solver.floor import Floor
from doorsmith_editor.analysis.solver.machine import Arrival, Machine
from doorsmith_editor.analysis.solver.memory import Impossible
from doorsmith_editor.analysis.solver.outcomes import Fork, Leaf, Lens, Outcome, Pairs, Tree, nodes, try_out
from doorsmith_editor.analysis.solver.puzzles import PUZZLE, puzzles_in

Position = tuple[str, int]
"""A scene, and a part of its floor."""


@dataclass(frozen=True)
class Move:
    source: Position
    target: Position
    deed: Deed
    guard: Pairs
    writes: Pairs
    adds: Pairs


class MoveGraph:
    """A fact matters if the goal, a way through, or a change of a fact that matters depends on it."""

    def __init__(self, cast: Cast, budget: Budget) -> None:
        self.cast, self.facts, self._budget = cast, Facts(cast), budget
        self.floors: dict[str, Floor] = {}
        self.sources: dict[Deed, set[int]] = {}
        self.barriers: dict[str, list[Piece]] = {}
        """What does something that matters when it is walked into."""
        self._walks: dict[str, dict[tuple[int, int], Deed]] = {}
        self._arrivals: dict[Arrival, Position] = {}
        self._trees: dict[Deed, Tree] = {}
        self._changeable: set[Fact] = set()
        self._lens, timers, first = Lens(self.facts, self._changeable), deeds.timers_of(cast), next(iter(cast.rooms))
        self.start = Deed("start", first, Machine.begin_game, ())
        self.deeds: dict[str, list[Deed]] = {}
        for scene, room in cast.rooms.items():
            budget.check()
            self.deeds[scene] = [*deeds.deeds_in(cast, room, timers), *puzzles_in(cast, room, budget)]
        self._goals = {scene: Deed("goal", scene, _reach_goal, ()) for scene in cast.rooms}
        self._try([self.start, *(deed for listed in self.deeds.values() for deed in listed), *self._goals.values()])
        self._settle()

    @property
    def tracked(self) -> list[Fact]:
        return list(self._lens.tracked)

    @property
    def has_goal(self) -> bool:
        return self.cast.game.goal is not None or WON in self._changeable

    def is_read(self, fact: Fact) -> bool:
        return any(
            isinstance(node, Fork) and node.fact == fact for tree in self._trees.values() for node in nodes(tree)
        )

    def deeds_and_walks(self, scene: str) -> list[Deed]:
        return [*self.deeds[scene], *dict.fromkeys(self._walks[scene].values()), self._goals[scene]]

    def outcomes(self, deed: Deed) -> list[Outcome]:
        self._budget.check()
        return self._lens.outcomes(self._trees[deed], idle_too=deed.kind in ("walk", "goal", "start"))

    def goal(self, scene: str) -> list[Pairs]:
        """The game is won in this scene when any of these holds."""
        return [outcome.guard for outcome in self.outcomes(self._goals[scene])]

    def first_move(self) -> Move:
        first = {(fact, self.facts.capped(fact, self.facts.first(fact))) for fact in self.tracked}
        nowhere = (self.start.scene, 0)
        opening = [
            self._move(nowhere, nowhere, self.start, each) for each in self.outcomes(self.start) if each.guard <= first
        ]
        return opening[0] if opening else Move(nowhere, nowhere, self.start, frozenset(), frozenset(), frozenset())

    def moves(self) -> list[Move]:
        ways = [
            (deed, part, part)
            for listed in self.deeds.values()
            for deed in listed
            for part in sorted(self.sources[deed])
        ]
        ways += [(deed, *pair) for walks in self._walks.values() for pair, deed in sorted(walks.items())]
        outcomes = {deed: self.outcomes(deed) for deed in {deed: None for deed, _, _ in ways}}
        return [
            self._move((deed.scene, one), (deed.scene, other), deed, outcome)
            for deed, one, other in ways
            for outcome in outcomes[deed]
        ]

    def assumed(self, deed: Deed) -> list[str]:
        """What is taken for granted where a deed matters."""
        outcomes = self.outcomes(deed)
        return [
            *filter(None, [deed.assumes] if outcomes else []),
            *(note for each in outcomes for note in each.assumed),
        ]

    def _move(self, source: Position, target: Position, deed: Deed, outcome: Outcome) -> Move:
        self._budget.check()
        if arrival := outcome.arrival:
            if arrival not in self._arrivals:
                self._arrivals[arrival] = arrival[0], self.floors[arrival[0]].arrival(arrival[1])
            target = self._arrivals[arrival]
        return Move(source, target, deed, outcome.guard, outcome.writes - outcome.guard, outcome.adds)

    def _try(self, new: Iterable[Deed]) -> None:
        waiting = list(new)
        while waiting:
            for deed in waiting:
                self._trees[deed] = tree = try_out(self.cast, self.facts, deed.scene, deed.run, self._budget)
                for leaf in (node for node in nodes(tree) if isinstance(node, Leaf)):
                    self._changeable.update(leaf.writes, leaf.adds)
            # A variable may have been given a value that those tried earlier never saw.
            has_variables = any(fact[0] == "variable" for fact in self._changeable)
            waiting = [deed for deed, tree in self._trees.items() if has_variables and self._is_stale(tree)]

    def _is_stale(self, tree: Tree) -> bool:
        forks = (node for node in nodes(tree) if isinstance(node, Fork))
        return any(fork.fact and len(fork.branches) < len(self.facts.values(fork.fact)) for fork in forks)

    def _settle(self) -> None:
        """What matters depends on what is in the way, and the other way round, so both are worked out in turn."""
        known = -1
        while known < len(self._lens.tracked):
            known = len(self._lens.tracked)
            for scene, room in self.cast.rooms.items():
                self._budget.check()
                barriers = [
                    deed.piece
                    for deed in self.deeds[scene]
                    if deed.kind == "touch" and deed.piece and self.outcomes(deed)
                ]
                if barriers != self.barriers.get(scene):
                    self.barriers[scene] = barriers
                    self._survey(room)
                for deed in self.deeds_and_walks(scene):
                    self._lens.track_guards(self.outcomes(deed))
            self._lens.track_guards(self.outcomes(self.start))

    def _survey(self, room: Room) -> None:
        scene = room.model.id
        solids = [piece for piece in room.pieces.values() if self._can_block(piece)]
        changing = [piece for piece in solids if self._comes_and_goes(piece)]
        fixed = [piece for piece in solids if not self._comes_and_goes(piece) and piece.active and not piece.spawned]
        barriers = [piece for piece in self.barriers[scene] if piece not in fixed]
        self.floors[scene] = floor = Floor(self.cast, room, fixed, list(dict.fromkeys(changing + barriers)))
        floor.drop_idle_parts([self._sources(floor, deed) for deed in self.deeds[scene] if deed.piece])
        self.sources |= {deed: self._sources(floor, deed) for deed in self.deeds[scene]}
        walks: dict[frozenset[Piece], Deed] = {}
        self._walks[scene], order = {}, list(room.pieces.values()).index
        for one, other in floor.borders:
            if (entered := floor.covers[other] - floor.covers[one]) not in walks:
                pieces = sorted(entered, key=order)
                walks[entered] = _walk(
                    scene, [each for each in pieces if each in changing], [each for each in pieces if each in barriers]
                )
            self._walks[scene][one, other] = walks[entered]
        self._try(walks.values())

    def _sources(self, floor: Floor, deed: Deed) -> set[int]:
        if deed.piece:
            return floor.near(deed.piece, touching=deed.kind == "touch")
        return {floor.arrival(deed.point)} if deed.point else set(floor.covers)

    def _can_block(self, piece: Piece) -> bool:
        body, mine, follow = piece.parts.body, self.cast.player.body, piece.parts.follow
        if body is None or body.trigger or _roams(piece):
            return False
        heeded = mine is None or (mine.solid and (mine.mask is None or body.layer in mine.mask))
        return heeded and (body.solid or bool(follow and follow.solid != "as its body"))

    def _comes_and_goes(self, piece: Piece) -> bool:
        if piece.parts.follow or piece.parts.pushable or (piece.parent and self._comes_and_goes(piece.parent)):
            return True
        return any((kind, piece.scene, piece.id) in self._changeable for kind in ("gone", "off", "moved", "spawned"))


def _roams(piece: Piece) -> bool:
    return any(state.acts != "idle" for state in piece.parts.brain.states) if piece.parts.brain else False


def _walk(scene: str, solids: list[Piece], barriers: list[Piece]) -> Deed:
    """Stepping to where these pieces stand."""

    def run(machine: Machine) -> None:
        for piece in solids:
            if piece.parts.pushable and not machine.memory.read(("done", scene, PUZZLE)):
                machine.assumed.append(f"The block {piece.title} is assumed to be pushed out of the way")
                machine.is_playable = False
            elif not piece.parts.pushable and machine.blocks(piece):
                raise Impossible
        for piece in filter(machine.is_active, barriers):
            deeds.touch(piece, machine)

    steps = None if any(piece.parts.pushable for piece in solids) else ()
    return Deed("walk", scene, run, steps, next(iter(barriers), None))


def _reach_goal(machine: Machine) -> None:
    if not machine.goal_is_met():
        raise Impossible
