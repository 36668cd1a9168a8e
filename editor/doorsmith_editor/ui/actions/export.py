"""Actions for exporting, and the Banks panel."""

from functools import partial

from PySide6.QtCore import Qt

from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.export.exporter import ask_and_export
from doorsmith_editor.ui.panels.banks.panel import BanksPanel
from doorsmith_editor.ui.workspace.workspace import Workspace

_PLOT_HEIGHT = 240


def install(workspace: Workspace) -> None:
    workspace.add_panel("Banks", BanksPanel(workspace.session), "reports")


def show_banks(workspace: Workspace) -> None:
    workspace.docks.show("Banks")
    if (dock := workspace.docks.holding("Banks")).height() < _PLOT_HEIGHT:
        workspace.resizeDocks([dock], [_PLOT_HEIGHT], Qt.Orientation.Vertical)


ACTIONS = {
    "export": EditorAction("Export…", ask_and_export, "Ctrl+E", "export"),
    "export_web": EditorAction("Export browser game…", partial(ask_and_export, first="web"), "", "web"),
    "export_game": EditorAction(
        "Export playable game…", partial(ask_and_export, first="game"), "", "package-variant-closed"
    ),
    "banks": EditorAction("Banks and budget", show_banks, "", "chart-bar"),
}
ACTION_SET = ActionSet(ACTIONS, {"File": "export_web export_game", "Tools": "banks"}, install)
