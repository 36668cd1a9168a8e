"""Reading and writing a .bank file. docs/exports.md describes the layout."""

import json
import struct
import zlib
from collections.abc import Iterator

import numpy as np

from doorsmith.banks.build import Bank, Texture
from doorsmith.banks.strip_notes import without_notes
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.game.settings import GameModel
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_set import TerrainValue
from doorsmith.model.map.tiles import MAX_SLOT, SLOT_SHIFT, TileGrid
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.size_limits import size_violation
from doorsmith.model.scene.tilemap import Mask, PaintedSurfaces, SceneSize, Tilemap
from doorsmith.model.schema.base import FORMAT, MAX_SIDE, Model

_MAGIC = b"DSBK"
_UINT32 = struct.Struct("<I")
_MAX_SECTION_BYTES = MAX_SIDE * MAX_SIDE * 4


class _Header(Model):
    scene: SceneModel
    layer_tilesets: tuple[tuple[str, ...], ...]
    textures: tuple[Texture, ...]
    sounds: tuple[str, ...]
    painted: tuple[tuple[Layer, tuple[TerrainValue, ...]], ...] = ()


def write_bank(bank: Bank) -> bytes:
    grids = [grid for _, grid in bank.tilemap.layers]
    header: dict[str, object] = {
        "scene": without_notes(bank.scene).stored(),
        "layer_tilesets": [g.tilesets for g in grids],
        "textures": bank.textures,
        "sounds": bank.sounds,
    }
    if painted := bank.tilemap.painted:
        header["painted"] = [(each.layout.stored(), [value.stored() for value in each.values]) for each in painted]
    sections = [
        json.dumps(header, separators=(",", ":")).encode(),
        np.packbits(bank.tilemap.walls).tobytes(),
        np.packbits(bank.blocked).tobytes(),
        *(grid.cells.astype("<u4", copy=False).tobytes() for grid in grids),
        *(each.cells.astype("<u2", copy=False).tobytes() for each in painted),
    ]
    packed = [zlib.compress(section) for section in sections]
    return b"".join([_MAGIC, _UINT32.pack(FORMAT), *(_UINT32.pack(len(section)) + section for section in packed)])


def read_bank(data: bytes, file: str) -> Bank:
    """Decode a bank. Raises `InputError` if the data is damaged or is not a bank."""
    if len(data) < 8 or not data.startswith(_MAGIC):
        raise InputError(Problem("bad-bank", file, "", "this is not a Doorsmith bank"))
    if (version := _UINT32.unpack_from(data, 4)[0]) > FORMAT:
        raise InputError(Problem("newer-format", file, "", f"this bank is format {version}, from a newer Doorsmith"))
    try:
        return _decode(_sections(data))
    except (ValueError, StopIteration, RecursionError, struct.error, zlib.error):
        raise InputError(Problem("bad-bank", file, "", "this bank is damaged; export the game again")) from None


def _sections(data: bytes) -> Iterator[bytes]:
    position = 8
    while position < len(data):
        start = position + _UINT32.size
        position = start + _UINT32.unpack_from(data, position)[0]
        inflater = zlib.decompressobj()
        section = inflater.decompress(data[start:position], _MAX_SECTION_BYTES + 1)
        if not inflater.eof:
            raise ValueError("a section is cut short, or too large")
        yield section


def _decode(sections: Iterator[bytes]) -> Bank:
    header = _Header.model_validate(json.loads(next(sections)))
    dimensions = SceneSize.of(header.scene, GameModel())
    width, height = dimensions.size
    if violation := size_violation(header.scene, GameModel(), dimensions):
        raise ValueError(violation[1])

    def mask() -> Mask:
        return np.unpackbits(np.frombuffer(next(sections), np.uint8))[: width * height].reshape(height, width) > 0

    walls = mask()
    blocked = mask()
    layers = []
    for layer, tilesets in zip(header.scene.layers, header.layer_tilesets, strict=True):
        cells = (
            np.frombuffer(next(sections), "<u4").astype(np.uint32, copy=False).reshape(dimensions.cells(layer)[::-1])
        )
        slots = cells >> SLOT_SHIFT & MAX_SLOT
        if slots.max() > len(tilesets) or np.count_nonzero(slots) != np.count_nonzero(cells):
            raise ValueError("a cell names no tileset")
        layers.append((layer, TileGrid(cells, tilesets)))
    painted = []
    for layout, values in header.painted:
        codes = np.frombuffer(next(sections), "<u2").astype(np.uint16).reshape(dimensions.cells(layout)[::-1])
        painted.append(PaintedSurfaces(layout, values, codes))
    return Bank(
        header.scene,
        Tilemap(dimensions, header.scene.background, walls, layers, painted),
        blocked,
        header.textures,
        header.sounds,
    )
