"""Adapts the workspace to its width and to the tab in front."""

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtWidgets import QMainWindow, QToolBar

from doorsmith_editor.ui.workspace.docks import Docks
from doorsmith_editor.ui.workspace.tabs import Tabs

_NARROW = 1180
_ROOM_FOR_FORM_AND_INSPECTOR = 1300
_COMPACT_STYLE = "QToolBar { spacing: 0; } QToolBar::separator { margin: 5px 3px; } QToolButton { padding: 3px 1px; }"


class CompactLayout(QObject):
    """Shows the docks that suit the tab, and shrinks the tool bars when the window is narrow."""

    def __init__(self, workspace: QMainWindow, tabs: Tabs, docks: Docks) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._tabs = tabs
        self._docks = docks
        self._narrow = False
        workspace.installEventFilter(self)
        tabs.switched.connect(self._follow_tab)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._workspace.isVisible():
            self.follow_size()
        return False

    def follow_size(self) -> None:
        window = self._workspace.window()
        if (narrow := window.width() < _NARROW) != self._narrow:
            self._narrow = narrow
            for bar in window.findChildren(QToolBar):
                bar.setStyleSheet(_COMPACT_STYLE if narrow else "")
                bar.setIconSize(QSize(16, 16) if narrow else QSize(18, 18))
            self._docks.spread_reports(narrow)
        self._follow_tab()

    def _follow_tab(self) -> None:
        kind = self._tabs.kind
        is_cramped = self._workspace.window().width() < _ROOM_FOR_FORM_AND_INSPECTOR
        self._docks.follow_page(kind, is_cramped and kind in ("archetype", "form"))
