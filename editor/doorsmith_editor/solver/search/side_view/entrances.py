"""Where the player comes into a side-view scene, and going through an edge door into one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from doorsmith.mechanics.doors import edges
from doorsmith.physics.box import Point
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.platformer import PlatformerState
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.reachability.side_view.flights import Range
from doorsmith_editor.solver.reachability.side_view.footholds import Foothold
from doorsmith_editor.solver.reachability.side_view.level import Level, Mark
from doorsmith_editor.solver.search.division import ArrivalPoints

_ROOM_TO_STOP = 2.5
"""In tiles. A bot that walks back to a spot right beside a door may slide into that."""


class Entrance(NamedTuple):
    """A region of its own, in the air."""

    points: tuple[Point, ...]
    in_flight_at: SolverEntity | None
    """As in `Arrival`. With none, the player is at rest."""

    @property
    def edge(self) -> str | None:
        return self.in_flight_at.edge if self.in_flight_at else None


def list_entrances(level: Level, arrivals: ArrivalPoints) -> Iterator[Entrance]:
    for thing, points in arrivals.items():
        fitting = tuple(point for point in points if level.lattice.around(point))
        if thing is None:
            yield from (Entrance((point,), None) for point in fitting)
            continue
        # One who is inside a gate can leave on either side, which the others must not gain by.
        by_gates: dict[tuple[Mark, ...], list[Point]] = defaultdict(list)
        for point in fitting:
            inside = () if thing.edge else tuple(x for x in level.gates if x.box.overlaps(level.body.at(point)))
            by_gates[inside].append(point)
        yield from (Entrance(tuple(each), thing) for each in by_gates.values())


def nearest_landings(entrance: Entrance, found: Range) -> list[tuple[Foothold, Point]]:
    """The plain ledges within range, each with a spot to land on. The nearest come first."""
    x, y = entrance.points[0]

    def distance(spot: Point) -> float:
        return abs(spot[0] - x) + abs(spot[1] - y) / 4

    ledges = [each for each in found.footholds if each.is_plain and each.platform is None]
    ledges.sort(key=lambda each: min(map(distance, each.safe_spots)))
    inwards = {"west": 1, "east": -1}.get(entrance.edge or "", 0)
    return [(each, each.spot_near((x + inwards * _ROOM_TO_STOP, y))) for each in ledges]


def coming_in(
    level: Level, door: SolverEntity, left_by: SolverEntity, player: PlatformerState
) -> PlatformerState | None:
    """The player who left another scene in this state. None if anything that comes and goes could change it."""
    assert door.edge and left_by.edge
    ground = CollisionMap(level.map.blocked, level.spec.solids, geometry=level.map.geometry)
    share = edges.share_along(player.box, left_by.box, left_by.edge)
    me = level.body.at(edges.entry_point(ground, level.body, door.box, door.edge, share, on_grid=False))
    if any(me.overlaps(mark.box) for mark in level.spec.marks if mark.entity != door.id):
        return None
    vy = player.vy if player.climbing else edges.entry_speed(player.vy, door.edge, level.walker.gravity)
    return PlatformerState(me, player.vx, vy, climbing=player.climbing, facing=player.facing)
