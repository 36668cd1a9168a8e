"""Running world systems and scene systems."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from doorsmith.core.script_code import ScriptStuck
from doorsmith.ecs.vec import Vec
from doorsmith.scenes.faults import ScriptError, describe
from doorsmith.scenes.live_scene import LiveScene
from doorsmith.scenes.state import Data
from doorsmith.scripting.async_runner import AsyncRunner
from doorsmith.scripting.base import SceneSystem, System, WorldSystem
from doorsmith.scripting.classes import ScriptClass, ScriptInstance, keys_for, saved_fields
from doorsmith.scripting.context import ScriptContext
from doorsmith.scripting.game import Game
from doorsmith.scripting.loader import ScriptLoader
from doorsmith.scripting.memory.members import initial_state

Resources = Mapping[str, Mapping[str, Any]]
"""For each system, by its reference or its class's name."""


class SystemRunner:
    """Creates the world's and each scene's systems, and calls their hooks in listed order."""

    def __init__(
        self, game: Game, context: ScriptContext, loader: ScriptLoader, resources: Resources, async_runner: AsyncRunner
    ) -> None:
        self._game = game
        self._context = context
        self._loader = loader
        self._resources = resources
        self._async_runner = async_runner
        self._world = context.run.world
        self._faults = context.run.faults
        self._world_systems: list[ScriptInstance[Any]] = []
        self._scene_systems: list[ScriptInstance[Any]] = []
        self._hooks_used: set[str] = set()
        """By any system that has been made."""
        self._in_every_scene: list[str] = []
        self._loaded: list[ScriptInstance[Any]] = []
        """Those that have heard `on_scene_load`, and so are owed `on_scene_destroy`."""

    @property
    def instances(self) -> list[ScriptInstance[Any]]:
        return self._world_systems + self._scene_systems

    def begin(self) -> None:
        references = list(self._context.run.build.game.systems)
        with self._world.phase("a script's __init__"):
            for reference, key in zip(references, keys_for(references), strict=True):
                self._faults.call(self._add_listed, reference, key, file=reference.rpartition(":")[0])
        self._call_hook(self._world_systems, "on_world_load")
        self._call_hook(self._world_systems, "on_world_ready")
        self._record_initial_state(self._world_systems)

    def end(self) -> None:
        self._call_hook(self._world_systems, "on_world_destroy")
        while self._world_systems:
            self._world_systems.pop().end()
        self._async_runner.close()

    def load(self, scene: LiveScene) -> Iterator[float]:
        references = [*self._in_every_scene, *scene.model.systems]
        view = self._context.view_of(scene)
        file = ""
        try:
            for reference, key in zip(references, keys_for(references), strict=True) if not self._faults.halted else ():
                file = reference.rpartition(":")[0]
                with self._world.phase("a script's __init__"):
                    self._scene_systems.append(self._make(reference, key, SceneSystem, scene=view))
            systems = self.instances
            for done, system in enumerate(systems if not self._faults.halted else ()):
                file = system.of.file
                self._context.load_progress = 0.0
                self._loaded.append(system)
                with self._world.phase("on_scene_load"):
                    outcome = system.call("on_scene_load", view)
                if inspect.isawaitable(outcome):
                    for _ in self._async_runner.run(outcome, partial(self._loading_as, system)):
                        yield (done + self._context.load_progress) / len(systems)
        except (KeyboardInterrupt, GeneratorExit):
            raise
        except BaseException as error:
            if isinstance(error, ScriptStuck):
                self._faults.note(error, file=file)
            raise ScriptError(describe(error, file=file)) from error

    def enter(self, scene: LiveScene) -> None:
        self._call_hook(self.instances, "on_scene_enter", self._context.view_of(scene))

    def staged(self, position: Vec) -> None:
        self._call_hook(self.instances, "on_staged", position)
        self._record_initial_state(self._scene_systems)

    def exit(self, scene: LiveScene) -> None:
        self._call_hook(self.instances, "on_scene_exit", self._context.view_of(scene))

    def destroy(self, scene: LiveScene) -> None:
        loaded = self._loaded
        self._loaded = []
        self._call_hook(loaded, "on_scene_destroy", self._context.view_of(scene))
        while self._scene_systems:
            self._scene_systems.pop().end()

    def step(self, hook: str, argument: object, in_scene: bool = True) -> None:
        """Call `fixed_update`, `update` or `on_draw_hud`: between scenes, on the world systems alone."""
        if hook in self._hooks_used:
            self._call_hook(self.instances if in_scene else self._world_systems, hook, argument)

    def may_use(self, hook: str) -> bool:
        return hook in self._hooks_used

    def to_data(self) -> Data:
        return {system.key: data for system in self.instances if (data := system.to_data())}

    def restore(self, data: Data) -> None:
        for system, fields in zip(self.instances, saved_fields(self.instances, data), strict=True):
            system.restore(fields)

    def _record_initial_state(self, systems: list[ScriptInstance[Any]]) -> None:
        for system in systems:
            system.initial_state = initial_state(system, self._context.run.registrations)

    def _add_listed(self, reference: str, key: str) -> None:
        if issubclass(self._loader.find_class(reference), SceneSystem):
            self._in_every_scene.append(reference)
        else:
            self._world_systems.append(self._make(reference, key, WorldSystem))

    def _make(self, reference: str, key: str, base: type[System], **members: object) -> ScriptInstance[Any]:
        kind = self._loader.find_class(reference)
        resources = self._resources.get(reference) or self._resources.get(kind.__name__) or {}
        system = ScriptInstance(
            ScriptClass(kind, base, reference), key, self._game, self._context, {}, members | {"resources": resources}
        )
        self._hooks_used |= system.hooks
        return system

    def _call_hook(self, systems: list[ScriptInstance[Any]], hook: str, *arguments: object) -> None:
        if wanted := [system for system in systems if hook in system.hooks]:
            with self._world.phase(hook):
                for system in wanted:
                    self._faults.call(system.call, hook, *arguments, file=system.of.file)

    @contextmanager
    def _loading_as(self, system: ScriptInstance[Any]) -> Iterator[None]:
        registrations = self._context.run.registrations
        before = registrations.running
        registrations.running = system.script
        try:
            with self._world.phase("on_scene_load"):
                yield
        finally:
            registrations.running = before
