"""Finding the map, and the object in it, that a link names."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from pathlib import PurePosixPath
from unicodedata import normalize

from doorsmith_editor.exchange.importers.common.roles import words_of
from doorsmith_editor.exchange.importers.common.source import Reference, SourceLevel, SourceObject
from doorsmith_editor.exchange.importers.links.patterns import flattened
from doorsmith_editor.exchange.importers.links.vocabulary import IDENTITY

MAP_FILE = re.compile(r"\.(tmx|tmj|ldtkl)$", re.IGNORECASE)
_EXTENSION = re.compile(r"\.(tmx|tmj|ldtkl|json|xml|lua|js|tscn|map)$", re.IGNORECASE)
"""A game may name the file that it exports a map to."""
_ALIAS_PROPERTIES = {"id", "slug", "name", "key", "mapid", "mapname", "levelid", "levelname", "roomid", "uid"}


@lru_cache(maxsize=4096)
def name_key(text: str) -> str:
    """A name without its case, spaces and punctuation. Numbers stay apart, so that 1-12 is not 11-2."""
    words = re.findall(r"\d+|[^\W\d_]+", normalize("NFC", text).casefold())
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


def map_stem(text: str) -> str:
    """The name in a path to a map."""
    return _EXTENSION.sub("", re.split(r"[/\\]", text)[-1])


class MapNames:
    """Looks levels up by the names that links use. Of two that fit equally well, the earlier one is taken."""

    def __init__(self, levels: Iterable[SourceLevel], nearby: Collection[str] = ()) -> None:
        """`nearby` are the names of the map files beside them, which need not have been imported."""
        self._exact: dict[str, list[SourceLevel]] = defaultdict(list)
        self._loose: dict[str, list[SourceLevel]] = defaultdict(list)
        self._aliases: dict[str, list[SourceLevel]] = defaultdict(list)
        self._numbered: dict[int, list[SourceLevel]] = defaultdict(list)
        self._by_source_id: dict[str, SourceLevel] = {}
        self._by_scene_id: dict[str, SourceLevel] = {}
        self._nearby = {name_key(name) for name in nearby}
        self.anchors = cache(_Anchors)
        for level in levels:
            self._by_source_id.setdefault(level.source_id, level)
            self._by_scene_id.setdefault(level.exported.id if level.exported else level.scene.model.id, level)
            self._exact[level.name].append(level)
            self._loose[name_key(level.name)].append(level)
            for key, value in flattened(level.values).items():
                if isinstance(value, str) and name_key(key) in _ALIAS_PROPERTIES:
                    self._aliases[name_key(value)].append(level)
            if len(numbers := re.findall(r"[0-9]{1,9}", level.name)) == 1:
                self._numbered[int(numbers[0])].append(level)

    def find(self, text: str, origin: SourceLevel) -> SourceLevel | None:
        if origin.exported and (same := self._by_scene_id.get(text)) and (same.exported or same.scene.path):
            return same
        stem = map_stem(text)
        key = name_key(stem)
        found = self._exact.get(stem) or (key and (self._loose.get(key) or self._aliases.get(key)))
        if not found and re.fullmatch(r"[0-9]{1,9}", text) and len(self._numbered.get(int(text), ())) == 1:
            found = self._numbered[int(text)]
        if not found:
            return self._by_source_id.get(text) if "-" in text else None  # one of LDtk's iids
        return found[0] if len(found) == 1 else max(found, key=lambda level: _folder_match(text, origin, level))

    def is_map(self, text: str, origin: SourceLevel) -> bool:
        """Whether a text names a map other than `origin`, even one that is not imported."""
        if found := self.find(text, origin):
            return found is not origin
        return bool(MAP_FILE.search(text)) or name_key(map_stem(text)) in self._nearby

    def level_of(self, reference: Reference, origin: SourceLevel) -> SourceLevel | None:
        return self._by_source_id.get(reference.level) if reference.level else origin


def _folder_match(text: str, origin: SourceLevel, level: SourceLevel) -> tuple[int, int]:
    """How many of a level's folders the text names, and how many it shares with the level that names it."""
    folders, own = (PurePosixPath(each.source_id).parent.parts for each in (level, origin))
    named = re.split(r"[/\\]", text)[:-1]
    return _shared_start(named[::-1], folders[::-1]), _shared_start(own, folders) + (own == folders)


def _shared_start(one: Iterable[str], other: Iterable[str]) -> int:
    same = [a.casefold() == b.casefold() for a, b in zip(one, other, strict=False)]
    return [*same, False].index(False)


class _Anchors:
    """A level's objects, by each thing that a link may call them."""

    def __init__(self, level: SourceLevel) -> None:
        self.by_source_id = {obj.source_id: obj for obj in level.objects}
        self._named: dict[str, list[SourceObject]] = defaultdict(list)
        self._labelled: dict[str, list[SourceObject]] = defaultdict(list)
        self._described: dict[str, list[SourceObject]] = defaultdict(list)
        for obj in level.objects:
            self._named[name_key(obj.name)].append(obj)
            self._described[name_key(obj.kind)].append(obj)
            for key, value in flattened(obj.values).items():
                if isinstance(value, str):
                    (self._labelled if _is_identity(key) else self._described)[name_key(value)].append(obj)

    def named(self, text: str) -> list[SourceObject]:
        """Those that have this name, or else have it in a property such as `id`."""
        key = name_key(text)
        found = (self._named.get(key) or self._labelled.get(key, [])) if key else []
        return sorted(found, key=lambda obj: obj.name != text)

    def fitting(self, text: str) -> list[SourceObject]:
        """`named`; then the one with this id in the source; then those with it as their type or in any property."""
        by_id = [self.by_source_id[text]] if text in self.by_source_id else []
        return [*self.named(text), *by_id, *(self._described.get(key, []) if (key := name_key(text)) else [])]


@lru_cache(maxsize=1024)
def _is_identity(key: str) -> bool:
    words = words_of(key)
    return bool(words) and words[-1] in IDENTITY and not {"to", "target", "dest", "destination", "next"} & {*words}
