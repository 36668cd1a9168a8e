"""A run's save and load requests, carried out between ticks."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple

from pydantic import ValidationError

from doorsmith.banks.build import Build
from doorsmith.core.loop import TICK
from doorsmith.core.problems import InputError
from doorsmith.core.texts import joined, tr
from doorsmith.model.identity.save_index import GameIndex
from doorsmith.save import SaveError, SaveService
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.faults import FaultCollector
from doorsmith.scenes.savegames.snapshot_schema import first_invalid_path
from doorsmith.scenes.savegames.upgrade.fingerprints import Fingerprints, fingerprints_in, used_up
from doorsmith.scenes.savegames.upgrade.steps import SaveOrigin, index_of, origin_of, update_state
from doorsmith.scenes.state import Data
from doorsmith.scenes.transitions.director import Director

STATE_VERSION = 2
"""Version 2 only adds keys: the game's index, and scripts' members and scheduled calls."""
_NOT_SAVED = tr("The game was not saved.", "message")
_NOT_LOADED = tr("The game was not loaded.", "message")


class SaveSummary(NamedTuple):
    """What a menu shows of one slot."""

    saved_at: float
    scene: str
    seconds_played: float


class SaveFuture(Future[None]):
    """The future that scripts get. The game's thread completes it, so waiting for it raises and does not hang."""

    def __init__(self, faults: FaultCollector) -> None:
        super().__init__()
        self._faults = faults

    def result(self, timeout: float | None = None) -> None:
        self._check_done()
        super().result()

    def exception(self, timeout: float | None = None) -> BaseException | None:
        self._check_done()
        return super().exception()

    def add_done_callback(self, fn: Callable[[Future[None]], object]) -> None:
        super().add_done_callback(lambda outcome: self._faults.call(fn, outcome))

    def _check_done(self) -> None:
        if not self.done():
            raise RuntimeError("a save or a load ends between ticks, so it cannot be waited for; use add_done_callback")


