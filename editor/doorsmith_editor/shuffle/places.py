"""The marked places, and what an entity becomes when it is given another's item."""

from dataclasses import dataclass
from typing import Any

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.items import Chest, Pickup
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.game.settings import GameModel
from doorsmith.model.logic.actions import SayAction
from doorsmith.model.logic.rules import Rule
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import Model

_LOOKS = ("sprite", "light", "particles", "sound", "prompt")


@dataclass(frozen=True, eq=False)
class ItemPlace:
    """A marked pickup or chest. It also stands for the item that the designer put there."""

    scene: SceneSource
    entity: Placement
    parts: Components
    holder: Pickup | Chest

    @property
    def key(self) -> str:
        """Of the component that gives the item."""
        return "pickup" if isinstance(self.holder, Pickup) else "chest"

    @property
    def event(self) -> str:
        """The one that is sent as the item is taken."""
        return "pickup" if isinstance(self.holder, Pickup) else "opened"

    @property
    def contents(self) -> tuple[str | None, int]:
        return self.holder.item, self.holder.count


Arrangement = dict[ItemPlace, ItemPlace]
"""For each place, the place whose item it gets."""


def holder_in(parts: Components) -> Pickup | Chest | None:
    return parts.chest or parts.pickup


def marked(entity: Placement, on: bool) -> Placement:
    return entity.with_note("shuffle", on)


def marked_places(project: ProjectSource) -> list[ItemPlace]:
    """In an order that does not depend on the order of the files' lists."""
    catalogue = project.catalogue()
    found = [
        ItemPlace(scene, entity, parts, holder)
        for scene in project.registered()
        for entity in scene.model.entities
        if entity.is_shuffled and (holder := holder_in(parts := catalogue.components(entity)))
    ]
    return sorted(found, key=lambda place: (place.scene.model.id, place.entity.id))


def holding(place: ItemPlace, item: ItemPlace, game: GameModel, catalogue: ArchetypeCatalogue) -> Placement:
    """The entity of a place, with another's item. Its body, its lock and all of its logic stay as they are."""
    if place is item:
        return place.entity
    holder = place.holder.changed(item=item.holder.item, count=item.holder.count)
    archetype = place.entity.archetype
    changes: dict[str, Any] = {}
    if isinstance(holder, Pickup):
        archetype, looks = _as_a_pickup(item, game, catalogue)
        changes = {name: getattr(looks, name) for name in _LOOKS}
        holder = holder.changed(sound=looks.pickup.sound) if looks.pickup else holder
    rules = (*_rules_that_stay(place), *_texts(item, place.event, game))
    changes |= {place.key: holder, "rules": rules or None}
    own = _overrides(place.parts.model_copy(update=changes), catalogue.inherited(archetype))
    entity = place.entity.changed(archetype=archetype) if archetype else place.entity.without("archetype")
    return entity.changed(components=own) if own.model_fields_set else entity.without("components")


def _as_a_pickup(item: ItemPlace, game: GameModel, catalogue: ArchetypeCatalogue) -> tuple[str | None, Components]:
    """An archetype, and how it looks. A chest's item looks like a pickup of it, or else like its icon."""
    if isinstance(item.holder, Pickup):
        return item.entity.archetype, item.parts
    for name, parts in catalogue.resolved.items():
        if parts.pickup and item.holder.item and parts.pickup.item == item.holder.item:
            return name, parts
    icon = declared.icon if (declared := game.items.get(item.holder.item or "")) else None
    return None, Components(sprite=Sprite(image=icon.image, rect=icon.rect) if icon else None)


def _rules_that_stay(place: ItemPlace) -> list[Rule]:
    kept = []
    for rule in place.parts.rules or ():
        others = tuple(each for each in rule.do if not isinstance(each, SayAction))
        if rule.on != place.event or others == rule.do:
            kept.append(rule)
        elif others:
            kept.append(rule.changed(do=others))
    return kept


def _texts(item: ItemPlace, event: str, game: GameModel) -> list[Rule]:
    """What is said as an item is taken, as rules for `event`."""
    rules = list(item.parts.rules or ())
    if event != item.event:  # the game's own rules for it no longer hear of it
        names = (f"'{item.holder.item}'", f'"{item.holder.item}"')
        rules += (
            rule for rule in game.rules if "event.item" in (when := rule.where or "") and any(n in when for n in names)
        )
    lines = (
        (rule, [each for each in rule.do if isinstance(each, SayAction)]) for rule in rules if rule.on == item.event
    )
    return [rule.without("uid").changed(on=event, do=said) for rule, said in lines if said]


def _overrides(wanted: Components, inherited: Components) -> Components:
    """The least that gives `wanted` when it is laid over `inherited`."""
    own: dict[str, Any] = {}
    for name, value in wanted:
        base = getattr(inherited, name)
        if isinstance(value, Model) and base is not None:
            if differing := {key: each for key, each in value if each != getattr(base, key)}:
                own[name] = value.without(*value.model_fields_set).model_copy(update=differing)
        elif value != base:
            own[name] = value
    return Components().model_copy(update=own)
