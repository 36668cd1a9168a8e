"""Packing a bank's images into one texture atlas."""

from collections.abc import Mapping

from doorsmith.banks.build import Texture

_DEFAULT_WIDTH = 1024


def pack_textures(sizes: Mapping[str, tuple[int, int]], width: int | None = None) -> tuple[Texture, ...]:
    """Place the images, tallest first, each at the topmost and then leftmost corner where it fits.

    The sheet is as tall as it needs to be, and widens for an image that is wider than it.
    """
    sheet_width = max([width or _DEFAULT_WIDTH, *(size[0] for size in sizes.values())])
    placed: list[Texture] = []
    corners = {(0, 0)}
    for image in sorted(sizes, key=lambda name: (-sizes[name][1], -sizes[name][0], name)):
        candidates = (Texture(image, x, y, *sizes[image]) for y, x in sorted(corners))
        texture = next(
            candidate
            for candidate in candidates
            if candidate.x + candidate.width <= sheet_width and not any(_overlap(candidate, other) for other in placed)
        )
        placed.append(texture)
        bottom = texture.y + texture.height
        corners |= {(texture.y, texture.x + texture.width), (bottom, texture.x), (bottom, 0)}
    return tuple(placed)


def packed_size(textures: tuple[Texture, ...]) -> tuple[int, int]:
    """The width and height of the atlas that holds these textures."""
    return (
        max((texture.x + texture.width for texture in textures), default=0),
        max((texture.y + texture.height for texture in textures), default=0),
    )


def _overlap(a: Texture, b: Texture) -> bool:
    return a.x < b.x + b.width and b.x < a.x + a.width and a.y < b.y + b.height and b.y < a.y + a.height
