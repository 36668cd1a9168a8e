"""The command palette."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget
from shiboken6 import isValid

from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, empty_note, named
from doorsmith_editor.ui.window.command_search import CommandSearch, PaletteEntry

_MAX_SHOWN = 60
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class CommandPalette(QFrame):
    """A popup that finds an action, a scene or an entity from a few letters, and runs or opens it."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("floating")
        self._search = CommandSearch([])
        self._shown: list[PaletteEntry] = []
        self._previous_focus: QWidget | None = None
        self.search = named(QLineEdit(placeholderText="Find an action, scene, entity, place or archetype"), "Command")
        self.search.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.list = named(QTreeWidget(columnCount=3), "Matches")
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setFocusProxy(self.search)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.setColumnWidth(1, 200)
        self.list.setColumnWidth(2, 150)
        self._empty = empty_note(self.list, "Nothing has those letters. Try fewer.")
        self.setLayout(column(self.search, self.list, spacing=8, margins=(10,) * 4))
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(self._run)
        self.list.itemClicked.connect(self._run)
        self.search.installEventFilter(self)
        self.hide()

    def offer(self, entries: Sequence[PaletteEntry]) -> None:
        window = self.window()
        self.search.clear()
        self._search = CommandSearch(entries)
        self._previous_focus = QApplication.focusWidget()
        width = min(680, window.width() - 40)
        self.setGeometry((window.width() - width) // 2, 72, width, min(400, window.height() - 100))
        self._refresh()
        self.show()
        self.raise_()
        window.activateWindow()  # a floating dock may have the keyboard
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self._dismiss()
        elif event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.key() == Qt.Key.Key_Escape:
                self._restore_focus()
                return True
            if event.key() in _LIST_KEYS:
                self.list.keyPressEvent(event)
                return True
        return False

    def _refresh(self) -> None:
        self._shown = self._search.best(self.search.text(), _MAX_SHOWN)
        self.list.clear()
        for entry in self._shown:
            item = QTreeWidgetItem(self.list, [entry.title, entry.detail, entry.keys])
            item.setIcon(0, theme.icon(entry.icon or "chevron-right", theme.DIM if entry.run else theme.FAINT))
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for index, colour in enumerate((theme.TEXT, theme.DIM, theme.DIM)):
                item.setForeground(index, QColor(colour if entry.run else theme.FAINT))
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        self._empty.setVisible(not self._shown)

    def _run(self) -> None:
        if self._shown and (run := self._shown[self.list.currentIndex().row()].run):
            self._restore_focus()  # first, since what an action does may depend on it
            run()

    def _restore_focus(self) -> None:
        if self._previous_focus and isValid(self._previous_focus):
            self._previous_focus.setFocus()
        self._dismiss()

    def _dismiss(self) -> None:
        self._search = CommandSearch([])
        self._shown = []
        self._previous_focus = None
        self.hide()
