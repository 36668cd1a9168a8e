"""One playing of a game: the engine and the kits, put together."""

import hashlib
import json
from collections import deque
from contextlib import suppress
from typing import Any

from doorsmith.banks.build import Build
from doorsmith.core.events import Event
from doorsmith.core.input import Input
from doorsmith.core.loop import TICK, TickClock
from doorsmith.kits import interaction
from doorsmith.kits.arrival import place_player
from doorsmith.kits.autopilot import Errand, NoWayError
from doorsmith.kits.camera import Camera
from doorsmith.kits.movement import move_entities, steer_player
from doorsmith.kits.rules import Rules
from doorsmith.scenes.director import Director
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.state import Move

HASH_VERSION = 1
_LOG_LENGTH = 100_000


class Run:
    """It reads no clock: call `frame` with the time that has passed. Making one raises `InputError` if the first bank
    cannot be loaded.
    """

    def __init__(self, build: Build) -> None:
        self.stage = Stage(build)
        self.input = Input()
        self.clock = TickClock()
        self.camera = Camera()
        self.paused = False
        self.errand: Errand | None = None
        """A walk that the player asked for with the mouse."""
        self.log: deque[dict[str, Any]] = deque(maxlen=_LOG_LENGTH)
        """The game's latest events."""
        self.stage.events.on("*", self._record)
        self._rules = Rules(self.stage)
        self.director = Director(self.stage, self._place_player, self._rules.check_goal)
        self.stage.request(Move(build.banks[0].id))
        self.director.begin_pending()

    def frame(self, seconds: float) -> None:
        """Let one frame's time pass: for a transition if one is under way, or else for as many ticks as are due."""
        if self.paused or self.director.busy:
            if not self.paused:
                self.director.advance(seconds)
                self.director.begin_pending()
            self.input.discard_presses()
        else:
            for _ in range(self.clock.advance(seconds)):
                if not self.director.busy:
                    self.tick()
        columns, slot = self.stage.world.columns, self.stage.player.slot
        before, now = columns.previous[slot], columns.position[slot]
        self.camera.follow(tuple((before + (now - before) * self.alpha).tolist()), seconds)

    @property
    def alpha(self) -> float:
        """How far between the last two ticks to draw, from 0 to 1."""
        return 1.0 if self.director.busy else self.clock.alpha

    def tick(self) -> None:
        """Run one fixed step. Raises `RuntimeError` during a transition."""
        if self.director.busy:
            raise RuntimeError("no tick can run until the transition has ended")
        stage, world = self.stage, self.stage.world
        self._run_errand()
        stage.controls = self.input.take()
        stage.state.tick += 1
        world.columns.previous[:] = world.columns.position
        with world.phase("movement"):
            steer_player(stage)
            move_entities(stage, TICK)
        with world.phase("interaction"):
            interaction.touch(stage)
            interaction.use(stage)
        world.flush()
        self._rules.check_goal()
        self.director.begin_pending()

    def widen(self, build: Build, move: Move) -> None:
        """Go on with more banks and the state kept, and make a move that was refused for the lack of one."""
        self.stage.build = build
        self.stage.request(move)
        self.director.begin_pending()

    def snapshot(self) -> dict[str, Any]:
        """The whole state, as JSON data."""
        stage = self.stage
        data = stage.state.to_data()
        data |= {"scene": stage.scene_id, "player": stage.spawner.row(stage.player)}
        data["stashes"][stage.scene_id] = vars(stage.spawner.stash())
        return data

    def state_hash(self) -> str:
        """The same project, seed and input give the same hash, whatever the frame rate, fades or loading time."""
        text = json.dumps([HASH_VERSION, self.snapshot()], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    def close(self) -> None:
        """End the run. Every handle dies."""
        self.errand = None
        self.stage.world.destroy(*self.stage.world)
        self.stage.events.clear()
        self.stage.notices.clear()

    def _run_errand(self) -> None:
        errand, self.errand = self.errand, None
        if errand:
            with suppress(StopIteration, NoWayError):
                next(errand)
                self.errand = errand

    def _place_player(self, at: str | None) -> None:
        place_player(self.stage, at)
        self.errand = None
        self.camera.jump(self.stage.player.position)

    def _record(self, event: Event) -> None:
        self.log.append({"tick": self.stage.state.tick, "name": event.name, **event.data})
