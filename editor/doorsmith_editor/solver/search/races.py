"""Timed gates, from above or on a grid: how far the player gets while a timer or a wait runs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.ecs.columns import Floats
from doorsmith.model.scene.tilemap import Mask
from doorsmith_editor.solver.actions.outcomes import Leaf, Outcome, nodes, try_out
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.arrivals import Arrival
from doorsmith_editor.solver.model.countdowns import Countdown, countdowns
from doorsmith_editor.solver.model.facts import Fact
from doorsmith_editor.solver.model.ground import walking_speed
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.shapes import geometry_of
from doorsmith_editor.solver.model.vitality import furthest_throw, safe_seconds, top_speed
from doorsmith_editor.solver.reachability.distances import FAR, along_the_axes, at_least, starting_at, widened
from doorsmith_editor.solver.reachability.regions import RegionGraph
from doorsmith_editor.solver.search.division import Route
from doorsmith_editor.solver.search.move_graph import MoveGraph
from doorsmith_editor.solver.search.moves import Move
from doorsmith_editor.solver.search.scene_regions import SceneRegions

_LEEWAY = 0.1
"""Seconds that a proven run has to spare, and that a refuted one is given."""
_MOST_STRETCHES = 40
_MOST_POINTS = 1_000_000


class TimedMoveGraph(MoveGraph):
    """What is too far away needs the countdown to have ended, and a run that is in time is one move.

    No other move is proven while a countdown runs, since that may end at any moment.
    """

    @cached_property
    def _all_moves(self) -> list[Move]:
        moves = super()._all_moves
        runs: list[Move] = []
        for countdown in countdowns(self.world, self.facts, self.tracked):
            starts = _starts(countdown, moves)
            for scene in dict.fromkeys(move.target[0] for move in starts):
                self._budget.check()
                divided = self.scene_regions.get(scene)
                if isinstance(divided, SceneRegions) and 0 < divided.regions.regions.size <= _MOST_POINTS:
                    race = _Race(self, scene, divided.regions, countdown, moves)
                    runs += (run for move in starts if self._is_prompt(move) for run in race.runs(move))
                    moves = race.without_what_is_too_far(starts)
        return moves + runs

    def _is_prompt(self, move: Move) -> bool:
        """Whether the player surely makes it, and is free to walk straight after it."""
        if move.assumption or move.action.automatic or move.action.steps is None or move.action.kind == "fight":
            return False
        tree = try_out(self.world, self.facts, move.action.scene, partial(_is_held_up, move.action), self._budget)
        return not any(isinstance(node, Leaf) for node in nodes(tree))


class _Stretch(NamedTuple):
    """Moves that follow each other, as one."""

    moves: tuple[Move, ...]
    guard: dict[Fact, Any]
    writes: dict[Fact, Any]
    distances: Floats


class _Race:
    def __init__(
        self, graph: MoveGraph, scene: str, regions: RegionGraph, countdown: Countdown, moves: list[Move]
    ) -> None:
        self._moves = moves
        self._graph = graph
        self._scene = graph.world.scenes[scene]
        self._regions = regions
        self._countdown = countdown
        self._running = countdown.fact, countdown.value
        self._outcomes: dict[PlayerAction, list[Outcome]] = {}

    def without_what_is_too_far(self, starts: Sequence[Move]) -> list[Move]:
        """`starts` are all the moves that start the countdown, in any scene."""
        world, scene, moves = self._graph.world, self._scene, self._moves
        seconds = self._countdown.longest + _LEEWAY
        limit = seconds * top_speed(world, scene) + (seconds // safe_seconds(world) + 1) * furthest_throw(world, scene)
        here = [move for move in moves if move.source[0] == scene.id]
        if limit >= FAR or any(move.target in self._graph.pages for move in starts):
            return moves
        origins = np.zeros_like(self._regions.lattice.free)
        for move in (move for move in starts if move.source[0] == scene.id):
            origins |= self._where(move)
        near = self._within(origins, limit)
        leaves = any(self._sets_down(move) and (self._where(move) & near).any() for move in here)
        if leaves or any(move.source[0] != scene.id or self._sets_down(move) for move in starts):
            near = self._within(origins | self._arrivals, limit)
        fact, running = self._running
        others = [value for value in self._graph.facts.values(fact) if value != running]
        kept = []
        for move in moves:
            if move.source[0] != scene.id or move.action.automatic or (self._where(move) & near).any():
                kept.append(move)
            elif fact not in dict(move.guard):
                kept += (move._replace(guard=move.guard | {(fact, value)}) for value in others)
            elif self._running not in move.guard:
                kept.append(move)
        return kept

    def runs(self, start: Move) -> Iterator[Move]:
        """The start, and a walk through what it opens, to each plain region that is surely reached in time."""
        world, regions, moves = self._graph.world, self._regions, self._moves
        is_here = start.source[0] == self._scene.id and start.source[1] in regions.areas
        if not is_here or self._sets_down(start) or geometry_of(world.build, self._scene).has_surfaces:
            return
        leeway = _LEEWAY + (1 / walking_speed(world) if self._scene.model.movement == "grid" else TICK)
        limit = (self._countdown.shortest - leeway) * walking_speed(world)
        walks = defaultdict(list)
        for move in moves:
            if move.action.kind == "walk" and not (move.assumption or move.adds or self._sets_down(move)):
                walks[move.source].append(move)
        watched = self._watched(moves)
        first = starting_at(self._where(start, surely=True) & (regions.regions == start.target[1]))
        stretches = [_Stretch((start,), dict(start.guard), dict(start.writes), first)]
        seen = {(start.target, start.guard)}
        for stretch in stretches:
            if not watched.isdisjoint([*stretch.writes, *dict(start.adds)]):
                continue
            end = stretch.moves[-1].target
            is_through = any(fact in dict(start.writes) for each in stretch.moves[1:] for fact, _ in each.guard)
            if is_through and not regions.areas[end[1]]:
                yield self._as_one_move(stretch)
                continue
            for walk in walks[end] if len(stretches) < _MOST_STRETCHES else ():
                longer = self._followed_by(stretch, walk, limit)
                if longer and (key := (walk.target, frozenset(longer.guard.items()))) not in seen:
                    seen.add(key)
                    stretches.append(longer)

    def _watched(self, moves: Sequence[Move]) -> set[Fact]:
        """The facts on which it depends whether something else happens by itself."""
        own = {move.action.automatic for move in moves if self._running in move.guard and move.action.automatic}
        guards = [each.guard for each in self._graph.threats[self._scene.id] if each.why not in own]
        here = (move for move in moves if move.source[0] == self._scene.id)
        guards += (move.guard for move in here if move.action.automatic and move.action.automatic not in own)
        return {fact for guard in guards for fact, _ in guard}

    def _followed_by(self, stretch: _Stretch, walk: Move, limit: float) -> _Stretch | None:
        known = stretch.guard | stretch.writes
        is_counted = not dict(stretch.moves[0].adds).keys().isdisjoint(dict(walk.guard | walk.writes))
        if is_counted or any(known.get(fact, value) != value for fact, value in walk.guard):
            return None
        source, target = (self._regions.regions == each[1] for each in (walk.source, walk.target))
        distances = along_the_axes(self._regions.lattice, stretch.distances, source | target, limit)
        if (distances := np.where(target, distances, FAR)).min() >= FAR:
            return None
        guard = stretch.guard | {fact: value for fact, value in walk.guard if fact not in known}
        return _Stretch((*stretch.moves, walk), guard, stretch.writes | dict(walk.writes), distances)

    def _as_one_move(self, stretch: _Stretch) -> Move:
        start, target = stretch.moves[0], stretch.moves[-1].target
        end = self._regions.point_in(target[1])
        kind = "touch" if start.action.kind == "walk" else start.action.kind
        run = partial(_one_after_another, [each.action for each in stretch.moves])
        action = PlayerAction(kind, self._scene.id, run, start.action.steps, start.action.entity, point=end)
        guard, writes = (frozenset(each.items()) for each in (stretch.guard, stretch.writes))
        return Move(start.source, target, action, guard, writes - guard, start.adds, None, Route(None, end, True))

    def _sets_down(self, move: Move) -> bool:
        """Whether it may put the player somewhere else, or open a page."""
        outcomes = self._outcomes_of(move.action)
        return move.source[0] != move.target[0] or any(each.arrival for each in outcomes)

    def _outcomes_of(self, action: PlayerAction) -> list[Outcome]:
        if action not in self._outcomes:
            self._outcomes[action] = self._graph.outcomes(action)
        return self._outcomes[action]

    def _where(self, move: Move, surely: bool = False) -> Mask:
        """The points at which the player may make it, or `surely` can."""
        regions, action = self._regions, move.action
        lattice = regions.lattice
        if action.kind == "walk" and move.target[0] == move.source[0] and not self._sets_down(move):
            source, target = (regions.points_of(each[1]) for each in (move.source, move.target))
            return widened(source) & target if surely else widened(widened(source) & target)
        if move.source[1] < 0:
            return self._arrivals
        points = regions.points_of(move.source[1]) if move.source[1] in regions.areas else lattice.free
        if action.entity and action.reach:
            reach = action.far_reach[0] if action.far_reach and not surely else action.reach
            window, close = lattice.within(action.entity.box, reach)
            within = np.zeros_like(points)
            within[window] = close
            return points & within if surely else widened(points & within)
        return points

    def _within(self, origins: Mask, limit: float) -> Mask:
        return widened(at_least(self._regions.lattice, starting_at(origins), limit) < FAR)

    @cached_property
    def _arrivals(self) -> Mask:
        lattice = self._regions.lattice
        actions = {move.action for move in self._moves if move.target[0] == self._scene.id}
        points = np.zeros_like(lattice.free)
        for arrival in {each.arrival for action in actions for each in self._outcomes_of(action)}:
            if isinstance(arrival, Arrival) and arrival.scene == self._scene.id:
                points |= not arrival.points
                for corner in (each for at in (*arrival.points, *arrival.detours) for each in lattice.around(at)):
                    points[corner] = True
        return points


def _starts(countdown: Countdown, moves: Sequence[Move]) -> list[Move]:
    """Without those that go on from a step at which the timeline never stops."""
    held = {None, False, *(value for move in moves for fact, value in move.writes if fact == countdown.fact)}
    starts = (move for move in moves if (countdown.fact, countdown.value) in move.writes)
    return [move for move in starts if dict(move.guard).get(countdown.fact) in held]


def _one_after_another(actions: Sequence[PlayerAction], game: RuleInterpreter) -> None:
    for action in actions:
        action.run(game)
        game.settle()


def _is_held_up(action: PlayerAction, game: RuleInterpreter) -> None:
    _one_after_another([action], game)
    require(game.had_cutscene or any(step.startswith("choose") for step in game.steps))
