"""A bounded queue of events, for a reader to take when it is ready."""

from collections import deque
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class QueuedEvent:
    """What `EventQueue.push` was given."""

    kind: str
    value: Any = None
    source: Any = None
    """The handle of whatever sent it, which may have died since."""


class EventQueue:
    """First in, first out, and bounded. Raises `ValueError` for a capacity below 1."""

    def __init__(self, capacity: int = 64) -> None:
        if capacity < 1:
            raise ValueError("capacity must be at least 1")
        self.dropped = 0
        """Events that were pushed while the queue was full."""
        self._capacity = capacity
        self._events: deque[QueuedEvent] = deque()

    def __len__(self) -> int:
        return len(self._events)

    def push(self, kind: str, value: Any = None, source: Any = None) -> bool:
        """Add an event. If the queue is full, drop this one, count it, and return False."""
        if len(self._events) >= self._capacity:
            self.dropped += 1
            return False
        self._events.append(QueuedEvent(kind, value, source))
        return True

    def pop(self) -> QueuedEvent | None:
        """Take the oldest event, or None if there is none."""
        return self._events.popleft() if self._events else None

    def drain(self) -> list[QueuedEvent]:
        """Take every event, oldest first."""
        events = list(self._events)
        self._events.clear()
        return events
