"""Playing the game, and looking into it while it runs."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QFileDialog

from doorsmith.core.files import read_bytes, replace_files
from doorsmith.model.game.editor_notes import Loadout
from doorsmith.recordings.recording import SUFFIX, read_recording, write_recording
from doorsmith.scenes.start_options import StartOptions
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction, on_canvas
from doorsmith_editor.ui.dialogs.prompts import ask_where_to_save
from doorsmith_editor.ui.play.play_tools import PlayTools
from doorsmith_editor.ui.play.start_dialog import StartDialog, loadouts
from doorsmith_editor.ui.play.transport_bar import SPEEDS
from doorsmith_editor.ui.workspace.workspace import Workspace

_RECORDINGS = f"Recordings (*{SUFFIX})"
_TICKS_BACK = 60
_PROFILER_HEIGHT = 230


def play_tools(space: Workspace) -> PlayTools:
    found = space.play.findChild(PlayTools)
    assert found is not None
    return found


def _playing(space: Workspace) -> object:
    return space.play.game


def _play_here(space: Workspace) -> None:
    """With the pointer elsewhere, as on a menu, here is the middle of the view."""
    if canvas := space.tabs.canvas:
        point = canvas.pointer.point if canvas.pointer else canvas.to_content(QRectF(canvas.rect()).center())
        if not canvas.content().contains(point):
            raise EditError("Point inside the scene to play from there.")
        tile = canvas.canvas_scene.dimensions.tile_size
        loadout = loadouts(space.session.project).get(space.play.loadout, Loadout())
        spot = (round(point.x() / tile, 3), round(point.y() / tile, 3))
        space.play.play(opening=StartOptions(scene=canvas.scene.model.id, point=spot, loadout=loadout))


def _play_from(space: Workspace) -> None:
    dialog = StartDialog(space, space.session, space.play)
    choice = dialog.choice() if dialog.exec() else None
    dialog.deleteLater()
    if choice:
        space.play.play(*choice)


def _change_speed(steps: int, space: Workspace) -> None:
    speeds = list(SPEEDS)
    space.play.set_speed(speeds[max(0, min(len(speeds) - 1, speeds.index(space.play.speed) + steps))])


def _step_back(beats: int, space: Workspace) -> None:
    if recorder := space.play.recorder:
        space.play.seek(max(0, recorder.position - beats))


def _save_recording(space: Workspace) -> None:
    if space.play.game and not space.play.game.run.paused:
        space.play.toggle_pause()
    if recording := space.play.recording():
        suggested = space.session.project.files.root / f"run{SUFFIX}"
        if path := ask_where_to_save(space, "Save the recording", suggested, _RECORDINGS):
            with space.session.attempt():
                replace_files({path: write_recording(recording)})
                space.session.notify(f"Saved {path.name}.")


def _open_recording(space: Workspace) -> None:
    folder = str(space.session.project.files.root)
    if chosen := QFileDialog.getOpenFileName(space, "Replay a recording", folder, _RECORDINGS)[0]:
        path = Path(chosen)
        space.play.show_recording(read_recording(read_bytes(path), path.name), path.name)


def _toggle_trail(space: Workspace) -> None:
    play_tools(space).shows_trail ^= True
    space.tabs.current.update()


def _run_tours(space: Workspace) -> None:
    space.show_panel(play_tools(space).tours)
    play_tools(space).tours.run_or_stop()


def _show_profiler(space: Workspace) -> None:
    space.show_panel(play_tools(space).profiler)
    if (dock := space.docks.holding("Profiler")).height() < _PROFILER_HEIGHT:
        space.resizeDocks([dock], [_PROFILER_HEIGHT], Qt.Orientation.Vertical)


def _overlay(name: str, keys: str) -> EditorAction:
    def checked(space: Workspace) -> bool:
        return name in play_tools(space).overlays.shown

    return EditorAction(
        f"Show {name} in Play", lambda space: play_tools(space).overlays.toggle(name), keys, checked=checked
    )


def _install(space: Workspace) -> None:
    made = PlayTools(space.session, space.play, space.tabs.graph, partial(_save_recording, space))
    if layout := space.tabs.layout():
        layout.addWidget(made.transport)
    space.add_panel("Live", made.live, "inspector")
    for title, panel in (("Events", made.events), ("Tours", made.tours), ("Profiler", made.profiler)):
        space.add_panel(title, panel, "reports")
    space.tabs.switched.connect(lambda: made.decorate(space.tabs.canvas))


ACTIONS = {
    "play": EditorAction("Play", lambda space: space.play.play()),
    "play_scene": EditorAction("Play the open scene", lambda space: space.play.play("scene"), "F6", "play"),
    "play_game": EditorAction(
        "Play the whole game", lambda space: space.play.play("game"), "F5", "play-box-multiple-outline"
    ),
    "play_here": EditorAction("Play from the cursor", _play_here, "F4", "map-marker-right-outline", on_canvas),
    "play_from": EditorAction("Play from…", _play_from, "Shift+F4", "door-open", lambda space: space.session.scene),
    "restart": EditorAction(
        "Restart", lambda s: s.play.restart(), "Shift+F5", "restart", lambda s: s.play.has_recording
    ),
    "pause": EditorAction(
        "Pause",
        lambda s: s.play.toggle_pause(),
        "F7",
        "pause",
        _playing,
        lambda s: s.play.game and s.play.game.run.paused,
    ),
    "stop": EditorAction("Stop", lambda space: space.play.stop(), "F8", "stop", _playing),
    "step": EditorAction("Step one tick", lambda space: space.play.step(), "F10", "debug-step-over", _playing),
    "step_back": EditorAction("Step back one tick", partial(_step_back, 1), "Shift+F10", "", _playing),
    "rewind": EditorAction("Rewind one second", partial(_step_back, _TICKS_BACK), "F9", "rewind", _playing),
    "slower": EditorAction("Slower", partial(_change_speed, -1), "Shift+F7", "", _playing),
    "faster": EditorAction("Faster", partial(_change_speed, 1), "Shift+F8", "", _playing),
    "show_bodies": _overlay("bodies", "Shift+F6"),
    "show_triggers": _overlay("triggers", ""),
    "show_routes": _overlay("routes", ""),
    "show_trail": EditorAction(
        "Show the path walked", _toggle_trail, checked=lambda space: play_tools(space).shows_trail
    ),
    "save_recording": EditorAction(
        "Save the recording…", _save_recording, enabled=lambda space: space.play.has_recording
    ),
    "open_recording": EditorAction("Replay a recording…", _open_recording),
    "run_tours": EditorAction("Run the tours", _run_tours, "Shift+F9", "playlist-check"),
    "profiler": EditorAction("Profiler", _show_profiler, icon="chart-areaspline"),
}
ACTION_SET = ActionSet(
    ACTIONS,
    {
        "Play": "play_scene play_game play_here play_from restart | pause stop step step_back rewind slower faster | "
        "show_bodies show_triggers show_routes show_trail | save_recording open_recording run_tours profiler"
    },
    _install,
)
