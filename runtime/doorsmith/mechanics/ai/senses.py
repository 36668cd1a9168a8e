"""What expressions can ask about entities."""

import math
from typing import Any

from doorsmith.ecs.entity import Entity
from doorsmith.model.danger import Health
from doorsmith.physics.box import Point
from doorsmith.scenes.stage import Stage

FAR_AWAY = 1e6


def health_of(entity: Entity | None) -> int:
    """0 for one that is gone, or has no health."""
    most = most_health_of(entity)
    return min(most, int(entity._notes.get("health", most))) if entity else 0


def most_health_of(entity: Entity | None) -> int:
    return health.most if entity and (health := entity.get(Health)) else 0


def clear_line(stage: Stage, start: Point, end: Point) -> bool:
    """Whether no wall lies between two points."""
    steps = min(math.ceil(math.dist(start, end) * 4), 40_000)
    shares = (step / steps for step in range(1, steps))
    return not any(stage.scene.blocked(*(a + (b - a) * t for a, b in zip(start, end, strict=True))) for t in shares)


def add_senses(stage: Stage) -> None:
    def entity(name: str) -> Entity | None:
        return next(iter(stage.entities(name)), None)

    def me() -> Entity:
        """An expression that belongs to no entity speaks for the player."""
        return stage.world.find(stage.functions["self"]() or "") or stage.player

    def distance(name: str) -> float:
        point = stage.point(name) if stage.current else None
        return (point - me().position).length if point else FAR_AWAY

    def sees(name: str) -> bool:
        point = stage.point(name) if stage.current else None
        return point is not None and clear_line(stage, me().position, point)

    def prop(name: str) -> Any:
        return me()._props.get(name, stage.scene.props.get(name) if stage.current else None)

    stage.functions |= {
        "active": lambda name: bool((found := entity(name)) and found.active),
        "health": lambda name: health_of(entity(name)),
        "max_health": lambda name: most_health_of(entity(name)),
        "distance": distance,
        "sees": sees,
        "prop": prop,
    }
