"""Making a game of a reader's levels."""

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
from doorsmith_editor.exchange.importers.common.source import (
    ImportOptions,
    ImportResult,
    SourceLevel,
    SourceReader,
    Vector,
)
from doorsmith_editor.exchange.importers.common.spawn_point import nearest_cell, painted_cells
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.project.links.edge_doors import entities_with_edge_doors


def assemble(reader: SourceReader, options: ImportOptions, additions: ImportBuilder) -> ImportResult:
    """Raises `InputError`."""
    options = options.over(reader.offer)
    levels = reader.levels(additions, options)
    populator, game = EntityConverter(levels, reader.offer, options, additions), additions.project.game.model
    scenes: dict[SourceLevel, SceneSource] = {}
    marked: list[SourceLevel] = []
    for level in levels:
        (scene_id, name), population = populator.directory.scenes[level], populator.populate(level)
        marked += [level] if population.spawn else []
        free = ~(terrain := level.scene.terrain(game)).blocked(additions.tilesets)
        _settle_spawn(population, terrain, free, name, additions)
        arrivals = {populator.directory.ids[x]: x for x in level.things if options.roles.get(x.kind) == "door"}
        population.entities = [
            _facing_free_ground(each, arrivals[each.id].size or (1, 1), free) if each.id in arrivals else each
            for each in population.entities
        ]
        stated = {key: value for key, value in vars(population).items() if value}
        if options.movement != "top-down":
            stated["movement"] = options.movement
        model = level.scene.model.changed(id=scene_id, name=name, **stated)
        scenes[level] = replace(level.scene, path=f"scenes/{scene_id}.json", model=model, derived={})
        _add_project_layers(scenes[level], additions.project)
    corners = world_corners(scenes, additions)
    for level, node in graph_nodes(scenes, corners, additions).items():
        notes = (scenes[level].model.editor or EditorNotes()).changed(node=node, world=corners[level])
        scenes[level].model = scenes[level].model.changed(editor=notes)
    for level in dict.fromkeys([*marked[:1], *levels]):
        additions.add_scene(scenes[level])
    imported = additions.finish()
    if corners:
        _add_edge_doors(imported, additions.project)
    return imported


def _settle_spawn(
    population: SceneContents, terrain: Tilemap, free: Mask, scene: str, additions: ImportBuilder
) -> None:
    """See to it that there is a spawn, and that it is on free ground."""
    if free.all():
        additions.note("Nothing blocks the player until you paint walls or mark tiles as solid, in", scene)
    width, height = terrain.dimensions.size
    if population.spawn:
        x, y = population.places[population.spawn]
        stands_free = 0 <= x < width and 0 <= y < height and free[int(y), int(x)]
        if not stands_free and (moved := nearest_cell(free, (x, y))):
            population.places[population.spawn] = moved
            additions.note("The player's start was not on free ground, and was moved to the nearest free cell", scene)
        return
    middle = width // 2 + 0.5, height // 2 + 0.5
    spawn = unique_name("start", [*population.places, *(entity.id for entity in population.entities)], "_")
    population.places[spawn] = (
        nearest_cell(free & painted_cells(terrain), middle) or nearest_cell(free, middle) or middle
    )
    population.spawn = spawn
    additions.note(f"No start is marked for the player, so the place {spawn!r} was added near the middle of", scene)


def _facing_free_ground(door: Placement, size: Vector, free: Mask) -> Placement:
    """A player who arrives at a door comes out on the side that it faces."""
    for facing, ways in (("south", (0, 1)), ("east", (1, 0)), ("west", (-1, 0)), ("north", (0, -1))):
        x, y = (middle + way * (side / 2 + 0.5) for middle, way, side in zip(door.pos, ways, size, strict=True))
        if 0 <= x < free.shape[1] and 0 <= y < len(free) and free[int(y), int(x)]:
            return door if facing == door.facing else door.changed(facing=facing)
    return door


def _add_project_layers(scene: SceneSource, project: ProjectSource) -> None:
    """As reading the scene's file would."""
    if shared := project.game.model.layers:
        layers, dimensions = with_project_layers(scene.model.layers, shared), scene.dimensions(project.game.model)
        scene.model = scene.model.model_copy(update={"layers": layers})
        scene.grids = {each.id: scene.grids.get(each.id) or TileGrid.empty(*dimensions.cells(each)) for each in layers}


def _add_edge_doors(imported: ImportResult, project: ProjectSource) -> None:
    """They are part of the import's result, so that the next import does not take them for somebody's edits."""
    scenes = {scene.path: scene for scene in imported.scenes}
    alone = ProjectSource(
        project.files,
        Source(project.game.path, project.game.model.changed(scenes=list(scenes))),
        scenes,
        project.archetypes | {each.path: each for each in imported.archetypes},
        project.tilesets | {each.path: each for each in imported.tilesets},
    )
    for scene, entities in entities_with_edge_doors(alone).items():
        scene.model = scene.model.changed(entities=entities)
