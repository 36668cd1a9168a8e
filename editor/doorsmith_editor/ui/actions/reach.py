"""View › Show reach."""

from typing import TYPE_CHECKING

from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doorsmith_editor.ui.reach.overlay import ReachOverlay


def _toggle(workspace: Workspace) -> None:
    workspace.toolbox.set(show_reach=not workspace.toolbox.state.show_reach)


def _make_overlay(workspace: Workspace) -> "ReachOverlay":
    from doorsmith_editor.ui.reach.bar import ReachBar
    from doorsmith_editor.ui.reach.overlay import ReachOverlay

    overlay = ReachOverlay(workspace.session)
    workspace.tabs.add_strip(ReachBar(overlay))
    return overlay


def _install(workspace: Workspace) -> None:
    overlay = workspace.part(_make_overlay)

    def follow() -> None:
        if workspace.toolbox.state.show_reach:
            overlay.get().show_on(workspace.tabs.canvas)
        elif overlay.if_made:
            overlay.if_made.show_on(None)

    workspace.tabs.switched.connect(follow)
    workspace.toolbox.changed.connect(follow)


ACTION_SET = ActionSet(
    {
        "show_reach": EditorAction(
            "Show what the player can reach",
            _toggle,
            "Shift+J",
            "run-fast",
            lambda workspace: workspace.tabs.canvas,
            lambda workspace: workspace.toolbox.state.show_reach,
        )
    },
    {"View": "show_reach"},
    _install,
)
