"""Taking the collision out of a map's objects: shapes that are walls, and the shapes of tile objects' tiles."""

from functools import cache, partial

from doorsmith.model.scene.geometry import rectangle
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.collision import SceneCollision
from doorsmith_editor.exchange.importers.common.collision_names import ROLE_MEANINGS, meaning_of_properties
from doorsmith_editor.exchange.importers.common.source import ImportOptions, Meaning
from doorsmith_editor.exchange.importers.common.spawn_point import start_rank
from doorsmith_editor.exchange.importers.tiled.collision_layers import is_collision, layer_meaning
from doorsmith_editor.exchange.importers.tiled.geometry import exact_outline, is_plain_shape, on_tile_object
from doorsmith_editor.exchange.importers.tiled.layers import MapFrame
from doorsmith_editor.exchange.importers.tiled.objects import kind_of
from doorsmith_editor.exchange.importers.tiled.parse.document import MapLayer, MapObject
from doorsmith_editor.exchange.importers.tiled.parse.pictures import TilePictures
from doorsmith_editor.exchange.importers.tiled.tile_collision import own_collision


class CollisionObjects:
    """Adds the collision of one map's objects to its scene."""

    def __init__(
        self,
        collision: SceneCollision,
        frame: MapFrame,
        pictures: TilePictures,
        options: ImportOptions,
        builder: ImportBuilder,
    ) -> None:
        self._collision = collision
        self._frame = frame
        self._pictures = pictures
        self._options = options
        self._builder = builder
        self._is_collision = cache(partial(is_collision, choices=options.choices))

    def take(self, one: MapObject, layer: MapLayer) -> bool:
        """Add an object's collision. True if that is all that there is to it, so that it makes no entity."""
        if one.gid:
            self._add_tile_object(one, layer)
        elif (meaning := self._meaning(one, layer)) and is_plain_shape(one):
            points = [self._frame.to_tiles(each) for each in exact_outline(one, layer.offset)]
            self._collision.add(_name(one, meaning), points, one.shape != "polyline", meaning)
            if any(not meaning_of_properties("", {name: value}) for name, value in one.properties.items()):
                self._builder.note("Objects that became collision lost their properties", _name(one, meaning))
            return True
        return False

    def _meaning(self, one: MapObject, layer: MapLayer) -> Meaning | None:
        role = self._options.roles.get(kind_of(one), "none")
        if not (meaning := ROLE_MEANINGS.get(role)) and role != "none":
            return None
        if not meaning and self._is_collision(layer) and not start_rank(one.name, ""):
            meaning = layer_meaning(layer)
        # A type that is not collision keeps its entities, whatever their properties.
        if one.properties and (meaning == "block" or not (meaning or one.kind)):
            return meaning_of_properties("", one.properties) or meaning
        return meaning

    def _add_tile_object(self, one: MapObject, layer: MapLayer) -> None:
        found = one.gid_table.find(one.gid)
        if not found or layer.parallax != (1, 1):
            return
        stated = self._meaning(one, layer)
        if not (stated or found[1] in found[0].tiles) or not (picture := self._pictures.tile(*found)):
            return
        if not ((collision := own_collision(*found, picture)) or stated):
            return
        # A coin's or the hero's shape is where it is touched, and no wall.
        if self._options.roles.get(kind_of(one), "none") not in ("none", *ROLE_MEANINGS) or start_rank(one.name, ""):
            return
        for own, shapes in (collision or {"block": []}).items():
            meaning = (stated or "block") if own in ("block", "shape") else own
            for shape in shapes or [rectangle(0, 0, *picture.size)]:
                points = on_tile_object(shape, one, layer.offset, found[0], picture.size)
                self._collision.add(_name(one, meaning), list(map(self._frame.to_tiles, points)), True, meaning)


def _name(one: MapObject, meaning: Meaning) -> str:
    """With its id, so that importing again finds the same shape when others have been deleted."""
    return f"{one.name or one.kind or ('wall' if meaning == 'block' else meaning)} {one.id or ''}".strip()
