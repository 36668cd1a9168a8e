"""The action that opens the Languages tab."""

from typing import TYPE_CHECKING

from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doorsmith_editor.ui.editors.languages.tab import LanguagesTab


def show_languages(workspace: Workspace) -> "LanguagesTab":
    from doorsmith_editor.ui.editors.languages.tab import LanguagesTab

    return workspace.tabs.show_single(LanguagesTab, lambda: LanguagesTab(workspace.session), "translate")


def install(workspace: Workspace) -> None:
    workspace.session.translation_requested.connect(lambda *place: show_languages(workspace).show_problem(*place))


ACTION_SET = ActionSet(
    {"languages": EditorAction("Languages", show_languages, "", "translate")},
    {"Tools": "languages"},
    install,
    {"LanguagesTab": show_languages},
)
