"""Finding and rewriting references in tours, and finding them in scripts and unreadable files."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from doorsmith.core.files import decode_text
from doorsmith.core.problems import InputError
from doorsmith.model.logic.expressions import Expression
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.tour import AIMED_VERBS, TourStep, read_tour
from doorsmith_editor.project.refactor.rewriter import ReferenceRewriter, ReferenceSite, Symbol
from doorsmith_editor.project.refactor.usages import Renames, Usage, names_of, probe_symbol

VERBS_WITH_TARGET = ("goto", "use", "harvest", "fight", "survive", "push", "hook", "lift", *AIMED_VERBS)


def rewritten_tours(project: ProjectSource, changes: Mapping[Symbol, Symbol]) -> dict[str, bytes]:
    """The new contents of the tours that refer to renamed symbols. Comments and layout are kept."""
    tours = {}
    for path, text, edits in _edits(project, changes):
        lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", text)
        for step, argument in edits:
            verb, _, rest = lines[step.line - 1].partition(step.verb)
            lines[step.line - 1] = verb + step.verb + rest.replace(step.argument, argument, 1)
        tours[path] = "".join(lines).encode()
    return tours


def usages_in_tours(project: ProjectSource, *symbols: Symbol) -> list[Usage]:
    found = _edits(project, {symbol: probe_symbol(symbol) for symbol in symbols})
    return [Usage(path, f"line {step.line}") for path, _, edits in found for step, _ in edits]


def usages_in_scripts(project: ProjectSource, *symbols: Symbol) -> list[Usage]:
    """The string literals in scripts that equal one of the names. They may be unrelated, so are never rewritten."""
    names = {symbol.name for symbol in symbols}
    usages = []
    for path in project.files.find("scripts", ".py"):
        with suppress(InputError, SyntaxError, ValueError, RecursionError, MemoryError):
            texts = (node for node in ast.walk(ast.parse(project.files.read(path))) if isinstance(node, ast.Constant))
            usages += [
                Usage(path, f"line {line}") for line in sorted({node.lineno for node in texts if node.value in names})
            ]
    return usages


def usages_in_unreadable_files(project: ProjectSource, symbol: Symbol) -> list[Usage]:
    """The lines of damaged files that hold the name as a word. No rename can reach them."""
    word = re.compile(rf"(?<!\w){re.escape(symbol.name)}(?!\w)")
    usages = []
    for path in project.unreadable:
        with suppress(InputError):
            data = project.files.read(path)
            lines = enumerate(data.decode(json.detect_encoding(data), "replace").splitlines(), 1)
            usages += [Usage(path, f"line {number}") for number, line in lines if word.search(line)]
    return usages


def _edits(
    project: ProjectSource, changes: Mapping[Symbol, Symbol]
) -> Iterator[tuple[str, str, list[tuple[TourStep, str]]]]:
    renames = Renames(project, changes)
    for path in project.files.find("tours", ".tour"):
        with suppress(InputError):  # one that cannot be read cannot be run either
            data = project.files.read(path)
            edits = []
            for step, scene in _with_scenes(project, read_tour(data, path)):
                argument = step.argument
                if step.verb == "expect":
                    argument = ReferenceRewriter(renames).expression(argument, ReferenceSite(scene=scene))
                elif step.verb == "hold":
                    held = step.parts[0]
                    actions = (renames(Symbol("action", name)).name for name in held.split("+"))
                    argument = "+".join(actions) + argument[len(held) :]
                elif step.verb in ("equip", "buy", "sell"):
                    argument = renames(Symbol("item", argument)).name
                elif step.verb in AIMED_VERBS:
                    item = step.parts[0] if step.verb == "apply" else ""
                    target = renames(Symbol("target", step.target, scene)).name
                    argument = renames(Symbol("item", item)).name + argument[len(item) : -len(step.target)] + target
                elif step.verb in VERBS_WITH_TARGET:
                    argument = renames(Symbol("target", step.target, scene)).name + argument[len(step.target) :]
                if argument != step.argument:
                    edits.append((step, argument))
            if edits:
                yield path, decode_text(data, path), edits


def _with_scenes(project: ProjectSource, steps: list[TourStep]) -> Iterator[tuple[TourStep, str | None]]:
    """Each step with the scene that it is taken in, as far as doors and expectations tell without playing."""
    scenes = project.scenes_by_id()
    catalogue = project.catalogue()
    startup = project.startup()
    current = previous = startup.model.id if startup else None
    saved: dict[str, str | None] = {}
    for step in steps:
        if step.verb == "expect":
            current = Expression(step.argument).only_in or current
        elif step.verb in VERBS_WITH_TARGET and step.target not in names_of(project, "target", current):
            # The last door stayed shut, or a rule took the player elsewhere.
            candidates = [scene for scene in (previous, *scenes) if step.target in names_of(project, "target", scene)]
            is_archetype = step.target in catalogue.resolved
            current = (
                current
                if is_archetype or not candidates
                else candidates[0]
                if previous in candidates or len(candidates) == 1
                else None
            )
        yield step, current
        entity = scenes[current].entity(step.argument) if step.verb == "use" and current and current in scenes else None
        if entity and (door := catalogue.components(entity).door) and door.to:
            previous = current
            current = door.to
        elif step.verb == "save":
            saved[step.argument] = current
        elif step.verb == "load":
            current = saved.get(step.argument)
