"""Locking doors, changing which way they lead, and deleting them. Each function is one step, or raises `EditError`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import Facing
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import random_id, slug, unique_name
from doorsmith_editor.project.document.overrides import with_components
from doorsmith_editor.project.edits.entity_edits import delete, names_taken, set_component_fields, set_entities
from doorsmith_editor.project.links.connect import door_archetype, place_door
from doorsmith_editor.project.links.redirect import editable_door, placed_door

_LOCK_FIELDS = ("needs", "consumes", "lock", "when", "locked_text", "padlock")


class EntityAt(NamedTuple):
    """An entity, by its scene and its id."""

    scene: SceneSource
    id: str


def lock_doors(document: Document, doors: Sequence[EntityAt], item: str | None, consumes: bool) -> None:
    """Make the doors need an item, or with None nothing. If it is used up, one is enough for them all."""
    found = [placed_door(document, *door)[1] for door in doors]
    consumes = consumes and item is not None
    lock = next((door.lock for door in found if door.lock), None) if item else None
    if consumes and len(doors) > 1 and lock is None:
        name = f"{slug(doors[-1].scene.model.title)[:180]}_door"
        lock = unique_name(name, _lock_names(document.project), "_")
    with document.history.step("Lock the door" if item else "Unlock the door"):
        for door in doors:
            set_component_fields(document, *door, "door", {"needs": item, "consumes": consumes, "lock": lock}, "")


def unlock_doors(document: Document, doors: Sequence[EntityAt]) -> None:
    """Take away their conditions too."""
    with document.history.step("Unlock the door"):
        lock_doors(document, doors, None, False)
        for door in doors:
            set_component_fields(document, *door, "door", {"when": None}, "")


def shut_for_good(document: Document, door: EntityAt) -> None:
    """The entity stays, so the player still comes out of it, but it is no longer a door."""
    entity, _ = editable_door(document, *door)
    shut = with_components(entity, entity.components.changed(door=None))
    set_entities(document, door.scene, [shut], "Make one-way")


def open_way_back(document: Document, door: EntityAt, side: Facing) -> EntityAt:
    """Give a one-way door a door back, with the same lock, and return that.

    The doorway that it arrives at is used if there is one. Or else a new door goes on that `side` of the far scene.
    """
    entity, forward = editable_door(document, *door)
    if (far_scene := document.project.scenes_by_id().get(forward.to or "")) is None:
        raise EditError("This door leads nowhere yet. Drag its end to a scene first.")
    with document.history.step("Make two-way"):
        if (back := arrival_doorway(document.project, forward)) is None:
            back = EntityAt(
                far_scene, random_id(f"to {door.scene.model.title}", names_taken(document.project, far_scene))
            )
            new = Placement(
                id=back.id, archetype=door_archetype(document), pos=(0, 0), components=Components(door=Door())
            )
            place_door(document, far_scene, new, side)
            set_component_fields(document, *door, "door", {"at": back.id}, "")
        fields = {name: getattr(forward, name) for name in _LOCK_FIELDS} | {"to": door.scene.model.id, "at": entity.id}
        set_component_fields(document, *back, "door", fields, "")
        if forward.needs:
            lock_doors(document, [door, back], forward.needs, forward.consumes)
    return back


def reverse_door(document: Document, door: EntityAt, side: Facing) -> EntityAt:
    """Make a one-way door lead the other way, with its lock, and return the new door."""
    with document.history.step("Reverse"):
        back = open_way_back(document, door, side)
        shut_for_good(document, door)
    return back


def with_doorways(document: Document, doors: Sequence[EntityAt]) -> list[EntityAt]:
    """The doors, and the shut doorways that they arrive at: all that deleting their wire removes."""
    doorways = [arrival_doorway(document.project, editable_door(document, *door)[1]) for door in doors]
    return [*doors, *filter(None, doorways)]


def delete_entities(document: Document, entities: Sequence[EntityAt], label: str) -> None:
    with document.history.step(label):
        for scene, name in entities:
            delete(document, scene, {name})


def arrival_doorway(project: ProjectSource, door: Door) -> EntityAt | None:
    """What a door arrives at, if that has been shut for good and does nothing else."""
    scene = project.scenes_by_id().get(door.to or "")
    entity = scene.entity(door.at) if scene and door.at else None
    if not (scene and entity) or "door" not in entity.components.model_fields_set or entity.components.door:
        return None
    return None if entity.components.dialogue or entity.components.rules else EntityAt(scene, entity.id)


def _lock_names(project: ProjectSource) -> Iterator[str]:
    owners = [each.model.components for each in project.archetypes.values()]
    owners += [entity.components for scene in project.scenes.values() for entity in scene.model.entities]
    return (each.door.lock for each in owners if each.door and each.door.lock)
