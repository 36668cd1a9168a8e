"""How large a pixel-art skin's pixels are on the screen."""

import math

from doorsmith.presentation.geometry import PixelRect

_LEAST_HEIGHT = 360
"""The UI units that layout can count on, from top to bottom."""
_LEAST_ASPECT = 10 / 9
_ROOMY = 4 / 3


def units_per_pixel(screen_height: int) -> int:
    return math.ceil(_LEAST_HEIGHT / screen_height)


def pixel_size(area: PixelRect, screen_height: int, game_pixel: float) -> int:
    """In device pixels: the game's own, or a multiple if that would be tiny, or less if the skin would not fit."""
    largest = min(area.height, area.width / _LEAST_ASPECT) / screen_height
    own = max(1, int(game_pixel))
    if own <= largest:
        return own * max(1, int(largest / _ROOMY / own))
    dividing = (size for size in range(int(largest), 0, -1) if own % size == 0 and size >= largest / 2)
    return next(dividing, max(1, int(largest)))
