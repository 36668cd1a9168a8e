"""The little that helpers need to know of entities."""

from typing import Protocol


class Switchable(Protocol):
    @property
    def active(self) -> bool: ...


class HandleLike(Protocol):
    def get(self) -> Switchable | None:
        """The thing, or None once it is gone."""
