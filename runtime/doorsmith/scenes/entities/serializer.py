"""Entities to and from rows of JSON data. A row holds only what differs from the authored entity.

So a designer's edit shows in an old save, unless play had changed that very field.
"""

from contextlib import suppress
from copy import deepcopy
from typing import Any

from doorsmith.core.incremental import IncrementalTask, batches, yield_after
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.world import World
from doorsmith.model.components.entity import COMPONENTS
from doorsmith.model.entities.hierarchy import ResolvedEntity
from doorsmith.model.schema.base import FACINGS, Model
from doorsmith.scenes.codec import ValueCodec
from doorsmith.scenes.script_hooks import BehaviourHooks
from doorsmith.scenes.state import Data


class EntitySerializer:
    """Compares each entity with the `Member` that it was made from, its origin."""

    def __init__(self, world: World, codec: ValueCodec, scripts: BehaviourHooks) -> None:
        self._world = world
        self._codec = codec
        self._scripts = scripts

    def to_rows(self, entities: list[tuple[Entity, ResolvedEntity]]) -> dict[str, Data]:
        """The rows by id. An unchanged entity has none, which is checked in bulk since most are."""
        columns = self._world.columns
        slots = [entity.handle.slot for entity, _ in entities]
        at_rest = (columns.position[slots] == [origin.pos for _, origin in entities]) & (columns.velocity[slots] == 0)
        authored: dict[int, tuple[dict[type, object], Data]] = {}
        rows = {}
        for (entity, origin), stayed, facing in zip(
            entities, at_rest.all(axis=1).tolist(), columns.facing[slots].tolist(), strict=True
        ):
            if (key := id(parts := origin.components)) not in authored:
                held = {kind: part for name, kind in COMPONENTS.items() if (part := getattr(parts, name))}
                authored[key] = held, parts.all_props()
            alone = (
                entity.record.parent is None and origin.parent is None and not (entity.record.state or parts.scripts)
            )
            unmoved = (
                alone and stayed and (FACINGS[facing], entity.record.switched_on) == (origin.facing, origin.active)
            )
            if unmoved and (entity.record.components, entity.record.props) == authored[key]:
                continue
            if row := self._to_row(entity, origin):
                rows[entity.id] = row
        return rows

    def _to_row(self, entity: Entity, origin: ResolvedEntity) -> Data:
        plain: list[tuple[str, Any, Any]] = [
            ("pos", entity.position, origin.pos),
            ("velocity", entity.velocity, (0, 0)),
            ("facing", entity.facing, origin.facing),
            ("active", entity.switched_on, origin.active),
            ("parent", entity.parent.id if entity.parent else None, origin.parent),
        ]
        row = {key: list(now) if isinstance(now, tuple) else now for key, now, first in plain if now != first}
        for name, kind in COMPONENTS.items():
            now, first = entity.record.components.get(kind), getattr(origin.components, name)
            if now is not first:
                changes = _changed_fields(now, first or kind()) if isinstance(now, Model) else None
                if changes != {} or first is None:
                    row[name] = changes
        authored = origin.components.all_props()
        if props := {
            key: value for key, value in entity.record.props.items() if key not in authored or authored[key] != value
        }:
            row["props"] = self._codec.encode(props, "a prop", entity.id)
        if removed := sorted(authored.keys() - entity.record.props.keys()):
            row["removed_props"] = removed
        if entity.record.state:
            row["notes"] = deepcopy(entity.record.state)
        return row | self._scripts.to_data(entity)

    def restore(self, entities: dict[Entity, ResolvedEntity], rows: dict[str, Data]) -> IncrementalTask[None]:
        """Make each entity as authored but for its row, whatever it is like now."""
        world = self._world
        wanted = {
            entity: world.find(rows.get(entity.id, {}).get("parent", origin.parent) or "")
            for entity, origin in entities.items()
        }
        misparented = [entity for entity, parent in wanted.items() if entity.parent is not parent]
        for entity in misparented:
            world.reparent(entity, None)
        for entity in misparented:
            with suppress(ValueError):  # a designer's new children can make an old save's parent a descendant
                world.reparent(entity, wanted[entity])
        # Switching runs hooks, so it comes before the data that they could change.
        for entity, origin in entities.items():
            if entity.switched_on != rows.get(entity.id, {}).get("active", origin.active):
                entity.set_active(not entity.switched_on)
        for batch in batches(entities.items()):
            for entity, origin in batch:
                self._restore(entity, origin, rows.get(entity.id, {}))
            yield from yield_after(batch)

    def _restore(self, entity: Entity, origin: ResolvedEntity, row: Data) -> None:
        columns = self._world.columns
        slot = entity.slot
        columns.position[slot] = columns.previous[slot] = row.get("pos", origin.pos)
        columns.velocity[slot] = row.get("velocity", 0)
        entity.facing = row.get("facing", origin.facing)
        for name, kind in COMPONENTS.items():
            component = getattr(origin.components, name)
            if name in row:
                with suppress(ValueError):
                    component = None if row[name] is None else (component or kind()).changed(**row[name])
            if component is not entity.record.components.get(kind):
                if component is None:
                    self._world.remove(entity, kind)
                else:
                    self._world.add(entity, component)
        props = deepcopy(origin.components.all_props()) | self._codec.decode(row.get("props") or {})
        entity.record.props.clear()
        entity.record.props.update(
            {key: value for key, value in props.items() if key not in row.get("removed_props", ())}
        )
        if entity.record.state or "notes" in row:
            entity.record.state = deepcopy(row.get("notes", {}))
            self._world.events.emit("restored", entity=entity)
        self._scripts.restore(entity, row)


def _changed_fields(now: Model, first: Model) -> Data:
    before = first.model_dump(mode="json")
    return {key: value for key, value in now.model_dump(mode="json").items() if value != before[key]}
