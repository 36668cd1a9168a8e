"""From which regions of a side-view scene each action can be done, and by what means."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.reachability.lattice import Reach
from doorsmith_editor.solver.reachability.side_view.level import Mark
from doorsmith_editor.solver.reachability.side_view.outlooks import Means, Option
from doorsmith_editor.solver.reachability.side_view.scene_map import Thing
from doorsmith_editor.solver.search.side_view.claims import Claim, Standing, named, standing_of
from doorsmith_editor.solver.search.side_view.layout import Layout
from doorsmith_editor.solver.search.side_view.links import Links

_Sources = dict[tuple[Means, Standing], set[int]]
"""The regions from which an action is known to be done."""


class Sources:
    def __init__(
        self,
        layout: Layout,
        links: Mapping[Standing, Links],
        actions: Sequence[PlayerAction],
        idle: Collection[PlayerAction],
    ) -> None:
        """The `idle` actions change nothing that matters, so it only notes from where they might be done."""
        self.sources: dict[PlayerAction, dict[int, Assumption | None]] = {}
        self._layout = layout
        self._map = layout.map
        self._pause = layout.pause
        self._links = links
        self._idle = idle
        for action in actions:
            self._add_sources(action)

    def _add_sources(self, action: PlayerAction) -> None:
        entity = action.entity
        if action.point:
            x, y = action.point
            drop = self._map.level.map.sweep(self._map.level.body.at((x, y)), self._map.level.map.height, 1, True)
            self.sources[action] = dict.fromkeys(filter(None, [self._map.region_at((x, y + drop))]))
        elif entity is None or action.reach is None:
            self.sources[action] = {region: self._doubt_of_standing(region) for region in self._layout.outlooks}
        else:
            self._add_ways_to_reach(action, entity, action.reach)

    def _add_ways_to_reach(self, action: PlayerAction, entity: SolverEntity, reach: Reach) -> None:
        thing = Thing(entity.id, entity.box, reach, action.kind == "touch" and not (entity.parts.pickup or entity.edge))
        far = self._map.flights.target(entity.box, action.far_reach[0] if action.far_reach else reach)
        can_return = self._can_fall and not entity.parts.door
        ranges = {
            region: outlook.everywhere(self._pause, can_return) for region, outlook in self._layout.outlooks.items()
        }
        able = [region for region, found in ranges.items() if found.comes_near(far)]
        near = [region for region in able if action in self._idle or self._stands_near(region, thing)]
        self.sources[action] = {region: self._doubt_of_standing(region) for region in near}
        known: _Sources = defaultdict(set)
        for region, doubt in self.sources[action].items():
            known[Means(), standing_of(doubt)].add(region)
        claims = [self._claim_of_reach(region, thing, entity) for region in able if region not in near]
        for claim in sorted(claims, key=lambda each: (each.source in self._layout.entrances, each.distance)):
            for option in (x for kit in self._map.level.kits for x in self._layout.outlooks[claim.source].options(kit)):
                for means, why in self._ways_to_reach(action, thing, claim, option, known):
                    needed = (
                        means if means.any_gate else means._replace(gates=means.gates | self._gates_at(claim.source))
                    )
                    sources = self.sources.setdefault(self._layout.guards.around(action, needed), {})
                    if standing_of(sources.setdefault(claim.source, why)) is Standing.REFUTED:
                        sources[claim.source] = why
                    known[means, standing_of(why)].add(claim.source)

    def _ways_to_reach(
        self, action: PlayerAction, thing: Thing, claim: Claim, option: Option, known: _Sources
    ) -> Iterator[tuple[Means, Assumption]]:
        assert claim.entity is not None
        outlook = self._layout.outlooks[claim.source]
        means = option.means
        leaves = _only_leads_away(claim.entity, self._layout.scene)
        can_return = self._can_fall and not claim.entity.parts.door
        is_implied = partial(self._can_go_and_act, claim.source, means, known, leaves)
        is_likely = not option.is_lucky and claim.source in self._map.regions  # tours land before they do anything
        if is_implied(Standing.UNTRIED if is_likely and claim.prove else Standing.POSSIBLE):
            return
        found = outlook.range(option, self._pause)
        target = self._map.flights.target(thing.box, thing.reach)
        far = self._map.flights.target(thing.box, action.far_reach[0]) if action.far_reach else target
        if found.comes_near(target) and is_likely:
            yield from self._layout.claims.ways(claim, means, outlook.direct(option, self._pause).comes_near(target))
        elif is_implied(Standing.POSSIBLE) or (outlook.has_luck and not option.is_lucky):
            pass
        elif found.comes_near(far):
            luck = outlook.luck_in(option, self._pause) if option.is_lucky else "act from afar, or as they arrive"
            yield means, self._layout.claims.with_luck(claim, luck)
        elif can_return and outlook.range(option, self._pause, True).comes_near(far):
            yield means, self._layout.claims.with_luck(claim, "go there, and be put back by a fall")

    def _gates_at(self, region: int) -> set[Mark]:
        """One who jumps out of a gate cannot come back into it once it has shut."""
        return (
            {mark for mark in self._map.marks_of(region) if mark.kind == "gate"}
            if region in self._map.regions
            else set()
        )

    @property
    def _can_fall(self) -> bool:
        """A fall puts the player back where they last stood safely, wherever they have been since."""
        return bool(self._map.level.geometry.open_bottom or self._map.level.geometry.has_pits)

    def _can_go_and_act(self, source: int, means: Means, known: _Sources, leaves: bool, least: Standing) -> bool:
        """In a region from which the action is known, and then, unless it `leaves`, come back with no means."""
        links = self._links[least]

        def is_on_the_way(region: int) -> bool:
            can_pass = region in self._map.regions and links.can_pass(region)
            return can_pass and (leaves or source in links.reached(region, Means()))

        usable = (
            regions for (needed, standing), regions in known.items() if standing >= least and needed.is_within(means)
        )
        return any(source in each or any(map(is_on_the_way, each & links.reached(source, means))) for each in usable)

    def _stands_near(self, region: int, thing: Thing) -> bool:
        body = self._map.level.body
        left, right = (thing.box.x + side * (thing.box.half_width + body.half_width + 2) for side in (-1, 1))
        return any(
            thing.reach.covers(body.at(spot), thing.box)
            for ledge in self._map.regions.get(region, ())
            if ledge.platform is None and not (thing.anew and any(each.entity == thing.entity for each in ledge.marks))
            for spot in ledge.spots
            if left < spot[0] < right
        )

    def _doubt_of_standing(self, region: int) -> Assumption | None:
        first = self._map.regions[region][0] if region in self._map.regions else None
        if first and first.is_firm and not any(mark.kind == "support" for mark in first.marks):
            return None
        text = f"the player may be able to stay at {named(self._layout.point_in(region))}"
        return self._layout.scene.assume(text, None, Chance.LIKELY if first else Chance.UNLIKELY)

    def _claim_of_reach(self, region: int, thing: Thing, entity: SolverEntity) -> Claim:
        claim = Claim(
            (region, thing), region, f"get at {entity.title}", self._layout.point_in(region), math.inf, entity
        )
        if self._doubt_of_standing(region):
            return claim
        centre = thing.box[:2]
        start = min((spot for each in self._map.regions[region] for spot in each.spots), key=partial(math.dist, centre))
        is_door = entity.parts.door is not None
        return claim._replace(
            start=start,
            distance=math.dist(start, centre),
            prove=partial(self._map.prove_exit if is_door else self._map.prove_reach, region, thing),
            refute=partial(self._map.rules_out_reach, region, thing, pause=self._pause),
            leaves=is_door,
        )


def _only_leads_away(entity: SolverEntity, scene: SolverScene) -> bool:
    """Whether it is a door that does nothing while it stays shut."""
    is_heard = scene.has_listener(entity, "door.locked", "touch", "use", "area.entered")
    if (door := entity.parts.door) is None or len(entity.triggers) > 1:
        return False
    return not (is_heard and (door.needs or door.when or not door.to))
