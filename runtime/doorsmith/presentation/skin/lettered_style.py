"""A style that wraps and places text itself, so that a font gives the same lines on every back end."""

from collections.abc import Callable
from functools import cache, lru_cache
from unicodedata import normalize

from doorsmith.presentation.backend import Measurer
from doorsmith.presentation.geometry import Point
from doorsmith.presentation.shapes import Shape, TextShape
from doorsmith.presentation.skin.faces import Face
from doorsmith.presentation.skin.fonts import Fonts
from doorsmith.presentation.ui.line_breaks import wrap
from doorsmith.presentation.ui.style import Style

_CACHED = 512


class LetteredStyle(Style):
    """The usual boxes, with the text in `fonts`. `unit` is UI units for each of their pixels."""

    def __init__(
        self, measurer: Measurer, words: Callable[[str], str], fonts: Fonts, unit: float, pixel_art: bool
    ) -> None:
        super().__init__(measurer, words)
        self._unit = unit
        self._pixel_art = pixel_art
        self._has_heading_font = fonts.heading is not None
        self._face: Callable[[int], Face | None] = cache(lambda size: fonts.face(measurer, size, unit, pixel_art))
        self._wrapped = lru_cache(_CACHED)(self._wrap)
        self._lettered = lru_cache(_CACHED)(self._letter)
        self.shrinks_text = not (fonts.body and pixel_art)

    def text_size(self, text: str, size: int, max_width: float = 10_000, bold: bool = False) -> tuple[float, float]:
        if (face := self._face(size)) is None:
            return super().text_size(text, size, max_width, bold and not self._has_heading_font)
        lines = self._wrapped(face, self.words(text), max_width)
        return max(width for _, width in lines), len(lines) * face.line_height

    def lines(self, text: str, size: int, max_width: float) -> list[str]:
        if (face := self._face(size)) is None:
            return super().lines(text, size, max_width)
        return [line for line, _ in self._wrapped(face, self.words(text), max_width)]

    def finished(self, shape: Shape) -> Shape:
        shape = super().finished(shape)
        return self._lettered(shape) if isinstance(shape, TextShape) and shape.drawn_as is None else shape

    def _snapped(self, point: Point) -> Point:
        """To the nearest corner of a pixel."""
        unit = self._unit
        return ((point[0] / unit + 0.5) // 1 * unit, (point[1] / unit + 0.5) // 1 * unit) if self._pixel_art else point

    def _wrap(self, face: Face, text: str, max_width: float) -> list[tuple[str, float]]:
        return [(line, face.width(line)) for line in wrap(normalize("NFC", text), max_width, face.width)]

    def _letter(self, text: TextShape) -> TextShape:
        if (face := self._face(text.size)) is None:
            return text._replace(bold=text.bold and not self._has_heading_font)
        rect = text.rect
        lines = self._wrapped(face, text.text, rect.width)
        across = 0.5 if text.alignment == "centre" else float(text.alignment.endswith("right"))
        down = 0 if text.alignment.startswith("top") else 1 if text.alignment.startswith("bottom") else 0.5
        top = rect.y + (rect.height - len(lines) * face.line_height) * down
        shapes: list[Shape] = []
        for index, (line, width) in enumerate(lines):
            corner = self._snapped((rect.x + (rect.width - width) * across, top + index * face.line_height))
            shapes += face.shapes(line, corner, text.colour)
        return text._replace(drawn_as=tuple(shapes))
