"""Pressure plates: they hold a latch on while something stands on them."""

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.live import LiveGame
from doorsmith.mechanics.movement.bodies import entities_in
from doorsmith.model.components.switches import Plate, Pushable, own_latch
from doorsmith.model.schema.base import Boolean
from doorsmith.physics.box import Box
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.state_fields import StateField

PLATE_DOWN = StateField("down", Boolean, False)


def sensitive_part(plate: Box) -> Box:
    """The middle of a plate, which a body has to overlap."""
    return Box(plate.x, plate.y, plate.half_width / 2, plate.half_height / 2)


def _weigh(game: LiveGame, plates: list[tuple[Entity, Plate]]) -> None:
    """A latch that several plates share is on while any of them is down."""
    latches: dict[str, bool] = {}
    changed = []
    for entity, plate in plates:
        latch = own_latch(game.scene_id, entity.id, plate)
        was_down = PLATE_DOWN.get(entity)
        is_down = (was_down and plate.stays) or _is_weighed_down(game.context, entity, plate)
        latches[latch] = latches.get(latch, False) or is_down or (plate.stays and game.latch(latch))
        if is_down != was_down:
            PLATE_DOWN.set(entity, is_down)
            changed.append((entity, plate, is_down))
    for latch, on in latches.items():
        game.set_latch(latch, on)
    for entity, plate, is_down in changed:
        game.play_sound(plate.sound if is_down else None)
        game.announce(entity, "switched", on=is_down)


def _is_weighed_down(context: RunContext, entity: Entity, plate: Plate) -> bool:
    over = entities_in(context, sensitive_part(Box.of(entity)), entity)
    bodies = [each for each in over if context.world.columns.solid[each.slot]]
    if plate.by == "anything":
        return bool(bodies)
    return context.player in bodies if plate.by == "player" else any(each.get(Pushable) for each in bodies)


PLATE = Mechanic(
    Plate,
    ToTheSolver.MODELLED,
    each_tick=_weigh,
    is_on=lambda game, entity, plate: PLATE_DOWN.get(entity),
    is_stepped_on=True,
)
