"""Guessing link rules from objects' properties."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from doorsmith_editor.exchange.importers.common.link_rules import LinkRule
from doorsmith_editor.exchange.importers.common.source import Reference, SourceLevel, SourceObject
from doorsmith_editor.exchange.importers.links import vocabulary as words
from doorsmith_editor.exchange.importers.links.names import MAP_FILE, MapNames, name_key
from doorsmith_editor.exchange.importers.links.patterns import (
    NAME,
    NUMBER,
    OF_MAP,
    PUNCTUATION,
    Address,
    Pattern,
    PatternError,
    Properties,
    parse_pattern,
)
from doorsmith_editor.exchange.importers.links.templates import template_of
from doorsmith_editor.exchange.importers.links.vocabulary import says

_IS_NUMBER = re.compile(NUMBER).fullmatch
_IS_POINT = re.compile(rf"[(\[]?{NUMBER}[\s,;:]+{NUMBER}[)\]]?").fullmatch
_HAS_PARTS = re.compile(f"[{PUNCTUATION}]").search
_NOT_NAMES = {"true", "false", "none", "null", "nil"}


@dataclass(eq=False)
class Candidate:
    """An object that could be a link."""

    level: SourceLevel
    obj: SourceObject
    properties: Properties
    is_door: bool
    """Whether its type, its layer or its name says that it is one."""


def is_named_for_a_map(each: Candidate, names: MapNames) -> bool:
    """Whether its name says where it leads. A point that is named for a map is where players from there arrive."""
    name = each.obj.name
    return bool(MAP_FILE.search(name) or (each.is_door and each.obj.size and names.is_map(name, each.level)))


def matching(pattern: Pattern, candidates: Iterable[Candidate], names: MapNames) -> dict[Candidate, Address]:
    possible = (each for each in candidates if not pattern.goes_by_name or is_named_for_a_map(each, names))
    return {each: address for each in possible if (address := pattern.read(each.properties))}


class RuleGuesser:
    """Finds rules for the objects of one type after another, the surest rule first."""

    def __init__(self, names: MapNames, levels: Sequence[SourceLevel]) -> None:
        self._names = names
        self._levels = levels

    def rules(self, candidates: Sequence[Candidate]) -> Iterator[LinkRule]:
        by_kind: dict[str, list[Candidate]] = defaultdict(list)
        for each in candidates:
            by_kind[each.obj.kind].append(each)
        for kind, left in by_kind.items():
            for clauses in (self._naming_maps, self._naming_objects, self._within_the_map, self._by_the_maps_property):
                for first in clauses(left):
                    with suppress(PatternError):  # a property whose name has a semicolon cannot be written in one
                        if found := matching(parse_pattern(first), left, self._names):
                            text = "; ".join([first, *self._arrival_clauses(first, found)])
                            parse_pattern(text)
                            left = [each for each in left if each not in found]
                            yield LinkRule(kind=kind, pattern=text, guessed=True)

    def _naming_maps(self, candidates: list[Candidate]) -> list[str]:
        whole: dict[str, list[tuple[Candidate, str]]] = defaultdict(list)
        commands: dict[str, int] = {}
        for each in candidates:
            for key, value in each.properties.items():
                if not isinstance(value, str) or key.startswith(OF_MAP) or says(key, words.NOT_A_LINK):
                    continue
                is_one_name = self._names.find(value, each.level) or _IS_NUMBER(value)
                if not is_one_name and (clause := self._command(each, key, value)):
                    commands[clause] = commands.get(clause, 0) + 1
                elif is_one_name or not _HAS_PARTS(value.replace("://", "")):
                    whole[key].append((each, value))
        scores = {f"{key}={{map}}": self._score(key, found) for key, found in whole.items()}
        # The fuller of two templates goes first, since the other fits its values too.
        ordered = sorted(commands, key=lambda clause: (-len(re.findall(r"\{(?:at|x|y)\}", clause)), -commands[clause]))
        return [*ordered, *sorted(filter(scores.__getitem__, scores), key=lambda clause: -scores[clause])]

    def _command(self, each: Candidate, key: str, value: str) -> str | None:
        is_leading = says(key, words.LEADING | words.MAP)
        if (key == NAME and not each.is_door) or (says(each.obj.kind, words.NEVER_DOORS) and not each.is_door):
            return None
        is_map = partial(self._is_map_in_command, each.level)
        template = template_of(value, is_map, partial(self._has_object, each.level))
        if template is None:
            return None
        is_sure = template.has_verb and (each.is_door or is_leading or not _is_prose(value, template.text))
        if not (is_sure or each.is_door or is_leading or "{x}" in template.text):
            return None
        return f"{re.sub(r'(?<=[^0-9])[0-9]+$', '*', key)}={template.text}"

    def _is_map_in_command(self, origin: SourceLevel, text: str) -> bool:
        return self._names.find(text, origin) is origin or self._names.is_map(text, origin)

    def _has_object(self, origin: SourceLevel, map_name: str, text: str) -> bool:
        level = self._names.find(map_name, origin)
        return bool(level and self._names.anchors(level).named(text))

    def _score(self, key: str, found: list[tuple[Candidate, str]]) -> float:
        """How surely a property's whole value is the map that its object leads to. 0 if it is not."""
        is_door = 2 * sum(each.is_door for each, _ in found) >= len(found)
        maps = [value for each, value in found if self._names.is_map(value, each.level)]
        share = sum(not _IS_NUMBER(value) for value in maps) / len(found)
        is_leading = says(key, words.LEADING)
        if key == NAME:
            return 0.2 * any(is_named_for_a_map(each, self._names) for each, _ in found)
        if not is_door and (says(found[0][0].obj.kind, words.NEVER_DOORS)):
            return 0
        if says(key, words.MAP):
            is_numbers = all(_IS_NUMBER(value) for _, value in found)
            if is_door:
                return 2 + share + is_leading / 2 if maps or is_leading or not is_numbers else 0
            return 2 + share if share >= 0.5 or (is_leading and (maps or not is_numbers)) else 0
        if is_leading and is_door and not share and says(key, words.DESTINATION | {"to", "target", "next"}):
            # It may name a map that is not here, unless it names an object or a point.
            return 0.1 if not any(self._is_arrival(each, value) for each, value in found) else 0
        if is_leading:
            return 1 + share if share >= 0.5 or (is_door and share) else 0
        if says(key, words.IDENTITY) and not is_door:
            return 0
        is_file = any(MAP_FILE.search(value) for value in maps)
        return share if share >= 0.6 and (is_door or is_file or self._goes_both_ways(found)) else 0

    def _is_arrival(self, each: Candidate, value: str) -> bool:
        return bool(_IS_NUMBER(value) or _IS_POINT(value) or value.lower() in _NOT_NAMES or self._owner(each, value))

    def _owner(self, each: Candidate, text: str) -> SourceLevel | None:
        levels = (each.level, *self._levels)
        return next((x for x in levels if any(o is not each.obj for o in self._names.anchors(x).named(text))), None)

    def _goes_both_ways(self, found: list[tuple[Candidate, str]]) -> bool:
        pairs = {(each.level, self._names.find(value, each.level)) for each, value in found}
        return any(one is not other and (other, one) in pairs for one, other in pairs)

    def _naming_objects(self, candidates: list[Candidate]) -> list[str]:
        """Links that give only an object: by a reference, or by a name that is looked for in every map."""
        keys: dict[str, None] = {}
        for each in candidates:
            for key, value in each.properties.items():
                if key.startswith("@") or says(key, words.NOT_A_LINK | words.NOT_A_WAY):
                    continue
                if isinstance(value, Reference):
                    crosses = value.level not in (None, each.level.source_id)
                    is_link = each.is_door or (crosses and says(key, words.DESTINATION))
                else:
                    is_link = each.is_door and says(key, words.LEADING) and self._owner(each, value) is not None
                if is_link:
                    keys[key] = None
        return [f"{key}={{at}}" for key in sorted(keys, key=lambda key: not says(key, words.LEADING))]

    def _within_the_map(self, candidates: list[Candidate]) -> list[str]:
        doors = [each for each in candidates if each.is_door]
        clauses = _point_clauses(doors, lambda key: says(key, words.LEADING))
        return ["; ".join(clauses)] if clauses else []

    def _by_the_maps_property(self, candidates: list[Candidate]) -> list[str]:
        """An exit with no destination of its own, in a map that says which comes next."""
        exits = (x for x in candidates if says(f"{x.obj.kind} {x.obj.name}", {"exit", "goal", "finish", "end"}))
        keys = {
            key: None
            for each in exits
            for key, value in each.properties.items()
            if key.startswith(OF_MAP) and says(key, {"next", "exit"}) and isinstance(value, str)
            if self._names.is_map(value, each.level)
        }
        # Objects that have no type are not all exits.
        return [f"{key}={{map}}" for key in keys if candidates[0].obj.kind]

    def _arrival_clauses(self, first: str, found: dict[Candidate, Address]) -> list[str]:
        """The clauses that complete a rule: the properties that say where in the map its objects lead."""
        used = first.partition("=")[0]
        if "{x}" in first or "{at}" in first:
            return []
        point = _point_clauses(list(found), lambda key: key != used)
        taken = {used, NAME, *(clause.partition("=")[0] for clause in point)}
        keys = dict.fromkeys(key for each in found for key in each.properties if key not in taken)
        scores = {key: self._arrival_score(key, found) for key in keys if not key.startswith(OF_MAP)}
        best = max(scores, key=scores.__getitem__, default=None)
        return [*([f"{best}={{at}}"] if best and scores[best] else []), *point]

    def _arrival_score(self, key: str, found: dict[Candidate, Address]) -> float:
        if says(key, words.NOT_A_LINK | words.NOT_A_POINT | words.NOT_A_WAY):
            return 0
        is_worded = says(key, words.ARRIVAL)
        hits = checked = names = 0
        for each, address in found.items():
            value = each.properties.get(key)
            if isinstance(value, Reference):
                return 2.0 * is_worded
            if value is None or value.lower() in _NOT_NAMES:
                continue
            names += not _IS_NUMBER(value)
            if address.map and (target := self._names.find(address.map, each.level)):
                anchors = self._names.anchors(target)
                checked += 1
                hits += any(x is not each.obj for x in (anchors.fitting if is_worded else anchors.named)(value))
        if hits and 2 * hits >= checked:
            # Beside "toDoorId", "doorId" is the door's own name, though both name doors of the other map.
            return 1 + hits / checked + is_worded + says(key, words.DESTINATION | {"to", "target", "next"}) / 4
        return 0.5 if is_worded and names else 0


