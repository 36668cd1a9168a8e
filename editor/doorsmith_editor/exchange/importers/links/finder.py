"""Applying link rules to an import's objects, and working out where each link arrives."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from doorsmith_editor.exchange.importers.common.link_rules import LinkRule, LinkTrigger, Unit
from doorsmith_editor.exchange.importers.common.roles import guess_role
from doorsmith_editor.exchange.importers.common.source import (
    ImportOffer,
    Reference,
    Role,
    SourceLevel,
    SourceObject,
    Vector,
)
from doorsmith_editor.exchange.importers.common.spawn_point import marked_start
from doorsmith_editor.exchange.importers.common.walkable import WalkableCells
from doorsmith_editor.exchange.importers.links.coordinates import Sample, guess_unit, point_in
from doorsmith_editor.exchange.importers.links.inference import Candidate, RuleGuesser, matching
from doorsmith_editor.exchange.importers.links.names import MapNames, map_stem
from doorsmith_editor.exchange.importers.links.patterns import (
    Address,
    PatternError,
    clauses_of,
    parse_pattern,
    properties_of,
)
from doorsmith_editor.exchange.importers.links.triggers import guess_triggers

_OF_OWN_EXPORTS = LinkRule(pattern="door.to={map}; door.at={at}")


@dataclass(eq=False)
class Link:
    """An object that leads somewhere."""

    level: SourceLevel
    obj: SourceObject
    address: Address
    on: LinkTrigger = "touch"
    unit: Unit | None = None
    target: SourceLevel | None = None
    """None if it leads nowhere."""
    arrival: SourceObject | Vector | None = None
    """None for the target's spawn."""
    fault: str = ""
    """Why it leads nowhere, or does not arrive where it says."""


@dataclass
class FoundLinks:
    """Each rule with the links that it makes, in the rules' order."""

    by_rule: list[tuple[LinkRule, list[Link]]] = field(default_factory=list)

    @property
    def rules(self) -> list[LinkRule]:
        return [rule for rule, _ in self.by_rule]

    @property
    def links(self) -> list[Link]:
        return [link for rule, links in self.by_rule if rule.enabled for link in links]


