"""The braces in a text for the player: values, plural forms and notes. A doubled brace stands for one."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

BRACES = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_QUOTED_OR_MISTYPED_OR = re.compile(r"""(?<!\w)'[^']*'|(?<!\w)"[^"]*"|[\s)]\|\|\s*\w""")
_OWN_COUNT = re.compile(r"([^|]*?(?:\)|event\.\w+)): ?")


class Value(NamedTuple):
    """`{name}`. In a game's own text, the name is an expression."""

    name: str


class Plural(NamedTuple):
    """`{coin|coins}`, which goes by the value before it, or `{count('coin'): a coin|coins}`, which names its own."""

    forms: tuple[str, ...]
    number: str = ""
    """The name of the value that it goes by. Empty in a text that has none."""
    names_number: bool = False


class Note(NamedTuple):
    """`{#said by her}`. It shows nothing, and lets the same words have two translations."""

    words: str


Part = str | Value | Plural | Note
PluralRule = Callable[[object], int]
"""Gives the index of the form for a count."""


def read_braces(inside: str) -> Value | Plural | Note:
    """What one pair of braces holds."""
    if inside.startswith("#"):
        return Note(inside[1:].strip())
    if "|" not in _QUOTED_OR_MISTYPED_OR.sub("", inside):
        return Value(inside.strip())
    if own := _OWN_COUNT.match(inside):
        return Plural(tuple(inside[own.end() :].split("|")), own[1].strip(), names_number=True)
    return Plural(tuple(inside.split("|")))


@lru_cache(maxsize=4096)
def parse(template: str) -> tuple[Part, ...]:
    parts: list[Part] = []
    end = 0
    for braces in BRACES.finditer(template):
        parts += [template[end : braces.start()], read_braces(braces[1]) if braces[1] else braces[0][0]]
        end = braces.end()
    parts.append(template[end:])
    count = next((part.name for part in parts if isinstance(part, Value)), "")
    for index, part in enumerate(parts):
        if isinstance(part, Value):
            count = part.name
        elif isinstance(part, Plural) and not part.names_number:
            parts[index] = part._replace(number=count)
    return tuple(part for part in parts if part != "")


@lru_cache(maxsize=4096)
def value_names(template: str) -> tuple[str, ...]:
    """Each value that it shows or counts by, once."""
    names = [part.name for part in parse(template) if isinstance(part, Value)]
    counts = [part.number for part in parse(template) if isinstance(part, Plural) and part.names_number]
    return tuple(dict.fromkeys(names + counts))


@lru_cache(maxsize=4096)
def message_ids(template: str) -> tuple[str, str]:
    """Its msgid and its msgid_plural in a PO file.

    It has no msgid_plural, and keeps its forms in their braces, unless they are all pairs that go by one number.
    """
    plurals = [part for part in parse(template) if isinstance(part, Plural)]
    template = normalize("NFC", template)
    if not plurals or any(
        not each.number or (each.number, len(each.forms)) != (plurals[0].number, 2) for each in plurals
    ):
        return template, ""

    def with_form(index: int) -> str:
        def chosen(braces: re.Match[str]) -> str:
            return part.forms[index] if braces[1] and isinstance(part := read_braces(braces[1]), Plural) else braces[0]

        return BRACES.sub(chosen, template)

    singular, plural = with_form(0), with_form(1)
    return (singular, plural) if singular and plural else (template, "")


def written_words(template: str) -> str:
    """All that it can show but its values."""
    parts = (part for part in parse(template) if isinstance(part, str | Plural))
    return "".join(part if isinstance(part, str) else "".join(part.forms) for part in parts)


def stray_brace(template: str) -> int | None:
    """The position of the first brace that is neither doubled nor one of a pair, and so is shown as it is."""
    stray = re.search("[{}]", BRACES.sub(lambda braces: " " * len(braces[0]), template))
    return stray.start() if stray else None


def escape(words: str) -> str:
    """The template that shows these words as they are."""
    return words.replace("{", "{{").replace("}", "}}")


def english_rule(count: object) -> int:
    return int(count != 1)


def fill(template: str, values: Mapping[str, object], write: Callable[[object], str], rule: PluralRule) -> str:
    """It evaluates nothing: a name that is not among `values` stays in its braces."""
    pieces = []
    for part in parse(template):
        if isinstance(part, str):
            pieces.append(part)
        elif isinstance(part, Value):
            pieces.append(write(values[part.name]) if part.name in values else f"{{{part.name}}}")
        elif isinstance(part, Plural):
            pieces.append(part.forms[min(rule(values.get(part.number)), len(part.forms) - 1)])
    return "".join(pieces)
