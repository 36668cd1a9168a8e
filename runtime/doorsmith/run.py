"""One playing of a game: the scenes, the mechanics and the scripts, and the loop that drives them."""

import hashlib
import json
import math
import sys
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from doorsmith.audio import open_device
from doorsmith.audio.output import SilentOutput
from doorsmith.banks.build import Build
from doorsmith.banks.open_game import open_game
from doorsmith.core.events import Event
from doorsmith.core.input import Controls, Input
from doorsmith.core.loop import TICK, TickClock
from doorsmith.core.script_code import ScriptStuck
from doorsmith.effects.camera import Camera
from doorsmith.effects.camera_control import CameraControl
from doorsmith.effects.music import MusicSelector
from doorsmith.effects.particles import ParticleField
from doorsmith.host import Host, desktop_host
from doorsmith.host.watchdog import NullWatchdog
from doorsmith.mechanics import arrival
from doorsmith.mechanics.base.live import BotTask, NoWayError
from doorsmith.mechanics.panels import MechanicPanels
from doorsmith.mechanics.systems import MechanicSystems
from doorsmith.model.logic.interpolation import replace_key_marks
from doorsmith.save import FileStorage, Storage
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.faults import ScriptError
from doorsmith.scenes.observer import RunCommand, RunObserver, Timings
from doorsmith.scenes.savegames.manager import SaveManager
from doorsmith.scenes.scene_memory import ALIVE
from doorsmith.scenes.start_options import StartOptions
from doorsmith.scenes.state import Data, SceneChange
from doorsmith.scenes.transitions.director import Director, TransitionHooks
from doorsmith.screens.menus import Menus
from doorsmith.scripting.async_runner import AsyncRunner
from doorsmith.scripting.behaviours import BehaviourRunner
from doorsmith.scripting.context import ScriptContext
from doorsmith.scripting.drawing import ScriptDrawings
from doorsmith.scripting.game import Game
from doorsmith.scripting.loader import ScriptLoader
from doorsmith.scripting.memory.script_memory import ScriptMemory
from doorsmith.scripting.systems import Resources, SystemRunner

T = TypeVar("T")
HASH_VERSION = 1
_LOG_LENGTH = 100_000

Phase = Callable[[float, int], None]
"""Takes the tick's length and its number."""


def start_run(
    game: str | PathLike[str],
    *,
    scene: str | None = None,
    saves: Storage | str | PathLike[str] | None = None,
    sound: bool = False,
    options: Mapping[str, Any] | None = None,
    resources: Resources | None = None,
    max_catch_up: int = 8,
    script_seconds: float | None = 10,
    title: bool = False,
) -> "Run":
    """Begin a project or an export, from its folder. Raises `InputError` if that cannot be read, or a script fails.

    `scene` plays that one alone. `saves` is a folder or a storage; with none, saves last for the run. Scripts that take
    more than `script_seconds` in one frame are interrupted. `title` opens on the title screen, if the game has one.
    """
    storage = FileStorage(Path(saves)) if isinstance(saves, str | PathLike) else saves
    run = Run(
        open_game(Path(game), scene),
        host=desktop_host(storage, open_device if sound else SilentOutput, script_seconds),
        options=options,
        resources=resources,
        max_catch_up=max_catch_up,
        title=title,
    )
    run.context.notices.on("*", print_notice)
    try:
        run.frame(0)
    except BaseException:
        with suppress(ScriptError):
            run.close()
        raise
    return run


def snapshot_hash(snapshot: Data) -> str:
    """The state hash of a snapshot that was taken with no script memory."""
    # Any archetype with `keeps` brings these latches, even an unused one, which an export leaves out.
    snapshot = snapshot | {"latches": [each for each in snapshot["latches"] if not each.startswith(ALIVE)]}
    return hashlib.sha256(json.dumps([HASH_VERSION, snapshot], sort_keys=True).encode()).hexdigest()


def print_notice(notice: Event) -> None:
    """For a run with no window: what scripts print, and what the player would be told, goes to standard error."""
    text = f"{notice['name']} is not part of this run." if notice.name == "left_out" else notice["text"]
    print(replace_key_marks(text, lambda action: f"[{action}]"), file=sys.stderr)


