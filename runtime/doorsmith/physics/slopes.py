"""Moving one box among convex pieces: along slopes under gravity, and along diagonal walls from above."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from doorsmith.model.scene.pieces import Piece
from doorsmith.physics.box import SKIN, Box
from doorsmith.physics.casts import WALKABLE, first_contact, overlaps

STEEPEST = 1.27
"""The rise of the steepest ground, for each tile across."""
LIP = 0.2
"""The tallest step that is walked over, since shapes that are drawn by hand seldom meet exactly."""
_MOST_TURNS = 6


class Slide(NamedTuple):
    """Where a step under gravity ends, and what stopped it."""

    box: Box
    landed: bool
    hit_ceiling: bool
    wall: int
    """-1 for a wall on the left, 1 for one on the right, or 0."""


def glide(box: Box, dx: float, dy: float, pieces: Sequence[Piece]) -> Box:
    """From above: what is left of a step that meets an edge goes along that edge."""
    x, y = dx, dy
    for _ in range(_MOST_TURNS):
        if (contact := first_contact(box, x, y, pieces)) is None:
            return box.shifted(x, y)
        share, nx, ny, _ = contact
        box = box.shifted(x * share, y * share)
        along = (y * nx - x * ny) * (1 - share)
        x, y = -ny * along, nx * along
        if x * dx + y * dy < 1e-15:
            break
    return box


def walk(box: Box, dx: float, on_ground: bool, pieces: Sequence[Piece]) -> tuple[Box, bool]:
    """Across, and up any slope, with no loss of speed. Also gives whether a wall stopped it."""
    rise = 0.0
    for _ in range(_MOST_TURNS):
        if (contact := first_contact(box, dx, dx * rise, pieces)) is None:
            return box.shifted(dx, dx * rise), False
        share, nx, ny, piece = contact
        box = box.shifted(dx * share, dx * rise * share)
        dx *= 1 - share
        if ny < WALKABLE:
            rise = -nx / ny
        elif on_ground and not ny and (stepped := _step_up(box, dx, piece, pieces)):
            return stepped, False
        else:
            break
    return box, True


def drop(box: Box, dy: float, pieces: Sequence[Piece]) -> tuple[Box, bool]:
    """Up or down, and along any edge that is too steep to stop it. Also gives whether it was stopped."""
    lean = 0.0
    for _ in range(_MOST_TURNS):
        if (contact := first_contact(box, dy * lean, dy, pieces)) is None:
            return box.shifted(dy * lean, dy), False
        share, nx, ny, _ = contact
        box = box.shifted(dy * lean * share, dy * share)
        dy *= 1 - share
        is_wedged = nx * lean * dy < 0
        if abs(ny) > -WALKABLE or is_wedged or not nx:
            break
        lean = -ny / nx
    return box, True


def settle(box: Box, depth: float, pieces: Sequence[Piece]) -> Box | None:
    """On the ground, if that is within this depth."""
    lower, stopped = drop(box, depth, pieces)
    return lower if stopped and abs(lower.x - box.x) < SKIN else None


def without_entered_platforms(box: Box, pieces: list[Piece]) -> list[Piece]:
    """A box that is passing through a sloped platform must not catch on the tip of the next piece of it."""
    entered = [each for each in pieces if each.kind == "platform" and each.slants and overlaps(box, each)]
    if not entered:
        return pieces
    return [x for x in pieces if not (x.kind == "platform" and x.slants and any(_touch(x, e) for e in entered))]


def _touch(a: Piece, b: Piece) -> bool:
    return max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) < SKIN


def _step_up(box: Box, dx: float, lip: Piece, pieces: Sequence[Piece]) -> Box | None:
    ceiling = first_contact(box, 0.0, -LIP, pieces)
    height = LIP * (ceiling.share if ceiling else 1)
    raised = box.shifted(0.0, -height)
    if overlaps(raised.shifted(math.copysign(4 * SKIN, dx), 0.0), lip):
        return None
    moved, _ = walk(raised, dx, False, pieces)
    return settle(moved, height + SKIN, pieces) if moved.x != box.x else None
