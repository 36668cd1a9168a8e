"""Music that the game chooses by a condition. It is presentation, not state."""

from doorsmith.scenes.scene import Scene
from doorsmith.scenes.stage import Stage


class Jukebox:
    """It acts only when its choice changes, so a script's own music plays on until then."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._scene: Scene | None = None
        self._chosen: tuple[str | None, float] = (None, 1.0)

    def choose(self) -> None:
        stage, scene = self._stage, self._stage.scene
        own = (scene._bank.scene.music, scene._bank.scene.music_volume)
        if scene is not self._scene:
            self._scene, self._chosen = scene, own
        chosen = next(((track.file, track.volume) for track in stage.build.game.music if stage.holds(track.when)), own)
        if chosen != self._chosen:
            self._chosen = chosen
            stage.sounds.play_or_report(lambda: stage.sounds.play_music(*chosen))
