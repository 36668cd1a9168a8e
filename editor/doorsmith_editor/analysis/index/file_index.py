"""What a scene refers to and provides. The checks and the graph both read this."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from doorsmith.core.problems import Problem, Severity
from doorsmith.mechanics.doors.door import lock_latch
from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Components
from doorsmith.model.components.switches import own_latch
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.entities.hierarchy import plain_instance, resolve_hierarchy
from doorsmith.model.game.settings import GameModel
from doorsmith.model.logic.actions import LatchAction, SetAction, TravelAction
from doorsmith.model.logic.expression_types import ValueType, type_of_value
from doorsmith.model.logic.interpolation import expressions_in, stray_brace
from doorsmith.model.logic.rules import Rule
from doorsmith.model.project.project import GAME_FILE, ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import PLAYER, Facing, Model
from doorsmith.model.schema.references import FieldReference, find_references
from doorsmith_editor.analysis.lint.logic import component_findings, rule_findings, try_parse


@dataclass(frozen=True)
class FileLocation:
    """A place in a file."""

    file: str
    where: str
    subject: str | None = None

    def at(self, field_name: str) -> "FileLocation":
        if not field_name:
            return self
        return FileLocation(self.file, f"{self.where}, {field_name}" if self.where else field_name, self.subject)

    def problem(self, code: str, message: str, severity: Severity = "error") -> Problem:
        return Problem(code, self.file, self.where, message, severity, self.subject)


@dataclass(frozen=True)
class Link:
    """A door or a travel action."""

    origin: str | None
    """The id of the scene that it leads from. None for a game rule that can fire anywhere."""
    to: str | None
    at: str | None
    spot: FileLocation
    is_door: bool
    needs: str | None = None
    entity: str | None = None
    """The id of the entity that is the door."""
    when: str | None = None
    edge: Facing | None = None


@dataclass(frozen=True)
class NameUse:
    """A use of a name, such as an archetype's or an item's."""

    kind: str
    name: str
    spot: FileLocation


@dataclass(frozen=True)
class ExpressionUse:
    text: str
    spot: FileLocation
    event: str | None
    """That of the rule that it is in."""
    is_condition: bool


@dataclass(frozen=True)
class ScriptUse:
    reference: str
    bases: tuple[str, ...]
    """The class must extend one of these."""
    props: Mapping[str, object]
    spot: FileLocation


@dataclass(frozen=True)
class LocalName:
    """A target or a timeline, which is looked for in the scene where the action runs."""

    kind: str
    name: str
    scene: str | None
    """None if that can be any scene."""
    spot: FileLocation


_SELF_CONTAINED = ("archetype", "image", "sound", "font")
"""Whether these are sound does not depend on where an archetype is placed, so its own file answers for them."""
_CONDITIONS = ("when", "where", "goal")
_APART = ("children", "rules")


@dataclass
class FileIndex:
    links: list[Link] = field(default_factory=list)
    references: list[NameUse] = field(default_factory=list)
    expressions: list[ExpressionUse] = field(default_factory=list)
    assignments: set[tuple[str, str, str | None]] = field(default_factory=set)
    """Each variable that an action sets, with the formula and the event of the action's rule."""
    prop_types: set[tuple[str, ValueType]] = field(default_factory=set)
    """Each of the designer's own fields, with the type of a value or a default that it is given."""
    scripts: list[ScriptUse] = field(default_factory=list)
    local_names: list[LocalName] = field(default_factory=list)
    spawns: set[tuple[str | None, str]] = field(default_factory=set)
    """The archetypes that can be spawned, dropped or shot, each with its scene, or None for any."""
    provided: set[tuple[str, str]] = field(default_factory=set)
    """The items given, the latches and variables set, and the events and timers sent, each with its kind."""
    targets: set[str] = field(default_factory=set)
    """What an `at` can name here."""
    faults: list[Problem] = field(default_factory=list)
    """What is wrong whatever the rest of the project holds."""

    def note(self, kind: str, name: str | None, spot: FileLocation) -> None:
        if name is not None:
            self.references.append(NameUse(kind, name, spot))

    def note_written(self, model: Model, spot: FileLocation, skip: tuple[str, ...] = ()) -> None:
        """What is spelt out in this very file."""
        if isinstance(model, Components | SceneModel):
            defaults = ((name, definition.first_value()) for name, definition in (model.fields or {}).items())
            self.prop_types |= {(name, type_of_value(each)) for name, each in (*defaults, *(model.props or {}).items())}
        for mention in find_references(model, skip=(*skip, "rules")):
            self._note_mention(mention, spot, None)
        for index, rule in enumerate(getattr(model, "rules", None) or ()):
            for mention in find_references(rule, f"rules[{index}]"):
                self._note_mention(mention, spot, rule.on)

    def _note_mention(self, mention: FieldReference, spot: FileLocation, event: str | None) -> None:
        kind, name, path = mention.names.kind, mention.name, mention.path
        if kind in _SELF_CONTAINED:
            self.note(kind, name, spot.at(path))
        elif kind == "expression":
            self.expressions.append(ExpressionUse(name, spot.at(path), event, path.endswith(_CONDITIONS)))
        elif kind == "text":
            self.expressions += [ExpressionUse(text, spot.at(path), event, False) for text in expressions_in(name)]
            if (at := stray_brace(name)) is not None:
                message = (
                    f"the {name[at]} at column {at + 1} is not one of a pair; write {name[at] * 2} to show a brace"
                )
                self.faults.append(spot.at(path).problem("stray-brace", message, "warning"))
        elif isinstance(mention.holder, SetAction):
            self.assignments.add((name, mention.holder.to, event))

    def note_components(self, own: Components, spot: FileLocation) -> None:
        self.note_written(own, spot, skip=("children",))
        self.faults += [spot.at(where).problem(code, text) for where, code, text in component_findings(own)]
        for index, script in enumerate(own.scripts or ()):
            self.scripts.append(ScriptUse(script.class_, ("Behaviour",), script.props, spot.at(f"scripts[{index}]")))
        for child in own.children or ():
            self.note("archetype", child.archetype, spot.at(f"child {child.id!r}"))
            self.note_components(child.components, spot.at(f"child {child.id!r}"))

    def note_systems(self, systems: tuple[str, ...], file: str) -> None:
        for index, system in enumerate(systems):
            bases = ("WorldSystem", "SceneSystem") if file == GAME_FILE else ("SceneSystem",)
            self.scripts.append(ScriptUse(system, bases, {}, FileLocation(file, f"systems[{index}]")))


