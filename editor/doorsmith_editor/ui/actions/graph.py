"""Actions for the scene graph and the world view."""

from typing import TYPE_CHECKING

from doorsmith_editor.analysis.layout.scene_graph import group_of, manual_position
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.edits import scene_edits
from doorsmith_editor.project.edits.notes_edits import notes_of
from doorsmith_editor.project.links import edge_doors
from doorsmith_editor.project.links.edge_door_sync import sync_edge_doors
from doorsmith_editor.ui.actions import selected_scene
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.actions.pictures import save_picture
from doorsmith_editor.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doorsmith_editor.ui.panels.items import ItemsPanel
    from doorsmith_editor.ui.world.world_view import WorldView


def open_scene(workspace: Workspace) -> None:
    if scene := selected_scene.selected_scene(workspace):
        workspace.session.open_scene(scene)


def rename_scene(workspace: Workspace) -> None:
    if scene := selected_scene.selected_scene(workspace):
        workspace.tabs.show_graph().rename(scene)


def make_startup(workspace: Workspace) -> None:
    if scene := selected_scene.selected_scene(workspace):
        scene_edits.set_registered(workspace.session.document, scene, True, first=True)


def arrange(workspace: Workspace) -> None:
    graph = workspace.tabs.show_graph()
    graph.arrange()
    if kept := sum(1 for scene in graph.diagram.nodes if manual_position(scene)):
        workspace.session.notify(f"Left {counted(kept, 'pinned scene')} in place. Unpin and arrange moves those too.")


def unpin(workspace: Workspace) -> None:
    graph = workspace.tabs.show_graph()
    graph.arrange(graph.selected_scenes() or list(graph.diagram.nodes))


def collapse(workspace: Workspace) -> None:
    graph = workspace.tabs.show_graph()
    graph.groups.toggle(graph.groups.of_selection() or set(graph.diagram.groups))


def export_picture(workspace: Workspace) -> None:
    workspace.tabs.show_graph()
    save_picture(workspace)


def show_world(workspace: Workspace) -> None:
    from doorsmith_editor.ui.world.world_view import WorldView

    def make() -> "WorldView":
        view = WorldView(workspace.session, graph.scene_selection, graph.thumbnails)
        view.menu_requested.connect(graph.menu_requested)
        return view

    graph = workspace.tabs.graph
    workspace.tabs.show_single(WorldView, make, "earth")


def leave_world(workspace: Workspace) -> None:
    edge_doors.place_scenes(workspace.session.document, dict.fromkeys(workspace.tabs.graph.selected_scenes()))


def toggle_edge_doors(workspace: Workspace) -> None:
    scenes = workspace.tabs.graph.selected_scenes()
    edge_doors.set_edge_doors(workspace.session.document, scenes, not _take_edge_doors(workspace))


def _take_edge_doors(workspace: Workspace) -> bool:
    return all(map(edge_doors.takes_edge_doors, workspace.tabs.graph.selected_scenes()))


def remake_edge_doors(workspace: Workspace) -> None:
    changed = len(edge_doors.entities_with_edge_doors(workspace.session.project))
    edge_doors.rebuild_edge_doors(workspace.session.document)
    text = f"Remade the edge doors of {counted(changed, 'scene')}." if changed else "The edge doors are up to date."
    workspace.session.notify(text)


def _on_overview(workspace: Workspace) -> bool:
    return workspace.tabs.kind == "overview"


def _has_selected_scenes(workspace: Workspace) -> bool:
    return _on_overview(workspace) and bool(workspace.tabs.graph.selected_scenes())


def _grouped(workspace: Workspace) -> bool:
    return _on_overview(workspace) and bool(workspace.tabs.graph.groups.of_selection())


def _in_world(workspace: Workspace) -> bool:
    return _on_overview(workspace) and any(notes_of(scene).world for scene in workspace.tabs.graph.selected_scenes())


def _has_groups(workspace: Workspace) -> bool:
    return _on_overview(workspace) and any(map(group_of, workspace.session.project.scenes.values()))


def _make_items_panel(workspace: Workspace) -> "ItemsPanel":
    from doorsmith_editor.ui.panels.items import ItemsPanel

    panel = ItemsPanel(workspace.session)
    panel.dragged.connect(workspace.tabs.graph.drag_item)
    return panel


def _install(workspace: Workspace) -> None:
    workspace.add_panel("Items", workspace.part(_make_items_panel), "scenes", ["overview"])
    sync_edge_doors(workspace.session.document)


ACTIONS = {
    "graph": EditorAction("Graph", lambda workspace: workspace.tabs.show_graph(), "Ctrl+G", "graph-outline"),
    "world": EditorAction("World view", show_world, "Ctrl+Alt+W", "earth"),
    "find_scene": EditorAction(
        "Find a scene", lambda workspace: workspace.tabs.show_graph().search.box.ask(), "Ctrl+F", "magnify"
    ),
    "add_scene": EditorAction("Add scene", lambda workspace: workspace.add_scene(), "Ctrl+Shift+N", "plus"),
    "open_scene": EditorAction("Edit scene", open_scene, "", "pencil-outline", selected_scene.selected_scene),
    "rename_scene": EditorAction("Rename scene", rename_scene, "F2", "form-textbox", selected_scene.selected_scene),
    "startup": EditorAction("Make startup scene", make_startup, "", "flag-outline", selected_scene.selected_scene),
    "group": EditorAction(
        "Group scenes",
        lambda workspace: workspace.tabs.show_graph().groups.group_selection(),
        "Ctrl+Shift+G",
        "group",
        _has_selected_scenes,
    ),
    "ungroup": EditorAction(
        "Ungroup", lambda workspace: workspace.tabs.graph.groups.ungroup_selection(), "Ctrl+Alt+G", "ungroup", _grouped
    ),
    "collapse": EditorAction("Collapse or expand groups", collapse, "Ctrl+Alt+C", "arrow-collapse", _has_groups),
    "arrange": EditorAction("Arrange the graph", arrange, "Ctrl+Alt+A", "sitemap-outline"),
    "unpin": EditorAction("Unpin and arrange", unpin, "Ctrl+Alt+U", "pin-off-outline"),
    "graph_picture": EditorAction("Export the graph as a picture…", export_picture, "", "image-outline"),
    "leave_world": EditorAction("Take out of the world", leave_world, "", "earth-remove", _in_world),
    "join_edges": EditorAction("Join at the edges", toggle_edge_doors, "", "", _in_world, _take_edge_doors),
    "remake_edge_doors": EditorAction("Remake edge doors", remake_edge_doors, "", "door-sliding"),
}
ACTION_SET = ActionSet(
    ACTIONS,
    {
        "View": "graph world find_scene",
        "Scene": "add_scene open_scene rename_scene startup | group ungroup collapse | arrange unpin graph_picture"
        " | leave_world join_edges remake_edge_doors",
        "graph tools": "add_scene | open_scene rename_scene startup delete_scene | group collapse | arrange unpin"
        " | find_scene fit graph_picture | world | hide_panels",
        "scene menu": "open_scene play_scene | rename_scene startup | group ungroup leave_world | add_scene",
    },
    _install,
)
