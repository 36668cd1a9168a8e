"""Words for the player. A run holds them in the game's own language, and they are translated only as they are drawn."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Self

from doorsmith.core.text_template import english_rule, escape, fill


class Text(str):
    """A string that remembers its template and values. It compares, hashes and is saved as the plain string.

    Slicing it, adding to it or putting it in an f-string gives a plain string, which stays untranslated.
    """

    source: str
    context: str | None
    """What kind of text it is, which tells equal words apart. None if only its values are to be translated."""
    values: Mapping[str, object]

    @classmethod
    def of(cls, source: str, context: str | None, values: Mapping[str, object]) -> Self:
        text = cls(fill(source, values, format_value, english_rule))
        text.source = source
        text.context = context
        text.values = values
        return text

    def __str__(self) -> str:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def tr(source: str, context: str = "", /, **values: object) -> Text:
    """Mark words for translation: `tr("{n} {coin|coins} left", "shop", n=3)`. Write the first two as plain strings."""
    return Text.of(source, context, values)


def named(name: str, context: str) -> Text:
    """A name from the project's files in which braces mean nothing, such as a scene's."""
    return name if isinstance(name, Text) else Text.of(escape(name), context, {})


def joined(parts: Iterable[object], separator: str = "") -> Text:
    """The parts end to end, each translated by itself. For a sentence use `tr`, so that its order can change."""
    values = {str(index): part for index, part in enumerate(parts)}
    return Text.of(escape(separator).join(f"{{{name}}}" for name in values), None, values)


def format_value(value: object) -> str:
    """A value as a player would write it."""
    if isinstance(value, bool):
        return tr("yes", "value") if value else tr("no", "value")
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return "" if value is None else str(value)


_translate: ContextVar[Callable[[Text], str] | None] = ContextVar("translate", default=None)


@contextmanager
def translating(translate: Callable[[Text], str] | None) -> Iterator[None]:
    """Sets the language that `shown` gives. Only laying out a frame does so, so a run cannot tell the language."""
    token = _translate.set(translate)
    try:
        yield
    finally:
        _translate.reset(token)


def shown(text: str) -> str:
    """As the player reads it, as a plain string. Call it before wrapping, cutting or caching a text."""
    if not isinstance(text, Text):
        return text
    translate = _translate.get()
    return str.__str__(translate(text) if translate else text)
