"""The steps between a side-view scene's regions.

With a wall jump nearly every ledge may lead to every other. So a step is left out if shorter ones imply it, and the
steps are listed again when one of those turns out not to work.
"""

from collections.abc import Sequence
from functools import partial

from doorsmith.physics.platformer import PlatformerState
from doorsmith_editor.solver.actions import walking
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.reachability.regions import Area
from doorsmith_editor.solver.reachability.side_view.flights import Range
from doorsmith_editor.solver.reachability.side_view.footholds import Foothold
from doorsmith_editor.solver.reachability.side_view.level import Mark
from doorsmith_editor.solver.reachability.side_view.outlooks import Means, Option
from doorsmith_editor.solver.reachability.side_view.proofs import gap_between
from doorsmith_editor.solver.search.division import Route, Walk
from doorsmith_editor.solver.search.side_view.claims import Claim, Standing, named, standing_of
from doorsmith_editor.solver.search.side_view.layout import Layout
from doorsmith_editor.solver.search.side_view.links import Links


class Walks:
    def __init__(self, layout: Layout) -> None:
        self.walks: list[Walk] = []
        self.links: dict[Standing, Links] = {}
        """Each has the steps of at least that standing."""
        self._layout = layout
        self._map = layout.map
        self._pause = layout.pause
        self._plain_walks: dict[frozenset[Mark], PlayerAction] = {}
        self._exits = {
            mark for mark, area in layout.areas.items() if mark.kind == "avoided" and _always_opens(area.entity)
        }

    def list_again(self) -> None:
        self.links = {each: Links(self._map) for each in Standing if each}
        self.walks = []
        region_of = self._map.region_of
        hops = ((one, other) for one, others in self._map.hops.items() for other in others)
        for (source, target), (one, other) in {(region_of[a], region_of[b]): (a, b) for a, b in hops}.items():
            if source != target:
                start = one.spot_near(other.middle)
                self._add_walk(source, target, Means(), None, Route(start, other.spot_near(start), False))
        for kit in self._map.level.kits:
            for sources in (self._map.regions, self._layout.entrances):
                options = [(source, each) for source in sources for each in self._layout.outlooks[source].options(kit)]
                for rank in sorted({_rank(option) for _, option in options}):
                    self._add_walks([pair for pair in options if _rank(pair[1]) == rank])

    def _add_walks(self, options: Sequence[tuple[int, Option]]) -> None:
        """The shortest first, since they imply most of the longer ones."""
        found = [
            (self._claim_of_walk(source, ledge), ledge, option)
            for source, option in options
            for ledge in self._new_ledges(source, option)
        ]
        for claim, ledge, option in sorted(found, key=lambda each: each[0].distance):
            source, target, means = claim.source, self._map.region_of[ledge], option.means
            outlook = self._layout.outlooks[source]
            is_easy = not option.is_lucky and ledge.is_firm and outlook.direct(option, self._pause).meets(ledge)
            least = Standing.POSSIBLE if _is_avoided(ledge) else self._enough(claim, option, is_easy)
            if target in self.links[least].reached(source, means):
                continue
            route = Route(claim.start, ledge.spot_near(claim.start), ledge.suits_tours and source in self._map.regions)
            if option.is_lucky or _is_avoided(ledge):
                luck = outlook.luck_in(option, self._pause) if option.is_lucky else "pass by what is there"
                self._add_walk(source, target, means, self._layout.claims.with_luck(claim, luck), route)
            elif self._is_falling(source, means):  # no proven step leads here, and the player has to land somewhere
                self._add_walk(source, target, means, None, route)
            else:
                for more, why in self._layout.claims.ways(claim, means, is_easy):
                    self._add_walk(source, target, more, why, route)

    def _enough(self, claim: Claim, option: Option, is_easy: bool) -> Standing:
        """The standing that other steps must have to take the place of this one."""
        if option.is_lucky or claim.prove is None:
            return Standing.POSSIBLE
        return Standing.PROVEN if is_easy and self._layout.claims.may_try(claim) else Standing.UNTRIED

    def _new_ledges(self, source: int, option: Option) -> list[Foothold]:
        """The nearest in each region within range that other steps do not lead to."""
        outlook = self._layout.outlooks[source]
        region_of = self._map.region_of
        known = self.links[Standing.POSSIBLE if option.is_lucky else Standing.UNTRIED].reached(source, option.means)
        listed = {x.target for x in self.walks if x.source == source and self._covers(x, option)}
        possible = self.links[Standing.POSSIBLE].reached(source, option.means)

        # Nobody stands in an open door but one who has just come in by it.
        exits = self._exits - self._map.marks_of(source) if source in self._map.regions else set()

        def unknown(found: Range) -> list[Foothold]:
            fresh = (each for each in found.footholds if region_of[each] not in listed and exits.isdisjoint(each.marks))
            return [each for each in fresh if region_of[each] not in (possible if _is_avoided(each) else known)]

        if not unknown(outlook.widest(option.means, self._pause)):
            return []
        ledges = unknown(outlook.range(option, self._pause))
        if len(ledges) > 1:
            ledges.sort(key=lambda each: -self._claim_of_walk(source, each).distance)
        return list({region_of[each]: each for each in ledges}.values())

    def _covers(self, walk: Walk, option: Option) -> bool:
        """Whether it makes another to the same place needless."""
        means = self._layout.guards.means_of.get(walk.action, Means())
        least = Standing.POSSIBLE if option.is_lucky or walk.source in self._layout.entrances else Standing.UNTRIED
        return standing_of(walk.why) >= least and means.is_within(option.means)

    def _add_walk(self, source: int, target: int, means: Means, why: Assumption | None, route: Route) -> None:
        action = self._layout.guards.around(self._walk(source, target), means, self._map.marks_of(target))
        self.walks.append(Walk(source, target, action, why, route))
        standing = standing_of(why)
        for least, links in self.links.items():
            if standing >= least:
                links.add(source, target, means)

    def _claim_of_walk(self, source: int, ledge: Foothold) -> Claim:
        target = self._map.region_of[ledge]
        key = source, target
        goal = f"get to {named(ledge.middle)}"
        if entrance := self._layout.entrances.get(source):
            start = entrance.points[0]
            prove = partial(self._map.prove_landing, PlatformerState(self._map.level.body.at(start)), target)
            distance = min(abs(x - start[0]) + abs(y - start[1]) / 4 for x, y in ledge.spots)
            return Claim(key, source, goal, start, distance, None, None if entrance.in_flight_at else prove)
        nearest = min(self._map.regions[source], key=lambda each: gap_between(each, ledge))
        prove = partial(self._map.prove_walk, source, target)
        refute = partial(self._map.rules_out_walk, source, target, pause=self._pause)
        start = nearest.spot_near(ledge.middle)
        return Claim(key, source, goal, start, gap_between(nearest, ledge), None, prove, refute)

    def _is_falling(self, region: int, means: Means) -> bool:
        if entrance := self._layout.entrances.get(region):
            return entrance.in_flight_at is not None and not means.kit
        bearing = {mark._replace(kind="gate") for mark in self._map.marks_of(region) if mark.kind == "support"}
        return bool(bearing) and bearing <= means.gates and not means.kit

    def _walk(self, source: int, target: int) -> PlayerAction:
        own = self._map.marks_of(source) if source in self._map.regions else self._layout.marks_on_arrival(source)
        entered = frozenset(mark for mark in self._map.marks_of(target).difference(own) if mark.kind != "avoided")
        if entered not in self._plain_walks:
            areas = list(map(self._area_for, sorted(entered)))
            self._plain_walks[entered] = walking.walk(self._layout.scene, areas, (), was_in_harm=False)
        return self._plain_walks[entered]

    def _area_for(self, mark: Mark) -> Area:
        if mark.kind == "support":
            return self._layout.areas[mark._replace(kind="gate")]._replace(kind="support")
        return self._layout.areas[mark]


def _always_opens(entity: SolverEntity) -> bool:
    door = entity.parts.door
    return bool(door and door.to and door.edge and not (door.needs or door.when)) and entity.constant and entity.active


def _is_avoided(ledge: Foothold) -> bool:
    return any(mark.kind == "avoided" for mark in ledge.marks)


def _rank(option: Option) -> tuple[int, bool]:
    return len(option.means.gates), option.is_lucky
