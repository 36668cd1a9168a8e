"""What the player knows of the map: the rooms that show, their doors and locks, and the items found."""

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from doorsmith.banks.build import BankEntry, Build
from doorsmith.banks.map_layout import door_back
from doorsmith.core.texts import tr
from doorsmith.mechanics.items.loot import LOOTED
from doorsmith.model.components.door import Door, lock_latch
from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith.model.scene.map_room import MapDoor, MapRoom
from doorsmith.scenes.context import RunContext
from doorsmith.screens.map_panel import KnownRoom, MapPage, MapPanel, Mark

_GAME_WIDE = frozenset({"visited", "latch", "var", "has", "count", "capacity", "equipped"})
"""The functions whose values do not depend on the scene that the player is in."""


class _Progress(NamedTuple):
    is_locked: Callable[[str, MapDoor], bool]
    checkpoint: list[str | None] | None


def map_panel(context: RunContext) -> MapPanel:
    rooms = known_rooms(context)
    here = rooms.get(context.scene_id or "")
    page = MapPage(
        rooms,
        {name: marks_in(context, rooms, room) for name, room in rooms.items()},
        {name: _found_in(context, name, room) for name, room in context.build.map_rooms.items()},
        sum(len(room.finds) for room in context.build.map_rooms.values()),
        here.id if here else None,
        here.point(context.player.position) if here else None,
    )
    return MapPanel(tr("Map", "screen"), page)


def whole_map_panel(build: Build) -> MapPanel:
    """With every room visited, no lock opened and nothing found, for the editor to show."""
    rooms = {entry.id: _known(entry, room, True) for entry in build.banks if (room := build.map_rooms.get(entry.id))}
    progress = _Progress(lambda scene, door: bool(door.needs or (door.when and _is_game_wide(door.when))), None)
    marks = {name: list(_marks(build, progress, rooms, room)) for name, room in rooms.items()}
    total = sum(len(room.finds) for room in build.map_rooms.values())
    return MapPanel(tr("Map", "screen"), MapPage(rooms, marks, dict.fromkeys(rooms, 0), total, None, None))


def known_rooms(context: RunContext) -> dict[str, KnownRoom]:
    state = context.state
    rooms = context.build.map_rooms
    known = {}
    for entry in context.build.banks:
        if (room := rooms.get(entry.id)) is None:
            continue
        visited = state.visited(entry.id) or entry.id == context.scene_id
        is_revealed = room.shows == "once visited" and room.revealed_by and state.inventory[room.revealed_by] > 0
        if visited or is_revealed or room.shows == "from the start":
            known[entry.id] = _known(entry, room, visited)
    return known


def marks_in(context: RunContext, known: Mapping[str, KnownRoom], room: KnownRoom) -> list[Mark]:
    return list(_marks(context.build, _Progress(partial(_is_locked, context), context.state.checkpoint), known, room))


def _known(entry: BankEntry, room: MapRoom, visited: bool) -> KnownRoom:
    return KnownRoom(entry.id, entry.name, room, (*(room.corner or (0, 0)), *room.extent), visited)


def _marks(build: Build, progress: _Progress, known: Mapping[str, KnownRoom], room: KnownRoom) -> Iterator[Mark]:
    """A room that has not been visited shows only its doors to others that show."""
    for door in room.room.doors:
        target = known.get(door.to)
        behind = build.map_rooms.get(door.to)
        is_secret = door.hidden or (behind is not None and behind.shows == "secret")
        if (is_secret and not (room.visited and target and target.visited)) or not (room.visited or target):
            continue
        leads_to = None
        if target and target is not room:
            back = door_back(room.id, door, target.room)
            leads_to = target.id, target.point(back.pos) if back else target.centre
        at = room.point(door.pos)
        if room.visited and progress.is_locked(room.id, door):
            yield Mark("lock", at, leads_to, door.needs)
        else:
            is_new = room.visited and behind is not None and not (target and target.visited)
            yield Mark("unexplored" if is_new else "door", at, leads_to)
    if room.visited:
        for name, position in room.room.checkpoints.items():
            is_last = progress.checkpoint == [room.id, name]
            yield Mark("last checkpoint" if is_last else "checkpoint", room.point(position))
        yield from (Mark("shop", room.point(position)) for position in room.room.shops)


def _is_locked(context: RunContext, scene: str, door: MapDoor) -> bool:
    state = context.state
    if door.needs:
        is_unlocked = lock_latch(scene, door.id, Door.model_construct(lock=door.lock)) in state.latches
        if not is_unlocked and (door.consumes or state.inventory[door.needs] <= 0):
            return True
    if door.when and _is_game_wide(door.when):
        with suppress(ExpressionError):
            return not context.evaluate(door.when)
    return False


@lru_cache(1024)
def _is_game_wide(condition: str) -> bool:
    with suppress(ExpressionError):
        calls = (node.func for node in ast.walk(Expression(condition).tree) if isinstance(node, ast.Call))
        return all(isinstance(each, ast.Name) and each.id in _GAME_WIDE for each in calls)
    return False


def _found_in(context: RunContext, scene: str, room: MapRoom) -> int:
    if scene == context.scene_id:
        return sum(entity is None or LOOTED.get(entity) for entity in map(context.world.find, room.finds))
    if not (room.finds and (stash := context.state.stashes.get(scene))):
        return 0
    opened = (name for name, row in stash["rows"].items() if row.get("notes", {}).get(LOOTED.key))
    return len({*stash["dead"], *opened}.intersection(room.finds))
