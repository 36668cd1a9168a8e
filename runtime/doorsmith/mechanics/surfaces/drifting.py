"""Ice, water and conveyors, seen from above. They change how far a body goes, and leave its velocity as it chose it."""

from typing import NamedTuple

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.combat.health import KNOCKBACK
from doorsmith.mechanics.movement.bodies import scene_map
from doorsmith.mechanics.surfaces.grounded import bodies_on_surfaces, is_on_raft
from doorsmith.model.components.brain import Brain
from doorsmith.model.components.switches import Pushable
from doorsmith.physics.box import Box, Point
from doorsmith.physics.surfaces import PLAIN, WADING, Surface
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.state_fields import Real, RecordField, StateRoster

_AT_REST = 0.01


class Skid(NamedTuple):
    """How fast a body on ice is really going."""

    vx: float
    vy: float


SKID = RecordField("skid", Skid, (Real, Real))


class DriftSystem:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._skidding = StateRoster(context.world, SKID)
        self._under_way: list[tuple[Entity, Vec, Vec, Point]] = []
        """Those on ice, between the two halves of one tick, each with its position, its speed and the flow."""

    def before_bodies_move(self) -> dict[int, Point]:
        """What to add to the velocity of each slot."""
        context = self._context
        geometry = context.scene.tilemap.geometry
        drifts: dict[int, Point] = {}
        if geometry and geometry.has_surfaces and context.scene.movement == "top-down":
            level = scene_map(context)
            for entity in bodies_on_surfaces(context, geometry):
                surface = level.surface_in(Box.of(entity))
                # A block must stay on the grid.
                if surface != PLAIN and not (entity.get(Pushable) or is_on_raft(context, entity)):
                    drifts[entity.slot] = self._speed(entity, surface) + surface.flow - entity.velocity
            for entity in bodies_on_surfaces(context, geometry, TICK) if geometry.has_pits else ():
                walks = entity.get(Brain) and entity is not context.player and not KNOCKBACK.is_set(entity)
                if walks and level.is_pit(*(entity.position + entity.velocity * TICK)):
                    entity.velocity = (0.0, 0.0)
                    drifts.pop(entity.slot, None)
        return drifts

    def after_bodies_move(self) -> None:
        """What has stopped a body on ice takes its speed."""
        if not self._under_way and self._skidding.is_empty:
            return
        under_way, self._under_way = self._under_way, []
        for entity in self._skidding.oldest_first():
            self._skidding.stop(entity)
        for entity, start, speed, flow in under_way:
            moved = (entity.position - start) / TICK - flow
            was_slowed = moved.length < speed.length - 1e-6
            self._skidding.start(entity, Skid(*(moved if was_slowed else speed)))

    def stop(self, entity: Entity) -> None:
        self._skidding.stop(entity)

    def _speed(self, entity: Entity, surface: Surface) -> Vec:
        wanted = entity.velocity * (WADING if surface.water else 1)
        if surface.grip == 1:
            return wanted
        speed = Vec(*(SKID.get(entity) or wanted))
        change = wanted - speed
        speed = wanted if change.length < _AT_REST else speed + change * _response(surface)
        self._under_way.append((entity, entity.position, speed, surface.flow))
        return speed


def stick_towards(player: Entity, surface: Surface, offset: Vec, speed: float) -> Vec:
    """The tilt that takes the player along an offset, against the flow, and in time to stop on ice."""
    response = _response(surface)
    pace = min(speed * (WADING if surface.water else 1), offset.length * response / TICK)
    wanted = offset.unit() * pace - surface.flow
    going = Vec(*(SKID.get(player) or wanted))
    stick = (going + (wanted - going) / response) / (speed * (WADING if surface.water else 1))
    return stick / max(stick.length, 1)


def _response(surface: Surface) -> float:
    """The share of a change of velocity that takes effect in one tick."""
    return surface.grip / (3 - 2 * surface.grip)
