"""The preview in the Terrains tab."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from doorsmith.model.map.terrain_set import PatternRule, TerrainSet
from doorsmith.model.map.terrain_values import PaintedTerrain, ValueGrid
from doorsmith.model.map.tiles import FLIPS, MAX_INDEX, ROW_SHIFT, Tile
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.terrain import autotile
from doorsmith_editor.ui.rendering.outlines import outline_all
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
        art_cache = self._session.art_cache
        own = []
        values = ValueGrid(self._filled.astype(np.uint16), [self._value or ""])
        options = tuple(group.name for art in terrain.art for group in art.groups)
        painted = PaintedTerrain(id=terrain.id, options=options)
        side = self._session.project.game.model.tile_size
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            value = terrain.value(self._value)
            for y, x in np.argwhere(self._filled).tolist() if value else ():
                painter.fillRect(
                    x * _CELL, y * _CELL, _CELL, _CELL, theme.translucent(value.colour if value else "", 90)
                )
            for art in terrain.art:
                cell = art.grid or terrain.grid or (side, side)
                rules = art.rules
                scale = _CELL / max(cell)
                left, top = (art.offset[i] - art.corners * cell[i] // 2 for i in (0, 1))
                for drawn in reversed(
                    autotile.apply_rules(terrain, art, painted, values, CellRect(0, 0, _SIDE, _SIDE), cell)
                ):
                    code = int(drawn.codes[0])
                    picture = art_cache.tile_image(
                        Tile(art.tileset, code & MAX_INDEX, code >> ROW_SHIFT & MAX_INDEX, code & FLIPS)
                    )
                    painter.setOpacity(rules[drawn.rule].opacity * art.opacity)
                    for x, y in zip((drawn.xs + left).tolist(), (drawn.ys + top + cell[1]).tolist(), strict=True):
                        box = QRectF(*(scale * n for n in (x, y - picture.height(), picture.width(), picture.height())))
                        painter.drawImage(box, picture)
                        own += [box] if rules[drawn.rule] is self._rule else []
            painter.setOpacity(1)
            outline_all(painter, own, theme.PLACE)
