"""Walls that come and go: tiles that break, and the cells that `tiles` actions change.

The solver's scene has them open, and a solid entity in the place of each, which is switched off or on.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from doorsmith.banks.build import Bank, Build
from doorsmith.mechanics.story.tile_changes import area_of
from doorsmith.model.components.entity import Components
from doorsmith.model.components.movement import Body
from doorsmith.model.logic.actions import TilesAction
from doorsmith.model.map.shapes import Breakable
from doorsmith.model.map.tiles import Tile
from doorsmith.model.scene.geometry import Geometry, Part
from doorsmith.model.scene.tilemap import MARKER_TILESET, CellRect, Mask
from doorsmith.model.schema.base import SELF
from doorsmith.physics.box import Box
from doorsmith.scenes.live_tilemap import LiveTilemap
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene

_MOST_GATES = 100
_MOST_CELLS = 256 * 256
_WALLS = ""
"""In place of a layer's id."""


@dataclass(eq=False)
class TileGate(SolverEntity):
    breakable: Breakable | None = None

    def is_broken_by(self, kind: str | None) -> bool:
        return self.breakable is not None and (not self.breakable.by or kind in self.breakable.by)


class WallChange(NamedTuple):
    """A `tiles` action, and an entity that may be its @self."""

    action: TilesAction
    me: SolverEntity | None


Switchings = dict[tuple[int, str | None], list[tuple[TileGate, bool]]]
"""By the `id` of an action and, if it is counted from @self, that entity's: the gates that it shuts or opens."""
_opened: WeakKeyDictionary[Bank, tuple[bytes, Bank]] = WeakKeyDictionary()


def switching_key(action: TilesAction, me: SolverEntity | None) -> tuple[int, str | None]:
    return id(action), me.id if me and action.at == SELF else None


def open_tiles(build: Build, scene: SolverScene, changes: Sequence[WallChange]) -> Switchings:
    """Changes the scene, as far as it can be sure of what becomes of each cell. What it leaves has no model."""
    bank = scene.bank
    if bank.blocked.size > _MOST_CELLS:
        return {}
    live = LiveTilemap(bank, build.tilesets)
    if (gates := _break_all(build, scene, live)) is None:
        live, gates = LiveTilemap(bank, build.tilesets), []
    switchings = _clear_changing_cells(build, scene, live, changes, gates)
    gates += dict.fromkeys(gate for each in switchings.values() for gate, _ in each)
    if live.revision or gates:
        # The maps of a side view go by the bank, so an unchanged scene has to get the same one again.
        if bank not in _opened or _opened[bank][0] != live.blocked.tobytes():
            _opened[bank] = live.blocked.tobytes(), replace(bank, tilemap=live.terrain, blocked=live.blocked)
        scene.bank = _opened[bank][1]
        scene.walls = scene.bank.blocked
        scene.entities |= {gate.id: gate for gate in gates}
    return switchings


def _break_all(build: Build, scene: SolverScene, live: LiveTilemap) -> list[TileGate] | None:
    """None unless each that breaks is a whole cell, or plain decoration, and leaves only a picture."""
    geometry = live.geometry
    if geometry is None or not any(each.breakable for each in geometry.kinds):
        return []
    bounds = 0, 0, *live.blocked.shape[::-1]
    parts = geometry.parts(*bounds)
    breaking = [part for part in parts if part.feature.breakable]
    solid = [part for part in breaking if part.feature.kind == "solid"]
    if not all(map(_is_plain, breaking)) or len({part.piece[:2] for part in solid}) < len(solid):
        return None
    gates = []
    for part in breaking:
        breakable = part.feature.breakable
        layout = geometry.layout_of(part)
        live.break_part(layout, *part.cell, breakable.leaves if breakable else None)
    for part in solid:
        x, y = int(part.piece.left), int(part.piece.top)
        if not live.blocked[y, x]:
            gates.append(_gate(scene, CellRect(x, y, x + 1, y + 1), "tile", True, part.feature.breakable))
    after = Geometry(live.terrain, build.tilesets, scene.model)
    footholds = zip(live.terrain.footholds(build.tilesets), scene.bank.tilemap.footholds(build.tilesets), strict=True)
    is_same = len(after.parts(*bounds)) == len(parts) - len(breaking) and all(np.array_equal(*x) for x in footholds)
    is_same &= int((live.blocked != scene.bank.blocked).sum()) == len(gates)
    is_same &= len(after.pieces(*bounds)) == len(geometry.pieces(*bounds))
    return gates if is_same and len(gates) <= _MOST_GATES and not any(x.breakable for x in after.kinds) else None


def _is_plain(part: Part) -> bool:
    left, top, right, bottom = part.piece[:4]
    is_a_cell = part.feature.is_cell and (left % 1, top % 1, right - left, bottom - top) == (0, 0, 1, 1)
    kind = part.feature.kind
    return not part.feature.surface and (kind == "area" or (kind == "solid" and is_a_cell))


