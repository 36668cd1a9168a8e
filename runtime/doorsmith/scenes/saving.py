"""Saving and loading a run, at moments when its state is whole."""

from collections.abc import Callable
from concurrent.futures import Future

from doorsmith.save import SaveError, SaveService, Storage
from doorsmith.scenes.director import Director
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.state import Data

STATE_VERSION = 1


class Saving:
    """Requests wait for the end of the tick or the transition. The service works in the background."""

    def __init__(self, stage: Stage, director: Director, storage: Storage, is_stuck: Callable[[], bool]) -> None:
        self.service = SaveService(storage)
        self.was_stuck = False
        """Whether the player was in a wall already in the snapshot last restored, and so should be left there."""
        self._stage, self._director, self._is_stuck = stage, director, is_stuck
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
        self._to_save.append((_checked(slot), Future()))
        return self._to_save[-1][1]

    def load(self, slot: str) -> Future[None]:
        """The last request wins; an earlier one is cancelled."""
        if self._to_load:
            self._to_load[1].cancel()
        self._to_load, self._reading = (_checked(slot), Future()), None
        return self._to_load[1]

    def serve(self) -> None:
        """Call between ticks. Futures are settled here, on the game's thread."""
        if not self._director.between_scenes and not self._director.curtain.overlay:
            while self._to_save:
                slot, outcome = self._to_save.pop(0)
                self._writing.append((self.service.save(slot, self._contents()), outcome))
        while self._writing and self._writing[0][0].done():
            written, outcome = self._writing.pop(0)
            self._settle(outcome, written.exception(), "saved")
        if self._to_load and not self._director.busy:
            self._reading = self._reading or self.service.load(self._to_load[0])
            if self._reading.done():
                (slot, outcome), reading, self._to_load, self._reading = self._to_load, self._reading, None, None
                try:
                    snapshot = self._usable(slot, reading.result())
                except SaveError as error:
                    self._settle(outcome, error, "loaded")
                else:
                    self._director.begin_restoring(snapshot)
                    self._settle(outcome, None, "loaded")

    def close(self) -> None:
        self._to_load = None
        self.serve()
        self.service.close()
        self._to_save.clear()
        self.serve()

    def _contents(self) -> Data:
        stamps = {entry.id: entry.stamp for entry in self._stage.build.banks}
        return {"version": STATE_VERSION, "stamps": stamps, "stuck": self._is_stuck(), "state": self._stage.snapshot()}

    def _usable(self, slot: str, contents: Data) -> Data:
        build = self._stage.build
        if isinstance(contents.get("version"), int) and contents["version"] > STATE_VERSION:
            raise SaveError(f"The save {slot!r} is from a newer Doorsmith.")
        state, stamps = contents.get("state"), contents.get("stamps")
        if not (isinstance(stamps, dict) and isinstance(state, dict) and {"scene", "player"} <= state.keys()):
            raise SaveError(f"The slot {slot!r} does not hold a saved game.")
        if changed := [entry.name for entry in build.banks if stamps.get(entry.id, entry.stamp) != entry.stamp]:
            raise SaveError(
                f"The generator settings or the seed of {', '.join(changed)} changed after {slot!r} was saved, "
                "so what it remembers would not fit the ground."
            )
        if state["scene"] in build.left_out:
            raise SaveError(f"The save {slot!r} is in {build.left_out[state['scene']]}, which is not part of this run.")
        known = {entry.id for entry in build.banks}
        if state["pending"] and state["pending"]["scene"] not in known:
            state["pending"] = None
        self.was_stuck = bool(contents.get("stuck"))
        if state["scene"] not in known:
            self._stage.notices.emit("notice", text="The scene of this save is gone, so it resumes at the start.")
            state["scene"], self.was_stuck = build.banks[0].id, False
            state["player"]["rows"].setdefault(self._stage.player.id, {})["pos"] = [-1, -1]
        return state

    def _settle(self, outcome: Future[None], error: BaseException | None, verb: str) -> None:
        if error:
            self._stage.notices.emit("notice", text=f"The game was not {verb}. {error}")
        if not outcome.cancelled():
            with self._stage.world.phase("a save's callback", read_only=True):
                if error:
                    outcome.set_exception(error)
                else:
                    outcome.set_result(None)


def _checked(slot: object) -> str:
    if not isinstance(slot, str):
        raise TypeError(f"a slot is named by text; use {str(slot)!r}")
    return slot
