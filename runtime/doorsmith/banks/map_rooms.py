"""Noting what the map needs of a scene: its floor plan, doors, checkpoints, shops and things to find."""

from collections.abc import Iterable, Mapping

import numpy as np

from doorsmith.banks.build import Bank
from doorsmith.model.components.entity import Components
from doorsmith.model.entities.hierarchy import ResolvedEntity, resolve_hierarchy
from doorsmith.model.game.editor_notes import EditorNotes
from doorsmith.model.game.settings import GameModel
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.scene.geometry import Geometry
from doorsmith.model.scene.map_room import MAX_FLOOR_CELLS, MapDoor, MapRoom, OnTheMap
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import Mask
from doorsmith.model.schema.base import Point

_MARKED = frozenset({"door", "checkpoint", "shop", "pickup", "chest", "children"})
_DOOR_FIELDS = ("at", "needs", "when", "lock", "consumes")
_OPEN_SHARE = 0.4
"""Of its tiles, for a cell of the plan to be open. It is under half, so that narrow ways stay."""


def map_room(
    bank: Bank,
    notes: EditorNotes | None,
    game: GameModel,
    archetypes: Mapping[str, Components],
    tilesets: Mapping[str, Tileset],
) -> MapRoom | None:
    """The bank's scene is the compiled one, which has lost its `notes`. None if it is on no map."""
    scene, blocked = bank.scene, bank.blocked
    settings = scene.map or OnTheMap()
    if not game.has_map or settings.shows == "never":
        return None
    kinds = {name for name, parts in archetypes.items() if any(getattr(parts, key) for key in _MARKED)}
    roots = (each for each in scene.entities if each.archetype in kinds or each.components.model_fields_set & _MARKED)
    entities = [member for root in roots for member in resolve_hierarchy(root, archetypes)]
    doors = tuple(filter(None, map(_door, entities)))
    height, width = blocked.shape
    cell = -(-max(width, height) // MAX_FLOOR_CELLS)
    scale = (scene.tile_size or game.tile_size) / game.tile_size
    breakable = Geometry(bank.tilemap, tilesets, scene).cells_of(lambda feature: feature.breakable is not None)
    fields = {
        "scale": scale if scale != 1 else None,
        "corner": notes and notes.world and tuple(round(each / game.tile_size) for each in notes.world),
        "graph_node": notes and notes.node,
        "cell": cell,
        "floor": _floor_plan(blocked, breakable, cell, [*scene.places.values(), *(each.pos for each in entities)]),
        "doors": doors,
        "checkpoints": {each.id: each.pos for each in entities if each.components.checkpoint},
        "shops": tuple(each.pos for each in entities if each.components.shop),
        "finds": tuple(each.id for each in entities if _is_a_find(each.components, scene, game)),
    }
    return MapRoom(size=(width, height), **settings.stored(), **{key: value for key, value in fields.items() if value})


def _door(entity: ResolvedEntity) -> MapDoor | None:
    door = entity.components.door
    if door is None or door.to is None:
        return None
    follow = entity.components.follow
    fields = {name: getattr(door, name) for name in _DOOR_FIELDS}
    fields["hidden"] = not entity.active or bool(follow and follow.present != "always")
    return MapDoor(id=entity.id, pos=entity.pos, to=door.to, **{key: value for key, value in fields.items() if value})


def _is_a_find(parts: Components, scene: SceneModel, game: GameModel) -> bool:
    """Any chest with an item, and a pickup of an item that the inventory lists. Not one that comes back."""
    if parts.chest and parts.chest.item:
        lasts = parts.keeps and parts.keeps.changes
    elif parts.pickup and (item := parts.pickup.item) and (item not in game.items or game.items[item].listed):
        lasts = parts.keeps and parts.keeps.gone
    else:
        return False
    return lasts == "for ever" if lasts else scene.revisit == "keep"


def _floor_plan(blocked: Mask, breakable: Mask, cell: int, seeds: Iterable[Point]) -> tuple[int, ...]:
    """The open cells that join any of the seeds, so that the space outside a room's walls is left out.

    Walls that break join what is behind them, but are drawn as walls.
    """
    height, width = blocked.shape
    columns, rows = -(-width // cell), -(-height // cell)
    # The whole plan is one number, with a spare bit after each row, so that a step of the fill is a few shifts.
    stride = columns + 1
    open_cells = _open_cells(blocked, cell)
    passable = _open_cells(blocked & ~breakable, cell) if breakable.any() else open_cells
    reached = 0
    for x, y in seeds:
        reached |= 1 << int(min(max(y, 0), height - 1) // cell * stride + min(max(x, 0), width - 1) // cell)
    before = None
    while reached != before:
        before = reached
        reached = passable & (reached | reached << 1 | reached >> 1 | reached << stride | reached >> stride)
    return tuple((reached & open_cells or open_cells) >> row * stride & (1 << columns) - 1 for row in range(rows))


def _open_cells(blocked: Mask, cell: int) -> int:
    """A bit for each cell of the plan, and a spare one after each row."""
    height, width = blocked.shape
    tops, lefts = np.arange(0, height, cell), np.arange(0, width, cell)
    walls = np.add.reduceat(np.add.reduceat(blocked, lefts, axis=1, dtype=np.int32), tops, axis=0)
    tiles = np.outer(np.minimum(cell, height - tops), np.minimum(cell, width - lefts))
    is_open = walls <= tiles * (1 - _OPEN_SHARE)
    return int.from_bytes(np.packbits(np.pad(is_open, ((0, 0), (0, 1))), bitorder="little").tobytes(), "little")
