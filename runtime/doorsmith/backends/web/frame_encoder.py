"""A frame as the page takes it: one array of things to draw, and JSON for what has changed since the last frame."""

import json
import weakref
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np

from doorsmith.ecs.columns import Floats
from doorsmith.presentation.frame import Frame
from doorsmith.presentation.scene.chunks import CHUNK_SIZE, ChunkGrid, TileChunk
from doorsmith.presentation.scene.greybox import GREYBOX_TILES
from doorsmith.presentation.scene.lighting import LIGHT_FALLOFF, LightMap
from doorsmith.presentation.scene.scene_frame import SceneFrame
from doorsmith.presentation.scene.sprites import FLASH_COLOUR, SheetPicture, SpritePicture
from doorsmith.presentation.scene.tile_catalogue import TilePicture
from doorsmith.presentation.scene.tile_layout import ChunkList
from doorsmith.presentation.shapes import ImageShape, PatchShape, Shape, TextShape
from doorsmith.presentation.ui.ui_frame import UiFrame

_COLUMNS = 10
"""A row is a picture's number, the rectangle to draw it in, the rectangle of it to use, and an opacity.

An empty rectangle to use means all of it. A particle has its colour in place of a number.
"""
_MAX_PICTURES = 4096


class FrameEncoder:
    """Numbers each picture, and describes it to the page only once. `file_of` gives an image's file."""

    def __init__(self, file_of: Callable[[str], str | None]) -> None:
        self._file_of = file_of
        self._next_number = count()
        self._pictures: dict[SpritePicture | TilePicture, int] = {}
        self._chunks: weakref.WeakKeyDictionary[TileChunk, int] = weakref.WeakKeyDictionary()
        self._added: dict[int, dict[str, Any]] = {}
        self._freed: list[int] = []
        self._last_layers: list[UiFrame] = []
        self._sent_greybox = False

    def forget_pictures(self) -> None:
        self._freed += self._pictures.values()
        self._pictures.clear()

    def encode(self, frame: Frame, overlays: Sequence[UiFrame] = ()) -> tuple[str, Floats]:
        """`overlays` are drawn over the frame's own UI."""
        if len(self._pictures) > _MAX_PICTURES:
            self.forget_pictures()
        message: dict[str, Any] = {"backdrop": self._shapes(frame.backdrop)}
        rows = np.zeros((0, _COLUMNS))
        if scene := frame.scene:
            rows = self._scene_rows(scene)
            message["scene"] = {
                "area": scene.view.area,
                "smooth": scene.view.smooth,
                "particles": len(scene.particles),
                "lights": scene.lights and _lights(scene.lights),
            }
        if (layers := [frame.ui, *overlays]) != self._last_layers:
            self._last_layers = layers
            message["ui"] = [{**each.transform._asdict(), "shapes": self._shapes(each.shapes)} for each in layers]
        if self._added:
            message["added"], self._added = self._added, {}
        if self._freed:
            message["freed"], self._freed = self._freed, []
        return json.dumps(message), rows

    def _scene_rows(self, scene: SceneFrame) -> Floats:
        below, above = self._chunk_rows(scene.below), self._chunk_rows(scene.above)
        sprites = scene.sprites
        table = [
            (self._picture_number(each), 0, 0, each.width, each.height, 0, 0, 0, 0, 1) for each in sprites.pictures
        ]
        middle = _rows(table).take(sprites.picture_indices, axis=0)
        middle[:, 1:3] = sprites.corners
        if (tiles := scene.sorted_tiles) and len(tiles.boxes):
            tile_rows = np.zeros((len(tiles.boxes), _COLUMNS))
            tile_rows[:, 0] = np.take([self._picture_number(each) for each in tiles.pictures], tiles.picture_indices)
            tile_rows[:, 1:5] = tiles.boxes
            tile_rows[:, -1] = tiles.opacities
            middle = np.insert(middle, scene.sprites_behind, tile_rows, axis=0)
        return np.concatenate((below, middle, above, _particle_rows(scene)))

    def _chunk_rows(self, chunks: ChunkList) -> Floats:
        rows: list[tuple[float, ...]] = [
            (self._chunk_number(chunk), *target, *source, 1) for chunk, target, source in chunks.placed
        ]
        if chunks.upcoming:
            rows.append((self._chunk_number(chunks.upcoming), *[0] * (_COLUMNS - 1)))  # made now, and not shown
        return _rows(rows)

    def _picture_number(self, picture: SpritePicture | TilePicture) -> int:
        if (number := self._pictures.get(picture)) is None:
            number = self._pictures[picture] = next(self._next_number)
            self._added[number] = self._tile(picture) if isinstance(picture, TilePicture) else self._sprite(picture)
        return number

    def _chunk_number(self, chunk: TileChunk) -> int:
        if (number := self._chunks.get(chunk)) is None:
            number = self._chunks[chunk] = next(self._next_number)
            self._added[number] = self._chunk(chunk)
            weakref.finalize(chunk, self._free, number)
        return number

    def _free(self, number: int) -> None:
        self._freed.append(number)

    def _chunk(self, chunk: TileChunk) -> dict[str, Any]:
        layers = [
            {
                **_grid(each.grid),
                "tiles": [tile and self._tile(tile) for tile in each.pictures],
                "opacity": each.opacity,
            }
            for each in chunk.layers
        ]
        described = {"kind": "chunk", "size": CHUNK_SIZE, "region": chunk.key.region, "layers": layers}
        if chunk.greybox:
            described["greybox"] = _grid(chunk.greybox)
            if not self._sent_greybox:
                self._sent_greybox = True
                described["greyboxTiles"] = GREYBOX_TILES.tolist()
        return described | {"background": chunk.background}

    def _tile(self, tile: TilePicture) -> dict[str, Any]:
        return {**tile._asdict(), "kind": "tile", "image": tile.image and self._file_of(tile.image), "size": tile.size}

    def _sprite(self, picture: SpritePicture) -> dict[str, Any]:
        common: dict[str, Any] = {
            "size": (picture.width, picture.height),
            "tint": FLASH_COLOUR if picture.flash else None,
        }
        if isinstance(picture, SheetPicture):
            sheet = {"image": self._file_of(picture.image), "source": picture.source}
            common |= {"finish": picture.finish._asdict()} if picture.finish else {}
            return {"kind": "sprite", **common, **sheet, "flipX": picture.flip_x, "flipY": picture.flip_y}
        return {"kind": "shapes", **common, "shapes": self._shapes(picture.shapes())}

    def _shapes(self, shapes: Iterable[Shape]) -> list[tuple[object, ...]]:
        """Each as its class's name, and then its fields."""
        encoded: list[tuple[object, ...]] = []
        for shape in shapes:
            if isinstance(shape, TextShape) and shape.drawn_as is not None:
                encoded += self._shapes(shape.drawn_as)
            elif isinstance(shape, ImageShape | PatchShape):
                encoded.append((type(shape).__name__, shape.rect, self._file_of(shape.image) or "", *shape[2:]))
            else:
                encoded.append((type(shape).__name__, *shape))
        return encoded


def _rows(rows: Sequence[Sequence[float]]) -> Floats:
    return np.array(rows, np.float64).reshape(-1, _COLUMNS)


def _particle_rows(scene: SceneFrame) -> Floats:
    squares = scene.particles
    rows = np.zeros((len(squares), _COLUMNS))
    if len(squares):
        rows[:, 0] = squares[:, 3] & 0xFFFFFF
        rows[:, 1:4] = squares[:, :3]
        rows[:, -1] = (squares[:, 3] >> 24) / 255
    return rows


def _grid(grid: ChunkGrid) -> dict[str, Any]:
    return {"target": grid.target, "cell": grid.cell_size, "margin": grid.margin, "indices": grid.indices.tolist()}


def _lights(lights: LightMap) -> dict[str, Any]:
    arrays = {"circles": lights.circles.tolist(), "colours": lights.colours.tolist()}
    return {**lights._asdict(), **arrays, "falloff": LIGHT_FALLOFF}
