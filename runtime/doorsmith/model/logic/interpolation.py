"""Words for the player, with expressions in braces. A doubled brace stands for one."""

import re
from collections.abc import Callable
from typing import Any

from doorsmith.core.text_template import BRACES, Plural, Value, read_braces, value_names
from doorsmith.core.text_template import stray_brace as stray_brace
from doorsmith.core.texts import Text
from doorsmith.core.texts import format_value as format_value

_KEY_MARK = re.compile("⟨([a-z0-9_]+)⟩")


def key_mark(action: object) -> str:
    """The value of `key()`. Texts are state, so they hold this, and the player's key goes in only as they are drawn."""
    return f"⟨{action}⟩"


def replace_key_marks(text: str, label: Callable[[str], str]) -> str:
    return _KEY_MARK.sub(lambda mark: label(mark[1]), text)


def expressions_in(text: str) -> list[str]:
    return list(value_names(text))


def interpolate(text: str, value_of: Callable[[str], Any], context: str = "") -> Text:
    """Each expression is evaluated now, and a translation has only those values to show."""
    return Text.of(text, context, {name: value_of(name) for name in value_names(text)})


def rewrite_expressions(text: str, rewrite: Callable[[str], str]) -> str:
    """With each expression replaced by another."""

    def rewritten(braces: re.Match[str]) -> str:
        part = read_braces(braces[1]) if braces[1] else None
        if isinstance(part, Value):
            return f"{{{rewrite(braces[1])}}}"
        if isinstance(part, Plural) and part.names_number:
            return braces[0].replace(part.number, rewrite(part.number), 1)
        return braces[0]

    return BRACES.sub(rewritten, text)
