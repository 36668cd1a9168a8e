"""How much room entities take, in whole cells."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.entities.hierarchy import ResolvedEntity, plain_instance, resolve_hierarchy
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.worlds.masks import CellRadius
from doorsmith.worlds.scatter import Footprint

_SLACK = 1e-6


class BodyBox(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def cells(self, margin: int = 0) -> CellRect:
        """Those that it reaches into, and some more all round."""
        across, down = max(self.width / 2 - _SLACK, 0) + margin, max(self.height / 2 - _SLACK, 0) + margin
        left, top = math.floor(self.x - across), math.floor(self.y - down)
        return CellRect(left, top, math.floor(self.x + across) + 1, math.floor(self.y + down) + 1)


def body_boxes(entity: Placement, archetypes: Mapping[str, Components]) -> Iterator[tuple[BodyBox, bool]]:
    """Its own and its children's, each with whether it is in the way. A trigger's is only its middle."""
    for member in resolve_hierarchy(entity, archetypes):
        parts = member.components
        if parts.body and (not parts.body.trigger or parts.door):
            yield (
                BodyBox(*member.pos, *parts.body.size),
                parts.body.solid or bool(parts.door and parts.door.on == "touch"),
            )
        elif parts.body or parts.door or parts.pickup or parts.dialogue or parts.chest or parts.switch or parts.harvest:
            yield BodyBox(*member.pos, 0, 0), False


def prop_footprint(archetype: str, archetypes: Mapping[str, Components], tile_size: int) -> Footprint:
    """For an instance in the middle of a cell."""
    prop = plain_instance(archetype, archetype).model_copy(update={"pos": (0.5, 0.5)})
    solid = [box for box, in_the_way in body_boxes(prop, archetypes) if in_the_way]
    pictures = filter(None, (_picture(member, tile_size) for member in resolve_hierarchy(prop, archetypes)))
    return Footprint(_reach(solid) if solid else None, _reach([*solid, *pictures]))


def _picture(member: ResolvedEntity, tile_size: int) -> BodyBox | None:
    sprite = member.components.sprite
    if sprite is None or sprite.flat:
        return None
    width, height = sprite.size or ((sprite.rect[2] / tile_size, sprite.rect[3] / tile_size) if sprite.rect else (1, 1))
    # Half a cell of leaves over a place hides nothing.
    return BodyBox(member.pos[0] + sprite.offset[0], member.pos[1] + sprite.offset[1], width - 1, height - 1)


def _reach(boxes: Iterable[BodyBox]) -> CellRadius:
    lefts, tops, rights, bottoms = zip(CellRect(0, 0, 1, 1), *(box.cells() for box in boxes), strict=True)
    return CellRadius(-min(lefts), -min(tops), max(rights) - 1, max(bottoms) - 1)
