"""What is done to a sprite's picture beyond stretching it: repeating, slicing in nine, turning and fading."""

import math
from typing import NamedTuple

from doorsmith.model.components.sprite import Sprite
from doorsmith.presentation.geometry import PixelRect, Point, Size
from doorsmith.presentation.scene.nine_slice import nine_slice
from doorsmith.presentation.shapes import Patch

_MAX_PATCHED_SIDE = 4096
_MAX_PATCHES = 4096


class SpriteFinish(NamedTuple):
    """A back end puts the patches together, flips that, scales it to `share`, and turns it about the middle."""

    size: Size
    """What the patches cover, in the image's pixels."""
    patches: tuple[Patch, ...]
    share: Point
    """The picture's width and height before it is turned, as shares of the box around it afterwards."""
    rotation: float
    opacity: float


def turned_size(size: Point, degrees: float) -> Point:
    """The size of the upright box around a turned one."""
    cos, sin = (abs(round(each(math.radians(degrees)), 12)) for each in (math.cos, math.sin))
    return size[0] * cos + size[1] * sin, size[0] * sin + size[1] * cos


def sprite_finish(sprite: Sprite, source: PixelRect, size: Point) -> SpriteFinish | None:
    """None for a picture that is only stretched. `size` is what it is to fill, in the scene's pixels."""
    is_patched = sprite.tiled or any(sprite.slices)
    if not (is_patched or sprite.rotation or sprite.opacity < 1):
        return None
    width, height = (min(max(1, round(side)), _MAX_PATCHED_SIDE) for side in (size if is_patched else source[2:]))
    left, top, right, bottom = sprite.slices
    copies = width / max(1, source.width - left - right) * height / max(1, source.height - top - bottom)
    patches = nine_slice(source, sprite.slices, (width, height), sprite.tiled and copies <= _MAX_PATCHES)
    around = turned_size(size, sprite.rotation)
    share = size[0] / around[0], size[1] / around[1]
    return SpriteFinish((width, height), patches, share, sprite.rotation, sprite.opacity)
