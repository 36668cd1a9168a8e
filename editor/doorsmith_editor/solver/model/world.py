"""The entities that stand in each scene, or can be spawned there."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from doorsmith.banks.build import Bank, Build
from doorsmith.mechanics.base.declarations import Mechanic, Trigger
from doorsmith.mechanics.registry import MECHANICS
from doorsmith.model.components.combat import Drop
from doorsmith.model.components.entity import COMPONENTS, Components
from doorsmith.model.entities.hierarchy import ResolvedEntity, plain_instance, resolve_hierarchy
from doorsmith.model.logic.actions import ActivateAction, DestroyAction, SpawnAction
from doorsmith.model.logic.timeline import MoveStep
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import Mask
from doorsmith.model.schema.base import PLAYER, SELF, Facing, Model
from doorsmith.model.schema.references import FieldReference, find_references
from doorsmith.physics.box import Box, Point
from doorsmith.scenes.entities.spawner import PLAYER_BODY
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.budget import Budget

_MOST_GENERATIONS = 3
_KEYS = {kind: key for key, kind in COMPONENTS.items()}
_NOT_LOGIC = ("entities", "children", "world", "zones")


def mechanics_of(parts: Components) -> list[tuple[Mechanic[Any], Any]]:
    return [(each, part) for each in MECHANICS if (part := getattr(parts, _KEYS[each.component]))]


@dataclass(eq=False)
class SolverEntity:
    """One that is spawned is listed once for each spot where it can appear."""

    scene: str
    id: str
    archetype: str | None
    box: Box
    facing: Facing
    active: bool
    parts: Components
    parent: "SolverEntity | None" = None
    spawned: bool = False
    zone: str = ""
    """The id of the spawn zone that made it."""
    roams: bool = False
    """It can be anywhere in its scene from the start: it walks, falls or is pushed, or was dropped by one that did."""
    has_home: bool = True
    """False for one that is spawned at the player or the like, so that `box` says nothing of where it is."""
    displaceable: bool = False
    """It stays at `box` until a blow or a timeline moves it."""
    constant: bool = False
    """Nothing can remove it, switch it or move it."""

    @cached_property
    def mechanics(self) -> list[tuple[Mechanic[Any], Any]]:
        """Each with its component, in the order in which they respond."""
        return mechanics_of(self.parts)

    @cached_property
    def triggers(self) -> set[Trigger]:
        """Those to which one of its shared mechanics responds."""
        return {each for mechanic, part in self.mechanics if mechanic.respond for each in mechanic.triggers(part)}

    @property
    def is_mobile(self) -> bool:
        return self.roams or self.displaceable

    @property
    def is_solid(self) -> bool:
        return bool((body := self.parts.body) and body.solid and not body.trigger)

    @property
    def is_trigger(self) -> bool:
        return bool(self.parts.body and self.parts.body.trigger)

    @property
    def walks(self) -> bool:
        return bool(self.parts.brain and any(state.acts != "idle" for state in self.parts.brain.states))

    @property
    def tour_name(self) -> str:
        return f"{self.archetype}#" if self.spawned else self.id

    @property
    def title(self) -> str:
        return f"the spawned {self.archetype}" if self.spawned else repr(self.id)


class SpawnSite(NamedTuple):
    archetype: str
    point: Point
    roams: bool
    has_home: bool

    @property
    def entity_id(self) -> str:
        return f"{self.archetype}@{self.point[0]:g},{self.point[1]:g}{'~' * self.roams}{'?' * (not self.has_home)}"


@dataclass(eq=False)
class SolverScene:
    bank: Bank
    walls: Mask
    """The cells that stop the player."""
    entities: dict[str, SolverEntity] = field(default_factory=dict)
    instances: dict[str | None, list[SolverEntity]] = field(default_factory=dict)
    listeners: list[SolverEntity] = field(default_factory=list)
    """The entities that have rules."""
    plates: list[SolverEntity] = field(default_factory=list)
    sensors: list[SolverEntity] = field(default_factory=list)
    """The entities that respond when the player begins to touch them."""
    heard: set[str] = field(default_factory=set)
    """The events that the game's and the scene's rules wait for."""
    arrivals: dict[tuple[object, object], tuple[tuple[Point, ...], list[SolverEntity]]] = field(default_factory=dict)
    """The cache of `arrival_at`."""

    @property
    def model(self) -> SceneModel:
        return self.bank.scene

    @property
    def id(self) -> str:
        return self.bank.scene.id

    @property
    def spawn_point(self) -> Point:
        width, height = self.bank.terrain.dimensions.size
        return self.model.places.get(self.model.spawn or "", (width // 2 + 0.5, height // 2 + 0.5))

    def named(self, name: str, me: SolverEntity | None = None) -> list[SolverEntity]:
        """The entity that a target names, or else all of that archetype."""
        found = me if name == SELF else self.entities.get(name)
        return [found] if found else self.instances.get(name, [])

    def hears(self, entity: SolverEntity, *events: str) -> bool:
        """Whether any rule waits for one of these events about this entity."""
        return not self.heard.isdisjoint(events) or any(rule.on in events for rule in entity.parts.rules or ())

    def spawn_site(self, archetype: str, at: str | None, me: SolverEntity | None) -> SpawnSite:
        place = self.model.places.get(at or "")
        near = [] if place else self.named(SELF if at == PLAYER else at or "", me)
        point = place or (near[0].box[:2] if near else self.spawn_point)
        is_lost = at == PLAYER or len(near) > 1 or (not near if at == SELF else any(not e.constant for e in near))
        has_home = not is_lost and all(each.has_home for each in near)
        return SpawnSite(archetype, point, not has_home or any(each.is_mobile for each in near), has_home)

    def assume(
        self, text: str, entity: SolverEntity | None = None, chance: Chance = Chance.LIKELY, remedy: str = ""
    ) -> Assumption:
        return Assumption(
            f"{self.model.title}: {text}.",
            self.id,
            entity.id if entity and not entity.spawned else None,
            chance,
            remedy,
        )


class SolverWorld:
    def __init__(self, build: Build, budget: Budget) -> None:
        self.build = build
        self.game = build.game
        self.player = build.archetypes.get(build.game.player or "") or Components()
        self._budget = budget
        self._mentions: dict[int, list[FieldReference]] = {}
        body = self.player.body or PLAYER_BODY
        self.body = Box(0, 0, body.size[0] / 2, body.size[1] / 2)
        self.player_entity = SolverEntity("", PLAYER, self.game.player, self.body, "south", True, self.player)
        """In no scene's list. It is the `@self` of the player's own rules."""
        self.scenes: dict[str, SolverScene] = {}
        for entry in build.banks:
            bank = entry.load()
            walls = bank.blocked if body.mask is None or "walls" in body.mask else np.zeros_like(bank.blocked)
            self.scenes[entry.id] = scene = SolverScene(bank, walls)
            scene.heard = {rule.on for rule in (*self.game.rules, *scene.model.rules)}
            self._populate(scene)

    def title(self, scene: str) -> str:
        return self.scenes[scene].model.title

    def item_title(self, item: str) -> str:
        """One with an expression in it goes by its id."""
        title = self.game.item_title(item)
        return item if "{" in title else title

    def noted(self, scene: str, note: str) -> str:
        return f"{self.title(scene)}: {note}."

    def entities(self) -> Iterator[SolverEntity]:
        return (entity for scene in self.scenes.values() for entity in scene.entities.values())

    def models(self) -> Iterator[Model]:
        """All that can hold an expression or an action, each once."""
        parts = {id(entity.parts): entity.parts for entity in self.entities()}
        game = self.game.without("hud", "music", "screens", "world")
        scenes = (scene.model.without("entities", "world") for scene in self.scenes.values())
        for model in chain([game, self.player], parts.values(), scenes):
            self._budget.check()
            yield model

    def can_block(self, entity: SolverEntity) -> bool:
        """Whether it is ever solid for the player."""
        body, mine, follow = entity.parts.body, self.player.body or PLAYER_BODY, entity.parts.follow
        if body is None or body.trigger or not mine.solid or (mine.mask is not None and body.layer not in mine.mask):
            return False
        return body.solid or bool(follow and follow.solid != "as its body")

    def can_hurt_player(self, entity: SolverEntity) -> bool:
        """By its body."""
        harm, health = entity.parts.harm, self.player.health
        return bool(harm and health and harm.hurts != "others" and harm.damage > health.armour)

    def hits_to_kill(self, entity: SolverEntity) -> int | None:
        """None if the player's attack cannot hurt it."""
        attack, health = self.player.attack, entity.parts.health
        if attack is None or health is None or attack.damage <= health.armour:
            return None
        return math.ceil(health.most / (attack.damage - health.armour))

    def _populate(self, scene: SolverScene) -> None:
        fresh: list[SolverEntity] = []
        for placement in scene.model.entities:
            self._budget.check()
            fresh += self._add(scene, resolve_hierarchy(placement, self.build.archetypes), None)
        self._classify(scene)
        shared = [spawn for model in (self.game, scene.model, self.player) for spawn in self._spawns(model)]
        at_the_owner = [spawn for spawn in shared if spawn[1] in (SELF, PLAYER)]
        owners: list[SolverEntity | None] = [None, *fresh]
        for _ in range(_MOST_GENERATIONS):
            sites = [
                scene.spawn_site(archetype, at, owner)
                for owner in owners
                for archetype, at in ([*self._spawns(owner.parts), *at_the_owner] if owner else shared)
            ]
            owners = []
            for site in dict.fromkeys(sites):
                owners += self._add(
                    scene,
                    resolve_hierarchy(plain_instance(site.entity_id, site.archetype), self.build.archetypes),
                    site,
                )
            if owners:
                self._classify(scene)

    def _add(self, scene: SolverScene, members: list[ResolvedEntity], site: SpawnSite | None) -> list[SolverEntity]:
        added = []
        for member in (member for member in members if member.id not in scene.entities):
            parts, (x, y), (dx, dy) = member.components, member.pos, site.point if site else (0, 0)
            box = Box(x + dx, y + dy, *((parts.body.size[0] / 2, parts.body.size[1] / 2) if parts.body else (0, 0)))
            entity = SolverEntity(scene.id, member.id, member.archetype, box, member.facing, member.active, parts)
            entity.parent = scene.entities.get(member.parent or "")
            entity.spawned = site is not None
            entity.has_home = site is None or site.has_home
            entity.zone = next((zone.id for zone in scene.model.zones if zone.owns(member.id)), "")
            falls = scene.model.movement == "platformer" and bool(parts.body and parts.body.falls)
            entity.roams = bool(site and site.roams) or falls or entity.walks or parts.pushable is not None
            scene.entities[entity.id] = entity
            scene.instances.setdefault(entity.archetype, []).append(entity)
            scene.listeners += [entity] if parts.rules else []
            scene.plates += [entity] if parts.plate else []
            on_touch = any(
                "touch" in each.triggers(part) and not each.removes_entity(part) for each, part in entity.mechanics
            )
            if on_touch or scene.hears(entity, "touch", *(["area.entered", "area.left"] * entity.is_trigger)):
                scene.sensors.append(entity)
            added.append(entity)
        return added

    def _classify(self, scene: SolverScene) -> None:
        """Work out which entities can move, and which never change."""
        everyone = list(scene.entities.values())
        owned = [(None, model) for model in (self.game, scene.model, self.player)]
        switched: set[SolverEntity] = set()
        for owner, model in (*owned, *((entity, entity.parts) for entity in everyone)):
            for mention in self._mentions_in(model):
                match mention.holder:
                    case MoveStep(move=name) if mention.path.endswith("move"):
                        for entity in everyone if name == SELF else scene.named(name):
                            entity.displaceable |= name != SELF or _can_start_timelines(scene, entity)
                    case DestroyAction(destroy=name) | ActivateAction(activate=name):
                        switched.update(everyone if name == SELF and owner is None else scene.named(name, owner))
        has_hazards = any(each.parts.harm and each.parts.harm.hurts != "player" for each in everyone)
        for entity in everyone:  # parents come first
            parts, parent = entity.parts, entity.parent
            survives_a_hit = (self.hits_to_kill(entity) or 1) > 1 or has_hazards
            entity.displaceable |= bool(parts.health and parts.health.recoil and survives_a_hit)
            entity.roams |= bool(parent and parent.is_mobile)
            changes = any(mechanic.removes_entity(part) for mechanic, part in entity.mechanics)
            changes_otherwise = entity.is_mobile or entity.spawned or entity.zone or entity in switched
            entity.constant = not (changes or changes_otherwise) and (parent is None or parent.constant)

    def _mentions_in(self, model: Model) -> list[FieldReference]:
        if id(model) not in self._mentions:
            self._mentions[id(model)] = list(find_references(model, skip=_NOT_LOGIC))
        return self._mentions[id(model)]

    def _spawns(self, model: Model) -> list[tuple[str, str | None]]:
        """Each archetype that it can spawn or drop, and where."""
        holders = [each.holder for each in self._mentions_in(model) if each.names.kind == "archetype"]
        return [
            *((each.spawn, each.at) for each in holders if isinstance(each, SpawnAction)),
            *((each.archetype, SELF) for each in holders if isinstance(each, Drop) and each.chance > 0),
        ]


def _can_start_timelines(scene: SolverScene, entity: SolverEntity) -> bool:
    """Whether it can be the `@self` of a timeline: any entity that has logic, or that an event can be about."""
    return scene.hears(entity, "use", "touch") or bool(entity.parts.model_fields_set - {"body", "sprite", "light"})