def _clear_changing_cells(
    build: Build, scene: SolverScene, live: LiveTilemap, changes: Sequence[WallChange], broken: Sequence[TileGate]
) -> Switchings:
    """The walls and each layer block apart from each other, so each has gates of its own."""
    height, width = live.blocked.shape
    effects: dict[tuple[int, str | None], tuple[CellRect, dict[str, bool]]] = {}
    for action, me in changes:
        origin, blocks = _origin(scene, action, me), _what_blocks_after(build, scene, action)
        if origin and blocks is not None:
            area = area_of(action, origin).within(width, height)
            if not any(area.contains(*gate.box[:2]) for gate in broken):
                effects[switching_key(action, me)] = area, blocks
    switchings: Switchings = {key: [] for key in effects}
    for layer in sorted({layer for _, blocks in effects.values() for layer in blocks}):
        before = _blocked_by(build, live, layer)
        covering: dict[tuple[int, int], list[tuple[int, str | None]]] = defaultdict(list)
        for key, (area, blocks) in effects.items():
            for cell in _cells(area) if layer in blocks else ():
                covering[cell].append(key)
        alike: dict[tuple[bool, tuple[tuple[int, str | None], ...]], set[tuple[int, int]]] = defaultdict(set)
        for (x, y), keys in covering.items():
            if any(effects[key][1][layer] != before[y, x] for key in keys):
                alike[bool(before[y, x]), tuple(keys)].add((x, y))
                _clear(live, layer, x, y)
        for (is_shut, causes), cells in alike.items():
            for area in _rectangles(cells):
                gate = _gate(scene, area, f"wall{layer}", is_shut, None)
                for key in causes:
                    switchings[key].append((gate, effects[key][1][layer]))
    return switchings


def _clear(live: LiveTilemap, layer: str, x: int, y: int) -> None:
    if layer == _WALLS:
        live.set_wall(x, y, False)
    else:
        live.set_tile(layer, x, y, None)


def _origin(scene: SolverScene, action: TilesAction, me: SolverEntity | None) -> tuple[float, float] | None:
    """None unless it is the same whenever the action runs."""
    if action.at is None or action.at in scene.model.places:
        return scene.model.places.get(action.at or "", (0, 0))
    found = scene.named(action.at, me)
    is_sure = len(found) == 1 and (found[0].constant or (found[0] is me and not (me.is_mobile or me.spawned)))
    return found[0].box[:2] if is_sure else None


def _what_blocks_after(build: Build, scene: SolverScene, action: TilesAction) -> dict[str, bool] | None:
    """For the walls and the layer that it changes. None if it does more to a body than block it."""
    blocks = {} if action.walls == "unchanged" else {_WALLS: action.walls == "add"}
    tilemap = scene.bank.tilemap
    tilesets = {**build.tilesets, MARKER_TILESET.id: MARKER_TILESET}
    for layer, grid in (each for each in tilemap.layers if each[0].id == action.layer and not each[0].moves):
        new = Tile(action.tileset, *action.tile) if action.tileset else None
        tiles = (new, *(grid.tile(int(code)) for code in np.unique(grid.cells)))
        infos = [tilesets[x.tileset].info(x.column, x.row) if x and x.tileset in tilesets else None for x in tiles]
        if any(info and (info.platform or info.ladder or info.has_features) for info in infos):
            return None
        if grid.cells.shape == tilemap.walls.shape and not any(layer.offset):
            blocks[layer.id] = bool(infos[0] and infos[0].solid)
        elif any(info and info.solid for info in infos):
            return None
    return blocks


def _blocked_by(build: Build, live: LiveTilemap, layer: str) -> Mask:
    if layer == _WALLS:
        return live.terrain.walls.copy()
    alone = replace(live.terrain, layers=[each for each in live.terrain.layers if each[0].id == layer])
    return alone.marked(build.tilesets, "solid")


def _cells(area: CellRect) -> set[tuple[int, int]]:
    return {(x, y) for y in range(area.top, area.bottom) for x in range(area.left, area.right)}


def _rectangles(cells: set[tuple[int, int]]) -> Iterator[CellRect]:
    """It empties the set."""
    while cells:
        left, top = min(cells)
        right, bottom = left + 1, top + 1
        while (right, top) in cells:
            right += 1
        while _cells(CellRect(left, bottom, right, bottom + 1)) <= cells:
            bottom += 1
        cells -= _cells(area := CellRect(left, top, right, bottom))
        yield area


def _gate(scene: SolverScene, area: CellRect, kind: str, is_shut: bool, breakable: Breakable | None) -> TileGate:
    width, height = area.size
    box = Box(area.left + width / 2, area.top + height / 2, width / 2, height / 2)
    parts = Components(body=Body().model_copy(update={"size": (width, height)}))
    gate = TileGate(scene.id, f"@{kind} {area.left},{area.top}", None, box, "south", is_shut, parts)
    gate.breakable = breakable
    gate.title = f"the {'breakable tile' if breakable else 'wall'} at ({area.left}, {area.top})"
    return gate
