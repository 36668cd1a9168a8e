"""Actions for exporting, and the Banks panel."""

from functools import partial
from typing import TYPE_CHECKING

from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.export.exporter import ask_and_export
from doorsmith_editor.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doorsmith_editor.ui.panels.banks.panel import BanksPanel

_PLOT_HEIGHT = 240


def _make_banks_panel(workspace: Workspace) -> "BanksPanel":
    from doorsmith_editor.ui.panels.banks.panel import BanksPanel

    return BanksPanel(workspace.session)


def install(workspace: Workspace) -> None:
    workspace.add_panel("Banks", workspace.part(_make_banks_panel), "reports")


def show_banks(workspace: Workspace) -> None:
    workspace.docks.show("Banks")
    workspace.docks.sizes.make_at_least(workspace.docks.holding("Banks").objectName(), _PLOT_HEIGHT)


ACTIONS = {
    "export": EditorAction("Export…", ask_and_export, "Ctrl+E", "export"),
    "export_web": EditorAction("Export browser game…", partial(ask_and_export, first="web"), "", "web"),
    "export_game": EditorAction(
        "Export playable game…", partial(ask_and_export, first="game"), "", "package-variant-closed"
    ),
    "banks": EditorAction("Banks and budget", show_banks, "", "chart-bar"),
}
ACTION_SET = ActionSet(ACTIONS, {"File": "export_web export_game", "Tools": "banks"}, install)
