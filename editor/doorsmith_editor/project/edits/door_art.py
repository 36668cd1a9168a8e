"""Making the picture of a door that the editor places suit the wall that it stands against."""

from doorsmith.model.components.entity import Placement
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.entities.tagged_sprites import with_sheet
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.schema.base import DIRECTIONS, Facing
from doorsmith.physics.box import Box
from doorsmith_editor.project.document.overrides import with_components, with_field, without_field

_ROTATIONS: dict[Facing, int] = {"west": 90, "north": 180, "east": 270}


def suited_to_wall(project: ProjectSource, door: Placement, from_the_side: bool) -> Placement:
    """The door with its picture turned to lie on the wall behind it, if it is tall and has no art for its facing."""
    catalogue = project.catalogue()
    door = _unturned(catalogue, door)
    sprite = catalogue.components(door).sprite
    if from_the_side or not sprite or not _stands_upright(sprite) or door.facing not in _ROTATIONS:
        return door
    if _has_art_for(project, sprite, door.facing):
        return door
    own = with_field(door.components, "sprite", "rotation", _ROTATIONS[door.facing])
    return with_components(door, with_field(own, "sprite", "offset", _turned_offset(sprite, door.facing)))


def turned_with_facing(project: ProjectSource, before: Placement, after: Placement, from_the_side: bool) -> Placement:
    """`after`, suited to its new wall if its facing changed and it is a door whose picture the editor turns."""
    if before.facing == after.facing:
        return after
    catalogue = project.catalogue()
    plain = _unturned(catalogue, after)
    own = plain.components.sprite
    if not catalogue.components(after).door or (own and own.model_fields_set & {"rotation", "offset"}):
        return after
    is_automatic = plain is not after or after.archetype == archetype_for_doors(catalogue)
    return suited_to_wall(project, after, from_the_side) if is_automatic else after


def archetype_for_doors(catalogue: ArchetypeCatalogue) -> str | None:
    """The one that new doors are given, if the project has one that suits."""
    resolved = catalogue.resolved
    plain = [
        name
        for name, components in resolved.items()
        if not (components.door and (components.door.needs or components.door.when))
    ]
    return "door" if "door" in plain else next((name for name in plain if resolved[name].door), None)


def picture_box(project: ProjectSource, door: Placement, from_the_side: bool) -> Box:
    """The door's cell and as much as its picture reaches over the wall behind it, about its centre, in tiles."""
    sprite = project.catalogue().components(suited_to_wall(project, door, from_the_side)).sprite
    if not sprite or _has_art_for(project, sprite, door.facing):
        return Box(0, 0, 0.5, 0.5)
    x, y = sprite.offset
    return Box(x, y, 0.5 + abs(x), 0.5 + abs(y))


def _has_art_for(project: ProjectSource, sprite: Sprite, facing: Facing) -> bool:
    """Whether it has a picture for a wall other than the top one."""
    tagged = with_sheet(sprite, project.files.aseprite_sheet(sprite.image))
    return facing != "south" and tagged.has_clip_for("idle", facing)


def _stands_upright(sprite: Sprite) -> bool:
    """As a picture does that is raised, so that its foot is at the foot of its cell."""
    return bool(sprite.image) and sprite.offset[1] < 0 and not (sprite.flat or sprite.rotation)


def _turned_offset(sprite: Sprite, facing: Facing) -> tuple[float, float]:
    dx, dy = DIRECTIONS[facing]
    x, y = sprite.offset
    return x * dy + y * dx + 0.0, y * dy - x * dx + 0.0  # adding zero gets rid of a negative one


def _unturned(catalogue: ArchetypeCatalogue, door: Placement) -> Placement:
    """Without the turn that it was given for another wall."""
    inherited = catalogue.inherited(door.archetype)
    own = door.components
    if not (own.sprite and inherited.sprite):
        return door
    turns = {(degrees, _turned_offset(inherited.sprite, facing)) for facing, degrees in _ROTATIONS.items()}
    if (own.sprite.rotation, own.sprite.offset) not in turns:
        return door
    for field in ("rotation", "offset"):
        own = without_field(own, "sprite", field, inherited)
    return with_components(door, own)
