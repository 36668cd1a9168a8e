"""Assembling a reader's levels into scenes with spawns, doors and a world layout."""

from dataclasses import replace

from doorsmith.model.components.entity import Placement
from doorsmith.model.game.editor_notes import EditorNotes
from doorsmith.model.map.layers import with_project_layers
from doorsmith.model.map.tiles import TileGrid
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.scene.tilemap import Mask, Tilemap
from doorsmith_editor.exchange.importers.assembly.entities import EntityConverter, SceneContents
from doorsmith_editor.exchange.importers.assembly.world_layout import graph_nodes, world_corners
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.reader import SourceReader
from doorsmith_editor.exchange.importers.common.source import ImportOptions, ImportResult, SourceLevel, Vector
from doorsmith_editor.exchange.importers.common.spawn_point import nearest_cell, painted_cells
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.project.links.edge_doors import entities_with_edge_doors


def assemble(reader: SourceReader, options: ImportOptions, builder: ImportBuilder) -> ImportResult:
    """Convert a reader's levels into files for the project. Raises `InputError`."""
    options = options.over(reader.offer)
    levels = reader.levels(builder, options)
    converter = EntityConverter(levels, reader.offer, options, builder)
    game = builder.project.game.model
    scenes: dict[SourceLevel, SceneSource] = {}
    with_spawn: list[SourceLevel] = []
    for level in levels:
        scene_id, name = converter.id_table.scenes[level]
        contents = converter.convert_level(level)
        with_spawn += [level] if contents.spawn else []
        free = ~(tilemap := level.scene.tilemap(game)).blocked(builder.tilesets)
        _ensure_spawn(contents, tilemap, free, name, builder)
        arrivals = {converter.id_table.ids[x]: x for x in level.objects if options.roles.get(x.kind) == "door"}
        contents.entities = [
            _facing_free_ground(each, arrivals[each.id].size or (1, 1), free) if each.id in arrivals else each
            for each in contents.entities
        ]
        stated = {key: value for key, value in vars(contents).items() if value}
        if options.movement != "top-down":
            stated["movement"] = options.movement
        model = level.scene.model.changed(id=scene_id, name=name, **stated)
        scenes[level] = replace(level.scene, path=f"scenes/{scene_id}.json", model=model, derived={})
        _add_project_layers(scenes[level], builder.project)
    corners = world_corners(scenes, builder)
    for level, node in graph_nodes(scenes, corners, builder).items():
        notes = (scenes[level].model.editor or EditorNotes()).changed(node=node, world=corners[level])
        scenes[level].model = scenes[level].model.changed(editor=notes)
    for level in dict.fromkeys([*with_spawn[:1], *levels]):
        builder.add_scene(scenes[level])
    imported = builder.finish()
    if corners:
        _add_edge_doors(imported, builder.project)
    return imported


def _ensure_spawn(contents: SceneContents, tilemap: Tilemap, free: Mask, scene: str, builder: ImportBuilder) -> None:
    """Make sure that a scene has a spawn, and that it is on free ground."""
    if free.all():
        builder.note("Nothing blocks the player until you paint walls or mark tiles as solid, in", scene)
    width, height = tilemap.dimensions.size
    if contents.spawn:
        x, y = contents.places[contents.spawn]
        stands_free = 0 <= x < width and 0 <= y < height and free[int(y), int(x)]
        if not stands_free and (moved := nearest_cell(free, (x, y))):
            contents.places[contents.spawn] = moved
            builder.note("The player's start was not on free ground, and was moved to the nearest free cell", scene)
        return
    middle = width // 2 + 0.5, height // 2 + 0.5
    spawn = unique_name("start", [*contents.places, *(entity.id for entity in contents.entities)], "_")
    contents.places[spawn] = nearest_cell(free & painted_cells(tilemap), middle) or nearest_cell(free, middle) or middle
    contents.spawn = spawn
    builder.note(f"No start is marked for the player, so the place {spawn!r} was added near the middle of", scene)


def _facing_free_ground(door: Placement, size: Vector, free: Mask) -> Placement:
    """Turn a door towards free ground, since an arriving player comes out on the side that it faces."""
    for facing, direction in (("south", (0, 1)), ("east", (1, 0)), ("west", (-1, 0)), ("north", (0, -1))):
        x, y = (middle + step * (side / 2 + 0.5) for middle, step, side in zip(door.pos, direction, size, strict=True))
        if 0 <= x < free.shape[1] and 0 <= y < len(free) and free[int(y), int(x)]:
            return door if facing == door.facing else door.changed(facing=facing)
    return door


def _add_project_layers(scene: SceneSource, project: ProjectSource) -> None:
    """Add the project's shared layers, as reading the scene's file would."""
    if shared := project.game.model.layers:
        layers = with_project_layers(scene.model.layers, shared)
        dimensions = scene.dimensions(project.game.model)
        scene.model = scene.model.model_copy(update={"layers": layers})
        scene.grids = {each.id: scene.grids.get(each.id) or TileGrid.empty(*dimensions.cells(each)) for each in layers}


def _add_edge_doors(imported: ImportResult, project: ProjectSource) -> None:
    """Add edge doors to the import's result, so that the next import does not take them for the user's edits."""
    scenes = {scene.path: scene for scene in imported.scenes}
    imported_project = ProjectSource(
        project.files,
        Source(project.game.path, project.game.model.changed(scenes=list(scenes))),
        scenes,
        project.archetypes | {each.path: each for each in imported.archetypes},
        project.tilesets | {each.path: each for each in imported.tilesets},
    )
    for scene, entities in entities_with_edge_doors(imported_project).items():
        scene.model = scene.model.changed(entities=entities)
