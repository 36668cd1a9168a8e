"""All that can be done with an open project, gathered from the areas."""

from doorsmith_editor.ui.shell.areas import (
    archetypes,
    canvas,
    export,
    general,
    graph,
    pictures,
    play,
    references,
    solver,
    terrain,
)

AREAS = (
    general.AREA,
    graph.AREA,
    canvas.AREA,
    terrain.AREA,
    references.AREA,
    archetypes.AREA,
    play.AREA,
    solver.AREA,
    pictures.AREA,
    export.AREA,
)
ACTIONS = {name: action for area in AREAS for name, action in area.actions.items()}
PAGES = {kind: opener for area in AREAS for kind, opener in area.pages.items()}


def listed(menu: str, after: str = "") -> str:
    """The actions of a menu or a tool bar, with a separator between two areas'."""
    return " | ".join(filter(None, [*(area.menus.get(menu) for area in AREAS), after]))


# Names that no area has are the window's own: they work with no project open too.
MENUS = {
    "&File": f"new open recent sample | import add_tileset | save export | {listed('File', 'close quit')}",
    "&Edit": listed("Edit", "settings"),
    "&View": f"commands | {listed('View', 'panels reset_layout theme')}",
    "&Scene": listed("Scene"),
    "&Tools": listed("Tools"),
    "&Play": listed("Play"),
    "&Help": "tutorial manual keys | about",
}