class Run:
    """`start_run` makes one. It reads no clock: call `frame` with the time that has passed, and `close` at the end."""

    def __init__(
        self,
        build: Build,
        *,
        host: Host | None = None,
        options: Mapping[str, Any] | None = None,
        resources: Resources | None = None,
        max_catch_up: int = 8,
        title: bool = False,
        start_options: StartOptions | None = None,
    ) -> None:
        host = host or desktop_host()
        self.context = context = RunContext(build, host)
        self.observer: RunObserver | None = None
        self.timings = Timings()
        self.muted = False
        self._start_options = start_options or StartOptions()
        self._first_point = self._start_options.point
        self.input = Input(build.game.input_actions())
        self.paused = False
        """Holds the game's time and its sound. A fault in a script sets it."""
        self.clock = TickClock(max_catch_up)
        self.particles = ParticleField(context.world)
        self.bot_task: BotTask | None = None
        """A walk that the player asked for with the mouse."""
        self.log: deque[dict[str, Any]] = deque(maxlen=_LOG_LENGTH)
        """The game's latest events."""
        context.events.on("*", self._log_event)
        self.mechanics = mechanics = MechanicSystems(context, lambda slot: self.saving.save(slot))
        self._camera_control = CameraControl(context, mechanics.facts.camera)
        self.director = Director(context, TransitionHooks(self._place_player, mechanics.check_goal, self._restored))
        self.saving = SaveManager(context, self.director, lambda: arrival.player_is_stuck(context))
        self.menus = Menus(context, self.director, self.saving, MechanicPanels(mechanics), title)
        self._music_selector = MusicSelector(context)
        self._script_context = ScriptContext(context, self._camera_control)
        self.game = Game(self._script_context, self.director, self.saving, self.particles, mechanics, options or {})
        self.scripts = ScriptLoader(build, lambda text: context.notices.emit("log", text=text))
        self._watchdog = host.new_watchdog() if self.scripts else NullWatchdog()
        self.behaviours = BehaviourRunner(self.game, self._script_context, self.scripts)
        self._systems = SystemRunner(
            self.game, self._script_context, self.scripts, resources or {}, AsyncRunner(host, self._watchdog)
        )
        self.drawings = ScriptDrawings(context, self._systems, self.behaviours)
        self.phases: dict[str, Phase] = {
            "steering": lambda dt, tick: mechanics.player_control.step(),
            "timers": self._fire_timers,
            "brains": lambda dt, tick: mechanics.brains.step(paused=mechanics.timelines.cutscene),
            "timelines": lambda dt, tick: mechanics.timelines.step(),
            "fixed_update": self._step_scripts,
            "movement": lambda dt, tick: mechanics.move(dt),
            "triggers": lambda dt, tick: mechanics.triggers.step(),
            "interaction": lambda dt, tick: mechanics.interact(),
            "combat": lambda dt, tick: mechanics.fight(),
        }
        self._begun = self._closed = self._running = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def camera(self) -> Camera:
        """It catches up with the player when it is asked for, so a run that nobody sees never moves it."""
        if not self.director.between_scenes:
            self._camera_control.catch_up(self.alpha, self.mechanics.timelines.camera_point)
        return self._camera_control.camera

    @property
    def dropped_ticks(self) -> int:
        """Ticks that were due but not run, because frames came too late."""
        return self.clock.dropped

    @property
    def refused_spawns(self) -> int:
        """Spawns that a fixed pool had no room for."""
        return self.context.spawner.refused if self._begun else 0

    @property
    def failure(self) -> str | None:
        """Why a scene could not be loaded, until `retry` or `go_back`."""
        return self.director.transition.failure

    @property
    def holding(self) -> bool:
        """Whether ticks are held by a transition or a load, be it under way or only asked for."""
        return not self._begun or self.director.busy or self.saving.loading or self.context.state.pending is not None

    @property
    def alpha(self) -> float:
        """How far between the last two ticks to draw, from 0 to 1."""
        return 1.0 if self.paused or self.holding or self.context.covered else self.clock.alpha

    def frame(self, seconds: float) -> None:
        """Let one frame's time pass: for a transition if one is under way, or else for as many ticks as are due.

        If scripts raise, the frame still runs to its end; then the run pauses, and this raises `ScriptError`.
        """
        if not 0 <= seconds < math.inf:
            raise ValueError(f"seconds must be finite and 0 or more, not {seconds}")
        self._guarded(self._frame, seconds)

    def retry(self) -> None:
        """Load again after a `failure`. Raises `RuntimeError` if there is none."""
        self.command("retry")

    def go_back(self) -> None:
        """Return to the scene that was being left. Raises `RuntimeError` with no `failure`, or no such scene."""
        self.command("back")

    def command(self, command: RunCommand, slot: str = "") -> Future[None] | None:
        """Save, load, retry or go back, from outside the game. The observer hears of it, so a recording holds it.

        For a tour's `survive`, `slot` is the id of a creature, or is empty to end it for all of them.
        """
        outcome = None
        if command == "retry" or command == "back":
            self.director.choose(command)
        elif command == "survive":
            self.mechanics.health_system.survive(slot)
        else:
            outcome = (self.saving.save if command == "save" else self.saving.load)(slot)
        if self.observer:
            self.observer.on_command(command, slot)
        return outcome

    def extend_build(self, build: Build, change: SceneChange) -> None:
        """Switch to a build with more banks, keeping the state, and request a change that needed one of them."""
        self.context.build = self.context.spawner.build = build
        self.context.request(change)

    def state_hash(self) -> str:
        """The same project, seed and input give the same hash, whatever the frame rate, fades or loading time.

        Raises `RuntimeError` between scenes, when there is no complete state.
        """
        if self.director.between_scenes:
            raise RuntimeError("there is no whole state between scenes; wait for the transition to end")
        return snapshot_hash(self._guarded(partial(self.context.snapshot, script_memory=False)))

    def close(self) -> None:
        """End the run: the last hooks run, saves are finished, and every handle dies. Doing so again does nothing.

        Raises `ScriptError`, once all is ended, if those hooks raised.
        """
        if self._closed:
            return
        try:
            self._guarded(self._end)
        finally:
            self._closed = not self._running
            if self._closed:
                for part in (self._watchdog, self.scripts):
                    part.close()
                self.context.events.clear()
                self.context.notices.clear()

    def _guarded(self, work: Callable[..., T], *arguments: object) -> T:
        """Refuse re-entry, keep the watchdog on, and at the end raise the faults that were collected."""
        if self._closed or self._running:
            raise RuntimeError("this run is closed" if self._closed else "a script cannot drive the run that it is in")
        self._running = True
        faults = self.context.faults
        result: Any = None
        try:
            with self._watchdog.watching():
                result = work(*arguments)
        except ScriptStuck as error:  # it landed just as the script returned
            faults.note(error)
        finally:
            self._running = False
        fault = faults.take()
        self.paused |= bool(fault) or faults.halted
        if fault:
            raise fault
        return cast("T", result)

    def _frame(self, seconds: float) -> None:
        self.paused |= self.context.faults.halted
        if not self._begun:
            self._begin()
        elif self.paused:
            self.input.discard_presses()
        elif self.holding:
            with self.timings.of("loading"):
                self.director.advance(seconds)
            self.input.discard_presses()
            self._between_ticks()
        else:
            self._play(seconds)
        if self.timings.is_read:
            with self.timings.of("update"):
                self._update_presentation(seconds)
        else:
            self._update_presentation(seconds)

    def _end(self) -> None:
        self.bot_task = None
        if self._begun:
            self.director.finish(self.saving.write_requested)
            self._systems.end()
        self.saving.close()

    def _begin(self) -> None:
        self._begun = True
        self.context.sounds.mixer.fade = 0  # or a device would play the music aloud until this frame's end
        memory = ScriptMemory(
            self.game, self._script_context, self.scripts, lambda: self._systems.instances + self.behaviours.instances
        )
        self.context.attach_scripts(self.behaviours, self._systems, memory)
        self._systems.begin()
        start_options = self._start_options
        with self.timings.of("loading"):
            if start_options.state is not None:
                self.saving.was_stuck = not start_options.edited
                self.director.begin_restoring(start_options.state, cut=True)
            else:
                start_options.apply_loadout(self.context.state)
                first = SceneChange(start_options.scene or self.context.build.banks[0].id, start_options.at)
                self.director.begin_game(self.menus.titled, first)
        self._between_ticks()

    def _begin_step(self, screen_seconds: float | None = None) -> Controls | None:
        if self.timings.is_read:
            self.timings.start()
        controls = self.observer.before(self.input.take(), screen_seconds) if self.observer else self.input.take()
        if self.timings.is_read:
            self.timings.lap("recording")
        return controls

    def _end_step(self) -> None:
        timings = self.timings
        if timings.is_read:
            timings.start()
        self.context.flush()
        self.mechanics.check_goal()
        if timings.is_read:
            timings.lap("rules")
        if self.observer:
            self.observer.after()
            if timings.is_read:
                timings.lap("recording")
        self._between_ticks()

    def _play(self, seconds: float) -> None:
        context = self.context
        self._between_ticks()  # for what the program or a test did since the last frame
        if context.covered and not self.holding:
            if controls := self._begin_step(seconds):
                with context.world.phase("a screen's update"):
                    context.faults.call(list(context.stack)[-1].update, seconds, controls)
                self._end_step()
            return
        for _ in range(self.clock.advance(seconds)):
            if self.holding or context.covered or context.faults.any:
                break
            self._tick()

    def _tick(self) -> None:
        context = self.context
        world = context.world
        if self.bot_task:
            self._run_bot_task()
        if (controls := self._begin_step()) is None:
            return
        context.controls = self.mechanics.allowed_input(controls)
        tick = context.state.tick = context.state.tick + 1
        count = len(world.slots.generations)
        world.columns.previous[:count] = world.columns.position[:count]
        is_timed = self.timings.is_read
        with world.phase("a tick"):
            for name, phase in self.phases.items():
                world.running_phase = name
                phase(TICK, tick)
                if is_timed:
                    self.timings.lap(name)
        self._end_step()
        if context.controls.pressed and not (context.covered or self.holding):  # a script may have its own menu
            self.menus.open_pressed(context.controls.pressed)

    def _between_ticks(self) -> None:
        self._apply_deferred()
        if self.saving.busy or self.context.state.pending is not None:
            self._serve_requests()
        self.menus.sync()

    def _serve_requests(self) -> None:
        self.saving.serve()
        if not self.saving.loading:
            transitions_begun = self.director.transitions_begun
            with self.timings.of("loading"):
                self.director.begin_pending()
            if self.director.transitions_begun != transitions_begun:
                self._apply_deferred()
            self.saving.serve()  # a cut is over already, and what its hooks asked for must come before the next tick

    def _apply_deferred(self) -> None:
        context = self.context
        if not self.director.changing_scene:
            if context.world.has_deferred:
                context.flush()
            self.mechanics.gates.sync()
            if context.world.has_deferred:
                context.flush()

    def _fire_timers(self, dt: float, tick: int) -> None:
        context = self.context
        while context.state.timers and context.state.timers[0][0] <= tick:
            _, name, fields = context.state.timers.pop(0)
            context.events.emit(name, **fields)
        context.faults.call(context.scene.scheduler.advance, dt)

    def _step_scripts(self, dt: float, tick: int) -> None:
        self._systems.step("fixed_update", dt)
        self.behaviours.step("fixed_update", dt)

    def _update_presentation(self, seconds: float) -> None:
        context = self.context
        transition = self.director.transition
        context.sounds.mixer.paused = self.paused
        context.sounds.mixer.fade = 0 if self.muted else 1 - transition.darkness
        if not self.paused:
            in_scene = not (self.director.between_scenes or context.covered)
            if self._systems.may_use("update") or self.behaviours.may_use("update"):
                with context.world.phase("update", read_only=True):
                    self._systems.step("update", seconds, in_scene)
                    if in_scene:
                        self.behaviours.step("update", seconds)
            if (self.scripts or context.covered or self.drawings.screen) and not self.director.between_scenes:
                self.drawings.draw()
            if in_scene and not transition.overlay:
                self.particles.advance(seconds)
                self._camera_control.advance(seconds)
            self._camera_control.camera.fade_effects(seconds)
            if not self.director.changing_scene:
                self._music_selector.choose()
        context.sounds.advance(seconds)

    def _run_bot_task(self) -> None:
        bot_task, self.bot_task = self.bot_task, None
        if bot_task and not self.mechanics.player_is_held:
            with suppress(StopIteration, NoWayError):
                next(bot_task)
                self.bot_task = bot_task

    def _place_player(self, change: SceneChange) -> None:
        self.mechanics.place_player(change.at, change.crossing)
        if point := self._first_point:
            self._first_point = None
            self.mechanics.put_player(point)
        self._reset_view()

    def _restored(self, from_save: bool) -> None:
        self.mechanics.gates.sync()
        if from_save:
            self.menus.loaded()
        if from_save and not self.saving.was_stuck:
            arrival.free_player(self.context, self.saving.walls_changed)
        self._reset_view()

    def _reset_view(self) -> None:
        transition = self.director.transition
        self.bot_task = None
        if self.director.busy:
            self.particles.clear()
            self.mechanics.clips.clear()
        self._camera_control.cut(behind=self.director.busy and bool(transition.look.fade_in_ms))

    def _log_event(self, event: Event) -> None:
        fields = {key: value for key, value in event.data.items() if isinstance(value, bool | int | float | str | None)}
        self.log.append({"tick": 0, "name": "", **fields} | {"tick": self.context.state.tick, "name": event.name})
