"""Writing a plan as a tour. It goes through the actions again with every fact, since any may change what is said."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from doorsmith.physics.box import Point
from doorsmith_editor.solver.actions import interactions
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.arrivals import Arrival, OpenPage
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.facts import Fact
from doorsmith_editor.solver.model.memory import Impossible, Memory, UnmadeChoice
from doorsmith_editor.solver.report.push_writer import PushWriter
from doorsmith_editor.solver.search.moves import Move, is_dying
from doorsmith_editor.solver.search.search import Search

_WALKING_VERBS = ("use", "goto", "harvest", "fight", "push", "die")
_SIT_THROUGH_CUTSCENES = "goto @player"
_MOST_WAYS_TRIED = 2000


class TourLine(NamedTuple):
    text: str
    move: int
    """The index in the plan of the move that it carries out."""
    noted: str | None = None
    """For a step of a designer's passage: the place to which that leads."""

    @property
    def is_arrival(self) -> bool:
        """Whether it is the check that follows a change of scene."""
        return self.text.startswith("expect scene()")


class Unplayable(Exception):
    """The bot has no step for a move."""

    def __init__(self, move: int) -> None:
        self.move = move


def write_tour(search: Search, plan: Sequence[Move]) -> list[TourLine]:
    """Raises `Unplayable`."""
    return _Writer(search).lines(plan)


def _step_to(point: Point) -> str:
    return "goto {:g},{:g}".format(*point)


def _is_walk(plan: Sequence[Move], index: int) -> bool:
    return index < len(plan) and plan[index].action.kind == "walk"


