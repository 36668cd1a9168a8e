"""Giving each imported scene a spawn, and choosing the scene that the game starts in."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.exchange.importers.assembly.reach import SceneReach
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.roles import words_of
from doorsmith_editor.exchange.importers.common.spawn_point import nearest_cell, painted_cells
from doorsmith_editor.exchange.importers.common.walkable import WalkableCells
from doorsmith_editor.project.document.naming import unique_name

_FIRST_SCENE_WORDS = {"start", "intro", "begin", "beginning", "tutorial", "first", "prologue"}


def free_marked_spawn(scene: SceneSource, cells: WalkableCells, builder: ImportBuilder) -> None:
    """Move a start that the source marks out of any wall."""
    model = scene.model
    if not model.spawn or cells.is_open(*model.places[model.spawn]):
        return
    if moved := nearest_cell(cells.clear, model.places[model.spawn]):
        scene.model = model.changed(places=model.places | {model.spawn: moved})
        builder.note("The player's start was not on free ground, and was moved to the nearest free cell", model.title)


def add_spawn(scene: SceneSource, cells: WalkableCells, reach: SceneReach, builder: ImportBuilder) -> str:
    """Give a scene that marks no start one from which its doors can be walked to. Returns the place's name."""
    model = scene.model
    height, width = scene.walls.shape
    near = width // 2 + 0.5, height // 2 + 0.5
    off_doors = np.ones_like(cells.clear)
    doors = [entity for entity, _ in reach.doors(scene)]
    for entity in doors:
        off_doors[reach.area_of(scene, entity).slices] = False
    wishes = [cells.clear, off_doors]
    if region := reach.main_region(scene):
        wishes.append(cells.regions == region)
    where = "near the middle of"
    if model.movement == "platformer":
        wishes.append(np.vstack([cells.footing[1:], np.zeros((1, width), np.bool_)]) & ~cells.footing)
        # Open space may be out of a jump's reach, but the game itself puts the player at its doors.
        if points := [point for point, _ in Counter(reach.arrivals[scene]).most_common(1)] or [x.pos for x in doors]:
            near, where = points[0], "near a way into"
    allowed = np.ones_like(off_doors)
    for wish in (*wishes, painted_cells(cells.tilemap) if model.movement != "platformer" else allowed):
        allowed = both if (both := allowed & wish).any() else allowed
    name = unique_name("start", [*model.places, *(entity.id for entity in model.entities)], "_")
    scene.model = model.changed(places=model.places | {name: nearest_cell(allowed, near) or near}, spawn=name)
    builder.note(f"No start is marked for the player, so the place {name!r} was added {where}", model.title)
    return name


def first_scene(candidates: Sequence[SceneSource], reach: SceneReach) -> SceneSource:
    """The one from which the most scenes can be reached; of those, one named as a beginning; or else the first."""

    def merit(scene: SceneSource) -> tuple[int, bool]:
        return len(reach.reached_from(scene)), not _FIRST_SCENE_WORDS.isdisjoint(words_of(scene.model.title))

    return max(candidates, key=merit)
