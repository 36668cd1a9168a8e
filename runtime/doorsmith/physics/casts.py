"""One box against convex pieces: whether they overlap, and where a moving box first meets one.

Each edge of a piece is pushed out by the box's size, so that the box can be treated as a point. The tests are exact at
any speed.
"""

from collections.abc import Iterable
from typing import NamedTuple

from doorsmith.model.scene.geometry import Bounds
from doorsmith.model.scene.pieces import Piece
from doorsmith.physics.box import SKIN, Box

WALKABLE = -0.62
"""An edge is ground if its normal's y is below this, which is up to about 52° from level."""
_PARALLEL = 1e-12
_TIE = 1e-9
_CORNER, _FACE, _SLANT = 0.0, 1.0, 4.0
"""Ranks, for edges that are met at once. A slanted one loses up to 2 for being met head on.

So a box is turned as little as can be, and never catches on the foot of a slope, on the seams of a floor, or on an edge
that lies inside a polygon. If the other edge does bar the way, the next cast finds that.
"""


class Contact(NamedTuple):
    share: float
    """How much of the step is free, from 0 to 1."""
    nx: float
    ny: float
    """The unit normal of the edge that was met."""
    piece: Piece


def swept(box: Box, dx: float, dy: float, margin: float = 0.0) -> Bounds:
    """The bounds of all that a box passes over."""
    x, y, across, down = box
    across += margin
    down += margin
    left, right = (x - across + dx, x + across) if dx < 0 else (x - across, x + across + dx)
    top, bottom = (y - down + dy, y + down) if dy < 0 else (y - down, y + down + dy)
    return left, top, right, bottom


def overlaps(box: Box, piece: Piece, skin: float = SKIN) -> bool:
    x, y, across, down = box
    left, top, right, bottom, _, slants = piece
    if max(left - x - across, x - across - right, top - y - down, y - down - bottom) >= -skin:
        return False
    return all(nx * x + ny * y - far - abs(nx) * across - abs(ny) * down < -skin for nx, ny, far in slants)


def first_contact(box: Box, dx: float, dy: float, pieces: Iterable[Piece]) -> Contact | None:
    """A box that is already inside a piece is free to leave it. A platform stops it only from above."""
    x, y, across, down = box
    length = max(abs(dx), abs(dy), _TIE)
    tie = _TIE / length
    best = None
    best_rank = _CORNER
    for piece in pieces:
        left, top, right, bottom, kind, slants = piece
        gaps = [
            (top - y - down, -dy, 0.0, -1.0),
            (y - down - bottom, dy, 0.0, 1.0),
            (left - x - across, -dx, -1.0, 0.0),
            (x - across - right, dx, 1.0, 0.0),
        ]
        for nx, ny, far in slants:
            gaps.append((nx * x + ny * y - far - abs(nx) * across - abs(ny) * down, nx * dx + ny * dy, nx, ny))
        enters, leaves, normal, rank = -1.0, 1.0, (0.0, 0.0), _CORNER
        for gap, rate, nx, ny in gaps:
            if gap < -SKIN:
                if rate > 0:
                    leaves = min(leaves, (-SKIN - gap) / rate)
            elif rate > -_PARALLEL:
                break
            else:
                share = max(gap, 0.0) / -rate
                own_rank = _SLANT + rate / length if nx and ny else _FACE
                if enters < 0 or share > enters + tie:
                    enters, normal, rank = share, (nx, ny), own_rank
                elif share >= enters - tie:
                    enters = min(enters, share)
                    if own_rank > max(rank, _FACE):
                        normal, rank = (nx, ny), own_rank
                    elif rank == _FACE:
                        rank = _CORNER
        else:
            if not 0 <= enters < leaves or (kind == "platform" and normal[1] > WALKABLE):
                continue
            if best is None or enters < best.share - tie:
                best, best_rank = Contact(enters, *normal, piece), rank
            elif enters <= best.share + tie and rank > best_rank:
                best, best_rank = Contact(min(enters, best.share), *normal, piece), rank
    return best
