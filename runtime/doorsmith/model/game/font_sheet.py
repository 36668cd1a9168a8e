"""A font that is a sheet of letters in a grid."""

from collections.abc import Iterator
from unicodedata import normalize

from doorsmith.model.game.skin import Font
from doorsmith.model.io.bitmap_fonts import BitmapFont, Glyph


def sheet_font(font: Font, sheet_size: tuple[int, int]) -> BitmapFont:
    """Letters that fall outside the sheet are left out. Where one is listed twice, the first counts."""
    width, height = font.cell
    columns, rows = sheet_size[0] // width, sheet_size[1] // height
    widths = {letter: each.width for each in font.widths for letter in normalize("NFC", each.letters)}
    glyphs: dict[str, Glyph] = {}
    for letter, column, row in sheet_cells(font.letters, columns) if columns else ():
        if row < rows:
            glyphs.setdefault(
                letter, Glyph(column * width, row * height, width, height, 0, 0, widths.get(letter, width), 0)
            )
    return BitmapFont(height, {0: font.sheet or ""}, glyphs)


def sheet_cells(letters: str, columns: int) -> Iterator[tuple[str, int, int]]:
    """Each letter, with its column and row."""
    top = 0
    for line in normalize("NFC", letters).replace("\r", "").split("\n"):
        yield from ((letter, index % columns, top + index // columns) for index, letter in enumerate(line))
        top += max(1, -(-len(line) // columns))
