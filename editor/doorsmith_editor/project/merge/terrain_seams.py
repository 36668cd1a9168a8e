"""Redrawing terrain where two sides' strokes meet, since each drew its tiles without the other's values."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from doorsmith.model.map.terrain_values import ValueGrid
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import Mask
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.terrain import terrain_painting

_DEFAULT_RADIUS = 1


def with_seams_redrawn(
    merged: SceneSource, sides: Sequence[SceneSource], project: ProjectSource | None
) -> SceneModel | None:
    """The merged scene with its seams redrawn, or None if it has none.

    `sides` are the base, ours and theirs. Raises `EditError` if it cannot be drawn.
    """
    terrains = project.terrains_by_id() if project else {}
    walls = merged.walls.copy()
    is_changed = False
    for name, grid in list(merged.values.items()):
        old, mine, other = (_codes(side.values.get(name), grid) for side in sides)
        if old is None or mine is None or other is None or not terrain_painting.layers_of(merged, name):
            continue
        terrain = terrains.get(name)
        radius = (
            terrain_painting.redraw_radius(merged, terrain, project.game.model)
            if project and terrain
            else _DEFAULT_RADIUS
        )
        # A tile halfway between two cells is within reach of both.
        seam = (other != old) & (other != mine) & _near((mine != old) & (mine != other), 2 * radius)
        if not seam.any():
            continue
        if not (project and terrain):
            raise EditError(f"strokes of the terrain {name!r} meet, and its rules are not here to redraw them")
        document = Document(replace(project, scenes={merged.path: merged}))
        wanted = grid.cells.copy()
        grid.cells[seam] = old[seam]
        for code in np.unique(wanted[seam]).tolist():
            ys, xs = np.nonzero(seam & (wanted == code))
            terrain_painting.paint_value(document, merged, terrain, (ys, xs), grid.name(code))
        is_changed = True
    merged.walls[:] = walls
    return merged.full_model() if is_changed else None


def _codes(values: ValueGrid | None, like: ValueGrid) -> np.ndarray | None:
    """A grid's values in the codes of `like`. None if it has another size."""
    if values is None:
        return np.zeros_like(like.cells)
    codes = np.array([0, *map(like.code, values.names)], np.uint16)
    return codes[values.cells] if values.cells.shape == like.cells.shape else None


def _near(cells: Mask, distance: int) -> Mask:
    if not cells.any():
        return cells
    height, width = cells.shape
    return terrain_painting.dilate_padded(cells, distance)[distance : distance + height, distance : distance + width]