class _Doings:
    """Notes what things read, give and lead to, once they are in a scene."""

    def __init__(self, facts: FileIndex, catalogue: ArchetypeCatalogue) -> None:
        self._facts, self._catalogue = facts, catalogue

    def of_entity(self, scene: str | None, entity_id: str, parts: Components, spot: FileLocation) -> None:
        facts = self._facts
        if door := parts.door:
            facts.links.append(Link(scene, door.to, door.at, spot, True, door.needs, entity_id, door.when, door.edge))
            if door.lock and not door.needs:
                message = f"the lock {door.lock!r} locks nothing, since the door needs no item; pick one under Needs"
                facts.faults.append(spot.at("door.lock").problem("lock-without-key", message, "warning"))
            if door.needs and door.consumes:
                facts.provided.add(("latch", lock_latch(scene, entity_id, door)))
        facts.provided |= {("latch", own_latch(scene, entity_id, part)) for part in (parts.switch, parts.plate) if part}
        if parts.follow and not (parts.follow.latch or parts.follow.when):
            message = "this follows nothing yet; pick a switch or a latch, or give it a condition"
            facts.faults.append(spot.at("follow").problem("follow-unwired", message, "warning"))
        self.of_model(parts, scene, scene, spot)
        self.of_rules(parts.rules or (), scene, spot)

    def of_rules(self, rules: tuple[Rule, ...], scene: str | None, spot: FileLocation) -> None:
        for index, rule in enumerate(rules):
            only_in = where.only_in if (where := try_parse(rule.where or "")) else None
            here, rule_spot = scene or only_in, spot.at(f"rules[{index}]")
            # When scene.left is heard, the next scene is already the current one.
            self.of_model(rule, here, only_in if rule.on == "scene.left" else here, spot, f"rules[{index}]")
            self._facts.faults += [rule_spot.problem(*fault, "warning") for fault in rule_findings(rule)]

    def of_model(
        self, model: Model, origin: str | None, acts_in: str | None, spot: FileLocation, path: str = ""
    ) -> None:
        facts = self._facts
        for names, name, where, holder in find_references(model, path, _APART):
            kind, writes = names.kind, names.writes
            if writes and not (isinstance(holder, LatchAction) and holder.to == "off"):
                facts.provided.add((kind, name))
            elif isinstance(holder, TravelAction) and kind == "scene":
                facts.links.append(Link(origin, name, holder.at, spot.at(where.removesuffix(".travel")), is_door=False))
            elif kind in ("target", "timeline") and not isinstance(holder, TravelAction | Door):
                facts.local_names.append(LocalName(kind, name, acts_in, spot.at(where)))
            elif kind in ("item", "latch", "event") and not writes:
                facts.note(kind, name, spot.at(where))
            elif kind in ("expression", "text"):
                expressions = filter(None, map(try_parse, expressions_in(name) if kind == "text" else [name]))
                for mention in (each for expression in expressions for each in expression.mentions):
                    facts.note(*mention, spot.at(where))
            elif (
                kind == "archetype" and (acts_in, name) not in facts.spawns and not where.endswith(("effect", "player"))
            ):
                facts.spawns.add((acts_in, name))
                for member in resolve_hierarchy(plain_instance(name, name), self._catalogue.resolved):
                    self.of_entity(acts_in, member.id, member.components, spot.at(where.rpartition(".")[0]))


