import random
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest

from doorsmith.core.problems import InputError
from doorsmith_editor.exchange.aseprite import flatten

RED, BLUE, CLEAR = [255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]


def chunk(kind, data):
    return struct.pack("<IH", len(data) + 6, kind) + data


def layer(flags=1, kind=0, level=0, blend=0, opacity=255, tail=b""):
    return chunk(0x2004, struct.pack("<HHH4xHB3xH", flags, kind, level, blend, opacity, 3) + b"Ink" + tail)


def cel(index, pixels, size=(1, 1), x=0, kind=2, z=0):
    data = bytes(pixels) if kind != 2 else zlib.compress(bytes(pixels))
    return chunk(0x2005, struct.pack("<HhhBHh5xHH", index, x, 0, 255, kind, z, *size) + data)


def sprite(*chunks, size=(2, 1), depth=32):
    body = b"".join(chunks)
    header = struct.pack("<IHHHHHI110x", len(body) + 144, 0xA5E0, 1, *size, depth, 1)
    return header + struct.pack("<IHH8x", len(body) + 16, 0xF1FA, len(chunks)) + body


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


def test_damage_never_raises_anything_else():
    whole, luck = sprite(layer(), layer(), cel(0, RED + RED, (2, 1)), cel(1, BLUE, kind=0)), random.Random(1)
    for _ in range(400):
        data = bytearray(whole)
        data[luck.randrange(128, len(data))] = luck.randrange(256)
        with suppress(InputError):
            assert flatten(bytes(data), "art.ase").pixels.size == (2, 1)
