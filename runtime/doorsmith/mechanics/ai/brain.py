"""Creatures' state machines. Each sleeps between decisions, so a tick costs only what is due in it."""

import numpy as np

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.ai.ai_movement import GAITS, GLANCE
from doorsmith.mechanics.ai.wandering import FOR_EVER, Wanderers
from doorsmith.mechanics.movement.bodies import falls, ticks_in, walk
from doorsmith.mechanics.story.actions import Actions
from doorsmith.model.brain import Brain, State
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.state import Data


class Brains:
    """A creature's mind is a note on its entity, so it is rebuilt from the saved row. The columns only speed it up."""

    def __init__(self, stage: Stage, actions: Actions) -> None:
        self._stage, self._actions = stage, actions
        self._wanderers = Wanderers(stage)
        stage.world.mirror(Brain, self._wake, columns_only=True)
        stage.world.events.on("restored", lambda event: self._restored(event["entity"]))

    def step(self, resting: bool) -> None:
        stage, columns, tick = self._stage, self._stage.world.columns, self._stage.state.tick
        thinking = columns.active & (columns.wake > 0)
        if resting:
            columns.velocity[thinking, 0] = 0
            columns.velocity[thinking & ~(columns.falls & (stage.scene.movement == "platformer")), 1] = 0
            return
        if stage.scene.movement == "platformer" and columns.roaming.any():  # the player has carried one in
            self._wanderers.release(np.flatnonzero(columns.roaming))
        due = np.flatnonzero(thinking & (columns.wake <= tick))
        for slot in due[np.argsort(columns.order[due])].tolist():
            if not columns.active[slot]:
                continue  # an earlier one's action has switched it off
            if columns.roaming[slot]:
                self._wanderers.enlist_roamer(slot)
            else:
                self._rouse(*stage.world.at_slots([slot]))
        self._wanderers.set_off()

    def _rouse(self, entity: Entity) -> None:
        stage, tick = self._stage, self._stage.state.tick
        if not (states := entity[Brain].states):
            return
        if (mind := entity._notes.get("mind")) is None:
            mind = entity._notes["mind"] = {"home": list(entity.position), "wake": 0}
        if mind["wake"] <= tick:
            state, patience = self._think(entity, states, mind)
            if state.acts == "wander" and tick >= mind.get("until", 0):
                self._wanderers.enlist(entity.slot, state, mind, falling := falls(stage, entity), patience)
                if not falling:
                    return
                self._wanderers.set_off()  # now, since it must look out for a ledge before its first step
            mind["wake"] = tick + max(1, min(patience, GAITS[state.acts](stage, entity, state, mind)))
        stage.world.columns.wake[entity.slot] = mind["wake"]

    def _think(self, entity: Entity, states: tuple[State, ...], mind: Data) -> tuple[State, int]:
        """Gives the state that it is in now, and the ticks until it must think again."""
        stage, tick = self._stage, self._stage.state.tick
        state = current_state(states, mind) or self._enter(entity, states[0], mind)
        for change in state.changes:
            ripe = tick - mind["since"] >= ticks_in(change.after)
            if ripe and (following := _named(states, change.to)) and stage.holds(change.when, me=entity.id):
                state = self._enter(entity, following, mind)
                break
        if state.repeat and tick - mind["acted"] >= ticks_in(state.repeat):
            self._act(entity, state, mind)
        patience = mind["acted"] + ticks_in(state.repeat) - tick if state.repeat else FOR_EVER
        for change in state.changes:
            left = mind["since"] + ticks_in(change.after) - tick
            patience = min(patience, left if left > 0 else GLANCE)
        return state, patience

    def _enter(self, entity: Entity, state: State, mind: Data) -> State:
        for key in mind.keys() - {"home", "wake", "leg"}:
            del mind[key]
        mind |= {"state": state.identity, "since": self._stage.state.tick}
        walk(self._stage, entity, 0, 0)
        self._act(entity, state, mind)
        return state

    def _act(self, entity: Entity, state: State, mind: Data) -> None:
        mind["acted"] = self._stage.state.tick
        if state.do:
            self._wanderers.set_off()
            self._actions.run(state.do, self._stage.actor(entity.id))

    def _wake(self, entity: Entity, brain: Brain | None) -> None:
        columns, slot = self._stage.world.columns, entity.slot
        if columns.roaming[slot]:
            self._wanderers.release(np.array([slot]))
        columns.wake[slot] = brain is not None

    def _restored(self, entity: Entity) -> None:
        self._stage.world.columns.roaming[entity.slot] = False  # it has another mind now
        self._wake(entity, entity.get(Brain))


def current_state(states: tuple[State, ...], mind: Data) -> State | None:
    """A mind holds its state's identity, so that a save survives a renaming."""
    identity = mind.get("state")
    for state in states:
        if state.identity == identity:
            return state
    return None


def _named(states: tuple[State, ...], name: str | None) -> State | None:
    for state in states:
        if state.name == name:
            return state
    return None
