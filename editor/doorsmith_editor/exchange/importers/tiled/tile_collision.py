"""What each tile does to the player: by its own shapes and properties, or as a tile of a collision layer."""

from collections.abc import Mapping
from functools import lru_cache

from PIL import Image

from doorsmith.model.map.polygons import Polygon
from doorsmith_editor.exchange.importers.common.collision_names import (
    meaning_of_name,
    meaning_of_properties,
    meaning_of_tile,
    names_a_slope,
    names_markers,
)
from doorsmith_editor.exchange.importers.common.outlines import (
    ground_outline,
    picture_outline,
    simple_shapes,
    upright_box,
)
from doorsmith_editor.exchange.importers.common.source import Meaning
from doorsmith_editor.exchange.importers.common.tile_sides import ALL_SIDES, side_walls, stated_sides
from doorsmith_editor.exchange.importers.tiled.geometry import exact_outline
from doorsmith_editor.exchange.importers.tiled.parse.document import MapObject, TileDefinition, TiledTileset

_PLAIN_COLOURS = 3
_THIN = 1 / 3


def marker_key(tileset: TiledTileset, tile_id: int) -> str:
    return f"{tileset.name}/{tile_id}"


def meaning_of_shape(shape: MapObject) -> Meaning | None:
    return meaning_of_properties(shape.kind, shape.properties) or meaning_of_name(shape.name)


def own_collision(tileset: TiledTileset, tile_id: int, picture: Image.Image) -> dict[Meaning, list[Polygon]]:
    """A tile's shapes, by what they do. An empty list stands for the whole tile."""
    tile = tileset.tiles.get(tile_id)
    if tile is None or not (tile.shapes or tile.kind or tile.properties):
        return {}
    stated = meaning_of_tile(tile.kind, tile.properties)
    found: dict[Meaning, list[Polygon]] = {}
    for shape in tile.shapes:
        if parts := simple_shapes(exact_outline(shape, (0, 0)), shape.shape != "polyline"):
            meaning = meaning_of_shape(shape) or stated or "block"
            found.setdefault("shape" if meaning == "block" else meaning, []).extend(parts)
    if found:
        return found
    if names_a_slope(tile.kind, tile.properties):
        outline = picture_outline(picture) or ground_outline(picture)
        if outline and stated in (None, "block", "one-way"):
            return {"one-way" if stated == "one-way" else "shape": [outline]}
    elif stated in (None, "block") and (sides := stated_sides(tile.properties)):
        if sides.closed == {"top"} and not _has_side_walls(tileset):
            return {"one-way": []}
        if sides.closed != ALL_SIDES:
            return {"shape": side_walls(sides.closed, picture.size)} if sides.closed else {}
        return {"block": []}
    return {stated: []} if stated else {}


def approximation(tile: TileDefinition, collision: Mapping[Meaning, list[Polygon]]) -> str | None:
    """A note, if a tile's properties say more than its collision does."""
    if (sides := stated_sides(tile.properties)) and sides.is_one_way:
        return "Tiles that are crossed in one direction only, as ledges are, can be crossed in both, in"
    if set(collision) <= {"block"} and names_a_slope(tile.kind, tile.properties):
        return "Slopes whose pictures show no outline need their shapes drawn in the Tilesets tab, in"
    return None


@lru_cache(maxsize=1)
def _has_side_walls(tileset: TiledTileset) -> bool:
    """If so it is seen from above, where a tile that is closed at the top is no platform."""
    stated = (stated_sides(tile.properties) for tile in tileset.tiles.values())
    return any(each and each.closed not in ({"top"}, ALL_SIDES, set()) for each in stated)


def guess_meaning(tileset: TiledTileset, tile_id: int, picture: Image.Image, of_layer: Meaning) -> Meaning:
    """For a tile on a collision layer. `of_layer` is what that layer's name says."""
    if of_layer != "block":
        return of_layer
    if own := own_collision(tileset, tile_id, picture):
        return next(iter(own))
    # In a sheet of art a clear tile is an invisible wall, but a sheet of markers has one for "free".
    if names_markers(tileset.name) and not picture.getbbox():
        return "none"
    if not (outline := picture_outline(picture)):
        return "block"
    if (box := upright_box(outline)) is None:
        return "shape"
    is_ledge = box[:3] == (0, 0, picture.width) and box[3] <= _THIN * picture.height
    # Art that falls short of its cell, such as a fence, is meant to block the cell.
    return "block" if not looks_like_marker(picture) else "one-way" if is_ledge else "shape"


def marker_collision(
    tileset: TiledTileset, tile_id: int, picture: Image.Image, of_layer: Meaning, chosen: Mapping[str, Meaning]
) -> dict[Meaning, list[Polygon]]:
    """Like `own_collision`, for a tile on a collision layer."""
    own = own_collision(tileset, tile_id, picture)
    meaning = chosen.get(marker_key(tileset, tile_id)) or guess_meaning(tileset, tile_id, picture, of_layer)
    if own and meaning == next(iter(own)) and any(own.values()):
        return own
    shapes = [shape for each in own.values() for shape in each]
    if not shapes and meaning in ("shape", "one-way") and (outline := picture_outline(picture)):
        box = upright_box(outline)
        # Only a platform's top edge counts, and the solver and the bot are quicker with whole cells.
        shapes = [] if meaning == "one-way" and box and box[:3] == (0, 0, picture.width) else [outline]
    return {meaning: shapes}


def looks_like_marker(picture: Image.Image) -> bool:
    """Whether it is translucent all over, or has only a few flat colours."""
    histogram = picture.getchannel("A").histogram()
    return not histogram[255] or picture.getcolors(_PLAIN_COLOURS) is not None
