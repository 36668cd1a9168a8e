"""Adding archetypes, tilesets and images to a project."""

from pathlib import Path

from doorsmith.core.files import read_bytes
from doorsmith.model.components.entity import Archetype, Components
from doorsmith.model.io.media import is_aseprite, measure_image
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import Source
from doorsmith_editor.project.document.commands import AddAsset, AddOrRemove
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import slug, unique_name


def add_archetype(
    document: Document, name: str, components: Components, extends: str | None = None
) -> Source[Archetype]:
    project = document.project
    archetype_id = unique_name(slug(name), (source.model.id for source in project.archetypes.values()), "_")
    model = Archetype(id=archetype_id, components=components)
    path = _free_path(document, "archetypes", archetype_id, ".json")
    source = Source(path, model.changed(extends=extends) if extends else model)
    with document.history.step("Add archetype"):
        document.history.do(AddOrRemove(project.archetypes, source))
    return source


def add_image(document: Document, file: Path) -> str:
    """Copy an image into assets/, unless it is there already, and return its path. Raises `InputError`."""
    from doorsmith.model.io.aseprite.sheet import AsepriteSheet

    files = document.project.files
    data = read_bytes(file)
    if is_aseprite(file.name):
        AsepriteSheet(data, str(file)).png()
    else:
        measure_image(data, str(file))
    if file.resolve().is_relative_to(files.root / "assets"):
        return file.resolve().relative_to(files.root).as_posix()
    path = _free_path(document, "assets", slug(file.stem), f".{slug(file.suffix, 'png')}")
    with document.history.step("Add image"):
        document.history.do(AddAsset(files, path, data))
    return path


def add_tileset(document: Document, file: Path) -> Source[Tileset]:
    """Add a tileset made from an image, cut at the game's tile size and at any gaps. Raises `InputError`."""
    from doorsmith_editor.project.edits.sheet_gaps import guess_gaps  # it imports Pillow, which is slow

    project = document.project
    tileset_id = unique_name(slug(file.stem), project.tilesets_by_id(), "_")
    side = project.game.model.tile_size
    with document.history.step("Add tileset"):
        tileset = Tileset(id=tileset_id, name=file.stem[:200], image=add_image(document, file), tile_size=(side, side))
        margin, spacing = guess_gaps(project.files.read_asset(tileset.image), side)
        tileset = tileset.changed(margin=margin, spacing=spacing) if margin or spacing else tileset
        source = Source(_free_path(document, "tilesets", tileset_id, ".json"), tileset)
        document.history.do(AddOrRemove(project.tilesets, source))
    return source


def _free_path(document: Document, folder: str, stem: str, suffix: str) -> str:
    project = document.project
    taken = [*project.files.find(folder, suffix), *project.archetypes, *project.tilesets]
    return unique_name(f"{folder}/{stem}", (path.removesuffix(suffix) for path in taken), "_") + suffix
