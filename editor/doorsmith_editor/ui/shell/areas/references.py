"""Deleting things, and what refers to them."""

from doorsmith_editor.project import entity_edits, scene_edits
from doorsmith_editor.project.naming import counted
from doorsmith_editor.ui.shell import editing
from doorsmith_editor.ui.shell.areas.area import Action, Area
from doorsmith_editor.ui.shell.workspace import Workspace


def can_delete(space: Workspace) -> bool:
    if canvas := space.tabs.canvas:
        return bool(space.session.selected_in(canvas.scene))
    return space.tabs.current is space.tabs.graph and editing.selected_scene(space) is not None


def delete(space: Workspace) -> None:
    if canvas := space.tabs.canvas:
        entity_edits.delete(space.session.document, canvas.scene, set(space.session.selected_in(canvas.scene)))
    else:
        delete_scene(space)


def delete_scene(space: Workspace) -> None:
    if scene := editing.selected_scene(space):
        doors = scene_edits.delete_scene(space.session.document, scene)
        with_doors = f", and {counted(doors, 'door')} that led to it" if doors else ""
        space.session.notify(f"Deleted {scene.model.title}{with_doors}. Undo brings it back.")


ACTIONS = {
    "delete": Action("Delete", delete, "Del Backspace", "trash-can-outline", can_delete),
    "delete_scene": Action("Delete scene", delete_scene, "", "trash-can-outline", editing.selected_scene),
}
AREA = Area(ACTIONS, {"Edit": "delete", "Scene": "delete_scene", "scene menu": "delete_scene"})
