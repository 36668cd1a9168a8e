"""The graph of scenes."""

from doorsmith_editor.project import scene_edits
from doorsmith_editor.ui.shell import editing
from doorsmith_editor.ui.shell.areas.area import Action, Area
from doorsmith_editor.ui.shell.workspace import Workspace


def open_scene(space: Workspace) -> None:
    if scene := editing.selected_scene(space):
        space.session.open_scene(scene)


def rename_scene(space: Workspace) -> None:
    if scene := editing.selected_scene(space):
        space.tabs.show_graph().rename(scene)


def make_startup(space: Workspace) -> None:
    if scene := editing.selected_scene(space):
        scene_edits.set_registered(space.session.document, scene, True, first=True)


ACTIONS = {
    "graph": Action("Graph", lambda space: space.tabs.show_graph(), "Ctrl+G", "graph-outline"),
    "add_scene": Action("Add scene", lambda space: space.add_scene(), "Ctrl+Shift+N", "plus"),
    "open_scene": Action("Edit scene", open_scene, "", "pencil-outline", editing.selected_scene),
    "rename_scene": Action("Rename scene", rename_scene, "F2", "form-textbox", editing.selected_scene),
    "startup": Action("Make startup scene", make_startup, "", "flag-outline", editing.selected_scene),
    "arrange": Action("Arrange the graph", lambda space: space.tabs.show_graph().arrange(), "", "sitemap-outline"),
}
AREA = Area(
    ACTIONS,
    {
        "View": "graph",
        "Scene": "add_scene open_scene rename_scene startup | arrange",
        "graph tools": "add_scene | open_scene rename_scene startup delete_scene | arrange fit",
        "scene menu": "open_scene play_scene | rename_scene startup | add_scene",
    },
)
