"""How the bot lines up with a target, and acts towards it."""

from collections.abc import Callable

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.base.live import BotTask, Pilot, StepError
from doorsmith.mechanics.movement.aloft import is_aloft
from doorsmith.mechanics.movement.bodies import clear_line, entities_in
from doorsmith.mechanics.movement.sliding import is_sliding
from doorsmith.model.components.combat import Health
from doorsmith.model.components.switches import Lever
from doorsmith.model.project.tour import TourStep
from doorsmith.physics.box import Box
from doorsmith.scenes.context import RunContext

Where = Callable[[], Box | None]
"""Gives a target's box, or None once it is gone."""
_CELL = 0.5
_LEEWAY = 0.3
"""How far off a small target's middle a shot may pass."""
_SHORT_OF = 0.05
_SLACK = 0.013
"""Keeps the limits off the route's lattice, where rounding would decide whether the bot had arrived."""


def tracking(entity: Entity) -> Where:
    return lambda: Box.of(entity) if entity.alive else None


def target_of(pilot: Pilot, step: TourStep) -> Where:
    """An entity, or the nearest of an archetype. A place or a point stands for a tile around it."""
    point = pilot.game.context.scene.places.get(step.target)
    if not point and (entity := pilot.nearest([each for each in pilot.targets(step.target) if not is_aloft(each)])):
        return tracking(entity)
    if (spot := point or step.point) is None:
        raise StepError(f"{step.target!r} is in the air, so it cannot be aimed at")
    return lambda: Box(*spot, _CELL, _CELL)


def line_up(
    pilot: Pilot, where: Where, reach: float, half_width: float, lands_at: float | None, aims_up: bool = False
) -> BotTask:
    """Come within `reach` of a target, with a straight lane to it for something of that width.

    `lands_at` is for what must come down on a target that does not stop it: the distance between their middles.
    """
    context = pilot.game.context
    from_the_side = context.scene.movement == "platformer"

    def is_lined_up(me: Box, it: Box) -> bool:
        way = way_to(me, it)
        if way.y and from_the_side and not (aims_up and way.y < 0):
            return False
        off, room = (abs(me.y - it.y), it.half_height) if way.x else (abs(me.x - it.x), it.half_width)
        is_near = off <= max(room - _SLACK, _LEEWAY) and max(me.gaps(it)) <= reach - _SLACK
        if lands_at is not None and not _stops_things(context, it):
            is_near = off <= _LEEWAY and abs(abs(it.x - me.x if way.x else it.y - me.y) - lands_at) <= _LEEWAY
        return is_near and _is_clear(context, me, it, way, half_width)

    yield from pilot.come_to(where, is_lined_up)
    while is_sliding(context.player):
        yield


def way_to(me: Box, it: Box) -> Vec:
    """The one of the four directions in which it mostly lies."""
    across, down = me.gaps(it)
    return Vec(1 if it.x > me.x else -1, 0) if across > down else Vec(0, 1 if it.y > me.y else -1)


def press_towards(pilot: Pilot, action: str, way: Vec, aims: bool = False) -> BotTask:
    is_aimed = aims and way.y and pilot.game.context.scene.movement == "platformer"
    # The least tilt turns the player, and on a grid takes no step.
    pilot.input.steer(*way.unit() * (1 if is_aimed else 0.01))
    pilot.input.press(action)
    try:
        yield
    finally:
        pilot.input.release(action)
        pilot.input.steer(0, 0)


def _stops_things(context: RunContext, it: Box) -> bool:
    there = entities_in(context, Box(it.x, it.y, _SHORT_OF, _SHORT_OF), context.player)
    return context.scene.blocked(it.x, it.y) or any(
        context.world.columns.solid[each.slot] or each.get(Health) or each.get(Lever) for each in there
    )


def _is_clear(context: RunContext, me: Box, it: Box, way: Vec, half_width: float) -> bool:
    start = Vec(me.x, me.y)
    length = (abs(it.x - me.x) - it.half_width if way.x else abs(it.y - me.y) - it.half_height) - _SHORT_OF
    if length <= 0:
        return True
    sides = (Vec(way.y, way.x) * offset for offset in (-half_width, half_width))
    if not all(clear_line(context, start + side, start + side + way * length) for side in sides):
        return False
    lane = Box(*start + way * (length / 2), *((length / 2, half_width) if way.x else (half_width, length / 2)))
    return not any(context.world.columns.solid[each.slot] for each in entities_in(context, lane, context.player))
