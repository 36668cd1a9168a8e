"""One dock, and the place that it keeps for each of its panels."""

from collections.abc import Collection
from typing import Literal

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QDockWidget, QSizePolicy, QStackedWidget, QTabBar, QWidget

from doorsmith_editor.ui.widgets.basic import column, named, row
from doorsmith_editor.ui.workspace.deferred import Deferred

PageKind = Literal["overview", "canvas", "game", "archetype", "form"]
"""What the tab in front holds. An overview is the graph or the world view, and a form is any other editor."""


class PanelSlot(QWidget):
    """Stands in a dock for a panel, which is made when the slot is first seen."""

    def __init__(self, panel: Deferred[QWidget], beside: Collection[PageKind], after_paint: bool = False) -> None:
        """`beside` is empty for a panel that suits every tab. `after_paint` lets the window appear without it."""
        super().__init__()
        self.panel = panel
        self.beside = beside
        self._after_paint = after_paint
        self._column = column()
        self.setLayout(self._column)
        panel.when_made(self._adopt)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._after_paint:
            self.panel.get()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.panel.if_made is None:
            QTimer.singleShot(0, self, self.panel.get)

    def _adopt(self, panel: QWidget) -> None:
        self._column.addWidget(panel)
        panel.show()
        self._column.activate()


class Dock(QDockWidget):
    """Holds panels as tabs, and is dragged by its title bar."""

    closed = Signal()

    def __init__(self, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName(name)
        self.titles: list[str] = []
        self.chosen = ""
        """The panel last brought to the front. Another stands in for it while it does not suit the tab."""
        self.bar = named(QTabBar(expanding=False), "panels")
        self.stack = QStackedWidget()
        # What a panel holds must never widen the dock, or push the docks below it out of the window.
        self.stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.stack.setMinimumSize(200, 64)
        self.bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.bar.currentChanged.connect(self._choose)
        self.heading = row(self.bar, None, spacing=0, margins=(0, 0, 2, 0))
        title = named(QWidget(), "dock title")
        title.setLayout(self.heading)
        title.setToolTip("Drag the empty part of this bar to move the dock")
        self.setTitleBarWidget(title)
        self.setWidget(self.stack)

    @property
    def current(self) -> str:
        return self.titles[self.bar.currentIndex()] if self.titles else ""

    def add(self, title: str, caption: str, slot: PanelSlot) -> None:
        self.titles.append(title)
        self.stack.addWidget(slot)
        with QSignalBlocker(self.bar):
            self.bar.addTab(caption)

    def remove(self, title: str, slot: PanelSlot) -> None:
        with QSignalBlocker(self.bar):
            self.bar.removeTab(self.titles.index(title))
        self.titles.remove(title)
        self.stack.removeWidget(slot)

    def offer(self, titles: Collection[str]) -> bool:
        """Show the tabs of only these panels, and say whether it has any of them."""
        offered = [title for title in self.titles if title in titles]
        if offered:
            front = self.titles.index(self.chosen if self.chosen in offered else offered[0])
            with QSignalBlocker(self.bar):
                for index, title in enumerate(self.titles):
                    if self.bar.isTabVisible(index) != (title in offered):
                        self.bar.setTabVisible(index, title in offered)
                        self.bar.updateGeometry()
                self.bar.setCurrentIndex(front)
            self.stack.setCurrentIndex(front)
        return bool(offered)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def _choose(self, index: int) -> None:
        self.chosen = self.titles[index]
        self.stack.setCurrentIndex(index)
