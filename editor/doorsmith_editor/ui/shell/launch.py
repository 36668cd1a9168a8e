"""Starting the editor."""

import gc

from PySide6.QtCore import QTimer

from doorsmith.model.project import ProjectSource
from doorsmith.qt.application import application
from doorsmith_editor.project.document import Document
from doorsmith_editor.ui.safety.faults import faults_caught
from doorsmith_editor.ui.shell.preferences import Preferences
from doorsmith_editor.ui.shell.window import EditorWindow
from doorsmith_editor.ui.theme import apply_theme

_TIDY_DELAY_MS = 500


def open_editor(project: ProjectSource | None) -> EditorWindow:
    """Raises `InputError` if there is no display."""
    app = application()
    preferences = Preferences.of_user()
    apply_theme(app, preferences.theme)
    window = EditorWindow(preferences)
    keep_collections_short(window)
    if project:
        window.show_document(Document(project))
    window.show()
    return window


def keep_collections_short(window: EditorWindow) -> None:
    """Set the program and each project that is opened aside from the cycle collector.

    Going over a large project takes it a tenth of a second, which would otherwise fall in some stroke.
    """

    def let_the_old_go() -> None:
        gc.unfreeze()
        gc.collect()
        gc.freeze()

    gc.freeze()
    window.opened.connect(gc.freeze)
    window.left.connect(lambda: QTimer.singleShot(_TIDY_DELAY_MS, window, let_the_old_go))


def run_editor(window: EditorWindow) -> int:
    """Until the window is closed."""
    with faults_caught(window.preferences.log, window.survive):
        return application().exec()
