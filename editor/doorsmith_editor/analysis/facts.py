"""What a scene refers to and provides. The checks and the graph both read this."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from doorsmith.core.problems import Problem, Severity
from doorsmith.kits.doors import lock_latch
from doorsmith.model.actions import SpawnAction, TravelAction
from doorsmith.model.components import Components
from doorsmith.model.expressions import Expression, ExpressionError
from doorsmith.model.family import family, instance
from doorsmith.model.game import Game
from doorsmith.model.mentions import files_named
from doorsmith.model.project import GAME_FILE, Catalogue
from doorsmith.model.rules import Rule
from doorsmith.model.scene import Scene
from doorsmith.model.sources import SceneSource


@dataclass(frozen=True)
class Spot:
    """A place in a file."""

    file: str
    where: str
    subject: str | None = None

    def at(self, field_name: str) -> "Spot":
        return Spot(self.file, f"{self.where}, {field_name}" if self.where else field_name, self.subject)

    def problem(self, code: str, message: str, severity: Severity = "error") -> Problem:
        return Problem(code, self.file, self.where, message, severity, self.subject)


@dataclass(frozen=True)
class Link:
    """A door or a travel action."""

    origin: str | None
    """The id of the scene that it leads from. None for a game rule that can fire anywhere."""
    to: str | None
    at: str | None
    spot: Spot
    is_door: bool
    needs: str | None = None


@dataclass(frozen=True)
class Reference:
    """A use of a name. Its kind is archetype, image, sound, item, latch, scene, event or expression."""

    kind: str
    name: str
    spot: Spot


@dataclass(frozen=True)
class ScriptUse:
    reference: str
    bases: tuple[str, ...]
    """The class must extend one of these."""
    props: Mapping[str, object]
    spot: Spot


@dataclass(frozen=True)
class Spawn:
    scene: str | None
    action: SpawnAction
    spot: Spot


@dataclass
class Facts:
    links: list[Link] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    scripts: list[ScriptUse] = field(default_factory=list)
    spawns: list[Spawn] = field(default_factory=list)
    provided: set[tuple[str, str]] = field(default_factory=set)
    """The items given and the latches set, each with its kind."""
    targets: set[str] = field(default_factory=set)
    """What an `at` can name here."""

    def note_entity(self, scene: str | None, entity_id: str, parts: Components, spot: Spot) -> None:
        if door := parts.door:
            self.links.append(Link(scene, door.to, door.at, spot, is_door=True, needs=door.needs))
            self.note("item", door.needs, spot.at("door.needs"))
            self.note("expression", door.when, spot.at("door.when"))
            if door.needs and door.consumes:
                self.provided.add(("latch", lock_latch(scene, entity_id, door)))
        if parts.pickup and parts.pickup.item:
            self.provided.add(("item", parts.pickup.item))

    def note_files(self, own: Components, spot: Spot) -> None:
        if own.sprite:
            self.note("image", own.sprite.image, spot.at("sprite.image"))
        for sound in files_named(own, "sound", skip=("children",)):
            self.note("sound", sound, spot.at("sound"))
        for index, script in enumerate(own.scripts or ()):
            self.scripts.append(ScriptUse(script.class_, ("Behaviour",), script.props, spot.at(f"scripts[{index}]")))
        for child in own.children or ():
            self.note("archetype", child.archetype, spot.at(f"child {child.id!r}"))
            self.note_files(child.components, spot.at(f"child {child.id!r}"))

    def note_rules(self, scene: str | None, rules: tuple[Rule, ...], file: str, catalogue: Catalogue) -> None:
        for index, rule in enumerate(rules):
            spot = Spot(file, f"rules[{index}]")
            self.note("event", rule.on, spot.at("on"))
            self.note("expression", rule.where, spot.at("where"))
            here = scene or _only_in(rule)
            # When scene.left is heard, the next scene is already the current one.
            acts_in = _only_in(rule) if rule.on == "scene.left" else here
            for number, action in enumerate(rule.do):
                action_spot = Spot(file, f"rules[{index}].do[{number}]")
                if isinstance(action, SpawnAction):
                    self.note("archetype", action.spawn, action_spot.at("spawn"))
                    self.spawns.append(Spawn(acts_in, action, action_spot))
                    for member in family(instance(action.spawn, action.spawn), catalogue.resolved):
                        self.note_entity(acts_in, member.id, member.components, action_spot)
                elif isinstance(action, TravelAction):
                    self.links.append(Link(here, action.travel, action.at, action_spot, is_door=False))

    def note(self, kind: str, name: str | None, spot: Spot) -> None:
        if name is not None:
            self.references.append(Reference(kind, name, spot))

    def note_systems(self, systems: tuple[str, ...], file: str) -> None:
        for index, system in enumerate(systems):
            bases = ("WorldSystem", "SceneSystem") if file == GAME_FILE else ("SceneSystem",)
            self.scripts.append(ScriptUse(system, bases, {}, Spot(file, f"systems[{index}]")))


def scene_facts(scene: SceneSource, model: Scene, catalogue: Catalogue) -> Facts:
    """`model` is the scene's, grown."""
    facts = Facts()
    facts.provided.add(("latch", f"scene:{model.id}"))
    facts.targets.update(model.places)
    inert = {name for name, parts in catalogue.resolved.items() if not (parts.door or parts.pickup or parts.children)}
    for entity in model.entities:
        if entity.archetype in inert and not entity.components.model_fields_set:  # most are, in a crowded scene
            facts.targets.update((entity.id, entity.archetype))
            continue
        spot = Spot(scene.path, f"entity {entity.id!r}", entity.id)
        if entity.archetype not in catalogue.resolved:
            facts.note("archetype", entity.archetype, spot.at("archetype"))
        facts.note_files(entity.components, spot)
        for member in family(entity, catalogue.resolved):
            facts.targets.update(filter(None, (member.id, member.archetype)))
            facts.note_entity(model.id, member.id, member.components, spot)
    facts.note("sound", model.music, Spot(scene.path, "music"))
    facts.note_rules(model.id, model.rules, scene.path, catalogue)
    facts.note_systems(model.systems, scene.path)
    return facts


def game_facts(game: Game, catalogue: Catalogue) -> Facts:
    facts = Facts()
    facts.note("archetype", game.player, Spot(GAME_FILE, "player"))
    facts.note("expression", game.goal, Spot(GAME_FILE, "goal"))
    facts.note("image", game.transition.image, Spot(GAME_FILE, "transition.image"))
    facts.note_rules(None, game.rules, GAME_FILE, catalogue)
    facts.note_systems(game.systems, GAME_FILE)
    return facts


def _only_in(rule: Rule) -> str | None:
    with suppress(ExpressionError):
        return Expression(rule.where).only_in if rule.where else None
    return None
