import io

import numpy as np
import pytest
from PIL import Image

from doorsmith_editor.project.edits.sheet_gaps import guess_gaps
from doorsmith_resources import FOLDER
from support.sheets import spaced_sheet


@pytest.mark.parametrize("colour", [(0, 0, 0, 0), (255, 0, 255, 255)])
@pytest.mark.parametrize(("margin", "spacing"), [(0, 0), (0, 1), (1, 1), (2, 0), (1, 2), (4, 3)])
@pytest.mark.parametrize("count", [(17, 17), (5, 3), (4, 1)])
def test_gaps_of_one_colour_are_found(margin, spacing, colour, count):
    assert guess_gaps(spaced_sheet(count, margin, spacing, colour), 16) == (margin, spacing)


def test_extruded_tiles_are_found():
    tiles = np.random.default_rng(1).integers(0, 256, (8, 8, 16, 16, 3), np.uint8)
    padded = np.pad(tiles, [(0, 0), (0, 0), (1, 1), (1, 1), (0, 0)], "edge")
    Image.fromarray(padded.swapaxes(1, 2).reshape(144, 144, 3)).save(data := io.BytesIO(), "PNG")
    assert guess_gaps(data.getvalue(), 16) == (1, 2)


def test_the_starter_tilesets_and_a_damaged_image_have_none():
    sheets = [file.read_bytes() for file in FOLDER.rglob("*doors.png")]
    assert sheets
    assert {guess_gaps(data, 16) for data in [*sheets, spaced_sheet((4, 4), 1, 1)[:200], b""]} == {(0, 0)}
