"""The canvas and its tools."""

from functools import partial

from doorsmith_editor.project import entity_edits, painting
from doorsmith_editor.ui.shell.areas.area import Action, Area, on_canvas
from doorsmith_editor.ui.shell.workspace import Workspace


def select_all(space: Workspace) -> None:
    if canvas := space.tabs.canvas:
        space.toolbox.take_tool("select")
        space.session.select(canvas.scene, entity_edits.positions(canvas.scene))


def flip_stamp(space: Workspace, across: bool) -> None:
    if stamp := space.toolbox.hand.stamp:
        space.toolbox.set(stamp=painting.flipped(stamp, across))


def take_tool(space: Workspace, tool: str) -> None:
    """Take a tool, and bring up the palette that goes with it."""
    space.toolbox.take_tool(tool)
    if tool == "spawns":
        space.show_panel(space.archetypes)
    elif tool in ("brush", "line", "rectangle", "fill") and not space.toolbox.hand.on_walls:
        space.show_panel(space.tiles)


def _tool(tool: str, text: str, key: str, icon: str) -> Action:
    run = partial(take_tool, tool=tool)
    return Action(text, run, key, icon, on_canvas, lambda space: space.toolbox.hand.tool == tool)


def _view_switch(field: str, text: str, key: str, icon: str) -> Action:
    def is_on(space: Workspace) -> object:
        return getattr(space.toolbox.hand, field)

    return Action(text, lambda space: space.toolbox.set(**{field: not is_on(space)}), key, icon, on_canvas, is_on)


ACTIONS = {
    "select_all": Action("Select all", select_all, "Ctrl+A", "", on_canvas),
    "select": _tool("select", "Select and move", "S", "cursor-default-outline"),
    "brush": _tool("brush", "Brush", "B", "brush"),
    "eraser": _tool("eraser", "Eraser", "E", "eraser"),
    "line": _tool("line", "Line", "L", "vector-line"),
    "rectangle": _tool("rectangle", "Rectangle", "R", "rectangle-outline"),
    "fill": _tool("fill", "Fill", "F", "format-color-fill"),
    "walls": Action(
        "Paint walls", lambda s: s.toolbox.toggle_walls(), "W", "wall", on_canvas, lambda s: s.toolbox.hand.on_walls
    ),
    "spawns": _tool("spawns", "Paint spawns", "A", "spray"),
    "player": _tool("player", "Set the player's spawn", "P", "account-arrow-down"),
    "place": _tool("place", "Add a named place", "M", "map-marker-plus"),
    "flip_x": Action("Flip the tiles across", partial(flip_stamp, across=True), "X", "flip-horizontal", on_canvas),
    "flip_y": Action("Flip the tiles over", partial(flip_stamp, across=False), "Y", "flip-vertical", on_canvas),
    "show_grid": _view_switch("show_grid", "Show the grid", "Ctrl+'", "grid"),
    "show_walls": _view_switch("show_walls", "Show walls", "Shift+W", "eye-outline"),
}
AREA = Area(
    ACTIONS,
    {
        "Edit": "select_all",
        "View": "show_grid show_walls",
        "Tools": "select | brush eraser line rectangle fill walls | spawns player place | flip_x flip_y",
        "canvas tools": "select | brush eraser line rectangle fill walls | spawns player place "
        "| show_grid show_walls fit",
    },
)
