"""What can be done with a canvas's selection: copying, turning, lining up, and keeping it as a stamp."""

from dataclasses import dataclass
from functools import partial

from doorsmith.model.sources import SceneSource
from doorsmith_editor.project import arranging, entity_edits, pieces, shelf
from doorsmith_editor.project.document import EditError
from doorsmith_editor.ui.canvas.chosen import Arrangement, Chosen
from doorsmith_editor.ui.panels.stamps import StampsPanel
from doorsmith_editor.ui.shell import editing
from doorsmith_editor.ui.shell.areas import references
from doorsmith_editor.ui.shell.areas.area import Action, on_canvas
from doorsmith_editor.ui.shell.workspace import Workspace


def chosen(space: Workspace) -> Chosen | None:
    return canvas.chosen if (canvas := space.tabs.canvas) and canvas.chosen else None


def select_all(space: Workspace) -> None:
    if (canvas := space.tabs.canvas) and space.toolbox.hand.tool == "area":
        canvas.chosen.select_area(pieces.area_of(canvas.scene))
    elif canvas:
        space.toolbox.take_tool("select")
        space.session.select(canvas.scene, entity_edits.positions(canvas.scene))


def copy(space: Workspace) -> None:
    if selection := chosen(space):
        space.toolbox.clipboard = _piece_of(selection)
    elif _on_graph(space):
        references.copy_scenes(space)


def cut(space: Workspace) -> None:
    if selection := chosen(space):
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
    if selection := chosen(space):
        selection.duplicate()
    elif _on_graph(space):
        references.duplicate_scenes(space)


def turn(space: Workspace, way: pieces.Turn) -> None:
    """What is in hand, or with a selecting tool what is selected."""
    hand = space.toolbox.hand
    if hand.tool in ("stamp", "paste") and hand.piece:
        space.toolbox.set(piece=pieces.turned(hand.piece, way))
    elif hand.tool in ("select", "area") and (selection := chosen(space)):
        selection.turn(way)
    elif hand.stamp:
        space.toolbox.set(stamp=pieces.turned_stamp(hand.stamp, way))


def shelve(space: Workspace, kind: shelf.Shelf) -> None:
    if kind == "templates":
        if (piece := editing.selected_scene(space)) is None:
            raise EditError("Open or select the scene to keep as a template first.")
    elif selection := chosen(space):
        piece = _piece_of(selection)
    else:
        raise EditError("Select an area (Shift+S) or some entities to keep as a stamp first.")
    source = shelf.shelve(space.session.document, kind, piece, "Stamp" if kind == "stamps" else piece.model.title)
    show_shelf(space, kind).ask_for_name(source)


def show_shelf(space: Workspace, kind: shelf.Shelf) -> StampsPanel:
    panel = space.findChild(StampsPanel)
    assert panel is not None
    space.show_panel(panel)
    panel.show_shelf(kind)
    return panel


def offer_templates(space: Workspace) -> None:
    if (templates := show_shelf(space, "templates").list).count():
        templates.setCurrentRow(max(0, templates.currentRow()))
        templates.setFocus()
        space.toast.say("Double-click a template in the Stamps panel, or press Enter, to make a scene from it.")
    else:
        space.toast.say("There are no templates yet. Open a scene, and choose Scene › Save as a template.")


def _piece_of(selection: Chosen) -> SceneSource:
    if pieces.is_empty(piece := selection.piece()):
        raise EditError("The selected area is empty. Hidden and locked layers are left out of it.")
    return piece


def _on_graph(space: Workspace) -> bool:
    return space.tabs.current is space.tabs.graph


def _can_copy(space: Workspace) -> object:
    return chosen(space) or (_on_graph(space) and editing.selected_scene(space))


@dataclass(frozen=True)
class _Arrange:
    text: str
    place: Arrangement

    def __call__(self, space: Workspace) -> None:
        if selection := chosen(space):
            selection.arrange(self.place, self.text)


def foresee(space: Workspace, name: str) -> None:
    """Preview the action of this name, if it is one that arranges the selection."""
    run = ACTIONS[name].run if name in ACTIONS else None
    if canvas := space.tabs.canvas:
        canvas.foresee(run.place if isinstance(run, _Arrange) else None)


def _arranger(text: str, place: Arrangement, icon: str, least: int, keys: str = "") -> Action:
    return Action(
        text, _Arrange(text, place), keys, icon, lambda space: (each := chosen(space)) and len(each.names) >= least
    )


def _aligner(text: str, axis: int, side: arranging.Side, icon: str) -> Action:
    return _arranger(f"Align {text}", partial(arranging.aligned, axis=axis, side=side), f"align-{icon}", 2)


def _spreader(text: str, axis: int, icon: str) -> Action:
    return _arranger(f"Space evenly {text}", partial(arranging.distributed, axis=axis), f"distribute-{icon}-center", 3)


ACTIONS = {
    "cut": Action("Cut", cut, "Ctrl+X", "content-cut", chosen),
    "copy": Action("Copy", copy, "Ctrl+C", "content-copy", _can_copy),
    "paste": Action("Paste", paste, "Ctrl+V", "content-paste", lambda space: on_canvas(space) or _on_graph(space)),
    "duplicate": Action("Duplicate", duplicate, "Ctrl+D", "content-duplicate", _can_copy),
    "select_all": Action("Select all", select_all, "Ctrl+A", "", on_canvas),
    "flip_x": Action("Flip across", partial(turn, way="across"), "X", "flip-horizontal", on_canvas),
    "flip_y": Action("Flip over", partial(turn, way="over"), "Y", "flip-vertical", on_canvas),
    "turn_right": Action("Turn right", partial(turn, way="right"), "Z", "rotate-right", on_canvas),
    "turn_left": Action("Turn left", partial(turn, way="left"), "Shift+Z", "rotate-left", on_canvas),
    "snap": _arranger("Snap to the grid", arranging.snapped, "magnet", 1, "Q"),
    "align_left": _aligner("left", 0, "least", "horizontal-left"),
    "align_centre": _aligner("in a column", 0, "middle", "horizontal-center"),
    "align_right": _aligner("right", 0, "most", "horizontal-right"),
    "align_top": _aligner("top", 1, "least", "vertical-top"),
    "align_middle": _aligner("in a row", 1, "middle", "vertical-center"),
    "align_bottom": _aligner("bottom", 1, "most", "vertical-bottom"),
    "spread_across": _spreader("across", 0, "horizontal"),
    "spread_down": _spreader("down", 1, "vertical"),
    "save_stamp": Action("Save as a stamp", partial(shelve, kind="stamps"), "Shift+B", "stamper", chosen),
    "save_template": Action("Save as a template", partial(shelve, kind="templates"), "", "", editing.selected_scene),
    "from_template": Action("Add scene from a template…", offer_templates),
}
