"""Checks that every reference in the project resolves."""

from collections.abc import Iterator
from functools import cache, cached_property

from doorsmith.core.input import no_such_action
from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.model.game.ability_actions import with_ability_actions
from doorsmith.model.io.media import IMAGE_SUFFIXES
from doorsmith.model.logic.rules import EVENTS
from doorsmith_editor.analysis.checks.expressions import ExpressionChecks
from doorsmith_editor.analysis.checks.scripts import script_problems
from doorsmith_editor.analysis.index.file_index import ExpressionUse, FileIndex, FileLocation, NameUse
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.analysis.lint.media import MEDIA_SUFFIXES, media_kind

_PROVIDED_BY = {
    "item": "given",
    "latch": "set",
    "variable": "set",
    "timer": "started",
    "timeline": "made",
    "tag": "given",
    "damage": "dealt",
}


class ReferenceChecks:
    """One run of the checks of references to archetypes, assets, items, latches, events and scripts."""

    def __init__(self, index: ProjectIndex) -> None:
        self._index = index
        self._script_texts = index.scripts.texts()
        self._provided = set[tuple[str, str]]().union(*(file_index.provided for file_index in index.game_files()))
        self._stamp = cache(index.project.files.stamp)
        self._missing_file_message = cache(self._why_missing)
        self._expressions = ExpressionChecks(index)
        self._decoded: set[tuple[str, str]] = set()

    @cached_property
    def _targets(self) -> set[str]:
        return set[str]().union(self._index.catalogue.resolved, *(each.targets for each in self._index.all_files()))

    def problems(self) -> Iterator[Problem | None]:
        """Yields None between pieces of work, as points to pause."""
        file_indexes = [self._index.library, *self._index.all_files()]
        yield from self._index.scripts.problems()
        for file_index in file_indexes:
            yield from file_index.problems
            for reference in file_index.references:
                yield from self._check(reference, file_index)
            for expression in file_index.expressions:
                yield from self._check_expression(expression)
            for use in file_index.scripts:
                yield from script_problems(self._index.scripts, use)
            yield None
        yield from self._check_files_of_scripts(file_indexes)

    def _check_expression(self, use: ExpressionUse) -> Iterator[Problem]:
        for finding in self._expressions.faults(use.text, use.event, use.is_condition):
            if finding.is_error:
                yield use.location.problem("bad-expression", finding.message)
            else:
                yield use.location.problem("constant-expression", finding.message, "warning")

    def _check_files_of_scripts(self, file_indexes: list[FileIndex]) -> Iterator[Problem | None]:
        """Check the assets whose paths are literals in a script or in a script's properties."""
        for script, line, path in self._index.scripts.sounds():
            yield from self._check_file(NameUse("sound", path, FileLocation(script, f"line {line}")))
        props = (value for file_index in file_indexes for use in file_index.scripts for value in use.props.values())
        for path in sorted(self._script_texts.union(value for value in props if isinstance(value, str))):
            if (kind := media_kind(path)) and self._stamp(path) is not None:
                yield from self._check_file(NameUse(kind, path, FileLocation(path, "")))

    def _check(self, reference: NameUse, file_index: FileIndex) -> Iterator[Problem | None]:
        kind = reference.kind
        name = reference.name
        location = reference.location
        catalogue = self._index.catalogue
        if kind == "archetype" and name not in catalogue.resolved and name not in catalogue.errors:
            yield location.problem(
                "unknown-archetype", f"there is no archetype {name!r}{suggestion(name, catalogue.resolved)}"
            )
        elif kind == "routine":
            if name not in (routines := self._index.project.game.model.routines):
                yield location.problem("unknown-routine", f"there is no routine {name!r}{suggestion(name, routines)}")
        elif kind in MEDIA_SUFFIXES:
            yield from self._check_file(reference)
        elif not self._index.knows_every_scene:
            return
        elif kind == "scene" and name not in self._index.by_id:
            message = f"there is no scene with the id {name!r}{suggestion(name, self._index.by_id)}"
            yield location.problem("unknown-scene", message, "warning")
        elif name in self._script_texts:
            return
        elif kind == "action":
            game = with_ability_actions(self._index.project.game.model, self._index.catalogue.resolved)
            if name not in (actions := game.input_actions()):
                yield location.problem("unknown-action", no_such_action(name, actions), "warning")
        elif kind in ("entity", "target") and name not in self._targets and "#" not in name:
            message = f"no scene has a place or an entity {name!r}{suggestion(name, self._targets)}"
            yield location.problem("unknown-target", message, "warning")
        elif (kind, name) in self._provided or (kind, name) in file_index.provided:
            return
        elif kind == "event" and name not in EVENTS:
            yield location.problem(
                "unknown-event", f"nothing sends the event {name!r}{suggestion(name, EVENTS)}", "warning"
            )
        elif verb := _PROVIDED_BY.get(kind):
            is_declared = name in self._index.project.game.model.declared().get(kind, ())  # so it is not misspelt
            provided = (other for other_kind, other in self._provided if other_kind == kind)
            hint = "" if is_declared else suggestion(name, provided)
            yield location.problem(f"{kind}-never-{verb}", f"the {kind} {name!r} is never {verb}{hint}", "warning")

    def _check_file(self, reference: NameUse) -> Iterator[Problem | None]:
        """Report a missing file at every use, and a damaged file only at its first."""
        kind = reference.kind
        path = reference.name
        location = reference.location
        if self._stamp(path) is None:
            yield location.problem("unknown-asset", self._missing_file_message(kind, path))
        elif (kind, path) not in self._decoded:
            self._decoded.add((kind, path))
            if finding := (yield from self._index.media.check(kind, path, self._stamp(path))):
                yield location.problem(f"bad-{kind}", finding if location.file == path else f"{path}: {finding}")

    def _why_missing(self, kind: str, path: str) -> str:
        files = self._index.project.files
        try:
            files.locate(path)
        except InputError as error:
            return f"{path}: {error.problems[0].message}"
        others = files.find("assets", *(IMAGE_SUFFIXES if kind == "image" else [""]))
        return f"there is no file {path!r}{suggestion(path, others)}"
