"""A scene's ambient light and its point lights."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doorsmith.ecs.columns import Floats
from doorsmith.model.components.effects import Light
from doorsmith.presentation.geometry import PixelRect, Point, Size
from doorsmith.presentation.view import View

LIGHT_FALLOFF = ((0, 1), (0.35, 0.85), (0.7, 0.3), (1, 0))
"""A light's opacity at each fraction of its radius."""


class LightMap(NamedTuple):
    """An image to multiply the scene by: the ambient colour, with each light screened onto it.

    It has a pixel for each of the art's, which is cheaper than the screen's and matches the art's grain.
    """

    size: Size
    target: PixelRect
    """In device pixels."""
    ambient: str
    circles: Floats
    """Each light's x, y and radius, in the map's pixels."""
    colours: NDArray[np.uint32]
    """As 0xRRGGBB."""


def lay_out_lights(
    view: View, tile_size: int, ambient: str, lights: Iterable[tuple[Light, Point]], time_ms: int
) -> LightMap:
    """Each light comes with its place in tiles. Those out of view are left out."""
    left, top, right, bottom = view.visible()
    left, top = math.floor(left), math.floor(top)
    width, height = math.ceil(right) - left, math.ceil(bottom) - top
    circles = []
    colours = []
    for light, (x, y) in lights:
        phase = time_ms / 1000 + x * 0.37 + y * 0.61  # so that neighbours do not flicker in step
        flicker = light.flicker * (0.12 * math.sin(phase * 11) + 0.08 * math.sin(phase * 17.3))
        radius = light.radius * tile_size * (1 + flicker)
        x, y = x * tile_size - left, y * tile_size - top
        if -radius < x < width + radius and -radius < y < height + radius:
            circles.append((x, y, radius))
            colours.append(int(light.color[1:], 16))
    target = view.device_rect(left, top, left + width, top + height)
    return LightMap((width, height), target, ambient, np.array(circles).reshape(-1, 3), np.array(colours, np.uint32))
