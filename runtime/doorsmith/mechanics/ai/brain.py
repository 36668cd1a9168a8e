"""Creatures' state machines. Each sleeps between decisions, so a tick costs only what is due in it."""

import numpy as np

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.ai.ai_movement import MOVEMENTS, THINK_TICKS
from doorsmith.mechanics.ai.brain_memory import BRAIN_MEMORY, BrainMemory, current_state
from doorsmith.mechanics.ai.wandering import FOR_EVER, Wanderers
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.live import LiveGame, ticks_in
from doorsmith.mechanics.movement.bodies import falls, walk
from doorsmith.mechanics.story.actions import run_actions
from doorsmith.model.components.brain import Brain, State


class BrainSystem:
    """A creature's `BrainMemory` is all its state. The columns only speed it up."""

    def __init__(self, game: LiveGame) -> None:
        self._game = game
        self._context = context = game.context
        self._wanderers = Wanderers(context)
        context.world.on_component_set(Brain, self._mirror_brain, columns_only=True)
        context.world.events.on("restored", lambda event: self._restored(event["entity"]))

    def step(self, paused: bool) -> None:
        context = self._context
        columns = self._context.world.columns
        tick = self._context.state.tick
        thinking = columns.active & (columns.wake > 0)
        if paused:
            columns.velocity[thinking, 0] = 0
            columns.velocity[thinking & ~(columns.falls & (context.scene.movement == "platformer")), 1] = 0
            return
        if context.scene.movement == "platformer" and columns.roaming.any():  # the player has carried one in
            self._wanderers.release(np.flatnonzero(columns.roaming))
        due = np.flatnonzero(thinking & (columns.wake <= tick))
        for slot in due[np.argsort(columns.order[due])].tolist():
            if not columns.active[slot]:
                continue  # an earlier one's action has switched it off
            if columns.roaming[slot]:
                self._wanderers.add_roamer(slot)
            else:
                self._update(*context.world.at_slots([slot]))
        self._wanderers.choose_walks()

    def _update(self, entity: Entity) -> None:
        context = self._context
        tick = self._context.state.tick
        if not (states := entity[Brain].states):
            return
        if (memory := BRAIN_MEMORY.get(entity)) is None:
            BRAIN_MEMORY.set(entity, memory := BrainMemory(home=list(entity.position), wake=0))
        if memory["wake"] <= tick:
            state, most_sleep = self._think(entity, states, memory)
            if state.acts == "wander" and tick >= memory.get("until", 0):
                self._wanderers.add(entity.slot, state, memory, falling := falls(context, entity), most_sleep)
                if not falling:
                    return
                self._wanderers.choose_walks()  # now, since it must look out for a ledge before its first step
            memory["wake"] = tick + max(1, min(most_sleep, MOVEMENTS[state.acts](context, entity, state, memory)))
        context.world.columns.wake[entity.slot] = memory["wake"]

    def _think(self, entity: Entity, states: tuple[State, ...], memory: BrainMemory) -> tuple[State, int]:
        """Gives the state that it is in now, and the ticks until it must think again."""
        context = self._context
        tick = self._context.state.tick
        state = current_state(states, memory) or self._enter(entity, states[0], memory)
        for change in state.changes:
            is_due = tick - memory["since"] >= ticks_in(change.after)
            if is_due and (following := _named(states, change.to)) and context.holds(change.when, me=entity.id):
                state = self._enter(entity, following, memory)
                break
        if state.repeat and tick - memory["acted"] >= ticks_in(state.repeat):
            self._act(entity, state, memory)
        most_sleep = memory["acted"] + ticks_in(state.repeat) - tick if state.repeat else FOR_EVER
        for change in state.changes:
            left = memory["since"] + ticks_in(change.after) - tick
            most_sleep = min(most_sleep, left if left > 0 else THINK_TICKS)
        return state, most_sleep

    def _enter(self, entity: Entity, state: State, memory: BrainMemory) -> State:
        memory.pop("until", None)
        memory.pop("route", None)
        memory.pop("replan", None)
        memory["state"] = state.identity
        memory["since"] = self._context.state.tick
        walk(self._context, entity, 0, 0)
        self._act(entity, state, memory)
        return state

    def _act(self, entity: Entity, state: State, memory: BrainMemory) -> None:
        memory["acted"] = self._context.state.tick
        if state.do:
            self._wanderers.choose_walks()
            run_actions(self._game, state.do, self._context.actor(entity.id))

    def _mirror_brain(self, entity: Entity, brain: Brain | None) -> None:
        columns = self._context.world.columns
        slot = entity.slot
        if columns.roaming[slot]:
            self._wanderers.release(np.array([slot]))
        columns.wake[slot] = brain is not None

    def _restored(self, entity: Entity) -> None:
        self._context.world.columns.roaming[entity.slot] = False  # it has another memory now
        self._mirror_brain(entity, entity.get(Brain))


def _named(states: tuple[State, ...], name: str | None) -> State | None:
    for state in states:
        if state.name == name:
            return state
    return None


BRAIN = Mechanic(Brain, ToTheSolver.MODELLED)
