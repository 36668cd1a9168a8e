"""All that can be done with an open project, gathered from the areas."""

from doorsmith_editor.ui.actions import (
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

ACTION_SETS = (
    general.ACTION_SET,
    graph.ACTION_SET,
    canvas.ACTION_SET,
    terrain.ACTION_SET,
    references.ACTION_SET,
    archetypes.ACTION_SET,
    play.ACTION_SET,
    solver.ACTION_SET,
    pictures.ACTION_SET,
    export.ACTION_SET,
)
ACTIONS = {name: action for action_set in ACTION_SETS for name, action in action_set.actions.items()}
PAGES = {kind: opener for action_set in ACTION_SETS for kind, opener in action_set.pages.items()}


def action_names(menu: str, after: str = "") -> str:
    """The actions of a menu or a tool bar, with a separator between two areas'."""
    return " | ".join(filter(None, [*(action_set.menus.get(menu) for action_set in ACTION_SETS), after]))


# Names that no area has are the window's own: they work with no project open too.
MENUS = {
    "&File": f"new open recent sample | import add_tileset | save export | {action_names('File', 'close quit')}",
    "&Edit": action_names("Edit", "settings"),
    "&View": f"commands | {action_names('View', 'panels reset_layout theme')}",
    "&Scene": action_names("Scene"),
    "&Tools": action_names("Tools"),
    "&Play": action_names("Play"),
    "&Help": "tutorial manual keys | about",
}
