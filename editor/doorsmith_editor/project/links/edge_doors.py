"""Edge doors, which are made where scenes touch in the world map. They are ordinary entities whose door has `edge`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.movement import Body
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.model.schema.base import Facing
from doorsmith_editor.project.document.commands import PaintCells
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import slug, unique_name
from doorsmith_editor.project.edits.entity_edits import names_taken
from doorsmith_editor.project.edits.notes_edits import set_note
from doorsmith_editor.project.links.world_map import (
    Corner,
    Seam,
    Span,
    edge_cells,
    openings,
    opposite,
    scene_rects,
    seams,
    start_of,
)
from doorsmith_editor.project.terrain.terrain_painting import clear_solid_values

DEPTH = 0.5
"""How far an edge door reaches into its scene, in tiles. The fastest fall covers less in one tick."""
_LABEL = "Remake edge doors"


class _Opening(NamedTuple):
    """A walkable stretch of the border between two scenes, seen from `scene`."""

    scene: SceneSource
    other: SceneSource
    side: Facing
    span: Span

    @property
    def far_side(self) -> "_Opening":
        return _Opening(self.other, self.scene, opposite(self.side), self.span)


def edge_doors(scene: SceneSource) -> list[tuple[Placement, Door]]:
    return [(each, door) for each in scene.model.entities if (door := each.components.door) and door.edge]


def takes_edge_doors(scene: SceneSource) -> bool:
    return scene.model.editor is None or scene.model.editor.edge_doors


def set_edge_doors(document: Document, scenes: Iterable[SceneSource], wanted: bool) -> None:
    """Say whether scenes get edge doors where they touch others, and make or remove those."""
    label = "Join at the edges" if wanted else "Do not join at the edges"
    values = dict.fromkeys(scenes, None if wanted else False)
    with document.history.step(label):
        set_note(document, "edge_doors", values, label)
        rebuild_edge_doors(document, values)


def place_scenes(document: Document, corners: Mapping[SceneSource, Corner | None]) -> None:
    """Move scenes in the world, or out of it with None, and remake their edge doors in the same step."""
    label = "Move in the world" if any(corners.values()) else "Take out of the world"
    with document.history.step(label):
        set_note(document, "world", corners, label)
        rebuild_edge_doors(document, corners)


def rebuild_edge_doors(document: Document, scenes: Iterable[SceneSource] | None = None) -> None:
    """Make the edge doors from and to these scenes, or all, match the world. Drafts get none."""
    with document.history.step(_LABEL):
        for scene, entities in entities_with_edge_doors(document.project, scenes).items():
            document.set_model(scene, scene.model.changed(entities=entities), _LABEL)


def entities_with_edge_doors(
    project: ProjectSource, scenes: Iterable[SceneSource] | None = None
) -> dict[SceneSource, list[Placement]]:
    """The new entity list of each scene whose edge doors are out of date. It edits nothing.

    A door that is still wanted keeps its id, and whatever else the designer gave it, such as a lock.
    """
    chosen = dict.fromkeys(project.scenes.values() if scenes is None else scenes)
    chosen_ids = {scene.model.id for scene in chosen}
    registered = set(project.registered())
    world = {scene: rect for scene, rect in scene_rects(project).items() if scene in registered}
    wanted: dict[SceneSource, dict[_Opening, None]] = defaultdict(dict)
    for scene in filter(world.__contains__, chosen):
        for seam in (x for x in seams(world[scene], world) if takes_edge_doors(scene) and takes_edge_doors(x.other)):
            for span in openings(project, scene, seam, world):
                opening = _Opening(scene, seam.other, seam.side, span)
                wanted[scene][opening] = wanted[seam.other][opening.far_side] = None
    old = {
        scene: [each for each, door in edge_doors(scene) if scene in chosen or door.to in chosen_ids]
        for scene in project.scenes.values()
    }
    doors: dict[_Opening, Placement] = {}
    for scene, own in wanted.items():
        doors |= _doors_for(project, scene, list(own), old[scene], world[scene])
    changed = {}
    for scene, stale in old.items():
        rebuilt = {doors[each].id: _leading_to(doors[each], doors[each.far_side]) for each in wanted.get(scene, ())}
        if rebuilt != {each.id: each for each in stale}:
            gone = {each.id for each in stale} - rebuilt.keys()
            kept = [rebuilt.pop(each.id, each) for each in scene.model.entities if each.id not in gone]
            changed[scene] = [*kept, *rebuilt.values()]
    return changed


def open_seam(document: Document, scene: SceneSource, seam: Seam, span: Span) -> None:
    """Take away the walls on both sides of a stretch of a seam. Raises `EditError` if that makes no way through."""
    project = document.project
    world = scene_rects(document.project)
    if not (takes_edge_doors(scene) and takes_edge_doors(seam.other)):
        raise EditError("One of these scenes takes no edge doors. Select it, and turn on Scene › Join at the edges.")
    with document.history.step("Open a way through"):
        for each, side in ((scene, seam.side), (seam.other, opposite(seam.side))):
            dimensions = each.dimensions(project.game.model)
            along = np.unique((np.arange(*span) - start_of(world[each], side)) // dimensions.tile_size)
            cells = edge_cells(dimensions.size, side)
            ys, xs = np.mgrid[cells.slices].reshape(2, -1)[:, along]
            clear_solid_values(document, each, (ys, xs))
            if each.walls[ys, xs].any():
                document.history.do(PaintCells(each, None, ys, xs, np.zeros(len(xs), np.bool_)))
        if not openings(project, scene, seam._replace(span=span), world):
            raise EditError("Solid tiles or generated ground block the way here. Clear them in the scenes themselves.")
        rebuild_edge_doors(document, [scene])


def _doors_for(
    project: ProjectSource, scene: SceneSource, wanted: list[_Opening], old: list[Placement], rect: CellRect
) -> dict[_Opening, Placement]:
    shapes = {opening: _shape(project, opening, rect) for opening in wanted}
    matches = [
        (abs(each.pos[0] - pos[0]) + abs(each.pos[1] - pos[1]), each, opening)
        for opening, (pos, _) in shapes.items()
        for each in old
        if (door := each.components.door) and door.to == opening.other.model.id
    ]
    reused: dict[_Opening, Placement] = {}
    for _, each, opening in sorted(matches, key=lambda match: match[0]):
        if opening not in reused and not any(each is door_entity for door_entity in reused.values()):
            reused[opening] = each
    taken = names_taken(project, scene)
    doors = {}
    for opening, (pos, size) in shapes.items():
        name = unique_name(f"edge_to_{slug(opening.other.model.title)}", taken, "_")
        if (entity := reused.get(opening)) is None:
            taken.add(name)
            # A sprite with no image keeps it out of the game's picture.
            components = Components(body=Body(solid=False), sprite=Sprite(), door=Door(on="touch"))
            entity = Placement(id=name, pos=pos, components=components)
        shape = Components(body=Body(size=size), door=Door(to=opening.other.model.id, edge=opening.side))
        doors[opening] = entity.without("anchor").changed(
            pos=pos, facing=opposite(opening.side), components=shape.over(entity.components)
        )
    return doors


def _shape(
    project: ProjectSource, opening: _Opening, rect: CellRect
) -> tuple[tuple[float, float], tuple[float, float]]:
    """A door's centre and size, in its scene's tiles."""
    dimensions = opening.scene.dimensions(project.game.model)
    side = opening.side
    start, stop = ((end - start_of(rect, side)) / dimensions.tile_size for end in opening.span)
    middle = round((start + stop) / 2, 4)
    length = round(stop - start, 4)
    if side in ("north", "south"):
        return (middle, DEPTH / 2 if side == "north" else dimensions.size[1] - DEPTH / 2), (length, DEPTH)
    return (DEPTH / 2 if side == "west" else dimensions.size[0] - DEPTH / 2, middle), (DEPTH, length)


def _leading_to(entity: Placement, far: Placement) -> Placement:
    return entity.changed(components=Components(door=Door(at=far.id)).over(entity.components))
