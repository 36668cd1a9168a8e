"""What the ground, or the water, does to a body."""

from typing import NamedTuple

from doorsmith.ecs.vec import new_tuple
from doorsmith.model.scene.geometry import Geometry, Part
from doorsmith.physics import casts
from doorsmith.physics.box import Box

WADING = 0.6
"""The share of its speed that a body keeps in water, seen from above."""
_SOLE = 0.01


class Surface(NamedTuple):
    """The part of a surface that the controllers heed."""

    water: bool = False
    grip: float = 1.0
    """1 is normal ground, and ice is less."""
    flow: tuple[float, float] = (0.0, 0.0)
    """How fast it carries a body, in tiles a second."""


PLAIN = Surface()


def part_at(geometry: Geometry, x: float, y: float) -> Part | None:
    """The topmost surface at a point."""
    for part in reversed(geometry.parts(x, y, x, y)):
        if part.feature.surface and part.piece.covers(x, y):
            return part
    return None


def parts_touching(geometry: Geometry, box: Box) -> list[Part]:
    x, y, across, down = box
    near = geometry.parts(x - across, y - down, x + across, y + down)
    return near and [part for part in near if casts.overlaps(box, part.piece)]


def is_pit(geometry: Geometry, x: float, y: float) -> bool:
    part = part_at(geometry, x, y)
    return bool(part and part.feature.surface and part.feature.surface.pit)


def part_under(geometry: Geometry, box: Box) -> Part | None:
    """The surface that a box stands on, or of several the one nearest its middle. Water is not stood on."""
    sole = new_tuple(Box, (box.x, box.y + box.half_height + _SOLE / 2, box.half_width, _SOLE / 2))
    parts = [part for part in parts_touching(geometry, sole) if part.feature.surface and not part.feature.surface.water]
    if not parts:
        return None
    return min(reversed(parts), key=lambda part: max(part.piece.left - box.x, box.x - part.piece.right, 0))


def surface_of(part: Part | None) -> Surface:
    if part is None or (surface := part.feature.surface) is None:
        return PLAIN
    return Surface(surface.water, surface.grip, part.feature.flow)
