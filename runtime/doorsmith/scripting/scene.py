"""The current scene, as scripts see it."""

import math
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from doorsmith.assets import AssetScope
from doorsmith.core.events import Listener, Subscription
from doorsmith.core.problems import UnknownName
from doorsmith.core.random_source import RandomSource
from doorsmith.core.scheduler import Scheduler
from doorsmith.core.texts import named
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.query import Query
from doorsmith.ecs.vec import Vec, finite_pair
from doorsmith.model.components.tags import Tags, has_tag
from doorsmith.model.map.tiles import Tile
from doorsmith.physics.box import Point
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.live_scene import LiveScene
from doorsmith.scripting.casts import CastHit, cast
from doorsmith.scripting.targets import Target, point_of


class Scene:
    """A scene that is being played. What is made through it ends with it; its methods then raise `RuntimeError`."""

    def __init__(self, scene: LiveScene, context: RunContext) -> None:
        self.id: str = scene.id
        self.name: str = named(scene.name, "scene")
        """It is translated wherever it is shown whole."""
        self.size: tuple[int, int] = scene.size
        """Width and height, in tiles."""
        self.places: Mapping[str, Vec] = scene.places
        self.props: Mapping[str, Any] = scene.props
        """The designer's own fields."""
        self.movement: str = scene.movement
        """How the player moves here: top-down, platformer or grid."""
        self.random: RandomSource = scene.random
        """Seeded for this scene alone. It is part of the state, and follows `revisit`."""
        self.assets: AssetScope = scene.assets
        """Files loaded here stay in memory until the next scene has loaded."""
        self._scene = scene
        self._context = context

    def __repr__(self) -> str:
        return f"<Scene {self.id!r}>"

    @property
    def scheduler(self) -> Scheduler:
        """Runs on the scene's ticks. A call is saved with the game, unless it is of a lambda or a nested function."""
        self._check_not_ended()
        return self._scene.scheduler

    def find(self, entity_id: str) -> Entity | None:
        self._check_not_ended()
        return self._context.world.find(entity_id)

    def query(self, *kinds: type, archetype: str | None = None, tag: str | None = None) -> Query:
        """A live set of the active entities that have all these components or Behaviours, and the tag.

        Raises `UnknownName` for an unknown archetype.
        """
        archetypes = self._context.build.archetypes
        if archetype is not None and archetype not in archetypes:
            raise UnknownName("archetype", archetype, archetypes)
        self._check_not_ended()
        query = self._context.world.query(
            *kinds, archetype=archetype, where=(lambda each: has_tag(each.get(Tags), tag)) if tag else None
        )
        self._scene.queries.add(query)
        return query

    def listen(self, name: str, listener: Listener) -> Subscription:
        """Hear the game's events of this name, until the scene ends."""
        self._check_not_ended()
        subscription = self._context.listen(name, listener)
        self._scene.cancel_at_end(subscription)
        registrations = self._context.registrations
        registrations.add(registrations.owner_of(listener), "scene listener", listener, subscription, name)
        return subscription

    def blocked(self, x: float, y: float) -> bool:
        """Whether a wall, a solid tile, a solid shape or the outside is at this point."""
        if self._scene.contains(x, y):
            self._check_not_ended()
        return self._scene.blocked(x, y)

    def raycast(
        self, start: Target, end: Target, *, bodies: bool = True, platforms: bool = False, ignore: Entity | None = None
    ) -> CastHit | None:
        """What a ray first meets: a wall, a shape, the scene's edge, or with `bodies` a solid body.

        What it starts inside does not stop it. With `platforms`, those stop it from above. `ignore` leaves out an
        entity with its family. Each end is a point, a place or an entity.
        Raises `ValueError` for a point that is not finite.
        """
        return self.box_cast(start, end, (0, 0), bodies=bodies, platforms=platforms, ignore=ignore)

    def box_cast(
        self,
        start: Target,
        end: Target,
        size: Point,
        *,
        bodies: bool = True,
        platforms: bool = False,
        ignore: Entity | None = None,
    ) -> CastHit | None:
        """As `raycast`, for a box of this width and height whose centre goes from `start` to `end`."""
        self._check_not_ended()
        context = self._context
        return cast(
            context, point_of(context, start), point_of(context, end), finite_pair(size), bodies, platforms, ignore
        )

    def set_wall(self, x: float, y: float, wall: bool) -> None:
        """The change follows `revisit`. Raises `IndexError` outside the scene."""
        self._check_writable()
        self._scene.tilemap.set_wall(math.floor(x), math.floor(y), wall)

    def tile(self, layer: str, x: float, y: float) -> Tile | None:
        """Raises `UnknownName` for an unknown layer id, and `IndexError` outside the layer."""
        self._check_not_ended()
        return self._scene.tilemap.tile(layer, math.floor(x), math.floor(y))

    def tile_tags(self, layer: str, x: float, y: float) -> tuple[str, ...]:
        """The tags of the tile in a cell. Fails as `tile` does."""
        return self._tile_data(layer, x, y)[0]

    def tile_props(self, layer: str, x: float, y: float) -> dict[str, Any]:
        """A copy of the props of the tile in a cell, over those of its tileset. Fails as `tile` does."""
        return deepcopy(self._tile_data(layer, x, y)[1])

    def layer_props(self, layer: str) -> dict[str, Any]:
        """A copy of a layer's props. Raises `UnknownName` for an unknown layer id."""
        self._check_not_ended()
        layers = {each.id: each for each in self._scene.model.layers}
        if layer not in layers:
            raise UnknownName("layer", layer, layers)
        return deepcopy(layers[layer].props)

    def set_tile(self, layer: str, x: float, y: float, tile: Tile | None) -> None:
        """The change follows `revisit`. Fails as `tile` does, and with `ValueError` for an unknown tileset."""
        self._check_writable()
        self._scene.tilemap.set_tile(layer, math.floor(x), math.floor(y), tile and Tile(*tile))

    def _tile_data(self, layer: str, x: float, y: float) -> tuple[tuple[str, ...], dict[str, Any]]:
        tile = self.tile(layer, x, y)
        if tile is None or (tileset := self._context.build.tilesets.get(tile.tileset)) is None:
            return (), {}
        info = tileset.info(tile.column, tile.row)
        return (info.tags, tileset.props | info.props) if info else ((), tileset.props)

    def _check_writable(self) -> None:
        self._check_not_ended()
        self._context.world.check_writable()

    def _check_not_ended(self) -> None:
        if self._scene.ended:
            raise RuntimeError(f"the scene {self.id!r} has ended; use game.scene, and keep no scene past its exit")
