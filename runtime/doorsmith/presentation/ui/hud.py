"""The HUD: bars, counters, rows of icons, text, the inventory, and the equipped items."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from doorsmith.core.texts import joined
from doorsmith.mechanics.inventory.equipment import filled as filled_slots
from doorsmith.mechanics.inventory.upgrades import capacity
from doorsmith.model.game.interface import Readout
from doorsmith.model.game.settings import GameModel
from doorsmith.model.logic.interpolation import format_value, interpolate, key_mark
from doorsmith.presentation.geometry import Rect, Size
from doorsmith.presentation.shapes import FillShape, ImageShape, Shape, TextShape, with_alpha
from doorsmith.presentation.ui.style import IconImage, Style

_MARGIN = 12
_GAP = 6
_ROW_GAP = 4
_TEXT_SIZE = 15
_ICON_SIZE = 32
_BAR_WIDTH, _BAR_HEIGHT = 150, 12
_KEY_SIZE, _KEY_TEXT_SIZE = 22, 12
_MAX_ICONS = 20
"""A longer row of icons is shown as a bar."""
_DEFAULT_READOUTS = (Readout.model_construct(kind="bar", when="max_health(player) > 0"),)


class _HudCell(NamedTuple):
    """One icon, bar or text in a row."""

    width: float
    shapes_in: Callable[[Rect], list[Shape]]
    height: float = _ICON_SIZE


class HudLayout:
    """Lays the HUD out in rows, stacked from the corners and edges of the screen.

    `evaluate` gives an expression's value, or None if it is faulty.
    """

    def __init__(self, style: Style, evaluate: Callable[[str], Any], smooth_icons: bool = False) -> None:
        self._style = style
        self._colours = style.on("hud")
        self._track = self._colours.empty if style.is_skin else with_alpha("#ffffff", 45)
        self._evaluate = evaluate
        self._smooth_icons = smooth_icons
        self._widest_text = 10_000.0

    def shapes(
        self,
        screen: Size,
        game: GameModel,
        inventory: Mapping[str, int],
        equipped: Mapping[str, str] | None = None,
        keep_off: Rect | None = None,
        top_only: bool = False,
    ) -> list[Shape]:
        """With no `equipped`, the slots hold what they do in a new game. Rows give way to `keep_off`."""
        self._widest_text = screen[0] - 2 * (_MARGIN + _GAP + self._style.padding("hud")) - 2
        rows_by_corner: dict[str, list[list[_HudCell]]] = {}
        for readout in _DEFAULT_READOUTS if game.hud.readouts is None else game.hud.readouts:
            if top_only and "top" not in readout.corner:
                continue
            if readout.when is None or self._evaluate(readout.when):
                rows_by_corner.setdefault(readout.corner, []).append(list(self._readout(readout)))
        if game.hud.inventory:
            rows_by_corner.setdefault("top left", []).extend(_wrap(self._items(game, inventory), screen[0] / 2))
        slots = filled_slots(game, inventory, {}) if equipped is None else equipped
        for slot in game.slots:
            if (item := slots.get(slot.action)) in game.items:
                rows_by_corner.setdefault("top right", []).append(list(self._slot(game, inventory, slot.action, item)))
        shapes: list[Shape] = []
        taken = [keep_off] if keep_off else []
        for corner in sorted(rows_by_corner, key=lambda each: ("left" not in each, "right" in each)):
            from_edge: float = _MARGIN
            for cells in filter(None, rows_by_corner[corner]):
                # On a narrow screen, a row gives way to those from the corners to its left.
                while other := _overlapped(rect := _row_rect(self._style, screen, corner, from_edge, cells), taken):
                    from_edge = (other.bottom if "top" in corner else screen[1] - other.y) + _ROW_GAP
                taken.append(rect)
                shapes += _row_shapes(self._style, rect, cells)
        return shapes

    def _readout(self, readout: Readout) -> Iterator[_HudCell]:
        icon = self._style.icon(readout.icon)
        if icon and readout.kind != "icons":
            yield self._icon(icon)
        if text := interpolate(readout.text, self._evaluate, "hud"):
            yield self._text(text)
        if readout.kind == "counter":
            yield self._text(format_value(self._evaluate(readout.value)), bold=True)
        elif readout.kind != "text":
            value, maximum = (_finite_number(self._evaluate(each)) for each in (readout.value, readout.most))
            if readout.kind == "icons" and icon and maximum <= _MAX_ICONS:
                yield from (self._icon(icon, value - index, tight=True) for index in range(math.ceil(maximum)))
            else:
                yield _bar(value / maximum if maximum > 0 else 0, readout.color, self._track)

    def _items(self, game: GameModel, inventory: Mapping[str, int]) -> Iterator[list[_HudCell]]:
        """The cells of each item held: declared items in their order, then the rest by name."""
        for name in [*game.items, *sorted(inventory.keys() - game.items.keys())]:
            item = game.items.get(name)
            count = inventory.get(name, 0)
            if count > 0 and (item is None or item.listed):
                if icon := self._style.icon(item.icon if item else None):
                    yield [self._icon(icon, tight=True), *([self._text(str(count), bold=True)] if count > 1 else [])]
                else:
                    title = interpolate(game.item_title(name), self._evaluate, "item")
                    yield [self._text(joined([title, count], " × ") if count > 1 else title)]

    def _slot(self, game: GameModel, inventory: Mapping[str, int], action: str, name: str) -> Iterator[_HudCell]:
        """Its key, its item, and how much ammunition is left. An item that has too little is faint."""
        item = game.items[name]
        ammo, cost = (item.use.ammo, item.use.cost) if item.use else (None, 0)
        left = inventory.get(ammo or "", 0)
        yield self._key(action)
        if icon := self._style.icon(item.icon):
            yield self._icon(icon, not ammo or left >= cost)
        else:
            yield self._text(interpolate(game.item_title(name), self._evaluate, "item"))
        if ammo:
            most = capacity(game, inventory, ammo)
            yield self._text(str(left) if most is None else f"{left}/{most}", bold=True)

    def _key(self, action: str) -> _HudCell:
        text = key_mark(action)
        width = max(_KEY_SIZE, math.ceil(self._style.text_size(text, _KEY_TEXT_SIZE, bold=True)[0]) + 10)

        def shapes_in(cell: Rect) -> list[Shape]:
            cap = Rect.around(cell.centre, width, _KEY_SIZE)
            return [
                FillShape(cap, self._track),
                TextShape(cap, text, _KEY_TEXT_SIZE, self._colours.text, "centre", True),
            ]

        return _HudCell(width, shapes_in)

    def _text(self, text: str, bold: bool = False) -> _HudCell:
        width, height = self._style.text_size(text, _TEXT_SIZE, self._widest_text, bold)
        return _HudCell(
            math.ceil(width) + 2,
            lambda rect: [TextShape(rect, text, _TEXT_SIZE, self._colours.text, "left", bold)],
            height,
        )

    def _icon(self, icon: IconImage, filled: float = 1, tight: bool = False) -> _HudCell:
        """The part beyond `filled` is faint, as for a lost heart. A `tight` icon has no gap after it."""
        scale = self._style.icon_scale(max(icon.source.width, icon.source.height), _ICON_SIZE)
        width, height = icon.source.width * scale, icon.source.height * scale

        def shapes_in(cell: Rect) -> list[Shape]:
            rect = Rect.around(cell.centre, width, height)
            return [
                ImageShape(rect, *icon, self._smooth_icons, opacity=0.25),
                ImageShape(rect, *icon, self._smooth_icons, clip=Rect(rect.x, rect.y, width * _clamp(filled), height)),
            ]

        return _HudCell(width - _GAP if tight else width, shapes_in)


def _bar(filled: float, colour: str, empty: str) -> _HudCell:
    def shapes_in(cell: Rect) -> list[Shape]:
        track = Rect.around(cell.centre, _BAR_WIDTH, _BAR_HEIGHT)
        level = track._replace(width=_BAR_WIDTH * _clamp(filled))
        return [FillShape(track, empty), FillShape(level, colour)]

    return _HudCell(_BAR_WIDTH, shapes_in)


def _row_rect(style: Style, screen: Size, corner: str, from_edge: float, cells: Sequence[_HudCell]) -> Rect:
    padding = style.padding("hud")
    width = _width(cells) + _GAP + 2 * padding
    height = max(_ICON_SIZE, *(cell.height for cell in cells)) + 2 * padding
    across = 0 if "left" in corner else 1 if "right" in corner else 0.5
    top = from_edge if "top" in corner else screen[1] - height - from_edge
    return Rect(round(_MARGIN + (screen[0] - 2 * _MARGIN - width) * across), top, width, height)


def _overlapped(row: Rect, others: Iterable[Rect]) -> Rect | None:
    beside = (each for each in others if row.x < each.right and each.x < row.right)
    return next((each for each in beside if row.y < each.bottom and each.y < row.bottom), None)


def _row_shapes(style: Style, row: Rect, cells: Sequence[_HudCell]) -> Iterator[Shape]:
    yield from style.box(row, "hud")
    x = row.x + _GAP + style.padding("hud")
    for cell in cells:
        yield from cell.shapes_in(Rect(x, row.y, cell.width, row.height))
        x += cell.width + _GAP


def _wrap(items: Iterable[list[_HudCell]], max_width: float) -> list[list[_HudCell]]:
    """Into rows, keeping each item's cells together."""
    rows: list[list[_HudCell]] = [[]]
    for cells in items:
        if rows[-1] and _width([*rows[-1], *cells]) > max_width:
            rows.append([])
        rows[-1] += cells
    return rows


def _width(cells: Iterable[_HudCell]) -> float:
    return sum(cell.width + _GAP for cell in cells)


def _clamp(fraction: float) -> float:
    return min(1, max(0, fraction))


def _finite_number(value: object) -> float:
    """0 for NaN, and for what is no number."""
    return float(max(-1e9, min(value, 1e9))) if isinstance(value, int | float) and value == value else 0.0
