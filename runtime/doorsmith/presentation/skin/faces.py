"""A font at one size: measuring a line, and drawing it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import groupby
from typing import Protocol

from doorsmith.model.game.skin import Font
from doorsmith.model.io.bitmap_fonts import BitmapFont, Glyph
from doorsmith.presentation.backend import Measurer
from doorsmith.presentation.geometry import Point, Rect
from doorsmith.presentation.shapes import Patch, PatchShape, Shape, TextShape

_SPARE_WIDTH = 40
"""So that a back end neither wraps nor clips a line that has been measured."""
_FALLBACK_SHARE = 0.8
_SPACES = " \t\u00a0\u202f"
_INVISIBLE = "\u200b\u00ad\ufeff"


class Face(Hashable, Protocol):
    """Lengths are in UI units."""

    line_height: float

    def width(self, line: str) -> float: ...

    def shapes(self, line: str, top_left: Point, colour: str) -> list[Shape]: ...


class OutlineFace:
    """The back end's own font. `bold` asks for its heading font."""

    def __init__(self, measurer: Measurer, size: int, bold: bool, line_gap: float = 0, grid: int = 0) -> None:
        self._measurer = measurer
        self._size = size
        self._bold = bold
        self._height = measurer.text_size("M", size, bold=bold)[1]
        self.line_height = max(1, self._height + line_gap)
        if grid:
            self.line_height = max(1, round(self.line_height / grid)) * grid

    def width(self, line: str) -> float:
        return self._measurer.text_size(line, self._size, 1e6, self._bold)[0] if line else 0

    def shapes(self, line: str, top_left: Point, colour: str) -> list[Shape]:
        rect = Rect(*top_left, self.width(line) + _SPARE_WIDTH, 2 * self._height)
        return [TextShape(rect, line, self._size, colour, "top left", self._bold)]


class BitmapFace:
    """`scale` is UI units for each of the font's pixels. Letters that it lacks come from the back end's font."""

    def __init__(self, measurer: Measurer, letters: BitmapFont, font: Font, scale: float, smooth: bool) -> None:
        self._letters = letters
        self._shaded = font.shaded
        self._scale = scale
        self._smooth = smooth
        self._fallback = OutlineFace(measurer, max(1, round(letters.line_height * scale * _FALLBACK_SHARE)), False)
        self._space = letters.glyphs.get(" ") or Glyph(0, 0, 0, 0, 0, 0, max(1, letters.line_height // 3), 0)
        self.line_height = max(1, letters.line_height + font.line_gap) * scale

    def width(self, line: str) -> float:
        return max((end for *_, end in self._pieces(line)), default=0) * self._scale

    def shapes(self, line: str, top_left: Point, colour: str) -> list[Shape]:
        x, y = top_left
        scale = self._scale
        shapes: list[Shape] = []
        pages: defaultdict[int, list[tuple[Glyph, int]]] = defaultdict(list)
        for piece, start, _ in self._pieces(line):
            if isinstance(piece, str):
                top = y + (self._letters.line_height * scale - self._fallback.line_height) / 2
                shapes += self._fallback.shapes(piece, (x + start * scale, top), colour)
            elif piece.width and piece.height:
                pages[piece.page].append((piece, start + piece.left))
        for page, placed in pages.items():
            left, top = min(at for _, at in placed), min(glyph.top for glyph, _ in placed)
            width = max(at + glyph.width for glyph, at in placed) - left
            height = max(glyph.top + glyph.height for glyph, _ in placed) - top
            patches: list[Patch] = [
                (*each[:4], at - left, each.top - top, each.width, each.height) for each, at in placed
            ]
            rect = Rect(x + left * scale, y + top * scale, width * scale, height * scale)
            image = self._letters.pages[page]
            shapes.append(PatchShape(rect, image, (width, height), tuple(patches), self._smooth, colour, self._shaded))
        return shapes

    def _pieces(self, line: str) -> Iterator[tuple[Glyph | str, int, int]]:
        """Each glyph, or run of missing letters, with where it starts and ends in the font's pixels."""
        glyphs = [self._glyph(letter) for letter in line]
        for index in range(1, len(line) - 1):  # missing words stay in one run, which may read right to left
            if line[index] == " " and glyphs[index - 1] is None and glyphs[index + 1] is None:
                glyphs[index] = None
        at = 0
        for is_missing, run in groupby(zip(line, glyphs, strict=True), lambda pair: pair[1] is None):
            if is_missing:
                words = "".join(letter for letter, _ in run)
                start, at = at, at + round(self._fallback.width(words) / self._scale + 0.5)
                yield words, start, at
                continue
            last = ""
            for letter, glyph in run:
                assert glyph
                start = at + self._letters.kerning.get(last + letter, 0)
                at, last = start + glyph.advance, letter
                yield glyph, start, at

    def _glyph(self, letter: str) -> Glyph | None:
        """A font of capitals has them stand for small letters too."""
        if letter in _INVISIBLE:
            return Glyph(0, 0, 0, 0, 0, 0, 0, 0)
        glyphs = self._letters.glyphs
        return self._space if letter in _SPACES else glyphs.get(letter) or glyphs.get(letter.upper())
