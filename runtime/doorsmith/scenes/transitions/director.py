"""A change of scene, in the steps that docs/runtime.md numbers."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Literal

from doorsmith.core.gc_pause import gc_paused
from doorsmith.core.incremental import IncrementalTask, run_to_end
from doorsmith.core.problems import InputError
from doorsmith.core.texts import named
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.live_scene import LiveScene
from doorsmith.scenes.scene_memory import may_remember, recall, stash_on_leaving
from doorsmith.scenes.stack import SceneStack
from doorsmith.scenes.state import Data, GameState, SceneChange
from doorsmith.scenes.transitions.loading import SYSTEMS_READY, load_scene
from doorsmith.scenes.transitions.transition_state import Frames, TransitionState


@dataclass(frozen=True)
class TransitionHooks:
    """What a transition needs from the gameplay layers above it."""

    place_player: Callable[[SceneChange], None]
    """At the change's target, in the current scene."""
    entered: Callable[[], None]
    """A scene was entered, and its rules have run."""
    restored: Callable[[bool], None]
    """A snapshot was restored. True if it is from a save, and so the scene may have been edited since."""


class Director:
    """The scene manager: it changes scene, starts a game and restores snapshots. No tick may run while it is `busy`."""

    def __init__(self, context: RunContext, hooks: TransitionHooks) -> None:
        self.transition = TransitionState(context.build.game.transition)
        self.transitions_begun = 0
        self.changing_scene = False
        """From step 1 to step 10, when the state holds neither the change nor its outcome."""
        self._context = context
        self._hooks = hooks
        self._steps: Generator[None, None, None] | None = None
        self._choice: Literal["retry", "back"] | None = None
        self._loaded: LiveScene | None = None
        """The scene that has been loaded and not yet unloaded."""

    @property
    def busy(self) -> bool:
        return self._steps is not None

    @property
    def between_scenes(self) -> bool:
        """Whether there is no complete state to save or hash: from step 4 until the new scene is built."""
        return not self._context.stack.depth

    def begin_pending(self) -> None:
        """Start on the pending change, if there is one and no other is under way."""
        context = self._context
        if self.busy or (change := context.state.pending) is None:
            return
        context.state.pending = None
        if change.scene == context.scene_id and not (change.restart or change.reenter):
            self._arrive(change)
        else:
            self._begin(self._change_scene(change, None))

    def begin_game(self, as_backdrop: bool = False, first: SceneChange | None = None) -> None:
        """Start at the beginning, with a new state. A backdrop, for a title screen, sends no event."""
        context = self._context
        new_game: Data | None = None
        if self._loaded:
            state = GameState(context.build.game, lambda: None)
            new_game = state.to_data(context.codec) | {"player": {}, "systems": {}}
        self._begin(self._change_scene(first or SceneChange(context.build.banks[0].id), None, new_game, as_backdrop))

    def begin_restoring(self, snapshot: Data, cut: bool = False) -> None:
        look = {"fade_out_ms": 0, "fade_in_ms": 0} if cut else {}
        self._begin(self._change_scene(SceneChange(snapshot["scene"], look=look), snapshot))

    def advance(self, seconds: float) -> None:
        """Go on with the transition for one frame."""
        self.transition.note_frame(seconds)
        if self._steps is not None:
            with gc_paused():  # a scene's entities last, and each few hundred would set off a collection
                if next(self._steps, self) is self:
                    self._steps = None

    def choose(self, choice: Literal["retry", "back"]) -> None:
        """Answer a failed load. Raises `RuntimeError` if that answer is not on offer."""
        if self.transition.failure is None or (choice == "back" and not self.transition.can_go_back):
            raise RuntimeError(
                "no load has failed" if self.transition.failure is None else "there is no scene to go back to"
            )
        self._choice = choice

    def finish(self, before_unload: Callable[[], None]) -> None:
        """End the run's last scene, whatever is under way. `before_unload` is called after `on_scene_exit`, if any."""
        steps = self._steps
        self._steps = None
        if steps:
            steps.close()
        self._context.sounds.close()
        if scene := self._loaded:
            if not self.between_scenes:
                self._exit(scene)
                before_unload()
            run_to_end(self._unload(scene, keep=False))
        self._destroy_all()
        if self._context.current:
            self._context.current.assets.dispose()

    def _begin(self, steps: Generator[None, None, None]) -> None:
        self._steps = steps
        self.transitions_begun += 1
        self.advance(0)

    def _change_scene(
        self, change: SceneChange, snapshot: Data | None, new_game: Data | None = None, is_backdrop: bool = False
    ) -> Generator[None, None, None]:
        """The whole transition. With a `snapshot` it is a load; `new_game` is the state to start over from."""
        context = self._context
        transition = self.transition
        old = self._loaded
        fallback = None
        look = context.build.game.transition
        look = look.changed(**change.look)
        text = named(look.text, "") if "text" in change.look else context.words(look.text, kind="loading")
        transition.look = look.model_copy(update={"text": text})  # `changed` would make it a plain string
        transition.destination = named(self._scene_name(change.scene), "scene")
        transition.progress = 0.0
        self.changing_scene = True
        if old:
            yield from transition.close()  # steps 1 and 2
            context.sounds.end_scene()  # step 3
            while not context.sounds.quiet:
                yield
            fallback = yield from transition.spread_if_overlay(context.gather_snapshot())
            keep = old.model.revisit == "keep" and not (snapshot or (change.scene == old.id and change.restart))
            self._exit(old)  # step 4
            yield from transition.spread_if_overlay(
                self._unload(old, keep, None if snapshot or new_game else change)
            )  # steps 5 and 6
        while True:
            if earlier := snapshot or new_game:
                self._reset_to(earlier)
            try:
                entry = context.build.entry(change.scene)
                assert entry is not None  # requests and saves for other scenes are refused
                scene = self._loaded = yield from load_scene(context, entry, transition)  # step 7
                break
            except InputError as error:
                if (yield from self._await_retry_choice(str(error), fallback is not None)) == "back" and fallback:
                    change = SceneChange(fallback["scene"])
                    snapshot = fallback
        if context.current:
            context.current.assets.dispose()
        yield from self._populate(scene, snapshot)  # step 8
        context.stack.push(scene)
        context.systems.enter(scene)  # step 9
        if snapshot:
            self._finish_restoring(scene, snapshot)
            self._hooks.restored(snapshot is not fallback)
        else:
            self._arrive(change)
            context.systems.staged(context.player.position)
            if not is_backdrop:
                self._emit_entered(scene, None if new_game else old)  # step 10
        self.changing_scene = False
        yield from transition.open()  # step 11

    def _exit(self, scene: LiveScene) -> None:
        context = self._context
        with context.world.phase("on_exit"):
            context.faults.call(context.stack.clear)
        context.stack = SceneStack()  # in case a screen raised, and left the old one half cleared
        context.systems.exit(scene)
        context.flush()

    def _unload(self, scene: LiveScene, keep: bool, leaving: SceneChange | None = None) -> IncrementalTask[None]:
        """`leaving` is None for a load, a new game or the run's end, when nothing need be kept."""
        context = self._context
        world = context.world
        left_behind = context.spawner.regroup_for_exit(context.player)
        archetypes = context.build.archetypes
        if keep or (leaving and may_remember(scene.model, archetypes)):
            data = yield from context.scene_data()
            respawning = leaving is not None and leaving.reenter
            if stash := stash_on_leaving(context.state, data, scene.model, archetypes, keep, respawning):
                context.state.stashes[scene.id] = stash
        world.destroy(*left_behind)
        context.state.overlaps.clear()
        context.state.talk = None
        if context.state.music and not context.state.music["lasts"]:
            context.state.music = None
        if not keep:
            context.state.timelines = [each for each in context.state.timelines if each["scene"] != scene.id]
        context.systems.destroy(scene)
        world.discard_deferred()  # or what a dying entity drops would fall into the next scene
        scene.end()
        self._loaded = None

    def _destroy_all(self) -> None:
        world = self._context.world
        world.protect(None)
        world.destroy(*world)
        world.discard_deferred()

    def _await_retry_choice(self, cause: str, can_go_back: bool) -> Generator[None, None, str]:
        transition = self.transition
        transition.failure = cause
        transition.can_go_back = can_go_back
        self._choice = None
        self._context.notices.emit("log", text=f"{transition.destination} could not be loaded: {cause}")
        while self._choice is None:
            yield from transition.wait()
        transition.failure = None
        return self._choice

    def _reset_to(self, snapshot: Data) -> None:
        """Restore the player and the game-wide state before loading, so that the scripts' hooks see them."""
        context = self._context
        world = context.world
        self._destroy_all()
        context.player = context.spawner.make_player(snapshot["player"])
        world.protect(context.player)
        context.spawner.restore_player(snapshot["player"])
        context.state.restore(snapshot, context.codec)
        context.systems.restore(snapshot["systems"])

    def _populate(self, scene: LiveScene, snapshot: Data | None) -> Frames:
        context = self._context
        transition = self.transition
        model = scene.model
        is_first = context.current is None
        context.set_scene(scene)
        stash = context.state.stashes.pop(scene.id, {})
        data = stash if snapshot else recall(context.state, stash, model, context.build.archetypes)
        if data:
            scene.restore(data)
        for _ in context.spawner.populate(model.entities, data):
            transition.progress = SYSTEMS_READY + 0.2 * min(1, len(context.world) / max(1, len(model.entities)))
            yield from transition.yield_to_overlay()
        if snapshot or is_first:
            context.spawner.restore_player(snapshot["player"] if snapshot else context.spawner.player_data())
        if snapshot:
            context.systems.restore(snapshot["systems"])
        context.sounds.begin_scene(scene.assets, model.music, model.music_volume)
        yield from transition.spread_if_overlay(context.behaviours.start())

    def _finish_restoring(self, scene: LiveScene, snapshot: Data) -> None:
        """Run the last hook, so that scripts rebuild their members, and then undo what the hooks did to the state."""
        context = self._context
        context.systems.staged(context.player.position)
        context.world.discard_deferred()
        data = snapshot["stashes"].get(scene.id, {})
        context.spawner.restore_all(snapshot["player"], data)
        context.world.discard_deferred()
        context.state.restore(snapshot, context.codec)
        context.state.stashes.pop(scene.id, None)
        context.systems.restore(snapshot["systems"])
        scene.restore(data)
        if memory := snapshot.get("script_memory"):
            context.faults.call(context.script_memory.restore, memory)

    def _arrive(self, change: SceneChange) -> None:
        state = self._context.state
        if change.takes and state.inventory[change.takes] > 0:
            state.inventory[change.takes] -= 1
        if change.unlocks:
            state.latches.add(change.unlocks)
        state.entrance = [change.scene, change.at]
        self._hooks.place_player(change)

    def _emit_entered(self, scene: LiveScene, old: LiveScene | None) -> None:
        context = self._context
        first = not context.state.visited(scene.id)
        context.state.latches.add(f"scene:{scene.id}")
        context.departed = old
        if old:
            context.events.emit("scene.left", scene=old.id)
        else:
            context.events.emit("game.start")
        context.events.emit("scene.entered", scene=scene.id, first=first)
        context.flush()
        self._hooks.entered()

    def _scene_name(self, scene_id: str) -> str:
        return entry.name if (entry := self._context.build.entry(scene_id)) else scene_id
