"""Events, the rules that hear them, and work that waits for the end of a tick."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from typing import Any

from doorsmith.mechanics.base.facts import EventData
from doorsmith.mechanics.story.rules import once_latch
from doorsmith.model.logic.flow import Actions
from doorsmith.model.logic.rules import Rule
from doorsmith.model.schema.base import PLAYER
from doorsmith.scenes.state import SceneChange
from doorsmith_editor.solver.assumptions import Assumption, Chance, worse
from doorsmith_editor.solver.interpreter.state import StateReader
from doorsmith_editor.solver.model.arrivals import Arrival, OpenPage
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.facts import WON, FactTable
from doorsmith_editor.solver.model.memory import Memory
from doorsmith_editor.solver.model.world import SolverWorld

_MOST_EVENTS = 100


class EventRunner(StateReader, ABC):
    def __init__(self, world: SolverWorld, facts: FactTable, memory: Memory, scene: str) -> None:
        super().__init__(world, facts, memory, scene)
        self.pending: SceneChange | None = None
        self.arrival: Arrival | OpenPage | None = None
        self.assumption: Assumption | None = None
        self.steps: list[str] = []
        """What a tour must do once the action is begun: the answers to give, and the time to let pass."""
        self._events: deque[tuple[EventData, list[tuple[Rule, str, SolverEntity | None]]]] = deque()
        self._deferred: deque[Callable[[], object]] = deque()
        self._is_dispatching = False
        self._events_heard = 0
        self._is_game_over = False

    @abstractmethod
    def run(self, actions: Actions, me: SolverEntity | None, event: EventData | None = None) -> None: ...

    def assume(self, assumption: Assumption | None) -> None:
        self.assumption = worse(self.assumption, assumption)

    def emit(
        self, name: str, subject: SolverEntity | None = None, heard_in: SolverScene | None = None, **data: Any
    ) -> None:
        scene = heard_in or self.scene
        player = self.world.player_entity
        is_heard = name in scene.listened_events
        lists = [(self.world.game.rules, "", subject), (scene.model.rules, scene.id, subject)] if is_heard else []
        if subject:
            data |= {"entity": subject.id, "archetype": subject.archetype}
        for owner in [subject] if subject else () if name == "scene.left" else (player, *scene.listeners):
            own = owner.parts.rules or ()
            if any(rule.on == name for rule in own) and (subject or owner is player or self.is_active(owner)):
                lists.append((own, PLAYER if owner is player else f"{scene.id}/{owner.id}", owner))
        if not lists:
            return
        rules = [(rule, home, me) for rules, home, me in lists for rule in rules if rule.on == name]
        self._events.append((data, [listed for listed in rules if self.facts.matters(listed[0])]))
        if not self._is_dispatching:
            self._dispatch()

    def announce(self, entity: SolverEntity, name: str, **data: Any) -> None:
        self.emit(name, entity, **data)

    def defer(self, entity: SolverEntity, work: Callable[[], object]) -> None:
        self._deferred.append(lambda: self.exists(entity) and work())

    def win(self) -> None:
        is_heard = "game.won" in self.scene.listened_events or self.scene.listeners or self.world.player.rules
        is_new = is_heard and not self.memory.read(WON)
        self.memory.write(WON, True)
        if is_new:
            self.emit("game.won")

    def end_tick(self) -> None:
        """For an action that goes on afterwards. The goal may be met for just this moment."""
        self._flush()
        goal = self.world.game.goal
        if goal and (self.memory.writes or self.memory.adds) and WON not in self.memory.writes and self.holds(goal):
            self.win()

    def _flush(self) -> None:
        while self._deferred:
            self._deferred.popleft()()

    def _dispatch(self) -> None:
        self._is_dispatching = True
        while self._events:
            data, rules = self._events.popleft()
            self._events_heard += bool(rules)
            if self._events_heard > _MOST_EVENTS:
                self.assume(self.scene.assume("rules set each other off again and again", None, Chance.UNMODELLED))
                continue
            for rule, home, me in rules:
                spent = ("latch", once_latch(home, rule)) if rule.once else None
                if not (spent and self.memory.read(spent)) and self.holds(rule.where, me, data):
                    if spent:
                        self.memory.write(spent, True)
                    self.run(rule.do, me, data)
        self._is_dispatching = False
