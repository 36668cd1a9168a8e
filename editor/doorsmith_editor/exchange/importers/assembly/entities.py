"""Converting a level's objects into places, entities and archetypes."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from pydantic import JsonValue

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.items import Pickup
from doorsmith.model.components.movement import Body
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.components.tags import Tags
from doorsmith.model.schema.base import MAX_SIDE
from doorsmith.model.schema.custom_fields import FieldDefinition
from doorsmith_editor.exchange.importers.assembly.field_inference import inferred_fields
from doorsmith_editor.exchange.importers.assembly.ids import IdTable
from doorsmith_editor.exchange.importers.assembly.role_components import (
    barrier_components,
    item_id,
    key_name,
    link_components,
    pickup_components,
)
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.collision_names import ROLE_MEANINGS
from doorsmith_editor.exchange.importers.common.source import (
    ImportOffer,
    ImportOptions,
    ObjectType,
    Reference,
    SourceLevel,
    SourceObject,
    Value,
    Vector,
)
from doorsmith_editor.exchange.importers.common.spawn_point import marked_start, object_start_rank
from doorsmith_editor.exchange.importers.links.finder import Link
from doorsmith_editor.project.document.naming import unique_name

_NO_COMPONENTS = Components.model_construct()
_OWN_TO_EACH = ("flip", "flat", "rotation", "sort_offset", "parallax")
_MIN_BODY_SIDE = 0.0625  # in tiles; a straight line has no thickness, but a body must


@dataclass
class SceneContents:
    """What a level's objects and properties add to its scene."""

    places: dict[str, Vector] = field(default_factory=dict)
    spawn: str | None = None
    entities: list[Placement] = field(default_factory=list)
    fields: dict[str, FieldDefinition] = field(default_factory=dict)
    props: dict[str, JsonValue] = field(default_factory=dict)


def rounded(vector: Vector) -> Vector:
    x, y = vector
    if x * 32 % 1 or y * 32 % 1:  # rounding is slow, and a 32nd of a tile has five places already
        x, y = round(x, 5), round(y, 5)
    return x + 0.0, y + 0.0  # adding 0.0 turns -0.0 into 0.0


@lru_cache(maxsize=256)  # thousands of objects share a few sizes
def lengths(size: Vector) -> Vector:
    """A size clamped to the range that the models accept."""
    return rounded((min(max(size[0], _MIN_BODY_SIDE), MAX_SIDE), min(max(size[1], _MIN_BODY_SIDE), MAX_SIDE)))


