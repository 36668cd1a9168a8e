"""The names in a project's tours and scripts."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from doorsmith.core.files import decode_text
from doorsmith.core.problems import InputError
from doorsmith.model.logic.expressions import Expression
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.tour import TourStep, read_tour
from doorsmith_editor.project.refactor.rewriter import ReferenceRewriter, ReferenceSite, Symbol
from doorsmith_editor.project.refactor.usages import Renames, Usage, names_of, probe_symbol

_WITH_TARGET = ("goto", "use", "harvest", "fight", "push")


def rewritten_tours(project: ProjectSource, changes: Mapping[Symbol, Symbol]) -> dict[str, bytes]:
    """The new contents of the tours that must follow. Comments and layout stay as they are."""
    tours = {}
    for path, text, edits in _edits(project, changes):
        lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", text)
        for step, argument in edits:
            verb, _, rest = lines[step.line - 1].partition(step.verb)
            lines[step.line - 1] = verb + step.verb + rest.replace(step.argument, argument, 1)
        tours[path] = "".join(lines).encode()
    return tours


def usages_in_tours(project: ProjectSource, *things: Symbol) -> list[Usage]:
    found = _edits(project, {thing: probe_symbol(thing) for thing in things})
    return [Usage(path, f"line {step.line}") for path, _, edits in found for step, _ in edits]


def usages_in_scripts(project: ProjectSource, *things: Symbol) -> list[Usage]:
    """Where a script spells one of the names as text. It may mean something else there, so it is never rewritten."""
    names, uses = {thing.name for thing in things}, []
    for path in project.files.find("scripts", ".py"):
        with suppress(InputError, SyntaxError, ValueError, RecursionError, MemoryError):
            texts = (node for node in ast.walk(ast.parse(project.files.read(path))) if isinstance(node, ast.Constant))
            uses += [
                Usage(path, f"line {line}") for line in sorted({node.lineno for node in texts if node.value in names})
            ]
    return uses


def _edits(
    project: ProjectSource, changes: Mapping[Symbol, Symbol]
) -> Iterator[tuple[str, str, list[tuple[TourStep, str]]]]:
    renames = Renames(project, changes)
    for path in project.files.find("tours", ".tour"):
        with suppress(InputError):  # one that cannot be read cannot be run either
            data, edits = project.files.read(path), []
            for step, scene in _with_scenes(project, read_tour(data, path)):
                argument = step.argument
                if step.verb == "expect":
                    argument = ReferenceRewriter(renames).expression(argument, ReferenceSite(scene=scene))
                elif step.verb in _WITH_TARGET:
                    argument = renames(Symbol("target", step.target, scene)).name + argument[len(step.target) :]
                if argument != step.argument:
                    edits.append((step, argument))
            if edits:
                yield path, decode_text(data, path), edits


def _with_scenes(project: ProjectSource, steps: list[TourStep]) -> Iterator[tuple[TourStep, str | None]]:
    """Each step with the scene that it is taken in, as far as doors and expectations tell without playing."""
    scenes, catalogue, startup = project.scenes_by_id(), project.catalogue(), project.startup()
    here = before = startup.model.id if startup else None
    saved: dict[str, str | None] = {}
    for step in steps:
        if step.verb == "expect":
            here = Expression(step.argument).only_in or here
        elif step.verb in _WITH_TARGET and step.target not in names_of(project, "target", here):
            # The last door stayed shut, or a rule took the player elsewhere.
            homes = [scene for scene in (before, *scenes) if step.target in names_of(project, "target", scene)]
            is_archetype = step.target in catalogue.resolved
            here = here if is_archetype or not homes else homes[0] if before in homes or len(homes) == 1 else None
        yield step, here
        entity = scenes[here].entity(step.argument) if step.verb == "use" and here and here in scenes else None
        if entity and (door := catalogue.components(entity).door) and door.to:
            before, here = here, door.to
        elif step.verb == "save":
            saved[step.argument] = here
        elif step.verb == "load":
            here = saved.get(step.argument)
