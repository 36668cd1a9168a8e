"""The game's state that is not in entities or scripts: inventory, latches, variables, timers and the like."""

from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from typing import Any

from doorsmith.core.random_source import RandomSource
from doorsmith.model.game.settings import GameModel
from doorsmith.scenes.codec import ValueCodec

Data = dict[str, Any]
"""JSON data. Once made it is never changed, so snapshots can share it."""


_PLAIN_FIELDS: Data = {"timelines": [], "talk": None, "screen": None, "entrance": None, "checkpoint": None}


@dataclass(frozen=True)
class SceneChange:
    """A request to take the player to a scene, or to another point in the current one."""

    scene: str
    at: str | None = None
    takes: str | None = None
    """An item that is consumed on arrival."""
    unlocks: str | None = None
    """A latch that is set on arrival."""
    restart: bool = False
    """For the current scene: build it anew, and not just move the player."""
    look: Data = field(default_factory=dict)
    """Overrides of the game's transition."""
    reenter: bool = False
    """For the current scene: leave it and come back, as its `revisit` says."""
    crossing: Data | None = None
    """For an edge door: where along it the player was, and how they moved."""


class GameState:
    """The game-wide state. A load refills its containers in place, so a view that a script keeps stays valid."""

    def __init__(self, game: GameModel, guard: Callable[[], None]) -> None:
        self._first_values = {name: variable.value for name, variable in game.variables.items()}
        self.tick = 0
        self.random = RandomSource(game.seed, guard)
        self.inventory: Counter[str] = Counter({name: item.count for name, item in game.items.items()})
        self.latches = {name for name, latch in game.latches.items() if latch.on}
        self.variables: dict[str, Any] = dict(self._first_values)
        self.timers: list[tuple[int, str, dict[str, Any]]] = []
        """Events still to be sent: the tick, the name and the fields. Soonest first."""
        self.stashes: dict[str, Data] = {}
        """The saved state of each scene that was left and is kept, by id."""
        self.touching: set[str] = set()
        """What the player touched at the last tick's end."""
        self.overlaps: set[tuple[str, str]] = set()
        """Each trigger and a body that was in it then."""
        self.spawned = 0
        self.won = False
        self.pending: SceneChange | None = None
        self.timelines: list[Data] = []
        """Where each running timeline has got to."""
        self.talk: Data | None = None
        """The page of dialogue, or the line of a timeline, that is being read."""
        self.screen: str | None = None
        """The ending, the game over screen, or a screen that an action has opened, if one is showing."""
        self.shop: list[str] | None = None
        """The scene and the entity of the shop that is open, or that opens when a dialogue or a cutscene ends."""
        self.entrance: list[str | None] | None = None
        self.checkpoint: list[str | None] | None = None
        """The scene and the target of the player's last arrival, and of the last checkpoint."""
        self.music: Data | None = None
        """What a `music` action chose: the `file`, the `volume`, and whether it `lasts` beyond the scene."""
        self.equipped: dict[str, str] = {}
        """The item in each slot, by the slot's action."""

    def visited(self, scene: str) -> bool:
        return f"scene:{scene}" in self.latches

    def new_id(self, stem: str = "entity") -> str:
        self.spawned += 1
        return f"{stem}#{self.spawned}"

    def to_data(self, codec: ValueCodec) -> Data:
        return {
            "tick": self.tick,
            "random": self.random.state,
            "inventory": dict(+self.inventory),
            "latches": sorted(self.latches),
            "variables": {
                name: codec.encode(value, f"the variable {name!r}") for name, value in self.variables.items()
            },
            "timers": [[tick, name, codec.encode(fields, f"the event {name!r}")] for tick, name, fields in self.timers],
            "stashes": dict(self.stashes),
            "touching": sorted(self.touching),
            "overlaps": sorted(map(list, self.overlaps)),
            "spawned": self.spawned,
            "won": self.won,
            "pending": self.pending and asdict(self.pending),
            **{name: deepcopy(getattr(self, name)) for name in _PLAIN_FIELDS},
            **({"equipped": dict(self.equipped)} if self.equipped else {}),  # so that older hashes still hold
            **({"music": self.music} if self.music else {}),
            **({"shop": list(self.shop)} if self.shop else {}),
        }

    def restore(self, data: Data, codec: ValueCodec) -> None:
        self.tick = data["tick"]
        self.random.state = data["random"]
        self.spawned = data["spawned"]
        self.won = data["won"]
        for container in (self.inventory, self.latches, self.variables):
            container.clear()
        self.inventory.update(data["inventory"])
        self.latches.update(data["latches"])
        self.variables.update(self._first_values)  # for those declared since the save
        self.variables.update({name: codec.decode(value) for name, value in data["variables"].items()})
        self.timers = [(tick, name, codec.decode(fields) or {}) for tick, name, fields in data["timers"]]
        self.stashes = dict(data["stashes"])
        self.touching = set(data["touching"])
        self.overlaps = {(a, b) for a, b in data["overlaps"]}
        self.pending = SceneChange(**data["pending"]) if data["pending"] else None
        self.music = data.get("music")
        self.equipped = dict(data.get("equipped", {}))
        self.shop = list(data["shop"]) if data.get("shop") else None
        for name, first in _PLAIN_FIELDS.items():
            setattr(self, name, deepcopy(data.get(name, first)))
