"""A scene while it is played."""

import math
from collections.abc import Callable, Mapping
from copy import deepcopy
from types import MappingProxyType
from typing import Any
from weakref import WeakSet

from doorsmith.assets import AssetScope
from doorsmith.banks.build import Bank, Build
from doorsmith.core.events import Listener, Subscription
from doorsmith.core.problems import suggestion
from doorsmith.core.random_source import RandomSource
from doorsmith.core.scheduler import Scheduler
from doorsmith.ecs.entity import Entity, Vec
from doorsmith.ecs.query import Query
from doorsmith.ecs.world import World
from doorsmith.model.map.tiles import Tile
from doorsmith.model.schema.custom_fields import with_defaults
from doorsmith.scenes.live_tilemap import LiveTilemap
from doorsmith.scenes.registrations import Registrations, SceneScheduler
from doorsmith.scenes.stack import Screen
from doorsmith.scenes.state import Data


class Scene(Screen):
    """Whatever is made through it ends with it. After that its methods raise `RuntimeError`."""

    def __init__(
        self,
        bank: Bank,
        build: Build,
        world: World,
        assets: AssetScope,
        listen: Callable[[str, Listener], Subscription],
        registrations: Registrations,
    ) -> None:
        model = bank.scene
        self.id: str = model.id
        self.name: str = model.title
        self.size: tuple[int, int] = bank.terrain.dimensions.size
        """Width and height, in tiles."""
        self.places: Mapping[str, Vec] = MappingProxyType({name: Vec(*point) for name, point in model.places.items()})
        self.props: Mapping[str, Any] = MappingProxyType(deepcopy(with_defaults(model.fields, model.props)))
        """The designer's own fields."""
        self.movement: str = model.movement
        """How the player moves here: top-down, platformer or grid."""
        self.random = RandomSource(model.seed or 0, world.check_writable)
        """Seeded for this scene alone. It is part of the state, and follows `revisit`."""
        self.assets = assets
        """Files loaded here stay in memory until the next scene has loaded."""
        self._bank, self._land, self._world, self._listen = bank, LiveTilemap(bank, build.tilesets), world, listen
        self._archetypes = build.archetypes
        self._clock = SceneScheduler(world.check_writable, registrations)
        self._registrations = registrations
        self._queries: WeakSet[Query] = WeakSet()
        self._subscriptions: list[Subscription] = []
        self._ended = False

    def __repr__(self) -> str:
        return f"<Scene {self.id!r}>"

    @property
    def scheduler(self) -> Scheduler:
        """Runs on the scene's ticks. A call is saved with the game, unless it is of a lambda or a nested function."""
        return self._live()._clock

    def find(self, entity_id: str) -> Entity | None:
        return self._live()._world.find(entity_id)

    def query(self, *kinds: type, archetype: str | None = None) -> Query:
        """A live set of the active entities that have all these components or Behaviours.

        Raises `KeyError` for an unknown archetype.
        """
        if archetype is not None and archetype not in self._archetypes:
            raise KeyError(f"there is no archetype {archetype!r}{suggestion(archetype, self._archetypes)}")
        query = self._live()._world.query(*kinds, archetype=archetype)
        self._queries.add(query)
        return query

    def listen(self, name: str, listener: Listener) -> Subscription:
        """Hear the game's events of this name, until the scene ends."""
        self._subscriptions = [each for each in self._live()._subscriptions if each.active]
        self._subscriptions.append(self._listen(name, listener))
        owner = self._registrations.owner_of(listener)
        self._registrations.add(owner, "scene listener", listener, self._subscriptions[-1], name)
        return self._subscriptions[-1]

    def blocked(self, x: float, y: float) -> bool:
        """Whether a wall, a solid tile or the outside is at this point."""
        inside = 0 <= x < self.size[0] and 0 <= y < self.size[1]
        return not inside or bool(self._live()._land.blocked[math.floor(y), math.floor(x)])

    def set_wall(self, x: float, y: float, wall: bool) -> None:
        """The change follows `revisit`. Raises `IndexError` outside the scene."""
        self._live()._world.check_writable()
        self._land.set_wall(math.floor(x), math.floor(y), wall)

    def tile(self, layer: str, x: float, y: float) -> Tile | None:
        """Raises `KeyError` for an unknown layer id, and `IndexError` outside the layer."""
        return self._live()._land.tile(layer, math.floor(x), math.floor(y))

    def set_tile(self, layer: str, x: float, y: float, tile: Tile | None) -> None:
        """The change follows `revisit`. Fails as `tile` does, and with `ValueError` for an unknown tileset."""
        self._live()._world.check_writable()
        self._land.set_tile(layer, math.floor(x), math.floor(y), tile and Tile(*tile))

    def _to_data(self) -> Data:
        return {"ground": self._land.to_data(), "random": self.random.state}

    def _restore(self, data: Data) -> None:
        self._land.restore(data.get("ground", {}))
        self.random.state = data.get("random", self.random.state)

    def _end(self) -> None:
        self._ended = True
        self._clock.clear()
        while self._queries:
            self._queries.pop().destroy()
        while self._subscriptions:
            self._subscriptions.pop().cancel()

    def _live(self) -> "Scene":
        if self._ended:
            raise RuntimeError(f"the scene {self.id!r} has ended; use game.scene, and keep no scene past its exit")
        return self
