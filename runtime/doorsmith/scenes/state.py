"""What the game remembers, beside the entities of the current scene."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

Row = dict[str, Any]
"""One entity as JSON data. It holds only what differs from the authored entity, or from the archetype."""


@dataclass
class Stash:
    """A scene as it was left."""

    rows: dict[str, Row] = field(default_factory=dict)
    """The authored entities that changed, by id."""
    dead: list[str] = field(default_factory=list)
    spawned: list[Row] = field(default_factory=list)


@dataclass(frozen=True)
class Move:
    """A request to take the player somewhere."""

    scene: str
    at: str | None = None
    takes: str | None = None
    """An item that is consumed on arrival."""
    unlocks: str | None = None
    """A latch that is set on arrival."""


@dataclass
class GameState:
    tick: int = 0
    inventory: Counter[str] = field(default_factory=Counter)
    latches: set[str] = field(default_factory=set)
    stashes: dict[str, Stash] = field(default_factory=dict)
    """The scenes that were left and are kept, by id."""
    contacts: set[tuple[str, str]] = field(default_factory=set)
    """The ids of entities that were touching at the last tick's end."""
    spawned: int = 0
    """How many entities have been spawned; it numbers their ids."""
    won: bool = False
    pending: Move | None = None

    def visited(self, scene: str) -> bool:
        return f"scene:{scene}" in self.latches

    def to_data(self) -> dict[str, Any]:
        return {
            "tick": self.tick,
            "inventory": dict(+self.inventory),
            "latches": sorted(self.latches),
            "stashes": {scene: asdict(stash) for scene, stash in self.stashes.items()},
            "contacts": sorted(self.contacts),
            "spawned": self.spawned,
            "won": self.won,
            "pending": self.pending and asdict(self.pending),
        }
