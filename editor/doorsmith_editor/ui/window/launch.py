"""Starting the editor."""

import gc

from PySide6.QtCore import QTimer

from doorsmith.backends.qt.application import application
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.safety.crash_handler import exceptions_logged
from doorsmith_editor.ui.state.preferences import Preferences
from doorsmith_editor.ui.window.editor import Editor
from doorsmith_editor.ui.window.main_window import MainWindow
from doorsmith_editor.ui.window.preload import Preloader

_COLLECT_DELAY_MS = 500


def open_editor(window: MainWindow, document: Document | None) -> Editor:
    editor = Editor(window, Preferences.of_user())
    keep_collections_short(editor)
    if document:
        editor.show_document(document)
    return editor


def keep_collections_short(editor: Editor) -> None:
    """Freeze the program and each opened project out of garbage collection.

    Scanning a large project takes the collector a tenth of a second, which would stall a stroke.
    """

    def collect_closed_project() -> None:
        gc.unfreeze()
        gc.collect()
        gc.freeze()

    gc.freeze()
    editor.project_opened.connect(gc.freeze)
    editor.project_closed.connect(lambda: QTimer.singleShot(_COLLECT_DELAY_MS, editor, collect_closed_project))


def run_editor(editor: Editor) -> int:
    """Run the event loop until the window is closed, and return the exit code."""
    Preloader(editor)
    with exceptions_logged(editor.preferences.log, editor.recover_from_error):
        return application().exec() if editor.window.isVisible() else 0  # it may have been closed as it started
