"""Telling a `tiles` action that only changes the picture from one that may open or bar a way."""

import numpy as np

from doorsmith.model.logic.actions import TilesAction
from doorsmith.model.map.tiles import Tile
from doorsmith.model.scene.tilemap import MARKER_TILESET
from doorsmith_editor.solver.model.world import SolverWorld


def changes_only_art(world: SolverWorld, action: TilesAction) -> bool:
    """Whether it leaves walls alone, and neither its tile nor any on its layer, in any scene, affects a body."""
    if action.walls != "unchanged":
        return False
    tiles = [Tile(action.tileset, *action.tile) if action.tileset and action.layer else None]
    for entry in world.build.banks:  # the solver's own scenes lack the tiles that come and go
        for layer, grid in entry.load().tilemap.layers:
            if layer.id == action.layer:
                tiles += (grid.tile(int(code)) for code in np.unique(grid.cells))
    tilesets = {**world.build.tilesets, MARKER_TILESET.id: MARKER_TILESET}
    infos = (tilesets[each.tileset].info(each.column, each.row) for each in tiles if each and each.tileset in tilesets)
    return not any(info and (info.solid or info.platform or info.ladder or info.has_features) for info in infos)
