"""Adapts the workspace to a small window."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QMainWindow, QToolBar

from doorsmith_editor.ui.workspace.docks import Docks
from doorsmith_editor.ui.workspace.tabs import Tabs

_NARROW = 1180
_SHORT = 640
_ROOM_FOR_DIALOGUE = QSize(1400, 860)
_COMPACT_STYLE = "QToolBar { padding: 1px 4px; spacing: 0; } QToolBar::separator { margin: 5px 3px; }"
_COMPACT_STYLE += " QToolButton { padding: 3px 1px; }"


class CompactLayout(QObject):
    """Folds and hides docks, and shrinks the tool bars, when the window is small.

    It acts only when the size crosses a limit or the tab changes, so it does not undo the user's own changes.
    """

    def __init__(self, workspace: QMainWindow, tabs: Tabs, docks: Docks) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._tabs = tabs
        self._docks = docks
        self._narrow = self._short = False
        self._cramps_dialogue = (False, False)
        """Whether the window is too narrow, and too short, for the dialogue that it shows."""
        self._folded_for_dialogue = False
        workspace.installEventFilter(self)
        tabs.switched.connect(self._follow_dialogue)
        tabs.switched.connect(self._update_right_docks)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._workspace.isVisible():
            self.follow_size()
        return False

    def follow_size(self) -> None:
        size = self._workspace.window().size()
        if (short := size.height() < _SHORT) != self._short:
            self._short = short
            self._docks.fold_reports(short)
        if (narrow := size.width() < _NARROW) != self._narrow:
            self._narrow = narrow
            for bar in self._workspace.findChildren(QToolBar, options=Qt.FindChildOption.FindChildrenRecursively):
                bar.setStyleSheet(_COMPACT_STYLE if narrow else "")
                bar.setIconSize(QSize(16, 16) if narrow else QSize(20, 20))
            self._docks.spread_reports(narrow)
            self._update_right_docks()
        self._follow_dialogue()

    def _follow_dialogue(self) -> None:
        spare = self._workspace.window().size() - _ROOM_FOR_DIALOGUE
        is_shown = self._tabs.shows_dialogue
        was_narrow, was_short = self._cramps_dialogue
        self._cramps_dialogue = narrow, short = is_shown and spare.width() < 0, is_shown and spare.height() < 0
        if narrow != was_narrow:
            self._update_right_docks()
        if short and not was_short and not self._docks.reports_are_folded:
            self._folded_for_dialogue = True
            self._docks.fold_reports(True)
        elif self._folded_for_dialogue and not short:
            self._folded_for_dialogue = False
            self._docks.fold_reports(self._short)

    def _update_right_docks(self) -> None:
        self._docks.hide_right_docks((self._narrow and self._tabs.shows_forms) or self._cramps_dialogue[0])
