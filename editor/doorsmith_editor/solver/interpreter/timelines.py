"""Timelines. A cutscene plays at once; one that leaves the player free stops at each wait, as any list does."""

from abc import abstractmethod
from collections import deque
from typing import Any, NamedTuple

from doorsmith.mechanics.base.declarations import Trigger
from doorsmith.mechanics.base.facts import EventData
from doorsmith.model.logic import actions as act
from doorsmith.model.logic.actions import MoveStep, PanStep, WaitStep
from doorsmith.model.logic.flow import TIMED, Actions, ActionStack, Frame, RunawayError, branches, reachable, takes_time
from doorsmith.model.logic.timeline import Timeline
from doorsmith.model.schema.base import PLAYER
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.interpreter.scenes import SceneChanges
from doorsmith_editor.solver.model.arrivals import GAME_OVER, Arrival
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.facts import WON, Fact, FactTable
from doorsmith_editor.solver.model.memory import Memory, require
from doorsmith_editor.solver.model.world import SolverWorld


class Place(NamedTuple):
    """The value of a timeline's fact: the action that is next."""

    frames: tuple[tuple[int, int], ...] = ((0, 0),)
    """The branch and the step at each depth."""
    event: tuple[tuple[str, Any], ...] = ()
    """For a rule that is waiting: the fields of its event that some expression reads."""


