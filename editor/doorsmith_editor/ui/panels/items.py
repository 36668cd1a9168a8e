"""The Items panel, beside the graph."""

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from doorsmith_editor.ui.forms.names.items import item_choices
from doorsmith_editor.ui.panels.archetypes import ArchetypePalette
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, empty_note, label, named, row, tooltip


class ItemsPanel(QWidget):
    """A palette of the game's items, to drop on wires."""

    dragged = Signal(str, QPoint, bool)
    """The item, where the mouse is on the screen, and whether it was let go."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.list = named(ArchetypePalette(), "items")
        self._empty = empty_note(
            self.list, "There are no items yet. Place a key in a scene, or declare one in the Game tab."
        )
        note = row(label("Drop one on a wire to lock it.", "dim", wrap=True), margins=(8, 4, 8, 4))
        self.setLayout(column(note, self.list))
        self.list.dragged.connect(self.dragged)
        session.models_edited.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        position = self.list.verticalScrollBar().value()
        self.list.clear()
        for choice in item_choices(self._session):
            self.list.add_entry(choice.name, choice.title, choice.icon).setToolTip(tooltip(choice.title))
        self._empty.setVisible(not self.list.count())
        self.list.verticalScrollBar().setValue(position)
