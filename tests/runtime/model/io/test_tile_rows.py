"""The bulk encoder of tile rows, beside a plain one."""

from itertools import groupby

import numpy as np
import pytest

from doorsmith.model.map.tiles import FLIP_D, FLIP_H, FLIP_V, Tile, TileGrid


def plain_row(tiles):
    while tiles and tiles[-1] is None:
        tiles.pop()
    current = next((tile.tileset for tile in tiles if tile), None)
    words = [f"{current}:"] if current else []
    for tile, run in groupby(tiles):
        if tile and tile.tileset != current:
            words.append(f"{(current := tile.tileset)}:")
        flips = tile and "".join(x for x, bit in zip("hvd", (FLIP_H, FLIP_V, FLIP_D), strict=True) if tile.flips & bit)
        count = len(list(run))
        words.append((f"{count}*" if count > 1 else "") + (f"{tile.column},{tile.row}{flips}" if tile else "."))
    return " ".join(words)


@pytest.mark.parametrize(
    ("width", "height", "tilesets", "kinds", "filled"),
    [(1, 9, 1, 2, 0.5), (9, 40, 1, 1, 0.1), (9, 40, 3, 5, 0.3), (8192, 9, 2, 3000, 0.9), (8192, 2, 1, 2, 0.0005)],
)
def test_rows_are_as_a_plain_encoder_writes_them(width, height, tilesets, kinds, filled):
    dice = np.random.default_rng(width + kinds)
    grid = TileGrid.empty(width, height)
    parts = dice.integers(0, (tilesets, 1024, 1024, 8), (kinds, 4)).tolist()
    codes = np.array([grid.code(Tile(f"sé{name}", x, y, flips * FLIP_D)) for name, x, y, flips in parts], np.uint32)
    grid.cells[:] = dice.choice(codes, (height, width)) * (dice.random((height, width)) < filled)
    tiles = {code: grid.tile(code) for code in [0, *codes.tolist()]}
    wanted = "\n".join(plain_row([tiles[code] for code in row]) for row in grid.cells.tolist())
    assert "\n".join(grid.rows()) == wanted.rstrip("\n")
