"""Edits of the actions in a model, however deep they are nested."""

from collections.abc import Callable
from typing import Any, TypeVar

from doorsmith.model.logic.actions import TilesAction
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import MAX_SIDE, SELF, Model
from doorsmith.model.schema.references import reference_fields
from doorsmith.worlds.generated_scene import resolve_anchor
from doorsmith_editor.project.document import uids

M = TypeVar("M", bound=Model)
A = TypeVar("A", bound=Model)


def with_actions_replaced(model: M, kind: type[A], replace: Callable[[A], A], skip: tuple[str, ...] = ()) -> M:
    """With each action of a kind passed through `replace`. Rules, steps and pages keep their identities."""

    def replaced(value: Any, field: str) -> Any:
        if isinstance(value, kind):
            return replace(value)
        if isinstance(value, Model):
            fields = (reference_fields(type(value)).keys() & value.model_fields_set).difference(skip)
            changes = {name: new for name in fields if (new := replaced(old := getattr(value, name), name)) is not old}
            return value.model_copy(update=changes) if changes else value
        if isinstance(value, tuple):
            members = [replaced(each, field) for each in value]
            is_same = all(new is old for new, old in zip(members, value, strict=True))
            return value if is_same else uids.edited(field, value, members)
        if isinstance(value, dict):
            named = {name: replaced(each, field) for name, each in value.items()}
            return value if all(named[name] is each for name, each in value.items()) else named
        return value

    result: M = replaced(model, "")
    return result


def with_areas_moved(scene: SceneModel, dx: int, dy: int) -> SceneModel:
    """For a resize. An area of tiles that is counted from a place or an entity moves with that already."""

    def moved(action: TilesAction) -> TilesAction:
        left, top, *size = action.tiles
        corner = (min(max(each, -MAX_SIDE), MAX_SIDE) for each in (left + dx, top + dy))
        return action if action.at else action.changed(tiles=(*corner, *size))

    return with_actions_replaced(scene, TilesAction, moved) if dx or dy else scene


def origin_of(action: TilesAction, scene: SceneModel, owner: str | None) -> tuple[float, float] | None:
    """The point of a scene that an area is counted from, as the scene is built. None if it has no such point."""
    if action.at is None:
        return 0, 0
    name = owner if action.at == SELF else action.at
    entities = (resolve_anchor(each, scene.places).pos for each in scene.entities if each.id == name)
    return scene.places.get(name or "") or next(entities, None)
