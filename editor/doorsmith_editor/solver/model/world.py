"""The entities that stand in each scene, or can be spawned there."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from doorsmith.banks.build import Build
from doorsmith.model.components.combat import Drop, Health
from doorsmith.model.components.entity import Components
from doorsmith.model.entities.hierarchy import ResolvedEntity, plain_instance, resolve_hierarchy
from doorsmith.model.logic.actions import ActivateAction, DestroyAction, HealAction, MoveStep, SpawnAction, TilesAction
from doorsmith.model.logic.flow import find_actions
from doorsmith.model.map.shapes import Surface
from doorsmith.model.scene.geometry import Geometry
from doorsmith.model.schema.base import PLAYER, SELF, Model
from doorsmith.model.schema.references import FieldReference, find_references
from doorsmith.physics.box import Box
from doorsmith.scenes.entities.spawner import PLAYER_BODY
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene, SpawnSite
from doorsmith_editor.solver.model.tile_gates import Switchings, WallChange, open_tiles
from doorsmith_editor.solver.model.titles import name_entities
from doorsmith_editor.solver.model.weapons import damage_upgrades, weapons_of

_MOST_GENERATIONS = 3
_NOT_LOGIC = ("entities", "children", "world", "zones")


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
        self.weapons = list(weapons_of(self.game, self.player, build.archetypes))
        self.switchings: dict[str, Switchings] = {}
        """By scene, for the `tiles` actions that have a model there."""
        self._tile_actions: dict[int, list[TilesAction]] = {}
        self.scenes: dict[str, SolverScene] = {}
        for entry in build.banks:
            bank = entry.load()
            walls = bank.blocked if body.mask is None or "walls" in body.mask else np.zeros_like(bank.blocked)
            self.scenes[entry.id] = scene = SolverScene(bank, walls)
            scene.listened_events = {rule.on for rule in (*self.game.rules, *scene.model.rules)}
            self._populate(scene)
        titles = {name: scene.model.title for name, scene in self.scenes.items()}
        for scene in self.scenes.values():
            name_entities(scene.entities.values(), titles.get, self.item_title)
            self._open_tiles(scene)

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
        for model in chain([game, self.player], parts.values(), scenes, self._conditional_surfaces):
            self._budget.check()
            yield model

    @cached_property
    def _conditional_surfaces(self) -> list[Surface]:
        """Those of tiles and terrains are in no scene's model."""
        grounds = (Geometry(each.bank.tilemap, self.build.tilesets, each.model) for each in self.scenes.values())
        kinds = (kind for ground in grounds for kind in ground.kinds)
        return list({kind.surface: None for kind in kinds if kind.surface and kind.surface.unless})

    def can_block(self, entity: SolverEntity) -> bool:
        """Whether it is ever solid for the player."""
        body = entity.parts.body
        mine = self.player.body or PLAYER_BODY
        follow = entity.parts.follow
        if body is None or body.trigger or body.one_way:
            return False
        if not mine.solid or (mine.mask is not None and body.layer not in mine.mask):
            return False
        return body.solid or bool(follow and follow.solid != "as its body")

    def can_hurt_player(self, entity: SolverEntity) -> bool:
        """By its body."""
        harm = entity.parts.harm
        health = self.player.health
        return bool(harm and health and harm.hurts != "others" and health.suffered(harm.damage, harm.kind))

    def hits_to_kill(self, entity: SolverEntity) -> int | None:
        """None if the player's attack cannot hurt it."""
        attack = self.player.attack
        health = entity.parts.health
        if attack is None or health is None or not (damage := health.suffered(attack.damage, attack.kind)):
            return None
        return math.ceil(health.most / damage)

    def _open_tiles(self, scene: SolverScene) -> None:
        owned: list[tuple[SolverEntity | None, Model]] = [
            (None, each) for each in (self.game, scene.model, self.player)
        ]
        owned += ((entity, entity.parts) for entity in scene.entities.values())
        for _, model in owned:
            if id(model) not in self._tile_actions:
                actions = (each for _, each in find_actions(model, _NOT_LOGIC))
                self._tile_actions[id(model)] = [each for each in actions if isinstance(each, TilesAction)]
        changes = [WallChange(action, owner) for owner, model in owned for action in self._tile_actions[id(model)]]
        body = self.player.body or PLAYER_BODY
        is_stopped_by_both = body.solid and body.mask is None
        self.switchings[scene.id] = open_tiles(self.build, scene, changes) if is_stopped_by_both else {}

    def _may_be_knocked_by_gear(self, scene: SolverScene, health: Health) -> bool:
        """Whether a hit that it survives can come from an item, a throw, a blast, or an upgraded attack."""
        hits = [weapon.damage_to(health) for weapon in self.weapons]
        hits += (1 for weapon in self.weapons if damage_upgrades(self.game, weapon) and not weapon.damage_to(health))
        everyone = (*(each.parts for each in scene.entities.values()), *(each.placed for each in self.weapons))
        hits += (health.suffered(x.damage, x.kind) for parts in everyone for x in (parts.liftable, parts.blast) if x)
        return any(0 < damage < health.most for damage in hits)

    def _populate(self, scene: SolverScene) -> None:
        fresh: list[SolverEntity] = []
        for placement in scene.model.entities:
            self._budget.check()
            fresh += self._add(scene, resolve_hierarchy(placement, self.build.archetypes), None)
            scene.entities[placement.id].typed_name = placement.editor.name if placement.editor else None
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
            zone = next((each for each in scene.model.zones if each.owns(member.id)), None)
            entity.zone = zone.id if zone else ""
            entity.has_home = site.has_home if site else not (zone and zone.varies and zone.visit == "every")
            falls = scene.model.movement == "platformer" and bool(parts.body and parts.body.falls)
            entity.roams = bool(site and site.roams) or falls or entity.walks or parts.pushable is not None
            entity.roams |= not entity.has_home
            entity.roams |= bool(parts.mover or parts.crumble)  # so either may be in the way, or not
            scene.entities[entity.id] = entity
            scene.instances.setdefault(entity.archetype, []).append(entity)
            scene.listeners += [entity] if parts.rules else []
            scene.plates += [entity] if parts.plate else []
            on_touch = any(
                "touch" in each.triggers(part) and not each.removes_entity(part) for each, part in entity.mechanics
            )
            if on_touch or scene.has_listener(entity, "touch", *(["area.entered", "area.left"] * entity.is_trigger)):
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
                    case HealAction(heal=name):
                        for entity in everyone if name == SELF and owner is None else scene.named(name, owner):
                            entity.heals = True
                    case DestroyAction(destroy=name) | ActivateAction(activate=name):
                        switched.update(everyone if name == SELF and owner is None else scene.named(name, owner))
        has_hazards = any(each.parts.harm and each.parts.harm.hurts != "player" for each in everyone)
        for entity in everyone:  # parents come first
            parts = entity.parts
            parent = entity.parent
            survives_a_hit = (self.hits_to_kill(entity) or 1) > 1 or has_hazards
            if parts.health and parts.health.recoil and not entity.displaceable:
                entity.displaceable = survives_a_hit or self._may_be_knocked_by_gear(scene, parts.health)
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
        holders = [each.holder for each in self._mentions_in(model) if each.mark.kind == "archetype"]
        return [
            *((each.spawn, each.at) for each in holders if isinstance(each, SpawnAction)),
            *((each.archetype, SELF) for each in holders if isinstance(each, Drop) and each.chance > 0),
        ]


def _can_start_timelines(scene: SolverScene, entity: SolverEntity) -> bool:
    """Whether it can be the `@self` of a timeline: any entity that has logic, or that an event can be about."""
    return scene.has_listener(entity, "use", "touch") or bool(
        entity.parts.model_fields_set - {"body", "sprite", "light"}
    )
