"""The engine's side of the script API."""

from typing import NamedTuple

from doorsmith.core.events import Listener, Subscription
from doorsmith.ecs.entity import Entity
from doorsmith.effects.camera_control import CameraControl
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.live_scene import LiveScene
from doorsmith.scripting.scene import Scene


class MusicChoice(NamedTuple):
    """The arguments of `Game.play_music`, and the scene that it was called in."""

    scene: LiveScene | None
    path: str | None
    volume: float


class ScriptContext:
    """What `Game` shares with the code that runs and saves scripts. Scripts do not see it."""

    def __init__(self, run: RunContext, camera: CameraControl) -> None:
        self.run = run
        self.camera = camera
        self.load_progress = 0.0
        """From 0 to 1, as reported by the system whose `on_scene_load` is being awaited."""
        self.music: MusicChoice | None = None
        self._views: dict[LiveScene, Scene] = {}

    def view_of(self, scene: LiveScene) -> Scene:
        """The one object that scripts get for the current scene, or for the one that is loading."""
        if scene not in self._views:
            self._views = {each: view for each, view in self._views.items() if each is self.run.current}
            self._views[scene] = Scene(scene, self.run)
        return self._views[scene]

    def listen(self, script: object, name: str, listener: Listener, entity: Entity | None) -> Subscription:
        """Add a listener that ends with the script. `entity` is a Behaviour's."""
        subscription = self.run.listen(name, listener, entity)
        self.run.registrations.add(script, "listener", listener, subscription, name)
        return subscription
