"""Who counts as an enemy, and telling when a room is cleared of them."""

from functools import cached_property

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.query import Query
from doorsmith.mechanics.story.rules import is_listened_for
from doorsmith.model.components.combat import Attack, Harm, Health
from doorsmith.model.components.tags import ENEMY, Tags, has_tag
from doorsmith.model.logic.rules import ROOM_CLEARED
from doorsmith.scenes.context import RunContext


def is_enemy(tags: Tags | None, health: Health | None, harm: Harm | None, attack: Attack | None) -> bool:
    """Whether an entity with these components is one: it is tagged so, or it can both hurt the player and die."""
    return has_tag(tags, ENEMY) or bool(health and (attack or (harm and harm.hurts != "others")))


class EnemySystem:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        context.functions["cleared"] = self.is_cleared

    def is_cleared(self, apart_from: Entity | None = None) -> bool:
        """Whether no enemy is active in the scene."""
        return not any(self._is_enemy(each) and each is not apart_from for query in self._queries for each in query)

    def note_end(self, entity: Entity) -> None:
        """Call it from deferred work, just before the entity is removed."""
        context = self._context
        if self._is_enemy(entity) and is_listened_for(context, ROOM_CLEARED) and self.is_cleared(apart_from=entity):
            # Twice deferred, so that it comes after what the rules for this death spawn: a next wave, say.
            context.world.defer(lambda: context.world.defer(self._announce))

    @cached_property
    def _queries(self) -> tuple[Query, Query]:
        """Made on first use, as they slow the making of every entity a little."""
        return self._context.world.query(Health), self._context.world.query(Tags)

    def _is_enemy(self, entity: Entity) -> bool:
        parts = entity.get(Tags), entity.get(Health), entity.get(Harm), entity.get(Attack)
        family = self._context.world.columns.family
        return is_enemy(*parts) and bool(family[entity.slot] != family[self._context.player.slot])

    def _announce(self) -> None:
        if self.is_cleared():
            self._context.events.emit(ROOM_CLEARED, scene=self._context.scene.id)
