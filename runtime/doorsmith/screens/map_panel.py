"""The map's panel, and what is on it. Positions are in the game's tiles, from the map's origin."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

from doorsmith.core.input import DIRECTION_ACTIONS, Controls
from doorsmith.core.texts import named
from doorsmith.model.scene.map_room import MapRoom
from doorsmith.model.schema.base import DIRECTIONS, Point
from doorsmith.screens.item_panels import TabbedPanel
from doorsmith.screens.panel import PanelEntry

ZOOMS = (0.25, 0.5, 1.0, 2.0)
_WAYS = dict(zip(DIRECTION_ACTIONS, (DIRECTIONS[each] for each in ("north", "south", "west", "east")), strict=True))

MarkKind = Literal["door", "unexplored", "lock", "checkpoint", "last checkpoint", "shop"]


class Mark(NamedTuple):
    kind: MarkKind
    at: Point
    leads_to: tuple[str, Point] | None = None
    """For a door to a room that shows: that room, and where it comes out."""
    needs: str | None = None
    """For a lock: the item."""


class KnownRoom(NamedTuple):
    """A room that shows on the map."""

    id: str
    name: str
    room: MapRoom
    box: tuple[int, int, int, int]
    """x, y, width and height."""
    visited: bool

    @property
    def centre(self) -> Point:
        x, y, width, height = self.box
        return x + width / 2, y + height / 2

    def point(self, tiles: Point) -> Point:
        """A position in the scene, on the map."""
        return self.box[0] + tiles[0] * self.room.scale, self.box[1] + tiles[1] * self.room.scale


class MapPage(NamedTuple):
    rooms: Mapping[str, KnownRoom]
    marks: Mapping[str, Sequence[Mark]]
    """By room."""
    found: Mapping[str, int]
    """By room: how many of its items the player has found."""
    total_items: int
    here: str | None
    player: Point | None


class MapPanel(TabbedPanel):
    """Its entries are the rooms. The directions move from room to room, and Use zooms. It changes no state."""

    def __init__(self, heading: str, page: MapPage) -> None:
        super().__init__("map", heading)
        self.page = page
        self.rooms = list(page.rooms.values())
        self.entries = [
            PanelEntry(named(room.name, "scene"), partial(self.go_to, index)) for index, room in enumerate(self.rooms)
        ]
        self.selected = next((index for index, room in enumerate(self.rooms) if room.id == page.here), 0)
        self.centre: Point = self.rooms[self.selected].centre if self.rooms else (0, 0)
        """What the view is to show in its middle, as far as the map's edges let it."""
        self.zoom = ZOOMS.index(1)

    def update_page(self, dt: float, controls: Controls) -> None:
        if "use" in controls.pressed:
            self.zoom_to((self.zoom + 1) % len(ZOOMS))
        elif controls.clicked is not None:
            super().update_page(dt, Controls(clicked=controls.clicked))
        for action, way in _WAYS.items():
            if action in controls.pressed and self.rooms and (index := self._next_room(way)) is not None:
                self.go_to(index)

    def go_to(self, index: int) -> None:
        self.select(index)
        self.centre = self.rooms[index].centre

    def zoom_to(self, level: int) -> None:
        if 0 <= level < len(ZOOMS):
            self.zoom = level
            self.on_cue("move")

    def _next_room(self, way: tuple[int, int]) -> int | None:
        """The nearest that lies that way. One that is off to a side counts as further."""
        start = self.rooms[self.selected].centre
        distances = []
        for index, room in enumerate(self.rooms):
            x, y = room.centre[0] - start[0], room.centre[1] - start[1]
            ahead, aside = x * way[0] + y * way[1], abs(x * way[1] + y * way[0])
            if ahead > 0 and ahead * 3 >= aside:
                distances.append((ahead + 2 * aside, index))
        return min(distances)[1] if distances else None
