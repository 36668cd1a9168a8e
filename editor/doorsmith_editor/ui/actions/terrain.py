"""Terrain painting, and the terrain and tileset editors."""

from functools import partial

from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.terrain import terrain_edits
from doorsmith_editor.ui.actions.action import ActionSet, EditorAction, on_canvas
from doorsmith_editor.ui.editors.terrain.editor import TerrainEditor
from doorsmith_editor.ui.editors.tileset.editor import TilesetEditor
from doorsmith_editor.ui.workspace.workspace import Workspace


def toggle_terrain(space: Workspace) -> None:
    """The first time, with a value that is drawn with the tileset that shows."""
    value, shown = space.toolbox.hand.value, space.tiles.current
    for terrain in space.session.project.terrains_by_id().values():
        if not value and shown and terrain.values and any(art.tileset == shown.model.id for art in terrain.art):
            value = terrain.id, terrain.values[0].id
    space.toolbox.toggle_paint("terrain", value=value)


def show_tilesets(space: Workspace) -> TilesetEditor:
    editor = space.tabs.show_one(
        TilesetEditor, lambda: TilesetEditor(space.session, space.toolbox), "view-grid-outline"
    )
    editor.show_source(space.tiles.current)
    return editor


def show_terrains(space: Workspace) -> None:
    def make() -> TerrainEditor:
        editor = TerrainEditor(space.session)
        editor.sheet_wanted.connect(lambda: show_tilesets(space).show_mode("Terrain"))
        return editor

    editor, project = space.tabs.show_one(TerrainEditor, make, "terrain"), space.session.project
    if found := space.toolbox.hand.value_in(project):
        source = next(each for each in project.terrains.values() if each.model is found[0])
        editor.show_part(source, ("values", found[0].values.index(found[1])))


def redraw_all(space: Workspace) -> None:
    scenes = terrain_edits.redraw_all(space.session.document)
    done = f"Redrew the terrain of {counted(scenes, 'scene')}."
    space.session.notify(done if scenes else "No scene is painted with terrain, so there is nothing to redraw.")


def install(space: Workspace) -> None:
    space.tiles.editor_wanted.connect(partial(show_tilesets, space))


ACTION_SET = ActionSet(
    {
        "terrain": EditorAction(
            "Paint terrain", toggle_terrain, "T", "terrain", on_canvas, lambda s: s.toolbox.hand.paint == "terrain"
        ),
        "edit_terrains": EditorAction("Edit terrains", show_terrains, "Shift+T", "tune-variant"),
        "edit_tilesets": EditorAction("Edit tilesets", show_tilesets, "", "view-grid-outline"),
        "redraw_terrain": EditorAction("Redraw all terrain", redraw_all, "", "refresh"),
    },
    {"Tools": "edit_terrains edit_tilesets redraw_terrain"},
    install,
    {TilesetEditor: show_tilesets, TerrainEditor: show_terrains},
)
