"""Making doors and travel actions lead somewhere else. Each function raises `EditError` if it cannot."""

from typing import Any

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Placement
from doorsmith.model.logic.actions import TravelAction
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.schema.base import Facing
from doorsmith_editor.project.document import uids
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import random_id
from doorsmith_editor.project.edits.action_edits import with_actions_replaced
from doorsmith_editor.project.edits.entity_edits import delete, names_taken, set_entities
from doorsmith_editor.project.links.connect import place_door

_LABEL = "Rewire"


def redirect_door(
    document: Document, scene: SceneSource, door_id: str, target: SceneSource, at: str | None = None
) -> None:
    """Make a door lead to `target`. With no `at`, the player comes out at its spawn."""
    entity, _ = editable_door(document, scene, door_id)
    door = (entity.components.door or Door()).without("at").changed(to=target.model.id)
    if at or (document.project.catalogue().inherited(entity.archetype).door or Door()).at:
        door = door.changed(at=at)
    set_entities(document, scene, [entity.changed(components=entity.components.changed(door=door))], _LABEL)


def move_door(document: Document, scene: SceneSource, door_id: str, destination: SceneSource, side: Facing) -> str:
    """Move a door, with all its settings, to one side of another scene. Returns its id there."""
    entity, _ = editable_door(document, scene, door_id)
    taken = names_taken(document.project, destination)
    with document.history.step(_LABEL):
        delete(document, scene, {door_id})
        (entity,) = uids.moved(document.project, scene.model, [entity])
        if entity.id in taken:
            entity = entity.changed(id=random_id(entity.id, taken))
        place_door(document, destination, entity, side)
    return entity.id


def move_pair_end(
    document: Document,
    stays: tuple[SceneSource, str],
    goes: tuple[SceneSource, str],
    destination: SceneSource,
    side: Facing,
) -> None:
    """Take one door of a two-way pair to another scene, and have the other come out at it."""
    with document.history.step(_LABEL):
        redirect_door(document, *stays, destination, move_door(document, *goes, destination, side))


def redirect_travel(
    document: Document, source: Source[Any], entity_id: str | None, old: tuple[str | None, str | None], new: SceneSource
) -> None:
    """Point the travel actions whose scene and target are `old` at `new`.

    They are those of the entity, if one is given, or else those of the scene or the game itself.
    """

    def aimed(action: TravelAction) -> TravelAction:
        return action.without("at").changed(travel=new.model.id) if (action.travel, action.at) == old else action

    def redirected(model: Any) -> Any:
        return with_actions_replaced(model, TravelAction, aimed, skip=("entities",))

    if isinstance(source, SceneSource) and entity_id:
        entity = source.entity(entity_id)
        if entity and (components := redirected(entity.components)) != entity.components:
            set_entities(document, source, [entity.changed(components=components)], _LABEL)
            return
    elif (model := redirected(source.model)) != source.model:
        document.set_model(source, model, _LABEL)
        return
    raise EditError("This travel action belongs to an archetype. Change it there.")


def placed_door(document: Document, scene: SceneSource, door_id: str) -> tuple[Placement, Door]:
    """A door that the scene's file lists, and its settings."""
    entity = scene.entity(door_id)
    if entity is None or (door := document.project.catalogue().components(entity).door) is None:
        raise EditError("This door is generated, spawned or part of another entity. Change it where it is defined.")
    return entity, door


def editable_door(document: Document, scene: SceneSource, door_id: str) -> tuple[Placement, Door]:
    """A placed door that is not an edge door, and so can be moved, redirected or removed."""
    entity, door = placed_door(document, scene, door_id)
    if door.edge:
        raise EditError("This door is where two scenes touch. Move the scenes in the world view to change it.")
    return entity, door
