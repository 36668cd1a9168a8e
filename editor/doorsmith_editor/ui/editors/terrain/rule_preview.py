"""The preview in the Terrains tab."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from doorsmith.model.map.terrain_set import PatternRule, TerrainSet
from doorsmith_editor.ui.rendering.outlines import outline_all
from doorsmith_editor.ui.rendering.terrain_pictures import draw_patch, patch_tiles
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme

_SHAPE = ("", " ####", " #######", " #######", "  ##  ##", "  #####", "  ####", "", "")
_SIDE = 9
_CELL = 16


class RulePreview(QWidget):
    """A small grid that can be painted on, and shows the tiles that a terrain's rules draw."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._terrain: TerrainSet | None = None
        self._rule: PatternRule | None = None
        self._value: str | None = None
        self._filled = np.array([[letter == "#" for letter in row.ljust(_SIDE)] for row in _SHAPE])
        self.setFixedSize(_SIDE * _CELL, _SIDE * _CELL)
        self.setToolTip(
            "A sample. Paint on it to try the rules; the right button erases. Frames mark this rule's tiles"
        )

    def show_terrain(self, terrain: TerrainSet, value: str | None, rule: PatternRule | None) -> None:
        self._terrain = terrain
        self._value = value
        self._rule = rule
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.rect().contains(point := event.position().toPoint()):
            self._filled[point.y() // _CELL, point.x() // _CELL] = not event.buttons() & Qt.MouseButton.RightButton
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (terrain := self._terrain) is None:
            return
        side = self._session.project.game.model.tile_size
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            value = terrain.value(self._value)
            for y, x in np.argwhere(self._filled).tolist() if value else ():
                painter.fillRect(
                    x * _CELL, y * _CELL, _CELL, _CELL, theme.translucent(value.colour if value else "", 90)
                )
            tiles = list(patch_tiles(self._session.art_cache, terrain, self._value, self._filled, side, _CELL))
            draw_patch(painter, tiles)
            outline_all(painter, [tile.box for tile in tiles if tile.rule is self._rule], theme.PLACE)
