"""Where each tile's picture is found, and which frame an animated tile shows."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from doorsmith.model.map.tiles import FLIP_D, Tile
from doorsmith.model.map.tileset import Tileset
from doorsmith.presentation.backend import ImageSizes
from doorsmith.presentation.geometry import PixelRect, Size


class TilePicture(NamedTuple):
    """Part of a tileset's image. It stands on its cell's bottom left corner, and may be larger than the cell."""

    image: str | None
    """None if the art is missing, and a chequerboard is to be drawn."""
    source: PixelRect
    flips: int
    """As a `Tile` has them. The diagonal flip comes first."""
    offset: Size
    """From the cell's bottom left corner to the picture's."""

    @property
    def size(self) -> Size:
        _, _, width, height = self.source
        return (height, width) if self.flips & FLIP_D else (width, height)


class TileCatalogue:
    """Looks tiles up in a project's tilesets. One can serve many scenes."""

    def __init__(self, tilesets: Mapping[str, Tileset], image_size: ImageSizes) -> None:
        self.tilesets = tilesets
        self._image_size = image_size
        self._pictures: dict[tuple[Tile, Size], TilePicture] = {}
        self._longest_sides = {name: _longest_side(tileset) for name, tileset in tilesets.items()}

    def picture(self, tile: Tile, cell: Size = (16, 16)) -> TilePicture:
        """`cell` is the size to give a tile whose art is missing."""
        if (picture := self._pictures.get((tile, cell))) is None:
            tileset = self.tilesets.get(tile.tileset)
            if tileset and self._image_size(tileset.image):
                source = PixelRect(*tileset.rect(tile.column, tile.row))
                picture = TilePicture(tileset.image, source, tile.flips, tileset.offset)
            else:
                picture = TilePicture(None, PixelRect(0, 0, *cell), 0, tileset.offset if tileset else (0, 0))
            self._pictures[tile, cell] = picture
        return picture

    def overhang(self, tilesets: Iterable[str], cell: Size) -> int:
        """How many cells away from its own a tile of these tilesets can show."""
        known = [self.tilesets[name] for name in tilesets if name in self.tilesets]
        pixels = (self._longest_sides[each.id] - min(cell) + max(map(abs, each.offset)) for each in known)
        return max(0, math.ceil(max(pixels, default=0) / min(cell)))

    def frame(self, tile: Tile, time_ms: int) -> Tile | None:
        """What an animated tile shows at this time. None for a still one."""
        tileset = self.tilesets.get(tile.tileset)
        info = tileset.info(tile.column, tile.row) if tileset else None
        if not info or not info.frames:
            return None
        remaining = time_ms % sum(frame.ms for frame in info.frames) if info.loops else time_ms
        for frame in info.frames:
            if (remaining := remaining - frame.ms) < 0:
                break
        return Tile(tile.tileset, *frame.tile, tile.flips)


def _longest_side(tileset: Tileset) -> int:
    return max([*tileset.tile_size, *(max(info.rect[2:]) for info in tileset.tiles.values() if info.rect)])
