"""The functions by which expressions ask about entities: health, distance, line of sight and properties."""

from typing import Any

import numpy as np

from doorsmith.ecs.columns import Floats, Slots
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.combat.health import health_of, most_health_of
from doorsmith.mechanics.movement.bodies import clear_line
from doorsmith.scenes.context import RunContext

FAR_AWAY = 1e6


def distances(context: RunContext, name: str, slots: Slots) -> Floats:
    """What `distance` gives for each of these entities."""
    if (point := context.point(name)) is None:
        return np.full(len(slots), FAR_AWAY)
    here = context.world.columns.position.take(slots, axis=0)
    x, y = point.x - here[:, 0], point.y - here[:, 1]
    return np.sqrt(x * x + y * y)


def add_senses(context: RunContext) -> None:
    def entity(name: str) -> Entity | None:
        return next(iter(context.entities(name)), None)

    def me() -> Entity:
        """An expression that belongs to no entity speaks for the player."""
        return context.world.find(context.functions["self"]() or "") or context.player

    def distance(name: str) -> float:
        point = context.point(name) if context.current else None
        return (point - me().position).length if point else FAR_AWAY

    def sees(name: str) -> bool:
        point = context.point(name) if context.current else None
        return point is not None and clear_line(context, me().position, point)

    def prop(name: str) -> Any:
        return me().record.props.get(name, context.scene.props.get(name) if context.current else None)

    context.functions |= {
        "active": lambda name: bool((found := entity(name)) and found.active),
        "health": lambda name: health_of(entity(name)),
        "max_health": lambda name: most_health_of(entity(name)),
        "distance": distance,
        "sees": sees,
        "prop": prop,
    }
