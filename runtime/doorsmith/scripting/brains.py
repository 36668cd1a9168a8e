"""`game.brain(entity)`."""

from collections.abc import Mapping
from typing import Any, TypeVar

from doorsmith.core.problems import UnknownName
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.world import World
from doorsmith.mechanics.ai.brain import BrainSystem
from doorsmith.mechanics.ai.brain_memory import BRAIN_MEMORY, current_state
from doorsmith.model.components.brain import Brain, State
from doorsmith.model.schema.base import Model

M = TypeVar("M", bound=Model)
_FIXED = ("name", "uid", "states")
"""Saves and changes know the states by these."""


class ScriptBrain:
    """One creature's brain. A change is for that creature alone, and is saved with it."""

    def __init__(self, entity: Entity, world: World, brains: BrainSystem) -> None:
        if entity.get(Brain) is None:
            raise KeyError(f"the entity {entity.id!r} has no brain")
        self._entity = entity
        self._world = world
        self._brains = brains

    @property
    def settings(self) -> Brain:
        """The component, with the format's fields."""
        return self._entity[Brain]

    @property
    def state(self) -> str | None:
        """The name of the state that it is in, or will begin in. None if it has no states."""
        states = self.settings.states
        state = current_state(states, BRAIN_MEMORY.get(self._entity)) or next(iter(states), None)
        return state.name if state else None

    def __getitem__(self, name: str) -> State:
        """A state's settings. Raises `UnknownName` for a name that is not known."""
        states = self.settings.states
        if (state := next((each for each in states if each.name == name), None)) is None:
            raise UnknownName("state", name, [each.name for each in states], f"the brain of {self._entity.id!r}")
        return state

    def enter(self, name: str) -> None:
        """Change to a state now, and run its actions."""
        state = self[name]
        self._world.check_writable(self._entity)
        self._brains.enter(self._entity, state)

    def change(self, state: str | None = None, /, **settings: Any) -> None:
        """Change a state's settings, or with no state the brain's own. Raises `ValueError` for a bad name or value."""
        brain = self.settings
        if state is None:
            brain = _changed(brain, settings, "a brain")
        else:
            old = self[state]
            new = _changed(old, settings, "a state")
            brain = brain.changed(states=[new if each is old else each for each in brain.states])
        self._entity.set(brain)
        self._brains.rouse(self._entity)


def _changed(model: M, settings: Mapping[str, Any], what: str) -> M:
    known = [name for name in type(model).model_fields if name not in _FIXED]
    if unknown := [name for name in settings if name not in known]:
        raise UnknownName("changeable setting", unknown[0], known, what)
    return model.changed(**settings)
