"""Drives the editor as a person would: every event goes in through the window."""

from itertools import pairwise

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QScrollArea, QTabBar, QWidget
from shiboken6 import isValid

from doorsmith_editor.ui.window.editor import Editor
from doorsmith_editor.ui.window.main_window import MainWindow

LEFT, RIGHT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, preferences, qtbot):
        self.window, self.qtbot = MainWindow(preferences), qtbot
        self.app = Editor(self.window, preferences)

    @property
    def workspace(self):
        return self.app.workspace

    @property
    def project(self):
        return self.workspace.session.project

    @property
    def run(self):
        return self.workspace.play.game.run

    def scene(self, name):
        return self.project.find_scene(name)

    def wait(self, condition, seconds=20):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=seconds * 1000)

    # Points, all in the window's coordinates

    def at(self, widget, point=None):
        QApplication.processEvents()
        assert widget.isVisible()
        return widget.mapTo(self.window, widget.rect().center() if point is None else point)

    def node(self, name):
        graph = self.workspace.tabs.graph
        return self.at(graph, graph.to_widget(graph.diagram.box(self.scene(name)).center()).toPoint())

    def cell(self, x, y):
        canvas = self.workspace.tabs.canvas
        QApplication.processEvents()
        return self.at(
            canvas, canvas.to_widget(QPointF(x + 0.5, y + 0.5) * canvas.canvas_scene.dimensions.tile_size).toPoint()
        )

    def in_game(self, x, y):
        game = self.workspace.play.game
        return self.at(game, QPointF(*game.presenter.scene.to_screen(game.screen_size(), (x, y))).toPoint())

    def item(self, view, text):
        (item,) = view.findItems(
            text, Qt.MatchFlag.MatchContains if view.inherits("QTreeView") else Qt.MatchFlag.MatchExactly
        )
        view.scrollToItem(item)
        QApplication.processEvents()
        return self.at(view.viewport(), (view.visualItemRect(item) & view.viewport().rect()).center())

    def tab(self, text):
        QApplication.processEvents()
        bars = [bar for bar in self.window.findChildren(QTabBar) if bar.isVisible()]
        bar, index = next((bar, i) for bar in bars for i in range(bar.count()) if bar.tabText(i).startswith(text))
        return self.at(bar, bar.tabRect(index).center() - QPoint(8, 0))

    def tile(self, column, row):
        sheet = self.workspace.tiles.sheet
        return self.at(sheet, sheet.cell_box(column, row).center())

    def scroll_to(self, widget):
        QApplication.processEvents()  # a form that was just built is laid out a level at a time
        self.workspace.inspector.findChild(QScrollArea).ensureWidgetVisible(widget)
        return self.at(widget)

    def field(self, name, kind=QWidget):
        for _ in range(2):  # the inspector is first filled a turn after it is painted
            QApplication.processEvents()
        (editor,) = [each for each in self.window.findChildren(QWidget, name) if each.isVisible() and each.isEnabled()]
        return editor if isinstance(editor, kind) else editor.findChild(kind)

    # Events

    def click(self, point, button=LEFT, keys=NO_KEYS):
        self.drag(point, button=button, keys=keys)

    def double_click(self, point):
        QTest.mouseDClick(self.window.windowHandle(), LEFT, NO_KEYS, point)
        QApplication.processEvents()

    def drag(self, *points, button=LEFT, keys=NO_KEYS, release=True):
        handle = self.window.windowHandle()
        QTest.mouseMove(handle, points[0])
        QTest.mousePress(handle, button, keys, points[0])
        for before, after in pairwise(points):
            QTest.mouseMove(handle, (before + after) / 2)
            QTest.mouseMove(handle, after)
            QApplication.processEvents()
        if release:
            QTest.mouseRelease(handle, button, keys, points[-1])
        QApplication.processEvents()

    def keys(self, *sequences):
        for text in sequences:
            self.press(text)
            QApplication.processEvents()

    def press(self, text):
        """QTest's own click would send the release to a window that the press has deleted, and crash."""
        combination, window = QKeySequence(text)[0], self._keyboard()
        QTest.keyPress(window, combination.key(), combination.keyboardModifiers())
        window = window if isValid(window) and window.isVisible() else self.window.windowHandle()
        QTest.keyRelease(window, combination.key(), combination.keyboardModifiers())

    def type(self, text):
        QApplication.processEvents()  # the focus may still be on its way back from a menu
        QTest.keyClicks(QApplication.focusWidget(), text)

    def hold_until(self, key, condition):
        QTest.keyPress(self._keyboard(), key)
        self.wait(condition)
        QTest.keyRelease(self._keyboard(), key)

    def fill_in(self, name, text):
        self.click(self.scroll_to(self.field(name, QLineEdit)))
        self.keys("Ctrl+A")
        self.type(text)
        self.keys("Return")

    def options(self, name):
        combo = self.field(name, QComboBox)
        return [combo.itemText(index) for index in range(combo.count())]

    def choose(self, name, text):
        combo = self.field(name, QComboBox)
        self.click(self.at(combo))
        view = combo.view()
        assert view.isVisible()
        QTest.keyClick(view, Qt.Key.Key_Home)
        for _ in range(self.options(name).index(text)):
            QTest.keyClick(view, Qt.Key.Key_Down)
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.refocus()

    def answering(self, open_dialog, *answers):
        """Call each answer with the modal dialog that is then up."""
        waiting, failures = list(answers), []

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog and dialog.isVisible() and waiting:
                try:
                    QTest.qWaitForWindowActive(dialog)
                    waiting.pop(0)(dialog)
                except Exception as failure:
                    failures.append(failure)
                    dialog.reject()
            elif dialog:
                failures.append(AssertionError(f"a dialog was left open: {dialog.windowTitle()}"))
                dialog.reject()

        timer = QTimer(interval=20, timeout=answer)
        timer.start()
        open_dialog()
        timer.stop()
        for failure in failures:
            raise failure
        assert not waiting
        self.refocus()

    def in_popup(self, open_popup, act):
        """A menu may run an event loop of its own, so the action waits for it on a timer."""
        done = []

        def attempt():
            if popup := QApplication.activePopupWidget():
                timer.stop()
                done.append(act(popup))

        timer = QTimer(interval=20, timeout=attempt)
        timer.start()
        open_popup()
        self.wait(lambda: done)
        self.refocus()

    def enter_path(self, path):
        """An answer for a dialog whose focus is in a path field."""

        def answer(dialog):
            line = dialog.findChild(QLineEdit, "Folder") or dialog.findChild(QLineEdit, "fileNameEdit")
            # Unless the field has the focus, a dialog for several files cuts the path down to its last name.
            dialog.activateWindow()
            line.setFocus()
            self.wait(line.hasFocus)
            line.selectAll()
            line.insert(str(path))  # pasted: a file dialog would enter each folder as its name was typed
            QTest.keyClick(line, Qt.Key.Key_Return)

        return answer

    def export_banks(self, path):
        def answer(dialog):
            button = dialog.findChild(QWidget, "Banks")
            QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
            self.enter_path(path)(dialog)

        return answer

    def confirm(self, dialog):
        """An answer that takes a dialog's default."""
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    def refocus(self):
        if self.window.isVisible():
            self.window.activateWindow()
            QTest.qWaitForWindowActive(self.window)

    def _keyboard(self):
        focused = QApplication.focusWindow()  # one that has just closed keeps the focus until it is deleted
        return focused if focused and focused.isVisible() else self.window.windowHandle()
