"""The one place that says where a body can be: every collision test goes through `CollisionMap`."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from doorsmith.ecs.columns import Floats
from doorsmith.ecs.vec import new_tuple
from doorsmith.model.scene.geometry import Bounds, Geometry
from doorsmith.model.scene.pieces import Piece
from doorsmith.model.scene.tilemap import Mask
from doorsmith.model.schema.base import DIRECTIONS, FACINGS, Facing
from doorsmith.physics import bulk, casts, slopes
from doorsmith.physics.box import SKIN, Box, Point
from doorsmith.physics.casts import Contact
from doorsmith.physics.slopes import LIP, STEEPEST, Slide
from doorsmith.physics.surfaces import PLAIN, Surface, is_pit, part_at, part_under, surface_of

RAY = 2 * SKIN
"""Half a ray's width. With none, it would slip between two pieces that touch."""
_MOST_RAY_STEPS = 40_000
_STRIDE = 0.25
"""Among shapes, a longer step is cut up, so that it follows the ground as a slow one would."""
_SLOPE_MARGIN = 2 * STEEPEST * _STRIDE
_SLOPE_DEPTH = 0.95
"""How far under a box's foot a slope may be while the box stands on it. It is less than a step of a whole tile."""
_FALL_DEPTH = 64
"""How far under an open bottom the map ends."""
_FEW_BOXES = 40
"""More are sorted into blocks with NumPy."""
_NUDGES = [(x * far / 8, y * far / 8) for far in range(1, 9) for x, y in ((0, -1), (-1, 0), (1, 0), (0, 1))]


