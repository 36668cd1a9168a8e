"""What a body is touching, and throwing it, for scripts."""

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.base.live import ticks_in
from doorsmith.mechanics.movement.bodies import falls
from doorsmith.mechanics.movement.falling import apply_state, platformer_map, platformer_state
from doorsmith.physics import platformer
from doorsmith.physics.box import Box, Point
from doorsmith.scenes.context import RunContext


def is_on_ground(context: RunContext, entity: Entity) -> bool:
    return falls(context, entity) and platformer_state(entity).on_ground


def wall_side(context: RunContext, entity: Entity) -> int:
    level = platformer_map(context, entity, within=1)
    return platformer.wall_beside(Box.of(entity), level, -1 if entity.facing == "west" else 1)


def launch(context: RunContext, entity: Entity, velocity: Point, seconds: float) -> None:
    """Raises `ValueError` for one that does not fall, or for a time that is out of range."""
    if not falls(context, entity):
        raise ValueError(f"{entity.id!r} does not fall here, so it cannot be launched; set its velocity instead")
    if not 0 <= seconds <= 3600:
        raise ValueError(f"seconds must be from 0 to 3600, not {seconds}")
    apply_state(entity, platformer.launch(platformer_state(entity), *velocity, ticks_in(seconds)))
