"""The classes that scripts extend. A subclass needs no `__init__`, and overrides only the hooks that it wants."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from doorsmith.core.events import Listener, Subscription
from doorsmith.ecs.entity import Entity, Handle, PermanentComponent
from doorsmith.ecs.vec import Vec
from doorsmith.scenes.canvas import Canvas
from doorsmith.scripting.context import ScriptContext
from doorsmith.scripting.game import Game
from doorsmith.scripting.scene import Scene


class ScriptBase:
    """What Behaviours and systems share.

    An annotated field, such as `speed: float = 2.0`, is part of the game's state: it is saved, and `update` may not
    set it. Other members are saved too, but last only as long as the script.
    """

    game: Game
    _script_context: ScriptContext
    _field_names: frozenset[str] = frozenset()

    def listen(self, name: str, listener: Listener) -> Subscription:
        """Hear the game's events of this name, for as long as this script lives."""
        return self._script_context.listen(self, name, listener, self.entity if isinstance(self, Behaviour) else None)

    def fixed_update(self, dt: float) -> None:
        """Sixty times a second of game time. The simulation belongs here."""

    def update(self, dt: float) -> None:
        """Once a frame, for presentation. Changing the state from here raises `PhaseError`."""

    def on_draw_hud(self, canvas: Canvas) -> None:
        """Once a frame, to draw over the scene. Changing the state from here raises `PhaseError`."""

    if not TYPE_CHECKING:  # or a type checker would accept any misspelt attribute

        def __setattr__(self, name: str, value: object) -> None:
            if name in self._field_names:
                self.game.world.check_writable()
            super().__setattr__(name, value)


class Behaviour(ScriptBase, PermanentComponent):
    """A script on one entity. It is made anew each time its scene loads; its fields follow `revisit`."""

    entity: Entity
    handle: Handle

    def start(self) -> None:
        """Once all the scene's entities and scripts exist. It runs again after a return or a load."""

    def on_enable(self) -> None:
        """After `start` if the entity is active, and each time that it becomes so."""

    def on_disable(self) -> None:
        """When an active entity is switched off, or is about to end."""

    def on_destroy(self) -> None:
        """The entity was destroyed, or its scene unloads. `handle` is dead already; `entity` can still be read."""

    def on_use(self) -> None:
        """The player used the entity. Overriding this makes it usable."""

    def on_trigger_enter(self, other: Entity) -> None:
        """A body entered this trigger, or this body entered a trigger."""

    def on_trigger_stay(self, other: Entity) -> None:
        """Each later tick that they overlap."""

    def on_trigger_exit(self, other: Entity) -> None:
        """They parted, or `other` was switched off or is ending."""


class System(ScriptBase):
    """What scene systems and world systems share."""

    resources: Mapping[str, Any]
    """What `start_run` was given for this system, and no other."""

    def on_scene_load(self, scene: Scene) -> Any:
        """Before the scene's entities exist. It may be `async`; if it raises, the load fails."""

    def on_scene_enter(self, scene: Scene) -> None:
        """The entities have started, and the player is about to be placed."""

    def on_staged(self, position: Vec) -> None:
        """The player has been placed here."""

    def on_scene_exit(self, scene: Scene) -> None:
        """The scene is about to be left, and is still whole."""

    def on_scene_destroy(self, scene: Scene) -> None:
        """Its entities are gone."""


class SceneSystem(System):
    """Built when its scene loads and dropped when it unloads, so it starts clean each time."""

    scene: Scene


class WorldSystem(System):
    """Lives for the whole run."""

    def on_world_load(self) -> None:
        """First of all hooks. There is no scene yet."""

    def on_world_ready(self) -> None:
        """After every world system's `on_world_load`."""

    def on_world_destroy(self) -> None:
        """Last of all hooks."""
