"""The commands of the Edit and Scene menus that need more than a line."""

from doorsmith.model.sources import SceneSource
from doorsmith_editor.project import entity_edits, painting, scene_edits
from doorsmith_editor.project.naming import counted
from doorsmith_editor.ui.shell.workspace import Workspace


def selected_scene(space: Workspace) -> SceneSource | None:
    source = space.session.selection.source
    return source if isinstance(source, SceneSource) else canvas.scene if (canvas := space.tabs.canvas) else None


def step_history(space: Workspace, back: bool) -> None:
    """Undo or redo, and say so if the change is out of sight."""
    history, canvas = space.session.document.history, space.tabs.canvas
    if (step := history.next_undo if back else history.next_redo) is None:
        return
    (history.undo if back else history.redo)()
    scenes = [source for source in step.edited if isinstance(source, SceneSource)]
    if scenes and (canvas is None or canvas.scene not in scenes):
        names = " and ".join(scene.model.title for scene in scenes[:2])
        space.toast.say(f"{'Undid' if back else 'Redid'}: {step.label}, in {names}")


def can_delete(space: Workspace) -> bool:
    if canvas := space.tabs.canvas:
        return bool(space.session.selected_in(canvas.scene))
    return space.tabs.current is space.tabs.graph and selected_scene(space) is not None


def delete(space: Workspace) -> None:
    if canvas := space.tabs.canvas:
        entity_edits.delete(space.session.document, canvas.scene, set(space.session.selected_in(canvas.scene)))
    else:
        delete_scene(space)


def delete_scene(space: Workspace) -> None:
    if scene := selected_scene(space):
        doors = scene_edits.delete_scene(space.session.document, scene)
        with_doors = f", and {counted(doors, 'door')} that led to it" if doors else ""
        space.session.notify(f"Deleted {scene.model.title}{with_doors}. Undo brings it back.")


def open_scene(space: Workspace) -> None:
    if scene := selected_scene(space):
        space.session.open_scene(scene)


def rename_scene(space: Workspace) -> None:
    if scene := selected_scene(space):
        space.tabs.show_graph().rename(scene)


def make_startup(space: Workspace) -> None:
    if scene := selected_scene(space):
        scene_edits.set_registered(space.session.document, scene, True, first=True)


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


def zoom(space: Workspace, steps: int) -> None:
    """Zero steps fits the view to its content."""
    if view := space.tabs.viewport:
        if steps:
            view.zoom_by(steps)
        else:
            view.fit()
