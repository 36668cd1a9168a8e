"""The interfaces through which scenes call scripts. `doorsmith.scripting` implements them."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from doorsmith.core.incremental import IncrementalTask
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.model.components.script import Script
from doorsmith.scenes.live_scene import LiveScene
from doorsmith.scenes.state import Data


class BehaviourHooks(Protocol):
    """Runs Behaviours, and saves their fields and the components that scripts define."""

    def bind(self, entity: Entity, scripts: Sequence[Script]) -> None: ...

    def start(self) -> IncrementalTask[None]:
        """Start, and then enable, all that were bound since the last call."""

    def to_data(self, entity: Entity) -> Data:
        """What differs from the authored values."""

    def restore(self, entity: Entity, data: Data) -> None:
        """Set every field: to the authored value, unless `data` has another."""


class SystemHooks(Protocol):
    """Runs systems. Each hook is one full pass: world systems, then scene systems."""

    def load(self, scene: LiveScene) -> Iterator[float]:
        """Build the scene's systems and await `on_scene_load`, giving progress while it waits. Raises `InputError`."""

    def enter(self, scene: LiveScene) -> None: ...

    def staged(self, position: Vec) -> None: ...

    def exit(self, scene: LiveScene) -> None: ...

    def destroy(self, scene: LiveScene) -> None: ...

    def to_data(self) -> Data: ...

    def restore(self, data: Data) -> None: ...


class ScriptMemoryHooks(Protocol):
    """What live scripts remember outside their fields. It is saved but not hashed, since `update` may change it."""

    def to_data(self) -> Data: ...

    def restore(self, data: Data) -> None:
        """Call once the scripts' hooks have run."""
