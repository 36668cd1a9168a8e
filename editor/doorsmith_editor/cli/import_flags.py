"""Converting between the `import` command's flags and `ImportOptions`."""

from argparse import Namespace
from collections.abc import Collection
from typing import get_args

from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith_editor.exchange.importers.common.source import ImportOffer, ImportOptions, Meaning, Role


def chosen_options(flags: Namespace, offer: ImportOffer) -> ImportOptions:
    """The options that the flags ask for. Raises `InputError` for an unknown type, role or choice."""

    def require(word: str, known: Collection[str], noun: str) -> None:
        if word not in known:
            hint = suggestion(word, known) or f"; there are: {', '.join(known) or 'none'}"
            raise InputError(Problem("bad-option", str(flags.file), "", f"there is no {noun} {word!r}{hint}"))

    roles = {}
    for kind, _, role in (flag.rpartition("=") for flag in flags.role):
        require(role, get_args(Role), "role")
        require(kind, [each.name for each in offer.kinds], "type")
        roles[kind] = role
    choices = dict.fromkeys(flags.yes, True) | dict.fromkeys(flags.no, False)
    for key in choices:
        require(key, [each.key for each in offer.choices], "choice")
    markers = {}
    tiles = offer.markers(ImportOptions(choices=choices).over(offer).choices) if flags.marker else ()
    for key, _, meaning in (flag.rpartition("=") for flag in flags.marker):
        require(meaning, get_args(Meaning), "meaning")
        require(key, [each.key for each in tiles], "marker tile")
        markers[key] = meaning
    return ImportOptions(roles, choices, flags.movement, markers)


def describe_offer(offer: ImportOffer, chosen: ImportOptions) -> str:
    """A file's options, listed as the flags that would select them."""
    options = chosen.over(offer)
    lines = [f"--movement {options.movement}"]
    lines += [f"--role {f'{kind.name}={options.roles[kind.name]}'!r}  ({kind.count})" for kind in offer.kinds]
    for choice in offer.choices:
        lines.append(f"--{'yes' if options.choices[choice.key] else 'no'} {choice.key!r}  ({choice.heading})")
    for tile in offer.markers(options.choices):
        lines.append(f"--marker {f'{tile.key}={options.markers.get(tile.key, tile.meaning)}'!r}")
    return "\n".join(lines)
