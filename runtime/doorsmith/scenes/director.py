"""A change of scene, step by step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from doorsmith.banks.build import Bank
from doorsmith.core.problems import InputError
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.state import Move, Stash


@dataclass
class Curtain:
    """What a transition shows. It is not state."""

    darkness: float = 1.0
    """From 0, no fade, to 1, black."""
    overlay: bool = False
    progress: float = 0.0
    destination: str = ""
    failure: str | None = None


class Director:
    """Carries out moves. No tick may run while it is `busy`."""

    def __init__(self, stage: Stage, place_player: Callable[[str | None], None], arrived: Callable[[], None]) -> None:
        self.curtain = Curtain()
        self._stage = stage
        self._place_player = place_player
        self._arrived = arrived
        self._steps: Iterator[None] | None = None
        self._elapsed_ms = 0.0

    @property
    def busy(self) -> bool:
        return self._steps is not None

    def begin_pending(self) -> None:
        """Start on the pending move, if there is one and no other is under way."""
        stage = self._stage
        if self.busy or (move := stage.state.pending) is None:
            return
        stage.state.pending = None
        if move.scene == stage.scene_id:
            self._arrive(move)
        else:
            self._steps = self._change_scene(move)
            self.advance(0)

    def advance(self, seconds: float) -> None:
        """Go on with the transition for one frame."""
        self._elapsed_ms = seconds * 1000
        if self._steps is not None and next(self._steps, self) is self:
            self._steps = None

    def _change_scene(self, move: Move) -> Iterator[None]:
        stage, curtain, look = self._stage, self.curtain, self._stage.build.game.transition
        entry = stage.build.entry(move.scene)
        assert entry is not None  # requests for other scenes are refused
        old = stage.bank
        curtain.destination, curtain.progress, curtain.failure = entry.name, 0.0, None
        if old:
            yield from self._fade(look.fade_out_ms, to_black=True)
        if old and (look.fade_out_ms or look.fade_in_ms):
            curtain.overlay = True
            yield
        try:
            bank = entry.load()
        except InputError as error:
            if old is None:
                raise
            stage.notices.emit("notice", text=f"{entry.name} could not be loaded: {error}")
        else:
            if old:
                self._leave(old)
            self._enter(bank, move, old)
        curtain.progress, shown_ms = 1.0, 0.0
        while curtain.overlay and shown_ms < look.overlay_ms:
            yield
            shown_ms += self._elapsed_ms
        curtain.overlay = False
        yield from self._fade(look.fade_in_ms, to_black=False)

    def _fade(self, length_ms: int, to_black: bool) -> Iterator[None]:
        passed = 0.0
        while passed < length_ms:
            self.curtain.darkness = passed / length_ms if to_black else 1 - passed / length_ms
            yield
            passed += self._elapsed_ms
        self.curtain.darkness = float(to_black)

    def _leave(self, old: Bank) -> None:
        stage = self._stage
        if old.scene.revisit == "keep":
            stage.state.stashes[old.scene.id] = stage.spawner.stash()
        stage.world.destroy(*stage.spawner.residents())

    def _enter(self, bank: Bank, move: Move, old: Bank | None) -> None:
        stage, scene_id = self._stage, bank.scene.id
        stage.bank = bank
        stage.spawner.populate(bank, stage.state.stashes.pop(scene_id, Stash()))
        self._arrive(move)
        first = not stage.state.visited(scene_id)
        stage.state.latches.add(f"scene:{scene_id}")
        if old:
            stage.events.emit("scene.left", scene=old.scene.id)
        else:
            stage.events.emit("game.start")
        stage.events.emit("scene.entered", scene=scene_id, first=first)
        stage.world.flush()
        self._arrived()

    def _arrive(self, move: Move) -> None:
        state = self._stage.state
        if move.takes and state.inventory[move.takes] > 0:
            state.inventory[move.takes] -= 1
        if move.unlocks:
            state.latches.add(move.unlocks)
        self._place_player(move.at)
