import pytest

from doorsmith_editor.project.document import Document
from doorsmith_editor.project.templates import create_project
from doorsmith_editor.ui.shell.preferences import Preferences
from doorsmith_editor.ui.shell.window import EditorWindow
from doorsmith_editor.ui.theme import apply_theme
from support.driver import Driver


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(qapp)


@pytest.fixture
def editor(themed, qtbot, tmp_path):
    """The window, on its welcome page."""
    window = EditorWindow(Preferences(tmp_path / "preferences", tmp_path / "projects"))
    window.resize(1400, 1000)
    window.show()
    driver = Driver(window, qtbot)
    driver.refocus()
    yield driver
    window.show_document(None)
    window.close()
    window.deleteLater()
    qtbot.wait(1)


@pytest.fixture
def keep(editor, game):
    """The window, on the hall and the vault."""
    editor.window.show_document(Document.open(game.path))
    return editor


@pytest.fixture
def room(editor, tmp_path):
    """The window, on the canvas of a new room in a blank project."""
    create_project(tmp_path / "blank")
    editor.window.show_document(Document.open(tmp_path / "blank"))
    editor.keys("Ctrl+Shift+N")
    editor.type("Room")
    editor.keys("Return", "Return")
    return editor
