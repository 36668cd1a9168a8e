"""The row of tabs over the workspace, and the reports' tabs in the status bar."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QIcon, QMouseEvent
from PySide6.QtWidgets import QSizePolicy, QTabBar, QWidget

from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import named, row, small_button
from doorsmith_editor.ui.workspace.docks import Docks

_RIGHT = QTabBar.ButtonPosition.RightSide


class _TabBar(QTabBar):
    """A tab bar that can look as if no tab is chosen, and that asks to close a tab on a middle click."""

    def __init__(self) -> None:
        super().__init__(expanding=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def set_idle(self, is_idle: bool) -> None:
        if self.property("idle") != is_idle:
            self.setProperty("idle", is_idle)
            self.style().polish(self)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.MiddleButton:
            self.tabCloseRequested.emit(self.tabAt(event.position().toPoint()))
        super().mouseReleaseEvent(event)


class TabRow(QWidget):
    """Tab 0, the graph's, stays at the left. The others scroll when there are too many."""

    chosen = Signal(int)
    close_requested = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._first = _TabBar()
        self._others = _TabBar()
        self._first.addTab(theme.icon("graph-outline", theme.DIM), "Graph")
        self._first.setUsesScrollButtons(False)
        self._first.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._others.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(line := row(self._first, self._others, spacing=0))
        line.setStretch(1, 1)
        self._first.tabBarClicked.connect(partial(self._choose, 0))
        self._others.tabBarClicked.connect(partial(self._choose, 1))
        self._others.currentChanged.connect(partial(self._choose, 1))  # by the wheel
        self._others.tabCloseRequested.connect(self._ask_to_close)

    def add(self, icon: QIcon) -> None:
        with QSignalBlocker(self._others):
            index = self._others.addTab(icon, "")
        self._others.setTabButton(index, _RIGHT, small_button("close", "Close", self._close_by_button))

    def remove(self, index: int) -> None:
        with QSignalBlocker(self._others):
            self._others.removeTab(index - 1)

    def set_text(self, index: int, text: str) -> None:
        if self._others.tabText(index - 1) != text:
            self._others.setTabText(index - 1, text)

    def set_current(self, index: int) -> None:
        self._first.set_idle(index != 0)
        self._others.set_idle(index == 0)
        with QSignalBlocker(self._others):
            self._others.setCurrentIndex(index - 1)

    def _choose(self, first: int, index: int) -> None:
        if index >= 0:
            self.chosen.emit(first + index)

    def _ask_to_close(self, index: int) -> None:
        self.close_requested.emit(index + 1)

    def _close_by_button(self) -> None:
        buttons = [self._others.tabButton(index, _RIGHT) for index in range(self._others.count())]
        self._ask_to_close(next(index for index, button in enumerate(buttons) if button is self.sender()))


class ReportTabs(_TabBar):
    """Stands for the bottom dock while that is folded. A click opens it at that panel."""

    def __init__(self, docks: Docks) -> None:
        super().__init__()
        named(self, "reports").set_idle(True)
        self.setUsesScrollButtons(False)
        self._docks = docks
        self.tabBarClicked.connect(self._open)
        docks.changed.connect(self._follow)

    def _follow(self) -> None:
        dock = self._docks.by_name["reports"]
        while self.count() > len(dock.titles):
            self.removeTab(0)
        for index, title in enumerate(dock.titles):
            caption = self._docks.caption(title)
            if index == self.count():
                self.addTab(caption)
            self.setTabText(index, caption)
            self.setTabIcon(index, QIcon() if caption == title else theme.icon("alert", theme.WARNING))
        self.setVisible(dock.isHidden())

    def _open(self, index: int) -> None:
        if index >= 0:
            self._docks.show(self._docks.by_name["reports"].titles[index])
