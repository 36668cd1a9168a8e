"""Words for the player, with expressions in braces. A doubled brace stands for one."""

import re
from collections.abc import Callable
from typing import Any

_PART = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_KEY_MARK = re.compile("⟨([a-z0-9_]+)⟩")


def key_mark(action: object) -> str:
    """The value of `key()`. Texts are state, so they hold this, and the player's key goes in only as they are drawn."""
    return f"⟨{action}⟩"


def replace_key_marks(text: str, label: Callable[[str], str]) -> str:
    return _KEY_MARK.sub(lambda mark: label(mark[1]), text)


def expressions_in(text: str) -> list[str]:
    return [part[1] for part in _PART.finditer(text) if part[1]]


def stray_brace(text: str) -> int | None:
    """The position of the first brace that is neither doubled nor one of a pair, and so is shown as it is."""
    stray = re.search("[{}]", _PART.sub(lambda part: " " * len(part[0]), text))
    return stray.start() if stray else None


def interpolate(text: str, value_of: Callable[[str], Any]) -> str:
    return _PART.sub(lambda part: format_value(value_of(part[1])) if part[1] else part[0][0], text)


def rewrite_expressions(text: str, rewrite: Callable[[str], str]) -> str:
    """With each expression replaced by another."""
    return _PART.sub(lambda part: f"{{{rewrite(part[1])}}}" if part[1] else part[0], text)


def format_value(value: object) -> str:
    """A value as a player would write it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return "" if value is None else str(value)
