"""The state of things that are carried or thrown.

Such a thing is not solid, and is at the height of the player's middle. Only its picture is raised.
"""

from typing import NamedTuple

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.movement.bodies import entities_in
from doorsmith.physics.box import Box
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.state_fields import Real, RecordField, Tally

LIFT_TICKS = 12
"""For how long lifting holds the player still."""


class Carry(NamedTuple):
    x: float
    y: float
    """Where it was lifted from."""
    ticks: int = 0
    """Since then, up to `LIFT_TICKS`."""


class Throw(NamedTuple):
    vx: float
    vy: float
    ticks: int
    level_ticks: int
    """For how many ticks it flies level."""


CARRY = RecordField("carried", Carry, (Real, Real, Tally), shifted=lambda old, x, y: [old[0] + x, old[1] + y, old[2]])
THROW = RecordField("thrown", Throw, (Real, Real, Tally, Tally))


def is_aloft(entity: Entity) -> bool:
    return CARRY.key in entity.record.state or THROW.key in entity.record.state


def carried(context: RunContext) -> Entity | None:
    """What the player is carrying."""
    return next(filter(CARRY.is_set, entities_in(context, Box.of(context.player), context.player)), None)
