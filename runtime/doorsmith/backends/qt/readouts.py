"""Drawing the HUD: bars, counters, rows of icons, text, and the inventory."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from doorsmith.backends.qt.images import ImageCache
from doorsmith.backends.qt.lettering import FLUSH_LEFT, draw_plate, measure, write
from doorsmith.model.game.declarations import Icon
from doorsmith.model.game.interface import Readout
from doorsmith.model.game.settings import GameModel
from doorsmith.model.logic.interpolation import format_value, interpolate

_MARGIN, _HEIGHT, _ICON, _BAR, _GAP, _SIZE = 12, 36, 32, 150, 6, 15
_MOST_ICONS = 20
_HEALTH_BAR = Readout.model_construct(kind="bar", when="max_health(player) > 0")


class _Piece(NamedTuple):
    width: float
    draw: Callable[[QRectF], None]


class Readouts:
    """`value_of` gives an expression's value, or None if it is faulty."""

    def __init__(self, painter: QPainter, images: ImageCache, value_of: Callable[[str], Any]) -> None:
        self._painter, self._images, self._value_of = painter, images, value_of

    def draw(self, area: QRect, game: GameModel, inventory: Mapping[str, int]) -> None:
        corners: dict[str, list[list[_Piece]]] = {}
        for readout in (_HEALTH_BAR,) if game.hud.readouts is None else game.hud.readouts:
            if readout.when is None or self._value_of(readout.when):
                corners.setdefault(readout.corner, []).append(list(self._pieces(readout)))
        if game.hud.inventory:
            corners.setdefault("top left", []).extend(_wrapped(self._items(game, inventory), area.width() / 2))
        for corner, rows in corners.items():
            for index, pieces in enumerate(filter(None, rows)):
                self._draw_row(area, corner, index, pieces)

    def _pieces(self, readout: Readout) -> Iterator[_Piece]:
        icon, text = self._picture(readout.icon), interpolate(readout.text, self._value_of)
        if icon and readout.kind != "icons":
            yield self._icon(icon)
        if text:
            yield self._words(text)
        if readout.kind == "counter":
            yield self._words(format_value(self._value_of(readout.value)), bold=True)
        elif readout.kind != "text":
            value, most = (_number(self._value_of(each)) for each in (readout.value, readout.most))
            if readout.kind == "icons" and icon and most <= _MOST_ICONS:
                yield from (self._icon(icon, value - index, -_GAP) for index in range(math.ceil(most)))
            else:
                yield self._bar(min(1, max(0, value / most)) if most > 0 else 0, readout.color)

    def _items(self, game: GameModel, inventory: Mapping[str, int]) -> Iterator[list[_Piece]]:
        for name in [*game.items, *sorted(inventory.keys() - game.items.keys())]:
            item, count = game.items.get(name), inventory.get(name, 0)
            if count > 0 and (item is None or item.listed):
                if icon := self._picture(item.icon if item else None):
                    yield [self._icon(icon, closer=-_GAP), *([self._words(str(count), True)] if count > 1 else [])]
                else:
                    title = interpolate(game.item_title(name), self._value_of)
                    yield [self._words(title + (f" × {count}" if count > 1 else ""))]

    def _draw_row(self, area: QRect, corner: str, index: int, pieces: Sequence[_Piece]) -> None:
        width = sum(piece.width + _GAP for piece in pieces) + _GAP + 4
        across = 0 if "left" in corner else 1 if "right" in corner else 0.5
        down = _MARGIN + index * (_HEIGHT + 4)
        top = down if "top" in corner else area.height() - _HEIGHT - down
        left = round(_MARGIN + (area.width() - 2 * _MARGIN - width) * across)
        draw_plate(self._painter, QRectF(left, top, width, _HEIGHT), 170)
        x = left + _GAP + 2.0
        for piece in pieces:
            piece.draw(QRectF(x, top, piece.width, _HEIGHT))
            x += piece.width + _GAP

    def _words(self, text: str, bold: bool = False) -> _Piece:
        width = math.ceil(measure(self._painter, text, _SIZE, bold=bold).width()) + 2
        return _Piece(width, lambda box: write(self._painter, box, text, _SIZE, flags=FLUSH_LEFT, bold=bold))

    def _icon(self, picture: QImage, share: float = 1, closer: int = 0) -> _Piece:
        """The part beyond `share` is drawn faint, as for a heart that is lost."""
        size = picture.size().toSizeF() * (_ICON / max(picture.width(), picture.height()))

        def draw(box: QRectF) -> None:
            painter, spot = self._painter, QRectF(QPointF(), size)
            spot.moveCenter(box.center())
            painter.save()
            painter.setOpacity(0.25)
            painter.drawImage(spot, picture)
            painter.setOpacity(1)
            painter.setClipRect(QRectF(spot.x(), spot.y(), spot.width() * min(1, max(0, share)), spot.height()))
            painter.drawImage(spot, picture)
            painter.restore()

        return _Piece(size.width() + closer, draw)

    def _bar(self, share: float, colour: str) -> _Piece:
        def draw(box: QRectF) -> None:
            track = QRectF(box.x(), box.center().y() - 6, _BAR, 12)
            self._painter.fillRect(track, QColor(255, 255, 255, 45))
            self._painter.fillRect(QRectF(track.x(), track.y(), _BAR * share, 12), QColor(colour))

        return _Piece(_BAR, draw)

    def _picture(self, icon: Icon | None) -> QImage | None:
        sheet = self._images.get(icon.image) if icon and icon.image else None
        if sheet is None or icon is None or icon.rect is None:
            return sheet
        cut = QRect(*icon.rect).intersected(sheet.rect())
        return None if cut.isEmpty() else sheet.copy(cut)


def _wrapped(items: Iterator[list[_Piece]], widest: float) -> list[list[_Piece]]:
    rows: list[list[_Piece]] = [[]]
    for pieces in items:
        if rows[-1] and sum(piece.width + _GAP for piece in (*rows[-1], *pieces)) > widest:
            rows.append([])
        rows[-1] += pieces
    return rows


def _number(value: object) -> float:
    return float(max(-1e9, min(value, 1e9))) if isinstance(value, int | float) and value == value else 0.0
