"""Actions for playing the game and inspecting it while it runs."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QFileDialog

from doorsmith.core.files import read_bytes, replace_files
from doorsmith.model.game.editor_notes import Loadout
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction, on_canvas
from doorsmith_editor.ui.dialogs.prompts import ask_where_to_save
from doorsmith_editor.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doorsmith_editor.ui.play.play_tools import PlayTools

_TICKS_BACK = 60


def play_tools(workspace: Workspace) -> "PlayTools":
    return workspace.part(_make_tools).get()


def _playing(workspace: Workspace) -> object:
    return workspace.play.game


def _play_here(workspace: Workspace) -> None:
    """Play from the pointer, or from the middle of the view if the pointer is outside the canvas."""
    from doorsmith.scenes.start_options import StartOptions
    from doorsmith_editor.ui.play.start_dialog import loadouts

    if canvas := workspace.tabs.canvas:
        point = canvas.pointer.point if canvas.pointer else canvas.to_content(QRectF(canvas.rect()).center())
        if not canvas.content().contains(point):
            raise EditError("Point inside the scene to play from there.")
        tile = canvas.canvas_scene.dimensions.tile_size
        loadout = loadouts(workspace.session.project).get(workspace.play.loadout, Loadout())
        spot = (round(point.x() / tile, 3), round(point.y() / tile, 3))
        workspace.play.play(options=StartOptions(scene=canvas.scene.model.id, point=spot, loadout=loadout))


def _play_from(workspace: Workspace) -> None:
    from doorsmith_editor.ui.play.start_dialog import StartDialog

    dialog = StartDialog(workspace, workspace.session, workspace.play)
    choice = dialog.choice() if dialog.exec() else None
    dialog.deleteLater()
    if choice:
        workspace.play.play(*choice)


def _play_in_browser(workspace: Workspace) -> None:
    from doorsmith_editor.ui.export.browser_play import play_in_browser

    play_in_browser(workspace)


def _change_speed(steps: int, workspace: Workspace) -> None:
    from doorsmith_editor.ui.play.transport_bar import SPEEDS

    speeds = list(SPEEDS)
    workspace.play.set_speed(speeds[max(0, min(len(speeds) - 1, speeds.index(workspace.play.speed) + steps))])


def _step_back(steps: int, workspace: Workspace) -> None:
    if history := workspace.play.history:
        workspace.play.seek(max(0, history.position - steps))


def _recordings_filter() -> str:
    from doorsmith.recordings.recording import SUFFIX

    return f"Recordings (*{SUFFIX})"


def _save_recording(workspace: Workspace) -> None:
    from doorsmith.recordings.recording import SUFFIX, write_recording

    if workspace.play.game and not workspace.play.game.run.paused:
        workspace.play.toggle_pause()
    if recording := workspace.play.recording():
        suggested = workspace.session.project.files.root / f"run{SUFFIX}"
        if path := ask_where_to_save(workspace, "Save the recording", suggested, _recordings_filter()):
            with workspace.session.attempt():
                replace_files({path: write_recording(recording)})
                workspace.session.notify(f"Saved {path.name}.")


def _open_recording(workspace: Workspace) -> None:
    from doorsmith.recordings.recording import read_recording

    folder = str(workspace.session.project.files.root)
    if chosen := QFileDialog.getOpenFileName(workspace, "Replay a recording", folder, _recordings_filter())[0]:
        path = Path(chosen)
        workspace.play.show_recording(read_recording(read_bytes(path), path.name), path.name)


def _toggle_trail(workspace: Workspace) -> None:
    play_tools(workspace).shows_trail ^= True
    workspace.tabs.current.update()


def _shows_trail(workspace: Workspace) -> bool:
    tools = workspace.part(_make_tools).if_made
    return tools is None or tools.shows_trail


def _run_tours(workspace: Workspace) -> None:
    workspace.docks.show("Tours")
    play_tools(workspace).tours.run_or_stop()


def _overlay(name: str, keys: str) -> EditorAction:
    def checked(workspace: Workspace) -> bool:
        tools = workspace.part(_make_tools).if_made
        return tools is not None and name in tools.overlays.shown

    return EditorAction(
        f"Show {name} in Play", lambda workspace: play_tools(workspace).overlays.toggle(name), keys, checked=checked
    )


def _make_tools(workspace: Workspace) -> "PlayTools":
    from doorsmith_editor.ui.play.play_tools import PlayTools

    tools = PlayTools(workspace.session, workspace.play, workspace.tabs.graph, partial(_save_recording, workspace))
    if layout := workspace.tabs.layout():
        layout.addWidget(tools.transport)
    workspace.tabs.switched.connect(lambda: tools.decorate(workspace.tabs.canvas))
    return tools


def _install(workspace: Workspace) -> None:
    tools = workspace.part(_make_tools)
    workspace.play.starting.connect(lambda: tools.get())
    workspace.add_panel("Live", tools.part(lambda made: made.live), "inspector")
    workspace.add_panel("Events", tools.part(lambda made: made.events), "reports")
    workspace.add_panel("Tours", tools.part(lambda made: made.tours), "reports")
    workspace.add_panel("Profiler", tools.part(lambda made: made.profiler), "reports")


ACTIONS = {
    "play": EditorAction("Play", lambda workspace: workspace.play.play()),
    "play_scene": EditorAction("Play the open scene", lambda workspace: workspace.play.play("scene"), "F6", "play"),
    "play_game": EditorAction(
        "Play the whole game", lambda workspace: workspace.play.play("game"), "F5", "play-box-multiple-outline"
    ),
    "play_here": EditorAction("Play from the cursor", _play_here, "F4", "map-marker-right-outline", on_canvas),
    "play_from": EditorAction(
        "Play from…", _play_from, "Shift+F4", "door-open", lambda workspace: workspace.session.scene
    ),
    "play_browser": EditorAction("In the browser", _play_in_browser, "Ctrl+F5", "web"),
    "restart": EditorAction(
        "Restart",
        lambda workspace: workspace.play.restart(),
        "Shift+F5",
        "restart",
        lambda workspace: workspace.play.has_recording,
    ),
    "pause": EditorAction(
        "Pause",
        lambda workspace: workspace.play.toggle_pause(),
        "F7",
        "pause",
        _playing,
        lambda workspace: workspace.play.game and workspace.play.game.run.paused,
    ),
    "stop": EditorAction("Stop", lambda workspace: workspace.play.stop(), "F8", "stop", _playing),
    "step": EditorAction("Step one tick", lambda workspace: workspace.play.step(), "F10", "debug-step-over", _playing),
    "step_back": EditorAction("Step back one tick", partial(_step_back, 1), "Shift+F10", "", _playing),
    "rewind": EditorAction("Rewind one second", partial(_step_back, _TICKS_BACK), "F9", "rewind", _playing),
    "slower": EditorAction("Slower", partial(_change_speed, -1), "Shift+F7", "", _playing),
    "faster": EditorAction("Faster", partial(_change_speed, 1), "Shift+F8", "", _playing),
    "show_bodies": _overlay("bodies", "Shift+F6"),
    "show_triggers": _overlay("triggers", ""),
    "show_routes": _overlay("routes", ""),
    "show_trail": EditorAction("Show the path walked", _toggle_trail, checked=_shows_trail),
    "save_recording": EditorAction(
        "Save the recording…", _save_recording, enabled=lambda workspace: workspace.play.has_recording
    ),
    "open_recording": EditorAction("Replay a recording…", _open_recording),
    "run_tours": EditorAction("Run the tours", _run_tours, "Shift+F9", "playlist-check"),
    "profiler": EditorAction("Profiler", lambda workspace: workspace.docks.show("Profiler"), icon="chart-areaspline"),
}
ACTION_SET = ActionSet(
    ACTIONS,
    {
        "Play": "play_scene play_game play_here play_from play_browser restart | "
        "pause stop step step_back rewind slower faster | "
        "show_bodies show_triggers show_routes show_trail | save_recording open_recording run_tours profiler"
    },
    _install,
)
