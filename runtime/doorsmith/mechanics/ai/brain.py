"""Creatures' state machines. Each sleeps between decisions, so a tick costs only what is due in it."""

from collections.abc import Iterator

from doorsmith.ecs.columns import Columns, Slots
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.roster import EntitySet
from doorsmith.mechanics.ai.ai_movement import MOVEMENTS, THINK_TICKS, add_sway
from doorsmith.mechanics.ai.brain_memory import BRAIN_MEMORY, BrainMemory, current_state, forget_state
from doorsmith.mechanics.ai.crowds import Crowds
from doorsmith.mechanics.ai.ground_movement import is_steered, steer_creature
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.live import LiveGame, ticks_in
from doorsmith.mechanics.combat.health import health_of, most_health_of
from doorsmith.mechanics.movement.bodies import falls, walk
from doorsmith.mechanics.movement.falling import JUMP, motion_clips
from doorsmith.mechanics.story.actions import run_actions
from doorsmith.model.components.brain import Brain, State
from doorsmith.model.scene.tilemap import Mask

_FOR_EVER = 1 << 40
"""The longest sleep of a brain whose state has no changes, and no actions to repeat."""


class BrainSystem:
    """A creature's `BrainMemory` is all its state. The columns only speed it up."""

    def __init__(self, game: LiveGame) -> None:
        self._game = game
        self._context = context = game.context
        self.crowds = Crowds(context)
        self._actions_run = 0
        self._posed = EntitySet(context.world)
        """Those that may be climbing, or have a clip to show. It may hold more."""
        context.world.on_component_set(Brain, self._mirror_brain, columns_only=True)
        context.world.events.on("restored", lambda event: self._restored(event["entity"]))

    def step(self, paused: bool) -> None:
        context = self._context
        columns = self._context.world.columns
        listing = context.world.listing()
        if listing and not listing.having(Brain):
            return
        if paused:
            thinking = columns.active & (columns.wake > 0)
            columns.velocity[thinking, 0] = 0
            columns.velocity[thinking & ~(columns.falls & (context.scene.movement == "platformer")), 1] = 0
            for entity in self._posed.oldest_first():
                if (jump := JUMP.get(entity)) and jump.climbing and thinking[entity.slot]:
                    entity.velocity = (0.0, 0.0)
            return
        self.crowds.begin_tick()
        tick = context.state.tick
        if listing:
            wakes_at = columns.wakes_at
            for row in [row for row in listing.having(Brain) if 0 < wakes_at[row.slot] <= tick]:
                if columns.is_active[row.slot]:  # or an earlier one's action has switched it off
                    self._update(row.entity)
        else:
            thinking = columns.derived(_thinking)
            due = (thinking & (columns.wake[: len(thinking)] <= tick)).nonzero()[0]
            due = due[columns.order[due].argsort()]
            while len(due := self._update_until_an_action(due)):
                due = due[columns.active[due]]
        self.crowds.steer_queued()

    def poses(self) -> Iterator[tuple[Entity, tuple[str, ...], int]]:
        """The creatures that may show more than idle and walk: each, its clips best first, and its state's age."""
        for entity in self._posed.oldest_first():
            brain, memory = entity.get(Brain), BRAIN_MEMORY.get(entity)
            if brain and memory and (state := current_state(brain.states, memory)):
                is_hopping = state.acts == "hop" and "way" in memory
                clips = ("jump",) if is_hopping else motion_clips(entity) if falls(self._context, entity) else ()
                yield entity, (*filter(None, [state.clip]), *clips), self._context.state.tick - memory["since"]

    def enter(self, entity: Entity, state: State) -> None:
        """Put it in one of its states now, and run that state's actions."""
        self.rouse(entity)
        self._enter(entity, state, self._memory(entity))

    def rouse(self, entity: Entity) -> None:
        """Have it think at the next tick, since its settings have changed."""
        self._mirror_brain(entity, entity[Brain])
        if memory := BRAIN_MEMORY.get(entity):
            memory["wake"] = 0
            memory.pop("think", None)
            if (state := current_state(entity[Brain].states, memory)) and state.acts in ("idle", "wander"):
                memory.pop("until", None)
                walk(self._context, entity, 0, 0)

    def _update_until_an_action(self, due: Slots) -> Slots:
        """Gives those that are left, since an action may have changed what their conditions say."""
        actions_run = self._actions_run
        start = 0
        indices = self.crowds.may_think(due).nonzero()[0]
        for index, slot in zip(indices.tolist(), due[indices].tolist(), strict=True):
            (entity,) = self._context.world.at_slots([slot])
            if not self.crowds.must_think(entity):
                continue
            self.crowds.carry_on(due[start:index])
            start = index + 1
            self._update(entity)
            if self._actions_run != actions_run:
                return due[start:]
        self.crowds.carry_on(due[start:])
        return due[:0]

    def _memory(self, entity: Entity) -> BrainMemory:
        if (memory := BRAIN_MEMORY.get(entity)) is None:
            BRAIN_MEMORY.set(entity, memory := BrainMemory(home=list(entity.position), wake=0))
        return memory

    def _update(self, entity: Entity) -> None:
        context = self._context
        tick = self._context.state.tick
        if not (brain := entity[Brain]).states:
            return
        self.crowds.release(entity.slot)
        memory = self._memory(entity)
        if memory["wake"] <= tick:
            if memory.get("think", 0) > tick and (state := current_state(brain.states, memory)):
                most_sleep = memory["think"] - tick
            else:
                state, most_sleep = self._think(entity, brain, memory)
            if is_steered(context, entity, brain, state):
                self.crowds.steer_queued()  # it may draw from the random source
                self._posed.include(entity, True)
                memory["think"] = tick + min(most_sleep, THINK_TICKS)
                memory["wake"] = tick + max(1, min(most_sleep, steer_creature(context, entity, brain, state, memory)))
                context.world.columns.wake[entity.slot] = memory["wake"]
                return
            if state.acts == "wander" and tick >= memory.get("until", 0):
                self.crowds.add(entity, state, memory, falling := falls(context, entity), most_sleep)
                if not falling:
                    return
                self.crowds.steer_queued()  # now, since it must look out for a ledge before its first step
            elif state.acts == "chase" and self.crowds.shares_routes:
                self.crowds.add(entity, state, memory, False, most_sleep)
                return
            elif state.acts in ("charge", "crawl"):
                memory["think"] = tick + min(most_sleep, THINK_TICKS)
            sleep = max(1, min(most_sleep, MOVEMENTS[state.acts](context, entity, state, memory)))
            if state.sway and state.acts in ("patrol", "chase", "flee") and not falls(context, entity):
                add_sway(context, entity, state, memory, sleep)
            memory["wake"] = tick + sleep
        context.world.columns.wake[entity.slot] = memory["wake"]

    def _think(self, entity: Entity, brain: Brain, memory: BrainMemory) -> tuple[State, int]:
        """Gives the state that it is in now, and the ticks until it must think again."""
        context = self._context
        tick = self._context.state.tick
        states = brain.states
        state = current_state(states, memory) or self._enter(entity, states[0], memory)
        if (phases := brain.phases) and (following := _next_phase(entity, phases, memory)):
            state = self._enter(entity, following, memory)
        for change in state.changes:
            is_due = tick - memory["since"] >= ticks_in(change.after) and (memory.get("stopped") or not change.stopped)
            if is_due and (following := _named(states, change.to)) and context.holds(change.when, me=entity.id):
                state = self._enter(entity, following, memory)
                break
        if state.repeat and tick - memory["acted"] >= ticks_in(state.repeat):
            self._act(entity, state, memory)
        most_sleep = memory["acted"] + ticks_in(state.repeat) - tick if state.repeat else _FOR_EVER
        for change in state.changes:
            left = memory["since"] + ticks_in(change.after) - tick
            most_sleep = min(most_sleep, left if left > 0 else THINK_TICKS)
        return state, min(most_sleep, THINK_TICKS) if phases else most_sleep

    def _enter(self, entity: Entity, state: State, memory: BrainMemory) -> State:
        forget_state(memory)
        if _is_posed(state):
            self._posed.include(entity, True)
        memory["state"] = state.identity
        memory["since"] = self._context.state.tick
        walk(self._context, entity, 0, 0)
        self._act(entity, state, memory)
        return state

    def _act(self, entity: Entity, state: State, memory: BrainMemory) -> None:
        memory["acted"] = self._context.state.tick
        if state.do:
            self.crowds.steer_queued()
            self._actions_run += 1
            run_actions(self._game, state.do, self._context.actor(entity.id))

    def _mirror_brain(self, entity: Entity, brain: Brain | None) -> None:
        columns = self._context.world.columns
        slot = entity.slot
        self.crowds.release(slot)
        can_chase = brain is not None and any(state.acts == "chase" for state in brain.states)
        if columns.can_chase[slot] != can_chase:
            columns.can_chase[slot] = can_chase
            columns.revision += 1
        columns.wake[slot] = brain is not None

    def _restored(self, entity: Entity) -> None:
        self._context.world.columns.habit[entity.slot] = 0  # it has another memory now
        self._mirror_brain(entity, brain := entity.get(Brain))
        if brain and (memory := BRAIN_MEMORY.get(entity)):
            state = current_state(brain.states, memory)
            self._posed.include(entity, bool(state and (_is_posed(state) or brain.climbs)))


def _thinking(columns: Columns) -> Mask:
    """Whether each is active and has a brain, as far as the last that has."""
    thinking: Mask = columns.active & (columns.wake > 0)
    return thinking[: thinking.nonzero()[0].max(initial=-1) + 1]


def _is_posed(state: State) -> bool:
    return bool(state.clip) or state.acts == "hop"


def _next_phase(entity: Entity, phases: list[State], memory: BrainMemory) -> State | None:
    """The state of the next phase, if that is due. A great blow passes through them one by one."""
    left = [(share, state) for state in phases if (share := state.at_health or 0) < memory.get("phase", 2)]
    share, state = max(left, key=lambda each: each[0], default=(0, None))
    if not 0 < health_of(entity) <= share * most_health_of(entity):
        return None
    memory["phase"] = share
    return state


def _named(states: tuple[State, ...], name: str | None) -> State | None:
    for state in states:
        if state.name == name:
            return state
    return None


BRAIN = Mechanic(Brain, ToTheSolver.MODELLED)
