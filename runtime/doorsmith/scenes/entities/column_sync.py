"""Copying `Body` and `Sprite` components into the world's columns."""

from typing import NamedTuple

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.world import World
from doorsmith.model.components.door import Door
from doorsmith.model.components.items import Pickup
from doorsmith.model.components.movement import Body
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.entities.appearance import AppearanceTable, appearance_of
from doorsmith.model.schema.base import FACINGS, PLAYER
from doorsmith.scenes.state_fields import state_clip

PLAYER_ID = PLAYER
WALLS = 1
"""The bit of the collision layer "walls"."""
_CLIP_ENDINGS = ("", *(f"_{facing}" for facing in FACINGS))
_EVERY_LAYER = (1 << 64) - 1


class EntityOverride(NamedTuple):
    """A clip and a solidity that replace the components', as for an open gate. It is derived, so it is not saved."""

    clip: str | None = None
    solid: bool | None = None


_NO_OVERRIDE = EntityOverride()


class ColumnSync:
    """Rewrites an entity's body and look columns whenever a component that affects them is set."""

    def __init__(self, world: World) -> None:
        self.looks = AppearanceTable()
        self._world = world
        self._layers = {"walls": WALLS}
        self._overrides: dict[Entity, EntityOverride] = {}
        world.events.on("restored", lambda event: self.write_look(event["entity"]))
        world.events.on("destroying", lambda event: [self._overrides.pop(each, None) for each in event["entities"]])
        world.on_component_set(Body, self._write_body, columns_only=True)
        for kind in (Sprite, Door, Pickup):
            world.on_component_set(kind, self.write_look, columns_only=True)

    def reset_looks(self) -> None:
        """Start a new table of looks, so that those of earlier scenes do not pile up."""
        self.looks = AppearanceTable()
        for entity in self._world:
            self.write_look(entity)

    def set_override(self, entity: Entity, override: EntityOverride) -> None:
        if self._overrides.get(entity, _NO_OVERRIDE) != override:
            self._overrides[entity] = override
            self._write_body(entity, entity.get(Body))

    def write_look(self, entity: Entity, _: object = None) -> None:
        if (
            (sprite := entity.get(Sprite))
            and sprite.image
            and not entity.record.state
            and entity not in self._overrides
        ):
            self._world.columns.look[entity.handle.slot] = self.looks.index(sprite)  # the fast path
            return
        body = entity.get(Body)
        (clip, solid) = self._overrides.get(entity, _NO_OVERRIDE)
        clip = state_clip(entity) or clip
        if sprite and clip:
            found = {f"idle{end}": sprite.clips[clip + end] for end in _CLIP_ENDINGS if clip + end in sprite.clips}
            sprite = sprite.model_copy(update={"clips": found}) if found else sprite
        if body and solid is not None:
            body = body.changed(solid=solid)  # so that a grey-box gate looks open too
        look = appearance_of(sprite, body, entity.get(Door), entity.get(Pickup), is_player=entity.id == PLAYER_ID)
        self._world.columns.look[entity.slot] = self.looks.index(look)

    def _write_body(self, entity: Entity, body: Body | None) -> None:
        columns = self._world.columns
        slot = entity.slot
        columns.has_body[slot] = body is not None
        columns.trigger[slot] = body is not None and body.trigger
        columns.falls[slot] = body is not None and body.falls
        solid = self._overrides.get(entity, _NO_OVERRIDE).solid
        solid = body is not None and (body.solid if solid is None else solid) and not body.trigger
        one_way = body is not None and body.one_way
        columns.solid[slot] = solid and not one_way
        columns.one_way[slot] = solid and one_way
        columns.half[slot] = (body.size[0] / 2, body.size[1] / 2) if body else 0
        columns.layer[slot] = self._bit(body.layer) if body else 0
        columns.mask[slot] = _EVERY_LAYER if not body or body.mask is None else sum(set(map(self._bit, body.mask)))
        columns.revision += 1
        self.write_look(entity)

    def _bit(self, layer: str) -> int:
        # There are 64 bits; any further layers share the last.
        return self._layers.setdefault(layer, 1 << min(len(self._layers), 63))
