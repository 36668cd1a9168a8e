"""The ledges and platforms on which the player can stay, and the places from which a flight can begin anew."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from doorsmith.model.scene.pieces import Piece
from doorsmith.model.scene.tilemap import Mask
from doorsmith.navigation.forecast import Platform
from doorsmith.physics import bulk, casts
from doorsmith.physics.box import SKIN, Box, Point
from doorsmith.physics.paths import Polyline
from doorsmith.physics.platforms import TOUCH
from doorsmith.physics.slopes import LIP, STEEPEST
from doorsmith.worlds.masks import label_regions
from doorsmith_editor.solver.reachability.lattice import members_by_label
from doorsmith_editor.solver.reachability.side_view.level import Level, Mark, Points, box_around

_NEAR = 1e-4
_MOST_PARTS = 12
_WALL_REACH = 0.06
_FASTEST_CONVEYOR = 0.8
"""As a share of the walking speed. A faster one cannot be relied on to be walked both ways."""


@dataclass(eq=False)
class Takeoff:
    """A flight begins at these points, no higher than `top`, and between `left` and `right`."""

    points: Points
    top: float
    left: float
    right: float
    rise: float
    speed: float = 0.0
    """Across, if that can be more than the walker's."""
    level_at: float | None = None
    """The height of the player's middle, if this is level ground."""