class CollisionMap:
    """A scene's blocked cells and shapes, and the solid bodies in one body's way, as they were at one moment."""

    def __init__(
        self,
        blocked: Mask,
        boxes: Floats | Sequence[Box] = (),
        platforms: Mask | None = None,
        ladders: Mask | None = None,
        geometry: Geometry | None = None,
    ) -> None:
        """An array of `boxes` has a row for each. `platforms` and `ladders` matter only under gravity."""
        self.blocked = blocked
        self.platforms = platforms
        self.ladders = ladders
        self.height, self.width = blocked.shape
        self.geometry = geometry
        self._shapes = geometry if geometry and geometry.has_shapes else None
        self._bottom = self.height + (_FALL_DEPTH if geometry and geometry.open_bottom else 0)
        self._surfaces = geometry if geometry and geometry.changes_movement else None
        self._given = boxes
        self._boxes = None if isinstance(boxes, np.ndarray) else boxes
        self._boxes_by_block: dict[tuple[int, int], list[Box]] = {}

    @property
    def boxes(self) -> Sequence[Box]:
        if self._boxes is None:
            self._boxes = _boxes_of(self._given)
        return self._boxes

    def cells_alone(self) -> "CollisionMap":
        """Without its shapes and bodies."""
        return self if self.geometry is None and not len(self._given) else CollisionMap(self.blocked)

    def near(self, box: Box, distance: float) -> "CollisionMap":
        """With only the bodies within this distance, so that `sweep` has fewer to look at. It remembers its slides."""
        close = [other for other in self.boxes if other.distance(box) < distance]
        return _NearMap(self.blocked, close, self.platforms, self.ladders, self.geometry)

    def in_wall(self, box: Box) -> bool:
        """Whether it overlaps a blocked cell, a solid shape, or the outside."""
        return self._in_wall(box, *box.cells())

    def fits(self, box: Box) -> bool:
        columns, rows = box.cells()
        if self._in_wall(box, columns, rows):
            return False
        if not len(self._given):
            return True
        for y in range(rows.start // 4, (rows.stop - 1) // 4 + 1):
            for x in range(columns.start // 4, (columns.stop - 1) // 4 + 1):
                for other in self._boxes_in_block(x, y):
                    if box.overlaps(other):
                        return False
        return True

    def sweep(self, box: Box, step: float, axis: int, platforms_stop: bool = False) -> float:
        """As much of a step along one axis as walls, shapes, bodies and the scene's edge leave room for."""
        step = self._sweep_cells(box, step, axis, platforms_stop)
        if self._shapes and step:
            dx, dy = (0.0, step) if axis else (step, 0.0)
            pieces = self._shapes.pieces(*casts.swept(box, dx, dy))
            if contact := casts.first_contact(box, dx, dy, [x for x in pieces if platforms_stop or x.kind == "solid"]):
                return step * contact.share
        return step

    def slide(self, box: Box, dx: float, dy: float, on_ground: bool = False, platforms_stop: bool = True) -> Slide:
        """A step under gravity: across, then up or down. Platforms never stop a body that rises.

        Slopes are walked up at full speed, and a body that was `on_ground` keeps to them on the way down.
        """
        if self._shapes and self._shapes.pieces(*casts.swept(box, dx, dy, _SLOPE_MARGIN)):
            return self._slide_on_shapes(box, dx, dy, on_ground and dy >= 0, platforms_stop and dy >= 0)
        x, y, half_width, half_height = box
        across = self._sweep_cells(box, dx, 0, False) if dx else 0.0
        box = new_tuple(Box, (x + across, y, half_width, half_height))
        down = 0.0
        if dy:
            down = self._sweep_cells(box, dy, 1, platforms_stop and dy > 0)
            box = new_tuple(Box, (x + across, y + down, half_width, half_height))
        stopped = down != dy and abs(down - dy) > 1e-12
        wall = 0 if across == dx or abs(across - dx) <= 1e-12 else 1 if dx > 0 else -1
        return new_tuple(Slide, (box, stopped and dy > 0, stopped and dy < 0, wall))

    def meets_shape(self, box: Box, dx: float, dy: float) -> bool:
        """Whether a solid shape reaches into the bounds of a step."""
        return self._in_shape(Box(box.x + dx / 2, box.y + dy / 2, box[2] + abs(dx) / 2, box[3] + abs(dy) / 2), 0.0)

    def glide(self, box: Box, dx: float, dy: float) -> Box:
        """A step from above that `meets_shape`. It goes along the edges that it meets."""
        dx, dy, strides = self._strides(dx, dy)
        for _ in range(strides):
            before = box
            box = slopes.glide(box, dx, dy, self._obstacles(casts.swept(box, 0, 0, abs(dx) + abs(dy)), False))
            if box == before:
                break
        return box

    def cast(self, box: Box, dx: float, dy: float, platforms_stop: bool = False) -> Contact | None:
        """Where a box that moves in a straight line first meets a wall, a shape, a body or the scene's edge."""
        length = max(abs(dx), abs(dy))
        reach = min(length, 2.0 * max(self.width, self.height) + _FALL_DEPTH)
        strides = math.ceil(reach / 2)
        for stride in range(strides):
            start, end = (reach / length * each / strides for each in (stride, stride + 1))
            bounds = casts.swept(box.shifted(dx * start, dy * start), dx * (end - start), dy * (end - start), SKIN)
            if contact := casts.first_contact(box, dx * end, dy * end, self._obstacles(bounds, platforms_stop)):
                return contact._replace(share=contact.share * end)
        return None

    def can_step(self, box: Box, there: Box) -> bool:
        """Whether it fits there, and no shape lies between."""
        return self.fits(there) and not self.meets_thin_wall(box, there.x - box.x, there.y - box.y)

    def meets_thin_wall(self, box: Box, dx: float, dy: float) -> Contact | None:
        """`cast`, against the solid shapes alone."""
        if self._shapes is None:
            return None
        pieces = self._shapes.pieces(*casts.swept(box, dx, dy))
        return casts.first_contact(box, dx, dy, (piece for piece in pieces if piece.kind == "solid"))

    def surface_under(self, box: Box) -> Surface:
        """What it stands on, seen from the side."""
        return surface_of(part_under(self._surfaces, box)) if self._surfaces else PLAIN

    def surface_in(self, box: Box) -> Surface:
        """What its middle is in."""
        return surface_of(part_at(self._surfaces, box.x, box.y)) if self._surfaces else PLAIN

    def is_pit(self, x: float, y: float) -> bool:
        return bool(self.geometry and self.geometry.has_pits and is_pit(self.geometry, x, y))

    def floor_at(self, x: float, feet: float) -> bool:
        """Whether a wall, a platform or the scene's edge lies just under this point, or a slope not far under it."""
        cell = math.floor(feet + 0.1), math.floor(x)
        if not (0 <= cell[0] < self.height and 0 <= cell[1] < self.width):
            return not 0 <= cell[1] < self.width or not self.height <= cell[0] < self._bottom
        if self.blocked[cell] or (self.platforms is not None and self.platforms[cell]):
            return True
        if not (self._shapes and (near := self._shapes.pieces(x - 1, feet - 1, x + 1, feet + 1))):
            return False
        depth = _SLOPE_DEPTH if any(piece.slants for piece in near) else LIP
        probe = Box(x, feet + depth / 2, 2 * SKIN, depth / 2)
        return any(casts.overlaps(probe, piece) for piece in self._obstacles(casts.swept(probe, 0, 0), True))

    def on_ladder(self, box: Box) -> bool:
        ladders = self.ladders
        column = math.floor(box.x)
        if ladders is None or not 0 <= column < self.width:
            return False
        return any(0 <= row < self.height and ladders[row, column] for row in box.cells()[1])

    def blocks_point(self, x: float, y: float) -> bool:
        """Whether a wall, a solid shape or the outside is there."""
        return self._in_cell(x, y) or bool(self._shapes and self._shapes.is_solid_at(x, y))

    def raycast(self, start: Point, end: Point) -> Point | None:
        """The first point in a wall between two others. Bodies do not stop it.

        It looks for blocked cells every quarter of a tile, and for shapes, which may be thin, exactly.
        """
        dx, dy = end[0] - start[0], end[1] - start[1]
        contact = self.meets_thin_wall(Box(*start, RAY, RAY), dx, dy)
        steps = min(math.ceil(math.dist(start, end) * 4), _MOST_RAY_STEPS)
        for step in range(1, math.ceil(steps * contact.share) if contact else steps):
            share = step / steps
            point = start[0] + dx * share, start[1] + dy * share
            if self._in_cell(*point):
                return point
        return (start[0] + dx * contact.share, start[1] + dy * contact.share) if contact else None

    def sweep_many(self, centres: Floats, halves: Floats, steps: Floats, axis: int) -> Floats:
        """`sweep` for many boxes at once, against the cells alone."""
        return bulk.limit_by_walls(self.blocked, centres, halves, steps, axis)

    def fits_at(self, body: Box, xs: Floats, ys: Floats) -> Mask:
        """`fits` at every crossing of these rising lines, with a row for each y. Shapes are left out."""
        free = ~bulk.overlapping_cells(self.blocked, xs, ys, body.half_width, body.half_height)
        free &= (np.abs(ys - self.height / 2) <= self.height / 2 - body.half_height + SKIN)[:, None]
        free &= np.abs(xs - self.width / 2) <= self.width / 2 - body.half_width + SKIN
        for box in self.boxes:
            free[bulk.overlapping_lines(body, box, xs, ys)] = False
        return free

    def nearest_free(self, box: Box) -> Point | None:
        """Its own position if it fits there, or else a spot just clear of a shape, or the nearest cell centre."""
        if self.fits(box):
            return box.x, box.y
        if self._in_shape(box):  # a cell that a shape cuts may have room that is off its centre
            for dx, dy in _NUDGES:
                if self.fits(there := box.shifted(dx, dy)):
                    return there.x, there.y
        return next((centre for centre in self._open_centres_near(box.x, box.y) if self.fits(box.at(centre))), None)

    def exits(self, body: Box, door: Box, facing: Facing) -> Iterator[tuple[Box, Facing]]:
        """The body set just beyond the door's facing edge, then its right one, then its left one."""
        for turn in (0, 1, -1):
            side = FACINGS[(FACINGS.index(facing) + turn) % 4]
            dx, dy = DIRECTIONS[side]
            x = door.x + dx * (door.half_width + body.half_width)
            yield body.at((x, door.y + dy * (door.half_height + body.half_height))), side

    def beside(self, body: Box, door: Box, facing: Facing) -> tuple[Point, Facing]:
        """Where a body comes out of a door, and the way it then faces."""
        exits = list(self.exits(body, door, facing))
        box, side = next((each for each in exits if self.fits(each[0])), exits[0])
        return self.nearest_free(box) or (box.x, box.y), side

    def _in_wall(self, box: Box, columns: range, rows: range) -> bool:
        if columns.start < 0 or rows.start < 0 or columns.stop > self.width or rows.start >= self.height:
            return True
        if rows.stop > self.height:
            if rows.stop > self._bottom:
                return True
            rows = range(rows.start, self.height)
        blocked = self.blocked
        for y in rows:
            for x in columns:
                if blocked[y, x]:
                    return True
        return self._shapes is not None and self._in_shape(box)

    def _sweep_cells(self, box: Box, step: float, axis: int, platforms_stop: bool) -> float:
        if not step:
            return 0.0
        sign, room = (1, step) if step > 0 else (-1, -step)
        edge = sign * box[axis] + box[2 + axis]
        line = math.ceil(edge - SKIN)
        while line < edge + room:
            along = line if sign > 0 else -line - 1
            leaves = along >= (self._bottom if axis else self.width) if sign > 0 else along < 0
            if leaves or self._line_stops(box, along, axis, self.platforms if platforms_stop else None):
                room = max(line - edge, 0.0)
                break
            line += 1
        for other in self._boxes if self._boxes is not None else self.boxes:
            gap = sign * other[axis] - other[2 + axis] - edge
            if -SKIN < gap < room and abs(other[1 - axis] - box[1 - axis]) < other[3 - axis] + box[3 - axis] - SKIN:
                room = max(gap, 0.0)
        return sign * room

    def _line_stops(self, box: Box, along: int, axis: int, platforms: Mask | None) -> bool:
        """Whether a row or a column has a wall, or one of these platforms, across the box's way."""
        length, breadth = (self.height, self.width) if axis else (self.width, self.height)
        middle, half = box[1 - axis], box[3 - axis]
        half = half - SKIN if half > SKIN else 0.0
        for at in range(math.floor(middle - half), math.floor(middle + half) + 1) if 0 <= along < length else ():
            cell = (along, at) if axis else (at, along)
            if 0 <= at < breadth and (self.blocked[cell] or (platforms is not None and platforms[cell])):
                return True
        return False

    def _in_cell(self, x: float, y: float) -> bool:
        return not (0 <= x < self.width and 0 <= y < self.height) or bool(self.blocked[math.floor(y), math.floor(x)])

    def _in_shape(self, box: Box, skin: float = SKIN) -> bool:
        if self._shapes is None:
            return False
        pieces = self._shapes.pieces(*casts.swept(box, 0, 0))
        return any(piece.kind == "solid" and casts.overlaps(box, piece, skin) for piece in pieces)

    def _strides(self, dx: float, dy: float) -> tuple[float, float, int]:
        """A step as so many short ones. One that is longer than the scene is cut to that."""
        longest = max(self.width, self._bottom)
        if -_STRIDE <= dx <= _STRIDE and -_STRIDE <= dy <= _STRIDE:
            return dx, dy, 1
        dx, dy = min(max(dx, -longest), longest), min(max(dy, -longest), longest)
        count = math.ceil(max(abs(dx), abs(dy)) / _STRIDE) or 1
        return dx / count, dy / count, count

    def _slide_on_shapes(self, box: Box, dx: float, dy: float, on_ground: bool, platforms_stop: bool) -> Slide:
        def around(box: Box, distance: float) -> list[Piece]:
            pieces = self._obstacles(casts.swept(box, 0, 0, distance), platforms_stop)
            return slopes.without_entered_platforms(box, pieces) if platforms_stop else pieces

        hit_wall = stopped = False
        step, _, strides = self._strides(dx, 0.0)
        # Twice the steepest slope, since a step over a crest goes up as far as the ground goes down.
        depth = 2 * STEEPEST * abs(step) + 2 * SKIN
        for _ in range(strides if dx else 0):
            pieces = around(box, depth + LIP)
            box, hit_wall = slopes.walk(box, step, on_ground, pieces)
            settled = slopes.settle(box, depth, pieces) if on_ground else None
            box, on_ground = settled or box, settled is not None
            stopped = on_ground
            if hit_wall:
                break
        _, step, strides = self._strides(0.0, dy)
        for _ in range(strides if dy and not stopped else 0):
            box, stopped = slopes.drop(box, step, around(box, abs(step) + SKIN))
            if stopped:
                break
        return Slide(box, stopped and dy >= 0, stopped and dy < 0, (1 if dx > 0 else -1) if hit_wall else 0)

    def _obstacles(self, bounds: Bounds, platforms_stop: bool) -> list[Piece]:
        """Everything that blocks within some bounds, as pieces. The outside counts as blocked cells."""
        left, top, right, bottom = bounds
        pieces = self._shapes.pieces(*bounds) if self._shapes else []
        pieces = pieces if platforms_stop else [piece for piece in pieces if piece.kind == "solid"]
        platforms = self.platforms if platforms_stop else None
        for y in range(math.floor(top), math.floor(bottom) + 1):
            for x in range(math.floor(left), math.floor(right) + 1):
                if not (0 <= x < self.width and 0 <= y < self._bottom) or (y < self.height and self.blocked[y, x]):
                    pieces.append(Piece(x, y, x + 1, y + 1))
                elif platforms is not None and y < self.height and platforms[y, x]:
                    pieces.append(Piece(x, y, x + 1, y + 1, "platform"))
        for x0, y0, across, down in self.boxes:
            if x0 - across <= right and x0 + across >= left and y0 - down <= bottom and y0 + down >= top:
                pieces.append(Piece(x0 - across, y0 - down, x0 + across, y0 + down))
        return pieces

    def _boxes_in_block(self, x: int, y: int) -> list[Box]:
        """The boxes that reach into a block of 4 × 4 cells."""
        if (found := self._boxes_by_block.get((x, y))) is None:
            middle_x, middle_y = x * 4 + 2, y * 4 + 2
            if len(self._given) <= _FEW_BOXES:
                found = [b for b in self.boxes if abs(b[0] - middle_x) <= b[2] + 2 and abs(b[1] - middle_y) <= b[3] + 2]
            else:
                rows = self._given = np.asarray(self._given, np.float64)
                found = _boxes_of(rows[(np.abs(rows[:, :2] - (middle_x, middle_y)) <= rows[:, 2:] + 2).all(axis=1)])
            self._boxes_by_block[x, y] = found
        return found

    def _open_centres_near(self, x: float, y: float) -> Iterator[Point]:
        """The centres of unblocked cells, nearest first, in ever wider rings."""
        x, y = min(max(x, 0), self.width), min(max(y, 0), self.height)
        inner = -1.0
        outer = 4
        while inner < self.width + self.height:
            left, top = max(int(x) - outer, 0), max(int(y) - outer, 0)
            rows, columns = np.nonzero(~self.blocked[top : int(y) + outer + 1, left : int(x) + outer + 1])
            xs, ys = columns + left + 0.5, rows + top + 0.5
            distances = np.sqrt((xs - x) ** 2 + (ys - y) ** 2)
            ring = np.flatnonzero((distances > inner) & (distances <= outer))
            for index in ring[np.argsort(distances[ring], kind="stable")]:
                yield float(xs[index]), float(ys[index])
            inner = outer
            outer = outer * 2


class _NearMap(CollisionMap):
    """A search tries several inputs from one spot, and many of them make the same steps."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._slides: dict[tuple[Box, float, float, bool, bool], Slide] = {}

    def slide(self, box: Box, dx: float, dy: float, on_ground: bool = False, platforms_stop: bool = True) -> Slide:
        key = box, dx, dy, on_ground, platforms_stop
        if (found := self._slides.get(key)) is None:
            found = self._slides[key] = CollisionMap.slide(self, box, dx, dy, on_ground, platforms_stop)
        return found


def _boxes_of(rows: Floats | Sequence[Box]) -> list[Box]:
    return [new_tuple(Box, row) for row in np.reshape(rows, (-1, 4)).tolist()]
