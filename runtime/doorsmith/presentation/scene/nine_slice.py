"""Filling a box of any size from a picture cut in nine."""

from functools import lru_cache

from doorsmith.presentation.geometry import PixelRect, Size
from doorsmith.presentation.shapes import Patch

_MAX_REPEATS = 48
"""Along one side. A narrower middle stretches, which for a pixel or two looks the same."""

_Span = tuple[int, int, int, int]
"""A start and a length in the image, and then in the box."""


@lru_cache(maxsize=256)
def nine_slice(source: PixelRect, slices: tuple[int, int, int, int], size: Size, tiled: bool) -> tuple[Patch, ...]:
    left, top, right, bottom = slices
    columns = _spans(source.x, source.width, left, right, size[0], tiled)
    rows = _spans(source.y, source.height, top, bottom, size[1], tiled)
    return tuple(
        (x, y, width, height, to_x, to_y, to_width, to_height)
        for y, height, to_y, to_height in rows
        for x, width, to_x, to_width in columns
    )


def _spans(start: int, length: int, first: int, last: int, wanted: int, tiled: bool) -> list[_Span]:
    """A box too small for its corners shows their outer parts."""
    first = min(first, length - 1)
    last = min(last, length - 1 - first)
    middle = length - first - last
    head = first if first + last <= wanted else wanted * first // (first + last)
    tail = min(last, wanted - head)
    gap = wanted - head - tail
    spans = [(start, head, 0, head), (start + length - tail, tail, wanted - tail, tail)]
    if tiled and (middle > 2 or gap <= middle * _MAX_REPEATS):
        repeats = ((at, min(middle, gap - at)) for at in range(0, gap, middle))
        spans += [(start + first, part, head + at, part) for at, part in repeats]
    else:
        spans.append((start + first, middle, head, gap))
    return [span for span in spans if span[3] > 0]
