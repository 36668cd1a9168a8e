"""Music that the game chooses by a condition. It is presentation, not state."""

from doorsmith.scenes.context import RunContext
from doorsmith.scenes.live_scene import LiveScene


class MusicSelector:
    """It acts only when its choice changes, so a script's own music plays on until then."""

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._scene: LiveScene | None = None
        self._chosen: tuple[str | None, float] = (None, 1.0)

    def choose(self) -> None:
        context, scene = self._context, self._context.scene
        own = (scene.model.music, scene.model.music_volume)
        if scene is not self._scene:
            self._scene, self._chosen = scene, own
        chosen = next(
            ((track.file, track.volume) for track in context.build.game.music if context.holds(track.when)), own
        )
        if chosen != self._chosen:
            self._chosen = chosen
            context.sounds.play_or_report(lambda: context.sounds.play_music(*chosen))
