"""Indexing one file: what it refers to and what it provides. The checks and the graph both read this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from doorsmith.core.problems import Problem, Severity
from doorsmith.model.components.door import Door, lock_latch
from doorsmith.model.components.entity import Components
from doorsmith.model.components.switches import own_latch
from doorsmith.model.components.tags import tag_in
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.entities.hierarchy import plain_instance, resolve_hierarchy
from doorsmith.model.game.settings import GameModel
from doorsmith.model.logic.actions import LatchAction, SetAction, TilesAction, TravelAction, WinAction
from doorsmith.model.logic.expression_types import ValueType, type_of_value
from doorsmith.model.logic.flow import find_actions
from doorsmith.model.logic.interpolation import expressions_in, stray_brace
from doorsmith.model.logic.rules import Rule
from doorsmith.model.project.project import GAME_FILE, ProjectSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import PLAYER, Facing, Model
from doorsmith.model.schema.references import FieldReference, find_references
from doorsmith_editor.analysis.lint.logic import component_findings, rule_findings, try_parse


class FileLocation(NamedTuple):
    """A position in a file, as problems report it."""

    file: str
    where: str
    subject: str | None = None
    """The entity or place to select when the user goes to this position."""

    @classmethod
    def of_entity(cls, file: str, entity_id: str) -> "FileLocation":
        return cls(file, f"entity {entity_id!r}", entity_id)

    def at(self, field_name: str) -> "FileLocation":
        if not field_name:
            return self
        return FileLocation(self.file, f"{self.where}, {field_name}" if self.where else field_name, self.subject)

    def problem(self, code: str, message: str, severity: Severity = "error") -> Problem:
        return Problem(code, self.file, self.where, message, severity, self.subject)


class Link(NamedTuple):
    """A door or a travel action."""

    origin: str | None
    """The id of the scene that it leads from. None for a game rule that can fire anywhere."""
    to: str | None
    at: str | None
    location: FileLocation
    is_door: bool
    needs: str | None = None
    entity: str | None = None
    """The id of the entity that is the door."""
    when: str | None = None
    edge: Facing | None = None

    @classmethod
    def of_door(cls, scene: str | None, entity_id: str, door: Door, location: FileLocation) -> "Link":
        return cls(scene, door.to, door.at, location, True, door.needs, entity_id, door.when, door.edge)


class NameUse(NamedTuple):
    """A use of a name, such as an archetype's or an item's."""

    kind: str
    name: str
    location: FileLocation


class ExpressionUse(NamedTuple):
    """An expression in a file."""

    text: str
    location: FileLocation
    event: str | None
    """The event of the rule that it is in, if any."""
    is_condition: bool


class ScriptUse(NamedTuple):
    """A script class that a file attaches to an entity or lists as a system."""

    reference: str
    bases: tuple[str, ...]
    """The class must extend one of these."""
    props: Mapping[str, object]
    location: FileLocation


class LocalName(NamedTuple):
    """A reference to a target or a timeline, which is resolved in the scene where the action runs."""

    kind: str
    name: str
    scene: str | None
    """None if that can be any scene."""
    location: FileLocation


_SELF_CONTAINED = ("archetype", "image", "sound", "font", "routine")
"""Kinds of reference that are valid or not wherever an archetype is placed, and so are reported in its own file."""
_CONDITIONS = ("when", "where", "goal", ".if")
_INDEXED_SEPARATELY = ("children", "rules")


@dataclass
class FileIndex:
    """The references, links and definitions of a scene, of game.json, or of the archetypes and tilesets together."""

    links: list[Link] = field(default_factory=list)
    references: list[NameUse] = field(default_factory=list)
    expressions: list[ExpressionUse] = field(default_factory=list)
    assignments: set[tuple[str, str, str | None]] = field(default_factory=set)
    """Each variable that an action sets, with the formula and the event of the action's rule."""
    prop_types: set[tuple[str, ValueType]] = field(default_factory=set)
    """Each custom field, with the type of a value or a default that it is given."""
    tile_actions: list[tuple[TilesAction, FileLocation]] = field(default_factory=list)
    wins: list[FileLocation] = field(default_factory=list)
    """Where each `win` action is."""
    scripts: list[ScriptUse] = field(default_factory=list)
    local_names: list[LocalName] = field(default_factory=list)
    spawns: set[tuple[str | None, str]] = field(default_factory=set)
    """The archetypes that can be spawned, dropped or shot, each with its scene, or None for any."""
    provided: set[tuple[str, str]] = field(default_factory=set)
    """The items given, the latches and variables set, and the events and timers sent, each with its kind."""
    targets: set[str] = field(default_factory=set)
    """What an `at` can name here."""
    problems: list[Problem] = field(default_factory=list)
    """The problems that can be found from this file alone."""

    def add_reference(self, kind: str, name: str | None, location: FileLocation) -> None:
        if name is not None:
            self.references.append(NameUse(kind, name, location))

    def add_own_fields(self, model: Model, location: FileLocation, skip: tuple[str, ...] = ()) -> None:
        """Index what a model states itself, without what it inherits."""
        if isinstance(model, Components | SceneModel):
            defaults = ((name, definition.default_value()) for name, definition in (model.fields or {}).items())
            self.prop_types |= {(name, type_of_value(each)) for name, each in (*defaults, *(model.props or {}).items())}
        for reference in find_references(model, skip=(*skip, "rules")):
            self._add_field_reference(reference, location, None)
        for path, action in find_actions(model, skip):
            if isinstance(action, TilesAction):
                self.tile_actions.append((action, location.at(path)))
            elif isinstance(action, WinAction):
                self.wins.append(location.at(path))
        for index, rule in enumerate(getattr(model, "rules", None) or ()):
            for reference in find_references(rule, f"rules[{index}]"):
                self._add_field_reference(reference, location, rule.on)

    def _add_field_reference(self, reference: FieldReference, location: FileLocation, event: str | None) -> None:
        kind = reference.mark.kind
        name = reference.name
        path = reference.path
        if kind in _SELF_CONTAINED:
            self.add_reference(kind, name, location.at(path))
        elif kind == "expression":
            self.expressions.append(ExpressionUse(name, location.at(path), event, path.endswith(_CONDITIONS)))
        elif kind == "text":
            self.expressions += [ExpressionUse(text, location.at(path), event, False) for text in expressions_in(name)]
            if (at := stray_brace(name)) is not None:
                message = (
                    f"the {name[at]} at column {at + 1} is not one of a pair; write {name[at] * 2} to show a brace"
                )
                self.problems.append(location.at(path).problem("stray-brace", message, "warning"))
        elif isinstance(reference.holder, SetAction):
            self.assignments.add((name, reference.holder.to, event))

    def add_components(self, own: Components, location: FileLocation) -> None:
        self.add_own_fields(own, location, skip=("children",))
        self.problems += [location.at(where).problem(code, text) for where, code, text in component_findings(own)]
        for index, script in enumerate(own.scripts or ()):
            self.scripts.append(
                ScriptUse(script.class_, ("Behaviour",), script.props, location.at(f"scripts[{index}]"))
            )
        for child in own.children or ():
            self.add_reference("archetype", child.archetype, location.at(f"child {child.id!r}"))
            self.add_components(child.components, location.at(f"child {child.id!r}"))

    def add_systems(self, systems: tuple[str, ...], file: str) -> None:
        for index, system in enumerate(systems):
            bases = ("WorldSystem", "SceneSystem") if file == GAME_FILE else ("SceneSystem",)
            self.scripts.append(ScriptUse(system, bases, {}, FileLocation(file, f"systems[{index}]")))


