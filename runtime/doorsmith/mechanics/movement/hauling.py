"""Moving a body by something other than its own controller: a hook, a throw, or the hands that hold it."""

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.movement.bodies import falls, walker_of
from doorsmith.physics.box import Point
from doorsmith.scenes.context import RunContext


def haul(context: RunContext, entity: Entity, velocity: Point) -> None:
    """Set its velocity for this tick, with gravity taken out. Walls and solid bodies still stop it."""
    pull = walker_of(context.player).gravity * TICK if falls(context, entity) else 0.0
    entity.velocity = (velocity[0] + 0.0, velocity[1] - pull + 0.0)


def glide_to(context: RunContext, entity: Entity, point: Point) -> None:
    """Put it at a point, through anything. Unlike a jump, this is drawn as motion."""
    shift = Vec(*point) - entity.position
    for member in entity.subtree():
        context.world.columns.position[member.slot] = point if member is entity else member.position + shift


def last_step(context: RunContext, entity: Entity) -> Vec:
    """How far it has moved in this tick."""
    return entity.position - Vec(*context.world.columns.previous[entity.slot].tolist())
