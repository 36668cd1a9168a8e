"""Rows that are checked at once and decoded later, beside rows that are decoded at once."""

import random

import numpy as np
import pytest

from doorsmith.model.map.deferred_tiles import DeferredGrid, will_decode
from doorsmith.model.map.tiles import FLIP_H, RowError, Tile, TileGrid


def painted_rows(dice, width):
    grid = TileGrid.empty(width, 3)
    tiles = [None, Tile("a", 0, 0), Tile("a", 12, 345, FLIP_H), Tile("b_2", 7, 1)]
    for y in range(3):
        for x in sorted(dice.choices(range(width), k=dice.randrange(6))):
            grid.cells[y, x:] = grid.code(dice.choice(tiles))
    return grid.rows()


def decodes(rows, width, height):
    try:
        TileGrid.from_rows(rows, width, height)
    except RowError:
        return False
    return True


@pytest.mark.parametrize("width", [1, 9, 24, 130, 999])
def test_rows_as_the_editor_writes_them_are_decoded_later_to_the_same_tiles(width):
    dice = random.Random(width)
    for _ in range(30):
        rows = painted_rows(dice, width)
        assert will_decode([(rows, width, 3), ((), 1, 1), (["a: 1,1"], 1, 1)])
        later, now = DeferredGrid(rows, width, 3), TileGrid.from_rows(rows, width, 3)
        assert later.rows() == rows
        assert later.tilesets == now.tilesets
        assert np.array_equal(later.cells, now.cells)


def test_a_grid_that_is_painted_before_it_is_read_keeps_its_other_tiles():
    grid = DeferredGrid(["a: 2*1,1", "a: . 2,2"], 2, 2)
    grid.put(np.array([1]), np.array([0]), np.array([grid.code(Tile("b", 3, 3))]))
    assert grid.rows() == ["a: 2*1,1", "b: 3,3 a: 2,2"]


def test_no_damaged_row_passes():
    dice = random.Random(1)
    verdicts = set()
    for _ in range(3000):
        width = dice.choice([3, 24, 130])
        rows = painted_rows(dice, width) or [""]
        row = rows[y := dice.randrange(len(rows))]
        at = dice.randrange(len(row) + 1)
        added = dice.choice(["", *"0129*,.: \n\0hvdé", " 1,1", " .", "\na: 1,1"])
        rows[y] = row[:at] + added + row[at + dice.randrange(3) :]
        verdicts.add((will_decode([(["a: 200*0,0"], 200, 1), (rows, width, 3)]), decodes(rows, width, 3)))
    assert verdicts == {(True, True), (False, True), (False, False)}


@pytest.mark.parametrize(
    ("rows", "width", "height"),
    [
        (["", "", "a: 1,1"], 9, 2),
        (["a: 1024,1"], 9, 1),
        (["a: 100*1,1 ."], 100, 1),
        ([" ".join(f"t{n}: 0,0" for n in range(512))], 512, 1),
    ],
)
def test_rows_past_a_limit_do_not_pass(rows, width, height):
    assert not decodes(rows, width, height)
    assert not will_decode([(rows, width, height)])
