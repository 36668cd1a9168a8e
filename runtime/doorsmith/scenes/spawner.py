"""Making entities from archetypes and placements, and turning them into rows and back."""

from collections.abc import Callable, Mapping
from typing import Any

from doorsmith.banks.build import Bank
from doorsmith.ecs.columns import Columns
from doorsmith.ecs.entity import Entity, Handle
from doorsmith.ecs.world import World
from doorsmith.model.components import Body, Components, Placement
from doorsmith.model.looks import Looks, look_of
from doorsmith.scenes.state import GameState, Row, Stash

PLAYER_ID = "@player"
PLAYER_BODY = Body(size=(0.75, 0.75))
"""For a player whose archetype has none."""


class Spawner:
    """Owns the current scene's entities and the player."""

    def __init__(self, world: World, state: GameState, archetypes: Mapping[str, Components]) -> None:
        self.looks = Looks()
        self._world = world
        self._state = state
        self._archetypes = archetypes
        self._authored: dict[str, Placement] = {}
        self._release_authored_slots: Callable[[], None] = lambda: None
        world.mirror(Body, _write_body)

    def make_player(self, archetype: str | None) -> Entity:
        player = self._make(_blank(PLAYER_ID, archetype), {})
        if player.get(Body) is None:
            self._world.add(player, PLAYER_BODY)
        return player

    def spawn_later(self, archetype: str, position: tuple[float, float]) -> Handle:
        """Make an entity at the next flush. Raises `KeyError` if there is no such archetype."""
        if archetype not in self._archetypes:
            raise KeyError(archetype)
        self._state.spawned += 1
        placement, handle = _blank(f"{archetype}#{self._state.spawned}", archetype), self._world.reserve()
        self._world.defer(lambda: self._make(placement, {"pos": position}, handle))
        return handle

    def populate(self, bank: Bank, stash: Stash) -> None:
        """Make a scene's entities: as authored, but for what the stash says."""
        self._release_authored_slots()
        self._authored = {}
        dead, made = set(stash.dead), []
        for placement in bank.scene.entities:
            if self._authored.setdefault(placement.id, placement) is placement and placement.id not in dead:
                made.append(self._make(placement, stash.rows.get(placement.id, {})))
        self._release_authored_slots = self._world.slots.hold(entity.slot for entity in made)
        for row in stash.spawned:
            self._make(_blank(row["id"], row["archetype"]), row)

    def stash(self) -> Stash:
        """The current scene's entities as rows."""
        stash = Stash(dead=[entity_id for entity_id in self._authored if self._world.find(entity_id) is None])
        for entity in self.residents():
            if entity.id not in self._authored:
                stash.spawned.append({"id": entity.id, "archetype": entity.archetype} | self.row(entity))
            elif row := self.row(entity):
                stash.rows[entity.id] = row
        return stash

    def residents(self) -> list[Entity]:
        """All but the player."""
        return [entity for entity in self._world if entity.id != PLAYER_ID]

    def row(self, entity: Entity) -> Row:
        origin = self._authored.get(entity.id) or _blank(entity.id, entity.archetype)
        values: list[tuple[str, Any, Any]] = [
            ("pos", entity.position, origin.pos),
            ("velocity", entity.velocity, (0, 0)),
            ("facing", entity.facing, origin.facing),
        ]
        return {key: list(now) if isinstance(now, tuple) else now for key, now, first in values if now != first}

    def _make(self, placement: Placement, row: Row, reserved: Handle | None = None) -> Entity:
        parts = placement.components.over(self._archetypes.get(placement.archetype or "") or Components())
        entity = self._world.create(
            *filter(None, (parts.body, parts.sprite, parts.door, parts.pickup)),
            entity_id=placement.id,
            archetype=placement.archetype,
            position=row.get("pos", placement.pos),
            facing=row.get("facing", placement.facing),
            reserved=reserved,
        )
        if "velocity" in row:
            entity.velocity = row["velocity"]
        self._world.columns.look[entity.slot] = self.looks.index(look_of(parts, is_player=entity.id == PLAYER_ID))
        return entity


def _blank(entity_id: str, archetype: str | None) -> Placement:
    return Placement.model_construct(id=entity_id, archetype=archetype, pos=(0.0, 0.0))


def _write_body(columns: Columns, slot: int, body: Body | None) -> None:
    columns.has_body[slot] = body is not None
    columns.solid[slot] = body is not None and body.solid
    columns.half[slot] = (body.size[0] / 2, body.size[1] / 2) if body else 0
