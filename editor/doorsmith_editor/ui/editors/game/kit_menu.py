"""The button that adds a ready-made item to the game."""

from functools import partial

from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from doorsmith_editor.project.edits.item_kits import Kit, add_kit, kits
from doorsmith_editor.project.edits.ready_files import ready_file
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named, row, tooltip


class KitMenu(QWidget):
    """After adding one, it says what to do next."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._next_steps = named(label("", "dim", wrap=True), "next steps")
        self._next_steps.hide()
        button = named(QPushButton(theme.icon("bomb", theme.ACCENT), "Add a ready-made item"), "add a kit")
        menu = QMenu(button)
        menu.setToolTipsVisible(True)
        for kit in kits():
            menu.addAction(_icon(kit), kit.title, partial(self._add, kit)).setToolTip(tooltip(kit.about))
        button.setMenu(menu)
        self.setLayout(column(row(button, None), self._next_steps, spacing=6))

    def _add(self, kit: Kit) -> None:
        with self._session.attempt():
            add_kit(self._session.document, kit)
            game = self._session.project.game.model
            action = game.input_actions().get(game.slots[0].action) if game.slots else None
            keys = " or ".join(action.keys) if action and any(item.use for item in kit.items.values()) else ""
            how = f" The player uses it with {keys}." if keys else ""
            self._next_steps.setText(f"{kit.about}{how} Now place these in a scene: {', '.join(kit.archetypes)}.")
            self._next_steps.show()


def _icon(kit: Kit) -> QIcon:
    picture = QPixmap()
    if (icon := kit.icon) and icon.image and icon.rect and picture.loadFromData(ready_file(icon.image)):
        picture = picture.copy(*icon.rect)
    return QIcon(picture)
