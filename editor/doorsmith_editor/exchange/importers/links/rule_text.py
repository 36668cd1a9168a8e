"""A link rule as one line of text, for the command line."""

import re
from typing import get_args

from doorsmith_editor.exchange.importers.common.link_rules import LinkRule, LinkTrigger, Unit
from doorsmith_editor.exchange.importers.links.patterns import PatternError, clauses_of, parse_pattern

_NO_TYPE = "(no type)"
_SETTINGS: dict[str, dict[str, object]] = {
    **{f"in {unit}": {"unit": unit} for unit in get_args(Unit)},
    **{f"on {trigger}": {"on": trigger} for trigger in get_args(LinkTrigger)},
    "off": {"enabled": False},
}


def rule_to_text(rule: LinkRule) -> str:
    """As in `warp: dest_map={map}; dest_x={x}; dest_y={y}; in tiles`."""
    stated = rule.model_dump()
    settings = [text for text, fields in _SETTINGS.items() if fields.items() <= stated.items()]
    return ("" if rule.kind is None else f"{rule.kind or _NO_TYPE}: ") + "; ".join([rule.pattern, *settings])


def rule_from_text(text: str) -> LinkRule:
    """Raises `PatternError`."""
    typed = re.match(r"([^=;]*?):\s", text)
    parts = [part for part in clauses_of(text[typed.end() if typed else 0 :]) if part]
    if unknown := [part for part in parts if "=" not in part and part not in _SETTINGS]:
        raise PatternError(
            f"{unknown[0]!r} is neither a property, as in map={{map}}, nor one of: {', '.join(_SETTINGS)}"
        )
    rule = LinkRule(pattern="; ".join(part for part in parts if part not in _SETTINGS))
    parse_pattern(rule.pattern)
    for part in parts:
        rule = rule.changed(**_SETTINGS.get(part, {}))
    return rule.changed(kind=typed[1].strip().replace(_NO_TYPE, "")) if typed else rule
