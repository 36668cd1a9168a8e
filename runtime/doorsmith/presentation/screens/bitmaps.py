"""Drawing a small bitmap as a few rectangles."""

from functools import lru_cache


@lru_cache(2048)
def covering_rects(rows: tuple[int, ...]) -> tuple[tuple[int, int, int, int], ...]:
    """The x, y, width and height of rectangles that cover the bits set. A row's lowest bit is its leftmost cell.

    Each reaches as far up and down as it can, so they overlap, and no seam shows between them when they are scaled.
    """
    left_over = list(rows)
    rects = []
    for y, row in enumerate(rows):
        while left_over[y]:
            x = (left_over[y] & -left_over[y]).bit_length() - 1
            while x and row >> x - 1 & 1:
                x -= 1
            width = (~(row >> x) & (row >> x) + 1).bit_length() - 1
            run = (1 << width) - 1 << x
            top, bottom = y, y + 1
            while top and rows[top - 1] & run == run:
                top -= 1
            while bottom < len(rows) and rows[bottom] & run == run:
                bottom += 1
            for covered in range(y, bottom):
                left_over[covered] &= ~run
            rects.append((x, top, width, bottom - top))
    return tuple(rects)
