"""The scenes of earlier imports, described as levels so that links can lead to them and from them."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, cast

from doorsmith.core.problems import InputError
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.exchange.importers.common.archetype_sharing import TYPE_PROP
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.records import PastImport
from doorsmith_editor.exchange.importers.common.source import SINGLE_MAP, SourceLevel, SourceObject, Value
from doorsmith_editor.exchange.importers.links.finder import Link
from doorsmith_editor.exchange.importers.links.names import map_stem, name_key
from doorsmith_editor.exchange.importers.links.patterns import Address

MARKED_START = "Player"
"""The type that a scene's marked start is given here."""


class EarlierLevels:
    """Each is the scene as its import made it. An object's source id is its id in that scene."""

    def __init__(self, builder: ImportBuilder, held: Collection[str]) -> None:
        """`held` are the levels of the import that is being updated which cannot be read now."""
        self.levels: list[SourceLevel] = []
        self.links: list[Link] = []
        """Their links that name a map."""
        self._catalogue = builder.project.catalogue()
        for past in [*([builder.past] if builder.past and held else []), *reversed(builder.others)]:
            with suppress(InputError):  # a damaged record is reported when its own file is imported
                alive = {key: x for key, x in past.levels.items() if past.current(x.path)}
                levels = {
                    key: self._level(past, key, x)
                    for key, x in alive.items()
                    if past is not builder.past or key in held
                }
                self.levels += levels.values()
                self.links += _stored_links(past, levels)

    def _level(self, past: PastImport, key: str, scene: SceneSource) -> SourceLevel:
        model = scene.model
        ids = past.record.ids
        described = next((x for name, x in model.props.items() if name.startswith("places")), None)
        objects = []
        for name, pos in model.places.items():
            values = _values(described.get(name) if isinstance(described, dict) else None)
            kind = str(values.pop("type", MARKED_START if name == model.spawn else ""))
            if f"start:{key}/{name}" not in ids:
                objects.append(SourceObject(name, kind, pos, None, ids.get(f"name:{key}/{name}", name), None, values))
        for entity in model.entities:
            parts = self._catalogue.components(entity)
            values = _values(parts.props)
            name = ids.get(f"name:{key}/{entity.id}", entity.id)
            size = parts.body.size if parts.body else (1.0, 1.0)
            objects.append(
                SourceObject(entity.id, str(values.pop(TYPE_PROP, "")), entity.pos, size, name, None, values)
            )
        file = past.record.source if key == SINGLE_MAP else key
        name = PurePosixPath(file).stem if "." in file else model.title
        level = SourceLevel(key, name, replace(scene, derived={}), objects, _values(model.props))
        with suppress(KeyError, ValueError):
            left, top, width, height = map(int, ids[f"cells:{key}/"].split())
            level.first_cell, level.grid = (left, top), (max(width, 1), max(height, 1))
        return level


def remember_level(level: SourceLevel, ids: Mapping[SourceObject, str], builder: ImportBuilder) -> None:
    """Keep what a later import's links need to know of a level, and cannot tell from its scene."""
    for obj in level.objects:
        if (obj.name and name_key(obj.name) != name_key(ids[obj]) and not ids[obj].rpartition("_")[2].isdecimal()) or (
            obj.name and not obj.name.isascii()
        ):
            builder.remember(f"name:{level.source_id}/{ids[obj]}", obj.name)
    if level.grid and (any(level.first_cell) or len(set(level.grid)) > 1):
        builder.remember(f"cells:{level.source_id}/", " ".join(map(str, (*level.first_cell, *level.grid))))


def _values(props: Any) -> dict[str, Value]:
    return cast(dict[str, Value], dict(props)) if isinstance(props, dict) else {}


def _stored_links(past: PastImport, levels: Mapping[str, SourceLevel]) -> Iterator[Link]:
    objects = {(key, obj.source_id): obj for key, level in levels.items() for obj in level.objects}
    for each in past.record.links:
        if (obj := objects.get((each.level, each.entity))) and map_stem(each.map):
            yield Link(levels[each.level], obj, Address(each.map, each.at, each.point), unit=each.unit)
