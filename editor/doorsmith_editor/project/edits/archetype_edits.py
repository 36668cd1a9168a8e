"""Creating archetypes from images and entities, and applying an entity's overrides to its archetype."""

from collections.abc import Sequence
from pathlib import Path

from doorsmith.model.components.entity import Archetype, Components
from doorsmith.model.components.movement import Body
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.io.media import is_aseprite
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.overrides import with_components, with_field, without_field
from doorsmith_editor.project.edits.entity_edits import set_entities
from doorsmith_editor.project.edits.hierarchy import set_parent
from doorsmith_editor.project.edits.library_edits import add_archetype, add_image
from doorsmith_editor.project.edits.notes_edits import folder_of, set_folder


def find_archetype(project: ProjectSource, name: str | None) -> Source[Archetype] | None:
    return next((source for source in project.archetypes.values() if source.model.id == name), None)


def duplicate_archetype(document: Document, source: Source[Archetype]) -> Source[Archetype]:
    with document.history.step(f"Duplicate {source.model.id}"):
        copy = add_archetype(document, source.model.id, source.model.components, source.model.extends)
        set_folder(document, copy, folder_of(source.model))
    return copy


def sprite_from_file(document: Document, file: Path) -> Sprite:
    """Add an image, and return a sprite of its first frame, guessed from its size. Raises `InputError`."""
    path = add_image(document, file)
    files = document.project.files
    if (sheet := files.aseprite_sheet(path)) and sheet.animations:
        return Sprite(image=path, turns=True) if "walk" in sheet.animations else Sprite(image=path)
    tile = document.project.game.model.tile_size
    width, height = files.image_size(path)
    if width > height and width % height == 0 and height <= 4 * tile and (height != 2 * tile or width < 4 * tile):
        width = height  # a strip of square frames
    elif width % tile == height % tile == 0 and max(width, height) >= 4 * tile:
        width = height = tile
    return Sprite(image=path, rect=(0, 0, width, height))


def image_fields(files: ProjectFiles, sprite: Sprite | None, image: str | None) -> dict[str, object]:
    """What to set to give a sprite another image. An Aseprite file's frames and tags replace a plain sheet's."""
    sheet = files.aseprite_sheet(image)
    if sprite and sheet and sheet.animations and not is_aseprite(sprite.image):
        return {"image": image} | {
            name: empty for name, empty in (("rect", None), ("clips", {})) if getattr(sprite, name)
        }
    return {"image": image}


def archetype_from_image(document: Document, file: Path) -> Source[Archetype]:
    with document.history.step("Add archetype"):
        components = Components(body=Body(size=(1, 1)), sprite=sprite_from_file(document, file))
        return add_archetype(document, file.stem, components)


def archetype_from_entities(document: Document, scene: SceneSource, names: Sequence[str]) -> Source[Archetype]:
    """Make an archetype of the first entity, with the others as its children. Play is unchanged."""
    ids = {entity.id for entity in scene.model.entities}
    if not (chosen := [name for name in names if name in ids]):
        raise EditError("Select an entity first.")
    with document.history.step("Make archetype"):
        set_parent(document, scene, chosen[1:], chosen[0])
        root = next(entity for entity in scene.model.entities if entity.id == chosen[0])
        name = f"{root.archetype or root.id}_{'group' if chosen[1:] else 'variant'}"
        source = add_archetype(document, name, root.components, root.archetype)
        set_entities(document, scene, [root.without("components").changed(archetype=source.model.id)], "")
    return source


def apply_to_archetype(document: Document, scene: SceneSource, name: str, component: str, field: str | None) -> None:
    """Move an entity's own value of a field, or of a whole component, into its archetype."""
    entity = scene.entity(name)
    if entity is None or (source := find_archetype(document.project, entity.archetype)) is None:
        raise EditError("This entity has no archetype.")
    own = entity.components
    inherited = source.model.components
    with document.history.step(f"Apply to {source.model.id}"):
        if field is None:
            inherited = Components.model_validate({component: own.stored()[component]}).over(inherited)
        else:
            inherited = with_field(inherited, component, field, own.stored()[component][field])
        document.set_model(source, source.model.changed(components=inherited), "")
        own = own.without(component) if field is None else without_field(own, component, field, inherited)
        set_entities(document, scene, [with_components(entity, own)], "")
