"""Wrapping text into lines, at spaces and hyphens, and between Chinese or Japanese characters."""

import re
from collections.abc import Callable, Iterator
from unicodedata import category

_IDEOGRAPHIC = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_NEVER_FIRST = (
    "!),.:;?\\]}%»\u2019”…‥、。〉》」』】\u3015〗〙〟・ー〜々ゝゞヽヾぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ"
    "\uff01\uff05\uff09\uff0c\uff0e\uff1a\uff1b\uff1f\uff3d\uff5d\uff5e\uff61\uff63\uff64\u3099\u309a\ufe00-\ufe0f"
)
_NEVER_LAST = "(\\[{«\u2018“〈《「『【\u3014〖〘〝\uff08\uff3b\uff5b\uff62"
_BREAK = re.compile(
    rf"(?<=[ \u200b])(?<!« )(?![ !?:;»])"  # French puts a space inside these marks
    rf"|(?<=\w[-—])(?=\w)"
    rf"|(?:(?<=[{_IDEOGRAPHIC}])|(?=[{_IDEOGRAPHIC}]))(?<![{_NEVER_LAST}])(?![ {_NEVER_FIRST}])"
)
_ROUNDING = 0.01


def wrap(text: str, max_width: float, width_of: Callable[[str], float]) -> list[str]:
    """There is always one line. A word that is wider than a line is cut where it must be."""

    def fits(line: str) -> bool:
        return width_of(line.rstrip(" ")) <= max_width + _ROUNDING

    lines = []
    for paragraph in text.replace("\r\n", "\n").split("\n"):
        line = ""
        for word in [paragraph] if fits(paragraph) else _BREAK.split(paragraph):
            for piece in [word] if fits(word) else _letters(word):
                if line.strip() and not fits(line + piece):
                    lines.append(line.rstrip(" "))
                    line = ""
                line += piece
        lines.append(line.rstrip(" "))
    return lines


def _letters(word: str) -> Iterator[str]:
    """Each with its accents, and the last with the spaces after it."""
    letter = ""
    for each in word:
        if letter and each != " " and not category(each).startswith("M"):
            yield letter
            letter = ""
        letter += each
    yield letter
