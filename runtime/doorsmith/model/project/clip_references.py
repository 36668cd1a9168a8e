"""Fields that name a clip, and whose sprite each one means."""

from collections.abc import Iterator
from typing import NamedTuple

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.entities.hierarchy import plain_instance
from doorsmith.model.entities.tagged_sprites import with_tags
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import PLAYER, SELF, Model, RefersTo
from doorsmith.model.schema.references import FieldReference, find_references


class ClipReference(NamedTuple):
    field: FieldReference
    entity: str | None
    """The outermost placed entity that holds the field, if one does."""
    players: list[Placement]
    """Who may play it. Empty if that cannot be told."""


def clip_target(mark: RefersTo, holder: Model | None) -> str:
    """The target whose clip a field names."""
    return mark.of if mark.of in (PLAYER, SELF) else getattr(holder, mark.of, None) or SELF


def targets_named(project: ProjectSource, scene: SceneModel | None, target: str) -> list[Placement]:
    """The entities that a target other than @self can mean. With no scene, those of any scene."""
    if target == PLAYER:
        return [plain_instance(PLAYER, project.game.model.player)]
    scenes = [scene] if scene else [each.model for each in project.all_scenes()]
    found = [entity for each in scenes for entity in each.entities if entity.id == target]
    return found or [plain_instance(target, target)]


def clips_named_by_game(project: ProjectSource) -> Iterator[ClipReference]:
    for found in _find(project, project.game.model, None, None, None):
        is_by_item = found.field.path.startswith("items.") and not found.players  # there, @self is the player
        yield found._replace(players=targets_named(project, None, PLAYER)) if is_by_item else found


def clips_named_by_archetype(project: ProjectSource, name: str, parts: Components) -> Iterator[ClipReference]:
    yield from _find(project, parts, None, plain_instance(name, name), None)
    for child in parts.children or ():
        yield from _in_entity(project, None, child, child.id)


def clips_named_by_scene(project: ProjectSource, scene: SceneModel) -> Iterator[ClipReference]:
    yield from _find(project, scene, scene, None, None)
    for entity in scene.entities:
        if entity.components.model_fields_set:
            yield from _in_entity(project, scene, entity, entity.id)


def clip_names(project: ProjectSource, catalogue: ArchetypeCatalogue, entity: Placement) -> list[str] | None:
    """What an entity can be asked to play. None if it has no art yet."""
    sprite = catalogue.components(entity).sprite
    return with_tags(sprite, project.files).clip_names() if sprite and (sprite.image or sprite.clips) else None


def _in_entity(
    project: ProjectSource, scene: SceneModel | None, entity: Placement, root: str
) -> Iterator[ClipReference]:
    yield from _find(project, entity.components, scene, entity, root)
    for child in entity.components.children or ():
        yield from _in_entity(project, scene, child, root)


def _find(
    project: ProjectSource, model: Model, scene: SceneModel | None, me: Placement | None, root: str | None
) -> Iterator[ClipReference]:
    for field in find_references(model, skip=("entities", "children", "layers")):
        if field.mark.kind == "clip":
            target = clip_target(field.mark, field.holder)
            players = targets_named(project, scene, target) if target != SELF else [me] if me else []
            yield ClipReference(field, root, players)
