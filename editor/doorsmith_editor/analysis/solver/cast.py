"""What stands in each scene, or can be spawned there."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from doorsmith.banks.build import Bank, Build
from doorsmith.kits.ground import Box, Point
from doorsmith.model.actions import SpawnAction
from doorsmith.model.base import PLAYER, SELF, Facing, Model
from doorsmith.model.components import Components
from doorsmith.model.danger import Drop
from doorsmith.model.family import Member, family, instance
from doorsmith.model.mentions import mentions
from doorsmith.model.scene import Scene
from doorsmith.scenes.spawner import PLAYER_BODY
from doorsmith_editor.analysis.solver.budget import Budget

_MOST_GENERATIONS = 3


@dataclass(eq=False)
class Piece:
    """An entity. One that is spawned has a piece for each spot where it can appear."""

    scene: str
    id: str
    archetype: str | None
    box: Box
    facing: Facing
    active: bool
    parts: Components
    parent: "Piece | None" = None
    spawned: bool = False

    @property
    def is_solid(self) -> bool:
        return bool((body := self.parts.body) and body.solid and not body.trigger)

    @property
    def tour_name(self) -> str:
        return f"{self.archetype}#" if self.spawned else self.id

    @property
    def title(self) -> str:
        return f"the spawned {self.archetype}" if self.spawned else repr(self.id)


@dataclass(eq=False)
class Room:
    """A scene, with its pieces."""

    bank: Bank
    pieces: dict[str, Piece] = field(default_factory=dict)
    instances: dict[str | None, list[Piece]] = field(default_factory=dict)
    listeners: list[Piece] = field(default_factory=list)
    """The pieces that have rules."""

    @property
    def model(self) -> Scene:
        return self.bank.scene

    @property
    def spawn_point(self) -> Point:
        width, height = self.bank.terrain.measures.size
        return self.model.places.get(self.model.spawn or "", (width // 2 + 0.5, height // 2 + 0.5))

    def named(self, name: str, me: Piece | None = None) -> list[Piece]:
        """The piece that a target names, or else all of that archetype."""
        found = me if name == SELF else self.pieces.get(name)
        return [found] if found else self.instances.get(name, [])

    def spawn_site(self, archetype: str, at: str | None, me: Piece | None) -> tuple[str, Point]:
        """The id of the piece that a spawn makes, and where. One at the player counts as at what they acted on."""
        near = next(iter(self.named(SELF if at == PLAYER else at or "", me)), None)
        point = self.model.places.get(at or "") or (near.box[:2] if near else self.spawn_point)
        return f"{archetype}@{point[0]:g},{point[1]:g}", point


class Cast:
    def __init__(self, build: Build, budget: Budget) -> None:
        self._budget = budget
        self.build, self.game = build, build.game
        self.player = build.archetypes.get(build.game.player or "") or Components()
        width, height = (self.player.body or PLAYER_BODY).size
        self.body = Box(0, 0, width / 2, height / 2)
        self.rooms = {entry.id: Room(entry.load()) for entry in build.banks}
        self._spawns_of: dict[int, list[tuple[str, str | None]]] = {}
        for room in self.rooms.values():
            for placement in room.model.entities:
                budget.check()
                self._add(room, family(placement, build.archetypes), None)
            self._add_spawns(room)

    def title(self, scene: str) -> str:
        return self.rooms[scene].model.title

    def models(self) -> Iterator[Model]:
        """All that can hold an expression or an action, each once."""
        parts = {id(piece.parts): piece.parts for room in self.rooms.values() for piece in room.pieces.values()}
        game = self.game.without("hud", "music", "screens", "world")
        scenes = (room.model.without("entities", "world") for room in self.rooms.values())
        for model in chain([game, self.player], parts.values(), scenes):
            self._budget.check()
            yield model

    def _add(self, room: Room, members: list[Member], at: Point | None) -> list[Piece]:
        pieces = []
        for member in members:
            (x, y), (dx, dy), body = member.pos, at or (0, 0), member.components.body
            box = Box(x + dx, y + dy, *((body.size[0] / 2, body.size[1] / 2) if body else (0, 0)))
            parent = room.pieces.get(member.parent or "")
            fields = (member.id, member.archetype, box, member.facing, member.active, member.components)
            if member.id not in room.pieces:
                pieces.append(piece := Piece(room.model.id, *fields, parent, spawned=at is not None))
                room.pieces[piece.id] = piece
                room.instances.setdefault(piece.archetype, []).append(piece)
                room.listeners += [piece] if piece.parts.rules else []
        return pieces

    def _add_spawns(self, room: Room) -> None:
        settings = (self.game, room.model, self.player)
        shared = [spawn for model in settings for spawn in self._spawns(model)]
        owners: list[Piece | None] = [None, *room.pieces.values()]
        for _ in range(_MOST_GENERATIONS):
            sites: dict[tuple[str, Point], str] = {}
            for owner in owners:
                own = self._spawns(owner.parts) if owner else []
                for archetype, at in (*own, *(each for each in shared if owner is None or each[1] in (SELF, PLAYER))):
                    sites[room.spawn_site(archetype, at, owner)] = archetype
            families = [(family(instance(name, kind), self.build.archetypes), at) for (name, at), kind in sites.items()]
            owners = [piece for members, at in families for piece in self._add(room, members, at)]

    def _spawns(self, model: Model) -> list[tuple[str, str | None]]:
        """Each archetype that it is sure to spawn or drop, and where."""
        if id(model) not in self._spawns_of:
            found = mentions(model, skip=("entities", "children", "world", "zones"))
            holders = [each.holder for each in found if each.names.kind == "archetype"]
            self._spawns_of[id(model)] = [
                *((each.spawn, each.at) for each in holders if isinstance(each, SpawnAction)),
                *((each.archetype, SELF) for each in holders if isinstance(each, Drop) and each.chance == 1),
            ]
        return self._spawns_of[id(model)]
