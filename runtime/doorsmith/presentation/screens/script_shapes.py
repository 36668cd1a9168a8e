"""Laying out what scripts have drawn, in the game's skin."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from doorsmith.helpers.list_box import click_id
from doorsmith.presentation.geometry import PixelRect, Point, Rect
from doorsmith.presentation.shapes import Alignment, FillShape, ImageShape, Shape, with_alpha
from doorsmith.presentation.ui.menu_rows import ROW_HEIGHT, SCROLL_ARROW_HEIGHT, lay_out_rows
from doorsmith.presentation.ui.style import BoxRole, Style
from doorsmith.scenes.canvas import Drawn, DrawnBox, DrawnFill, DrawnImage, DrawnList, DrawnText
from doorsmith.screens.panel import Panel, PanelEntry

_PIXEL = 2
_ANCHORS = {"left": 0, "centre": 0.5, "right": 1}


class ListTarget(NamedTuple):
    """A part of a script's list, and what the run is sent when it is clicked or pointed at."""

    rect: Rect
    click: str
    point: str | None


class ScriptShapes:
    """It remembers how far each list is scrolled, and where it put their rows."""

    def __init__(self) -> None:
        self.targets: list[ListTarget] = []
        self._lists: dict[str, tuple[range, int]] = {}
        """By name: the rows in view, and the number of all. The last that was drawn comes last."""

    def lay_out(self, style: Style, drawing: Sequence[Drawn]) -> list[Shape]:
        """It adds to `targets`."""
        shapes: list[Shape] = []
        boxes: list[DrawnBox] = []
        for what, texts in drawing:
            match what:
                case DrawnBox():
                    boxes.append(what)
                    shapes += style.box(Rect(what.x, what.y, what.width, what.height), what.kind)
                case DrawnFill():
                    colour = with_alpha(_colour(style, what, boxes), round(what.opacity * 255))
                    shapes.append(FillShape(Rect(what.x, what.y, what.width, what.height), colour))
                case DrawnText():
                    shapes += _text(style, what, texts[0], boxes)
                case DrawnImage():
                    shapes += _image(style, what)
                case DrawnList():
                    shapes += self._list(style, what, texts)
        return shapes

    def scrolled(self, rows: int) -> str | None:
        """What to send the run, to scroll the list that was drawn last."""
        if not (self.targets and rows):
            return None
        name, (shown, count) = next(reversed(self._lists.items()))
        target = max(0, min(count - 1, (shown[-1] if rows > 0 else shown[0]) + rows))
        return click_id(name, target, picks=False) if len(shown) < count else None

    def _list(self, style: Style, what: DrawnList, texts: Sequence[str]) -> list[Shape]:
        if not texts:
            return []
        entries = [
            PanelEntry(text, lambda: None, enabled=index not in what.disabled) for index, text in enumerate(texts)
        ]
        panel = Panel("list", "", "", entries)
        panel.selected = min(what.selected, len(texts) - 1)
        # With the arrows it would otherwise be as high as all its rows, and so not scroll.
        scrolls = len(texts) * ROW_HEIGHT > what.rows * ROW_HEIGHT + 2 * SCROLL_ARROW_HEIGHT
        height = what.rows * ROW_HEIGHT + 2 * SCROLL_ARROW_HEIGHT if scrolls else len(texts) * ROW_HEIGHT
        padding = style.padding()
        box = Rect(what.x + padding, what.y + padding, max(0, what.width - 2 * padding), height)
        layout = lay_out_rows(style, box, panel, self._lists.pop(what.name, (range(0), 0))[0].start)
        self._lists[what.name] = layout.shown, len(texts)
        for area in layout.areas:
            index = max(0, min(area.selects, len(texts) - 1))
            self.targets.append(ListTarget(area.rect, click_id(what.name, index, picks=False), None))
        for index in layout.shown:
            ids = click_id(what.name, index, picks=True), click_id(what.name, index, picks=False)
            self.targets.append(ListTarget(layout.entries[index], *ids))
        return layout.shapes


def _under(point: Point, boxes: Sequence[DrawnBox]) -> BoxRole | Literal["scene"]:
    under = (box.kind for box in reversed(boxes) if Rect(box.x, box.y, box.width, box.height).contains(point))
    return next(under, "scene")


def _colour(style: Style, what: DrawnFill | DrawnText, boxes: Sequence[DrawnBox]) -> str:
    return what.color or str(getattr(style.on(_under((what.x, what.y), boxes)), what.skin_colour))


def _text(style: Style, what: DrawnText, text: str, boxes: Sequence[DrawnBox]) -> list[Shape]:
    width, height = style.measure(text, what.size, what.width or 10_000)
    width = what.width or math.ceil(width) + 2
    rect = Rect(what.x - width * _ANCHORS[what.align], what.y, width, math.ceil(height) + 1)
    alignments: dict[str, Alignment] = {"left": "top left", "centre": "centre", "right": "bottom right"}
    shape = style.text(rect, text, what.size, alignments[what.align], _colour(style, what, boxes))
    if _under((what.x, what.y), boxes) != "scene":
        return [shape]
    shadow = shape._replace(rect=rect._replace(x=rect.x + _PIXEL, y=rect.y + _PIXEL), colour=style.on("scene").shadow)
    return [shadow, shape]


def _image(style: Style, what: DrawnImage) -> list[Shape]:
    whole = PixelRect(0, 0, *(style.image_size(what.image) or (0, 0)))
    source = PixelRect(*what.rect).intersection(whole) if what.rect else whole
    if source.is_empty:
        return []
    scale = what.width / source.width if what.width is not None else _PIXEL
    scale = what.height / source.height if what.width is None and what.height is not None else scale
    rect = Rect(what.x, what.y, source.width * scale, source.height * scale if what.height is None else what.height)
    return [ImageShape(rect, what.image, source, scale < 1, what.opacity)]
