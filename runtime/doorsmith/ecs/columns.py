"""The hot data of every entity, as arrays indexed by slot, so that it can be stepped and drawn in bulk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Floats = NDArray[np.float64]
Slots = NDArray[np.intp]


class Columns:
    """One array for each field. `grow` replaces the arrays, so keep none across the creation of an entity.

    Some also have a memory view, through which one value is read or written several times as fast.
    """

    def __init__(self, capacity: int) -> None:
        self.active = np.zeros(capacity, np.bool_)
        """Alive, switched on, and under no parent that is switched off."""
        self.order = np.zeros(capacity, np.int64)
        """Rises with creation. Whatever affects the state goes by this, because slots are not state."""
        self.family = np.zeros(capacity, np.int64)
        """The order of the entity's topmost ancestor."""
        self.has_children = np.zeros(capacity, np.bool_)
        self.position = np.zeros((capacity, 2))
        self.previous = np.zeros((capacity, 2))
        """The position at the last tick's start, to interpolate from."""
        self.velocity = np.zeros((capacity, 2))
        self.facing = np.zeros(capacity, np.int8)
        """Quarter turns clockwise from north."""
        self.has_body = np.zeros(capacity, np.bool_)
        self.half = np.zeros((capacity, 2))
        """Half the body's width and height."""
        self.solid = np.zeros(capacity, np.bool_)
        self.one_way = np.zeros(capacity, np.bool_)
        """It stops only what lands on it, and so is not `solid`."""
        self.trigger = np.zeros(capacity, np.bool_)
        self.falls = np.zeros(capacity, np.bool_)
        self.layer = np.zeros(capacity, np.uint64)
        self.mask = np.zeros(capacity, np.uint64)
        """A bit for each collision layer."""
        self.look = np.zeros(capacity, np.int32)
        """Which picture it has: an index into a table that the world's user keeps, or 0 for none."""
        self.wake = np.zeros(capacity, np.int64)
        """The tick of its next AI update, or 0 for never, so that a tick can skip idle entities."""
        self.can_chase = np.zeros(capacity, np.bool_)
        """Whether one of its brain's states is a chase."""
        self.habit = np.zeros(capacity, np.int32)
        """What its AI does, if that is updated in bulk from the columns: an index into a table, or 0."""
        self.gait = np.zeros((capacity, 6))
        """How it walks: its home's x and y, its radius and speed, whether it falls, and its longest sleep."""
        self.walk_ends = np.zeros(capacity, np.int64)
        """The tick at which a wanderer chooses its next walk."""
        self.revision = 0
        """Whoever writes `active`, `order`, `family`, `has_children`, `can_chase` or a body's columns raises it.

        So does adding or removing a component.
        """
        self._derived: dict[object, tuple[int, Any]] = {}
        self._make_views()

    def __len__(self) -> int:
        return len(self.active)

    def derived(self, work_out: "Callable[[Columns], T]") -> T:
        """What a function gives that reads only the columns which `revision` covers. Do not change the result."""
        kept = self._derived.get(work_out)
        if kept is None or kept[0] != self.revision:
            kept = self._derived[work_out] = self.revision, work_out(self)
        return cast("T", kept[1])

    def grow(self) -> None:
        self.revision += 1
        for name, column in self._arrays().items():
            setattr(self, name, np.concatenate((column, np.zeros_like(column))))
        self._make_views()

    def clear(self, slots: list[int]) -> None:
        rows = np.array(slots, np.intp)
        for column in self._arrays().values():
            column[rows] = 0
        self.revision += 1

    def copy(self, sources: list[int], slots: Slots) -> None:
        rows = np.array(sources, np.intp)
        for column in self._arrays().values():
            column[slots] = column.take(rows, axis=0)

    def _arrays(self) -> dict[str, NDArray[Any]]:
        return {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}

    def _make_views(self) -> None:
        self.x, self.y = _views(self.position)
        self.previous_x, self.previous_y = _views(self.previous)
        self.vx, self.vy = _views(self.velocity)
        self.half_width, self.half_height = _views(self.half)
        self.is_active = self.active.data
        self.families = self.family.data
        self.turns = self.facing.data
        self.wakes_at = self.wake.data


def _views(pairs: Floats) -> "tuple[memoryview[float], memoryview[float]]":
    return cast("memoryview[float]", pairs[:, 0].data), cast("memoryview[float]", pairs[:, 1].data)
