"""Turning things into places, entities and archetypes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from pydantic import JsonValue

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.items import Pickup
from doorsmith.model.components.movement import Body
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.schema.base import MAX_SIDE
from doorsmith.model.schema.custom_fields import FieldDefinition
from doorsmith_editor.exchange.importers.assembly.field_inference import inferred_fields
from doorsmith_editor.exchange.importers.assembly.ids import IdTable
from doorsmith_editor.exchange.importers.assembly.role_components import door_components, item_id, pickup_components
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.source import (
    ImportOffer,
    ImportOptions,
    ObjectType,
    SourceLevel,
    SourceObject,
    Vector,
)
from doorsmith_editor.exchange.importers.common.spawn_point import start_rank
from doorsmith_editor.project.document.naming import unique_name

_NO_PARTS = Components.model_construct()
_THINNEST = 0.0625  # in tiles; a straight line has no thickness, but a body must


@dataclass
class SceneContents:
    """What a level's things and values add to its scene."""

    places: dict[str, Vector] = field(default_factory=dict)
    spawn: str | None = None
    entities: list[Placement] = field(default_factory=list)
    fields: dict[str, FieldDefinition] = field(default_factory=dict)
    props: dict[str, JsonValue] = field(default_factory=dict)


def rounded(vector: Vector) -> Vector:
    return round(vector[0], 5) + 0.0, round(vector[1], 5) + 0.0  # adding 0.0 turns -0.0 into 0.0


@lru_cache(maxsize=256)  # thousands of things have the same few
def lengths(size: Vector) -> Vector:
    """A size that the models accept."""
    return rounded((min(max(size[0], _THINNEST), MAX_SIDE), min(max(size[1], _THINNEST), MAX_SIDE)))


class EntityConverter:
    def __init__(
        self, levels: Sequence[SourceLevel], offer: ImportOffer, options: ImportOptions, additions: ImportBuilder
    ) -> None:
        self.directory = IdTable(levels, additions)
        self._additions, self._roles = additions, options.roles
        self._kinds = {kind.name: kind for kind in offer.kinds}
        self._things: dict[str, list[SourceObject]] = defaultdict(list)
        for level in levels:
            for thing in level.things:
                self._things[thing.kind].append(thing)
        self._archetypes: dict[str, tuple[str, Components]] = {}
        self._start_rank = cache(start_rank)

    def populate(self, level: SourceLevel) -> SceneContents:
        fields = inferred_fields([level.values]) | level.scene.model.fields
        props = level.scene.model.props | _without_blanks(self.directory.props(level.values, level), fields)
        population = SceneContents(dict(level.scene.model.places), fields=fields, props=props)
        start, note = self._start(level), self._additions.note
        height, width = level.scene.walls.shape
        place_props: dict[str, JsonValue] = {}
        for thing in level.things:
            role, own_id = self._roles.get(thing.kind, "none"), self.directory.ids[thing]
            if not (0 <= thing.pos[0] < width and 0 <= thing.pos[1] < height):
                note("Objects lie outside the scene, where the player cannot go", own_id)
            if thing is not start and (role in ("door", "pickup") or (role == "none" and thing.size)):
                population.entities.append(self._entity(thing, level))
                continue
            population.places[own_id] = rounded(thing.pos)
            if thing is start:
                population.spawn = own_id
            if thing.size:
                subject = "The player's start became a place" if thing is start else "Objects became places"
                note(f"{subject}, without a picture or a size", own_id)
            if thing.values or (thing.kind and thing is not start):
                kind: dict[str, JsonValue] = {"type": thing.kind} if thing.kind else {}
                place_props[own_id] = kind | self.directory.props(thing.values, level)
        if place_props:
            key = unique_name("places", population.props, "_")
            population.props[key] = place_props
            note(f"Types and properties of points are in the scene's props, under {key!r}")
        return population

    def _start(self, level: SourceLevel) -> SourceObject | None:
        def rank(thing: SourceObject) -> float:
            role = self._roles.get(thing.kind, "none")
            if role == "player":
                return self._start_rank(thing.name, thing.kind) or 0.5
            return self._start_rank(thing.name, "") if role in ("none", "place") else 0

        return max(filter(rank, level.things), key=lambda thing: (rank(thing), not thing.size), default=None)

    def _entity(self, thing: SourceObject, level: SourceLevel) -> Placement:
        size, role = lengths(thing.size or (1, 1)), self._roles.get(thing.kind)
        archetype, inherited = self._archetype(thing) if thing.kind else (None, None)
        # Only what differs from the archetype, so that editing the archetype reaches its entities.
        parts: dict[str, Any] = {}
        if not (inherited and inherited.body):
            parts["body"] = Body(size=size, solid=False)
        elif inherited.body.size != size:
            parts["body"] = Body(size=size)
        if not inherited:
            # A sprite with no image keeps an area out of the game's picture, where it would be a plain box.
            parts["sprite"] = thing.sprite or Sprite()
        elif thing.sprite and thing.sprite != inherited.sprite:
            parts["sprite"] = _difference(thing.sprite, inherited.sprite) if inherited.sprite else thing.sprite
        if props := _without_blanks(self.directory.props(thing.values, level), inherited.fields if inherited else None):
            parts["props"] = props
        components = Components(**parts) if parts else _NO_PARTS
        if role == "pickup" and thing.values:
            components = pickup_components(thing).over(components)
        elif role == "door":
            sprite = thing.sprite or (inherited and inherited.sprite)
            is_drawn = bool(sprite and sprite.image)
            components = door_components(thing, level, is_drawn, self.directory, self._additions).over(components)
        stated: dict[str, Any] = {"archetype": archetype} if archetype else {}
        if components.model_fields_set:
            stated["components"] = components
        return Placement(id=self.directory.ids[thing], pos=rounded(thing.pos), **stated)

    def _archetype(self, first: SourceObject) -> tuple[str, Components]:
        if first.kind not in self._archetypes:
            kind, things = self._kinds.get(first.kind, ObjectType(first.kind, 0, "none")), self._things[first.kind]
            # Shapes would inherit a picture that they never had.
            all_drawn = first.sprite and all(thing.sprite or not thing.size for thing in things)
            usual = first.sprite.without("flip", "flat") if first.sprite and all_drawn else Sprite()
            body = Body(size=lengths(kind.size or first.size or (1, 1)), solid=False)
            parts = Components(body=body, sprite=kind.sprite or usual)
            if fields := inferred_fields(thing.values for thing in things) | dict(kind.fields):
                parts = parts.changed(fields=fields)
            if self._roles.get(kind.name) == "pickup":
                parts = parts.changed(pickup=Pickup(item=item_id(kind.name), on="touch"))
                if not (parts.sprite and parts.sprite.image):
                    parts = parts.without("sprite")  # a plain box, or nobody would find it
            self._archetypes[kind.name] = self._additions.archetype_for(kind.name, parts)
        return self._archetypes[first.kind]


def _without_blanks(props: dict[str, JsonValue], fields: dict[str, FieldDefinition] | None) -> dict[str, JsonValue]:
    """A typed field cannot hold null, unless it names an entity; left out, it has its default."""
    if not fields:
        return props
    kept = dict(props)
    for name, value in props.items():
        if name in fields and value is None and fields[name].type != "entity":
            del kept[name]
        elif name in fields and isinstance(value, list) and fields[name].member_type != "entity":
            kept[name] = [member for member in value if member is not None]
    return kept


def _difference(wanted: Sprite, base: Sprite) -> Sprite:
    return Sprite(**{name: value for name, value in wanted if value != getattr(base, name)})
