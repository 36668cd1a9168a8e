"""All the checks, and the builds that they allow."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from doorsmith.banks.budget import budget_problems
from doorsmith.banks.build import Build
from doorsmith.banks.compiler import Compiler
from doorsmith.core.gc_pause import gc_paused
from doorsmith.core.incremental import IncrementalTask, run_to_end
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.checks import structure
from doorsmith_editor.analysis.checks.custom_fields import archetype_field_problems, scene_field_problems
from doorsmith_editor.analysis.checks.generator import world_problems
from doorsmith_editor.analysis.checks.links import LinkChecks
from doorsmith_editor.analysis.checks.references import ReferenceChecks
from doorsmith_editor.analysis.checks.spawn_zones import zone_problems
from doorsmith_editor.analysis.checks.terrains import terrain_problems
from doorsmith_editor.analysis.index.include_list import include_problems
from doorsmith_editor.analysis.index.project_index import ProjectIndex


@gc_paused()
def find_problems(survey: ProjectIndex, compiler: Compiler) -> list[Problem]:
    """Errors first. A draft is not part of the game, so the faults inside one are only warnings."""
    return run_to_end(find_problems_in_steps(survey, compiler))


def find_problems_in_steps(survey: ProjectIndex, compiler: Compiler) -> IncrementalTask[list[Problem]]:
    """The same, in short steps. Abandon it if the project changes between two."""
    survey.refresh()
    survey.scripts.refresh()
    project, contents = survey.project, []
    drafts = {scene.path for scene in survey.scenes if scene not in survey.registered}
    for found in _faults_of_contents(survey):
        if found:
            contents.append(found)
        yield
    problems = [
        *project.read_problems(),
        *structure.registry_problems(project),
        *structure.duplicate_problems(project),
        *structure.archetype_problems(survey),
        *include_problems(project),
        *(replace(problem, severity="warning") if problem.file in drafts else problem for problem in contents),
    ]
    if project.game.model.budget != "desktop" and survey.registered:
        problems += budget_problems(compiler.whole_game())
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.severity != "error")


def _faults_of_contents(survey: ProjectIndex) -> Iterator[Problem | None]:
    """None stands for a piece of work that found nothing."""
    for check in (structure.scene_problems, zone_problems, scene_field_problems):
        for scene in survey.scenes:
            yield from survey.remembered(scene, check, partial(check, survey, scene))
            yield None
    yield from world_problems(survey)
    yield from archetype_field_problems(survey)
    yield from terrain_problems(survey.project)
    yield from ReferenceChecks(survey).problems()
    yield from LinkChecks(survey).problems()


def checked_build(survey: ProjectIndex, compiler: Compiler, only: SceneSource | None = None) -> Build:
    """The whole game, or one scene of it. Raises `InputError` with the errors that stand in the way.

    One scene is held up only by errors in its own file.
    """
    return build_if_no_errors(find_problems(survey, compiler), compiler, only)


def build_if_no_errors(problems: list[Problem], compiler: Compiler, only: SceneSource | None) -> Build:
    """`checked_build`, for a project that has just been checked."""
    errors = [problem for problem in problems if problem.severity == "error"]
    if blocking := [error for error in errors if only is None or (error.file == only.path and _is_local(error))]:
        raise InputError(*blocking)
    return compiler.one_scene(only) if only else compiler.whole_game()


def _is_local(error: Problem) -> bool:
    """A door's far end may be missing because another file is broken, and the run never goes through it anyway."""
    return error.code not in ("unknown-scene", "unknown-target")