def _is_prose(value: str, template: str) -> bool:
    """Whether a text such as "Go to town!" is words for the player."""
    return "{x}" not in template and bool(re.search(r"^[A-Z][a-z]* [a-z]+ |[.!?]$", value))


def _point_clauses(candidates: list[Candidate], is_allowed: Callable[[str], bool]) -> list[str]:
    """The clauses for two properties that are x and y, or for one that is both."""
    options: dict[tuple[str, ...], bool] = {}
    for each in candidates:
        texts = {key: x for key, x in each.properties.items() if isinstance(x, str) and not key.startswith("@")}
        numbers = {name_key(key): key for key, text in texts.items() if _IS_NUMBER(text)}
        for key, text in texts.items():
            if says(key, words.NOT_A_POINT):
                continue
            is_worded = says(key, words.ARRIVAL)
            if _IS_POINT(text) and is_allowed(key):
                options[(f"{key}={{x}},{{y}}",)] = is_worded
            elif (plain := name_key(key)) in numbers:
                partner = next((numbers[name] for name in _names_for_y(plain) if name in numbers), None)
                if partner and (is_allowed(key) or is_allowed(plain.removesuffix("x"))):
                    options[(f"{key}={{x}}", f"{partner}={{y}}")] = is_worded
    return list(max(options, key=options.__getitem__, default=()))


def _names_for_y(name: str) -> Iterator[str]:
    for across, down in (("x", "y"), ("column", "row"), ("col", "row")):
        for match in re.finditer(across, name):
            yield name[: match.start()] + down + name[match.end() :]
