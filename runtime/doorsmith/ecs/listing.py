"""The entities of a small world as Python lists. Looping over a few is quicker than a call to NumPy."""

from collections.abc import Iterable
from dataclasses import dataclass

from doorsmith.ecs.columns import Columns
from doorsmith.ecs.entity import Entity

MOST_LISTED = 200
"""A world with more entities is searched and stepped in bulk. The results are the same."""


@dataclass(slots=True, eq=False)
class Row:
    """An active entity, with the values of the columns that seldom change."""

    entity: Entity
    slot: int
    half_width: float
    half_height: float
    order: int
    family: int
    layer: int
    mask: int
    has_body: bool
    solid: bool
    one_way: bool
    trigger: bool
    falls: bool

    def heeds(self, other: "Row") -> bool:
        """Whether the other is on a layer that this one's mask has, and is of another family."""
        return self.family != other.family and self.mask & other.layer != 0


class Listing:
    """It holds until the columns' `revision` changes."""

    def __init__(self, columns: Columns, entities: Iterable[Entity]) -> None:
        self.revision = columns.revision
        active = sorted((each for each in entities if each.active), key=lambda each: each.slot)
        slots = [each.slot for each in active]
        fields = (*columns.half.T, columns.order, columns.family, columns.layer, columns.mask, columns.has_body)
        fields += (columns.solid, columns.one_way, columns.trigger, columns.falls)
        rows = list(map(Row, active, slots, *(each.take(slots).tolist() for each in fields)))
        self.by_slot = dict(zip(slots, rows, strict=True))
        self.oldest_first = sorted(rows, key=lambda row: row.order)
        self.reach = max((max(row.half_width, row.half_height) for row in rows), default=0.0)
        """The most that any reaches from its middle, so that most rows can be passed over by position alone."""
        self.solid = [row for row in rows if row.solid]
        self.one_way = [row for row in rows if row.one_way]
        self.triggers = [row for row in rows if row.trigger]
        self._having: dict[type, list[Row]] = {}

    def having(self, kind: type) -> list[Row]:
        """Those with a component of this class, oldest first."""
        if kind not in self._having:
            self._having[kind] = [row for row in self.oldest_first if kind in row.entity.record.components]
        return self._having[kind]
