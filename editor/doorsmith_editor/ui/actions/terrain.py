"""Actions for painting terrain, and for opening the terrain and tileset editors."""

from functools import partial
from typing import TYPE_CHECKING

from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.terrain import terrain_edits
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction, on_canvas
from doorsmith_editor.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doorsmith_editor.ui.editors.terrain.editor import TerrainEditor
    from doorsmith_editor.ui.editors.tileset.editor import TilesetEditor


def toggle_terrain(workspace: Workspace) -> None:
    """Toggle terrain painting. The first time, choose a value that is drawn with the tileset on show."""
    value = workspace.toolbox.state.value
    shown = workspace.tiles.current
    for terrain in workspace.session.project.terrains_by_id().values():
        if not value and shown and terrain.values and any(art.tileset == shown.model.id for art in terrain.art):
            value = terrain.id, terrain.values[0].id
    workspace.toolbox.toggle_paint("terrain", value=value)


def show_tilesets(workspace: Workspace) -> "TilesetEditor":
    from doorsmith_editor.ui.editors.tileset.editor import TilesetEditor

    editor = workspace.tabs.show_single(
        TilesetEditor, lambda: TilesetEditor(workspace.session, workspace.toolbox), "view-grid-outline"
    )
    editor.show_source(workspace.tiles.current)
    return editor


def show_terrains(workspace: Workspace) -> None:
    from doorsmith_editor.ui.editors.terrain.editor import TerrainEditor

    def make() -> "TerrainEditor":
        editor = TerrainEditor(workspace.session)
        editor.sheet_requested.connect(lambda: show_tilesets(workspace).show_mode("Terrain"))
        return editor

    editor = workspace.tabs.show_single(TerrainEditor, make, "terrain")
    project = workspace.session.project
    if found := workspace.toolbox.state.value_in(project):
        source = next(each for each in project.terrains.values() if each.model is found[0])
        editor.show_part(source, ("values", found[0].values.index(found[1])))


def redraw_all(workspace: Workspace) -> None:
    scenes = terrain_edits.redraw_all(workspace.session.document)
    done = f"Redrew the terrain of {counted(scenes, 'scene')}."
    workspace.session.notify(done if scenes else "No scene is painted with terrain, so there is nothing to redraw.")


def install(workspace: Workspace) -> None:
    workspace.panels.tiles.when_made(lambda panel: panel.editor_requested.connect(partial(show_tilesets, workspace)))


ACTION_SET = ActionSet(
    {
        "terrain": EditorAction(
            "Paint terrain",
            toggle_terrain,
            "T",
            "terrain",
            on_canvas,
            lambda workspace: workspace.toolbox.state.paint == "terrain",
        ),
        "edit_terrains": EditorAction("Edit terrains", show_terrains, "Shift+T", "tune-variant"),
        "edit_tilesets": EditorAction("Edit tilesets", show_tilesets, "", "view-grid-outline"),
        "redraw_terrain": EditorAction("Redraw all terrain", redraw_all, "", "refresh"),
    },
    {"Tools": "edit_terrains edit_tilesets redraw_terrain"},
    install,
    {"TilesetEditor": show_tilesets, "TerrainEditor": show_terrains},
)
