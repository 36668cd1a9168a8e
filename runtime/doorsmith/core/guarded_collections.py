"""Views of a dict or a set that call a guard before each change."""

from collections.abc import Callable, Iterator, MutableMapping, MutableSet
from typing import Any, TypeVar

from doorsmith.core.problems import UnknownName

T = TypeVar("T")
Guard = Callable[[], object]
"""Raises to forbid a change."""


class GuardedDict(MutableMapping[str, Any]):
    """A mapping with text keys. It iterates in sorted order, which is the same in every process."""

    def __init__(self, items: dict[str, Any], guard: Guard, kind: str = "key") -> None:
        """`kind` is what a message calls one of its keys."""
        self._items = items
        self._guard = guard
        self._kind = kind

    def __getitem__(self, key: str) -> Any:
        if key not in self._items:
            raise UnknownName(self._kind, key, sorted(self._items))
        return self._items[key]

    def __contains__(self, key: object) -> bool:
        return key in self._items

    def get(self, key: str, default: Any = None) -> Any:
        return self._items.get(key, default)  # the inherited one would sort the keys at each miss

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


class NamedValues(dict[str, T]):
    """A dict whose missing key raises `UnknownName`. `kind` is what the message calls one."""

    def __init__(self, kind: str, items: dict[str, T]) -> None:
        super().__init__(items)
        self._kind = kind

    def __missing__(self, key: str) -> T:
        raise UnknownName(self._kind, key, self)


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
