"""The main window's frame. It needs little but Qt, so it can be shown while the editor is still being imported."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QPaintEvent
from PySide6.QtWidgets import QLabel, QMainWindow

from doorsmith.backends.qt.application import application
from doorsmith_editor.ui.state.window_preferences import WindowPreferences, user_settings_folder
from doorsmith_editor.ui.style.theme import apply_theme

_FIRST_PAINT_MS = 250
"""The longest wait for the first paint, which never comes if the window starts minimised."""


class MainWindow(QMainWindow):
    """An `Editor` fills it."""

    activated = Signal()
    closed = Signal()

    def __init__(self, preferences: WindowPreferences) -> None:
        super().__init__()
        self.may_close: Callable[[], bool] = lambda: True
        self._preferences = preferences
        if not self.restoreGeometry(preferences.geometry):
            available = self.screen().availableGeometry().size()
            self.resize(min(1500, available.width()), min(920, available.height() - 30))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.activated.emit()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.may_close())
        if event.isAccepted():
            self._preferences.geometry = self.saveGeometry()
            self.closed.emit()


class StartingLabel(QLabel):
    painted = Signal()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.emit()


def show_main_window(message: str) -> MainWindow:
    """Returns once it is on the screen, with the message in it. Raises `InputError` if there is no display."""
    preferences = WindowPreferences(user_settings_folder())
    apply_theme(application(), preferences.theme)
    window = MainWindow(preferences)
    window.setWindowTitle("Doorsmith")
    starting = StartingLabel(message, textFormat=Qt.TextFormat.PlainText, alignment=Qt.AlignmentFlag.AlignCenter)
    starting.setProperty("role", "dim")
    window.setCentralWidget(starting)
    loop = QEventLoop()
    starting.painted.connect(loop.quit, Qt.ConnectionType.QueuedConnection)
    QTimer.singleShot(_FIRST_PAINT_MS, loop, loop.quit)
    window.show()
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    return window
