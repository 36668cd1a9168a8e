"""The solver's panel, and its marks on the graph."""

from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.solver.background_solver import BackgroundSolver
from doorsmith_editor.ui.solver.graph_marks import marks_for
from doorsmith_editor.ui.solver.panel import SolverPanel
from doorsmith_editor.ui.workspace.workspace import Workspace


def solve(space: Workspace) -> None:
    panel = space.findChildren(SolverPanel)[0]
    space.show_panel(panel)
    panel.watcher.solve_now()


def _install(space: Workspace) -> None:
    watcher = BackgroundSolver(space.session)
    panel = SolverPanel(space.session, watcher)

    def show_verdict() -> None:
        verdict, scenes = watcher.verdict, [scene.model.id for scene in space.session.project.registered()]
        if not watcher.busy:
            space.tabs.graph.set_marks(
                "solver", marks_for(verdict, scenes, panel.shading.isChecked()) if verdict else {}
            )
            faults = len(verdict.traps) + (verdict.winnable is False) if verdict else 0
            space.docks.set_caption("Solver", f"Solver ({faults})" if faults else "Solver")

    space.add_panel("Solver", panel, beside="reports")
    watcher.changed.connect(show_verdict)
    space.problems.solver_wanted.connect(lambda: space.show_panel(panel))
    panel.shading.toggled.connect(show_verdict)
    panel.tour_wanted.connect(space.play.show_tour)


ACTION_SET = ActionSet(
    {"solve": EditorAction("Solve the game", solve, "Ctrl+Shift+S", "check-decagram-outline")},
    {"Play": "solve"},
    _install,
)
