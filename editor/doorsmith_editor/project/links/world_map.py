"""Scenes' positions in the world map, and where they touch. All in pixels, since scenes may differ in tile size."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.model.schema.base import FACINGS, Facing
from doorsmith.worlds.generated_scene import generate_scene

Span = tuple[int, int]
Corner = tuple[int, int]


class Seam(NamedTuple):
    """The stretch of one side of a scene that another touches."""

    other: SceneSource
    side: Facing
    span: Span
    """In the world's pixels, along that side."""


class Neighbour(NamedTuple):
    """A scene that touches another."""

    scene: SceneSource
    side: Facing
    offset: Corner
    """This scene's top left relative to the other's, in pixels."""


def opposite(side: Facing) -> Facing:
    return FACINGS[(FACINGS.index(side) + 2) % 4]


def scene_rect_at(project: ProjectSource, scene: SceneSource, corner: Corner) -> CellRect:
    dimensions = scene.dimensions(project.game.model)
    width, height = (side * dimensions.tile_size for side in dimensions.size)
    return CellRect(*corner, corner[0] + width, corner[1] + height)


def scene_rects(project: ProjectSource) -> dict[SceneSource, CellRect]:
    """The rectangle of each scene that has been placed in the world map."""
    corners = ((scene, scene.model.editor and scene.model.editor.world) for scene in project.scenes.values())
    return {scene: scene_rect_at(project, scene, corner) for scene, corner in corners if corner}


def overlap(a: CellRect, b: CellRect) -> bool:
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


def seams(rect: CellRect, others: Mapping[SceneSource, CellRect]) -> list[Seam]:
    found: list[Seam] = []
    left, top, right, bottom = rect
    for scene, other in others.items():
        if other.left == right or other.right == left:
            span = max(top, other.top), min(bottom, other.bottom)
            found.append(Seam(scene, "east" if other.left == right else "west", span))
        elif other.top == bottom or other.bottom == top:
            span = max(left, other.left), min(right, other.right)
            found.append(Seam(scene, "south" if other.top == bottom else "north", span))
    return [seam for seam in found if seam.span[0] < seam.span[1]]


def neighbours(project: ProjectSource, scene: SceneSource) -> list[Neighbour]:
    """The scenes that share some of this one's border, whether it is open or walled there."""
    if not (scene.model.editor and scene.model.editor.world) or not (
        rect := (world := scene_rects(project)).get(scene)
    ):
        return []
    return [
        Neighbour(other, side, (world[other].left - rect.left, world[other].top - rect.top))
        for other, side, _ in seams(rect, world)
    ]


def edge_cells(size: tuple[int, int], side: Facing) -> CellRect:
    """A scene's outermost cells on one side."""
    width, height = size
    left, top = width - 1 if side == "east" else 0, height - 1 if side == "south" else 0
    return CellRect(left, top, 1 if side == "west" else width, 1 if side == "north" else height)


def start_of(rect: CellRect, side: Facing) -> int:
    """The world coordinate at which one side of a rectangle begins."""
    return rect.left if side in ("north", "south") else rect.top


def openings(
    project: ProjectSource, scene: SceneSource, seam: Seam, world: Mapping[SceneSource, CellRect]
) -> list[Span]:
    """The stretches of a seam that are free on both sides, and at least a tile long."""
    free = np.ones(seam.span[1] - seam.span[0], np.bool_)
    tilesets = project.tilesets_by_id()
    shortest = 1
    for each, side in ((scene, seam.side), (seam.other, opposite(seam.side))):
        tilemap = generate_scene(project, each).tilemap
        size = tilemap.dimensions.size
        tile = tilemap.dimensions.tile_size
        cells = (np.arange(*seam.span) - start_of(world[each], side)) // tile
        free &= ~tilemap.blocked(tilesets, edge_cells(size, side)).ravel()[cells]
        shortest = max(shortest, tile)
    ends = np.flatnonzero(np.diff(free, prepend=False, append=False)) + seam.span[0]
    return [(start, stop) for start, stop in ends.reshape(-1, 2).tolist() if stop - start >= shortest]


def snapped(
    moving: Iterable[CellRect], fixed: Iterable[CellRect], by: tuple[float, float], tile: int, reach: float
) -> Corner:
    """Snap the drag `by` to whole tiles, or so that edges meet or align with those of a scene within `reach`."""
    others = np.array(list(fixed), np.float64).reshape(-1, 4)
    best = [(reach, round(by[axis] / tile) * tile) for axis in (0, 1)]
    for rect in moving:
        there = np.add(rect, by * 2)
        near = others[((others[:, :2] <= there[2:] + reach) & (others[:, 2:] >= there[:2] - reach)).all(axis=1)]
        for axis in (0, 1) if len(near) else ():
            low, high = near[:, axis] - rect[axis], near[:, 2 + axis] - rect[2 + axis]
            meeting = near[:, axis] - rect[2 + axis], near[:, 2 + axis] - rect[axis]
            moves = np.concatenate((*meeting, low, high))
            # Aligning snaps less strongly than meeting, or a scene could not be offset a few tiles along its neighbour.
            distances = np.abs(moves - by[axis]) * np.repeat((1, 3), 2 * len(near))
            best[axis] = min(best[axis], (float(distances.min()), int(moves[distances.argmin()])))
    return best[0][1], best[1][1]
