"""Aseprite's blend modes. The first sixteen are those of the W3C's Compositing and Blending."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.io.aseprite.chunks import Pixels

Colours = NDArray[np.floating]
NORMAL = 0
COLOUR_MODES = range(12, 16)
"""Hue, saturation, colour and luminosity, which are normal in a grey image."""
_LUMA = np.array([0.3, 0.59, 0.11], np.float32)
_TINY = 1e-6


def _divide(back: Colours, top: Colours) -> Colours:
    return np.minimum(1, back / np.maximum(top, _TINY))


def _hard_light(back: Colours, top: Colours) -> Colours:
    return np.where(top < 0.5, 2 * back * top, 1 - 2 * (1 - back) * (1 - top))


def _soft_light(back: Colours, top: Colours) -> Colours:
    lightest = np.where(back <= 0.25, ((16 * back - 12) * back + 4) * back, np.sqrt(back))
    return back + (2 * top - 1) * np.where(top <= 0.5, back * (1 - back), lightest - back)


def _with_luminosity(colour: Colours, of: Colours) -> Colours:
    luma = (of @ _LUMA)[..., None]
    chroma = colour - (colour @ _LUMA)[..., None]
    below = luma / np.maximum(-chroma.min(axis=-1, keepdims=True), _TINY)
    above = (1 - luma) / np.maximum(chroma.max(axis=-1, keepdims=True), _TINY)
    fitted: Colours = luma + chroma * np.minimum(1, np.minimum(below, above))
    return fitted


def _with_saturation(colour: Colours, of: Colours) -> Colours:
    spread = np.maximum(np.ptp(colour, axis=-1, keepdims=True), _TINY)
    scaled: Colours = (colour - colour.min(axis=-1, keepdims=True)) * np.ptp(of, axis=-1, keepdims=True) / spread
    return scaled


MODES: dict[int, Callable[[Colours, Colours], Colours]] = {
    1: np.multiply,
    2: lambda back, top: back + top - back * top,  # screen
    3: lambda back, top: _hard_light(top, back),  # overlay
    4: np.minimum,
    5: np.maximum,
    6: lambda back, top: _divide(back, 1 - top),  # colour dodge
    7: lambda back, top: 1 - _divide(1 - back, top),  # colour burn
    8: _hard_light,
    9: _soft_light,
    10: lambda back, top: np.abs(back - top),  # difference
    11: lambda back, top: back + top - 2 * back * top,  # exclusion
    12: lambda back, top: _with_luminosity(_with_saturation(top, back), back),  # hue
    13: lambda back, top: _with_luminosity(_with_saturation(back, top), back),  # saturation
    14: lambda back, top: _with_luminosity(top, back),  # colour
    15: _with_luminosity,
    16: lambda back, top: np.minimum(1, back + top),  # addition
    17: lambda back, top: np.maximum(0, back - top),  # subtract
    18: _divide,
}
"""By their numbers in the file."""


def blended(back: Pixels, top: Pixels, mode: int) -> Pixels:
    """`top`, recoloured so that drawing it normally over `back` gives the mode's result."""
    under, over = back / np.float32(255), top / np.float32(255)
    back_alpha, top_alpha = under[..., 3:], over[..., 3:]
    # Aseprite fades towards normal where the backdrop is not opaque.
    share = 1 - (1 - back_alpha) * (1 - back_alpha * top_alpha)
    over[..., :3] += (MODES[mode](under[..., :3], over[..., :3]) - over[..., :3]) * share
    result: Pixels = np.rint(over.clip(0, 1) * 255).astype(np.uint8)
    return result