class SaveManager:
    """Holds each request until the tick or the transition ends, and then passes it to the `SaveService`."""

    def __init__(self, context: RunContext, director: Director, is_stuck: Callable[[], bool]) -> None:
        self.service = SaveService(context.host.storage, context.host.new_executor("doorsmith-save"))
        self.was_stuck = False
        """Whether the player was in a wall or a solid body already in the snapshot last restored, and so may stay."""
        self.walls_changed = False
        """Whether the walls of its scene have been edited since."""
        self._known_fingerprints: Fingerprints = {}
        self._indexed: tuple[Build, GameIndex] | None = None
        self._context = context
        self._director = director
        self._is_stuck = is_stuck
        self._to_save: list[tuple[str, Future[None]]] = []
        self._writing: list[tuple[Future[None], Future[None]]] = []
        self._to_load: tuple[str, Future[None]] | None = None
        self._reading: Future[Data] | None = None

    @property
    def loading(self) -> bool:
        """No tick runs meanwhile, so the time that reading takes changes nothing."""
        return self._to_load is not None

    @property
    def busy(self) -> bool:
        return bool(self._to_save or self._writing or self._to_load)

    def save(self, slot: str) -> Future[None]:
        self._to_save.append((_checked_slot(slot), SaveFuture(self._context.faults)))
        return self._to_save[-1][1]

    def load(self, slot: str) -> Future[None]:
        """The last request wins; an earlier one is cancelled."""
        earlier = self._to_load
        self._to_load = (_checked_slot(slot), SaveFuture(self._context.faults))
        self._reading = None
        if earlier:
            earlier[1].cancel()
        return self._to_load[1]

    def summaries(self, slots: Iterable[str]) -> dict[str, SaveSummary]:
        """Of those slots that hold a game that can be read. It waits for the storage."""
        found = {}
        names = {entry.save_index.uid or entry.id: entry.name for entry in self._context.build.banks}
        for slot in slots:
            with suppress(SaveError, AttributeError, KeyError, TypeError, ValueError):
                contents = self.service.load(slot).result()
                state = contents["state"]
                index = contents.get("index", {}).get("scenes", {}).get(state["scene"], {})
                scene = names.get(index.get("uid", state["scene"]), str(state["scene"]))
                found[slot] = SaveSummary(float(contents.get("saved_at", 0)), scene, state["tick"] * TICK)
        return found

    def serve(self) -> None:
        """Call between ticks. It starts requests, and completes their futures on the game's thread."""
        self._complete_written()
        if not self._director.changing_scene:
            self.write_requested()
        if self._to_load and not self._director.busy:
            self._reading = self._reading or self.service.load(self._to_load[0])
            if self._reading.done():
                (slot, outcome) = self._to_load
                reading = self._reading
                self._to_load = None
                self._reading = None
                try:
                    snapshot = self._update_to_build(slot, reading.result())
                except SaveError as error:
                    self._complete(outcome, error, "loaded")
                else:
                    self._director.begin_restoring(snapshot)
                    self._complete(outcome, None, "loaded")

    def write_requested(self) -> None:
        """Start writing the requested saves. Call it only while there is a complete state."""
        while self._to_save:
            slot, outcome = self._to_save.pop(0)
            self._writing.append((self.service.save(slot, self._contents()), outcome))

    def close(self) -> None:
        """Finish the saves that are being written, and fail the rest."""
        self.service.close()
        self._complete_written()
        unwritten = self._to_save
        unread = self._to_load
        self._to_save = []
        self._to_load = None
        for _, outcome in unwritten:
            self._complete(outcome, SaveError("The run ended with no scene to save."), "saved")
        if unread:
            unread[1].cancel()

    def _complete_written(self) -> None:
        while self._writing and self._writing[0][0].done():
            written, outcome = self._writing.pop(0)
            self._complete(outcome, written.exception(), "saved")

    def _contents(self) -> Data:
        state = self._context.snapshot()
        about = {"version": STATE_VERSION, "saved_at": time.time()}  # so that Continue finds the last
        origin = origin_of(state, self._context.build, self._build_index()).stored()
        return about | origin | {"fingerprints": self._fingerprints(state), "stuck": self._is_stuck(), "state": state}

    def _fingerprints(self, state: Data) -> Fingerprints:
        """They are remembered, so that a bank is read again only if its scene has been played since the last save."""
        context = self._context
        found = {}
        for scene, ids in used_up(state).items():
            known = self._known_fingerprints.setdefault(scene, {})
            entry = context.build.entry(scene)
            if entry and (missing := ids - known.keys()):
                with suppress(InputError):
                    known |= fingerprints_in(context.scene.bank if scene == context.scene_id else entry.load(), missing)
            found[scene] = {name: known[name] for name in sorted(ids) if name in known}
        return found

    def _build_index(self) -> GameIndex:
        if self._indexed is None or self._indexed[0] is not self._context.build:
            self._indexed = self._context.build, index_of(self._context.build)
        return self._indexed[1]

    def _update_to_build(self, slot: str, contents: Data) -> Data:
        """The saved state, fitted to this version of the game. Raises `SaveError`."""
        build = self._context.build
        (state, origin) = _checked_contents(slot, contents)
        try:
            update = update_state(state, origin, build, self._build_index())
        except InputError as error:
            raise SaveError(str(error)) from error
        if (scene := update.state["scene"]) in build.left_out:
            raise SaveError(f"The save {slot!r} is in {build.left_out[scene]}, which is not part of this run.")
        if update.scene_is_gone:
            self._context.notices.emit(
                "notice", text=tr("The scene of this save is gone, so it resumes earlier.", "message")
            )
        elif scene in update.regrown:
            self._context.notices.emit("notice", text=tr("This place has changed since you saved.", "message"))
        if origin.index == self._build_index():
            self._known_fingerprints = origin.fingerprints | self._known_fingerprints
        is_arriving = update.scene_is_gone or scene in update.regrown
        self.was_stuck = bool(contents.get("stuck")) and not (is_arriving or update.walls_changed)
        self.walls_changed = update.walls_changed
        return update.state

    def _complete(self, outcome: Future[None], error: BaseException | None, verb: str) -> None:
        if error:
            failure = _NOT_SAVED if verb == "saved" else _NOT_LOADED
            self._context.notices.emit("notice", text=joined([failure, error], " "))
        if not outcome.cancelled():
            with self._context.world.phase("a save's callback", read_only=True):
                if error:
                    outcome.set_exception(error)
                else:
                    outcome.set_result(None)


def _checked_contents(slot: str, contents: Data) -> tuple[Data, SaveOrigin]:
    if isinstance(version := contents.get("version"), int) and version > STATE_VERSION:
        raise SaveError(f"The save {slot!r} is from a newer Doorsmith.")
    state = contents.get("state")
    if not ("stamps" in contents and isinstance(state, dict) and {"scene", "player"} <= state.keys()):
        raise SaveError(f"The slot {slot!r} does not hold a saved game.")
    if part := first_invalid_path(state):
        raise SaveError(f"The save {slot!r} is damaged, at {part}.")
    try:
        return state, SaveOrigin.model_validate(
            {key: contents[key] for key in SaveOrigin.model_fields if key in contents}
        )
    except ValidationError as error:
        raise SaveError(f"The save {slot!r} is damaged, at {'.'.join(map(str, error.errors()[0]['loc']))}.") from None


def _checked_slot(slot: object) -> str:
    if not isinstance(slot, str):
        raise TypeError(f"a slot is named by text; use {str(slot)!r}")
    return slot
