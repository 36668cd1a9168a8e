"""Playing the game."""

from doorsmith_editor.ui.shell.areas.area import Action, Area
from doorsmith_editor.ui.shell.workspace import Workspace


def _playing(space: Workspace) -> object:
    return space.play.game


ACTIONS = {
    "play": Action("Play", lambda space: space.play.play()),
    "play_scene": Action("Play the open scene", lambda space: space.play.play("scene"), "F6", "play"),
    "play_game": Action(
        "Play the whole game", lambda space: space.play.play("game"), "F5", "play-box-multiple-outline"
    ),
    "pause": Action(
        "Pause",
        lambda s: s.play.toggle_pause(),
        "F7",
        "pause",
        _playing,
        lambda s: s.play.game and s.play.game.run.paused,
    ),
    "stop": Action("Stop", lambda space: space.play.stop(), "F8", "stop", _playing),
}
AREA = Area(ACTIONS, {"Play": "play_scene play_game | pause stop"})
