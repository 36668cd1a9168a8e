"""The real editor, drawn in software with no screen."""

import tempfile
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QSize, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from doorsmith.backends.qt.application import application
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.state.preferences import Preferences
from doorsmith_editor.ui.style.theme import apply_theme
from doorsmith_editor.ui.window.launch import keep_collections_short
from support.driver import Driver

SCREEN = QSize(1920, 1080)


def new_editor(scratch):
    """On its welcome page, with nothing remembered."""
    if not QApplication.instance():
        apply_theme(application())
    home = Path(tempfile.mkdtemp(dir=scratch))
    editor = Driver(Preferences(home, home), None)
    keep_collections_short(editor.app)
    editor.window.resize(SCREEN)
    editor.window.show()
    editor.refocus()
    return editor


def open_project(editor, folder, scene=None):
    """Up to the first paint of its graph, or of that scene."""
    editor.app.show_document(Document.open(folder))
    if scene:
        editor.workspace.session.open_scene(editor.scene(scene))
    wait_for_paint(editor.workspace.tabs.current)


def close(editor):
    editor.app.show_document(None)
    editor.window.close()
    editor.window.deleteLater()
    QTest.qWait(1)


def rest(seconds):
    """As a person would between gestures. It is a real event loop, since the solver works only while one sleeps."""
    loop = QEventLoop()
    timer = QTimer(interval=round(seconds * 1000), timerType=Qt.TimerType.PreciseTimer, timeout=loop.quit)
    timer.start()
    loop.exec()


def fill_the_screen(editor):
    """Grow the window until the view itself is 1080p."""
    view = editor.workspace.tabs.current
    for _ in range(3):
        editor.window.resize(editor.window.size() + SCREEN - view.size())
        rest(0.05)
    assert view.size() == SCREEN
    return view


class _Painted(QObject):
    seen = False

    def eventFilter(self, watched, event):
        self.seen |= event.type() == QEvent.Type.Paint
        return False


def wait_for_paint(widget):
    widget.installEventFilter(painted := _Painted())
    widget.update()
    while not painted.seen:
        QApplication.processEvents()
    widget.removeEventFilter(painted)
