"""The canvas and its tools."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QBoxLayout

from doorsmith.model.scene.spawn_zones import Zone
from doorsmith_editor.project.clipboard import stamp_library
from doorsmith_editor.project.edits import zone_edits
from doorsmith_editor.ui.actions import selection
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction, on_canvas
from doorsmith_editor.ui.canvas.options.options_bar import LARGEST_BRUSH, LARGEST_RADIUS, ToolOptionsBar
from doorsmith_editor.ui.panels.stamps import StampsPanel
from doorsmith_editor.ui.workspace.workspace import Workspace


def take_tool(space: Workspace, tool: str) -> None:
    """Take a tool, and bring up the palette that goes with it."""
    space.toolbox.take_tool(tool)
    if tool == "spawns":
        space.show_panel(space.archetypes)
    elif tool in ("brush", "line", "rectangle", "fill") and space.toolbox.hand.paint == "tiles":
        space.show_panel(space.tiles)


def toggle_walls(space: Workspace) -> None:
    # Tiles hide walls, so those just painted would seem to be lost on going back to tiles.
    space.toolbox.toggle_paint("walls", show_walls=True)


def toggle_zones(space: Workspace) -> None:
    if canvas := space.tabs.canvas:
        space.toolbox.toggle_paint("zones")
        space.session.select(canvas.scene)


def toggle_all_layers(space: Workspace) -> None:
    space.toolbox.set(all_layers=not space.toolbox.hand.all_layers)
    if (canvas := space.tabs.canvas) and canvas.canvas_scene.area:
        canvas.chosen.select_area(canvas.canvas_scene.area)


def grow_brush(space: Workspace, by: int) -> None:
    hand = space.toolbox.hand
    if hand.tool == "spawns":
        space.toolbox.set(spray=replace(hand.spray, radius=min(max(hand.spray.radius + by, 0), LARGEST_RADIUS)))
    else:
        space.toolbox.set(size=min(max(hand.size + by, 1), LARGEST_BRUSH))


def add_zone(space: Workspace) -> None:
    if canvas := space.tabs.canvas:
        zone = zone_edits.add_zone(space.session.document, canvas.scene, space.toolbox.hand.mix)
        space.toolbox.take_paint("zones", zone=zone.id)
        space.session.select(canvas.scene)


def reroll_zone(space: Workspace) -> None:
    if (canvas := space.tabs.canvas) and (zone := _zone(space)):
        other = zone.changed(seed=zone.seed + 1)
        zone_edits.set_zone(space.session.document, canvas.scene, zone.id, other, "Rearrange spawn zone")


def delete_zone(space: Workspace) -> None:
    if (canvas := space.tabs.canvas) and (zone := _zone(space)):
        zone_edits.delete_zone(space.session.document, canvas.scene, zone.id)


def follow_door(space: Workspace) -> None:
    if canvas := space.tabs.canvas:
        canvas.follow_door()


def go_back(space: Workspace) -> None:
    while space.toolbox.trail:
        scene, door = space.toolbox.trail.pop()
        if space.session.has(scene):
            space.session.open_scene(scene, door)
            return


def show_options(space: Workspace) -> None:
    """The strip is made when a canvas first shows. By then the workspace is in its window, which has the actions."""
    canvas, layout, strip = space.tabs.canvas, space.tabs.layout(), space.tabs.findChild(ToolOptionsBar)
    if canvas and strip is None and isinstance(layout, QBoxLayout):
        actions = {action.objectName(): action for action in space.window().actions()}
        strip = ToolOptionsBar(space.session, space.toolbox, actions.__getitem__)
        strip.pointed.connect(partial(selection.preview_arrangement, space))
        layout.insertWidget(layout.indexOf(space.tabs.canvas_tools) + 1, strip)
    if strip:
        strip.show_scene(canvas.scene if canvas else None)


def install(space: Workspace) -> None:
    def save(kind: stamp_library.Shelf) -> None:
        with space.session.attempt():
            selection.keep_in_library(space, kind)

    space.tabs.switched.connect(partial(show_options, space))
    stamps = StampsPanel(space.session, space.toolbox)
    stamps.save_wanted.connect(save)
    space.add_panel("Stamps", stamps, space.tiles)


def _zone(space: Workspace) -> Zone | None:
    hand = space.toolbox.hand
    return hand.zone_in(canvas.scene) if (canvas := space.tabs.canvas) and hand.paint == "zones" else None


def _tool(tool: str, text: str, key: str, icon: str) -> EditorAction:
    run = partial(take_tool, tool=tool)
    return EditorAction(text, run, key, icon, on_canvas, lambda space: space.toolbox.hand.tool == tool)


def _switch(field: str, text: str, key: str, icon: str) -> EditorAction:
    def is_on(space: Workspace) -> object:
        return getattr(space.toolbox.hand, field)

    return EditorAction(text, lambda space: space.toolbox.set(**{field: not is_on(space)}), key, icon, on_canvas, is_on)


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
    "walls": EditorAction("Paint walls", toggle_walls, "W", "wall", on_canvas, lambda s: s.toolbox.hand.on_walls),
    "zones": EditorAction(
        "Paint spawn zones", toggle_zones, "N", "texture-box", on_canvas, lambda s: s.toolbox.hand.paint == "zones"
    ),
    "spawns": _tool("spawns", "Scatter spawns", "A", "spray"),
    "player": _tool("player", "Set the player's spawn", "P", "account-arrow-down"),
    "place": _tool("place", "Add a named place", "M", "map-marker-plus"),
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
        "Back through the door", go_back, "Alt+Left Shift+G", "arrow-u-left-top", lambda s: s.toolbox.trail
    ),
    "show_grid": _switch("show_grid", "Show the grid", "Ctrl+'", "grid"),
    "show_walls": _switch("show_walls", "Show walls", "Shift+W", "eye-outline"),
    "show_zones": _switch("show_zones", "Show spawn zones", "", "ghost-outline"),
    "show_neighbours": _switch("show_neighbours", "Show neighbouring scenes", "", "view-grid-outline"),
}
_TOOLS = "select area | brush eraser line rectangle fill picker | terrain walls zones | spawns player place"
ACTION_SET = ActionSet(
    ACTIONS,
    {
        "Edit": "cut copy paste duplicate select_all | flip_x flip_y turn_left turn_right | snap align_left "
        "align_centre align_right align_top align_middle align_bottom spread_across spread_down",
        "View": "show_grid show_walls show_zones show_neighbours | follow_door go_back",
        "Scene": "from_template save_template save_stamp | add_zone reroll_zone delete_zone",
        "scene menu": "save_template",
        "Tools": f"{_TOOLS} | random hollow all_layers larger smaller",
        "canvas tools": _TOOLS,
    },
    install,
)
