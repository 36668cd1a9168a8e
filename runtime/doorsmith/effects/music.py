"""Choosing the music: what an action chose, or else the first of the game's tracks that applies, or the scene's."""

from doorsmith.scenes.context import RunContext
from doorsmith.scenes.live_scene import LiveScene


class MusicSelector:
    """Starts a track only when its choice changes, so music that a script started plays on until then."""

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._scene: LiveScene | None = None
        self._chosen: tuple[str | None, float] = (None, 1.0)
        self._scenes_own: tuple[str | None, float] = self._chosen
        self._tracks = list(context.build.game.music)
        """Those that may apply in that scene."""

    def choose(self) -> None:
        context = self._context
        scene = self._context.scene
        if scene is not self._scene:
            self._scene = scene
            self._chosen = self._scenes_own = (scene.model.music, scene.model.music_volume)
            self._tracks = [each for each in context.build.game.music if context.may_hold_here(each.when)]
        chosen = self._scenes_own
        if music := context.state.music:
            chosen = music["file"], music["volume"]
        else:
            for track in self._tracks:
                if context.holds(track.when):
                    chosen = track.file, track.volume
                    break
        if chosen != self._chosen:
            self._chosen = chosen
            context.sounds.play_or_report(lambda: context.sounds.play_music(*chosen))
