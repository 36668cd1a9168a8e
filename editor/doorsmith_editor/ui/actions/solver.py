"""The Solve action. Also installs the Solver panel and its marks on the graph."""

from functools import partial
from typing import TYPE_CHECKING

from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from doorsmith_editor.ui.solver.background_solver import BackgroundSolver
    from doorsmith_editor.ui.solver.legend import StageLegend
    from doorsmith_editor.ui.solver.panel import SolverPanel


def solve(workspace: Workspace) -> None:
    workspace.docks.show("Solver")
    workspace.part(_make_solver).get().solve_now()


def add_intent(workspace: Workspace) -> None:
    workspace.docks.show("Solver")
    workspace.part(_make_panel).get().ask_for_an_intent()


def _make_solver(workspace: Workspace) -> "BackgroundSolver":
    from doorsmith_editor.ui.solver.background_solver import BackgroundSolver

    solver = BackgroundSolver(workspace.session)
    solver.changed.connect(partial(_show_verdict, workspace))
    return solver


def _make_panel(workspace: Workspace) -> "SolverPanel":
    from doorsmith_editor.ui.solver.panel import SolverPanel

    panel = SolverPanel(workspace.session, workspace.part(_make_solver).get())
    panel.shading.toggled.connect(lambda: _show_verdict(workspace))
    panel.tour_requested.connect(workspace.play.show_tour)
    return panel


def _make_legend(workspace: Workspace) -> "StageLegend":
    from doorsmith_editor.ui.solver.legend import StageLegend

    return StageLegend(workspace.tabs.graph)


def _show_verdict(workspace: Workspace) -> None:
    from doorsmith_editor.ui.solver.graph_marks import legend_for, marks_for

    solver = workspace.part(_make_solver).get()
    if solver.busy:
        return
    verdict = solver.verdict
    panel = workspace.part(_make_panel).if_made
    is_shaded = panel is None or panel.shading.isChecked()
    scenes = [scene.model.id for scene in workspace.session.project.registered()]
    workspace.tabs.graph.set_marks("solver", marks_for(verdict, scenes, is_shaded) if verdict else {})
    workspace.part(_make_legend).get().show_rows(legend_for(verdict) if verdict and is_shaded else ())
    faults = len(verdict.traps) + len(verdict.broken_intents) + (verdict.winnable is False) if verdict else 0
    workspace.docks.set_caption("Solver", f"Solver ({faults})" if faults else "Solver")


def _install(workspace: Workspace) -> None:
    workspace.add_panel("Solver", workspace.part(_make_panel), "reports")
    workspace.session.problems_changed.connect(lambda: workspace.part(_make_solver).get().solve_soon())
    workspace.panels.problems.when_made(
        lambda panel: panel.solver_requested.connect(lambda: workspace.docks.show("Solver"))
    )


ACTION_SET = ActionSet(
    {
        "solve": EditorAction("Solve the game", solve, "Ctrl+Shift+S", "check-decagram-outline"),
        "add_intent": EditorAction("Add an intent…", add_intent),
    },
    {"Play": "solve add_intent"},
    _install,
)
