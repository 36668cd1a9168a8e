"""Starting the editor."""

from doorsmith.model.project import ProjectSource
from doorsmith.qt.application import application
from doorsmith_editor.project.document import Document
from doorsmith_editor.ui.safety.faults import faults_caught
from doorsmith_editor.ui.shell.preferences import Preferences
from doorsmith_editor.ui.shell.window import EditorWindow
from doorsmith_editor.ui.theme import apply_theme


def run_editor(project: ProjectSource | None) -> int:
    """Run until the window is closed. Raises `InputError` if there is no display."""
    app = application()
    preferences = Preferences.of_user()
    apply_theme(app, preferences.theme)
    window = EditorWindow(preferences)
    if project:
        window.show_document(Document(project))
    window.show()
    with faults_caught(preferences.log, window.survive):
        return app.exec()
