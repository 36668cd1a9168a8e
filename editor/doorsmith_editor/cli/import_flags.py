"""Converting between the `import` command's flags and `ImportOptions`."""

from argparse import Namespace
from collections.abc import Collection
from typing import get_args

from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith_editor.exchange.importers.assembly.survey import GameSurvey
from doorsmith_editor.exchange.importers.common.source import ImportOptions, Meaning, Role
from doorsmith_editor.exchange.importers.links.patterns import PatternError
from doorsmith_editor.exchange.importers.links.rule_text import rule_from_text, rule_to_text
from doorsmith_editor.exchange.importers.sources.import_source import ImportSource


def chosen_options(flags: Namespace, source: ImportSource) -> ImportOptions:
    """The options that the flags ask for. Raises `InputError` for an unknown type, role or choice, or a bad rule."""
    offer = source.offer

    def require(word: str, known: Collection[str], noun: str) -> None:
        if word not in known:
            hint = suggestion(word, known) or f"; there are: {', '.join(known) or 'none'}"
            raise InputError(Problem("bad-option", str(source.path), "", f"there is no {noun} {word!r}{hint}"))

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
    rules = []
    for text in flags.link:
        try:
            rules.append(rule_from_text(text))
        except PatternError as error:
            raise InputError(Problem("bad-option", "", f"--link {text!r}", str(error))) from None
        if rules[-1].kind:
            require(rules[-1].kind, [each.name for each in offer.kinds], "type")
    return ImportOptions(roles, choices, flags.movement, markers, rules, edge_doors=flags.edge_doors, start=flags.start)


def describe_offer(survey: GameSurvey, chosen: ImportOptions) -> list[str]:
    """A source's options, listed as the flags that would select them."""
    offer = survey.offer
    options = chosen.over(offer)
    finder = survey.finder(chosen)
    found = finder.find(survey.rules(finder, chosen), False)
    lines = [f"--movement {chosen.movement or survey.movement(chosen, found)}"]
    lines += [f"--link {rule_to_text(rule)!r}  ({len(links)})" for rule, links in found.by_rule]
    if survey.touching_levels():
        joined = survey.wants_edge_doors(found.links) if chosen.edge_doors is None else chosen.edge_doors
        lines.append("--edge-doors" if joined else "--no-edge-doors")
    lines += [f"--role {f'{kind.name}={options.roles[kind.name]}'!r}  ({kind.count})" for kind in offer.kinds]
    for choice in offer.choices:
        lines.append(f"--{'yes' if options.choices[choice.key] else 'no'} {choice.key!r}  ({choice.heading})")
    for tile in offer.markers(options.choices):
        lines.append(f"--marker {f'{tile.key}={options.markers.get(tile.key, tile.meaning)}'!r}")
    return lines
