"""Actions on the canvas selection: copy, flip, rotate, align, and save as a stamp."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.clipboard import fragments, stamp_library, transforms
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits import alignment, entity_edits
from doorsmith_editor.ui.actions import references, selected_scene
from doorsmith_editor.ui.actions.action import EditorAction, on_canvas
from doorsmith_editor.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doorsmith_editor.ui.canvas.selection import Arrangement, CanvasSelection
    from doorsmith_editor.ui.panels.stamps import StampsPanel


def canvas_selection(workspace: Workspace) -> "CanvasSelection | None":
    return canvas.selection if (canvas := workspace.tabs.canvas) and canvas.selection else None


def select_all(workspace: Workspace) -> None:
    if (canvas := workspace.tabs.canvas) and workspace.toolbox.state.tool == "area":
        canvas.selection.select_area(fragments.area_of(canvas.scene))
    elif canvas:
        workspace.toolbox.set_tool("select")
        workspace.session.select(canvas.scene, entity_edits.positions(canvas.scene))


def copy(workspace: Workspace) -> None:
    if selection := canvas_selection(workspace):
        workspace.toolbox.clipboard = _fragment_of(selection)
    elif _on_graph(workspace):
        references.copy_scenes(workspace)


def cut(workspace: Workspace) -> None:
    if selection := canvas_selection(workspace):
        copy(workspace)
        selection.delete("Cut")


def paste(workspace: Workspace) -> None:
    if _on_graph(workspace):
        references.paste_scenes(workspace)
    elif workspace.toolbox.clipboard is None:
        raise EditError("Nothing has been copied from a scene yet.")
    else:
        workspace.toolbox.set(tool="paste", paint="tiles", fragment=workspace.toolbox.clipboard)


def duplicate(workspace: Workspace) -> None:
    if selection := canvas_selection(workspace):
        selection.duplicate()
    elif _on_graph(workspace):
        references.duplicate_scenes(workspace)


def turn(workspace: Workspace, direction: transforms.Turn) -> None:
    """Flip or rotate the current stamp, or the selection if a selection tool is active."""
    tool_state = workspace.toolbox.state
    if tool_state.tool in ("stamp", "paste") and tool_state.fragment:
        session = workspace.session
        from_the_side = bool(session.scene and session.scene.model.movement == "platformer")
        turned = transforms.transform_fragment(tool_state.fragment, direction, session.project, from_the_side)
        workspace.toolbox.set(fragment=turned)
    elif tool_state.tool in ("select", "area") and (selection := canvas_selection(workspace)):
        selection.turn(direction)
    elif tool_state.stamp:
        workspace.toolbox.set(stamp=transforms.transform_stamp(tool_state.stamp, direction))


def keep_in_library(workspace: Workspace, kind: stamp_library.LibraryKind) -> None:
    """Save the selection as a stamp, or the selected scene as a template."""
    if kind == "templates":
        if (fragment := selected_scene.selected_scene(workspace)) is None:
            raise EditError("Open or select the scene to keep as a template first.")
    elif selection := canvas_selection(workspace):
        fragment = _fragment_of(selection)
    else:
        raise EditError("Select an area (Shift+S) or some entities to keep as a stamp first.")
    source = stamp_library.add_to_library(
        workspace.session.document, kind, fragment, "Stamp" if kind == "stamps" else fragment.model.title
    )
    show_library(workspace, kind).ask_for_name(source)


def make_stamps_panel(workspace: Workspace) -> "StampsPanel":
    from doorsmith_editor.ui.panels.stamps import StampsPanel

    def save(kind: stamp_library.LibraryKind) -> None:
        with workspace.session.attempt():
            keep_in_library(workspace, kind)

    panel = StampsPanel(workspace.session, workspace.toolbox)
    panel.save_requested.connect(save)
    return panel


def show_library(workspace: Workspace, kind: stamp_library.LibraryKind) -> "StampsPanel":
    workspace.docks.show("Stamps")
    panel = workspace.part(make_stamps_panel).get()
    panel.show_library(kind)
    return panel


def show_templates(workspace: Workspace) -> None:
    if (templates := show_library(workspace, "templates").list).count():
        templates.setCurrentRow(max(0, templates.currentRow()))
        templates.setFocus()
        workspace.toast.show_message(
            "Double-click a template in the Stamps panel, or press Enter, to make a scene from it."
        )
    else:
        workspace.toast.show_message("There are no templates yet. Open a scene, and choose Scene › Save as a template.")


def _fragment_of(selection: "CanvasSelection") -> SceneSource:
    if fragments.is_empty(fragment := selection.fragment()):
        raise EditError("The selected area is empty. Hidden and locked layers are left out of it.")
    return fragment


def _on_graph(workspace: Workspace) -> bool:
    return workspace.tabs.current is workspace.tabs.graph


def _can_copy(workspace: Workspace) -> object:
    return canvas_selection(workspace) or (_on_graph(workspace) and selected_scene.selected_scene(workspace))


@dataclass(frozen=True)
class _ArrangeSelection:
    """An align or distribute command. It is an object so that `preview_arrangement` can read `place`."""

    text: str
    place: "Arrangement"

    def __call__(self, workspace: Workspace) -> None:
        if selection := canvas_selection(workspace):
            selection.arrange(self.place, self.text)


def preview_arrangement(workspace: Workspace, name: str) -> None:
    """Preview the action of this name, if it is one that arranges the selection."""
    run = ACTIONS[name].run if name in ACTIONS else None
    if canvas := workspace.tabs.canvas:
        canvas.preview_arrangement(run.place if isinstance(run, _ArrangeSelection) else None)


def _arrange_action(text: str, place: "Arrangement", icon: str, minimum: int, keys: str = "") -> EditorAction:
    return EditorAction(
        text,
        _ArrangeSelection(text, place),
        keys,
        icon,
        lambda workspace: (each := canvas_selection(workspace)) and len(each.names) >= minimum,
    )


def _align_action(text: str, axis: int, side: alignment.Side, icon: str) -> EditorAction:
    return _arrange_action(f"Align {text}", partial(alignment.aligned, axis=axis, side=side), f"align-{icon}", 2)


def _distribute_action(text: str, axis: int, icon: str) -> EditorAction:
    return _arrange_action(
        f"Space evenly {text}", partial(alignment.distributed, axis=axis), f"distribute-{icon}-center", 3
    )


ACTIONS = {
    "cut": EditorAction("Cut", cut, "Ctrl+X", "content-cut", canvas_selection),
    "copy": EditorAction("Copy", copy, "Ctrl+C", "content-copy", _can_copy),
    "paste": EditorAction(
        "Paste", paste, "Ctrl+V", "content-paste", lambda workspace: on_canvas(workspace) or _on_graph(workspace)
    ),
    "duplicate": EditorAction("Duplicate", duplicate, "Ctrl+D", "content-duplicate", _can_copy),
    "select_all": EditorAction("Select all", select_all, "Ctrl+A", "", on_canvas),
    "flip_x": EditorAction("Flip across", partial(turn, direction="across"), "X", "flip-horizontal", on_canvas),
    "flip_y": EditorAction("Flip over", partial(turn, direction="over"), "Y", "flip-vertical", on_canvas),
    "turn_right": EditorAction("Turn right", partial(turn, direction="right"), "Z", "rotate-right", on_canvas),
    "turn_left": EditorAction("Turn left", partial(turn, direction="left"), "Shift+Z", "rotate-left", on_canvas),
    "snap": _arrange_action("Snap to the grid", alignment.snapped, "magnet", 1, "Q"),
    "align_left": _align_action("left", 0, "least", "horizontal-left"),
    "align_centre": _align_action("in a column", 0, "middle", "horizontal-center"),
    "align_right": _align_action("right", 0, "most", "horizontal-right"),
    "align_top": _align_action("top", 1, "least", "vertical-top"),
    "align_middle": _align_action("in a row", 1, "middle", "vertical-center"),
    "align_bottom": _align_action("bottom", 1, "most", "vertical-bottom"),
    "spread_across": _distribute_action("across", 0, "horizontal"),
    "spread_down": _distribute_action("down", 1, "vertical"),
    "save_stamp": EditorAction(
        "Save as a stamp", partial(keep_in_library, kind="stamps"), "Shift+B", "stamper", canvas_selection
    ),
    "save_template": EditorAction(
        "Save as a template", partial(keep_in_library, kind="templates"), "", "", selected_scene.selected_scene
    ),
    "from_template": EditorAction("Add scene from a template…", show_templates),
}