class _Writer:
    def __init__(self, search: Search) -> None:
        self._graph = search.graph
        self._relevant = set(search.first_state)
        self._pushes = PushWriter(search.graph)
        self._here: Point | None = None
        self._state: dict[Fact, Any] = {}

    def lines(self, plan: Sequence[Move]) -> list[TourLine]:
        lines: list[TourLine] = []
        scene = self._graph.start.scene
        has_walked = False
        for index, move in enumerate(map(self._as_proven, plan)):
            action = move.action
            if is_dying(move.target):  # the next move is the death itself
                lines += [TourLine(self._step_into(*move.source), index)] * has_walked
                has_walked = False
                continue
            avoided = self._to_avoid(move, action.entity, *action.sets_off)
            for stop in self._stops_before(move):
                lines += [TourLine(each, index) for each in (*self._to_avoid(move), _step_to(stop))]
            game = self._carry_out(move)
            if game is None or action.steps is None:
                raise Unplayable(index)
            if (pushes := self._pushes.steps_for(move, game.memory.resets)) is None:
                raise Unplayable(index)
            lines += [TourLine(each, index) for push in pushes for each in (*avoided, push)]
            has_walked &= not pushes
            is_idle = action.kind in ("walk", "landing") and not (
                move.writes or move.adds or game.arrival or game.steps
            )
            goes_on = not (action.steps or game.arrival or game.steps or game.had_cutscene) and _is_walk(
                plan, index + 1
            )
            if is_idle or (action.kind == "walk" and goes_on):
                has_walked |= action.kind == "walk"
                if move.route and move.route.stops:
                    lines += [TourLine(each, index) for each in (*avoided, _step_to(move.route.end))]
                continue
            steps = [*action.steps, *game.steps]
            if action.kind == "walk" and not action.steps:
                steps.insert(0, self._step_into(move.source[0], self._walked_to(move)))
            elif has_walked and self._depends_on_the_side(move):
                steps.insert(0, self._step_into(*move.source))
            if game.had_cutscene and not (steps and steps[-1].startswith((*_WALKING_VERBS, "choose"))):
                steps.append(_SIT_THROUGH_CUTSCENES)
            for number, step in enumerate(steps):
                noted = action.destination if number else None
                lines += [TourLine(each, index) for each in avoided if step.startswith(_WALKING_VERBS) and not noted]
                lines.append(TourLine(step, index, noted))
            if move.target[0] not in (scene, ""):
                lines.append(TourLine(f"expect scene() == {move.target[0]!r}", index))
            if move.route and action.kind != "walk":
                lines.append(TourLine(_step_to(move.route.end), index))
            scene = move.target[0]
            has_walked = False
        if has_walked:
            steps = [*self._to_avoid(plan[-1], plan[-1].action.entity), self._step_into(*plan[-1].target)]
            lines += [TourLine(step, len(plan) - 1) for step in steps]
        return lines

    def _as_proven(self, move: Move) -> Move:
        if not (move.action.kind == "walk" and move.route and move.source[0] == move.target[0]):
            return move
        divided = self._graph.scene_regions[move.source[0]]
        route = divided.proven_route(move.source[1], move.target[1], move.action.abilities)
        return move._replace(route=route) if route else move

    def _stops_before(self, move: Move) -> list[Point]:
        """It also notes where the move leaves the player."""
        here, route, entity = self._here, move.route, move.action.entity
        there = (route and route.start) or (entity.box[:2] if entity and move.action.reach else None)
        is_same_place = move.source == move.target or not self._graph.pages.keys().isdisjoint(move[:2])
        self._here = route.end if route else (there or here) if is_same_place else None
        if here is None or there is None:
            return []
        jumps_off = bool(route and route.stops and move.action.kind == "walk")
        return self._graph.scene_regions[move.source[0]].stops_between(here, move.source[1], there, jumps_off)

    def _walked_to(self, move: Move) -> int:
        """The region that a walk enters, even if that sends the player on."""
        walks = self._graph.scene_regions[move.source[0]].walks
        targets = [each.target for each in walks if each.source == move.source[1] and each.action is move.action]
        return move.target[1] if move.source[0] == move.target[0] and move.target[1] in targets else targets[0]

    def _depends_on_the_side(self, move: Move) -> bool:
        """Whether the bot, left to itself, might do it from another region than the plan has."""
        divided = self._graph.scene_regions[move.source[0]]
        if move.action.reach is None:
            return move.action.kind not in ("walk", "landing", "answer") and move.action.point is None
        return divided.has_two_sides(move.action)

    def _step_into(self, scene: str, region: int) -> str:
        return _step_to(self._pushes.point_in(scene, abs(region)))

    def _carry_out(self, move: Move) -> RuleInterpreter | None:
        """With the choices that have the planned outcome."""
        chosen = None
        for game in self._every_way(move.action):
            chosen = chosen or game
            if self._goes_as_planned(move, game):
                chosen = game
                break
        if chosen:
            self._state = self._after(chosen.memory)
        return chosen

    def _after(self, memory: Memory) -> dict[Fact, Any]:
        kept = (
            each
            for each in self._state.items()
            if not (self._graph.facts.is_reset_with_its_scene(each[0]) and each[0][1] in memory.resets)
        )
        return dict(kept) | memory.writes

    def _goes_as_planned(self, move: Move, game: RuleInterpreter) -> bool:
        facts = self._graph.facts
        writes = game.memory.writes
        after = self._after(game.memory)
        changed = {fact for fact in self._relevant & writes.keys() if writes[fact] != self._value(fact)}
        return (
            all(facts.capped(fact, after.get(fact, facts.first(fact))) == value for fact, value in move.writes)
            and all(fact in writes for fact, _ in move.adds)
            and changed <= {fact for fact, _ in move.writes | move.adds | move.guard}
            and (game.arrival.scene if isinstance(game.arrival, Arrival) else move.source[0]) == move.target[0]
            and (game.arrival if isinstance(game.arrival, OpenPage) else None) == self._graph.pages.get(move.target)
        )

    def _every_way(self, action: PlayerAction) -> Iterator[RuleInterpreter]:
        """The shortest talk first."""
        graph = self._graph
        waiting = [tuple[int, ...]()]
        for choices in waiting:
            memory = Memory(graph.facts, self._state, choices, whole=True)
            game = RuleInterpreter(graph.world, graph.facts, memory, action.scene)
            try:
                action.run(game)
                game.settle()
            except UnmadeChoice as unmade:
                if len(waiting) < _MOST_WAYS_TRIED:
                    waiting += [(*choices, option) for option in range(len(unmade.options))]
            except Impossible:
                continue
            else:
                yield game

    def _to_avoid(self, move: Move, *wanted: SolverEntity | None) -> list[str]:
        """What the bot might brush on its way, and so do what the plan does not."""
        scene = move.action.scene
        names = []
        for kind, entity, _ in self._graph.scene_regions[scene].areas:
            if kind == "touch" and entity not in wanted and not entity.parts.door:  # it avoids doors anyway
                trial = PlayerAction("touch", scene, partial(interactions.touch_and_leave, entity), ())
                if any(map(self._changes_anything, self._every_way(trial))):
                    names.append(f"avoid {entity.tour_name}")
        return names

    def _changes_anything(self, game: RuleInterpreter) -> bool:
        writes = ((fact, value) for fact, value in game.memory.writes.items() if fact[0] != "inside")
        return game.arrival is not None or any(value != self._value(fact) for fact, value in writes)

    def _value(self, fact: Fact) -> Any:
        return self._state.get(fact, self._graph.facts.first(fact))
