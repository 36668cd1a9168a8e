"""Checks that each name in the project names something."""

from collections.abc import Iterator
from functools import cache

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
        self._targets = set[str]().union(survey.catalogue.resolved, *(facts.targets for facts in survey.everything()))
        self._stamp = cache(survey.project.files.stamp)
        self._image_faults: dict[str, str | None] = {}

    def problems(self) -> Iterator[Problem | None]:
        """With a None after each piece of work."""
        project, library = self._survey.project, Facts()
        for path, archetype in project.archetypes.items():
            library.note_components(archetype.model.components, Spot(path, ""))
        for path, tileset in project.tilesets.items():
            library.note("image", tileset.model.image, Spot(path, "image"))
        yield from self._survey.scripts.problems()
        for facts in (*self._survey.everything(), library):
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
        elif kind == "image" and (fault := self._image_fault(name)):
            yield spot.problem("unknown-asset", fault)
        elif kind in ("sound", "font") and self._stamp(name) is None:
            files = self._survey.project.files
            yield spot.problem(
                "unknown-asset", f"there is no file {name!r}{suggestion(name, files.find('assets', ''))}"
            )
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

    def _image_fault(self, path: str) -> str | None:
        files = self._survey.project.files
        if path not in self._image_faults:
            try:
                files.image_size(path)
                self._image_faults[path] = None
            except InputError as error:
                missing = error.problems[0].code == "missing-file"
                hint = suggestion(path, files.find("assets", *IMAGE_SUFFIXES)) if missing else ""
                self._image_faults[path] = f"{path}: {error.problems[0].message}{hint}"
        return self._image_faults[path]


def _expression_problems(reference: Reference) -> Iterator[Problem]:
    try:
        Expression(reference.name)
    except ExpressionError as error:
        yield reference.spot.problem("bad-expression", str(error))
