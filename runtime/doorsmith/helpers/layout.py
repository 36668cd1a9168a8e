"""Placing a menu's items."""

from collections.abc import Iterable
from typing import Literal


def layout_list(
    sizes: Iterable[tuple[float, float]],
    direction: Literal["row", "column"] = "column",
    *,
    gap: float = 0.0,
    origin: tuple[float, float] = (0.0, 0.0),
) -> list[tuple[float, float]]:
    """The top left corner for each (width, height), going right or down from `origin` with `gap` between.

    Raises `ValueError` for another direction or a negative size.
    """
    if direction not in ("row", "column"):
        raise ValueError(f"direction must be 'row' or 'column', not {direction!r}")
    x, y = origin
    corners = []
    for width, height in sizes:
        if not (width >= 0 and height >= 0):
            raise ValueError(f"a size must be 0 or more each way, not {width} by {height}")
        corners.append((x, y))
        if direction == "row":
            x += width + gap
        else:
            y += height + gap
    return corners
