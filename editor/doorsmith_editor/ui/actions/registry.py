"""Collects every feature's actions, and lays out the menu bar."""

from doorsmith_editor.ui.actions import (
    archetypes,
    canvas,
    export,
    general,
    graph,
    languages,
    pictures,
    play,
    reach,
    references,
    shuffle,
    solver,
    terrain,
)

ACTION_SETS = (
    general.ACTION_SET,
    graph.ACTION_SET,
    canvas.ACTION_SET,
    terrain.ACTION_SET,
    languages.ACTION_SET,
    references.ACTION_SET,
    archetypes.ACTION_SET,
    play.ACTION_SET,
    solver.ACTION_SET,
    reach.ACTION_SET,
    shuffle.ACTION_SET,
    pictures.ACTION_SET,
    export.ACTION_SET,
)
ACTIONS = {name: action for action_set in ACTION_SETS for name, action in action_set.actions.items()}
PAGES = {kind: opener for action_set in ACTION_SETS for kind, opener in action_set.pages.items()}


def action_names(menu: str, after: str = "") -> str:
    """The names of the actions in a menu or a tool bar, with a separator between action sets."""
    return " | ".join(filter(None, [*(action_set.menus.get(menu) for action_set in ACTION_SETS), after]))


# These keep each menu to one column on a screen that is 720 pixels high.
SUBMENUS = {
    "turn_menu": "Flip and turn",
    "align_menu": "Align",
    "overlay_menu": "On the canvas",
    "tool_menu": "Canvas tools",
    "brush_menu": "Brush options",
}
# Names that are in no action set are added by the main window, and work with no project open.
MENUS = {
    "&File": (
        f"new open recent sample metroidvania | import import_folder add_tileset | save export"
        f" | {action_names('File', 'close quit')}"
    ),
    "&Edit": action_names("Edit", "settings"),
    "&View": f"commands | {action_names('View', 'hide_panels panels reset_layout theme')}",
    "&Scene": action_names("Scene"),
    "&Tools": action_names("Tools"),
    "&Play": action_names("Play"),
    "&Help": "tutorial manual keys | about",
}
