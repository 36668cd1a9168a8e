"""The cells that entities' bodies and sprites cover."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.entities.hierarchy import ResolvedEntity, plain_instance, resolve_hierarchy
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.worlds.masks import CellRadius
from doorsmith.worlds.scatter import Footprint

_EPSILON = 1e-6


class BodyBox(NamedTuple):
    """A box by its centre and size, in tiles."""

    x: float
    y: float
    width: float
    height: float

    def cells(self, margin: int = 0) -> CellRect:
        """The cells that it overlaps, plus a margin on every side."""
        across = max(self.width / 2 - _EPSILON, 0) + margin
        down = max(self.height / 2 - _EPSILON, 0) + margin
        left, top = math.floor(self.x - across), math.floor(self.y - down)
        return CellRect(left, top, math.floor(self.x + across) + 1, math.floor(self.y + down) + 1)


def body_boxes(entity: Placement, archetypes: Mapping[str, Components]) -> Iterator[tuple[BodyBox, bool]]:
    """The boxes of an entity and its children, each with whether it blocks. A trigger's box is only its centre."""
    for member in resolve_hierarchy(entity, archetypes):
        components = member.components
        if components.body and (not components.body.trigger or components.door):
            yield (
                BodyBox(*member.pos, *components.body.size),
                components.body.solid or bool(components.door and components.door.on == "touch"),
            )
        elif (
            components.body
            or components.door
            or components.pickup
            or components.dialogue
            or components.chest
            or components.switch
            or components.harvest
        ):
            yield BodyBox(*member.pos, 0, 0), False


def prop_footprint(archetype: str, archetypes: Mapping[str, Components], tile_size: int) -> Footprint:
    """The footprint of an instance that is centred on a cell."""
    prop = plain_instance(archetype, archetype).model_copy(update={"pos": (0.5, 0.5)})
    solid = [box for box, blocks in body_boxes(prop, archetypes) if blocks]
    sprites = filter(None, (_sprite_box(member, tile_size) for member in resolve_hierarchy(prop, archetypes)))
    return Footprint(_radius(solid) if solid else None, _radius([*solid, *sprites]))


def _sprite_box(member: ResolvedEntity, tile_size: int) -> BodyBox | None:
    sprite = member.components.sprite
    if sprite is None or sprite.flat:
        return None
    width, height = sprite.size or ((sprite.rect[2] / tile_size, sprite.rect[3] / tile_size) if sprite.rect else (1, 1))
    # Shrunk by half a cell a side: that much overhang does not hide what is under it.
    return BodyBox(member.pos[0] + sprite.offset[0], member.pos[1] + sprite.offset[1], width - 1, height - 1)


def _radius(boxes: Iterable[BodyBox]) -> CellRadius:
    lefts, tops, rights, bottoms = zip(CellRect(0, 0, 1, 1), *(box.cells() for box in boxes), strict=True)
    return CellRadius(-min(lefts), -min(tops), max(rights) - 1, max(bottoms) - 1)
