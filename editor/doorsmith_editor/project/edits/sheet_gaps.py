"""Guessing the margin and the spacing of a sheet of tiles."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_MOST = 8


def guess_gaps(image: bytes, side: int) -> tuple[int, int]:
    """The margin and the spacing, in pixels, of square tiles. Both are 0 unless the picture shows otherwise.

    The gaps must fit the image's size, and either be all of one colour or repeat the edges of the tiles.
    """
    try:
        with Image.open(io.BytesIO(image)) as opened:
            tried = [(margin, spacing) for margin in range(_MOST + 1) for spacing in range(_MOST + 1)]
            fitting = [gaps for gaps in tried if any(gaps) and all(_fits(n, side, *gaps) for n in opened.size)]
            if not fitting:
                return 0, 0
            colours = np.asarray(opened.convert("RGBA"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return 0, 0  # the checks report a damaged image
    pixels = np.where(colours[..., 3] > 0, colours.view(np.uint32)[..., 0], 0)
    shown = (gaps for gaps in fitting if _are_plain(pixels, side, *gaps) or _repeat_edges(pixels, side, *gaps))
    if (pixels == pixels[0, 0]).all():
        return 0, 0
    return max(shown, key=lambda gaps: sum(len(_gap_lines(n, side, *gaps)) for n in pixels.shape), default=(0, 0))


def _fits(length: int, side: int, margin: int, spacing: int) -> bool:
    """With a margin at both ends, or with the spacing after the last tile too."""
    spans = (length - 2 * margin + spacing, length - margin)
    return any(span >= side + spacing and span % (side + spacing) == 0 for span in spans)


def _gap_lines(length: int, side: int, margin: int, spacing: int) -> NDArray[np.intp]:
    lines = np.arange(length) - margin
    end = (length - margin + spacing) // (side + spacing) * (side + spacing) - spacing
    return np.flatnonzero((lines < 0) | (lines >= end) | (lines % (side + spacing) >= side))


def _are_plain(pixels: NDArray[np.uint32], side: int, margin: int, spacing: int) -> bool:
    gaps = [lines[_gap_lines(len(lines), side, margin, spacing)].ravel() for lines in (pixels, pixels.T)]
    found = np.concatenate(gaps)
    return bool(len(found) and (found == found[0]).all())


def _repeat_edges(pixels: NDArray[np.uint32], side: int, margin: int, spacing: int) -> bool:
    """As tools that extrude tiles leave them."""
    if spacing != 2 * margin or any(length % (side + spacing) for length in pixels.shape):
        return False
    for lines in (pixels, pixels.T):
        numbers = np.arange(len(lines))
        within = numbers % (side + spacing)
        if (lines != lines[numbers - within + within.clip(margin, margin + side - 1)]).any():
            return False
    return True
