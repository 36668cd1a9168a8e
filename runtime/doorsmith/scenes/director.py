"""A change of scene, in the steps that docs/runtime.md numbers."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Literal

from doorsmith.core.breaths import Breathing, at_once
from doorsmith.core.problems import InputError
from doorsmith.scenes.curtain import Curtain, Frames
from doorsmith.scenes.loading import SYSTEMS_READY, load_scene
from doorsmith.scenes.scene import Scene
from doorsmith.scenes.stack import SceneStack
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.state import Data, GameState, Move


@dataclass(frozen=True)
class Stagehands:
    """What the kits do for a transition."""

    place_player: Callable[[Move], None]
    """At the move's target, in the current scene."""
    entered: Callable[[], None]
    """A scene was entered, and its rules have run."""
    restored: Callable[[bool], None]
    """A snapshot was restored. True if it is from a save, and so the scene may have been edited since."""


class Director:
    """Carries out moves and restores snapshots. No tick may run while it is `busy`."""

    def __init__(self, stage: Stage, hands: Stagehands) -> None:
        self.curtain = Curtain(stage.build.game.transition)
        self.journeys = 0
        self.travelling = False
        """From step 1 to step 10, when the state holds neither the move nor its outcome."""
        self._stage, self._hands = stage, hands
        self._steps: Generator[None, None, None] | None = None
        self._choice: Literal["retry", "back"] | None = None
        self._standing: Scene | None = None
        """The scene that has been loaded and not yet unloaded."""

    @property
    def busy(self) -> bool:
        return self._steps is not None

    @property
    def between_scenes(self) -> bool:
        """Whether the state is in pieces: from step 4 until the new scene is staged."""
        return self._stage.stack.top is None

    def begin_pending(self) -> None:
        """Start on the pending move, if there is one and no other is under way."""
        stage = self._stage
        if self.busy or (move := stage.state.pending) is None:
            return
        stage.state.pending = None
        if move.scene == stage.scene_id and not (move.restart or move.reenter):
            self._arrive(move)
        else:
            self._begin(self._journey(move, None))

    def begin_game(self, as_backdrop: bool = False, first: Move | None = None) -> None:
        """Start at the beginning, with a new state. A backdrop, for a title screen, sends no event."""
        stage = self._stage
        blank: Data | None = None
        if self._standing:
            blank = GameState(stage.build.game, lambda: None).to_data(stage.codec) | {"player": {}, "systems": {}}
        self._begin(self._journey(first or Move(stage.build.banks[0].id), None, blank, as_backdrop))

    def begin_restoring(self, snapshot: Data, cut: bool = False) -> None:
        look = {"fade_out_ms": 0, "fade_in_ms": 0} if cut else {}
        self._begin(self._journey(Move(snapshot["scene"], look=look), snapshot))

    def advance(self, seconds: float) -> None:
        """Go on with the transition for one frame."""
        self.curtain.note_frame(seconds)
        if self._steps is not None and next(self._steps, self) is self:
            self._steps = None

    def choose(self, choice: Literal["retry", "back"]) -> None:
        """Answer a failed load. Raises `RuntimeError` if that answer is not on offer."""
        if self.curtain.failure is None or (choice == "back" and not self.curtain.can_go_back):
            raise RuntimeError(
                "no load has failed" if self.curtain.failure is None else "there is no scene to go back to"
            )
        self._choice = choice

    def finish(self, while_whole: Callable[[], None]) -> None:
        """End the run's last scene, whatever is under way. `while_whole` is called after `on_scene_exit`, if any."""
        steps, self._steps = self._steps, None
        if steps:
            steps.close()
        self._stage.sounds.close()
        if scene := self._standing:
            if not self.between_scenes:
                self._exit(scene)
                while_whole()
            at_once(self._unload(scene, keep=False))
        self._destroy_all()
        if self._stage.current:
            self._stage.current.assets.dispose()

    def _begin(self, steps: Generator[None, None, None]) -> None:
        self._steps = steps
        self.journeys += 1
        self.advance(0)

    def _journey(
        self, move: Move, snapshot: Data | None, blank: Data | None = None, quietly: bool = False
    ) -> Generator[None, None, None]:
        stage, curtain, old, way_back = self._stage, self.curtain, self._standing, None
        look = stage.build.game.transition
        curtain.look = look.changed(**{"text": stage.words(look.text), **move.look})
        curtain.destination, curtain.progress = self._name(move.scene), 0.0
        self.travelling = True
        if old:
            yield from curtain.close()  # steps 1 and 2
            stage.sounds.end_scene()  # step 3
            while not stage.sounds.quiet:
                yield
            way_back = yield from curtain.pace(stage.gather_snapshot())
            keep = old._bank.scene.revisit == "keep" and not (snapshot or (move.scene == old.id and move.restart))
            self._exit(old)  # step 4
            yield from curtain.pace(self._unload(old, keep))  # steps 5 and 6
        while True:
            if earlier := snapshot or blank:
                self._rewind(earlier)
            try:
                entry = stage.build.entry(move.scene)
                assert entry is not None  # requests and saves for other scenes are refused
                scene = self._standing = yield from load_scene(stage, entry, curtain)  # step 7
                break
            except InputError as error:
                if (yield from self._ask(str(error), way_back is not None)) == "back" and way_back:
                    move, snapshot = Move(way_back["scene"]), way_back
        if stage.current:
            stage.current.assets.dispose()
        yield from self._build(scene, snapshot)  # step 8
        stage.stack.push(scene)
        stage.systems.enter(scene)  # step 9
        if snapshot:
            self._stage_snapshot(scene, snapshot)
            self._hands.restored(snapshot is not way_back)
        else:
            self._arrive(move)
            stage.systems.staged(stage.player.position)
            if not quietly:
                self._announce(scene, None if blank else old)  # step 10
        self.travelling = False
        yield from curtain.open()  # step 11

    def _exit(self, scene: Scene) -> None:
        stage = self._stage
        with stage.world.phase("on_exit"):
            stage.faults.call(stage.stack.clear)
        stage.stack = SceneStack()  # in case a screen raised, and left the old one half cleared
        stage.systems.exit(scene)
        stage.flush()

    def _unload(self, scene: Scene, keep: bool) -> Breathing[None]:
        stage, world = self._stage, self._stage.world
        leavers = stage.spawner.part_company(stage.player)
        if keep:
            stage.state.stashes[scene.id] = yield from stage.scene_data()
        world.destroy(*leavers)
        stage.state.overlaps.clear()
        stage.state.talk = None
        if not keep:
            stage.state.timelines = [each for each in stage.state.timelines if each["scene"] != scene.id]
        stage.systems.destroy(scene)
        world.discard_deferred()  # or what a dying entity drops would fall into the next scene
        scene._end()
        self._standing = None

    def _destroy_all(self) -> None:
        world = self._stage.world
        world.spare(None)
        world.destroy(*world)
        world.discard_deferred()

    def _ask(self, cause: str, can_go_back: bool) -> Generator[None, None, str]:
        curtain = self.curtain
        curtain.failure, curtain.can_go_back, self._choice = cause, can_go_back, None
        self._stage.notices.emit("log", text=f"{curtain.destination} could not be loaded: {cause}")
        while self._choice is None:
            yield from curtain.wait()
        curtain.failure = None
        return self._choice

    def _rewind(self, snapshot: Data) -> None:
        """Before loading, so that the hooks see the restored game."""
        stage, world = self._stage, self._stage.world
        self._destroy_all()
        stage.player = stage.spawner.make_player(snapshot["player"])
        world.spare(stage.player)
        stage.spawner.restore_party(snapshot["player"])
        stage.state.restore(snapshot, stage.codec)
        stage.systems.restore(snapshot["systems"])

    def _build(self, scene: Scene, snapshot: Data | None) -> Frames:
        stage, curtain, model = self._stage, self.curtain, scene._bank.scene
        is_first, stage.current = stage.current is None, scene
        stash = stage.state.stashes.pop(scene.id, {})
        data = stash if snapshot or model.revisit == "keep" else {}  # it may have been kept when the game was saved
        if data:
            scene._restore(data)
        for _ in stage.spawner.populate(model.entities, data):
            curtain.progress = SYSTEMS_READY + 0.2 * min(1, len(stage.world) / max(1, len(model.entities)))
            yield from curtain.breathe()
        if snapshot or is_first:
            stage.spawner.restore_party(snapshot["player"] if snapshot else stage.spawner.party_data())
        if snapshot:
            stage.systems.restore(snapshot["systems"])
        stage.sounds.begin_scene(scene.assets, model.music, model.music_volume)
        yield from curtain.pace(stage.behaviours.start())

    def _stage_snapshot(self, scene: Scene, snapshot: Data) -> None:
        """The hooks have run, for scripts to rebuild their own members. What they did to the state is taken back."""
        stage = self._stage
        stage.systems.staged(stage.player.position)
        stage.world.discard_deferred()
        data = snapshot["stashes"].get(scene.id, {})
        stage.spawner.restore_everyone(snapshot["player"], data)
        stage.world.discard_deferred()
        stage.state.restore(snapshot, stage.codec)
        stage.state.stashes.pop(scene.id, None)
        stage.systems.restore(snapshot["systems"])
        scene._restore(data)
        if memory := snapshot.get("script_memory"):
            stage.faults.call(stage.script_memory.restore, memory)

    def _arrive(self, move: Move) -> None:
        state = self._stage.state
        if move.takes and state.inventory[move.takes] > 0:
            state.inventory[move.takes] -= 1
        if move.unlocks:
            state.latches.add(move.unlocks)
        state.entrance = [move.scene, move.at]
        self._hands.place_player(move)

    def _announce(self, scene: Scene, old: Scene | None) -> None:
        stage = self._stage
        first = not stage.state.visited(scene.id)
        stage.state.latches.add(f"scene:{scene.id}")
        stage.departed = old
        if old:
            stage.events.emit("scene.left", scene=old.id)
        else:
            stage.events.emit("game.start")
        stage.events.emit("scene.entered", scene=scene.id, first=first)
        stage.flush()
        self._hands.entered()

    def _name(self, scene_id: str) -> str:
        return entry.name if (entry := self._stage.build.entry(scene_id)) else scene_id
