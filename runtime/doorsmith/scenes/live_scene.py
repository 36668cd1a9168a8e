"""The engine's side of a scene that is being played. Scripts see it through `doorsmith.Scene`."""

import math
from collections.abc import Mapping
from copy import deepcopy
from types import MappingProxyType
from typing import Any
from weakref import WeakSet

from doorsmith.assets import AssetScope
from doorsmith.banks.build import Bank, Build
from doorsmith.core.events import Subscription
from doorsmith.core.guarded_collections import NamedValues
from doorsmith.core.random_source import RandomSource
from doorsmith.ecs.query import Query
from doorsmith.ecs.vec import Vec
from doorsmith.ecs.world import World
from doorsmith.model.schema.custom_fields import with_defaults
from doorsmith.scenes.live_tilemap import LiveTilemap
from doorsmith.scenes.registrations import Registrations, SceneScheduler
from doorsmith.scenes.stack import Screen
from doorsmith.scenes.state import Data


class LiveScene(Screen):
    """A loaded bank, with its tilemap, its scheduler, and whatever else ends with it. Its entities are the world's."""

    def __init__(
        self, bank: Bank, build: Build, world: World, assets: AssetScope, registrations: Registrations
    ) -> None:
        self.bank = bank
        self.model = model = bank.scene
        """The scene as it was authored."""
        self.id: str = model.id
        self.name: str = model.title
        self.size: tuple[int, int] = bank.tilemap.dimensions.size
        self.places: Mapping[str, Vec] = MappingProxyType(
            NamedValues("place", {name: Vec(*point) for name, point in model.places.items()})
        )
        self.props: Mapping[str, Any] = MappingProxyType(
            NamedValues("field", deepcopy(with_defaults(model.fields, model.props)))
        )
        self.movement: str = model.movement
        self.random = RandomSource(model.seed or 0, world.check_writable)
        self.assets = assets
        self.tilemap = LiveTilemap(bank, build.tilesets)
        self.scheduler = SceneScheduler(world.check_writable, registrations)
        self.queries: WeakSet[Query] = WeakSet()
        """Those that `end` destroys."""
        self.ended = False
        self._subscriptions: list[Subscription] = []

    def __repr__(self) -> str:
        return f"<LiveScene {self.id!r}>"

    def contains(self, x: float, y: float) -> bool:
        return 0 <= x < self.size[0] and 0 <= y < self.size[1]

    def blocked(self, x: float, y: float) -> bool:
        """Whether a wall, a solid tile, a solid shape or the outside is at this point."""
        if not self.contains(x, y) or self.tilemap.blocked[math.floor(y), math.floor(x)]:
            return True
        return bool((geometry := self.tilemap.geometry) and geometry.is_solid_at(x, y))

    def cancel_at_end(self, subscription: Subscription) -> None:
        self._subscriptions = [*(each for each in self._subscriptions if each.active), subscription]

    def to_data(self) -> Data:
        """What play has changed, apart from the entities."""
        return {"ground": self.tilemap.to_data(), "random": self.random.state}

    def restore(self, data: Data) -> None:
        self.tilemap.restore(data.get("ground", {}))
        self.random.state = data.get("random", self.random.state)

    def end(self) -> None:
        """Its assets are disposed of separately, once the next scene has loaded the ones that they share."""
        self.ended = True
        self.scheduler.clear()
        while self.queries:
            self.queries.pop().destroy()
        while self._subscriptions:
            self._subscriptions.pop().cancel()
