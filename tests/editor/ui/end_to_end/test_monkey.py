"""Random mouse and key events. pytest-qt fails the test if any handler raises."""

import os
import random

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from doorsmith.model.project.project import read_project
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.storage.new_project import create_project
from support.driver import LEFT, NO_KEYS, RIGHT

EVENTS = int(os.environ.get("MONKEY_EVENTS", "5000"))
SEED = int(os.environ.get("MONKEY_SEED", "1"))
PLAIN_KEYS = ["Return", "Escape", "Delete", "Tab", "Space", "Up", "Down", "Left", "Right", "Backspace", *"AE019-.,'("]
HELD = [NO_KEYS] * 6 + [Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier]
# These leave the project, choose a folder outside the test's own, or download the browser's engine.
AVOIDED = (
    "Quit",
    "Close project",
    "New project",
    "Open",
    "Export",
    "Import",
    "Save as",
    "Manual",
    "Tutorial",
    "In the browser",
)


class Monkey:
    def __init__(self, editor, seed):
        self.editor, self.dice, self.sent, self.patience = editor, random.Random(seed), 0, 0
        self.levels = [loop_level()]  # of the event loop, for each action that is under way
        actions = editor.window.findChildren(QAction)
        for action in actions:
            if is_avoided(action.text()):
                action.setShortcuts([])
        self.shortcuts = sorted({action.shortcut().toString() for action in actions} - {""})

    def act(self):
        self.levels.append(loop_level())
        try:
            if top := on_top():
                self.meddle_with(top)
            else:
                self.use_window()
        finally:
            self.levels.pop()

    def act_if_blocked(self):
        """Each of QTest's events runs the timers too. Acting then would delete the window of an action in hand."""
        if on_top() and loop_level() > self.levels[-1]:
            self.act()

    def use_window(self):
        if not self.editor.window.isActiveWindow():
            self.editor.refocus()
        roll, window = self.dice.random(), self.editor.window
        if roll < 0.15:
            self.press(self.dice.choice(self.shortcuts))
        elif roll < 0.21:
            self.press(self.dice.choice(["Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z"]))
        elif roll < 0.33:
            self.press(self.dice.choice(PLAIN_KEYS))
        elif roll < 0.65:
            self.use_mouse(window, self.editor.workspace.tabs)
        else:
            self.use_mouse(window, self.dice.choice(controls_in(window)))

    def meddle_with(self, top):
        self.patience = self.patience - 1 if self.patience else self.dice.randint(1, 6)
        if not self.patience or isinstance(top, QFileDialog):
            self.patience = 0
            top.close()
        elif isinstance(top, QMenu):
            if entries := [each for each in top.actions() if each.isEnabled() and not is_avoided(each.text())]:
                self.sent += 2
                QTest.mouseClick(top, LEFT, NO_KEYS, top.actionGeometry(self.dice.choice(entries)).center())
        elif self.dice.random() < 0.5:
            self.press(self.dice.choice(PLAIN_KEYS))
        else:
            self.use_mouse(top, self.dice.choice(controls_in(top)))

    def press(self, text):
        self.sent += 2
        self.editor.press(text)

    def use_mouse(self, top, widget):
        dice, handle = self.dice, top.windowHandle()
        points = [
            widget.mapTo(top, QPoint(dice.randrange(widget.width() or 1), dice.randrange(widget.height() or 1)))
            for _ in range(dice.choice([1, 1, 2, 3]))
        ]
        button, held = dice.choice([LEFT] * 7 + [RIGHT]), dice.choice(HELD)
        if not all(map(top.rect().contains, points)):
            return
        self.sent += len(points) + 2
        QTest.mouseMove(handle, points[0])
        if not isValid(handle):  # a popup goes with its form, which may just have been made anew
            return
        if dice.random() < 0.15:
            QTest.mouseDClick(handle, LEFT, NO_KEYS, points[0])
            return
        QTest.mousePress(handle, button, held, points[0])
        for point in points[1:]:
            if isValid(handle):  # the press may have closed its window
                QTest.mouseMove(handle, point)
        QTest.mouseRelease(handle if isValid(handle) else self.editor.window.windowHandle(), button, held, points[-1])


def loop_level():
    return QApplication.instance().thread().loopLevel()


def on_top():
    return QApplication.activePopupWidget() or QApplication.activeModalWidget()


def is_avoided(text):
    return text.replace("&", "").startswith(AVOIDED)


def controls_in(top):
    kinds = QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QTabBar
    shown = [each for each in top.findChildren(QWidget) if isinstance(each, kinds) and each.isVisible()]
    return [each for each in shown if not (isinstance(each, QAbstractButton) and is_avoided(each.text()))] or [top]


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.slow
def test_random_events_raise_nothing_and_leave_a_project_that_opens(editor, tmp_path, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    create_project(tmp_path / "game", "sample")
    editor.window.resize(1280, 720)
    editor.app.show_document(document := Document.open(tmp_path / "game"))
    monkey, edits, plays = Monkey(editor, SEED), [], 0
    document.listeners.append(edits.append)

    def while_blocked():  # a dialog or a menu runs an event loop of its own
        if on_top():
            QTimer.singleShot(0, editor.window, monkey.act_if_blocked)

    timer = QTimer(interval=15, timeout=while_blocked)
    timer.start()
    for lap in range(1, 11):
        editor.keys("Escape", ["F5", "F8", "F6", "F8"][lap % 4])
        plays += editor.workspace.play.game is not None
        while monkey.sent < lap * EVENTS / 10:
            monkey.act()
            QApplication.processEvents()
    while top := on_top():
        top.close()
    timer.stop()
    assert plays and len(edits) > 30
    document.save()
    assert not read_project(tmp_path / "game").unreadable