class TimelinePlayer(SceneChanges):
    def __init__(self, world: SolverWorld, facts: FactTable, memory: Memory, scene: str) -> None:
        super().__init__(world, facts, memory, scene)
        self.had_cutscene = False
        self.walked_in: frozenset[str] = frozenset()
        """The scenes in which a timeline walked the player, by a route that is not known."""
        self._timelines: deque[Fact] = deque()
        self._started: set[Fact] = set()

    @property
    def has_more_to_do(self) -> bool:
        """Whether something waits for a dialogue to end."""
        return bool(self._timelines or self.arrival or self._is_game_over)

    @abstractmethod
    def run_current(
        self, stack: ActionStack, action: act.Action, me: SolverEntity | None, event: EventData | None
    ) -> None:
        """Run an action that takes no time, and step past it or into it."""

    @abstractmethod
    def respond(self, entity: SolverEntity, trigger: Trigger) -> None: ...

    def run(self, actions: Actions, me: SolverEntity | None, event: EventData | None = None) -> None:
        if all(map(self.facts.is_cosmetic, actions)):
            return
        cursor = self._cursor_of(actions, me) if takes_time(actions, self.world.game.routines) else None
        if cursor is None or self.memory.read(cursor) is None:
            self._run_list(self._stack(actions, Place()), me, event, cursor)
        elif me and me.spawned:
            text = f"the solver has no model of several of {me.title} waiting at once"
            self.assume(self.scene.assume(text, self._if_here(me), Chance.UNMODELLED))

    def settle(self) -> None:
        """Go on until no move is pending, and no timeline can go on without the player."""
        self._travel()
        while self._timelines:
            if self.memory.read(cursor := self._timelines.popleft()) is not None:  # or its scene was reset
                self._play(cursor, Place())
            self._travel()
        if self._is_game_over:
            self.end_tick()
            self.arrival = self.arrival if self.memory.writes.get(WON) else GAME_OVER

    def start_timeline(self, name: str, me: SolverEntity | None) -> None:
        home = self.scene.id if name in self.scene.model.timelines else ""
        cursor = ("timeline", home, name, me.id if me else "")
        if (home or name in self.world.game.timelines) and self.memory.read(cursor) is None:
            self.memory.write(cursor, Place())
            if cursor not in self._started:  # one that starts itself again goes on as an action of its own
                self._started.add(cursor)
                self._timelines.append(cursor)

    def resume_timeline(self, cursor: Fact) -> None:
        place = self.memory.read(cursor)
        require(place is not None and (not cursor[2] or self._has_its_owner(cursor)))
        actions = self._timeline(cursor).steps if cursor[2] else self.facts.waiting_lists[cursor[4]].actions
        stack = self._stack(actions, place)
        step = stack.current()
        self.steps.append(f"wait {round(_seconds(step) * 60) + 2}")
        if cursor[2]:
            self._started.add(cursor)
            self._play(cursor, place, has_waited=True)
        else:
            if self._walks_into_a_door(step, me := self._self_of(cursor)):
                return
            self._end_move(step, me)
            stack.advance()
            self._run_list(stack, me, dict(place.event), cursor)

    def _cursor_of(self, actions: Actions, me: SolverEntity | None) -> Fact:
        key = self.facts.waiting_keys[id(actions)]
        owner = self.facts.waiting_lists[key].owner
        follows_the_player = owner is self.world.game or (owner is self.world.player and me is self.world.player_entity)
        return "timeline", "" if follows_the_player else self.scene.id, "", me.id if me else "", key

    def _self_of(self, cursor: Fact) -> SolverEntity | None:
        return self.world.player_entity if cursor[3] == PLAYER else self.scene.entities.get(cursor[3])

    def _stack(self, actions: Actions, place: Place) -> ActionStack:
        routines = self.world.game.routines
        frames = [Frame(actions, place.frames[0][1])]
        for branch, step in place.frames[1:]:
            frames.append(Frame(branches(frames[-1].actions[frames[-1].step], routines)[branch], step, branch))
        return ActionStack(frames, routines)

    def _run_list(
        self, stack: ActionStack, me: SolverEntity | None, event: EventData | None, cursor: Fact | None
    ) -> None:
        """Up to its end or its next wait. `cursor` is None for a list that has no wait."""
        has_ended = False
        try:
            while action := stack.current():
                if cursor and isinstance(action, TIMED):
                    self._begin_move(action, me)
                    heard = tuple(sorted(each for each in (event or {}).items() if each[0] in self.facts.event_fields))
                    self.memory.write(cursor, _place(stack)._replace(event=heard))
                    return
                has_ended = self._end_before(stack, action, cursor)
                if self.facts.can_skip(action):
                    stack.advance()
                else:
                    self.run_current(stack, action, me, event)
        except RunawayError as error:
            self.assume(Assumption(str(error), self.scene.id, chance=Chance.UNMODELLED))
        if cursor and not has_ended:
            self.memory.write(cursor, None)

    def _end_before(self, stack: ActionStack, action: act.Action, cursor: Fact | None) -> bool:
        """A list has ended before its last action, which can start it again. Gives whether this is that one."""
        if cursor is None or not stack.is_last or branches(action, self.world.game.routines):
            return False
        self.memory.write(cursor, None)
        return True

    def _timeline(self, cursor: Fact) -> Timeline:
        _, home, name, _ = cursor
        return (self.world.scenes[home].model if home else self.world.game).timelines[name]

    def _has_its_owner(self, cursor: Fact) -> bool:
        owner = self._timeline(cursor).owner
        me = self.scene.entities.get(cursor[3])
        return owner in (None, PLAYER) or any(map(self.is_active, self.scene.named(owner or "", me)))

    def _play(self, cursor: Fact, start: Place, has_waited: bool = False) -> None:
        """Until it ends, pauses, or waits while the player is free."""
        timeline = self._timeline(cursor)
        home = cursor[1]
        speaks = any(isinstance(each, act.SayAction) for each in reachable(timeline.steps, self.world.game.routines))
        self.had_cutscene |= timeline.holds_player or speaks
        if not has_waited:
            self.end_tick()
            self.steps += [] if timeline.holds_player else ["wait 2"]
        stack = self._stack(timeline.steps, start)
        has_ended = False
        try:
            while step := stack.current():
                self.memory.write(cursor, _place(stack))
                if self.pending:
                    self._travel()
                is_away = home not in ("", self.scene.id)
                if is_away or self.memory.read(cursor) is None or not self._has_its_owner(cursor):
                    return
                me = self._self_of(cursor)
                self._begin_move(step, me)
                if _seconds(step) or isinstance(step, act.SayAction):
                    self.end_tick()
                is_waiting = _seconds(step) and not has_waited
                has_waited = False
                if is_waiting and (not timeline.holds_player or self._is_interrupted(cursor[2], stack)):
                    return
                if self._walks_into_a_door(step, me):
                    return
                self._end_move(step, me)
                has_ended = self._end_before(stack, step, cursor)
                if isinstance(step, TIMED):
                    stack.advance()
                else:
                    self.run_current(stack, step, me, None)
        except RunawayError as error:
            self.assume(Assumption(str(error), self.scene.id, chance=Chance.UNMODELLED))
        if not has_ended:
            self.memory.write(cursor, None)
        self.emit("timeline.ended", timeline=cursor[2])

    def _is_interrupted(self, name: str, stack: ActionStack) -> bool:
        """Whether a cutscene stops here for now, so that a timer or another timeline can come between its steps."""

        def is_idle(step: act.Action) -> bool:
            return isinstance(step, MoveStep) or self.facts.is_cosmetic(step)

        if all(is_idle(step) for frame in stack.frames for step in frame.actions[frame.step :]):
            return False
        every = (*self.world.game.timelines.values(), *self.scene.model.timelines.values())
        others = (step for each in every if not each.holds_player for step in each.steps)
        is_alone = all(map(is_idle, others)) and not self.facts.waiting_lists
        if is_alone and not any(self.memory.read(("timer", t)) for t in self.facts.timers):
            return False
        between = self.scene.assume(
            f"something may happen between the steps of the cutscene {name!r}", None, Chance.UNLIKELY
        )
        return bool(self.memory.choose([None, between]))

    def _begin_move(self, step: act.Action, me: SolverEntity | None) -> None:
        for mover in (movers := self.scene.named(step.move, me) if isinstance(step, MoveStep) else []):
            if len(movers) == 1 or self.exists(mover):
                self.write("moved", mover)
                return

    def _walks_into_a_door(self, step: act.Action | None, me: SolverEntity | None) -> bool:
        """The route is not known, so it may lead over any touch door. The timeline then stays at this step."""
        if not (isinstance(step, MoveStep) and self._is_player(step.move, me) and (doors := self.scene.touch_doors)):
            return False
        text = "a timeline walks the player, who may touch {} on the way"
        doubts = (self.scene.assume(text.format(each.title), each, Chance.UNLIKELY) for each in doors)
        if chosen := self.memory.choose([None, *doubts]):
            require(self.is_active(doors[chosen - 1]))
            self.respond(doors[chosen - 1], "touch")
            require(self.pending)
        return bool(chosen)

    def _end_move(self, step: act.Action | None, me: SolverEntity | None) -> None:
        if isinstance(step, MoveStep) and self._is_player(step.move, me) and (target := self._target(step.to, me)):
            self.walked_in |= {self.scene.id}
            self.place_player(target)
            if self.scene.model.movement == "platformer":  # they walk on whatever floor they are on
                self.arrival = Arrival(self.scene.id, ())


def _place(stack: ActionStack) -> Place:
    return Place(tuple((frame.branch, frame.step) for frame in stack.frames))


def _seconds(step: act.Action | None) -> float:
    """Roughly how long a step takes."""
    match step:
        case WaitStep():
            return step.wait
        case PanStep():
            return step.seconds
        case MoveStep():
            return 5
    return 0
