"""Checks that each name in the project names something."""

from collections.abc import Iterator
from functools import cache, cached_property

from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.model.io.project_files import IMAGE_SUFFIXES
from doorsmith.model.logic.rules import EVENTS
from doorsmith_editor.analysis.checks.expressions import ExpressionChecks
from doorsmith_editor.analysis.checks.scripts import script_problems
from doorsmith_editor.analysis.index.file_index import ExpressionUse, FileIndex, FileLocation, NameUse
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.analysis.lint.media import MEDIA_SUFFIXES, media_kind

_PROVIDED_BY = {"item": "given", "latch": "set", "variable": "set", "timer": "started", "timeline": "made"}


class ReferenceChecks:
    def __init__(self, survey: ProjectIndex) -> None:
        self._survey = survey
        self._script_texts = survey.scripts.texts()
        self._provided = set[tuple[str, str]]().union(*(facts.provided for facts in survey.in_game()))
        self._stamp = cache(survey.project.files.stamp)
        self._no_file = cache(self._why_missing)
        self._expressions = ExpressionChecks(survey)
        self._tried: set[tuple[str, str]] = set()

    @cached_property
    def _targets(self) -> set[str]:
        return set[str]().union(self._survey.catalogue.resolved, *(each.targets for each in self._survey.everything()))

    def problems(self) -> Iterator[Problem | None]:
        """With a None after each piece of work."""
        all_facts = [self._survey.library, *self._survey.everything()]
        yield from self._survey.scripts.problems()
        for facts in all_facts:
            yield from facts.faults
            for reference in facts.references:
                yield from self._check(reference, facts)
            for expression in facts.expressions:
                yield from self._check_expression(expression)
            for use in facts.scripts:
                yield from script_problems(self._survey.scripts, use)
            yield None
        yield from self._check_files_of_scripts(all_facts)

    def _check_expression(self, use: ExpressionUse) -> Iterator[Problem]:
        for fault in self._expressions.faults(use.text, use.event, use.is_condition):
            if fault.is_error:
                yield use.spot.problem("bad-expression", fault.message)
            else:
                yield use.spot.problem("constant-expression", fault.message, "warning")

    def _check_files_of_scripts(self, all_facts: list[FileIndex]) -> Iterator[Problem | None]:
        """Those that a script, or one of its properties, spells out."""
        for script, line, path in self._survey.scripts.sounds():
            yield from self._check_file(NameUse("sound", path, FileLocation(script, f"line {line}")))
        props = (value for facts in all_facts for use in facts.scripts for value in use.props.values())
        for path in sorted(self._script_texts.union(value for value in props if isinstance(value, str))):
            if (kind := media_kind(path)) and self._stamp(path) is not None:
                yield from self._check_file(NameUse(kind, path, FileLocation(path, "")))

    def _check(self, reference: NameUse, facts: FileIndex) -> Iterator[Problem | None]:
        kind, name, spot, catalogue = reference.kind, reference.name, reference.spot, self._survey.catalogue
        if kind == "archetype" and name not in catalogue.resolved and name not in catalogue.errors:
            yield spot.problem(
                "unknown-archetype", f"there is no archetype {name!r}{suggestion(name, catalogue.resolved)}"
            )
        elif kind in MEDIA_SUFFIXES:
            yield from self._check_file(reference)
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

    def _check_file(self, reference: NameUse) -> Iterator[Problem | None]:
        """Each use of a missing file is a fault of its own. A damaged one is told of once, at its first use."""
        kind, path, spot = reference.kind, reference.name, reference.spot
        if self._stamp(path) is None:
            yield spot.problem("unknown-asset", self._no_file(kind, path))
        elif (kind, path) not in self._tried:
            self._tried.add((kind, path))
            if fault := (yield from self._survey.media.fault(kind, path, self._stamp(path))):
                yield spot.problem(f"bad-{kind}", fault if spot.file == path else f"{path}: {fault}")

    def _why_missing(self, kind: str, path: str) -> str:
        files = self._survey.project.files
        try:
            files.locate(path)
        except InputError as error:
            return f"{path}: {error.problems[0].message}"
        others = files.find("assets", *(IMAGE_SUFFIXES if kind == "image" else [""]))
        return f"there is no file {path!r}{suggestion(path, others)}"
