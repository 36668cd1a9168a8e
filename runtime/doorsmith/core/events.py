"""Named events, and their listeners."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any


@dataclass(frozen=True)
class Event:
    """Something that has happened."""

    name: str
    data: Mapping[str, Any] = field(default_factory=dict)

    def __getitem__(self, key: str) -> Any:
        return self.data[key]


Listener = Callable[[Event], object]


class Subscription:
    """A listener's registration in a scope, by which it can be cancelled."""

    def __init__(self, peers: dict["Subscription", Listener], listener: Listener, rank: int) -> None:
        self.rank = rank
        self._peers = peers
        later = list(takewhile(lambda peer: peer.rank > rank, reversed(peers)))
        peers[self] = listener
        for peer in reversed(later):
            peers[peer] = peers.pop(peer)

    @property
    def active(self) -> bool:
        return self in self._peers

    def cancel(self) -> None:
        """Stop listening. Doing so again does nothing."""
        self._peers.pop(self, None)


class EventScope:
    """Listeners by event name. Nothing bubbles from one scope to another."""

    def __init__(self, on_listen: Callable[[str, Listener, Subscription], None] | None = None) -> None:
        """`on_listen` is told of each new listener, until `clear`."""
        self._on_listen = on_listen
        self._listeners: dict[str, dict[Subscription, Listener]] = {}

    def __len__(self) -> int:
        """The number of listeners."""
        return sum(map(len, self._listeners.values()))

    def on(self, name: str, listener: Listener, *, rank: int = 0) -> Subscription:
        """Call `listener` for each event of this name. The name `*` hears every event, before its own listeners.

        Lower ranks hear first, and equal ones in the order in which they came.
        """
        subscription = Subscription(self._listeners.setdefault(name, {}), listener, rank)
        if self._on_listen:
            self._on_listen(name, listener, subscription)
        return subscription

    def has_listeners(self, name: str) -> bool:
        return bool(self._listeners.get(name))

    def emit(self, name: str, /, **data: Any) -> None:
        """Tell the listeners now. One added meanwhile hears only later events."""
        heard = [*self._listeners.get("*", {}).items(), *self._listeners.get(name, {}).items()]
        event = Event(name, data)
        for subscription, listener in heard:
            if subscription.active:
                listener(event)

    def clear(self) -> None:
        """Cancel every subscription."""
        for peers in self._listeners.values():
            peers.clear()
        self._listeners.clear()
        self._on_listen = None
