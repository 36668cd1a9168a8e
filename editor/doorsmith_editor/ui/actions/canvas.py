"""Actions for the canvas: choosing tools, spawn zones, following doors, and the view's switches."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from doorsmith.model.scene.spawn_zones import Zone
from doorsmith_editor.project.edits import zone_edits
from doorsmith_editor.ui.actions import selection
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction, on_canvas
from doorsmith_editor.ui.canvas.toolbox import LARGEST_BRUSH, LARGEST_RADIUS
from doorsmith_editor.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doorsmith_editor.ui.canvas.options.options_bar import ToolOptionsBar


def set_tool(workspace: Workspace, tool: str) -> None:
    """Choose a tool, and raise the palette that goes with it."""
    workspace.toolbox.set_tool(tool)
    if tool == "spawns":
        workspace.docks.bring_forward("Archetypes")
    elif tool in ("brush", "line", "rectangle", "fill") and workspace.toolbox.state.paint == "tiles":
        workspace.docks.bring_forward("Tiles")


def toggle_walls(workspace: Workspace) -> None:
    # Tiles hide walls, so turn the overlay on, or new walls would seem to vanish in tile mode.
    workspace.toolbox.toggle_paint("walls", show_walls=True)


def toggle_zones(workspace: Workspace) -> None:
    if canvas := workspace.tabs.canvas:
        workspace.toolbox.toggle_paint("zones")
        workspace.session.select(canvas.scene)


def toggle_all_layers(workspace: Workspace) -> None:
    workspace.toolbox.set(all_layers=not workspace.toolbox.state.all_layers)
    if (canvas := workspace.tabs.canvas) and canvas.canvas_scene.area:
        canvas.selection.select_area(canvas.canvas_scene.area)


def grow_brush(workspace: Workspace, by: int) -> None:
    tool_state = workspace.toolbox.state
    if tool_state.tool == "spawns":
        workspace.toolbox.set(
            spray=replace(tool_state.spray, radius=min(max(tool_state.spray.radius + by, 0), LARGEST_RADIUS))
        )
    else:
        workspace.toolbox.set(size=min(max(tool_state.size + by, 1), LARGEST_BRUSH))


def add_zone(workspace: Workspace) -> None:
    if canvas := workspace.tabs.canvas:
        zone = zone_edits.add_zone(workspace.session.document, canvas.scene, workspace.toolbox.state.mix)
        workspace.toolbox.set_paint("zones", zone=zone.id)
        workspace.session.select(canvas.scene)


def reroll_zone(workspace: Workspace) -> None:
    if (canvas := workspace.tabs.canvas) and (zone := _zone(workspace)):
        other = zone.changed(seed=zone.seed + 1)
        zone_edits.set_zone(workspace.session.document, canvas.scene, zone.id, other, "Rearrange spawn zone")


def delete_zone(workspace: Workspace) -> None:
    if (canvas := workspace.tabs.canvas) and (zone := _zone(workspace)):
        zone_edits.delete_zone(workspace.session.document, canvas.scene, zone.id)


def follow_door(workspace: Workspace) -> None:
    if canvas := workspace.tabs.canvas:
        canvas.follow_door()


def go_back(workspace: Workspace) -> None:
    while workspace.toolbox.followed_doors:
        scene, door = workspace.toolbox.followed_doors.pop()
        if workspace.session.has(scene):
            workspace.session.open_scene(scene, door)
            return


def _make_options_bar(workspace: Workspace) -> "ToolOptionsBar":
    from doorsmith_editor.ui.canvas.options.options_bar import ToolOptionsBar

    actions = {action.objectName(): action for action in workspace.window().actions()}
    bar = ToolOptionsBar(workspace.session, workspace.toolbox, actions.__getitem__)
    bar.action_hovered.connect(partial(selection.preview_arrangement, workspace))
    workspace.tabs.tool_row.addWidget(bar, 1)
    return bar


def _show_options(workspace: Workspace) -> None:
    options = workspace.part(_make_options_bar)
    if canvas := workspace.tabs.canvas:
        options.get().show_scene(canvas.scene)
    elif options.if_made:
        options.if_made.show_scene(None)


def install(workspace: Workspace) -> None:
    workspace.tabs.switched.connect(partial(_show_options, workspace))
    workspace.add_panel("Stamps", workspace.part(selection.make_stamps_panel), "palettes", ["canvas"])


def _zone(workspace: Workspace) -> Zone | None:
    tool_state = workspace.toolbox.state
    return (
        tool_state.zone_in(canvas.scene) if (canvas := workspace.tabs.canvas) and tool_state.paint == "zones" else None
    )


def _tool(tool: str, text: str, key: str, icon: str) -> EditorAction:
    run = partial(set_tool, tool=tool)
    return EditorAction(text, run, key, icon, on_canvas, lambda workspace: workspace.toolbox.state.tool == tool)


def _switch(field: str, text: str, key: str, icon: str) -> EditorAction:
    def is_on(workspace: Workspace) -> object:
        return getattr(workspace.toolbox.state, field)

    return EditorAction(
        text, lambda workspace: workspace.toolbox.set(**{field: not is_on(workspace)}), key, icon, on_canvas, is_on
    )


ACTIONS = {
    **selection.ACTIONS,
    "select": _tool("select", "Select and move", "S", "cursor-default-outline"),
    "area": _tool("area", "Select an area", "Shift+S", "select-drag"),
    "brush": _tool("brush", "Brush", "B", "brush"),
    "eraser": _tool("eraser", "Eraser", "E", "eraser"),
    "line": _tool("line", "Line", "L", "vector-line"),
    "rectangle": _tool("rectangle", "Rectangle", "R", "rectangle-outline"),
    "fill": _tool("fill", "Fill", "F", "format-color-fill"),
    "picker": _tool("picker", "Picker", "I", "eyedropper-variant"),
    "walls": EditorAction(
        "Paint walls", toggle_walls, "W", "wall", on_canvas, lambda workspace: workspace.toolbox.state.on_walls
    ),
    "zones": EditorAction(
        "Paint spawn zones",
        toggle_zones,
        "N",
        "texture-box",
        on_canvas,
        lambda workspace: workspace.toolbox.state.paint == "zones",
    ),
    "spawns": _tool("spawns", "Scatter spawns", "A", "spray"),
    "player": _tool("player", "Set the player's spawn", "P", "account-arrow-down"),
    "place": _tool("place", "Add a named place", "M", "map-marker-plus"),
    "link": _tool("link", "Link entities", "C", "link-variant"),
    "path": _tool("path", "Draw a path", "H", "vector-polyline"),
    "shapes": _tool("shapes", "Draw collision shapes", "O", "vector-polygon"),
    "camera": _tool("camera", "Draw camera zones", "K", "video-outline"),
    "random": _switch("random", "Random tiles", "D", "dice-5-outline"),
    "hollow": _switch("hollow", "Outline only", "Shift+R", "square-outline"),
    "all_layers": replace(_switch("all_layers", "All layers", "Shift+L", "layers-outline"), run=toggle_all_layers),
    "larger": EditorAction("Larger brush", partial(grow_brush, by=1), "]", "", on_canvas),
    "smaller": EditorAction("Smaller brush", partial(grow_brush, by=-1), "[", "", on_canvas),
    "add_zone": EditorAction("Add a spawn zone", add_zone, "Shift+N", "plus", on_canvas),
    "reroll_zone": EditorAction("Rearrange the spawn zone", reroll_zone, "", "dice-multiple-outline", _zone),
    "delete_zone": EditorAction("Delete the spawn zone", delete_zone, "", "trash-can-outline", _zone),
    "follow_door": EditorAction("Follow the door", follow_door, "G", "door-open", on_canvas),
    "go_back": EditorAction(
        "Back through the door",
        go_back,
        "Alt+Left Shift+G",
        "arrow-u-left-top",
        lambda workspace: workspace.toolbox.followed_doors,
    ),
    "show_grid": _switch("show_grid", "Show the grid", "Ctrl+'", "grid"),
    "show_walls": _switch("show_walls", "Show walls", "Shift+W", "eye-outline"),
    "show_zones": _switch("show_zones", "Show spawn zones", "", "ghost-outline"),
    "show_links": _switch("show_links", "Show all links", "Shift+C", "link-variant"),
    "show_camera": _switch("show_camera", "Show camera zones", "", "video-outline"),
    "show_parallax": _switch("show_parallax", "Preview parallax", "", "image-filter-hdr"),
    "show_neighbours": _switch("show_neighbours", "Show neighbouring scenes", "", "view-grid-outline"),
}
_TOOLS = "select area | brush eraser line rectangle fill picker | terrain walls shapes zones"
_TOOLS += " | spawns player place link path camera"
ACTION_SET = ActionSet(
    ACTIONS,
    {
        "Edit": "cut copy paste duplicate select_all | turn_menu align_menu",
        "turn_menu": "flip_x flip_y turn_left turn_right",
        "align_menu": "snap | align_left align_centre align_right | align_top align_middle align_bottom "
        "| spread_across spread_down",
        "View": "overlay_menu | follow_door go_back",
        "overlay_menu": "show_grid show_walls show_zones show_links show_camera show_parallax show_neighbours",
        "Scene": "from_template save_template save_stamp | add_zone reroll_zone delete_zone",
        "scene menu": "save_template",
        "Tools": "tool_menu brush_menu",
        "tool_menu": _TOOLS,
        "brush_menu": "random hollow all_layers larger smaller",
        "canvas tools": _TOOLS,
    },
    install,
)
