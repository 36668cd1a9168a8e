"""Finding the doors and chests that are locked in a run."""

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.doors.door import key_needed
from doorsmith.mechanics.items.loot import LOOTED
from doorsmith.model.components.door import Door
from doorsmith.model.components.items import Chest
from doorsmith.model.entities.appearance import Placeholder
from doorsmith.model.logic.expressions import ExpressionError
from doorsmith.run import Run


class LockWatcher:
    """Finds what is locked in a run, and changes nothing in it."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._doors = run.context.world.query(Door)
        self._chests = run.context.world.query(Chest)

    def locked(self) -> dict[Entity, bool]:
        """Each with whether it may get a padlock."""
        found = {each: True for each in self._chests if self._is_chest_locked(each, each[Chest])}
        for entity in self._doors:
            if self._is_door_locked(entity, door := entity[Door]):
                found[entity] = door.padlock and (door.edge is not None or not self._is_invisible(entity))
        return found

    def _is_chest_locked(self, entity: Entity, chest: Chest) -> bool:
        if not chest.needs or self._is_invisible(entity):
            return False
        facts = self._run.mechanics.facts
        return not facts.flag(entity, LOOTED) and (chest.consumes or not facts.has(chest.needs))

    def _is_door_locked(self, entity: Entity, door: Door) -> bool:
        facts = self._run.mechanics.facts
        if (key := key_needed(facts, entity, door)) and (door.consumes or not facts.has(key)):
            return True
        try:
            return door.when is not None and not self._run.context.evaluate(door.when, me=entity.id)
        except ExpressionError:  # it is reported when the player tries the door
            return True

    def _is_invisible(self, entity: Entity) -> bool:
        context = self._run.context
        look = context.spawner.column_sync.looks.table[context.world.columns.look[entity.slot]]
        return look is None or (isinstance(look, Placeholder) and look.kind == "marker")
