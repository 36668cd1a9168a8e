"""Turning things into places, entities and archetypes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from pydantic import JsonValue

from doorsmith.model.base import MAX_SIDE
from doorsmith.model.components import Body, Components, Pickup, Placement, Sprite
from doorsmith.model.fields import FieldDefinition
from doorsmith_editor.exchange.additions import Additions
from doorsmith_editor.exchange.imported import Kind, Level, Offer, Options, Thing, Vector
from doorsmith_editor.exchange.role_parts import door_parts, item_id, pickup_parts
from doorsmith_editor.exchange.start import start_rank
from doorsmith_editor.exchange.thing_ids import Directory
from doorsmith_editor.exchange.typed_fields import inferred_fields
from doorsmith_editor.project.naming import numbered

_NO_PARTS = Components.model_construct()
_THINNEST = 0.0625  # in tiles; a straight line has no thickness, but a body must


@dataclass
class Population:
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


class Populator:
    def __init__(self, levels: Sequence[Level], offer: Offer, options: Options, additions: Additions) -> None:
        self.directory = Directory(levels, additions)
        self._additions, self._roles = additions, options.roles
        self._kinds = {kind.name: kind for kind in offer.kinds}
        self._things: dict[str, list[Thing]] = defaultdict(list)
        for level in levels:
            for thing in level.things:
                self._things[thing.kind].append(thing)
        self._archetypes: dict[str, tuple[str, Components]] = {}
        self._start_rank = cache(start_rank)

    def populate(self, level: Level) -> Population:
        fields = inferred_fields([level.values]) | level.scene.model.fields
        props = level.scene.model.props | _without_blanks(self.directory.props(level.values, level), fields)
        population = Population(dict(level.scene.model.places), fields=fields, props=props)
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
            key = numbered("places", population.props, "_")
            population.props[key] = place_props
            note(f"Types and properties of points are in the scene's props, under {key!r}")
        return population

    def _start(self, level: Level) -> Thing | None:
        def rank(thing: Thing) -> float:
            role = self._roles.get(thing.kind, "none")
            if role == "player":
                return self._start_rank(thing.name, thing.kind) or 0.5
            return self._start_rank(thing.name, "") if role in ("none", "place") else 0

        return max(filter(rank, level.things), key=lambda thing: (rank(thing), not thing.size), default=None)

    def _entity(self, thing: Thing, level: Level) -> Placement:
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
            components = pickup_parts(thing).over(components)
        elif role == "door":
            sprite = thing.sprite or (inherited and inherited.sprite)
            is_drawn = bool(sprite and sprite.image)
            components = door_parts(thing, level, is_drawn, self.directory, self._additions).over(components)
        stated: dict[str, Any] = {"archetype": archetype} if archetype else {}
        if components.model_fields_set:
            stated["components"] = components
        return Placement(id=self.directory.ids[thing], pos=rounded(thing.pos), **stated)

    def _archetype(self, first: Thing) -> tuple[str, Components]:
        if first.kind not in self._archetypes:
            kind, things = self._kinds.get(first.kind, Kind(first.kind, 0, "none")), self._things[first.kind]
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
