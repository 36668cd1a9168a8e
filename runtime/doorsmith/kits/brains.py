"""Creatures' state machines. Each sleeps between decisions, so a tick costs only what is due in it."""

import numpy as np

from doorsmith.ecs.entity import Entity
from doorsmith.kits.actions import Actions
from doorsmith.kits.gaits import GAITS, GLANCE
from doorsmith.kits.movement import ticks_in, walk
from doorsmith.model.brain import Brain, State
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.state import Data


class Brains:
    """A creature's mind is a note on its entity, so it is rebuilt from the saved row. The column is only an index."""

    def __init__(self, stage: Stage, actions: Actions) -> None:
        self._stage, self._actions = stage, actions
        stage.world.mirror(Brain, self._wake)
        stage.world.events.on("restored", lambda event: self._wake(event["entity"], event["entity"].get(Brain)))

    def step(self, resting: bool) -> None:
        stage, columns, tick = self._stage, self._stage.world.columns, self._stage.state.tick
        thinking = columns.active & (columns.wake > 0)
        if resting:
            columns.velocity[thinking, 0] = 0
            columns.velocity[thinking & ~(columns.falls & (stage.scene.movement == "platformer")), 1] = 0
            return
        due = np.flatnonzero(thinking & (columns.wake <= tick))
        for entity in stage.world.at_slots(due[np.argsort(columns.order[due])].tolist()):
            if entity.active and (states := entity[Brain].states):
                mind = entity._notes.setdefault("mind", {"home": list(entity.position), "wake": 0})
                if mind["wake"] <= tick:
                    mind["wake"] = tick + max(1, self._think(entity, states, mind))
                stage.world.columns.wake[entity.slot] = mind["wake"]

    def _think(self, entity: Entity, states: tuple[State, ...], mind: Data) -> int:
        """Gives the ticks until it must think again."""
        stage, tick, named = self._stage, self._stage.state.tick, {state.name: state for state in reversed(states)}
        state = named.get(mind.get("state", "")) or self._enter(entity, states[0], mind)
        for change in state.changes:
            ripe = tick - mind["since"] >= ticks_in(change.after)
            if ripe and change.to in named and stage.holds(change.when, me=entity.id):
                state = self._enter(entity, named[change.to], mind)
                break
        if state.repeat and tick - mind["acted"] >= ticks_in(state.repeat):
            self._act(entity, state, mind)
        waits = [GAITS[state.acts](stage, entity, state, mind)]
        if state.repeat:
            waits.append(mind["acted"] + ticks_in(state.repeat) - tick)
        for change in state.changes:
            left = mind["since"] + ticks_in(change.after) - tick
            waits.append(left if left > 0 else GLANCE)
        return min(waits)

    def _enter(self, entity: Entity, state: State, mind: Data) -> State:
        for key in mind.keys() - {"home", "wake", "leg"}:
            del mind[key]
        mind |= {"state": state.name, "since": self._stage.state.tick}
        walk(self._stage, entity, 0, 0)
        self._act(entity, state, mind)
        return state

    def _act(self, entity: Entity, state: State, mind: Data) -> None:
        mind["acted"] = self._stage.state.tick
        if state.do:
            self._actions.run(state.do, self._stage.actor(entity.id))

    def _wake(self, entity: Entity, brain: Brain | None) -> None:
        self._stage.world.columns.wake[entity.slot] = brain is not None
