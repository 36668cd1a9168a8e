"""Actions that belong to no single view: undo, zoom, tabs and the layout."""

from functools import partial

from PySide6.QtCore import QPointF

from doorsmith.model.components.entity import Archetype
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.actions.graph import show_world
from doorsmith_editor.ui.workspace.workspace import Workspace


def step_history(workspace: Workspace, back: bool) -> None:
    """Undo or redo one step, with a notice if it changed a scene that is not showing."""
    history = workspace.session.document.history
    canvas = workspace.tabs.canvas
    if (step := history.next_undo if back else history.next_redo) is None:
        return
    (history.undo if back else history.redo)()
    scenes = [source for source in step.edited if isinstance(source, SceneSource)]
    if scenes and (canvas is None or canvas.scene not in scenes):
        names = " and ".join(scene.model.title for scene in scenes[:2])
        workspace.toast.show_message(f"{'Undid' if back else 'Redid'}: {step.label}, in {names}")


def zoom(workspace: Workspace, steps: int) -> None:
    """Zoom the current view by a number of steps. Zero fits it to its content."""
    if view := workspace.tabs.viewport:
        if steps:
            view.zoom_by(steps)
        else:
            view.fit()


def toggle_panels(workspace: Workspace) -> None:
    """Hide or show every dock, and leave the level where it is on the screen."""
    view = workspace.tabs.viewport
    before = workspace.tabs.pos()
    workspace.docks.toggle_all()
    if view:
        view.shift_unless_fitting(QPointF(before - workspace.tabs.pos()))


def _has_logic(workspace: Workspace) -> bool:
    source = workspace.session.selection.source
    names = workspace.session.selection.names
    if isinstance(source, SceneSource):
        return not names or (len(names) == 1 and source.entity(names[0]) is not None)
    return isinstance(source.model, Archetype)


def _on_view(workspace: Workspace) -> object:
    return workspace.tabs.viewport


ACTIONS = {
    "undo": EditorAction(
        "Undo",
        partial(step_history, back=True),
        "Ctrl+Z",
        "undo",
        lambda workspace: workspace.session.document.history.next_undo,
    ),
    "redo": EditorAction(
        "Redo",
        partial(step_history, back=False),
        "Ctrl+Shift+Z Ctrl+Y",
        "redo",
        lambda workspace: workspace.session.document.history.next_redo,
    ),
    "settings": EditorAction(
        "Game settings", lambda workspace: workspace.session.select(workspace.session.project.game), "", "cog-outline"
    ),
    "game": EditorAction(
        "Game",
        lambda workspace: workspace.tabs.show_logic(workspace.session.project.game),
        "Ctrl+,",
        "gamepad-variant-outline",
    ),
    "logic": EditorAction(
        "Logic of the selection", lambda workspace: workspace.show_logic(), "", "lightning-bolt-outline", _has_logic
    ),
    "close_tab": EditorAction(
        "Close tab",
        lambda workspace: workspace.tabs.close_current(),
        "Ctrl+W",
        "",
        lambda workspace: workspace.tabs.current is not workspace.tabs.graph,
    ),
    "zoom_in": EditorAction("Zoom in", partial(zoom, steps=1), "Ctrl++ Ctrl+=", "magnify-plus-outline", _on_view),
    "zoom_out": EditorAction("Zoom out", partial(zoom, steps=-1), "Ctrl+-", "magnify-minus-outline", _on_view),
    "fit": EditorAction("Zoom to fit", partial(zoom, steps=0), "Ctrl+0", "fit-to-screen-outline", _on_view),
    "history": EditorAction("Undo history", lambda workspace: workspace.docks.show("History"), "Ctrl+H", "history"),
    "hide_panels": EditorAction(
        "Hide the panels",
        toggle_panels,
        "Tab Ctrl+\\",
        "arrow-expand-all",
        checked=lambda workspace: workspace.docks.all_are_hidden,
    ),
    "reset_layout": EditorAction(
        "Reset layout", lambda workspace: workspace.docks.reset(), "", "view-dashboard-outline"
    ),
    "add_tileset": EditorAction("Add a tileset…", lambda workspace: workspace.tiles.ask_for_image(), "", "image-plus"),
}
ACTION_SET = ActionSet(
    ACTIONS,
    {"Edit": "undo redo history", "View": "game logic close_tab | zoom_in zoom_out fit"},
    pages={"WorldView": show_world},
)
