"""The part of the import dialog in which each tile of the collision layers is given a meaning."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QWidget

from doorsmith_editor.exchange.importers.common.source import ImportOffer, MarkerTile, Meaning
from doorsmith_editor.ui.widgets.basic import column, label, named, row, tooltip

_TITLES: dict[Meaning, str] = {
    "block": "Block",
    "shape": "As drawn",
    "one-way": "One-way",
    "slope-up": "Slope up",
    "slope-down": "Slope down",
    "ladder": "Ladder",
    "hazard": "Hazard",
    "water": "Water",
    "none": "Nothing",
}
_PICTURE_SIDE = 32
_CELL = QSize(104, 62)
_CELLS_ACROSS = 8


class MarkerTiles(QWidget):
    """Shows the tiles, each with its meaning. It hides itself while there are none."""

    def __init__(self, offer: ImportOffer, parent: QWidget) -> None:
        super().__init__(parent)
        self._offer = offer
        self._tiles: list[MarkerTile] = []
        self.meanings: dict[str, Meaning] = {}
        """Those that the user has chosen, now or in an earlier import."""
        self._list = named(QListWidget(), "Marker tiles")
        self._list.setViewMode(QListWidget.ViewMode.IconMode)
        self._list.setMovement(QListWidget.Movement.Static)
        self._list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self._list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._list.setIconSize(QSize(_PICTURE_SIDE, _PICTURE_SIDE))
        self._list.setGridSize(_CELL)
        self._list.itemSelectionChanged.connect(self._show_selection)
        self._meaning = named(QComboBox(placeholderText="Several"), "Selected tiles are")
        self._meaning.addItems(list(_TITLES.values()))
        self._meaning.activated.connect(self._choose)
        heading = row(label("What each collision tile is", "heading"), None, label("Selected tiles are"), self._meaning)
        heading.setSpacing(8)
        self.setLayout(column(heading, self._list, spacing=6))

    def show_tiles(self, choices: Mapping[str, bool], meanings: Mapping[str, Meaning] | None = None) -> None:
        """List the tiles of the layers that `choices` ticks. Without `meanings`, those chosen so far stay."""
        self.meanings = dict(self.meanings if meanings is None else meanings)
        self._list.clear()
        self._tiles = list(self._offer.markers(choices))
        for tile in self._tiles:
            item = QListWidgetItem(_icon(tile), _TITLES[self._meaning_of(tile)], self._list)
            item.setToolTip(tooltip(tile.key))
            item.setSizeHint(_CELL - QSize(4, 4))
        self._list.setCurrentRow(0)
        self._list.setFixedHeight(_CELL.height() * (2 if len(self._tiles) > _CELLS_ACROSS else 1) + 12)
        self.setVisible(bool(self._tiles))

    def _meaning_of(self, tile: MarkerTile) -> Meaning:
        return self.meanings.get(tile.key, tile.meaning)

    def _show_selection(self) -> None:
        titles = {item.text() for item in self._list.selectedItems()}
        self._meaning.setEnabled(bool(titles))
        self._meaning.setPlaceholderText("Several" if titles else "Select a tile")
        self._meaning.setCurrentIndex(self._meaning.findText(titles.pop()) if len(titles) == 1 else -1)

    def _choose(self, index: int) -> None:
        meaning = list(_TITLES)[index]
        for item in self._list.selectedItems():
            self.meanings[self._tiles[self._list.row(item)].key] = meaning
            item.setText(_TITLES[meaning])


def _icon(tile: MarkerTile) -> QIcon:
    """On a grey square, since markers are often translucent or mostly clear."""
    picture = QImage(tile.picture.tobytes(), *tile.picture.size, QImage.Format.Format_RGBA8888)
    side = 2 * _PICTURE_SIDE
    picture = picture.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio)
    square = QPixmap(side, side)
    square.fill(QColor("#5a5f6b"))
    with QPainter(square) as painter:
        painter.drawImage(0, side - picture.height(), picture)
    icon = QIcon(square)
    icon.addPixmap(square, QIcon.Mode.Selected)  # or Qt would tint it
    return icon
