"""Assets that stay resident for as long as some scope uses them."""

from collections import Counter
from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar

T = TypeVar("T")

_Key = tuple[str, Callable[[bytes, str], Any]]


class StaleHandle(Exception):
    """An asset scope, or one of its handles, was used after the scope was disposed."""


class _AssetCache:
    """Decoded assets, each with a count of the scopes that use it."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self.resident: dict[_Key, Any] = {}
        self._read = read
        self._users: Counter[_Key] = Counter()

    def acquire(self, key: _Key) -> None:
        if key not in self.resident:
            path, decode = key
            self.resident[key] = decode(self._read(path), path)
        self._users[key] += 1

    def release(self, key: _Key) -> None:
        self._users[key] -= 1
        if not self._users[key]:
            del self._users[key], self.resident[key]


class AssetManager:
    """Shares assets between scopes, on one thread. `read` gives the bytes at a path."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._cache = _AssetCache(read)

    def __len__(self) -> int:
        """The number of resident assets."""
        return len(self._cache.resident)

    def is_resident(self, path: str, decode: Callable[[bytes, str], Any]) -> bool:
        """Whether a scope can load it without reading or decoding."""
        return (path, decode) in self._cache.resident

    def scope(self) -> "AssetScope":
        """A new scope, which the caller disposes of."""
        return AssetScope(self._cache)


class AssetScope:
    """Owns handles. `AssetManager.scope` makes it, and a `with` block disposes of it."""

    def __init__(self, cache: _AssetCache) -> None:
        self._cache = cache
        self._handles: dict[_Key, AssetHandle[Any]] = {}
        self._disposed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.dispose()

    @property
    def disposed(self) -> bool:
        return self._disposed

    def load(self, path: str, decode: Callable[[bytes, str], T]) -> "AssetHandle[T]":
        """Load `decode(data, path)` now, unless it is resident. Pass a named function: each lambda is a new decoder.

        Raises `StaleHandle` if the scope is disposed. Errors from reading and decoding pass through, and keep nothing.
        """
        if self._disposed:
            raise StaleHandle(f"cannot load {path!r} into a disposed scope; make a new scope")
        key = (path, decode)
        if key not in self._handles:
            self._cache.acquire(key)
            self._handles[key] = AssetHandle(self, self._cache, key)
        return self._handles[key]

    def dispose(self) -> None:
        """End the handles, and free what no other scope uses. Doing so again does nothing."""
        self._disposed = True
        while self._handles:
            self._cache.release(self._handles.popitem()[0])


class AssetHandle(Generic[T]):
    """One scope's claim on an asset. `AssetScope.load` makes it."""

    def __init__(self, scope: AssetScope, cache: _AssetCache, key: _Key) -> None:
        self._scope = scope
        self._cache = cache
        self._key = key

    def get(self) -> T:
        """The asset, which other scopes share. Raises `StaleHandle` once this handle's scope is disposed."""
        if self._scope.disposed:
            raise StaleHandle(f"the scope that loaded {self._key[0]!r} is disposed; load it again in a live scope")
        asset: T = self._cache.resident[self._key]
        return asset