class EntityConverter:
    """Converts the objects of an import's levels, making one archetype for each object type."""

    def __init__(
        self,
        levels: Sequence[SourceLevel],
        offer: ImportOffer,
        options: ImportOptions,
        builder: ImportBuilder,
        links: Sequence[Link],
        arriving: Sequence[Link],
    ) -> None:
        """`links` are those in these levels, and `arriving` those that may lead into them."""
        self.id_table = IdTable(levels, builder)
        self._builder = builder
        self._roles = options.roles
        self._kinds = {kind.name: kind for kind in offer.kinds}
        self._objects_by_kind: dict[str, list[SourceObject]] = defaultdict(list)
        for level in levels:
            for obj in level.objects:
                self._objects_by_kind[obj.kind].append(obj)
        self._archetypes: dict[str, tuple[str, Components]] = {}
        self._starts: dict[SourceLevel, SourceObject | None] = {}
        self._links = {link.obj: link for link in links}
        self._linking_kinds = {link.obj.kind for link in links}
        self._arrivals = {link.arrival for link in arriving if isinstance(link.arrival, SourceObject)}

    def is_door(self, obj: SourceObject) -> bool:
        return not obj.exported and (obj in self._links or self._roles.get(obj.kind) == "door")

    def start_rank(self, level: SourceLevel) -> float:
        """How surely a level marks the player's start."""
        if level.exported:
            return math.inf if level.exported.is_startup else 0
        start = self._start(level)
        return object_start_rank(start, self._roles) if start else 0

    def convert_level(self, level: SourceLevel) -> SceneContents:
        fields = inferred_fields([level.values]) | level.scene.model.fields
        fields |= _fields_for_other_scenes(level.values, level, fields)
        props = level.scene.model.props | _without_nulls(self.id_table.props(level.values, level), fields)
        contents = SceneContents(dict(level.scene.model.places), fields=fields, props=props)
        start = self._start(level)
        note = self._builder.note
        height, width = level.scene.walls.shape
        place_props: dict[str, JsonValue] = {}
        for obj in level.objects:
            own_id = self.id_table.ids[obj]
            if not (0 <= obj.pos[0] < width and 0 <= obj.pos[1] < height):
                note("Objects lie outside the scene, where the player cannot go", own_id)
            if obj.exported and obj.exported.placement:
                contents.entities.append(self._restored(obj, obj.exported.placement, level))
                continue
            if obj is not start and self._is_entity(obj, level):
                contents.entities.append(self._entity(obj, level))
                continue
            contents.places[own_id] = rounded(obj.pos)
            if obj is start:
                contents.spawn = own_id
            if obj.size and (obj is start or obj not in self._arrivals):
                subject = "The player's start became a place" if obj is start else "Objects became places"
                note(f"{subject}, without a picture or a size", own_id)
            if obj.values or (obj.kind and obj is not start):
                kind: dict[str, JsonValue] = {"type": obj.kind} if obj.kind else {}
                place_props[own_id] = kind | self.id_table.props(obj.values, level)
        if place_props:
            key = unique_name("places", contents.props, "_")
            contents.props[key] = place_props
            note(f"Types and properties of points are in the scene's props, under {key!r}")
        return contents

    def _start(self, level: SourceLevel) -> SourceObject | None:
        if level not in self._starts:
            unlinked = replace(level, objects=[x for x in level.objects if x not in self._links])
            self._starts[level] = marked_start(unlinked, self._roles)
        return self._starts[level]

    def _is_entity(self, obj: SourceObject, level: SourceLevel) -> bool:
        role = self._roles.get(obj.kind, "none")
        if obj in self._links or role == "pickup":
            return True
        is_bare = not (obj.sprite and obj.sprite.image)
        if role == "door" and not key_name(obj, level, self.id_table):
            # Among doors that lead somewhere, a named one that does not is where others come out.
            return not (is_bare and (obj in self._arrivals or (obj.name and obj.kind in self._linking_kinds)))
        if role in ROLE_MEANINGS:  # its collision is in the scene, and the entity keeps its picture and values
            return bool(obj.size)
        return role == "door" or (role == "none" and bool(obj.size) and not (is_bare and obj in self._arrivals))

    def _restored(self, obj: SourceObject, exported: Placement, level: SourceLevel) -> Placement:
        """An entity of Doorsmith's own export, which has all its components. Its archetype only names its kind."""
        entity = exported.changed(id=self.id_table.ids[obj])
        own = {name: value for name, value in obj.values.items() if name not in ("door.to", "door.at")}
        if props := _without_nulls(self.id_table.props(own, level), exported.components.fields):
            entity = entity.changed(components=entity.components.changed(props=props))
        return entity.changed(archetype=self._builder.archetype_for(obj.kind, Components())[0]) if obj.kind else entity

    def _entity(self, obj: SourceObject, level: SourceLevel) -> Placement:
        size = lengths(obj.size or (1, 1))
        role = self._roles.get(obj.kind)
        archetype, inherited = self._archetype(obj) if obj.kind else (None, None)
        is_as_inherited = (
            inherited and inherited.body and inherited.body.size == size and not (obj.sprite or obj.values)
        )
        if is_as_inherited and role != "door" and obj not in self._links:
            plain = {"id": self.id_table.ids[obj], "archetype": archetype, "pos": rounded(obj.pos)}
            return Placement.model_validate(plain)  # quicker than the constructor
        # Only what differs from the archetype, so that editing the archetype reaches its entities.
        parts: dict[str, Any] = {}
        if not (inherited and inherited.body):
            parts["body"] = Body(size=size, solid=False)
        elif inherited.body.size != size:
            parts["body"] = Body(size=size)
        if not inherited:
            # A sprite with no image keeps an area out of the game's picture, where it would be a plain box.
            parts["sprite"] = obj.sprite or Sprite()
        elif obj.sprite and obj.sprite != inherited.sprite:
            parts["sprite"] = _difference(obj.sprite, inherited.sprite) if inherited.sprite else obj.sprite
        if props := _without_nulls(self.id_table.props(obj.values, level), inherited.fields if inherited else None):
            parts["props"] = props
        if fields := _fields_for_other_scenes(obj.values, level, inherited.fields if inherited else None):
            parts["fields"] = fields
        components = Components(**parts) if parts else _NO_COMPONENTS
        if obj in self._links:
            components = link_components(self._links[obj], self.id_table).over(components)
        elif role == "pickup" and obj.values:
            components = pickup_components(obj).over(components)
        elif role == "door" and (obj not in self._arrivals or key_name(obj, level, self.id_table)):
            sprite = obj.sprite or (inherited and inherited.sprite)
            is_drawn = bool(sprite and sprite.image)
            components = barrier_components(obj, level, is_drawn, self.id_table, self._builder).over(components)
        settings: dict[str, Any] = {"archetype": archetype} if archetype else {}
        if components.model_fields_set:
            settings["components"] = components
        return Placement(id=self.id_table.ids[obj], pos=rounded(obj.pos), **settings)

    def _archetype(self, first: SourceObject) -> tuple[str, Components]:
        if first.kind not in self._archetypes:
            kind = self._kinds.get(first.kind, ObjectType(first.kind, 0, "none"))
            objects = self._objects_by_kind[first.kind]
            # Shapes would inherit a picture that they never had.
            all_drawn = first.sprite and all(obj.sprite or not obj.size for obj in objects)
            usual = first.sprite.without(*_OWN_TO_EACH) if first.sprite and all_drawn else Sprite()
            body = Body(size=lengths(kind.size or first.size or (1, 1)), solid=False)
            parts = Components(body=body, sprite=kind.sprite or usual)
            if fields := inferred_fields(obj.values for obj in objects if obj.values) | dict(kind.fields):
                parts = parts.changed(fields=fields)
            if kind.tags:
                parts = parts.changed(tags=Tags(names=kind.tags))
            if self._roles.get(kind.name) == "pickup":
                parts = parts.changed(pickup=Pickup(item=item_id(kind.name), on="touch"))
                if not (parts.sprite and parts.sprite.image):
                    parts = parts.without("sprite")  # drawn as a placeholder, so that the player can see it
            self._archetypes[kind.name] = self._builder.archetype_for(kind.name, parts)
        return self._archetypes[first.kind]


