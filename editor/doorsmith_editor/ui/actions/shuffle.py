"""The Shuffle action."""

from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.workspace.workspace import Workspace


def ask_and_shuffle(workspace: Workspace) -> None:
    from doorsmith_editor.ui.solver.shuffle_dialog import ShuffledDialog, ShuffleDialog

    dialog = ShuffleDialog(workspace, workspace.session.project)
    dialog.exec()
    dialog.deleteLater()
    if dialog.shuffled:
        result = ShuffledDialog(workspace, dialog.shuffled, folder := dialog.folder)
        opens = result.exec()
        result.deleteLater()
        if opens:
            workspace.project_requested.emit(folder)


ACTION_SET = ActionSet(
    {"shuffle": EditorAction("Shuffle…", ask_and_shuffle, "", "shuffle-variant")}, {"Tools": "shuffle"}
)
