"""Running world systems and scene systems."""

import asyncio
import inspect
from collections.abc import Awaitable, Coroutine, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, cast

from doorsmith.ecs.vec import Vec
from doorsmith.scenes.faults import ScriptError, ScriptStuck, describe
from doorsmith.scenes.live_scene import LiveScene
from doorsmith.scenes.state import Data
from doorsmith.scripting.base import SceneSystem, System, WorldSystem
from doorsmith.scripting.classes import ScriptClass, ScriptInstance, keys_for, saved_fields
from doorsmith.scripting.context import ScriptContext
from doorsmith.scripting.game import Game
from doorsmith.scripting.loader import ScriptLoader
from doorsmith.scripting.memory.members import started

Resources = Mapping[str, Mapping[str, Any]]
"""For each system, by its reference or its class's name."""

_TURNS_TO_END = 10


class SystemRunner:
    def __init__(self, game: Game, context: ScriptContext, modules: ScriptLoader, resources: Resources) -> None:
        self._game = game
        self._context = context
        self._modules = modules
        self._resources = resources
        self._world = context.run.world
        self._faults = context.run.faults
        self._world_systems: list[ScriptInstance[Any]] = []
        self._scene_systems: list[ScriptInstance[Any]] = []
        self._in_every_scene: list[str] = []
        self._loaded: list[ScriptInstance[Any]] = []
        """Those that have heard `on_scene_load`, and so are owed `on_scene_destroy`."""
        self._loop: asyncio.AbstractEventLoop | None = None

    @property
    def instances(self) -> list[ScriptInstance[Any]]:
        return self._world_systems + self._scene_systems

    def begin(self) -> None:
        references = list(self._context.run.build.game.systems)
        with self._world.phase("a script's __init__"):
            for reference, key in zip(references, keys_for(references), strict=True):
                self._faults.call(self._add_listed, reference, key, file=reference.rpartition(":")[0])
        self._pass(self._world_systems, "on_world_load")
        self._pass(self._world_systems, "on_world_ready")
        self._note_started(self._world_systems)

    def end(self) -> None:
        self._pass(self._world_systems, "on_world_destroy")
        while self._world_systems:
            self._world_systems.pop().end()
        if self._loop:
            self._cancel_tasks(self._loop)
            self._loop.close()

    def load(self, scene: LiveScene) -> Iterator[float]:
        references = [*self._in_every_scene, *scene.model.systems]
        view = self._context.view_of(scene)
        file = ""
        try:
            for reference, key in zip(references, keys_for(references), strict=True) if not self._faults.halted else ():
                file = reference.rpartition(":")[0]
                with self._world.phase("a script's __init__"):
                    self._scene_systems.append(self._make(reference, key, SceneSystem, scene=view))
            everyone = self.instances
            for done, system in enumerate(everyone if not self._faults.halted else ()):
                file = system.of.file
                self._context.load_progress = 0.0
                self._loaded.append(system)
                with self._world.phase("on_scene_load"):
                    outcome = system.call("on_scene_load", view)
                for _ in self._await(system, outcome) if inspect.isawaitable(outcome) else ():
                    yield (done + self._context.load_progress) / len(everyone)
        except (KeyboardInterrupt, GeneratorExit):
            raise
        except BaseException as error:
            if isinstance(error, ScriptStuck):
                self._faults.note(error, file=file)
            raise ScriptError(describe(error, file=file)) from error

    def enter(self, scene: LiveScene) -> None:
        self._pass(self.instances, "on_scene_enter", self._context.view_of(scene))

    def staged(self, position: Vec) -> None:
        self._pass(self.instances, "on_staged", position)
        self._note_started(self._scene_systems)

    def exit(self, scene: LiveScene) -> None:
        self._pass(self.instances, "on_scene_exit", self._context.view_of(scene))

    def destroy(self, scene: LiveScene) -> None:
        loaded, self._loaded = self._loaded, []
        self._pass(loaded, "on_scene_destroy", self._context.view_of(scene))
        while self._scene_systems:
            self._scene_systems.pop().end()

    def step(self, hook: str, dt: float, in_scene: bool = True) -> None:
        """Call `fixed_update` or `update`: between scenes, on the world systems alone."""
        self._pass(self.instances if in_scene else self._world_systems, hook, dt)

    def to_data(self) -> Data:
        return {system.key: data for system in self.instances if (data := system.to_data())}

    def restore(self, data: Data) -> None:
        for system, fields in zip(self.instances, saved_fields(self.instances, data), strict=True):
            system.restore(fields)

    def _note_started(self, systems: list[ScriptInstance[Any]]) -> None:
        for system in systems:
            system.started = started(system, self._context.run.registrations)

    def _add_listed(self, reference: str, key: str) -> None:
        if issubclass(self._modules.find_class(reference), SceneSystem):
            self._in_every_scene.append(reference)
        else:
            self._world_systems.append(self._make(reference, key, WorldSystem))

    def _make(self, reference: str, key: str, base: type[System], **members: object) -> ScriptInstance[Any]:
        kind = self._modules.find_class(reference)
        resources = self._resources.get(reference) or self._resources.get(kind.__name__) or {}
        return ScriptInstance(
            ScriptClass(kind, base, reference), key, self._game, self._context, {}, members | {"resources": resources}
        )

    def _pass(self, systems: list[ScriptInstance[Any]], hook: str, *arguments: object) -> None:
        if wanted := [system for system in systems if hook in system.hooks]:
            with self._world.phase(hook):
                for system in wanted:
                    self._faults.call(system.call, hook, *arguments, file=system.of.file)

    def _await(self, system: ScriptInstance[Any], work: Awaitable[object]) -> Iterator[None]:
        """Give the run's own event loop one turn a frame, until the work is done."""
        loop = self._loop = self._loop or asyncio.new_event_loop()
        task = loop.create_task(_catching(work))
        turn = partial(self._context.run.registrations.call_as, system.script, self._turn, loop)
        try:
            turn()
            while not task.done():
                yield
                turn()
        finally:
            self._cancel_tasks(loop)  # those that it started and left are cancelled too: nothing would drive them
        if error := task.result():
            raise error

    def _turn(self, loop: asyncio.AbstractEventLoop) -> None:
        host_loop = asyncio._get_running_loop()  # the host may be inside a loop of its own
        asyncio._set_running_loop(None)
        try:
            with self._world.phase("on_scene_load"):
                loop.call_soon(loop.stop)
                loop.run_forever()
        finally:
            asyncio._set_running_loop(host_loop)

    def _cancel_tasks(self, loop: asyncio.AbstractEventLoop) -> None:
        for _ in range(_TURNS_TO_END):
            if not (tasks := asyncio.all_tasks(loop)):
                return
            for task in tasks:
                task.cancel()
            self._turn(loop)
        # These swallow their cancellation. Left to the collector, they could spin where no watchdog looks.
        stubborn = asyncio.all_tasks(loop)
        for task in stubborn:
            task.cancel()
            with self._world.phase("on_scene_load"), suppress(ScriptStuck, Exception):
                cast(Coroutine[Any, Any, Any], task.get_coro()).throw(ScriptStuck())
        self._turn(loop)
        for task in stubborn:
            if task.done() and not task.cancelled():
                task.exception()  # or asyncio would log it


async def _catching(work: Awaitable[object]) -> BaseException | None:
    # asyncio would let SystemExit tear through its loop.
    try:
        await work
    except (GeneratorExit, KeyboardInterrupt):
        raise
    except BaseException as error:
        return error
    return None
