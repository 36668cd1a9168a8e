"""Running every check, and compiling a project only if it has no errors."""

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
from doorsmith_editor.analysis.checks.actions import routine_problems, tile_action_problems
from doorsmith_editor.analysis.checks.creatures import creature_problems
from doorsmith_editor.analysis.checks.custom_fields import archetype_field_problems, scene_field_problems
from doorsmith_editor.analysis.checks.generator import world_problems
from doorsmith_editor.analysis.checks.include_list import include_problems
from doorsmith_editor.analysis.checks.input_actions import binding_problems
from doorsmith_editor.analysis.checks.items import item_problems
from doorsmith_editor.analysis.checks.languages import language_problems
from doorsmith_editor.analysis.checks.links import LinkChecks
from doorsmith_editor.analysis.checks.platforms import platform_problems
from doorsmith_editor.analysis.checks.references import ReferenceChecks
from doorsmith_editor.analysis.checks.shops import shop_problems
from doorsmith_editor.analysis.checks.skins import skin_problems
from doorsmith_editor.analysis.checks.spawn_zones import zone_problems
from doorsmith_editor.analysis.checks.sprites import sprite_problems
from doorsmith_editor.analysis.checks.terrains import terrain_problems
from doorsmith_editor.analysis.index.project_index import ProjectIndex


@gc_paused()
def find_problems(index: ProjectIndex, compiler: Compiler) -> list[Problem]:
    """Run every check. Errors come first. A draft is not part of the game, so its errors become warnings."""
    return run_to_end(find_problems_in_steps(index, compiler))


def find_problems_in_steps(index: ProjectIndex, compiler: Compiler) -> IncrementalTask[list[Problem]]:
    """`find_problems` as an incremental task. Abandon it if the project changes between steps."""
    index.refresh()
    index.scripts.refresh()
    for _ in index.scenes.values():  # a scene is indexed as it is first read
        yield
    project = index.project
    contents = []
    drafts = {scene.path for scene in index.scenes if scene not in index.registered}
    for found in _content_problems(index):
        if found:
            contents.append(found)
        yield
    problems = [
        *project.read_problems(),
        *structure.registry_problems(project),
        *structure.duplicate_problems(project),
        *structure.archetype_problems(index),
        *include_problems(project),
        *(replace(problem, severity="warning") if problem.file in drafts else problem for problem in contents),
    ]
    if project.game.model.budget != "desktop" and index.registered:
        problems += budget_problems(compiler.whole_game())
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.severity != "error")


def _content_problems(index: ProjectIndex) -> Iterator[Problem | None]:
    """The problems inside files. None marks a point to pause."""
    of_components = (platform_problems, creature_problems, shop_problems)
    for check in (structure.scene_problems, *of_components, zone_problems, scene_field_problems):
        for scene in index.scenes:
            yield from index.cached_check(scene, check, partial(check, index, scene))
            yield None
    yield from world_problems(index)
    yield from binding_problems(index.project.game.model)
    yield from item_problems(index.project.game.model)
    yield from skin_problems(index)
    yield from sprite_problems(index)
    yield from routine_problems(index.project.game.model)
    yield from tile_action_problems(index)
    yield from archetype_field_problems(index)
    yield from terrain_problems(index.project)
    yield from ReferenceChecks(index).problems()
    yield from LinkChecks(index).problems()
    yield from language_problems(index.project)


def checked_build(index: ProjectIndex, compiler: Compiler, only: SceneSource | None = None) -> Build:
    """Check and compile the whole game, or one scene. Raises `InputError` with the errors that prevent it.

    A single scene is blocked only by errors in its own file.
    """
    return build_if_no_errors(find_problems(index, compiler), compiler, only)


def build_if_no_errors(problems: list[Problem], compiler: Compiler, only: SceneSource | None) -> Build:
    """`checked_build`, for a project that has just been checked."""
    errors = [problem for problem in problems if problem.severity == "error"]
    if blocking := [error for error in errors if only is None or (error.file == only.path and _is_local(error))]:
        raise InputError(*blocking)
    return compiler.one_scene(only) if only else compiler.whole_game()


def _is_local(error: Problem) -> bool:
    """Whether an error blocks playing its scene alone. A broken link does not, since such a run never follows it."""
    return error.code not in ("unknown-scene", "unknown-target")
