"""What a creature under gravity can do next, found by trying it on the platformer controller.

It looks one jump or one ladder ahead. The bot's search looks further, but costs too much to run for every creature.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from doorsmith.core.input import Controls
from doorsmith.core.loop import TICK
from doorsmith.model.components.movement import Walker
from doorsmith.physics import platformer
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.platformer import PlatformerState
from doorsmith.physics.surfaces import parts_touching

SINK = 0.05
"""How far a body is put down into a platform, so as to pass through it."""
_JUMP = frozenset({"jump"})
_LONGEST_FLIGHT = 150
_PROBE = 0.02
_FARTHEST_WALK = 16
_STRIDE = 0.5


class Ground(NamedTuple):
    """A body's way of moving, and the map that it moves on."""

    walker: Walker
    level: CollisionMap

    def controls(self, box: Box, x: float, jump: bool = False) -> Controls:
        """Towards an x, and no further. Jump is always held, so that a jump has its full height."""
        stride = self.walker.speed * TICK
        tilt = max(-1.0, min((x - box.x) / stride, 1.0)) if stride and abs(x - box.x) > 1e-9 else 0.0
        return Controls(move=(tilt, 0.0), held=_JUMP, pressed=_JUMP if jump else frozenset())

    def at_wall(self, box: Box, way: int) -> bool:
        """A slope that it can walk up is no wall."""
        slide = self.level.slide(box, way * _PROBE, _PROBE, True)
        return bool(slide.wall) and abs(slide.box.x - box.x) < _PROBE / 2

    def at_ledge(self, box: Box, way: int) -> bool:
        """Whether a body like it, just ahead of it, would fall or be hurt. One that skids looks further ahead."""
        grip = self.level.surface_under(box).grip
        skid = _skid(self.walker, grip)
        reach = 2 * box.half_width
        for distance in (reach, *([skid] if skid else [])):
            slide = self.level.slide(box, way * distance, _PROBE, True)
            if not slide.landed or (self.hurts(slide.box.shifted(-way * reach * 0.9, 0)) and not self.hurts(box)):
                return True
            box = slide.box
        return False

    def hurts(self, box: Box) -> bool:
        geometry = self.level.geometry
        if not (geometry and geometry.has_surfaces):
            return False
        surfaces = (part.feature.surface for part in parts_touching(geometry, box.grown(SINK)))
        return any(each and (each.damage or each.pit) for each in surfaces)

    def landing(self, state: PlatformerState, x: float, jump: bool) -> Box | None:
        """Where it comes down if it steers for an x. None if it is hurt on the way, or stays where it is."""
        has_left = False
        for tick in range(_LONGEST_FLIGHT):
            before = state.box
            state = platformer.step(state, self.controls(before, x, jump and not tick), self.walker, self.level)
            if self.hurts(state.box) or state.box.y > self.level.height or (state.box == before and state.on_ground):
                return None
            if has_left and state.on_ground:
                return state.box
            has_left = not state.on_ground
        return None

    def jump_length(self) -> float:
        """On the level."""
        walker = self.walker
        return walker.speed * 2 * platformer.takeoff_speed(walker.jump, walker.gravity) / walker.gravity

    def is_on_platform(self, box: Box) -> bool:
        return not self.level.slide(box, 0.0, SINK, False, False).landed

    def has_floor_above(self, box: Box, x: float) -> bool:
        """Whether there may be something to jump onto over an x. It saves trying most jumps."""
        feet = box.y + box.half_height
        heights = (each * _STRIDE for each in range(1, int(self.walker.jump / _STRIDE) + 1))
        return any(self.level.floor_at(x, feet - height) for height in heights)

    def ladder(self, box: Box, up: bool, towards: float) -> float | None:
        """The x of a ladder that it can walk to and that leads up, or down: the one that is least out of its way."""
        if self.level.ladders is None:
            return None
        found = []
        for way in (-1, 1):
            rungs = (each.at((math.floor(each.x) + 0.5, each.y)) for each, stands in self._floor(box, way) if stands)
            found += list(islice((each.x for each in rungs if self.can_climb(each, up)), 1))
        return _least_detour(found, box.x, towards)

    def way_down(self, box: Box, towards: float) -> float | None:
        """An x just beyond an end of its floor, with safe ground below: the one that is least out of its way."""
        found = []
        for way in (-1, 1):
            *_, (end, stands) = self._floor(box, way)
            below = self.level.slide(end, 0.0, self.level.height - end.y)
            if not stands and below.landed and not self.hurts(below.box):
                found.append(end.x + way)
        return _least_detour(found, box.x, towards)

    def _floor(self, box: Box, way: int) -> Iterator[tuple[Box, bool]]:
        """The body at each stride along its floor, and whether it stands there. Only the last may not."""
        yield box, True
        for _ in range(int(_FARTHEST_WALK / _STRIDE)):
            slide = self.level.slide(box, way * _STRIDE, _PROBE, True)
            yield slide.box, slide.landed
            if slide.wall or not slide.landed:
                return
            box = slide.box

    def can_climb(self, box: Box, up: bool) -> bool:
        there = box.shifted(0, -SINK if up else SINK)
        soles = Box(box.x, box.y + box.half_height + SINK / 2, SINK, SINK / 4)
        return self.level.on_ladder(box if up else soles) and self.level.fits(there)


def _least_detour(xs: list[float], start: float, end: float) -> float | None:
    return min(xs, key=lambda x: abs(x - start) + abs(x - end), default=None)


def _skid(walker: Walker, grip: float) -> float:
    """How far it slides once it lets go, or a little more."""
    if walker.friction is None and grip >= 1:
        return 0.0
    return min(walker.speed * walker.speed / (2 * (walker.friction or 6 * walker.speed) * max(grip, 0.01)), 3.0)
