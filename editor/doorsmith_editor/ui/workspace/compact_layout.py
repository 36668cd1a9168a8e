"""Makes room for the middle of a small window."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QMainWindow, QToolBar

from doorsmith_editor.ui.workspace.docks import Docks
from doorsmith_editor.ui.workspace.tabs import Tabs

_NARROW, _SHORT = 1180, 640
_TIGHT = "QToolBar { padding: 1px 4px; spacing: 0; } QToolBar::separator { margin: 5px 3px; }"
_TIGHT += " QToolButton { padding: 3px 1px; }"


class CompactLayout(QObject):
    """It acts only as the window crosses a limit or the tab changes, so what the user does in between stands."""

    def __init__(self, space: QMainWindow, tabs: Tabs, docks: Docks) -> None:
        super().__init__(space)
        self._space, self._tabs, self._docks = space, tabs, docks
        self._narrow = self._short = False
        space.installEventFilter(self)
        tabs.switched.connect(self._make_way)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._space.isVisible():
            self.follow_size()
        return False

    def follow_size(self) -> None:
        size = self._space.window().size()
        if (short := size.height() < _SHORT) != self._short:
            self._short = short
            self._docks.fold_reports(short)
        if (narrow := size.width() < _NARROW) != self._narrow:
            self._narrow = narrow
            for bar in self._space.findChildren(QToolBar, options=Qt.FindChildOption.FindChildrenRecursively):
                bar.setStyleSheet(_TIGHT if narrow else "")
                bar.setIconSize(QSize(16, 16) if narrow else QSize(20, 20))
            self._docks.spread_reports(narrow)
            self._make_way()

    def _make_way(self) -> None:
        self._docks.step_aside(self._narrow and self._tabs.shows_forms)
