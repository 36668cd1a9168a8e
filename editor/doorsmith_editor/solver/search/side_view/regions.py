"""A side-view scene divided into regions, with the steps that are possible between them.

With a wall jump nearly every ledge may lead to every other. So a step is left out if shorter ones imply it, and the
steps are listed again when one of those turns out not to work.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from doorsmith.mechanics.doors.edges import LEAST_RISE
from doorsmith.physics.box import Point
from doorsmith.physics.platformer import PlatformerState
from doorsmith_editor.solver.actions import walking
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption, Chance, Step
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.lattice import Reach
from doorsmith_editor.solver.reachability.regions import Area
from doorsmith_editor.solver.reachability.side_view.flights import Range
from doorsmith_editor.solver.reachability.side_view.footholds import Foothold
from doorsmith_editor.solver.reachability.side_view.level import Mark
from doorsmith_editor.solver.reachability.side_view.outlooks import Means, Option, Outlook
from doorsmith_editor.solver.reachability.side_view.proofs import gap_between
from doorsmith_editor.solver.reachability.side_view.scene_map import SceneMap, Thing
from doorsmith_editor.solver.reachability.side_view.spec import rise_on_arrival
from doorsmith_editor.solver.reachability.side_view.trials import Effort, Trial
from doorsmith_editor.solver.search.division import ArrivalPoints, Crossing, Division, Route, Walk
from doorsmith_editor.solver.search.side_view.claims import Claim, Claims, Standing, named, standing_of
from doorsmith_editor.solver.search.side_view.entrances import coming_in, list_entrances, nearest_landings
from doorsmith_editor.solver.search.side_view.guards import Guards
from doorsmith_editor.solver.search.side_view.links import Links

_OVERLAP = Reach(-0.001, sideways=0)
_MOST_LANDINGS = 3
_Sources = list[tuple[int, Means, Standing]]


class SideViewRegions(Division):
    def __init__(
        self,
        world: SolverWorld,
        scene: SolverScene,
        scene_map: SceneMap,
        areas: Mapping[Mark, Area],
        actions: Sequence[PlayerAction],
        idle: Collection[PlayerAction],
        arrivals: ArrivalPoints,
        budget: Budget,
    ) -> None:
        """The `idle` actions change nothing that matters, so it only notes from where they might be done."""
        super().__init__(list(areas.values()))
        self.map = scene_map
        self._world = world
        self._scene = scene
        self._area_of = areas
        self._actions = actions
        self._idle = idle
        self._pause = budget.check
        self._guards = Guards(scene_map.level, areas)
        self._claims = Claims(scene, scene_map.level.kits, self._pause)
        self._plain_walks: dict[frozenset[Mark], PlayerAction] = {}
        self._crossings: dict[object, list[Crossing]] = {}
        self.entrances = dict(enumerate(list_entrances(scene_map.level, arrivals), len(scene_map.regions) + 1))
        self.all_regions = [*scene_map.regions, *self.entrances]
        self.outlooks = {region: self._outlook_from(region) for region in self.all_regions}
        if spot := scene_map.dead_end(self._pause):
            self.unproven = scene.assume(f"the player may be unable to get away from {named(spot)}")
        for region, entrance in self.entrances.items():
            covering = [areas[mark] for mark in self._marks_on_arrival(region) if mark.kind == "touch"]
            if covering and (entrance.edge or not entrance.in_flight_at):
                self.landings[region] = walking.landing(scene, covering, ())
        self._list_steps()

    def renew(self) -> bool:
        if has_changed := self._claims.number_failed != self._number_failed:
            self._list_steps()
        return has_changed

    def region_at(self, point: Point) -> int | None:
        """None unless the player stands on a ledge there."""
        foothold = self.map.footholds.at(point)
        return self.map.region_of[foothold] if foothold else None

    def region_on_arrival(self, point: Point, in_flight_at: SolverEntity | None) -> int | None:
        alike = (pair for pair in self.entrances.items() if pair[1].in_flight_at is in_flight_at)
        return next((region for region, entrance in alike if point in entrance.points), None)

    def point_in(self, region: int) -> Point:
        if region in self.entrances:
            return self.entrances[region].points[0]
        return max(self.map.regions[region], key=lambda each: len(each.spots)).middle

    def stops_between(self, here: Point, source: int, there: Point) -> list[Point]:
        return self.map.stops_between(here, source, there) if source in self.map.regions else []

    def doubt_on_arrival(self, region: int) -> Assumption | None:
        if (entrance := self.entrances.get(region)) is None or (thing := entrance.in_flight_at) is None:
            return None
        return self._scene.assume(f"the player may be in the air at {thing.title}, and has to land", thing)

    def crossings(self, action: PlayerAction, source: int, there: Division, entrance: int) -> list[Crossing]:
        if not isinstance(there, SideViewRegions) or entrance not in there.entrances:
            return []
        if (key := (action, source, there, entrance)) not in self._crossings:
            self._crossings[key] = list(self._cross(action, source, there, entrance))
        return self._crossings[key]

    def _cross(self, action: PlayerAction, source: int, there: "SideViewRegions", region: int) -> Iterator[Crossing]:
        door = action.entity
        entrance = there.entrances[region]
        other = entrance.in_flight_at
        if not (door and door.edge and other and other.edge and action.kind == "touch") or door.is_mobile:
            return
        if (why := self.sources[action][source]) and not why.step:
            return
        thing = Thing(door.id, door.box, _OVERLAP)
        means = self._guards.means_of.get(action, Means())

        def prove(target: int, least: int, is_thorough: bool) -> bool:
            effort = Effort(self._pause, least + is_thorough)

            def lands(trial: Trial) -> bool:
                player = coming_in(there.map.level, other, door, trial.player)
                return (
                    player is not None and there.map.prove_landing(player, target, Means(means.kit), effort) is not None
                )

            beyond = there.map.token, other.box, target, means.kit
            return self.map.prove_exit(source, thing, means, effort, beyond, lands) is not None

        settled: set[int] = set()
        count = 0
        within_range = there.outlooks[region].range(Option(Means(), False), self._pause)
        for ledge, spot in nearest_landings(entrance, within_range):
            if (target := there.map.region_of[ledge]) in settled or (count := count + 1) > _MOST_LANDINGS:
                continue
            step = Step(partial(prove, target, 1), cost=count - len(means.kit))
            is_easy = standing_of(why) is Standing.PROVEN and count == 1
            step.is_proven = (is_easy and prove(target, 0, False)) or None
            settled |= there.links[Standing.PROVEN].reached(target, Means()) if step.is_proven else {target}
            text = f"the player may get through {door.title}, and land near {named(spot)}"
            yield Crossing(target, self._scene.assume(text, door)._replace(step=step), Route(None, spot, True))

    def _outlook_from(self, region: int) -> Outlook:
        if region not in self.entrances:
            return self.map.outlook_from(region, self._pause)
        entrance = self.entrances[region]
        rise = max(self.map.level.walker.jump, LEAST_RISE) if entrance.edge == "south" else 0
        most = rise_on_arrival(self._world, self._scene) if entrance.in_flight_at else 0
        return self.map.outlook_on_arrival(entrance.points, rise, most, self._pause)

    def _list_steps(self) -> None:
        self._number_failed = self._claims.number_failed
        self.links = {each: Links(self.map) for each in Standing if each}
        """Each has the steps of at least that standing."""
        self.walks = []
        self.sources = {}
        region_of = self.map.region_of
        hops = ((one, other) for one, others in self.map.hops.items() for other in others)
        for (source, target), (one, other) in {(region_of[a], region_of[b]): (a, b) for a, b in hops}.items():
            if source != target:
                start = one.spot_near(other.middle)
                self._add_walk(source, target, Means(), None, Route(start, other.spot_near(start), False))
        for kit in self.map.level.kits:
            for sources in (self.map.regions, self.entrances):
                options = [(source, each) for source in sources for each in self.outlooks[source].options(kit)]
                for rank in sorted({_rank(option) for _, option in options}):
                    self._add_walks([pair for pair in options if _rank(pair[1]) == rank])
        for action in self._actions:
            self._add_sources(action)

    def _add_walks(self, options: Sequence[tuple[int, Option]]) -> None:
        """The shortest first, since they imply most of the longer ones."""
        found = [
            (self._claim_of_walk(source, ledge), ledge, option)
            for source, option in options
            for ledge in self._new_ledges(source, option)
        ]
        for claim, ledge, option in sorted(found, key=lambda each: each[0].distance):
            source, target, means = claim.source, self.map.region_of[ledge], option.means
            outlook = self.outlooks[source]
            is_easy = not option.is_lucky and _is_easy(outlook, outlook.range(option, self._pause), ledge)
            least = Standing.POSSIBLE if _is_avoided(ledge) else self._enough(claim, option, is_easy)
            if target in self.links[least].reached(source, means):
                continue
            route = Route(claim.start, ledge.spot_near(claim.start), ledge.suits_tours and source in self.map.regions)
            if option.is_lucky or _is_avoided(ledge):
                luck = outlook.luck_in(option, self._pause) if option.is_lucky else "pass by what is there"
                self._add_walk(source, target, means, self._claims.with_luck(claim, luck), route)
            elif self._is_falling(source, means):  # no proven step leads here, and the player has to land somewhere
                self._add_walk(source, target, means, None, route)
            else:
                for more, why in self._claims.ways(claim, means, is_easy):
                    self._add_walk(source, target, more, why, route)

    def _enough(self, claim: Claim, option: Option, is_easy: bool) -> Standing:
        """The standing that other steps must have to take the place of this one."""
        if option.is_lucky or claim.prove is None:
            return Standing.POSSIBLE
        return Standing.PROVEN if is_easy and self._claims.may_try(claim) else Standing.UNTRIED

    def _new_ledges(self, source: int, option: Option) -> list[Foothold]:
        """The nearest in each region within range that other steps do not lead to."""
        outlook = self.outlooks[source]
        region_of = self.map.region_of
        known = self.links[Standing.POSSIBLE if option.is_lucky else Standing.UNTRIED].reached(source, option.means)
        listed = {x.target for x in self.walks if x.source == source and self._covers(x, option)}
        possible = self.links[Standing.POSSIBLE].reached(source, option.means)

        def unknown(found: Range) -> list[Foothold]:
            fresh = (each for each in found.footholds if region_of[each] not in listed)
            return [each for each in fresh if region_of[each] not in (possible if _is_avoided(each) else known)]

        if not unknown(outlook.widest(option.means, self._pause)):
            return []
        ledges = unknown(outlook.range(option, self._pause))
        if len(ledges) > 1:
            ledges.sort(key=lambda each: -self._claim_of_walk(source, each).distance)
        return list({region_of[each]: each for each in ledges}.values())

    def _covers(self, walk: Walk, option: Option) -> bool:
        """Whether it makes another to the same place needless."""
        means = self._guards.means_of.get(walk.action, Means())
        least = Standing.POSSIBLE if option.is_lucky or walk.source in self.entrances else Standing.UNTRIED
        return standing_of(walk.why) >= least and means.is_within(option.means)

    def _add_walk(self, source: int, target: int, means: Means, why: Assumption | None, route: Route) -> None:
        action = self._guards.around(self._walk(source, target), means, self.map.marks_of(target))
        self.walks.append(Walk(source, target, action, why, route))
        standing = standing_of(why)
        for least, links in self.links.items():
            if standing >= least:
                links.add(source, target, means)

    def _claim_of_walk(self, source: int, ledge: Foothold) -> Claim:
        target = self.map.region_of[ledge]
        key = source, target
        goal = f"get to {named(ledge.middle)}"
        if entrance := self.entrances.get(source):
            start = entrance.points[0]
            prove = partial(self.map.prove_landing, PlatformerState(self._world.body.at(start)), target)
            distance = min(abs(x - start[0]) + abs(y - start[1]) / 4 for x, y in ledge.spots)
            return Claim(key, source, goal, start, distance, None, None if entrance.in_flight_at else prove)
        nearest = min(self.map.regions[source], key=lambda each: gap_between(each, ledge))
        prove = partial(self.map.prove_walk, source, target)
        refute = partial(self.map.rules_out_walk, source, target, pause=self._pause)
        start = nearest.spot_near(ledge.middle)
        return Claim(key, source, goal, start, gap_between(nearest, ledge), None, prove, refute)

    def _is_falling(self, region: int, means: Means) -> bool:
        if entrance := self.entrances.get(region):
            return entrance.in_flight_at is not None and not means.kit
        bearing = {mark._replace(kind="gate") for mark in self.map.marks_of(region) if mark.kind == "support"}
        return bool(bearing) and bearing <= means.gates and not means.kit

    def _walk(self, source: int, target: int) -> PlayerAction:
        own = self.map.marks_of(source) if source in self.map.regions else self._marks_on_arrival(source)
        entered = frozenset(mark for mark in self.map.marks_of(target).difference(own) if mark.kind != "avoided")
        if entered not in self._plain_walks:
            areas = list(map(self._area_for, sorted(entered)))
            self._plain_walks[entered] = walking.walk(self._scene, areas, (), was_in_harm=False)
        return self._plain_walks[entered]

    def _area_for(self, mark: Mark) -> Area:
        if mark.kind == "support":
            return self._area_of[mark._replace(kind="gate")]._replace(kind="support")
        return self._area_of[mark]

    def _marks_on_arrival(self, region: int) -> list[Mark]:
        bodies = [self._world.body.at(point) for point in self.entrances[region].points]
        return [mark for mark in self._area_of if all(map(mark.box.overlaps, bodies))]

    def _add_sources(self, action: PlayerAction) -> None:
        entity = action.entity
        if action.point:
            x, y = action.point
            drop = self.map.level.map.sweep(self._world.body.at((x, y)), self.map.level.map.height, 1, True)
            self.sources[action] = dict.fromkeys(filter(None, [self.region_at((x, y + drop))]))
        elif entity is None or action.reach is None:
            self.sources[action] = {region: self._doubt_of_standing(region) for region in self.all_regions}
        else:
            self._add_ways_to_reach(action, entity, action.reach)

    def _add_ways_to_reach(self, action: PlayerAction, entity: SolverEntity, reach: Reach) -> None:
        thing = Thing(entity.id, entity.box, reach, action.kind == "touch" and not (entity.parts.pickup or entity.edge))
        far = self.map.flights.target(entity.box, action.far_reach[0] if action.far_reach else reach)
        can_return = self._can_fall and not entity.parts.door
        ranges = {region: outlook.everywhere(self._pause, can_return) for region, outlook in self.outlooks.items()}
        able = [region for region, found in ranges.items() if found.comes_near(far)]
        near = [region for region in able if action in self._idle or self._stands_near(region, thing)]
        self.sources[action] = {region: self._doubt_of_standing(region) for region in near}
        known: _Sources = [(region, Means(), standing_of(why)) for region, why in self.sources[action].items()]
        claims = [self._claim_of_reach(region, thing, entity) for region in able if region not in near]
        for claim in sorted(claims, key=lambda each: (each.source in self.entrances, each.distance)):
            for option in (x for kit in self.map.level.kits for x in self.outlooks[claim.source].options(kit)):
                for means, why in self._ways_to_reach(action, thing, claim, option, known):
                    needed = (
                        means if means.any_gate else means._replace(gates=means.gates | self._gates_at(claim.source))
                    )
                    sources = self.sources.setdefault(self._guards.around(action, needed), {})
                    if standing_of(sources.setdefault(claim.source, why)) is Standing.REFUTED:
                        sources[claim.source] = why
                    known.append((claim.source, means, standing_of(why)))

    def _ways_to_reach(
        self, action: PlayerAction, thing: Thing, claim: Claim, option: Option, known: _Sources
    ) -> Iterator[tuple[Means, Assumption]]:
        assert claim.entity is not None
        outlook = self.outlooks[claim.source]
        means = option.means
        leaves = _only_leads_away(claim.entity, self._scene)
        can_return = self._can_fall and not claim.entity.parts.door
        is_implied = partial(self._can_go_and_act, claim.source, means, known, leaves)
        is_likely = not option.is_lucky and claim.source in self.map.regions  # tours land before they do anything
        if is_implied(Standing.UNTRIED if is_likely and claim.prove else Standing.POSSIBLE):
            return
        found = outlook.range(option, self._pause)
        target = self.map.flights.target(thing.box, thing.reach)
        far = self.map.flights.target(thing.box, action.far_reach[0]) if action.far_reach else target
        if found.comes_near(target) and is_likely:
            yield from self._claims.ways(claim, means, _direct_part(outlook, found).comes_near(target))
        elif is_implied(Standing.POSSIBLE) or (outlook.has_luck and not option.is_lucky):
            pass
        elif found.comes_near(far):
            luck = outlook.luck_in(option, self._pause) if option.is_lucky else "act from afar, or as they arrive"
            yield means, self._claims.with_luck(claim, luck)
        elif can_return and outlook.range(option, self._pause, True).comes_near(far):
            yield means, self._claims.with_luck(claim, "go there, and be put back by a fall")

    def _gates_at(self, region: int) -> set[Mark]:
        """One who jumps out of a gate cannot come back into it once it has shut."""
        return (
            {mark for mark in self.map.marks_of(region) if mark.kind == "gate"} if region in self.map.regions else set()
        )

    @property
    def _can_fall(self) -> bool:
        """A fall puts the player back where they last stood safely, wherever they have been since."""
        return bool(self.map.level.geometry.open_bottom or self.map.level.geometry.has_pits)

    def _can_go_and_act(self, source: int, means: Means, known: _Sources, leaves: bool, least: Standing) -> bool:
        """In a region from which the action is known, and then, unless it `leaves`, come back with no means."""
        links = self.links[least]

        def is_on_the_way(region: int) -> bool:
            is_reached = region in self.map.regions and region in links.reached(source, means)
            return is_reached and links.can_pass(region) and (leaves or source in links.reached(region, Means()))

        return any(
            standing >= least and needed.is_within(means) and (region == source or is_on_the_way(region))
            for region, needed, standing in known
        )

    def _stands_near(self, region: int, thing: Thing) -> bool:
        body = self._world.body
        left, right = (thing.box.x + side * (thing.box.half_width + body.half_width + 2) for side in (-1, 1))
        return any(
            thing.reach.covers(body.at(spot), thing.box)
            for ledge in self.map.regions.get(region, ())
            if ledge.platform is None and not (thing.anew and any(each.entity == thing.entity for each in ledge.marks))
            for spot in ledge.spots
            if left < spot[0] < right
        )

    def _doubt_of_standing(self, region: int) -> Assumption | None:
        first = self.map.regions[region][0] if region in self.map.regions else None
        if first and first.is_firm and not any(mark.kind == "support" for mark in first.marks):
            return None
        text = f"the player may be able to stay at {named(self.point_in(region))}"
        return self._scene.assume(text, None, Chance.LIKELY if first else Chance.UNLIKELY)

    def _claim_of_reach(self, region: int, thing: Thing, entity: SolverEntity) -> Claim:
        claim = Claim((region, thing), region, f"get at {entity.title}", self.point_in(region), math.inf, entity)
        if self._doubt_of_standing(region):
            return claim
        centre = thing.box[:2]
        start = min((spot for each in self.map.regions[region] for spot in each.spots), key=partial(math.dist, centre))
        is_door = entity.parts.door is not None
        return claim._replace(
            start=start,
            distance=math.dist(start, centre),
            prove=partial(self.map.prove_exit if is_door else self.map.prove_reach, region, thing),
            refute=partial(self.map.rules_out_reach, region, thing, pause=self._pause),
            leaves=is_door,
        )


def marks_of(areas: Sequence[Area], lasting: Sequence[Area]) -> dict[Mark, Area]:
    """Doors, and areas that matter for as long as the player is in them, are left to their own actions."""
    marks = {}
    for area in areas:
        is_avoided = area in lasting or (area.kind == "touch" and area.entity.parts.door)
        kind = "gate" if area.kind == "solid" else "avoided" if is_avoided or area.kind == "plate" else area.kind
        marks[Mark(kind, area.entity.id, area.box)] = area
    return marks


def _is_avoided(ledge: Foothold) -> bool:
    return any(mark.kind == "avoided" for mark in ledge.marks)


def _rank(option: Option) -> tuple[int, bool]:
    return len(option.means.gates), option.is_lucky


def _direct_part(outlook: Outlook, found: Range) -> Range:
    """That which takes no ladder, wall or the like."""
    return found._replace(flights=found.flights[: len(outlook.takeoffs)])


def _is_easy(outlook: Outlook, found: Range, ledge: Foothold) -> bool:
    """Whether a few plain jumps are worth trying before any answer needs it."""
    return ledge.is_firm and any(ledge in each.met for each in _direct_part(outlook, found).flights)


def _only_leads_away(entity: SolverEntity, scene: SolverScene) -> bool:
    """Whether it is a door that does nothing while it stays shut."""
    is_heard = scene.has_listener(entity, "door.locked", "touch", "use", "area.entered")
    if (door := entity.parts.door) is None or len(entity.triggers) > 1:
        return False
    return not (is_heard and (door.needs or door.when or not door.to))
