"""The Keys dialog."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QKeySequenceEdit,
    QLineEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, empty_note, label, named, row
from doorsmith_editor.ui.widgets.system_keys import belongs_to_system, completion_key, completion_key_text
from doorsmith_editor.ui.window.keymap import Keymap, keys_text

_GESTURES = {
    "Pan": "Space and drag, or the middle button",
    "Zoom": "The wheel",
    "Pick up tiles": "The right button",
    "Nudge the selection": "Arrow keys; with Ctrl, by a pixel",
    "Cancel a stroke": "Esc",
}
_RESERVED = ("Space", "Esc", "Return", "Enter", "Left", "Right", "Up", "Down")
_NAME = Qt.ItemDataRole.UserRole


class KeysDialog(QDialog):
    """Lists every action with its shortcuts, and changes them."""

    def __init__(self, parent: QWidget, keymap: Keymap) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(680, 560)
        self._keymap = keymap
        self.search = named(QLineEdit(placeholderText="Search by action or by key", clearButtonEnabled=True), "Search")
        self.list = named(QTreeWidget(), "Actions")
        self.list.setHeaderLabels(["Action", "Keys", ""])
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for index in (0, 1):
            self.list.setColumnWidth(index, 250)
        self._empty = empty_note(self.list, "No action has that name or key.")
        for name in sorted(keymap.titles, key=keymap.titles.__getitem__):
            QTreeWidgetItem(self.list, [keymap.titles[name].rstrip("…")]).setData(0, _NAME, name)
        for gesture in (*_GESTURES.items(), ("Complete an expression", completion_key_text())):
            QTreeWidgetItem(self.list, [*gesture, "Fixed"]).setDisabled(True)
        self._items = self.list.findItems("", Qt.MatchFlag.MatchContains)
        self.capture = named(QKeySequenceEdit(), "New key")
        self.capture.setMaximumSequenceLength(1)
        self.warning = label("", "warning", wrap=True)
        self.warning.setMinimumHeight(20)
        self.buttons = {
            text: QPushButton(text, autoDefault=False)
            for text in ("Set", "Add", "Remove keys", "Reset", "Reset all", "Close")
        }
        self.buttons["Set"].setToolTip("Make this the action's only key")
        self.buttons["Add"].setToolTip("Keep the action's other keys too")
        slots = (self._set, self._add, self._remove, self._reset, self._reset_all, self.reject)
        for button, slot in zip(self.buttons.values(), slots, strict=True):
            button.clicked.connect(slot)
        *for_one, reset_all, close = self.buttons.values()
        change = row(label("New key", "dim"), self.capture, *for_one, spacing=8)
        last = row(reset_all, None, close)
        self.setLayout(column(self.search, self.list, change, self.warning, last, spacing=10, margins=(16,) * 4))
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self.capture.setFocus)
        self.list.currentItemChanged.connect(self._choose)
        self.list.itemClicked.connect(self._focus_capture)
        self.list.itemActivated.connect(self._focus_capture)
        self.capture.keySequenceChanged.connect(self._show_choice)
        keymap.changed.connect(self._reload)
        self._reload()
        self._filter()

    @property
    def _name(self) -> str:
        item = self.list.currentItem()
        return str(item.data(0, _NAME) or "") if item and not item.isHidden() else ""

    def _reload(self) -> None:
        keymap = self._keymap
        for item in self._items:
            if name := item.data(0, _NAME):
                clash = any(keymap.conflicts(name, key) for key in keymap.keys(name))
                item.setText(1, keys_text(keymap.keys(name)))
                item.setText(2, "Conflict" if clash else "Changed" if keymap.is_changed(name) else "")
                item.setForeground(2, QColor(theme.ERROR if clash else theme.ACCENT))
        self._choose()

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        for item in self._items:
            text = " ".join(map(item.text, range(3))).casefold()
            item.setHidden(not all(word in text for word in words))
        shown = [item for item in self._items if not item.isHidden()]
        self._empty.setVisible(not shown)
        if shown:
            self.list.setCurrentItem(shown[0])
        self._choose()

    def _focus_capture(self) -> None:
        self.capture.setFocus()

    def _choose(self) -> None:
        self.capture.clear()
        self._show_choice()

    def _show_choice(self) -> None:
        keymap = self._keymap
        name = self._name
        key = self.capture.keySequence()
        kept_for = _kept_for(key)
        self.capture.setEnabled(bool(name))
        for text in ("Set", "Add"):
            self.buttons[text].setEnabled(bool(name) and not key.isEmpty() and not kept_for)
        self.buttons["Remove keys"].setEnabled(bool(name and keymap.keys(name)))
        self.buttons["Reset"].setEnabled(bool(name and keymap.is_changed(name)))
        self.warning.setText(f"{keys_text([key])} is kept for {kept_for}." if kept_for else "")
        for each in (keymap.keys(name) if key.isEmpty() else [key]) if name else ():
            if conflicts := " and ".join(
                f"“{keymap.titles[other].rstrip('…')}”" for other in keymap.conflicts(name, each)
            ):
                outcome = "Change one of them." if key.isEmpty() else "Set or Add takes it from there."
                self.warning.setText(f"{keys_text([each])} is already the key for {conflicts}. {outcome}")

    def _set(self) -> None:
        self._keymap.bind(self._name, [self.capture.keySequence()])

    def _add(self) -> None:
        self._keymap.bind(self._name, [*self._keymap.keys(self._name), self.capture.keySequence()])

    def _remove(self) -> None:
        self._keymap.bind(self._name, list[QKeySequence]())

    def _reset(self) -> None:
        self._keymap.reset(self._name)

    def _reset_all(self) -> None:
        self._keymap.reset(*self._keymap.actions)


def _kept_for(key: QKeySequence) -> str | None:
    """Who has this key, if no action may."""
    if belongs_to_system(key):
        return "the system"
    return "the views and for typing" if key.toString() in _RESERVED or key == completion_key() else None
