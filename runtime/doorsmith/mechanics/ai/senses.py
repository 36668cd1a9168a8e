"""The functions by which expressions ask about entities: health, distance, line of sight and properties."""

from typing import Any

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.combat.health import health_of, most_health_of
from doorsmith.mechanics.movement.bodies import clear_line
from doorsmith.scenes.stage import Stage

FAR_AWAY = 1e6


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
