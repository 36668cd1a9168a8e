"""What can be done with an open project, as data. Menus, tool bars and shortcuts are all made from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from doorsmith_editor.ui.shell import editing
from doorsmith_editor.ui.shell.workspace import Workspace

Test = Callable[[Workspace], object]


@dataclass(frozen=True)
class Action:
    text: str
    run: Callable[[Workspace], object]
    keys: str = ""
    """Shortcuts, split by spaces."""
    icon: str = ""
    enabled: Test | None = None
    checked: Test | None = None


def _on_canvas(space: Workspace) -> object:
    return space.tabs.canvas


def _on_view(space: Workspace) -> object:
    return space.tabs.viewport


def _playing(space: Workspace) -> object:
    return space.play.game


def _tool(tool: str, text: str, key: str, icon: str) -> Action:
    run = partial(editing.take_tool, tool=tool)
    return Action(text, run, key, icon, _on_canvas, lambda space: space.toolbox.hand.tool == tool)


def _view_switch(field: str, text: str, key: str, icon: str) -> Action:
    def is_on(space: Workspace) -> object:
        return getattr(space.toolbox.hand, field)

    return Action(text, lambda space: space.toolbox.set(**{field: not is_on(space)}), key, icon, _on_canvas, is_on)


ACTIONS: dict[str, Action] = {
    "undo": Action(
        "Undo",
        partial(editing.step_history, back=True),
        "Ctrl+Z",
        "undo",
        lambda s: s.session.document.history.next_undo,
    ),
    "redo": Action(
        "Redo",
        partial(editing.step_history, back=False),
        "Ctrl+Shift+Z Ctrl+Y",
        "redo",
        lambda space: space.session.document.history.next_redo,
    ),
    "delete": Action("Delete", editing.delete, "Del Backspace", "trash-can-outline", editing.can_delete),
    "select_all": Action("Select all", editing.select_all, "Ctrl+A", "", _on_canvas),
    "settings": Action(
        "Game settings", lambda space: space.session.select(space.session.project.game), "", "cog-outline"
    ),
    "select": _tool("select", "Select and move", "S", "cursor-default-outline"),
    "brush": _tool("brush", "Brush", "B", "brush"),
    "eraser": _tool("eraser", "Eraser", "E", "eraser"),
    "line": _tool("line", "Line", "L", "vector-line"),
    "rectangle": _tool("rectangle", "Rectangle", "R", "rectangle-outline"),
    "fill": _tool("fill", "Fill", "F", "format-color-fill"),
    "walls": Action(
        "Paint walls", lambda s: s.toolbox.toggle_walls(), "W", "wall", _on_canvas, lambda s: s.toolbox.hand.on_walls
    ),
    "spawns": _tool("spawns", "Paint spawns", "A", "spray"),
    "player": _tool("player", "Set the player's spawn", "P", "account-arrow-down"),
    "place": _tool("place", "Add a named place", "M", "map-marker-plus"),
    "flip_x": Action(
        "Flip the tiles across", partial(editing.flip_stamp, across=True), "X", "flip-horizontal", _on_canvas
    ),
    "flip_y": Action(
        "Flip the tiles over", partial(editing.flip_stamp, across=False), "Y", "flip-vertical", _on_canvas
    ),
    "graph": Action("Graph", lambda space: space.tabs.show_graph(), "Ctrl+G", "graph-outline"),
    "game": Action("Game", lambda s: s.tabs.show_logic(s.session.project.game), "Ctrl+,", "gamepad-variant-outline"),
    "close_tab": Action(
        "Close tab", lambda s: s.tabs.close_current(), "Ctrl+W", "", lambda s: s.tabs.bar.currentIndex()
    ),
    "zoom_in": Action("Zoom in", partial(editing.zoom, steps=1), "Ctrl++ Ctrl+=", "magnify-plus-outline", _on_view),
    "zoom_out": Action("Zoom out", partial(editing.zoom, steps=-1), "Ctrl+-", "magnify-minus-outline", _on_view),
    "fit": Action("Zoom to fit", partial(editing.zoom, steps=0), "Ctrl+0", "fit-to-screen-outline", _on_view),
    "show_grid": _view_switch("show_grid", "Show the grid", "Ctrl+'", "grid"),
    "show_walls": _view_switch("show_walls", "Show walls", "Shift+W", "eye-outline"),
    "add_scene": Action("Add scene", lambda space: space.add_scene(), "Ctrl+Shift+N", "plus"),
    "open_scene": Action("Edit scene", editing.open_scene, "", "pencil-outline", editing.selected_scene),
    "rename_scene": Action("Rename scene", editing.rename_scene, "F2", "form-textbox", editing.selected_scene),
    "startup": Action("Make startup scene", editing.make_startup, "", "flag-outline", editing.selected_scene),
    "delete_scene": Action("Delete scene", editing.delete_scene, "", "trash-can-outline", editing.selected_scene),
    "arrange": Action("Arrange the graph", lambda space: space.tabs.show_graph().arrange(), "", "sitemap-outline"),
    "add_tileset": Action("Add a tileset…", lambda space: space.tiles.ask_for_image(), "", "image-plus"),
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

# A bar stands for a separator. Names that are not above are the window's own: they work with no project open too.
MENUS = {
    "&File": "new open recent sample | import add_tileset | save export | close quit",
    "&Edit": "undo redo | delete select_all | settings",
    "&View": "graph game close_tab | zoom_in zoom_out fit | show_grid show_walls | panels",
    "&Scene": "add_scene open_scene rename_scene startup delete_scene | arrange",
    "&Tools": "select | brush eraser line rectangle fill walls | spawns player place | flip_x flip_y",
    "&Play": "play_scene play_game | pause stop",
    "&Help": "keys about",
}
GRAPH_TOOLS = "add_scene | open_scene rename_scene startup delete_scene | arrange fit"
CANVAS_TOOLS = "select | brush eraser line rectangle fill walls | spawns player place | show_grid show_walls fit"
SCENE_MENU = "open_scene play_scene | rename_scene startup delete_scene | add_scene"