def _fields_for_other_scenes(
    values: dict[str, Value], level: SourceLevel, fields: dict[str, FieldDefinition] | None
) -> dict[str, FieldDefinition]:
    """Text fields for the values that refer to other levels, since an entity field names one of its own scene."""
    found = {}
    for name, value in values.items() if fields else ():
        members = value if isinstance(value, list) else [value]
        if any(isinstance(each, Reference) and each.level not in (None, level.source_id) for each in members):
            found[name] = (
                FieldDefinition(type="list", of="text") if isinstance(value, list) else FieldDefinition(type="text")
            )
    return found


def _without_nulls(props: dict[str, JsonValue], fields: dict[str, FieldDefinition] | None) -> dict[str, JsonValue]:
    """Drop nulls from typed fields, so that they take their defaults. Entity fields and lists with gaps keep them."""
    if not fields:
        return props
    kept = dict(props)
    for name, value in props.items():
        if name in fields and value is None and fields[name].type != "entity":
            del kept[name]
        elif name in fields and isinstance(value, list) and not (fields[name].gaps or fields[name].of == "entity"):
            kept[name] = [member for member in value if member is not None]
    return kept


def _difference(wanted: Sprite, base: Sprite) -> Sprite:
    return Sprite(**{name: value for name, value in wanted if value != getattr(base, name)})
