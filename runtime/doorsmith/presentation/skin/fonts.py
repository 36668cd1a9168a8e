"""Loading the fonts that a game draws with, and choosing one for each size of text."""

from collections.abc import Callable
from typing import NamedTuple

from doorsmith.core.problems import InputError
from doorsmith.model.game.font_sheet import sheet_font
from doorsmith.model.game.settings import GameModel
from doorsmith.model.game.skin import Font, Skin
from doorsmith.model.io.bitmap_fonts import BitmapFont, is_bmfont, read_bmfont
from doorsmith.presentation.backend import Backend, Measurer
from doorsmith.presentation.skin.faces import BitmapFace, Face, OutlineFace
from doorsmith.presentation.ui.style import TEXT_SIZES

_SMALLEST_HEADING = 24


class LoadedFont(NamedTuple):
    settings: Font
    letters: BitmapFont | None
    """None for a TrueType or OpenType font, which the back end holds."""


class Fonts(NamedTuple):
    """With no `body`, text is in the back end's font at the usual sizes."""

    body: LoadedFont | None = None
    heading: LoadedFont | None = None

    def face(self, measurer: Measurer, size: int, unit: float, pixel_art: bool) -> Face | None:
        """For text of this size in UI units. `unit` is how many of those a pixel of the font takes."""
        is_heading = self.heading is not None and size >= _SMALLEST_HEADING
        if (font := self.heading if is_heading else self.body) is None:
            return None
        factor = size / TEXT_SIZES["heading" if is_heading else "body"]
        scale = unit * (max(1, int(factor + 0.6)) if pixel_art else factor)
        if font.letters:
            return BitmapFace(measurer, font.letters, font.settings, scale, not pixel_art)
        pixels = max(1, round(font.settings.size * scale)) if font.settings.size else size
        return OutlineFace(measurer, pixels, is_heading, font.settings.line_gap * scale, int(unit) if pixel_art else 0)


def load_fonts(
    game: GameModel,
    language_font: str | None,
    backend: Backend,
    read: Callable[[str], bytes],
    log: Callable[[str], None],
) -> Fonts:
    """A language's font takes the place of the skin's two. What cannot be read goes to `log`, and is done without."""
    skin, usual = game.skin or Skin(), game.display.font
    wanted = (Font(file=language_font), None) if language_font else (skin.font, skin.heading_font)
    if usual and is_bmfont(usual):
        wanted, usual = (wanted[0] or Font(file=usual), wanted[1]), None
    body, heading = (_load(font, backend, read, log) if font else None for font in wanted)
    body_file, heading_file = (each.settings.file if each and not each.letters else None for each in (body, heading))
    paths = (body_file or usual, heading_file)
    is_set = backend.set_fonts(*(_read_or_none(path, read) for path in paths))
    for path, is_in_use in zip(paths, is_set, strict=True):
        if path and not is_in_use:
            log(f"{path} is not a font that can be read, so the system's is used.")
    is_left_to_back_end = body and body_file and not (body.settings.size and is_set[0])
    return Fonts(None if is_left_to_back_end else body, None if heading_file and not is_set[1] else heading)


def _load(
    font: Font, measurer: Measurer, read: Callable[[str], bytes], log: Callable[[str], None]
) -> LoadedFont | None:
    if font.file:
        try:
            return LoadedFont(font, read_bmfont(read(font.file), font.file) if is_bmfont(font.file) else None)
        except InputError as error:
            log(f"A font cannot be read, so the system's is used: {error}")
            return None
    size = measurer.image_size(font.sheet) if font.sheet else None
    return LoadedFont(font, sheet_font(font, size)) if size else None


def _read_or_none(path: str | None, read: Callable[[str], bytes]) -> bytes | None:
    try:
        return read(path) if path else None
    except InputError:
        return None
