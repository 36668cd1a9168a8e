"""Placing the canvas's labels so that they cover neither each other nor what they are near. In the widget's pixels."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import DIRECTIONS, FACINGS, Facing
from doorsmith_editor.ui.rendering.text import draw_tag, tag_size

_MOST_SPREAD = 60
"""With more tags than this in view, moving them about does not help."""
_GAP = 2
_FURTHER = 20
_TAG_WEIGHT = 4
"""Covering another tag is this many times as bad as covering an entity."""


class Tag(NamedTuple):
    """A label for something."""

    text: str
    colour: str
    beside: QRectF
    side: Facing = "south"
    """Where it goes if there is room."""
    leads_to: tuple[SceneSource, str] | None = None
    """The entity that a double-click on it shows."""


PlacedTag = tuple[Tag, QRectF]


class TagLayer:
    """Draws a canvas's tags, and keeps their places while nothing moves, as during a stroke."""

    def __init__(self) -> None:
        self.placed: list[PlacedTag] = []
        self._placed_for: object = None

    def draw(self, painter: QPainter, tags: list[Tag], obstacles: list[QRectF], viewport: QRectF) -> None:
        if (inputs := (tags, obstacles, viewport)) != self._placed_for:
            self._placed_for = inputs
            self.placed = _place(painter, *inputs)
        for tag, box in self.placed:
            draw_tag(painter, box.center(), tag.text, tag.colour)


def _place(painter: QPainter, tags: Sequence[Tag], obstacles: Sequence[QRectF], viewport: QRectF) -> list[PlacedTag]:
    """Each goes in the first free spot around its owner, or else where it covers least."""
    taken = np.zeros((len(obstacles) + len(tags), 5))
    for index, box in enumerate(obstacles):
        taken[index] = box.left(), box.top(), box.right(), box.bottom(), 1
    placed = []
    for index, tag in enumerate(tags, len(obstacles)):
        width, height = tag_size(painter, tag.text).toTuple()
        corners = _corners(tag, width, height)
        if viewport.intersects(tag.beside):
            most = (viewport.right() - width - _GAP, viewport.bottom() - height - _GAP)
            corners = np.maximum(np.minimum(corners, most), (viewport.left() + _GAP, viewport.top() + _GAP))
        best = 0
        if len(tags) <= _MOST_SPREAD:
            near = corners[:, None]
            overlaps = np.minimum(near + np.array((width, height)), taken[:index, 2:4]) - np.maximum(
                near, taken[:index, :2]
            )
            best = int((np.maximum(overlaps, 0).prod(axis=2) @ taken[:index, 4]).argmin())
        left, top = corners[best].tolist()
        box = QRectF(left, top, width, height)
        taken[index] = box.left() - 1, box.top() - 1, box.right() + 1, box.bottom() + 1, _TAG_WEIGHT
        placed.append((tag, box))
    return placed


def square_around(centre: QPointF, side: float) -> QRectF:
    return QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)


def _corners(tag: Tag, width: float, height: float) -> np.typing.NDArray[np.float64]:
    """The top left of each spot, the best first: near its own side, and then near each other side."""
    x, y = tag.beside.center().x() - width / 2, tag.beside.center().y() - height / 2
    across, down = (tag.beside.width() + width) / 2 + _GAP, (tag.beside.height() + height) / 2 + _GAP
    spots = []
    for side in (tag.side, *(each for each in FACINGS if each != tag.side)):
        dx, dy = DIRECTIONS[side]
        rows = (0, dy, 2 * dy) if dy else (0, -1, 1)
        for row, further in product(rows, (0, _FURTHER)):
            spots.append((x + dx * (across + further), y + dy * (down + further) + row * (height + _GAP)))
    return np.array(spots)
