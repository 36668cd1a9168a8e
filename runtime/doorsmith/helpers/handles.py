"""What `Focus` needs of a handle, so that helpers need not import entities."""

from typing import Protocol


class Switchable(Protocol):
    @property
    def active(self) -> bool: ...


class HandleLike(Protocol):
    def get(self) -> Switchable | None:
        """The thing, or None once it is gone."""
