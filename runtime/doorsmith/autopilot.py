"""Walking the player somewhere with the stick and the mouse alone. Tours and click-to-walk both use it."""

import math
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial

from doorsmith.core.input import DASH, Input
from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.base.live import BotTask, LiveGame, NoWayError
from doorsmith.mechanics.combat.health import KNOCKBACK, SAFE_UNTIL, health_of
from doorsmith.mechanics.interaction import REACH, responds_to
from doorsmith.mechanics.movement import ferrying
from doorsmith.mechanics.movement.bodies import collision_map_for, entities_in, scene_map, walker_of
from doorsmith.mechanics.movement.falling import has_foothold
from doorsmith.mechanics.movement.forecasting import forecast_for_player
from doorsmith.mechanics.movement.sliding import is_sliding
from doorsmith.mechanics.registry import MECHANICS
from doorsmith.mechanics.surfaces.dangers import dangers_near
from doorsmith.mechanics.surfaces.drifting import stick_towards
from doorsmith.model.components.brain import Brain
from doorsmith.model.components.combat import Harm, Health
from doorsmith.model.components.door import Door
from doorsmith.navigation.jump_search import InputBurst, find_inputs
from doorsmith.navigation.routes import GridStep, Pause, find_route, find_steps, no_pause
from doorsmith.physics.box import Box, Point, cell_centre
from doorsmith.physics.collision_map import CollisionMap

_Leg = Generator[None, None, bool]
"""A stretch of a plan. It gives False if the rest of the plan no longer holds."""
_MOST_PLANS = 200
_PATIENCE = 30
_LONGEST_FALL = 600
_LONGEST_SLIDE = 6000
_LONGEST_WAIT = 300
"""All in ticks."""
_AT_A_POINT = 0.36
_NEAR_ENOUGH = 0.05
"""To a corner that is on ice, in tiles."""
_AVOIDED = [(each.component, each.bot_avoids) for each in MECHANICS if each.bot_avoids]
_STEPPED_ON = [each.component for each in MECHANICS if each.is_stepped_on]


