"""The graph of scenes, and the world view."""

from functools import partial

from doorsmith_editor.analysis.layout.scene_graph import group_of, manual_position
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.edits import scene_edits
from doorsmith_editor.project.edits.notes_edits import notes_of
from doorsmith_editor.project.links import edge_doors
from doorsmith_editor.project.links.edge_door_sync import sync_edge_doors
from doorsmith_editor.ui.actions import selected_scene
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.actions.pictures import save_picture
from doorsmith_editor.ui.overview.scene_overview import SceneOverview
from doorsmith_editor.ui.workspace.workspace import Workspace
from doorsmith_editor.ui.world.world_view import WorldView


def open_scene(space: Workspace) -> None:
    if scene := selected_scene.selected_scene(space):
        space.session.open_scene(scene)


def rename_scene(space: Workspace) -> None:
    if scene := selected_scene.selected_scene(space):
        space.tabs.show_graph().rename(scene)


def make_startup(space: Workspace) -> None:
    if scene := selected_scene.selected_scene(space):
        scene_edits.set_registered(space.session.document, scene, True, first=True)


def arrange(space: Workspace) -> None:
    graph = space.tabs.show_graph()
    graph.arrange()
    if kept := sum(1 for scene in graph.diagram.nodes if manual_position(scene)):
        space.session.notify(f"Left {counted(kept, 'pinned scene')} in place. Unpin and arrange moves those too.")


def unpin(space: Workspace) -> None:
    graph = space.tabs.show_graph()
    graph.arrange(graph.selected_scenes() or list(graph.diagram.nodes))


def collapse(space: Workspace) -> None:
    graph = space.tabs.show_graph()
    graph.groups.toggle(graph.groups.of_selection() or set(graph.diagram.groups))


def export_picture(space: Workspace) -> None:
    space.tabs.show_graph()
    save_picture(space)


def show_world(space: Workspace) -> None:
    def make() -> WorldView:
        view = WorldView(space.session, graph.picks, graph.thumbnails)
        view.menu_wanted.connect(graph.menu_wanted)
        return view

    graph = space.tabs.graph
    space.tabs.show_one(WorldView, make, "earth")


def leave_world(space: Workspace) -> None:
    edge_doors.place_scenes(space.session.document, dict.fromkeys(space.tabs.graph.selected_scenes()))


def remake_edge_doors(space: Workspace) -> None:
    changed = len(edge_doors.entities_with_edge_doors(space.session.project))
    edge_doors.rebuild_edge_doors(space.session.document)
    words = f"Remade the edge doors of {counted(changed, 'scene')}." if changed else "The edge doors are up to date."
    space.session.notify(words)


def _on_board(space: Workspace) -> bool:
    return isinstance(space.tabs.current, SceneOverview)


def _picked(space: Workspace) -> bool:
    return _on_board(space) and bool(space.tabs.graph.selected_scenes())


def _grouped(space: Workspace) -> bool:
    return _on_board(space) and bool(space.tabs.graph.groups.of_selection())


def _in_world(space: Workspace) -> bool:
    return _on_board(space) and any(notes_of(scene).world for scene in space.tabs.graph.selected_scenes())


def _has_groups(space: Workspace) -> bool:
    return _on_board(space) and any(map(group_of, space.session.project.scenes.values()))


def _show_tools(space: Workspace) -> None:
    space.tabs.graph_tools.setVisible(_on_board(space))


def _install(space: Workspace) -> None:
    sync_edge_doors(space.session.document)
    space.tabs.switched.connect(partial(_show_tools, space))


ACTIONS = {
    "graph": EditorAction("Graph", lambda space: space.tabs.show_graph(), "Ctrl+G", "graph-outline"),
    "world": EditorAction("World view", show_world, "Ctrl+Alt+W", "earth"),
    "find_scene": EditorAction(
        "Find a scene", lambda space: space.tabs.show_graph().finder.box.ask(), "Ctrl+F", "magnify"
    ),
    "add_scene": EditorAction("Add scene", lambda space: space.add_scene(), "Ctrl+Shift+N", "plus"),
    "open_scene": EditorAction("Edit scene", open_scene, "", "pencil-outline", selected_scene.selected_scene),
    "rename_scene": EditorAction("Rename scene", rename_scene, "F2", "form-textbox", selected_scene.selected_scene),
    "startup": EditorAction("Make startup scene", make_startup, "", "flag-outline", selected_scene.selected_scene),
    "group": EditorAction(
        "Group scenes", lambda s: s.tabs.show_graph().groups.group_selection(), "Ctrl+Shift+G", "group", _picked
    ),
    "ungroup": EditorAction(
        "Ungroup", lambda s: s.tabs.graph.groups.ungroup_selection(), "Ctrl+Alt+G", "ungroup", _grouped
    ),
    "collapse": EditorAction("Collapse or expand groups", collapse, "Ctrl+Alt+C", "arrow-collapse", _has_groups),
    "arrange": EditorAction("Arrange the graph", arrange, "Ctrl+Alt+A", "sitemap-outline"),
    "unpin": EditorAction("Unpin and arrange", unpin, "Ctrl+Alt+U", "pin-off-outline"),
    "graph_picture": EditorAction("Export the graph as a picture…", export_picture, "", "image-outline"),
    "leave_world": EditorAction("Take out of the world", leave_world, "", "earth-remove", _in_world),
    "remake_edge_doors": EditorAction("Remake edge doors", remake_edge_doors, "", "door-sliding"),
}
ACTION_SET = ActionSet(
    ACTIONS,
    {
        "View": "graph world find_scene",
        "Scene": "add_scene open_scene rename_scene startup | group ungroup collapse | arrange unpin graph_picture"
        " | leave_world remake_edge_doors",
        "graph tools": "add_scene | open_scene rename_scene startup delete_scene | group collapse | arrange unpin"
        " | find_scene fit graph_picture | world",
        "scene menu": "open_scene play_scene | rename_scene startup | group ungroup leave_world | add_scene",
    },
    _install,
)
