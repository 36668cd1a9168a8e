"""The `SourceReader` for Tiled maps and worlds."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.collision_names import collision_role, meaning_of_name
from doorsmith_editor.exchange.importers.common.roles import guess_role
from doorsmith_editor.exchange.importers.common.source import (
    ImportOffer,
    ImportOptions,
    ObjectType,
    Reference,
    Role,
    SourceLevel,
)
from doorsmith_editor.exchange.importers.common.spawn_point import start_rank
from doorsmith_editor.exchange.importers.tiled.collision_layers import CollisionLayers
from doorsmith_editor.exchange.importers.tiled.exported_maps import ExportedMap, is_exported
from doorsmith_editor.exchange.importers.tiled.geometry import is_plain_shape
from doorsmith_editor.exchange.importers.tiled.levels import MapConverter
from doorsmith_editor.exchange.importers.tiled.objects import kind_of
from doorsmith_editor.exchange.importers.tiled.parse.document import Corner, MapObject, TiledMap
from doorsmith_editor.exchange.importers.tiled.parse.pictures import TilePictures


@dataclass
class PlacedMap:
    """A parsed map, and where it stands if a world lists it."""

    source_id: str
    source: TiledMap
    corner: Corner | None
    world: str


@dataclass
class TiledReader:
    """The maps of one import."""

    maps: list[PlacedMap]

    def __post_init__(self) -> None:
        self._exported = {each.source_id: ExportedMap(each.source) for each in self.maps if is_exported(each.source)}
        self.maps = [replace(x, source=own.rest) if (own := self._exported.get(x.source_id)) else x for x in self.maps]

    @cached_property
    def offer(self) -> ImportOffer:
        objects: dict[str, list[MapObject]] = defaultdict(list)
        paired: set[str] = set()
        for each in self.maps:
            own = [one for layer in each.source.layers for one in layer.objects]
            links = {str(one.id): (one, found) for one in own if (found := _references(one))}
            for one in own:
                objects[kind_of(one)].append(one)
            for own_id, (one, found) in links.items():
                others = (links[other] for other in found if other in links and other != own_id)
                if any(kind_of(other) == kind_of(one) and back == {own_id} for other, back in others):
                    paired.add(kind_of(one))
        kinds = [ObjectType(name, len(own), _role(name, own, name in paired)) for name, own in objects.items() if name]
        questions = self._collision.questions(bool(self._exported) or any(each.role == "wall" for each in kinds))
        return ImportOffer(kinds, questions, markers=self._collision.marker_tiles)

    @cached_property
    def _collision(self) -> CollisionLayers:
        sources = [own.additions if (own := self._exported.get(x.source_id)) else x.source for x in self.maps]
        return CollisionLayers(sources, TilePictures())

    def levels(self, builder: ImportBuilder, options: ImportOptions) -> list[SourceLevel]:
        converter = MapConverter([each.source for each in self.maps], self._collision, options, builder)
        levels = []
        for number, each in enumerate(self.maps):
            with builder.converting(each.source_id, each.source.origin.file, each.source.name, number / len(self.maps)):
                level = converter.level(each.source_id, each.source, each.corner)
                level.world = each.world
                if exported := self._exported.get(each.source_id):
                    exported.restore(level, converter, builder)
                levels.append(level)
        return levels


def _references(one: MapObject) -> set[str]:
    return {value.object_id for value in one.properties.values() if isinstance(value, Reference)}


def _role(name: str, objects: list[MapObject], is_paired: bool) -> Role:
    if (collision := collision_role(name)) and (meaning_of_name(name) or any(map(is_plain_shape, objects))):
        return collision
    role = guess_role(name, is_paired)
    # An enemy's spawn point is not the player's.
    return "none" if role == "player" and not any(start_rank(one.name, name) for one in objects) else role
