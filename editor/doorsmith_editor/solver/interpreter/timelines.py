"""Timelines. A cutscene plays at once; one that leaves the player free stops at each wait."""

from collections import deque
from collections.abc import Sequence

from doorsmith.model.logic import actions as act
from doorsmith.model.logic.timeline import MoveStep, PanStep, Step, Timeline, WaitStep
from doorsmith.model.schema.base import PLAYER
from doorsmith_editor.solver.assumptions import Chance
from doorsmith_editor.solver.interpreter.scenes import SceneChanges
from doorsmith_editor.solver.model.arrivals import GAME_OVER, Arrival
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.facts import WON, Fact, FactTable
from doorsmith_editor.solver.model.memory import Memory, require
from doorsmith_editor.solver.model.world import SolverWorld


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

    def settle(self) -> None:
        """Go on until no move is pending, and no timeline can go on without the player."""
        self._travel()
        while self._timelines:
            if self.memory.read(cursor := self._timelines.popleft()) is not None:  # or its scene was reset
                self._play(cursor, 0)
            self._travel()
        if self._is_game_over:
            self.end_tick()
            self.arrival = self.arrival if self.memory.writes.get(WON) else GAME_OVER

    def start_timeline(self, name: str, me: SolverEntity | None) -> None:
        home = self.scene.id if name in self.scene.model.timelines else ""
        cursor = ("timeline", home, name, me.id if me else "")
        if (home or name in self.world.game.timelines) and self.memory.read(cursor) is None:
            self.memory.write(cursor, 0)
            if cursor not in self._started:  # one that starts itself again goes on as an action of its own
                self._started.add(cursor)
                self._timelines.append(cursor)

    def resume_timeline(self, cursor: Fact) -> None:
        index = self.memory.read(cursor)
        require(index is not None and self._has_its_owner(cursor))
        step = self._timeline(cursor).steps[index : index + 1]
        self.steps.append(f"wait {round(sum(map(_seconds, step)) * 60) + 2}")
        self._started.add(cursor)
        self._play(cursor, index, has_waited=True)

    def _timeline(self, cursor: Fact) -> Timeline:
        _, home, name, _ = cursor
        return (self.world.scenes[home].model if home else self.world.game).timelines[name]

    def _has_its_owner(self, cursor: Fact) -> bool:
        owner = self._timeline(cursor).owner
        me = self.scene.entities.get(cursor[3])
        return owner in (None, PLAYER) or any(map(self.is_active, self.scene.named(owner or "", me)))

    def _play(self, cursor: Fact, start: int, has_waited: bool = False) -> None:
        """Until it ends, pauses, or waits while the player is free. The cursor holds the step that is next."""
        timeline = self._timeline(cursor)
        home = cursor[1]
        self.had_cutscene |= timeline.holds_player or any(isinstance(step, act.SayAction) for step in timeline.steps)
        if not has_waited:
            self.end_tick()
            self.steps += [] if timeline.holds_player else ["wait 2"]
        for index, step in enumerate(timeline.steps[start:], start):
            self.memory.write(cursor, index)
            if self.pending:
                self._travel()
            if home not in ("", self.scene.id) or self.memory.read(cursor) is None or not self._has_its_owner(cursor):
                return
            me = self.world.player_entity if cursor[3] == PLAYER else self.scene.entities.get(cursor[3])
            if isinstance(step, MoveStep):
                self._begin_move(step, me)
            if _seconds(step) or isinstance(step, act.SayAction):
                self.end_tick()
            is_waiting = _seconds(step) and not (has_waited and index == start)
            if is_waiting and (not timeline.holds_player or self._is_interrupted(cursor[2], timeline.steps[index:])):
                return
            if isinstance(step, MoveStep) and self._is_player(step.move, me) and (target := self._target(step.to, me)):
                self.walked_in |= {self.scene.id}
                self.place_player(target)
                if self.scene.model.movement == "platformer":  # they walk on whatever floor they are on
                    self.arrival = Arrival(self.scene.id, ())
            if index == len(timeline.steps) - 1:
                self.memory.write(cursor, None)  # it has ended before its last action, which can start it again
            self.run([step], me)
        if not timeline.steps:
            self.memory.write(cursor, None)
        self.emit("timeline.ended", timeline=cursor[2])

    def _is_interrupted(self, name: str, steps_left: Sequence[Step]) -> bool:
        """Whether a cutscene stops here for now, so that a timer or another timeline can come between its steps."""
        if all(map(self.facts.is_cosmetic, steps_left)):
            return False
        every = (*self.world.game.timelines.values(), *self.scene.model.timelines.values())
        others = (step for each in every if not each.holds_player for step in each.steps)
        if all(map(self.facts.is_cosmetic, others)) and not any(
            self.memory.read(("timer", t)) for t in self.facts.timers
        ):
            return False
        between = self.scene.assume(
            f"something may happen between the steps of the cutscene {name!r}", None, Chance.UNLIKELY
        )
        return bool(self.memory.choose([None, between]))

    def _begin_move(self, step: MoveStep, me: SolverEntity | None) -> None:
        for mover in (movers := self.scene.named(step.move, me)):
            if len(movers) == 1 or self.exists(mover):
                self.write("moved", mover)
                return


def _seconds(step: Step) -> float:
    """Roughly how long a step takes."""
    match step:
        case WaitStep():
            return step.wait
        case PanStep():
            return step.seconds
        case MoveStep():
            return 5
    return 0
