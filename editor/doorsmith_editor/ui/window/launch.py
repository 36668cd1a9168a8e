"""Starting the editor."""

import gc

from PySide6.QtCore import QTimer

from doorsmith.backends.qt.application import application
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.safety.crash_handler import exceptions_logged
from doorsmith_editor.ui.state.preferences import Preferences
from doorsmith_editor.ui.style.theme import apply_theme
from doorsmith_editor.ui.window.main_window import EditorWindow
from doorsmith_editor.ui.window.preload import Preloader

_COLLECT_DELAY_MS = 500


def open_editor(document: Document | None) -> EditorWindow:
    """Create and show the main window. Raises `InputError` if there is no display."""
    app = application()
    preferences = Preferences.of_user()
    apply_theme(app, preferences.theme)
    window = EditorWindow(preferences)
    keep_collections_short(window)
    if document:
        window.show_document(document)
    window.show()
    return window


def keep_collections_short(window: EditorWindow) -> None:
    """Freeze the program and each opened project out of garbage collection.

    Scanning a large project takes the collector a tenth of a second, which would stall a stroke.
    """

    def collect_closed_project() -> None:
        gc.unfreeze()
        gc.collect()
        gc.freeze()

    gc.freeze()
    window.project_opened.connect(gc.freeze)
    window.project_closed.connect(lambda: QTimer.singleShot(_COLLECT_DELAY_MS, window, collect_closed_project))


def run_editor(window: EditorWindow) -> int:
    """Run the event loop until the window is closed, and return the exit code."""
    Preloader(window)
    with exceptions_logged(window.preferences.log, window.recover_from_error):
        return application().exec()
