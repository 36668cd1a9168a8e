"""The welcome page."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QPushButton, QScrollArea, QToolButton, QWidget

from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, empty_note, label, named, row, tooltip
from doorsmith_editor.ui.widgets.toast import Toast
from doorsmith_resources import FOLDER

_CARDS = {
    "sample": ("Open the sample", "Your own copy of a small, finished game", "play-circle-outline"),
    "metroidvania": ("Open the metroidvania", "A larger game, seen from the side", "run-fast"),
    "new": ("New project", "One scene, with starter art to paint with", "plus-box-outline"),
    "open": ("Open a project", "A folder with a game.json in it", "folder-open-outline"),
    "import": ("Import from Tiled or LDtk", "Start from a map or a world that you have", "import"),
    "import_folder": ("Import a folder of maps", "Bring a whole game, doors and all", "folder-download-outline"),
}


class WelcomePage(QWidget):
    """Shown with no project open: ways to start, and the recent projects."""

    recent_chosen = Signal(Path)

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.cards = {name: _card(*card, actions[name]) for name, card in _CARDS.items()}
        self.recents = named(QListWidget(), "recents")
        self.recents.setFixedSize(360, 320)
        self.recents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recents.setCursor(Qt.CursorShape.PointingHandCursor)
        self.recents.itemClicked.connect(self._choose)
        self.recents.itemActivated.connect(self._choose)
        self._empty = empty_note(self.recents, "The projects that you open will be listed here.")
        self._folders: list[Path] = []
        logo = QLabel(pixmap=QIcon(str(FOLDER / "icon.png")).pixmap(QSize(96, 96)))
        labels = column(
            None, label("Doorsmith", "title"), label("Make games of places joined by doors.", "dim"), None, spacing=2
        )
        start = column(label("Start", "section"), *self.cards.values(), None, spacing=10)
        recent = column(label("Recent projects", "section"), self.recents, None, spacing=10)
        self.tutorial = QPushButton(theme.icon("school-outline", theme.ACCENT), " Follow the tutorial")
        self.tutorial.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tutorial.clicked.connect(actions["tutorial"].trigger)
        page = column(
            None, row(logo, labels, None, self.tutorial, spacing=20), row(start, recent, spacing=48), None, spacing=24
        )
        content = named(QWidget(), "welcome")
        content.setLayout(row(None, page, None, margins=(24, 12, 24, 12)))
        # It scrolls, or its size would be the least that the window can have, even with a project open.
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(content)
        self.setLayout(column(scroll))
        self.toast = Toast(self)

    def show_recents(self, folders: list[Path]) -> None:
        self._folders = folders
        self.recents.clear()
        for folder in folders:
            item = QListWidgetItem(
                theme.icon("folder-outline", theme.ACCENT), f"{folder.name}   ·   {folder.parent}", self.recents
            )
            item.setToolTip(tooltip(str(folder)))
        self._empty.setVisible(not folders)

    def _choose(self, item: QListWidgetItem) -> None:
        if self.isVisible():  # a double click arrives after its first click has opened the project
            self.recent_chosen.emit(self._folders[self.recents.row(item)])


def _card(title: str, detail: str, icon: str, action: QAction) -> QPushButton:
    card = named(QPushButton(), "card")
    card.setAccessibleName(title)
    card.setCursor(Qt.CursorShape.PointingHandCursor)
    card.setFixedSize(370, 56)
    card.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    picture = QToolButton()  # a label would keep its colour when the theme changes
    picture.setIcon(theme.icon(icon, theme.ACCENT))
    picture.setIconSize(QSize(30, 30))
    picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    labels = column(None, label(title, "section"), label(detail, "dim"), None, spacing=2)
    card.setLayout(row(picture, labels, None, spacing=10, margins=(10, 0, 8, 0)))
    card.clicked.connect(action.trigger)
    return card
