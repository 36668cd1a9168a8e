"""Checks that each name in the project names something."""

from collections.abc import Iterator
from functools import cache, cached_property

from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.model.expressions import Expression, ExpressionError
from doorsmith.model.project_files import IMAGE_SUFFIXES
from doorsmith.model.rules import EVENTS
from doorsmith_editor.analysis.facts import Facts, Reference, Spot
from doorsmith_editor.analysis.script_checks import script_problems
from doorsmith_editor.analysis.survey import Survey

_PROVIDED_BY = {"item": "given", "latch": "set", "variable": "set", "timer": "started", "timeline": "made"}


class ReferenceChecks:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._script_texts = survey.scripts.texts()
        self._provided = set[tuple[str, str]]().union(*(facts.provided for facts in survey.in_game()))
        self._stamp = cache(survey.project.files.stamp)
        self._no_file = cache(self._why_missing)
        self._tried: set[tuple[str, str]] = set()

    @cached_property
    def _targets(self) -> set[str]:
        return set[str]().union(self._survey.catalogue.resolved, *(each.targets for each in self._survey.everything()))

    def problems(self) -> Iterator[Problem | None]:
        """With a None after each piece of work."""
        project, library = self._survey.project, Facts()
        for path, archetype in project.archetypes.items():
            library.note_components(archetype.model.components, Spot(path, ""))
        for path, tileset in project.tilesets.items():
            library.note("image", tileset.model.image, Spot(path, "image"))
        yield from self._survey.scripts.problems()
        for facts in (library, *self._survey.everything()):
            yield from facts.faults
            for reference in facts.references:
                yield from self._check(reference, facts)
            for use in facts.scripts:
                yield from script_problems(self._survey.scripts, use)
            yield None

    def _check(self, reference: Reference, facts: Facts) -> Iterator[Problem]:
        kind, name, spot, catalogue = reference.kind, reference.name, reference.spot, self._survey.catalogue
        if kind == "archetype" and name not in catalogue.resolved and name not in catalogue.errors:
            yield spot.problem(
                "unknown-archetype", f"there is no archetype {name!r}{suggestion(name, catalogue.resolved)}"
            )
        elif kind in ("image", "sound", "font"):
            yield from self._check_file(reference)
        elif kind == "expression":
            yield from _expression_problems(reference)
        elif not self._survey.knows_every_scene:
            return
        elif kind == "scene" and name not in self._survey.by_id:
            message = f"there is no scene with the id {name!r}{suggestion(name, self._survey.by_id)}"
            yield spot.problem("unknown-scene", message, "warning")
        elif name in self._script_texts:
            return
        elif kind in ("entity", "target") and name not in self._targets and "#" not in name:
            message = f"no scene has a place or an entity {name!r}{suggestion(name, self._targets)}"
            yield spot.problem("unknown-target", message, "warning")
        elif (kind, name) in self._provided or (kind, name) in facts.provided:
            return
        elif kind == "event" and name not in EVENTS:
            yield spot.problem(
                "unknown-event", f"nothing sends the event {name!r}{suggestion(name, EVENTS)}", "warning"
            )
        elif verb := _PROVIDED_BY.get(kind):
            hint = suggestion(name, (other for other_kind, other in self._provided if other_kind == kind))
            yield spot.problem(f"{kind}-never-{verb}", f"the {kind} {name!r} is never {verb}{hint}", "warning")

    def _check_file(self, reference: Reference) -> Iterator[Problem]:
        """Each use of a missing file is a fault of its own. A damaged one is told of once, at its first use."""
        kind, path, files = reference.kind, reference.name, self._survey.project.files
        if self._stamp(path) is None:
            yield reference.spot.problem("unknown-asset", self._no_file(kind, path))
        elif (kind, path) not in self._tried and kind != "font":
            self._tried.add((kind, path))
            try:
                (files.image_size if kind == "image" else files.try_sound)(path)
            except InputError as error:
                yield reference.spot.problem(f"bad-{kind}", f"{path}: {error.problems[0].message}")

    def _why_missing(self, kind: str, path: str) -> str:
        files = self._survey.project.files
        try:
            files.locate(path)
        except InputError as error:
            return f"{path}: {error.problems[0].message}"
        others = files.find("assets", *(IMAGE_SUFFIXES if kind == "image" else [""]))
        return f"there is no file {path!r}{suggestion(path, others)}"


def _expression_problems(reference: Reference) -> Iterator[Problem]:
    try:
        Expression(reference.name)
    except ExpressionError as error:
        yield reference.spot.problem("bad-expression", str(error))
