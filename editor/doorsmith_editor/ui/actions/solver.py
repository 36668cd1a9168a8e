"""The Solve action. Also installs the Solver panel and its marks on the graph."""

from doorsmith_editor.ui.actions.action import ActionSet, EditorAction
from doorsmith_editor.ui.solver.background_solver import BackgroundSolver
from doorsmith_editor.ui.solver.graph_marks import legend_for, marks_for
from doorsmith_editor.ui.solver.legend import StageLegend
from doorsmith_editor.ui.solver.panel import SolverPanel
from doorsmith_editor.ui.workspace.workspace import Workspace


def solve(workspace: Workspace) -> None:
    panel = workspace.findChildren(SolverPanel)[0]
    workspace.show_panel(panel)
    panel.solver.solve_now()


def add_intent(workspace: Workspace) -> None:
    panel = workspace.findChildren(SolverPanel)[0]
    workspace.show_panel(panel)
    panel.ask_for_an_intent()


def _install(workspace: Workspace) -> None:
    solver = BackgroundSolver(workspace.session)
    panel = SolverPanel(workspace.session, solver)

    legend = StageLegend(workspace.tabs.graph)

    def show_verdict() -> None:
        verdict = solver.verdict
        scenes = [scene.model.id for scene in workspace.session.project.registered()]
        if not solver.busy:
            workspace.tabs.graph.set_marks(
                "solver", marks_for(verdict, scenes, panel.shading.isChecked()) if verdict else {}
            )
            legend.show_rows(legend_for(verdict) if verdict and panel.shading.isChecked() else ())
            faults = len(verdict.traps) + len(verdict.broken_intents) + (verdict.winnable is False) if verdict else 0
            workspace.docks.set_caption("Solver", f"Solver ({faults})" if faults else "Solver")

    workspace.add_panel("Solver", panel, beside="reports")
    solver.changed.connect(show_verdict)
    workspace.problems.solver_requested.connect(lambda: workspace.show_panel(panel))
    panel.shading.toggled.connect(show_verdict)
    panel.tour_requested.connect(workspace.play.show_tour)


ACTION_SET = ActionSet(
    {
        "solve": EditorAction("Solve the game", solve, "Ctrl+Shift+S", "check-decagram-outline"),
        "add_intent": EditorAction("Add an intent…", add_intent),
    },
    {"Play": "solve add_intent"},
    _install,
)