def index_scene(scene: SceneSource, model: SceneModel, catalogue: ArchetypeCatalogue) -> FileIndex:
    """`model` is the scene's, grown."""
    facts, top = FileIndex(), FileLocation(scene.path, "")
    doings, alike = _Doings(facts, catalogue), set[str | None]()
    facts.provided |= {("latch", f"scene:{model.id}"), *(("timeline", name) for name in model.timelines)}
    facts.targets.update(model.places)
    for entity in model.entities:
        plain = not entity.components.model_fields_set
        if plain and entity.archetype in alike:  # most are, in a crowded scene
            facts.targets.add(entity.id)
            continue
        spot, parts = FileLocation(scene.path, f"entity {entity.id!r}", entity.id), catalogue.components(entity)
        if entity.archetype not in catalogue.resolved:
            facts.note("archetype", entity.archetype, spot.at("archetype"))
        elif plain and not (parts.door or parts.switch or parts.plate or parts.follow or parts.children):
            alike.add(entity.archetype)
        facts.note_components(entity.components, spot)
        for member in resolve_hierarchy(entity, catalogue.resolved):
            facts.targets.update(filter(None, (member.id, member.archetype)))
            doings.of_entity(model.id, member.id, member.components, spot)
    settings = model.without("entities", "world", "spawn")
    facts.note_written(settings, top)
    doings.of_model(settings, model.id, model.id, top)
    doings.of_rules(model.rules, model.id, top)
    facts.note_systems(model.systems, scene.path)
    return facts


def index_library(project: ProjectSource) -> FileIndex:
    facts = FileIndex()
    for path, archetype in project.archetypes.items():
        facts.note_components(archetype.model.components, FileLocation(path, ""))
    for path, tileset in project.tilesets.items():
        facts.note("image", tileset.model.image, FileLocation(path, "image"))
    return facts


def index_game(game: GameModel, catalogue: ArchetypeCatalogue) -> FileIndex:
    facts, top, settings = FileIndex(), FileLocation(GAME_FILE, ""), game.without("world")
    doings = _Doings(facts, catalogue)
    facts.provided |= {("item", name) for name, item in game.items.items() if item.count}
    facts.provided |= {("latch", name) for name, latch in game.latches.items() if latch.on}
    facts.provided |= {*(("variable", name) for name in game.variables), *(("timeline", n) for n in game.timelines)}
    facts.note_written(settings, top)
    doings.of_model(settings, None, None, top)
    doings.of_rules(game.rules, None, top)
    for member in resolve_hierarchy(plain_instance(PLAYER, game.player), catalogue.resolved):
        facts.targets.update(filter(None, (member.id, member.archetype)))
        doings.of_entity(None, member.id, member.components, top.at("player"))
    facts.note_systems(game.systems, GAME_FILE)
    return facts