@lru_cache(maxsize=1)
def _archetype_references(catalogue: ArchetypeCatalogue) -> dict[int, list[FieldReference]]:
    """By the `id` of each archetype's components, which all of its plain instances share."""
    return {id(each): [*find_references(each, skip=_INDEXED_SEPARATELY)] for each in catalogue.resolved.values()}


class _EffectIndexer:
    """Indexes what entities and rules read, provide and lead to in a scene, with their archetypes resolved."""

    def __init__(self, file_index: FileIndex, catalogue: ArchetypeCatalogue) -> None:
        self._file_index = file_index
        self._catalogue = catalogue

    def add_entity(self, scene: str | None, entity_id: str, components: Components, location: FileLocation) -> None:
        file_index = self._file_index
        if door := components.door:
            file_index.links.append(Link.of_door(scene, entity_id, door, location))
            if door.lock and not door.needs:
                message = f"the lock {door.lock!r} locks nothing, since the door needs no item; pick one under Needs"
                file_index.problems.append(location.at("door.lock").problem("lock-without-key", message, "warning"))
            if door.needs and door.consumes:
                file_index.provided.add(("latch", lock_latch(scene, entity_id, door)))
        file_index.provided |= {
            ("latch", own_latch(scene, entity_id, part)) for part in (components.switch, components.plate) if part
        }
        if components.follow and not components.follow.is_wired:
            message = "this follows nothing yet; pick a switch or a latch, tick Room cleared, or give it a condition"
            file_index.problems.append(location.at("follow").problem("follow-unwired", message, "warning"))
        self.add_model(components, scene, scene, location)
        self.add_rules(components.rules or (), scene, location)

    def add_rules(self, rules: tuple[Rule, ...], scene: str | None, location: FileLocation) -> None:
        for index, rule in enumerate(rules):
            only_in = where.only_in if (where := try_parse(rule.where or "")) else None
            current_scene = scene or only_in
            rule_location = location.at(f"rules[{index}]")
            # When scene.left is heard, the next scene is already the current one.
            self.add_model(
                rule, current_scene, only_in if rule.on == "scene.left" else current_scene, location, f"rules[{index}]"
            )
            self._file_index.problems += [rule_location.problem(*finding, "warning") for finding in rule_findings(rule)]

    def add_model(
        self, model: Model, origin: str | None, acts_in: str | None, location: FileLocation, path: str = ""
    ) -> None:
        file_index = self._file_index
        known = _archetype_references(self._catalogue).get(id(model))
        references = find_references(model, path, _INDEXED_SEPARATELY) if known is None else known
        for mark, name, where, holder in references:
            kind = mark.kind
            writes = mark.writes
            if kind == "target" and (tag := tag_in(name)):
                file_index.add_reference("tag", tag, location.at(where))
            elif writes and not (isinstance(holder, LatchAction) and holder.to == "off"):
                file_index.provided.add((kind, name))
            elif isinstance(holder, TravelAction) and kind == "scene":
                file_index.links.append(
                    Link(origin, name, holder.at, location.at(where.removesuffix(".travel")), is_door=False)
                )
            elif kind in ("target", "timeline") and not isinstance(holder, TravelAction | Door):
                file_index.local_names.append(LocalName(kind, name, acts_in, location.at(where)))
            elif kind in ("item", "latch", "event", "tag", "damage") and not writes:
                file_index.add_reference(kind, name, location.at(where))
            elif kind in ("expression", "text"):
                expressions = filter(None, map(try_parse, expressions_in(name) if kind == "text" else [name]))
                for reference in (each for expression in expressions for each in expression.mentions):
                    tag = tag_in(reference[1]) if reference[0] in ("entity", "target") else None
                    file_index.add_reference(*(("tag", tag) if tag else reference), location.at(where))
            elif (
                kind == "archetype"
                and (acts_in, name) not in file_index.spawns
                and not where.endswith(("effect", "player"))
            ):
                file_index.spawns.add((acts_in, name))
                for member in resolve_hierarchy(plain_instance(name, name), self._catalogue.resolved):
                    self.add_entity(acts_in, member.id, member.components, location.at(where.rpartition(".")[0]))


