"""Long rows of tiles are decoded in bulk, with the same results and errors as short ones."""

import random
import zlib

import pytest

from doorsmith.model.map.tiles import RowError, TileGrid
from doorsmith.model.map.words import look_up_words


@pytest.mark.parametrize("letters", ["ab", "0123456789*,.hv", "aé"])
def test_every_word_gets_its_own_number(letters):
    dice = random.Random(letters)
    words = ["".join(dice.choices(letters, k=dice.randint(1, 12))) for _ in range(9000)] + ["\0"]
    text = "".join(dice.choice([" ", "  ", "\t", "\n\x1c"]) + word for word in words).lstrip()

    def number_of(word):
        return zlib.crc32(word.encode())

    assert look_up_words(text, number_of).tolist() == list(map(number_of, words))


def test_a_bad_word_among_many_is_reported_with_its_row():
    rows = ["meadow: " + "1,0 2,0 " * 50] * 100
    rows[61] = rows[61].replace("2,0", "2;0", 1)
    with pytest.raises(RowError, match="'2;0' is not a run") as caught:
        TileGrid.from_rows(rows, 100, 100)
    assert caught.value.row == 61
