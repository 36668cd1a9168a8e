"""Walking the player somewhere with the stick and the mouse alone. Tours and click-to-walk both use it."""

import math
from collections.abc import Callable, Generator, Iterator

from doorsmith.core.input import Input
from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.kits.ground import Box, Ground, Point
from doorsmith.kits.interaction import REACH, responds_to
from doorsmith.kits.movement import WALKING_SPEED, ground_for
from doorsmith.kits.routes import find_route
from doorsmith.model.components import Door
from doorsmith.scenes.stage import Stage

Errand = Iterator[None]
"""Each item asks for one tick to be run."""

_STRIDE = WALKING_SPEED * TICK
_MOST_PLANS = 200


class NoWayError(Exception):
    """The target cannot be walked to."""


class Autopilot:
    """Its errands end early when the scene changes or their target is gone, and raise `NoWayError` if they fail."""

    def __init__(self, stage: Stage, devices: Input) -> None:
        self._stage = stage
        self._input = devices

    def walk_to(self, point: Point) -> Errand:
        spot, scene = Box(*point, 0, 0), self._stage.current
        yield from self._travel(lambda: spot, lambda me, _: me.overlaps(spot) or math.dist(me[:2], point) < 0.36)
        me = Box.of(self._stage.player)
        if self._stage.current is scene and me.distance(spot) < 0.5 and self._ground(None).fits(me.at(point)):
            yield from self._stride_to(point)

    def approach(self, entity: Entity) -> Errand:
        """Come within reach of it."""
        return self._travel(_tracking(entity), lambda me, it: me.distance(it) <= REACH - 0.05)

    def use(self, entity: Entity) -> Errand:
        """Use it or touch it, whichever it responds to."""
        if responds_to(entity, "touch") and not responds_to(entity, "use"):
            yield from self._touch(entity)
            return
        yield from self.approach(entity)
        if entity.alive:
            self._input.click(entity.id)
            yield

    def _touch(self, entity: Entity) -> Errand:
        stage, where = self._stage, _tracking(entity)
        if entity.id in stage.state.touching:  # a door responds only to a new touch
            yield from self._travel(where, lambda me, it: me.distance(it) > 0.05, entity)
            yield
        yield from self._travel(where, lambda me, it: min(me.gaps(it)) < -0.05 and 0.02 < max(me.gaps(it)) <= 0.53)
        for _ in range(20):
            if not entity.alive:
                return
            me, it = Box.of(stage.player), Box.of(entity)
            across, down = me.gaps(it)
            push = (math.copysign(1, it.x - me.x), 0.0) if across > down else (0.0, math.copysign(1, it.y - me.y))
            yield from self._tilt(*push)
            if entity.id in stage.state.touching or math.dist(me[:2], stage.player.position) > 2 * _STRIDE:
                return
        raise NoWayError

    def _travel(
        self, where: Callable[[], Box | None], arrived: Callable[[Box, Box], bool], leaving: Entity | None = None
    ) -> Errand:
        stage, scene = self._stage, self._stage.current
        for _ in range(_MOST_PLANS):
            target = where()
            if target is None or stage.current is not scene or arrived(Box.of(stage.player), target):
                return
            route = self._plan(target, arrived, leaving)
            for corner in route:
                if not (yield from self._stride_to(corner)) or (now := where()) is None:
                    break
                if arrived(Box.of(stage.player), now) or math.dist(now[:2], target[:2]) > 1:  # it has moved
                    break
        raise NoWayError

    def _plan(self, target: Box, arrived: Callable[[Box, Box], bool], leaving: Entity | None) -> list[Point]:
        me = Box.of(self._stage.player)
        route = find_route(self._ground(leaving), me, (target.x, target.y), lambda box: arrived(box, target))
        if route is None:
            raise NoWayError
        return route

    def _ground(self, leaving: Entity | None) -> Ground:
        """Touch doors count as obstacles, unless the player is standing in them."""
        stage = self._stage
        me = Box.of(stage.player)
        doors = [entity for entity in stage.world if (door := entity.get(Door)) and door.on == "touch"]
        avoided = [door for door in doors if door.active and door is not leaving and not me.overlaps(Box.of(door))]
        return ground_for(stage, stage.player, avoided)

    def _stride_to(self, point: Point) -> Generator[None, None, bool]:
        """Go in a straight line. False if something stopped the player, or moved them elsewhere."""
        stage, scene = self._stage, self._stage.current
        while stage.current is scene and (left := math.dist(here := stage.player.position, point)) > 1e-9:
            scale = 1 / max(left, _STRIDE)
            yield from self._tilt((point[0] - here.x) * scale, (point[1] - here.y) * scale)
            gained = left - math.dist(stage.player.position, point)
            if stage.current is not scene or not min(left, _STRIDE) / 100 < gained <= 2 * _STRIDE:
                return False
        return True

    def _tilt(self, x: float, y: float) -> Errand:
        self._input.steer(x, y)
        try:
            yield
        finally:
            self._input.steer(0, 0)


def _tracking(entity: Entity) -> Callable[[], Box | None]:
    return lambda: Box.of(entity) if entity.alive else None
