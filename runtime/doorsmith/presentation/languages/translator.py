"""Putting a text into a language."""

from doorsmith.banks.catalogue import Catalogue, plural_rule
from doorsmith.core.text_template import Plural, PluralRule, english_rule, fill, message_ids, parse, value_names
from doorsmith.core.texts import Text, format_value


class Translator:
    """A text with no usable translation stays as it is written, and its plural forms go by `source_rule`."""

    def __init__(self, catalogue: Catalogue, source_rule: PluralRule = english_rule) -> None:
        self._rule = plural_rule(catalogue.plural)
        self._source_rule = source_rule
        # A text that is shown with no context takes the first translation of the same words.
        in_any = {source: each for texts in reversed(catalogue.texts.values()) for source, each in texts.items()}
        self._texts = catalogue.texts | {"": in_any | catalogue.texts.get("", {})}

    def __call__(self, text: Text) -> str:
        translation = self.translation(text)
        if translation and all(name in text.values for name in value_names(translation)):
            return fill(translation, text.values, self._write, self._rule)
        return fill(text.source, text.values, self._write, self._source_rule)

    def translation(self, text: Text) -> str | None:
        singular, plural = message_ids(text.source)
        found = None if text.context is None else self._texts.get(text.context, {}).get(singular)
        if not isinstance(found, tuple):
            return found
        counts = (text.values.get(part.number) for part in parse(text.source) if isinstance(part, Plural))
        return found[min(self._rule(next(counts) if plural else 1), len(found) - 1)] if found else None

    def _write(self, value: object) -> str:
        written = format_value(value)
        return self(written) if isinstance(written, Text) else written
