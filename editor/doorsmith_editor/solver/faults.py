"""What an export says first: that the game cannot be won, or has traps."""

from collections.abc import Callable

from doorsmith.banks.compiler import Compiler
from doorsmith.core.problems import InputError
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.analysis.checks.run import checked_build
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.solver.solving import find_faults

SECONDS = 10
_MOST_CELLS_UNASKED, _MOST_CELLS_A_SCENE = 1 << 21, 256 * 256


def is_solved_only_on_request(project: ProjectSource) -> bool:
    """A large game's grids are copied, and dividing one scene into regions cannot be paused."""
    cells = [scene.walls.size for scene in project.registered()]
    return sum(cells) > _MOST_CELLS_UNASKED or max(cells, default=0) > _MOST_CELLS_A_SCENE


def export_warnings(project: ProjectSource, pause: Callable[[], None] = lambda: None) -> list[str]:
    """Sentences. There are none for a project with errors, which the export itself reports."""
    if is_solved_only_on_request(project):
        return []
    try:
        verdict = find_faults(checked_build(ProjectIndex(project), Compiler(project)), SECONDS, pause)
    except InputError:
        return []
    return [problem.message for problem in verdict.problems(project.game.path, {})]
