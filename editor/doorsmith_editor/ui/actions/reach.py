"""View › Show reach."""

from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.reach.bar import ReachBar
from doorsmith_editor.ui.reach.overlay import ReachOverlay
from doorsmith_editor.ui.workspace.workspace import Workspace


def _toggle(workspace: Workspace) -> None:
    workspace.toolbox.set(show_reach=not workspace.toolbox.state.show_reach)


def _install(workspace: Workspace) -> None:
    overlay = ReachOverlay(workspace.session)

    def follow() -> None:
        overlay.show_on(workspace.tabs.canvas if workspace.toolbox.state.show_reach else None)

    workspace.tabs.add_strip(ReachBar(overlay))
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