@dataclass(eq=False)
class Foothold:
    points: Points
    """A flight that meets these may end here."""
    takeoffs: list[Takeoff]
    spots: Sequence[Point] = ()
    """Where the player stands, from left to right."""
    marks: frozenset[Mark] = frozenset()
    platform: int | None = None
    """Its index, if it is a body that is ridden."""
    is_firm: bool = True
    """Whether a player there can be sure to stand still, and to walk to each of its spots."""

    @property
    def is_plain(self) -> bool:
        return self.is_firm and not self.marks

    @property
    def middle(self) -> Point:
        return self.spots[len(self.spots) // 2]

    @property
    def safe_spots(self) -> Sequence[Point]:
        """Those that are well away from its ends."""
        return self.spots[2:-2] or [self.middle]

    @property
    def suits_tours(self) -> bool:
        """The bot finds its own way onto platforms, and through whatever has a mark."""
        return self.platform is None and self.is_plain

    def spot_near(self, point: Point) -> Point:
        return min(self.safe_spots, key=lambda spot: abs(spot[0] - point[0]))


@dataclass(eq=False)
class Waypoint:
    """A ladder, a wall, a spring or the like. It renews a flight, but whoever lets go of it comes to a foothold."""

    points: Points
    takeoffs: list[Takeoff]
    needs: str | None = None
    """An ability."""
    doubt: str | None = None
    """Set if tours should not count on it. It says what the player would do."""


class _Ground(NamedTuple):
    """Neighbouring spots are one ledge only where this is the same."""

    marks: frozenset[Mark]
    kind: str
    """firm, unsteady, hurts, or passing for where nobody can stay."""


class _Spot(NamedTuple):
    column: int
    x: float
    y: float
    ground: _Ground


class Footholds:
    def __init__(self, level: Level, pause: Callable[[], None]) -> None:
        self.level = level
        self.all: list[Foothold] = []
        self.waypoints: list[Waypoint] = []
        self.neighbours: list[tuple[Foothold, Foothold]] = []
        """Ledges that go on as each other, and differ only in their marks."""
        self._xs: list[float] = level.lattice.xs.tolist()
        self._by_column: dict[int, list[tuple[float, Foothold]]] = defaultdict(list)
        self._heights: set[float] = set()
        self._near_shapes = level.geometry.near_shapes if level.pieces else None
        self._passing = [each.box.grown(TOUCH) for each in level.spec.platforms if each.spring and not each.timetable]
        self._passing += [each.box for each in level.spec.platforms if each.crumble and each.solid]
        self._swept = [each.extent.grown(TOUCH) for each in level.spec.platforms if each.timetable and _shoves(each)]
        self._add_ledges(pause)
        for index, platform in enumerate(level.spec.platforms):
            self._add_platform(index, platform)
        self._add_waypoints()

    def at(self, point: Point) -> Foothold | None:
        """The ledge on which a player at this point stands."""
        x, y = point
        if round(y, 4) not in self._heights and not self._is_near_shapes(x, y):  # as it mostly is, in a search
            return None
        columns = {bisect_right(self._xs, x + SKIN) - 1, bisect_left(self._xs, x - SKIN)}
        found = [
            foothold
            for column in sorted(columns)
            for height, foothold in self._by_column.get(column, ())
            if abs(height - y) < (STEEPEST * abs(self._xs[column] - x) if self._is_near_shapes(x, y) else 0) + _NEAR
        ]
        me = self.level.body.at(point)
        covering = {mark for each in found for mark in each.marks if mark.kind == "support" or me.overlaps(mark.box)}
        return min(found, key=lambda each: len(each.marks ^ covering), default=None)

    def give_up(self, ride: Foothold) -> None:
        """Make a waypoint of a one-way platform that is not sure to carry a rider all the way."""
        self.all.remove(ride)
        self._add_waypoint(ride.takeoffs)

    def takeoff_at(self, points: Sequence[Point], rise: float) -> Takeoff:
        """From the air, as on arriving."""
        corners = [corner for point in points for corner in self.level.lattice.around(point)]
        xs, ys = zip(*points, strict=True)
        return Takeoff(_points_of(corners), min(ys), min(xs), max(xs), rise)

    def _add_ledges(self, pause: Callable[[], None]) -> None:
        chains: list[list[_Spot]] = []
        ends: list[list[_Spot]] = []
        for column, heights in sorted(self._standing_heights().items()):
            pause()
            spots = [spot for y, supports in sorted(heights.items()) if (spot := self._spot(column, y, supports))]
            before, ends = [each for each in ends if each[-1].column == column - 1], []
            for spot in spots:
                chain = next((each for each in before if self._can_walk(each[-1], spot)), None)
                if chain is None:
                    chains.append(chain := [])
                else:
                    before = [each for each in before if each is not chain]
                chain.append(spot)
                ends.append(chain)
        for chain in chains:
            ledges = [self._add_ledge(list(spots), ground) for ground, spots in groupby(chain, lambda at: at.ground)]
            self.neighbours += [(one, other) for one, other in pairwise(ledges) if one and other]

    def _standing_heights(self) -> dict[int, dict[float, frozenset[Mark]]]:
        """For each column, the heights at which the player may stand, each with the gates that alone bear them."""
        level = self.level
        lattice = level.lattice
        heights: dict[int, dict[float, frozenset[Mark]]] = defaultdict(dict)
        for gate in level.gates:
            y = round(gate.box.y - gate.box.half_height - level.body.half_height, 7)
            for column in range(len(self._xs))[lattice.overlapping(gate.box)[1]]:
                if level.map.fits(level.body.at((self._xs[column], y))):
                    heights[column][y] = heights[column].get(y, frozenset()) | {gate._replace(kind="support")}
        feet = lattice.ys + level.body.half_height
        assert level.map.platforms is not None
        on_platform = bulk.overlapping_cells(level.map.platforms, lattice.xs, feet + 0.5, level.body.half_width, 0.25)
        on_platform &= (np.abs(feet - feet.round()) < SKIN)[:, None]
        bottom = np.full_like(lattice.free[:1], level.geometry.open_bottom is None)
        on_floor = lattice.free & (np.vstack((~lattice.free[1:], bottom)) | on_platform)
        for row, column in zip(*(each.tolist() for each in np.nonzero(on_floor)), strict=True):
            heights[column][level.ys[row]] = frozenset()
        for piece in level.pieces:
            for column in range(len(self._xs))[lattice.overlapping(box_around(piece))[1]]:
                height = _height_on(piece, level.body.at((self._xs[column], 0)))
                if height is not None and all(abs(height - known) > _NEAR for known in heights[column]):
                    heights[column][height] = frozenset()
        return heights

    def _spot(self, column: int, y: float, supports: frozenset[Mark]) -> _Spot | None:
        level = self.level
        me = level.body.at((self._xs[column], y))
        if self._is_near_shapes(me.x, y) and not level.map.fits(me):
            return None
        if (harm := level.harm_at(me)) == "pit":
            return None
        is_dragged = abs(level.map.surface_under(me).flow[0]) > _FASTEST_CONVEYOR * level.walker.speed
        around = level.map.surface_in(me)
        kind = "firm"
        if harm == "always":
            kind = "hurts"
        elif any(me.overlaps(each) for each in self._passing):
            kind = "passing"
        elif harm or is_dragged or (around.water and any(around.flow)) or any(map(me.overlaps, self._swept)):
            kind = "unsteady"
        marks = supports | {mark for mark in level.spec.marks if me.overlaps(mark.box)}
        return _Spot(column, me.x, y, _Ground(marks, kind))

    def _can_walk(self, one: _Spot, other: _Spot) -> bool:
        """Both ways, as the real collision code has it."""
        if not (self._is_near_shapes(one.x, one.y) or self._is_near_shapes(other.x, other.y)):
            return one.y == other.y
        if abs(one.y - other.y) > STEEPEST * (other.x - one.x) + LIP + _NEAR:
            return False
        for start, end in ((one, other), (other, one)):
            slide = self.level.map.slide(self.level.body.at((start.x, start.y)), end.x - start.x, 0.01, True)
            if not slide.landed or math.dist(slide.box[:2], (end.x, end.y)) > _NEAR:
                return False
        return True

    def _is_near_shapes(self, x: float, y: float) -> bool:
        if self._near_shapes is None:
            return False
        columns, rows = self.level.body.at((x, y)).cells()
        return bool(self._near_shapes[max(rows.start, 0) : rows.stop, max(columns.start, 0) : columns.stop].any())

    def _add_ledge(self, spots: list[_Spot], ground: _Ground) -> Foothold | None:
        # One takeoff for each half tile of height, or the top of a hill would count at its foot.
        level = {each for pair in pairwise(spots) if pair[0].y == pair[1].y for each in pair}
        parts = groupby(spots, lambda at: (at in level, at.y if at in level else math.floor(at.y * 2)))
        takeoffs = [self._takeoff_from(list(part)) for _, part in parts]
        points = _joined([each.points for each in takeoffs])
        if ground.kind in ("hurts", "passing"):
            doubt = "cross ground that hurts" if ground.kind == "hurts" else None
            self.waypoints.append(Waypoint(points, takeoffs, doubt=doubt))
            return None
        places = [(spot.x, spot.y) for spot in spots]
        self.all.append(ledge := Foothold(points, takeoffs, places, ground.marks, is_firm=ground.kind == "firm"))
        for spot in spots:
            self._by_column[spot.column].append((spot.y, ledge))
            self._heights.update(round(spot.y + each, 4) for each in (-_NEAR, 0, _NEAR))
        return ledge

    def _takeoff_from(self, spots: list[_Spot]) -> Takeoff:
        ys = self.level.ys
        corners = [(min(bisect_left(ys, spot.y - SKIN), len(ys) - 1), spot.column) for spot in spots]
        # A ledge bears the player up to the next line, on which they no longer overlap it.
        left = self._xs[max(spots[0].column - 1, 0)]
        right = self._xs[min(spots[-1].column + 1, len(self._xs) - 1)]
        is_sloped = any(self._is_near_shapes(spot.x, spot.y) for spot in (spots[0], spots[-1]))
        top = min(spot.y for spot in spots) - (LIP if is_sloped else 0)
        is_level = len({spot.y for spot in spots}) == 1 and (len(spots) > 1 or not is_sloped)
        level_at = spots[0].y if is_level else None
        return Takeoff(_points_of(corners), top, left, right, self.level.walker.jump, level_at=level_at)

    def _add_platform(self, index: int, platform: Platform) -> None:
        body = self.level.body
        box = platform.box
        corners = platform.timetable.line.corners if platform.timetable else ((0.0, 0.0),) * 2
        legs = [Polyline(part).swept(box) for leg in pairwise(corners) for part in _in_short_parts(*leg)]
        if spring := platform.spring:
            rise = max(spring.height, self.level.walker.jump)
            self._add_waypoint([self._takeoff_around(each.grown(TOUCH), rise, abs(spring.push)) for each in legs])
        if not (platform.solid or platform.one_way):
            return
        if platform.one_way:
            above = box.half_height + body.half_height
            riders = (
                Box(x, y - above, across + body.half_width, down - box.half_height) for x, y, across, down in legs
            )
            takeoffs = list(map(self._takeoff_within, riders))
        else:
            takeoffs = [self._takeoff_around(each, self.level.walker.jump) for each in legs]
        if platform.crumble or platform.spring or (platform.one_way and not platform.is_allowed):
            self._add_waypoint(takeoffs)
            return
        spot = box.x, box.y - box.half_height - body.half_height
        points = _joined([each.points for each in takeoffs])
        self.all.append(Foothold(points, takeoffs, [spot], platform=index, is_firm=platform.one_way))

    def _add_waypoints(self) -> None:
        level = self.level
        lattice = level.lattice
        abilities = level.spec.abilities
        jump = level.walker.jump
        assert level.map.ladders is not None
        if level.map.ladders.any():
            self._add_patches(lattice.overlapping_cells(level.map.ladders, down=0.01, half_width=1e-3), jump)
        for piece in level.pieces:
            if piece.kind == "solid" and any(abs(ny) <= -casts.WALKABLE for _, ny, _ in piece.slants):
                self._add_waypoint([self._takeoff_around(box_around(piece), 0)], doubt="slide along a steep slope")
        if wall_jump := abilities.wall_jump:
            self._add_walls(wall_jump.height, wall_jump.push)
        if level.has_water and abilities.swim:
            self._add_patches(self.water, max(jump, abilities.swim.speed**2 / (2 * level.walker.gravity)), "swim")
        if any(each.surface and each.surface.water and any(each.flow) for each in level.geometry.kinds):
            self._add_patches(self.water, jump, doubt="be carried by a current")
        if (top := level.spec.creature_top) is not None:
            below = np.broadcast_to((lattice.ys >= top - level.body.half_height - 0.5)[:, None], lattice.free.shape)
            self._add_patches(below, jump, doubt="stand on a creature or a block")

    @property
    def water(self) -> Mask:
        cells = self.level.geometry.cells_of(lambda each: bool(each.surface and each.surface.water))
        return self.level.lattice.overlapping_cells(cells, half_width=1e-3)

    def _add_walls(self, rise: float, push: float) -> None:
        level = self.level
        free = level.lattice.free
        beside = np.zeros_like(free)
        beside[:, 1:] |= ~free[:, :-1]
        beside[:, :-1] |= ~free[:, 1:]
        half = level.body.half_width
        beside &= free & (level.lattice.xs > half + SKIN) & (level.lattice.xs < level.map.width - half - SKIN)
        columns, rows = np.nonzero(np.diff(beside.T, axis=1, prepend=False, append=False))
        for column, top, end in zip(columns[::2].tolist(), rows[::2].tolist(), rows[1::2].tolist(), strict=True):
            x = self._xs[column]
            points = dict.fromkeys(range(top, end), 1 << column)
            takeoff = Takeoff(points, level.ys[max(top - 1, 0)], x - _WALL_REACH, x + _WALL_REACH, rise, push)
            self._add_waypoint([takeoff], "wall_jump")
        boxes = [gate.box for gate in level.gates] + [each.extent for each in level.spec.platforms if each.solid]
        for box in boxes + [box_around(piece) for piece in level.pieces if piece.kind == "solid"]:
            for side in (-1, 1):  # apart, or a shut gate would lead from one side to the other
                face = Box(
                    box.x + side * (box.half_width + half), box.y, _WALL_REACH, box.half_height + level.body.half_height
                )
                takeoff = replace(self._takeoff_within(face), rise=rise, speed=push)
                self._add_waypoint([takeoff], "wall_jump")

    def _add_patches(self, mask: Mask, rise: float, needs: str | None = None, doubt: str | None = None) -> None:
        """A waypoint for each connected part. What a gate covers is a part of its own."""
        lattice = self.level.lattice
        in_gates = np.zeros_like(lattice.free)
        for gate in self.level.barriers:
            in_gates[lattice.overlapping(gate.box)] = True
        for part in (~in_gates, in_gates):
            for rows, columns in members_by_label(label_regions(mask & lattice.free & part)):
                window = slice(rows.min(), rows.max() + 1), slice(columns.min(), columns.max() + 1)
                own = np.zeros(lattice.free[window].shape, np.bool_)
                own[rows - window[0].start, columns - window[1].start] = True
                left, right = lattice.xs.take([window[1].start - 1, window[1].stop], mode="clip").tolist()
                top = self.level.ys[max(window[0].start - 1, 0)]
                self._add_waypoint([Takeoff(self.level.points_in(window, own), top, left, right, rise)], needs, doubt)

    def _add_waypoint(self, takeoffs: list[Takeoff], needs: str | None = None, doubt: str | None = None) -> None:
        if points := _joined([each.points for each in takeoffs]):
            self.waypoints.append(Waypoint(points, takeoffs, needs, doubt))

    def _takeoff_around(self, box: Box, rise: float, speed: float = 0) -> Takeoff:
        """From wherever the player touches a box."""
        body = self.level.body
        takeoff = self._takeoff_within(Box(*box[:2], box[2] + body.half_width, box[3] + body.half_height))
        takeoff.rise = rise
        takeoff.speed = speed
        return takeoff

    def _takeoff_within(self, centres: Box) -> Takeoff:
        """A jump, with the player's middle in a box."""
        x, y, across, down = centres
        ys = self.level.ys
        rows = slice(bisect_left(ys, y - down - SKIN), bisect_left(ys, y + down - SKIN) + 1)
        columns = slice(
            max(bisect_right(self._xs, x - across + SKIN) - 1, 0), bisect_left(self._xs, x + across - SKIN) + 1
        )
        return Takeoff(self.level.points_in((rows, columns)), y - down, x - across, x + across, self.level.walker.jump)


def _in_short_parts(start: Point, end: Point) -> list[tuple[Point, Point]]:
    """Of a slanted line, whose bounds hold much that is far from it."""
    across, down = end[0] - start[0], end[1] - start[1]
    count = min(math.ceil(2 * min(abs(across), abs(down))), _MOST_PARTS) or 1
    return list(pairwise((start[0] + across * at / count, start[1] + down * at / count) for at in range(count + 1)))


def _shoves(platform: Platform) -> bool:
    return platform.solid or platform.is_danger or platform.spring is not None


def _height_on(piece: Piece, body: Box) -> float | None:
    """At which a body that comes down on a piece rests. None where the piece is too steep for that."""
    start = body.at((body.x, piece.top - body.half_height - 0.01))
    depth = piece.bottom - piece.top + 0.02
    contact = casts.first_contact(start, 0.0, depth, [piece])
    return start.y + depth * contact.share if contact and contact[2] < casts.WALKABLE else None


def _points_of(corners: Sequence[tuple[int, int]]) -> Points:
    return _joined([{row: 1 << column} for row, column in corners])


def _joined(parts: Sequence[Points]) -> Points:
    points: Points = {}
    for part in parts:
        for row, bits in part.items():
            points[row] = points.get(row, 0) | bits
    return points
