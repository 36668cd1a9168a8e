"""Where the player arrives through each door, computed as the game does it."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from doorsmith.model.components.door import Door
from doorsmith.model.entities.hierarchy import ResolvedEntity, resolve_hierarchy
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.geometry import Geometry
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.model.schema.base import Facing
from doorsmith.physics import casts
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.scenes.entities.spawner import PLAYER_BODY
from doorsmith.worlds.clearance import MARGIN
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith_editor.project.edits.entity_edits import Point
from doorsmith_editor.ui.state.session import Session


class DoorArrival(NamedTuple):
    """The point at which the player arrives in a scene, and the way they face."""

    scene: SceneSource
    point: Point
    facing: Facing
    blocked: bool
    """Whether something solid, other than a gate, is there. The game then looks for room nearby."""


class DoorArrivals:
    """Computes arrivals on demand, and caches them. Make a new one after each edit."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._scenes: dict[SceneSource, _SceneArrivals] = {}

    def through(self, door: Door) -> DoorArrival | None:
        scene = self._session.project_index.by_id.get(door.to or "")
        return self.at(scene, door.at) if scene else None

    def at(self, scene: SceneSource, name: str | None) -> DoorArrival:
        if scene not in self._scenes:
            self._scenes[scene] = _SceneArrivals(self._session, scene)
        return self._scenes[scene].arrival(name)


class _SceneArrivals:
    """The arrivals of one scene, by the name of the target."""

    def __init__(self, session: Session, scene: SceneSource) -> None:
        self._scene = scene
        self._studio = session.art_cache
        self._whole = generate_scene(session.project, scene)
        self._player = self._studio.catalogue.inherited(session.project.game.model.player).body or PLAYER_BODY
        entities = self._whole.model.entities
        self._positions = np.array([each.pos for each in entities]).reshape(-1, 2)
        self._named = {each.archetype: each for each in reversed(entities)} | {each.id: each for each in entities}
        self._cache: dict[str | None, DoorArrival] = {}

    def arrival(self, name: str | None) -> DoorArrival:
        if name not in self._cache:
            self._cache[name] = self._compute(name)
        return self._cache[name]

    def _compute(self, name: str | None) -> DoorArrival:
        model = self._whole.model
        width, height = self._whole.tilemap.dimensions.size
        body = Box(0, 0, self._player.size[0] / 2, self._player.size[1] / 2)
        facing: Facing = "south"
        if name and name not in model.places and (target := self._member(name)):
            body, facing = next(
                CollisionMap(np.zeros((1, 1), np.bool_), np.zeros(0)).exits(body, _box(target), target.facing)
            )
        else:
            spawn = model.places.get(model.spawn or "", (width // 2 + 0.5, height // 2 + 0.5))
            body = body.at(model.places.get(name or "", spawn))
        return DoorArrival(self._scene, (body.x, body.y), facing, not self._fits(body))

    def _member(self, name: str) -> ResolvedEntity | None:
        root = self._named.get(name) or self._named.get(name.partition("/")[0])
        members = resolve_hierarchy(root, self._studio.catalogue.resolved) if root else []
        return next((each for each in members if name in (each.id, each.archetype)), None)

    def _fits(self, body: Box) -> bool:
        terrain = self._whole.tilemap
        x = math.floor(body.x)
        y = math.floor(body.y)
        area = CellRect(x, y, x + 1, y + 1).expanded(MARGIN).within(*terrain.dimensions.size)
        near = np.flatnonzero((np.abs(self._positions - (x, y)) <= MARGIN).all(axis=1)).tolist()
        boxes = [
            _box(member).shifted(-area.left, -area.top)
            for index in near
            for member in resolve_hierarchy(self._whole.model.entities[index], self._studio.catalogue.resolved)
            if _always_blocks(member)
        ]
        ground = CollisionMap(terrain.blocked(self._studio.tile_catalogue.tilesets, area), np.array(boxes))
        pieces = self._geometry.pieces(*casts.swept(body, 0, 0))
        in_shape = any(piece.kind == "solid" and casts.overlaps(body, piece) for piece in pieces)
        return not in_shape and ground.fits(body.shifted(-area.left, -area.top))

    @cached_property
    def _geometry(self) -> Geometry:
        return Geometry(self._whole.tilemap, self._studio.tile_catalogue.tilesets, self._whole.model)


def _always_blocks(member: ResolvedEntity) -> bool:
    """A gate does not count, since a door behind one is meant to be used while it is open."""
    body, follow = member.components.body, member.components.follow
    is_gate = follow and follow.is_wired and (follow.solid != "as its body" or follow.present != "always")
    return bool(member.active and body and body.solid and not body.trigger and not is_gate)


def _box(member: ResolvedEntity) -> Box:
    width, height = member.components.body.size if member.components.body else (0, 0)
    return Box(*member.pos, width / 2, height / 2)