class LinkFinder:
    """Finds the links of an import's levels, which may lead to the levels of earlier imports too."""

    def __init__(
        self,
        levels: Sequence[SourceLevel],
        earlier: Sequence[SourceLevel],
        nearby: Collection[str],
        offer: ImportOffer,
        roles: Mapping[str, Role],
        walkable: Callable[[SourceLevel], WalkableCells],
    ) -> None:
        self._levels = [*levels, *earlier]
        self.names = MapNames(self._levels, nearby)
        self._roles = roles
        self._walkable = walkable
        # A role that the user chose wins over the data.
        ruled_out = {x.name for x in offer.kinds if roles[x.name] not in (x.role, "door") or roles[x.name] == "player"}
        self._candidates = [
            Candidate(level, obj, properties_of(obj, level), self._is_door(obj))
            for level in levels
            for obj in level.objects
            if obj.kind not in ruled_out and (obj.values or obj.name or level.values)
            if not obj.exported or "door.to" in obj.values
        ]

    def complete_rules(self, own: Sequence[LinkRule], shared: Sequence[LinkRule] = ()) -> list[LinkRule]:
        """`own`, then those of `shared` that fit any object, then guesses for the objects that are left."""
        guesser = RuleGuesser(self.names, self._levels)
        known = list(dict.fromkeys([*own, *shared]))
        chosen = [rule for rule in known if not rule.guessed]
        chosen += [_OF_OWN_EXPORTS] if any(each.obj.exported for each in self._candidates) else []
        left = self._candidates
        rules = []
        for rule in chosen:
            matched, left = _split(rule, left, self.names)
            rules += [rule] if matched or rule in own else []
        fresh = list(guesser.rules(left))
        for rule in [*(x for x in known if x.guessed and not any(_is_fuller(new, x) for new in fresh)), *fresh]:
            matched, left = _split(rule, left, self.names)
            rules += [rule] if matched else []
        return rules

    def find(self, rules: Sequence[LinkRule], from_the_side: bool) -> FoundLinks:
        """An object follows the first rule that it fits. Rules that had no unit are given the guessed one."""
        found = FoundLinks()
        left = self._candidates
        for rule in rules:
            matched, left = _split(rule, left, self.names)
            triggers = guess_triggers(list(matched), from_the_side)
            links = [Link(x.level, x.obj, matched[x], rule.on or on) for x, on in zip(matched, triggers, strict=True)]
            for link in links:
                self.find_target(link)
            found.by_rule.append((rule, links))
        everything = found.links
        for index, (rule, links) in enumerate(found.by_rule):
            if unit := rule.unit or self.unit_of(rule.pattern, links, everything):
                found.by_rule[index] = rule.changed(unit=unit), links
            for link in links:
                link.unit = unit
        self.find_arrivals([link for _, links in found.by_rule for link in links], everything)
        return found

    def find_target(self, link: Link) -> None:
        name, at = link.address.map, link.address.at
        if isinstance(at, Reference) and (at.level or not name):
            level = self.names.level_of(at, link.level)
            link.target = level if level and at.object_id in self.names.anchors(level).by_source_id else None
            link.fault = "" if link.target else "it refers to an object that is not there"
        elif name:
            link.target = self.names.find(name, link.level)
            link.fault = "" if link.target else f"there is no map {map_stem(name)!r}"
        elif isinstance(at, str):
            owners = (x for x in (link.level, *self._levels) if set(self.names.anchors(x).named(at)) - {link.obj})
            link.target = next(owners, None)
            link.fault = "" if link.target else f"no map has an object {at!r}"
        else:
            link.target = link.level

    def unit_of(self, pattern: str, links: Sequence[Link], everything: Sequence[Link]) -> Unit | None:
        """None until one of the links has coordinates in a map that is known."""
        back = _by_ends(everything)
        samples = [
            Sample(link.address.point, link.target, [each.obj.pos for each in back[link.target, link.level]])
            for link in links
            if link.target and link.address.point
        ]
        return guess_unit(pattern, samples, self._walkable) if samples else None

    def find_arrivals(self, links: Sequence[Link], everything: Sequence[Link]) -> None:
        back = _by_ends(everything)
        for link in links:
            if (target := link.target) is None:
                continue
            doors_back = [each for each in back[target, link.level] if each is not link]
            at, numbers = link.address.at, link.address.point
            if at and (obj := self._object(link, target, at, doors_back)):
                link.arrival = obj
                continue
            if numbers and link.unit:
                if self._walkable(target).contains(*(point := point_in(target, numbers, link.unit))):
                    link.arrival = _off_the_floor(point, self._walkable(target)) if "pixels" in link.unit else point
                    continue
                link.fault = f"{numbers[0]:g}, {numbers[1]:g} is outside {target.name}"
            elif at:
                link.fault = f"{target.name} has no object {at if isinstance(at, str) else at.object_id!r}"
            link.arrival = self._likely_arrival(link, target, doors_back)

    def _is_door(self, obj: SourceObject) -> bool:
        if self._roles.get(obj.kind) == "door":
            return True
        return guess_role(obj.layer) == "door" or (not obj.kind and guess_role(obj.name) == "door")

    def _object(
        self, link: Link, target: SourceLevel, at: str | Reference, doors_back: Sequence[Link]
    ) -> SourceObject | None:
        anchors = self.names.anchors(target)
        if isinstance(at, Reference):
            return anchors.by_source_id.get(at.object_id)
        if named := [obj for obj in anchors.named(at) if obj is not link.obj]:
            return min(named, key=lambda obj: self._roles.get(obj.kind) not in ("place", "player") and bool(obj.size))
        # Two doors may be paired by a value that both have.
        fitting = [obj for obj in anchors.fitting(at) if obj is not link.obj]
        returning = {each.obj for each in doors_back}
        return min(fitting, key=lambda obj: obj not in returning, default=None)

    def _likely_arrival(self, link: Link, target: SourceLevel, doors_back: Sequence[Link]) -> SourceObject | None:
        """For a link that gives none: an object named for the map that it leaves, or the start, or the door back."""
        if target is link.level or link.obj.exported:
            return None
        anchors = self.names.anchors(target)
        origin = link.level.name
        returning = {each.obj for each in doors_back}
        names = (f"from {origin}", origin, f"spawn {origin}", f"{origin} spawn", f"{origin} entrance")
        if marker := next((obj for name in names for obj in anchors.named(name) if obj not in returning), None):
            return marker
        if twin := next((obj for obj in anchors.named(link.obj.name) if obj in returning), None):
            return twin
        if marked_start(target, self._roles):
            return None
        return min((each.obj for each in doors_back), key=lambda obj: _misalignment(link, obj, target), default=None)


def _off_the_floor(point: Vector, cells: WalkableCells) -> Vector:
    """Pixels may give where the player's feet are, which is the top of the ground."""
    above = point[0], math.floor(point[1]) - 0.5
    return above if point[1] % 1 in (0, 0.5) and not cells.is_open(*point) and cells.is_open(*above) else point


def _misalignment(link: Link, door: SourceObject, target: SourceLevel) -> float:
    """How far a door back is from facing a link across the edge that the link is nearest to."""
    x, y = (at / side for at, side in zip(link.obj.pos, link.level.scene.walls.shape[::-1], strict=True))
    wanted = (1 - x, y) if abs(x - 0.5) > abs(y - 0.5) else (x, 1 - y)
    return math.dist(wanted, [at / side for at, side in zip(door.pos, target.scene.walls.shape[::-1], strict=True)])


def _by_ends(links: Sequence[Link]) -> dict[tuple[SourceLevel, SourceLevel | None], list[Link]]:
    ends = defaultdict(list)
    for link in links:
        ends[link.level, link.target].append(link)
    return ends


def _split(
    rule: LinkRule, candidates: list[Candidate], names: MapNames
) -> tuple[dict[Candidate, Address], list[Candidate]]:
    """The candidates that fit a rule, and the others."""
    matched = {}
    with suppress(PatternError):  # the command and the dialog refuse such a rule, but a record may have been edited
        own = (each for each in candidates if rule.kind in (None, each.obj.kind))
        matched = matching(parse_pattern(rule.pattern), own, names)
    return matched, [each for each in candidates if each not in matched]


def _is_fuller(new: LinkRule, old: LinkRule) -> bool:
    """Whether a new guess reads more than an old one, or reads the old one's first property as something else."""
    fresh, stored = clauses_of(new.pattern), clauses_of(old.pattern)
    keys = {clause.partition("=")[0] for clause in fresh}
    if new.kind != old.kind or stored[0].partition("=")[0] not in keys:
        return False
    return len(fresh) > len(stored) or (fresh[0] != stored[0] and stored[0].endswith(("={map}", "={at}")))