def index_scene(path: str, model: SceneModel, catalogue: ArchetypeCatalogue) -> FileIndex:
    file_index = FileIndex()
    top = FileLocation(path, "")
    effects = _EffectIndexer(file_index, catalogue)
    indexed_archetypes = set[str | None]()
    file_index.provided |= {("latch", f"scene:{model.id}"), *(("timeline", name) for name in model.timelines)}
    file_index.targets.update(model.places)
    for entity in model.entities:
        plain = not entity.components.model_fields_set
        if plain and entity.archetype in indexed_archetypes:  # true of most entities in a crowded scene
            file_index.targets.add(entity.id)
            continue
        location = FileLocation.of_entity(path, entity.id)
        members = resolve_hierarchy(entity, catalogue.resolved)
        components = members[0].components
        if entity.archetype not in catalogue.resolved:
            file_index.add_reference("archetype", entity.archetype, location.at("archetype"))
        elif plain and not (
            components.door or components.switch or components.plate or components.follow or components.children
        ):
            indexed_archetypes.add(entity.archetype)
        if not plain:
            file_index.add_components(entity.components, location)
        for member in members:
            file_index.targets.update(filter(None, (member.id, member.archetype)))
            effects.add_entity(model.id, member.id, member.components, location)
    settings = model.without("entities", "world", "spawn")
    file_index.add_own_fields(settings, top)
    effects.add_model(settings, model.id, model.id, top)
    effects.add_rules(model.rules, model.id, top)
    file_index.add_systems(model.systems, path)
    return file_index


def index_library(project: ProjectSource) -> FileIndex:
    """Index the files of the archetypes, the tilesets and the terrains."""
    file_index = FileIndex()
    for path, archetype in project.archetypes.items():
        file_index.add_components(archetype.model.components, FileLocation(path, ""))
    for path, tileset in project.tilesets.items():
        file_index.add_own_fields(tileset.model, FileLocation(path, ""))
    for path, terrain in project.terrains.items():
        file_index.add_own_fields(terrain.model, FileLocation(path, ""), skip=("art",))
    return file_index


def index_game(game: GameModel, catalogue: ArchetypeCatalogue) -> FileIndex:
    file_index = FileIndex()
    top = FileLocation(GAME_FILE, "")
    settings = game.without("world")
    effects = _EffectIndexer(file_index, catalogue)
    file_index.provided |= {("item", name) for name, item in game.items.items() if item.count}
    file_index.provided |= {("latch", name) for name, latch in game.latches.items() if latch.on}
    file_index.provided |= {
        *(("variable", name) for name in game.variables),
        *(("timeline", n) for n in game.timelines),
    }
    file_index.add_own_fields(settings, top)
    effects.add_model(settings, None, None, top)
    effects.add_rules(game.rules, None, top)
    for member in resolve_hierarchy(plain_instance(PLAYER, game.player), catalogue.resolved):
        file_index.targets.update(filter(None, (member.id, member.archetype)))
        effects.add_entity(None, member.id, member.components, top.at("player"))
    file_index.add_systems(game.systems, GAME_FILE)
    return file_index
