import struct
import zlib

import numpy as np
import pytest

from doorsmith.core.problems import InputError
from doorsmith_editor.exchange.importers.aseprite import flatten
from support.aseprite_files import BLUE, CLEAR, RED, cel, chunk, layer, sprite


def row(data):
    return np.array(flatten(data, "art.ase").pixels)[0].tolist()


def test_visible_layers_are_blended_in_order_and_clipped():
    layers = [layer(), layer(opacity=128), layer(flags=0, kind=1), layer(level=1), layer(flags=65)]
    cels = [cel(0, BLUE + RED + RED, (3, 1), x=-1), cel(1, BLUE, x=1, kind=0), cel(3, BLUE), cel(4, BLUE)]
    assert row(sprite(*layers, *cels)) == [RED, [127, 0, 128, 255]]


def test_a_z_index_lifts_a_cel_and_blend_modes_are_named():
    data = sprite(layer(), layer(blend=1), cel(0, RED, z=1), cel(1, BLUE))
    assert row(data) == [RED, CLEAR]
    assert flatten(data, "art.ase").blended == ["Ink"]


def test_indexed_and_grey_pixels():
    palette = chunk(0x2019, struct.pack("<III8x", 2, 0, 1) + bytes([0, 0, *BLUE, 0, 0, *RED]))
    old_palette = chunk(4, bytes([1, 0, 0, 2, *BLUE[:3], *RED[:3]]))
    assert row(sprite(palette, layer(), cel(0, [0, 1], (2, 1)), depth=8)) == [CLEAR, RED]
    assert row(sprite(old_palette, layer(flags=9), cel(0, [0, 1], (2, 1)), depth=8)) == [BLUE, RED]
    assert row(sprite(layer(), cel(0, [90, 255]), depth=16)) == [[90, 90, 90, 255], CLEAR]


def test_a_tilemap_layer_with_a_flipped_tile():
    tiles = zlib.compress(bytes(CLEAR * 2 + RED + BLUE))
    tileset = chunk(0x2023, struct.pack("<IIIHH16xHI", 7, 2, 2, 2, 1, 0, len(tiles)) + tiles)
    head = struct.pack("<HIIII10x", 32, 0x1FFFFFFF, 1 << 31, 1 << 30, 1 << 29)
    cells = cel(0, head + zlib.compress(struct.pack("<II", 1, 1 | 1 << 31)), (2, 1), kind=3)
    assert row(sprite(tileset, layer(kind=2, tail=struct.pack("<I", 7)), cells, size=(4, 1))) == [RED, BLUE, BLUE, RED]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"GIF89a", "not an Aseprite file"),
        (sprite(layer(), cel(0, RED))[:-5], "damaged or cut short"),
        (sprite(size=(60_000, 60_000)), "at most 8192"),
        (sprite(layer(), cel(0, RED, (60_000, 60_000))), "too many pixels"),
    ],
    ids=["other", "short", "huge", "huge cel"],
)
def test_refusals(data, cause):
    with pytest.raises(InputError, match=rf"art\.ase.*{cause}"):
        flatten(data, "art.ase")
