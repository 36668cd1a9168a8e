"""What the graph of moves needs to know of one scene: its regions, and what can be done from each."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from doorsmith.physics.box import Point
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.model.arrivals import Arrival
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.facts import Fact
from doorsmith_editor.solver.reachability.regions import Area

ArrivalPoints = dict[SolverEntity | None, dict[Point, None]]
"""Where the player may be set down, by `Arrival.in_flight_at`."""


class Route(NamedTuple):
    """Where a move in a side view begins and ends."""

    start: Point | None
    end: Point
    stops: bool
    """Whether a tour should go to its end, and not leave the way on to the bot."""


class Walk(NamedTuple):
    source: int
    target: int
    action: PlayerAction
    why: Assumption | None
    route: Route | None = None


class Crossing(NamedTuple):
    """Going through an edge door, and landing in a region beyond it."""

    target: int
    why: Assumption
    route: Route


class Division(ABC):
    def __init__(self, areas: list[Area]) -> None:
        self.areas = areas
        """Those whose place is known."""
        self.all_regions: list[int] = []
        self.sources: dict[PlayerAction, dict[int, Assumption | None]] = {}
        """The regions from which each action can be done."""
        self.walks: list[Walk] = []
        self.landings: dict[int, PlayerAction] = {}
        self.unproven: Assumption | None = None
        """Set if no step in the scene is proven."""
        self.harmless: set[str] = set()
        """The ids of the entities whose threats it rules out, or follows exactly."""

    def actions(self) -> list[PlayerAction]:
        return list(dict.fromkeys([*self.sources, *(each.action for each in self.walks), *self.landings.values()]))

    @abstractmethod
    def region_at(self, point: Point) -> int | None:
        """None if the player cannot stay there."""

    @abstractmethod
    def point_in(self, region: int) -> Point:
        """For a tour to go to."""

    def renew(self) -> bool:
        """Take in the steps that have been settled. Gives whether it has other walks or sources now."""
        return False

    def region_on_arrival(self, point: Point, in_flight_at: SolverEntity | None) -> int | None:
        """None if the player does not fit there."""
        return self.region_at(point)

    def entrance(self, arrival: Arrival) -> int | None:
        """A region from which its own walks set the player down, if it has one."""
        return None

    def may_be_taken(self, arrival: Arrival) -> bool:
        """Whether something that moves may stand where the player would be set down."""
        return True

    def region_seen(self, point: Point, position_of: Callable[[SolverEntity], Point]) -> int | None:
        """In a real run."""
        return self.region_at(point)

    def facts_seen(self, position_of: Callable[[SolverEntity], Point]) -> Mapping[Fact, Any]:
        """Those that it alone can read from a real run."""
        return {}

    def proven_route(self, source: int, target: int, abilities: frozenset[str]) -> Route | None:
        """Of a walk, if its proof tells a better one than it was listed with."""
        return None

    def doubt_on_arrival(self, region: int) -> Assumption | None:
        return None

    def stops_between(self, here: Point, source: int, there: Point, jumps_off: bool) -> list[Point]:
        """Points for a tour to pass, where the bot would be slow to find the way within a region."""
        return []

    def has_two_sides(self, action: PlayerAction) -> bool:
        """Whether the bot, left to itself, might do it from another region than a plan has."""
        return False

    def crossings(self, action: PlayerAction, source: int, there: "Division", entrance: int) -> list[Crossing]:
        """For an action that leads to a region of another scene in which the player is in the air."""
        return []
