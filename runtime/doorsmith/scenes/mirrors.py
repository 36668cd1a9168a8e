"""Copying bodies and looks into the world's columns."""

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.world import World
from doorsmith.model.components import Body, Door, Pickup, Sprite
from doorsmith.model.looks import Looks, look_of

PLAYER_ID = "@player"
WALLS = 1
"""The bit of the collision layer "walls"."""
_EVERY_LAYER = (1 << 64) - 1


class Mirrors:
    def __init__(self, world: World) -> None:
        self.looks = Looks()
        self._world = world
        self._layers = {"walls": WALLS}
        world.mirror(Body, self._write_body)
        for kind in (Sprite, Door, Pickup):
            world.mirror(kind, self.write_look)

    def forget_looks(self) -> None:
        """Begin a new table, so that the pictures of scenes long left do not pile up."""
        self.looks = Looks()
        for entity in self._world:
            self.write_look(entity)

    def write_look(self, entity: Entity, _: object = None) -> None:
        parts = (entity.get(Sprite), entity.get(Body), entity.get(Door), entity.get(Pickup))
        self._world.columns.look[entity.slot] = self.looks.index(look_of(*parts, is_player=entity.id == PLAYER_ID))

    def _write_body(self, entity: Entity, body: Body | None) -> None:
        columns, slot = self._world.columns, entity.slot
        columns.has_body[slot] = body is not None
        columns.trigger[slot] = body is not None and body.trigger
        columns.solid[slot] = body is not None and body.solid and not body.trigger
        columns.half[slot] = (body.size[0] / 2, body.size[1] / 2) if body else 0
        columns.layer[slot] = self._bit(body.layer) if body else 0
        columns.mask[slot] = _EVERY_LAYER if not body or body.mask is None else sum(set(map(self._bit, body.mask)))
        self.write_look(entity)

    def _bit(self, layer: str) -> int:
        # There are 64 bits; any further layers share the last.
        return self._layers.setdefault(layer, 1 << min(len(self._layers), 63))
