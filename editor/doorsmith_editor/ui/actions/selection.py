"""What can be done with a canvas's selection: copying, turning, lining up, and keeping it as a stamp."""

from dataclasses import dataclass
from functools import partial

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.clipboard import fragments, stamp_library
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits import alignment, entity_edits
from doorsmith_editor.ui.actions import references, selected_scene
from doorsmith_editor.ui.actions.action import EditorAction, on_canvas
from doorsmith_editor.ui.canvas.selection import Arrangement, CanvasSelection
from doorsmith_editor.ui.panels.stamps import StampsPanel
from doorsmith_editor.ui.workspace.workspace import Workspace


def canvas_selection(space: Workspace) -> CanvasSelection | None:
    return canvas.chosen if (canvas := space.tabs.canvas) and canvas.chosen else None


def select_all(space: Workspace) -> None:
    if (canvas := space.tabs.canvas) and space.toolbox.hand.tool == "area":
        canvas.chosen.select_area(fragments.area_of(canvas.scene))
    elif canvas:
        space.toolbox.take_tool("select")
        space.session.select(canvas.scene, entity_edits.positions(canvas.scene))


def copy(space: Workspace) -> None:
    if selection := canvas_selection(space):
        space.toolbox.clipboard = _piece_of(selection)
    elif _on_graph(space):
        references.copy_scenes(space)


def cut(space: Workspace) -> None:
    if selection := canvas_selection(space):
        copy(space)
        selection.delete("Cut")


def paste(space: Workspace) -> None:
    if _on_graph(space):
        references.paste_scenes(space)
    elif space.toolbox.clipboard is None:
        raise EditError("Nothing has been copied from a scene yet.")
    else:
        space.toolbox.set(tool="paste", paint="tiles", piece=space.toolbox.clipboard)


def duplicate(space: Workspace) -> None:
    if selection := canvas_selection(space):
        selection.duplicate()
    elif _on_graph(space):
        references.duplicate_scenes(space)


def turn(space: Workspace, way: fragments.Turn) -> None:
    """What is in hand, or with a selecting tool what is selected."""
    hand = space.toolbox.hand
    if hand.tool in ("stamp", "paste") and hand.piece:
        space.toolbox.set(piece=fragments.transform_fragment(hand.piece, way))
    elif hand.tool in ("select", "area") and (selection := canvas_selection(space)):
        selection.turn(way)
    elif hand.stamp:
        space.toolbox.set(stamp=fragments.transform_stamp(hand.stamp, way))


def keep_in_library(space: Workspace, kind: stamp_library.Shelf) -> None:
    if kind == "templates":
        if (piece := selected_scene.selected_scene(space)) is None:
            raise EditError("Open or select the scene to keep as a template first.")
    elif selection := canvas_selection(space):
        piece = _piece_of(selection)
    else:
        raise EditError("Select an area (Shift+S) or some entities to keep as a stamp first.")
    source = stamp_library.add_to_library(
        space.session.document, kind, piece, "Stamp" if kind == "stamps" else piece.model.title
    )
    show_library(space, kind).ask_for_name(source)


def show_library(space: Workspace, kind: stamp_library.Shelf) -> StampsPanel:
    panel = space.findChild(StampsPanel)
    assert panel is not None
    space.show_panel(panel)
    panel.show_shelf(kind)
    return panel


def offer_templates(space: Workspace) -> None:
    if (templates := show_library(space, "templates").list).count():
        templates.setCurrentRow(max(0, templates.currentRow()))
        templates.setFocus()
        space.toast.say("Double-click a template in the Stamps panel, or press Enter, to make a scene from it.")
    else:
        space.toast.say("There are no templates yet. Open a scene, and choose Scene › Save as a template.")


def _piece_of(selection: CanvasSelection) -> SceneSource:
    if fragments.is_empty(piece := selection.piece()):
        raise EditError("The selected area is empty. Hidden and locked layers are left out of it.")
    return piece


def _on_graph(space: Workspace) -> bool:
    return space.tabs.current is space.tabs.graph


def _can_copy(space: Workspace) -> object:
    return canvas_selection(space) or (_on_graph(space) and selected_scene.selected_scene(space))


@dataclass(frozen=True)
class _Arrange:
    text: str
    place: Arrangement

    def __call__(self, space: Workspace) -> None:
        if selection := canvas_selection(space):
            selection.arrange(self.place, self.text)


def preview_arrangement(space: Workspace, name: str) -> None:
    """Preview the action of this name, if it is one that arranges the selection."""
    run = ACTIONS[name].run if name in ACTIONS else None
    if canvas := space.tabs.canvas:
        canvas.foresee(run.place if isinstance(run, _Arrange) else None)


def _arranger(text: str, place: Arrangement, icon: str, least: int, keys: str = "") -> EditorAction:
    return EditorAction(
        text,
        _Arrange(text, place),
        keys,
        icon,
        lambda space: (each := canvas_selection(space)) and len(each.names) >= least,
    )


def _aligner(text: str, axis: int, side: alignment.Side, icon: str) -> EditorAction:
    return _arranger(f"Align {text}", partial(alignment.aligned, axis=axis, side=side), f"align-{icon}", 2)


def _spreader(text: str, axis: int, icon: str) -> EditorAction:
    return _arranger(f"Space evenly {text}", partial(alignment.distributed, axis=axis), f"distribute-{icon}-center", 3)


ACTIONS = {
    "cut": EditorAction("Cut", cut, "Ctrl+X", "content-cut", canvas_selection),
    "copy": EditorAction("Copy", copy, "Ctrl+C", "content-copy", _can_copy),
    "paste": EditorAction(
        "Paste", paste, "Ctrl+V", "content-paste", lambda space: on_canvas(space) or _on_graph(space)
    ),
    "duplicate": EditorAction("Duplicate", duplicate, "Ctrl+D", "content-duplicate", _can_copy),
    "select_all": EditorAction("Select all", select_all, "Ctrl+A", "", on_canvas),
    "flip_x": EditorAction("Flip across", partial(turn, way="across"), "X", "flip-horizontal", on_canvas),
    "flip_y": EditorAction("Flip over", partial(turn, way="over"), "Y", "flip-vertical", on_canvas),
    "turn_right": EditorAction("Turn right", partial(turn, way="right"), "Z", "rotate-right", on_canvas),
    "turn_left": EditorAction("Turn left", partial(turn, way="left"), "Shift+Z", "rotate-left", on_canvas),
    "snap": _arranger("Snap to the grid", alignment.snapped, "magnet", 1, "Q"),
    "align_left": _aligner("left", 0, "least", "horizontal-left"),
    "align_centre": _aligner("in a column", 0, "middle", "horizontal-center"),
    "align_right": _aligner("right", 0, "most", "horizontal-right"),
    "align_top": _aligner("top", 1, "least", "vertical-top"),
    "align_middle": _aligner("in a row", 1, "middle", "vertical-center"),
    "align_bottom": _aligner("bottom", 1, "most", "vertical-bottom"),
    "spread_across": _spreader("across", 0, "horizontal"),
    "spread_down": _spreader("down", 1, "vertical"),
    "save_stamp": EditorAction(
        "Save as a stamp", partial(keep_in_library, kind="stamps"), "Shift+B", "stamper", canvas_selection
    ),
    "save_template": EditorAction(
        "Save as a template", partial(keep_in_library, kind="templates"), "", "", selected_scene.selected_scene
    ),
    "from_template": EditorAction("Add scene from a template…", offer_templates),
}
