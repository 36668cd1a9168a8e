import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.storage.new_project import create_project
from doorsmith_editor.ui.state.preferences import Preferences
from doorsmith_editor.ui.style.theme import apply_theme
from support.driver import Driver


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(qapp)


@pytest.fixture
def editor(themed, qtbot, tmp_path):
    """The window, on its welcome page."""
    preferences = Preferences(tmp_path / "preferences", tmp_path / "projects")
    preferences.trust(tmp_path / "game", "keep")
    driver = Driver(preferences, qtbot)
    window = driver.window
    window.resize(1400, 1000)
    window.show()
    driver.refocus()
    unanswered = []

    def dismiss():  # or a dialog that a test did not expect would hang the suite
        if (dialog := QApplication.activeModalWidget()) and dialog.property("seen before"):
            unanswered.append(dialog.windowTitle())
            dialog.close()
        elif dialog:  # a long test may just be answering it
            dialog.setProperty("seen before", True)

    watch = QTimer(interval=15_000, timeout=dismiss)  # the window's own timers stop while it asks about a script
    watch.start()
    yield driver
    watch.stop()
    for button in QApplication.mouseButtons():  # one left down would hold up the next test's background work
        QTest.mouseRelease(window.windowHandle(), button)
    driver.app.show_document(None)
    window.close()
    window.deleteLater()
    qtbot.wait(1)
    assert not unanswered


@pytest.fixture
def keep(editor, game):
    """The window, on the hall and the vault."""
    editor.app.show_document(Document.open(game.path))
    return editor


@pytest.fixture
def room(editor, tmp_path):
    """The window, on the canvas of a new room in a blank project."""
    create_project(tmp_path / "blank")
    editor.app.show_document(Document.open(tmp_path / "blank"))
    editor.keys("Ctrl+Shift+N")
    editor.type("Room")
    editor.keys("Return", "Return")
    return editor
