"""Views of a dict or a set that call a guard before each change."""

from collections.abc import Callable, Iterator, MutableMapping, MutableSet
from typing import Any

Guard = Callable[[], object]
"""Raises to forbid a change."""


class GuardedDict(MutableMapping[str, Any]):
    """A mapping with text keys. It iterates in sorted order, which is the same in every process."""

    def __init__(self, items: dict[str, Any], guard: Guard) -> None:
        self._items = items
        self._guard = guard

    def __getitem__(self, key: str) -> Any:
        return self._items[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self._guard()
        self._items[_checked_name(key)] = value

    def __delitem__(self, key: str) -> None:
        self._guard()
        del self._items[key]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._items))

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(dict(self))


class GuardedSet(MutableSet[str]):
    """A set of text. It iterates in sorted order, which is the same in every process."""

    def __init__(self, items: set[str], guard: Guard) -> None:
        self._items = items
        self._guard = guard

    def __contains__(self, item: object) -> bool:
        return item in self._items

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._items))

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(list(self))

    def add(self, value: str) -> None:
        self._guard()
        self._items.add(_checked_name(value))

    def discard(self, value: str) -> None:
        self._guard()
        self._items.discard(value)

    @classmethod
    def _from_iterable(cls, items: Any) -> set[Any]:
        return set(items)


def _checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a name must be text, and {name!r} is not")
    return name
