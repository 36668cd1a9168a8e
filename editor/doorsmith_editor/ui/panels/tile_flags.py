"""The solid, platform and ladder flags in the Tiles panel."""

from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QCheckBox, QWidget

from doorsmith.model.map.tiles import Tile
from doorsmith.model.map.tileset import TileInfo
from doorsmith.model.schema.descriptions import field_description
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.forms.model_editor import with_value
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import named, row, tooltip

_COLOURS = {"solid": "ACCENT", "platform": "PLACE", "ladder": "GOOD"}


def draw_flags(painter: QPainter, box: QRect, info: TileInfo) -> None:
    """Draw a dot in a tile's corner for each flag, in the colour of its check box. Shapes count as flags."""
    kinds = {shape.kind for shape in info.shapes}
    for index, flag in enumerate(flag for flag in _COLOURS if getattr(info, flag) or flag in kinds):
        pip = QRect(box.left() + 1 + index * 5, box.bottom() - 6, 6, 6)
        painter.fillRect(pip, QColor(theme.over_art(theme.LINE)))
        painter.fillRect(pip.adjusted(1, 1, -1, -1), QColor(theme.over_art(getattr(theme, _COLOURS[flag]))))


class TileFlagBoxes(QWidget):
    """A check box for each flag, which sets it on the chosen tiles."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._boxes = {flag: named(QCheckBox(flag.capitalize()), f"tile {flag}") for flag in _COLOURS}
        for flag, box in self._boxes.items():
            box.setToolTip(tooltip(f"For the chosen tiles. {field_description(TileInfo, flag)}"))
            box.setProperty("colour", _COLOURS[flag].lower())
            box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            box.clicked.connect(partial(self._toggle, flag))
        self.setLayout(row(*self._boxes.values(), None, spacing=6, margins=(0, 5, 0, 6)))
        toolbox.changed.connect(self._refresh)
        session.models_edited.connect(self._refresh)
        self._refresh()

    def _chosen(self) -> dict[Tile, TileInfo]:
        tilesets = self._session.project.tilesets_by_id()
        stamp = self._toolbox.state.stamp or ()
        tiles = {tile for line in stamp for tile in line if tile and tile.tileset in tilesets}
        return {tile: tilesets[tile.tileset].info(tile.column, tile.row) or TileInfo() for tile in sorted(tiles)}

    def _refresh(self) -> None:
        chosen = self._chosen().values()
        for flag, box in self._boxes.items():
            box.setEnabled(bool(chosen))
            box.setChecked(bool(chosen) and all(getattr(info, flag) for info in chosen))

    def _toggle(self, flag: str, *_: object) -> None:
        session = self._session
        chosen = self._chosen()
        on = self._boxes[flag].isChecked()
        label = f"Mark tiles as {'' if on else 'not '}{flag}"
        with session.attempt(), session.document.history.step(label):
            for source in session.project.tilesets.values():
                tiles = dict(source.model.tiles)
                for tile, info in chosen.items():
                    if tile.tileset == source.model.id:
                        tiles[key := f"{tile.column},{tile.row}"] = with_value(info, flag, on)
                        if not tiles[key].model_fields_set:
                            del tiles[key]
                if tiles != source.model.tiles:
                    session.document.set_model(source, with_value(source.model, "tiles", tiles), label)
