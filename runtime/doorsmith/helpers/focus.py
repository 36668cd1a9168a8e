"""Which item of a menu is chosen."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from doorsmith.helpers.handles import HandleLike

H = TypeVar("H", bound=HandleLike)


class Focus(Generic[H]):
    """Moves through handles, wrapping at the ends and skipping the dead and the inactive.

    Raises `TypeError` if an item is not a handle.
    """

    def __init__(self, items: Iterable[H]) -> None:
        self._items = list(items)
        if not all(callable(getattr(item, "get", None)) for item in self._items):
            raise TypeError("Focus takes handles, which have get(); pass each entity's handle")
        self._place = 0

    @property
    def current(self) -> H | None:
        """The focused item; while that is dead or inactive, the next that is not. None if there is none."""
        place = self._find(self._place, 1)
        return None if place is None else self._items[place]

    def next(self) -> H | None:
        """Move on by one, and return `current`."""
        return self._move(1)

    def previous(self) -> H | None:
        """Move back by one, and return `current`."""
        return self._move(-1)

    def select(self, item: H) -> bool:
        """Focus an item, or return False if it is dead or inactive. Raises `ValueError` if it is not in the menu."""
        if item not in self._items:
            raise ValueError("this handle is not in the menu; make a new Focus that includes it")
        if not _usable(item):
            return False
        self._place = self._items.index(item)
        return True

    def _move(self, step: int) -> H | None:
        here = self._find(self._place, 1)
        if here is not None and (there := self._find(here + step, step)) is not None:
            self._place = there
        return self.current

    def _find(self, start: int, step: int) -> int | None:
        count = len(self._items)
        places = ((start + step * n) % count for n in range(count))
        return next((place for place in places if _usable(self._items[place])), None)


def _usable(item: HandleLike) -> bool:
    thing = item.get()
    return thing is not None and thing.active