class Autopilot:
    """Its tasks end early when the scene changes or their target is gone, and raise `NoWayError` if they fail."""

    def __init__(self, game: LiveGame, devices: Input, most_tries: int = 20_000, pause: Pause = no_pause) -> None:
        """`most_tries` bounds the search for a way through a platformer scene."""
        self.game = game
        self.input = devices
        self._context = game.context
        self._most_tries = most_tries
        self._pause = pause
        self.avoided: list[Entity] = []
        """Kept off as touch doors are."""
        self.crosses_hazards = False
        """Whether, from above or on a grid, it takes hits that the player survives where there is no way round."""

    @property
    def _step_length(self) -> float:
        return walker_of(self._context.player).speed * TICK

    def targets(self, name: str) -> list[Entity]:
        """The entity, or the archetype's instances. A name such as rat# means the spawned ones, the newest first."""
        if name.endswith("#"):
            return [each for each in reversed(self._context.world.instances(name[:-1])) if each.id.startswith(name)]
        return self._context.entities(name)

    def nearest(self, entities: list[Entity]) -> Entity | None:
        return min(entities, key=lambda each: (each.position - self._context.player.position).length, default=None)

    def walk_to(self, point: Point) -> BotTask:
        spot = Box(*point, 0, 0)
        scene = self._context.current
        yield from self._travel(
            lambda: spot,
            lambda me, _: me.overlaps(spot) or math.dist(me[:2], point) < _AT_A_POINT,
            before_planning=partial(self._wait_for_room, spot)
            if self._context.scene.movement == "platformer"
            else None,
        )
        me = Box.of(self._context.player)
        if (
            self._context.current is scene
            and self._context.scene.movement == "top-down"
            and me.distance(spot) < 0.5
            and self._map(None, spot, takes_hits=False).fits(me.at(point))
        ):
            yield from self._walk_straight_to(point)

    def _wait_for_room(self, spot: Box) -> BotTask:
        """Wait for a creature to leave it. A search for a spot that is taken would try every jump before it failed."""
        context = self._context
        scene = context.current
        for _ in range(_LONGEST_WAIT):
            me = Box.of(context.player)
            is_taken = any(each.get(Brain) for each in entities_in(context, me.at(spot[:2]), context.player))
            if context.current is not scene or not is_taken:
                return
            if _has_room(collision_map_for(context, context.player), me, spot, 0.5):
                return
            yield
        if not _has_room(collision_map_for(context, context.player), Box.of(context.player), spot, 1):
            raise NoWayError

    def approach(self, entity: Entity) -> BotTask:
        """Come within reach of it."""
        return self._travel(_tracking(entity), lambda me, it: me.distance(it) <= REACH - 0.05)

    def come_beside(self, entity: Entity) -> BotTask:
        """Come within reach of it, and level with it along one axis."""
        return self._travel(_tracking(entity), lambda me, it: min(me.gaps(it)) < -0.05 and max(me.gaps(it)) <= 0.53)

    def come_to(self, where: Callable[[], Box | None], arrived: Callable[[Box, Box], bool]) -> BotTask:
        return self._travel(where, arrived)

    def use(self, entity: Entity) -> BotTask:
        """Use it or touch it, whichever it responds to."""
        if not responds_to(self.game, entity, "use") and self._is_for_touching(entity):
            yield from self._touch(entity)
            return
        yield from self.approach(entity)
        if entity.alive:
            self.input.click(entity.id)
            yield

    def _touch(self, entity: Entity) -> BotTask:
        context = self._context
        where = _tracking(entity)
        if context.scene.movement != "top-down" and not context.world.columns.solid[entity.slot]:
            if entity.id in context.state.touching:
                yield from self._travel(where, lambda me, it: me.distance(it) > 0.05, entity)
            try:
                yield from self._travel(where, lambda me, it: me.overlaps(it), entity)
                return
            except NoWayError:  # one that is set in a wall or a body is leant on, below
                is_in_the_open = entity.alive and collision_map_for(context, context.player).fits(Box.of(entity))
                if is_in_the_open and context.scene.movement == "platformer":
                    raise
        if entity.id in context.state.touching:  # a door responds only to a new touch
            yield from self._travel(where, lambda me, it: me.distance(it) > 0.05, entity)
            yield
        yield from self._line_up_with(entity)
        for _ in range(20):
            if not entity.alive:
                return
            me, it = Box.of(context.player), Box.of(entity)
            yield from self._steer(*_push_towards(me, it))
            if (
                entity.id in context.state.touching
                or math.dist(me[:2], context.player.position) > 2 * self._step_length
            ):
                return
        if context.scene.movement != "top-down" or context.world.columns.solid[entity.slot]:
            raise NoWayError
        yield from self._travel(where, lambda me, it: me.overlaps(it), entity)  # a corner was in the way

    def _line_up_with(self, entity: Entity) -> BotTask:
        """Come beside it, if possible where a step towards it touches none of the doors next to it."""
        where = _tracking(entity)
        doors = [Box.of(each) for each in self._obstacles(entity) if each.get(Door)] if entity.alive else []
        doors = [each for each in doors if each.distance(Box.of(entity)) < 1]

        def is_beside(me: Box, it: Box) -> bool:
            return min(me.gaps(it)) < -0.05 and 0.02 < max(me.gaps(it)) <= 0.53

        def touches_only_it(me: Box, it: Box) -> bool:
            (x, y), way = _push_towards(me, it), max(me.gaps(it)) + self._step_length
            return is_beside(me, it) and not any(map(me.at((me.x + x * way, me.y + y * way)).overlaps, doors))

        if doors and self._context.scene.movement == "top-down":
            with suppress(NoWayError):
                yield from self._travel(where, touches_only_it)
                return
        yield from self._travel(where, is_beside)

    def _travel(
        self,
        where: Callable[[], Box | None],
        arrived: Callable[[Box, Box], bool],
        leaving: Entity | None = None,
        before_planning: Callable[[], BotTask] | None = None,
    ) -> BotTask:
        context = self._context
        scene = self._context.current
        for _ in range(_MOST_PLANS):
            if before_planning and context.current is scene:
                yield from before_planning()
            target = where()
            if target is None or context.current is not scene or arrived(Box.of(context.player), target):
                return
            for leg in self._plan(target, arrived, leaving):
                if not (yield from leg) or context.current is not scene or (now := where()) is None:
                    break
                if arrived(Box.of(context.player), now) or math.dist(now[:2], target[:2]) > 1:  # it has moved
                    break
        raise NoWayError

    def _plan(self, target: Box, arrived: Callable[[Box, Box], bool], leaving: Entity | None) -> list[_Leg]:
        context = self._context
        legs = self._plan_with(target, arrived, leaving, takes_hits=False)
        if legs is None and self.crosses_hazards and context.scene.movement != "platformer":
            if KNOCKBACK.get(context.player):
                return [self._wait_out_knockback()]
            legs = self._plan_with(target, arrived, leaving, takes_hits=True)
        if legs is None:
            raise NoWayError
        return legs

    def _plan_with(
        self, target: Box, arrived: Callable[[Box, Box], bool], leaving: Entity | None, takes_hits: bool
    ) -> list[_Leg] | None:
        context = self._context
        me = Box.of(self._context.player)
        towards = (target.x, target.y)

        def there(box: Box) -> bool:
            return arrived(box, target)

        if context.scene.movement == "platformer":
            forecast = forecast_for_player(context, self._obstacles(leaving))
            moves = find_inputs(forecast, towards, there, self._most_tries, self._pause)
            legs = None if moves is None else [self._play(move) for move in moves]
            if legs is None and not has_foothold(context.player):  # as when knocked over a pit, to be put back
                legs = [self._fall()]
        elif context.scene.movement == "grid":
            here = cell_centre(me[:2])
            level = collision_map_for(context, context.player)
            steps = find_steps(level, self._map(leaving, target, takes_hits), me.at(here), there, self._pause)
            legs = None if steps is None else [self._step(each) for each in steps or [GridStep(Vec(0, 0), here)]]
        else:
            legs = self._plan_from_above(self._map(leaving, target, takes_hits), towards, there)
        return legs

    def _plan_from_above(self, level: CollisionMap, towards: Point, there: Callable[[Box], bool]) -> list[_Leg] | None:
        """On foot, or else as far as the other side of a raft's crossing."""
        context = self._context

        def route_from(start: Box) -> list[Point] | None:
            return find_route(level, start, towards, there, pause=self._pause)

        if (corners := route_from(Box.of(context.player))) is not None:
            return [self._walk_straight_to(corner) for corner in corners]
        if found := ferrying.find_crossing(context, level, lambda start: route_from(start) is not None, self._pause):
            corners, crossing = found
            return [
                *map(self._walk_straight_to, corners),
                self._ride(crossing),
                self._walk_straight_to(crossing.landing[:2]),
            ]
        return None

    def _map(self, leaving: Entity | None, target: Box, takes_hits: bool) -> CollisionMap:
        context = self._context
        obstacles = [each for each in self._obstacles(leaving) if not (takes_hits and self._may_cross(each))]
        level = collision_map_for(context, context.player, obstacles)
        dangers = dangers_near(context, Box.of(context.player), target, self._survives if takes_hits else None)
        return scene_map(context, [*level.boxes, *dangers]) if dangers else level

    def _may_cross(self, entity: Entity) -> bool:
        harm = entity.get(Harm)
        return bool(
            harm and not (entity.get(Door) or entity in self.avoided) and self._survives(harm.damage, harm.kind)
        )

    def _survives(self, damage: int, kind: str | None = None) -> bool:
        """Whether the next hit would leave the player alive, or could not land yet."""
        player = self._context.player
        health = player.get(Health)
        is_safe = SAFE_UNTIL.get(player) > self._context.state.tick
        return health is None or is_safe or health.suffered(damage, kind) < health_of(player)

    def _wait_out_knockback(self) -> _Leg:
        while KNOCKBACK.get(self._context.player):
            yield
        return False

    def _obstacles(self, leaving: Entity | None) -> list[Entity]:
        """Touch doors that would open, and fixed hazards count as obstacles, unless the player is standing in them."""
        me = Box.of(self._context.player)
        found = [each for each in self._context.world if self._is_avoided(each) or each in self.avoided]
        found = [each for each in found if each.active and each is not leaving]
        return [each for each in found if not me.overlaps(Box.of(each))]

    def _is_avoided(self, entity: Entity) -> bool:
        return any(avoids(self.game, entity, part) for kind, avoids in _AVOIDED if (part := entity.get(kind)))

    def _is_for_touching(self, entity: Entity) -> bool:
        is_stepped_on = any(map(entity.get, _STEPPED_ON)) or self._context.world.columns.trigger[entity.slot]
        return bool(is_stepped_on) or responds_to(self.game, entity, "touch")

    def _play(self, move: InputBurst) -> _Leg:
        """False if the player did not end where the plan had them."""
        context = self._context
        scene = self._context.current
        try:
            if move.jump:
                self.input.press("jump")
            else:
                self.input.release("jump")
            if move.dash:
                self.input.tap(DASH)
            for _ in range(move.ticks):
                yield from self._steer(*move.stick)
                if context.current is not scene:
                    return False
        finally:
            if not move.still_rising or context.current is not scene:
                self.input.release("jump")
        return math.dist(context.player.position, move.end) < 1e-4

    def _fall(self) -> _Leg:
        scene = self._context.current
        for _ in range(_LONGEST_FALL):
            yield
            if self._context.current is not scene or has_foothold(self._context.player):
                return False
        raise NoWayError

    def _ride(self, crossing: ferrying.Crossing) -> _Leg:
        if not (yield from ferrying.ride(self._context, crossing, self._steer)):
            raise NoWayError
        return True

    def _step(self, step: GridStep) -> _Leg:
        context = self._context
        scene = self._context.current
        if not is_sliding(context.player):
            yield from self._steer(*step.direction)
        for _ in range(_LONGEST_SLIDE):
            if context.current is not scene or not is_sliding(context.player):
                return math.dist(context.player.position, step.end) < 1e-4
            yield
        raise NoWayError

    def _walk_straight_to(self, point: Point) -> _Leg:
        """Go in a straight line. False if something stopped the player, or moved them elsewhere."""
        context = self._context
        scene = self._context.current
        if (geometry := context.scene.tilemap.geometry) and geometry.has_surfaces:
            return (yield from self._walk_over_surfaces_to(point))
        while context.current is scene and (left := math.dist(here := context.player.position, point)) > 1e-9:
            scale = 1 / max(left, self._step_length)
            yield from self._steer((point[0] - here.x) * scale, (point[1] - here.y) * scale)
            gained = left - math.dist(context.player.position, point)
            if context.current is not scene or not min(left, self._step_length) / 100 < gained <= 2 * self._step_length:
                return False
        return True

    def _walk_over_surfaces_to(self, point: Point) -> _Leg:
        """Ice and conveyors carry the player off the line, so it gives up only after a time with no gain."""
        context = self._context
        scene, player = context.current, context.player
        nearest, patience = math.inf, _PATIENCE
        while context.current is scene and (offset := Vec(*point) - player.position).length > 1e-4:
            patience = _PATIENCE if offset.length < nearest * 0.999 else patience - 1
            nearest = min(nearest, offset.length)
            if not patience:
                return False
            surface = scene_map(context).surface_in(Box.of(player))
            yield from self._steer(*stick_towards(player, surface, offset, walker_of(player).speed))
            if offset.length < _NEAR_ENOUGH and surface.grip < 1:
                break
        return context.current is scene

    def _steer(self, x: float, y: float) -> BotTask:
        self.input.steer(x, y)
        try:
            yield
        finally:
            self.input.steer(0, 0)


def _has_room(level: CollisionMap, body: Box, spot: Box, leeway: float) -> bool:
    """Whether the body fits near a spot. A `leeway` of 1 is all that counts as being there."""
    reach_x, reach_y = max(body.half_width, _AT_A_POINT), max(body.half_height, _AT_A_POINT)
    shares = [leeway * each / 4 for each in range(-4, 5)]
    return any(level.fits(body.at((spot.x + x * reach_x, spot.y + y * reach_y))) for x in shares for y in shares)


def _push_towards(me: Box, it: Box) -> Point:
    across, down = me.gaps(it)
    return (math.copysign(1, it.x - me.x), 0.0) if across > down else (0.0, math.copysign(1, it.y - me.y))


def _tracking(entity: Entity) -> Callable[[], Box | None]:
    return lambda: Box.of(entity) if entity.alive else None
