"""An entity and a scene, as the solver sees them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from doorsmith.banks.build import Bank
from doorsmith.mechanics.ai.enemies import is_enemy
from doorsmith.mechanics.base.declarations import Mechanic, Trigger
from doorsmith.mechanics.registry import MECHANICS
from doorsmith.model.components.entity import COMPONENTS, Components
from doorsmith.model.components.tags import has_tag, tag_in
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import Mask
from doorsmith.model.schema.base import PLAYER, SELF, Facing
from doorsmith.physics.box import Box, Point
from doorsmith_editor.solver.assumptions import Assumption, Chance

_KEYS = {kind: key for key, kind in COMPONENTS.items()}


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
    heals: bool = False
    """An action can give it health back, so arithmetic does not say that it can be killed."""
    constant: bool = False
    """Nothing can remove it, switch it or move it."""
    typed_name: str | None = None
    """The one that the designer gave it."""
    title: str = "the player"
    """What a sentence calls it, with its article. No other that is placed in its scene has the same."""

    @cached_property
    def mechanics(self) -> list[tuple[Mechanic[Any], Any]]:
        """Each with its component, in the order in which they respond."""
        return mechanics_of(self.parts)

    @cached_property
    def triggers(self) -> set[Trigger]:
        """Those to which one of its shared mechanics responds."""
        return {each for mechanic, part in self.mechanics if mechanic.respond for each in mechanic.triggers(part)}

    @cached_property
    def is_enemy(self) -> bool:
        return is_enemy(self.parts.tags, self.parts.health, self.parts.harm, self.parts.attack)

    @property
    def is_mobile(self) -> bool:
        return self.roams or self.displaceable

    @property
    def is_solid(self) -> bool:
        return bool((body := self.parts.body) and body.solid and not (body.trigger or body.one_way))

    @property
    def is_trigger(self) -> bool:
        return bool(self.parts.body and self.parts.body.trigger)

    @property
    def edge(self) -> Facing | None:
        """Of the scene, if it is a door in one."""
        return self.parts.door.edge if self.parts.door else None

    @property
    def walks(self) -> bool:
        return bool(self.parts.brain and any(state.acts != "idle" for state in self.parts.brain.states))

    @property
    def tour_name(self) -> str:
        return f"{self.archetype}#" if self.spawned else self.id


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
    listened_events: set[str] = field(default_factory=set)
    """The events that the game's and the scene's rules wait for."""
    arrivals: dict[Any, Any] = field(default_factory=dict)
    """The cache of `arrival_at`."""

    @property
    def model(self) -> SceneModel:
        return self.bank.scene

    @property
    def id(self) -> str:
        return self.bank.scene.id

    @property
    def is_side_view(self) -> bool:
        return self.model.movement == "platformer"

    @cached_property
    def checkpoints(self) -> list[SolverEntity]:
        return [each for each in self.entities.values() if each.parts.checkpoint]

    @cached_property
    def touch_doors(self) -> list[SolverEntity]:
        """Those that respond to a touch, and only as doors."""
        doors = (each for each in self.sensors if each.parts.door and "touch" in each.triggers)
        return [each for each in doors if sum(bool(mechanic.respond) for mechanic, _ in each.mechanics) == 1]

    @property
    def spawn_point(self) -> Point:
        width, height = self.bank.tilemap.dimensions.size
        return self.model.places.get(self.model.spawn or "", (width // 2 + 0.5, height // 2 + 0.5))

    def named(self, name: str, me: SolverEntity | None = None) -> list[SolverEntity]:
        """The entity that a target names, or else all with that tag or that archetype."""
        found = me if name == SELF else self.entities.get(name)
        if not found and (tag := tag_in(name)):
            return [each for each in self.entities.values() if has_tag(each.parts.tags, tag)]
        return [found] if found else self.instances.get(name, [])

    def has_listener(self, entity: SolverEntity, *events: str) -> bool:
        """Whether any rule waits for one of these events about this entity."""
        return not self.listened_events.isdisjoint(events) or any(
            rule.on in events for rule in entity.parts.rules or ()
        )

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
