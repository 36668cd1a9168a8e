"""Reading BMFont's three forms, and sheets of letters."""

import struct

import pytest

from doorsmith.core.problems import InputError
from doorsmith.model.game.font_sheet import sheet_font
from doorsmith.model.game.skin import Font
from doorsmith.model.io.bitmap_fonts import read_bmfont
from support.skins import BMFONT, binary_bmfont, xml_bmfont

FORMS = {
    "text": BMFONT.encode(),
    "Windows": BMFONT.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": BMFONT.replace("\n", "\r").encode(),
    "padded": BMFONT.replace(" x", "    x").replace("xadvance=7", "xadvance=7.0").encode(),
    "decomposed": BMFONT.replace("é", "e\u0301").encode(),
    "UTF-16": BMFONT.encode("utf-16"),
    "XML": xml_bmfont(),
    "binary": binary_bmfont(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_font(form):
    font = read_bmfont(FORMS[form], "assets/tiny.fnt")
    assert (font.line_height, font.pages, font.kerning) == (10, {0: "assets/tiny é.png"}, {"AЯ": -2})
    assert font.glyphs == {"A": (0, 0, 6, 8, 0, 1, 7, 0), "Я": (8, 0, 5, 7, -1, 2, 6, 0)}


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "it has no lineHeight, or no letters"),
        (BMFONT.replace("width=5", "width=wide").encode(), "line 6: width must be a number from 0 to 1024, not 'wide'"),
        (BMFONT.replace(" xadvance=7", "").encode(), "line 5: this char has no xadvance"),
        (BMFONT.replace("packed=0", "packed=1").encode(), "line 2: letters packed into separate colour channels"),
        (BMFONT.replace("page id=0", "page id=1").encode(), "the letter 'A' is on page 0"),
        (binary_bmfont()[:-3], "damaged or cut short"),
        (b"BMF" + struct.pack("B", 2), "only version 3"),
    ],
)
def test_a_bad_font_says_where_and_why(data, said):
    with pytest.raises(InputError, match=r"^tiny\.fnt") as raised:
        read_bmfont(data, "tiny.fnt")
    assert said in str(raised.value)


def test_a_sheets_letters_go_on_to_the_next_row_at_its_edge_and_at_a_line_break():
    font = Font(sheet="a.png", cell=(4, 6), letters="ABC\nDAE\nF", widths=[{"letters": "B", "width": 2}])
    places = {letter: (each.x, each.y, each.advance) for letter, each in sheet_font(font, (8, 24)).glyphs.items()}
    assert places == {"A": (0, 0, 4), "B": (4, 0, 2), "C": (0, 6, 4), "D": (0, 12, 4), "E": (0, 18, 4)}
