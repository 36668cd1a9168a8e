"""Placing rooms on the map: where the world view has them, or else beside the door that leads to them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from doorsmith.model.scene.map_room import MapDoor, MapRoom
from doorsmith.model.schema.base import DIRECTIONS, Point

Corner = tuple[int, int]
_Way = tuple[int, int]
_GAP = 4
"""Between rooms that are placed here, in tiles."""
_EDGE_SHARE = 0.14
"""A door that is within this share of its room's size from a side leads out by that side."""
_OTHER_SIDE_COST = 1.2
_SLIDES = sorted(range(-6, 7), key=abs)
"""Along a side, in quarters of the room that is being placed."""


class _Link(NamedTuple):
    """From a room that is placed to one that is not. The points are each in its own room, in the game's tiles."""

    source: str
    target: str
    start: Point
    end: Point
    way: _Way
    is_at_an_edge: bool


def placed_rooms(rooms: Mapping[str, MapRoom]) -> dict[str, MapRoom]:
    """Each with its corner, and none that is placed here overlapping another. The result depends only on the rooms."""
    if all(room.corner for room in rooms.values()):
        return dict(rooms)
    corners = _Placer(rooms).place_all()
    return {name: room.model_copy(update={"corner": corners[name]}) for name, room in rooms.items()}


def door_back(source: str, door: MapDoor, target: MapRoom) -> MapDoor | None:
    """The door of `target` at which `door` comes out, or else its first that leads back."""
    back = [each for each in target.doors if each.to == source]
    paired = (each for each in back if each.id == door.at or each.at == door.id)
    return next(paired, back[0] if back else None)


class _Placer:
    def __init__(self, rooms: Mapping[str, MapRoom]) -> None:
        self._rooms = rooms
        self._extents = {name: room.extent for name, room in rooms.items()}
        self._corners: dict[str, Corner] = {}
        sides = sorted(map(max, self._extents.values()))
        self._bucket_size = max(2 * sides[len(sides) // 2], sides[-1] // 16, 1)
        self._buckets: dict[tuple[int, int], list[tuple[int, int, int, int]]] = defaultdict(list)
        self._waiting: list[tuple[bool, int, _Link]] = []
        self._order = count()
        self._links: dict[str, list[_Link]] = defaultdict(list)
        for name, room in rooms.items():
            for door in room.doors:
                if door.to in rooms and door.to != name:
                    link = self._link(name, door)
                    self._links[name].append(link)
                    self._links[door.to].append(_reversed(link))

    def place_all(self) -> dict[str, Corner]:
        for name, room in self._rooms.items():
            if room.corner is not None:
                self._put(name, room.corner)
        self._follow_links()
        last = next(reversed(self._corners), None)
        for name in self._rooms:
            if name not in self._corners:  # no door joins it to those placed so far
                beside = last and _Link(last, name, (0, 0), (0, 0), (1, 0), False)
                self._put(name, self._nearest_free(beside) if beside else (0, 0))
                self._follow_links()
                last = name
        return self._corners

    def _follow_links(self) -> None:
        """Doors at edges come first, so that the inside of a house never takes the place of the next field."""
        while self._waiting:
            link = heappop(self._waiting)[2]
            if link.target not in self._corners:
                self._put(link.target, self._nearest_free(link))

    def _put(self, name: str, corner: Corner) -> None:
        self._corners[name] = x, y = corner
        width, height = self._extents[name]
        box = (x - _GAP, y - _GAP, x + width + _GAP, y + height + _GAP)
        for key in self._bucket_keys(*box):
            self._buckets[key].append(box)
        for link in self._links[name]:
            heappush(self._waiting, (not link.is_at_an_edge, next(self._order), link))

    def _bucket_keys(self, left: int, top: int, right: int, bottom: int) -> list[tuple[int, int]]:
        size = self._bucket_size
        return [(x, y) for x in range(left // size, right // size + 1) for y in range(top // size, bottom // size + 1)]

    def _is_free(self, left: int, top: int, width: int, height: int) -> bool:
        right, bottom = left + width, top + height
        return not any(
            box[0] < right and left < box[2] and box[1] < bottom and top < box[3]
            for key in self._bucket_keys(left, top, right, bottom)
            for box in self._buckets.get(key, ())
        )

    def _nearest_free(self, link: _Link) -> Corner:
        size = self._extents[link.target]
        if self._is_free(*(best := next(self._spots(link, link.way, 0))), *size):
            return best
        x, y = self._corners[link.source]
        aligned = x + link.start[0] - link.end[0], y + link.start[1] - link.end[1]
        distance = 0
        while True:
            spots = [
                (
                    abs(at[0] - aligned[0])
                    + abs(at[1] - aligned[1])
                    + (way != link.way) * _OTHER_SIDE_COST * sum(size),
                    at,
                )
                for way in DIRECTIONS.values()
                for at in self._spots(link, way, distance)
            ]
            if free := next((at for _, at in sorted(spots) if self._is_free(*at, *size)), None):
                return free
            distance += max(min(size) // 2, distance // 2, 1)

    def _spots(self, link: _Link, way: _Way, distance: int) -> Iterator[Corner]:
        """On one side of the link's source, with the doors in line at first."""
        (x, y), source, size = self._corners[link.source], self._extents[link.source], self._extents[link.target]
        axis = int(way[0] == 0)
        out = (x, y)[axis] + (source[axis] + _GAP + distance if way[axis] > 0 else -size[axis] - _GAP - distance)
        in_line = (x, y)[1 - axis] + link.start[1 - axis] - link.end[1 - axis]
        for slide in _SLIDES:
            along = round(in_line + slide * (size[1 - axis] + _GAP + distance) / 4)
            yield (along, out) if axis else (out, along)

    def _link(self, name: str, door: MapDoor) -> _Link:
        room, other = self._rooms[name], self._rooms[door.to]
        back = door_back(name, door, other)
        end = back.pos if back else (other.size[0] / 2, other.size[1] / 2)
        way = _edge_way(room, door.pos)
        way_back = back and _edge_way(other, back.pos)
        is_at_an_edge = bool(way and way_back)
        if way_back and not way:
            way = -way_back[0], -way_back[1]
        elif not way and room.graph_node and other.graph_node:
            way = _main_way(other.graph_node[0] - room.graph_node[0], other.graph_node[1] - room.graph_node[1])
        way = way or _main_way(door.pos[0] / room.size[0] - 0.5, door.pos[1] / room.size[1] - 0.5)
        start = door.pos[0] * room.scale, door.pos[1] * room.scale
        return _Link(name, door.to, start, (end[0] * other.scale, end[1] * other.scale), way, is_at_an_edge)


def _reversed(link: _Link) -> _Link:
    return _Link(link.target, link.source, link.end, link.start, (-link.way[0], -link.way[1]), link.is_at_an_edge)


def _edge_way(room: MapRoom, point: Point) -> _Way | None:
    x, y = point[0] / room.size[0] - 0.5, point[1] / room.size[1] - 0.5
    return _main_way(x, y) if max(abs(x), abs(y)) >= 0.5 - _EDGE_SHARE else None


def _main_way(x: float, y: float) -> _Way:
    return (1 if x >= 0 else -1, 0) if abs(x) >= abs(y) else (0, 1 if y > 0 else -1)
