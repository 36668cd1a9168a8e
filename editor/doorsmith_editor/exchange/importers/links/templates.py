"""Working out a template from one value that has a map's name among other things."""

import re
from collections.abc import Callable
from typing import NamedTuple

from doorsmith_editor.exchange.importers.links.patterns import NUMBER, PUNCTUATION
from doorsmith_editor.exchange.importers.links.vocabulary import ARRIVAL, NOT_A_LINK, VERBS, says

_WORD = re.compile(rf"[^\s{PUNCTUATION}]+")
_IS_NUMBER = re.compile(NUMBER).fullmatch
_MOST_WORDS = 12
"""A longer line is prose."""
_LONGEST_NAME = 4


class Template(NamedTuple):
    text: str
    map: str
    has_verb: bool
    """Whether it has a word such as "teleport" before the map."""


def template_of(value: str, is_map: Callable[[str], bool], names_object: Callable[[str, str], bool]) -> Template | None:
    """The template of the first statement in a value that leads to a map.

    `names_object(map, text)` says whether a map has an object of that name.
    """
    for statement in re.split(r"\n|(?<=\))\s*;", value):
        words = list(_WORD.finditer(statement))
        if len(words) == 1 and (joined := re.fullmatch(r"(.+)([/.])([^/.]+)", words[0][0])):
            if is_map(joined[1]) and names_object(joined[1], joined[3]):
                return Template(f"{{map}}{joined[2]}{{at}}", joined[1], False)
        elif 1 < len(words) <= _MOST_WORDS and (found := _of_statement(statement, words, is_map, names_object)):
            return found
    return None


def _of_statement(
    text: str, words: list[re.Match[str]], is_map: Callable[[str], bool], names_object: Callable[[str, str], bool]
) -> Template | None:
    span = _map_span(text, words, is_map)
    if span is None:
        return None
    first, last = span
    name = text[words[first].start() : words[last].end()]
    before = " ".join(word[0] for word in words[:first])
    if says(before, NOT_A_LINK):
        return None
    slots = {words[first].start(): (words[last].end(), "{map}")}
    has_verb = says(before, VERBS)
    after = words[last + 1 :]
    pair = _two_numbers(after) or _two_numbers(words[max(first - 2, 0) : first])
    if pair:
        slots |= {word.start(): (word.end(), slot) for word, slot in zip(pair, ("{x}", "{y}"), strict=True)}
    elif after:
        # In "map=town spawn=gate", the name comes after a key.
        at = after[1] if len(after) > 1 and says(after[0][0], ARRIVAL) and "=" in text else after[0]
        is_marked = text[words[last].end() : at.start()].strip() in (":", "#", "@")
        rest = re.split(f"[{PUNCTUATION}]", text[at.start() :])[0].strip()
        if names_object(name, at[0]) or names_object(name, rest) or (is_marked and not _IS_NUMBER(at[0])):
            slots[at.start()] = at.end(), "{at}"
    if len(slots) == 1 and not has_verb:
        return None
    return Template(_with_slots(text, slots), name, has_verb)


def _map_span(text: str, words: list[re.Match[str]], is_map: Callable[[str], bool]) -> tuple[int, int] | None:
    """The first and the last word of the map's name."""
    starts = range(1 if says(words[0][0], VERBS) and not is_map(words[0][0]) else 0, len(words))
    for first in starts:
        for last in reversed(range(first, min(first + _LONGEST_NAME, len(words)))):
            name = text[words[first].start() : words[last].end()]
            if _IS_NUMBER(name) or re.search(f"[{PUNCTUATION}]", name):
                continue
            # Any text that ends in .tmx passes for a map, so one of several words must be known without that.
            if is_map(name if first == last else name.rpartition(".")[0] or name):
                return first, last
    if starts.start and len(words) > 3 and not _IS_NUMBER(words[1][0]) and _two_numbers(words[2:4]):
        return 1, 1  # "warp street 3 4" is a link even if no map is named street
    return None


def _two_numbers(words: list[re.Match[str]]) -> list[re.Match[str]]:
    """The first two words, if they are numbers; or the second and the fourth, as in "x=3 y=4"."""
    for pair in (words[:2], words[1:4:2]):
        if len(pair) == 2 and all(_IS_NUMBER(word[0]) for word in pair):
            return pair
    return []


def _with_slots(text: str, slots: dict[int, tuple[int, str]]) -> str:
    template = ""
    done = 0
    for start, (end, slot) in sorted(slots.items()):
        between = re.sub(rf"(?<![^\s{PUNCTUATION}]){NUMBER}(?![^\s{PUNCTUATION}])", "\0", text[done:start])
        template += re.sub(r"[{}]", " ", between.replace(";", ",")).replace("\0", "{any}") + slot
        done = end
    closing = text[done:].strip()
    return template.strip() + (closing if re.fullmatch(r"""["')\]]+""", closing) else "")
