"""Rectangle queries over many items."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import QRectF

T = TypeVar("T")


class SpatialIndex(Generic[T]):
    """Finds the items whose bounds intersect a rectangle, with one vectorised test."""

    def __init__(
        self, things: Sequence[T], bounds: Sequence[tuple[float, float, float, float]], margin: float = 0
    ) -> None:
        self._things = things
        self._sides = (np.array(bounds, np.float64).reshape(-1, 4) + np.array([-1, -1, 1, 1]) * margin).T.copy()

    def within(self, part: QRectF) -> list[T]:
        left, top, right, bottom = self._sides
        found = (left <= part.right()) & (right >= part.left()) & (top <= part.bottom()) & (bottom >= part.top())
        return [self._things[index] for index in np.flatnonzero(found).tolist()]


def united(boxes: Iterable[QRectF]) -> QRectF:
    """The bounding rectangle of some rectangles."""
    whole = QRectF()
    for box in boxes:
        whole |= box
    return whole
