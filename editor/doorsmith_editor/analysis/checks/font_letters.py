"""Checking that a game's fonts have the letters of its texts."""

import io
import logging
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from doorsmith.core.problems import InputError, Problem
from doorsmith.core.text_template import written_words
from doorsmith.model.game.settings import GameModel
from doorsmith.model.game.skin import Font
from doorsmith.model.io.bitmap_fonts import is_bmfont, read_bmfont
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.project.project import GAME_FILE
from doorsmith_editor.languages.gather import GameText
from doorsmith_editor.languages.po_file import PoFile

_MAX_LISTED = 12
_HEADING_CONTEXTS = ("title", "scene")
_UNSEEN_CATEGORIES = ("Cc", "Cf", "Zs", "Zl", "Zp")


class _Letters(NamedTuple):
    file: str
    letters: frozenset[str]
    is_bitmap: bool

    def has(self, letter: str) -> bool:
        """A bitmap font draws a capital in place of a small letter that it lacks."""
        return letter in self.letters or (self.is_bitmap and letter.upper() in self.letters)


def has_fonts(game: GameModel) -> bool:
    return bool(game.display.font or game.language_fonts or (game.skin and (game.skin.font or game.skin.heading_font)))


def letter_problems(
    files: ProjectFiles, game: GameModel, texts: Sequence[GameText], path: str | None, po: PoFile | None
) -> Iterator[Problem]:
    """For one language's file, or with None for the game's own words. The system's font is not checked."""
    code = po.code if po else game.language
    shown = [(text.key[0], words) for text in texts if text.key[0] != "page" for words in _shown_words(text, po)]
    if own_font := game.language_fonts.get(code):
        uses = [([Font(file=own_font)], shown)]
    else:
        usual = [Font(file=game.display.font)] if game.display.font else []
        body, heading = (game.skin.font, game.skin.heading_font) if game.skin else (None, None)
        uses = [([body, *([] if _is_outline(body) else usual)] if body else usual, shown)]
        uses += [([heading, *usual], [each for each in shown if each[0] in _HEADING_CONTEXTS])] if heading else []
    for fonts, words in uses:
        found = [_letters_of(files, font) for font in fonts]
        if found and all(found) and (lacking := _lacking(filter(None, found), (each for _, each in words))):
            listed = " ".join(lacking[:_MAX_LISTED]) + (" and more" if len(lacking) > _MAX_LISTED else "")
            name = next(each.file for each in found if each)
            message = f"{name} lacks {listed}, so the player's system draws those in another font, if it has one"
            yield Problem("missing-letters", path or GAME_FILE, "" if path else "language", message, "warning")


def _is_outline(font: Font) -> bool:
    return bool(font.file and not is_bmfont(font.file))


def _shown_words(text: GameText, po: PoFile | None) -> Sequence[str]:
    if po is None:
        return [text.template] if text.uses[0].file else []
    entry = po.live.get(text.key)
    return entry.forms if entry and not entry.is_fuzzy else []


def _lacking(fonts: Iterable[_Letters], templates: Iterable[str]) -> list[str]:
    letters = {letter for template in templates for letter in written_words(template)}
    for font in fonts:
        letters = {letter for letter in letters if not font.has(letter)}
    return sorted(letter for letter in letters if unicodedata.category(letter) not in _UNSEEN_CATEGORIES)


def _letters_of(files: ProjectFiles, font: Font) -> _Letters | None:
    """None for a font that cannot be read, which another check reports."""
    if not font.file:
        return _Letters(font.sheet, frozenset(font.letters), True) if font.sheet else None
    letters = _letters_in_file(files, font.file, files.stamp(font.file))
    return None if letters is None else _Letters(font.file, letters, is_bmfont(font.file))


@lru_cache(maxsize=16)
def _letters_in_file(files: ProjectFiles, path: str, stamp: object) -> frozenset[str] | None:
    try:
        data = files.read(path)
        if is_bmfont(path):
            return frozenset(read_bmfont(data, path).glyphs)
    except InputError:
        return None
    from fontTools.ttLib import TTFont  # slow to import

    logging.getLogger("fontTools").setLevel(logging.CRITICAL)  # it would print each oddity of a font that works
    try:
        font = TTFont(io.BytesIO(data), fontNumber=0, lazy=True)
        font.setGlyphOrder([str(index) for index in range(font["maxp"].numGlyphs)])  # or it reads every outline's name
        return frozenset(map(chr, font.getBestCmap() or ()))
    except Exception:  # it has no one error for a damaged font
        return None
