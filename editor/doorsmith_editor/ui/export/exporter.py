"""The export commands: checking the project, opening the dialog, and exporting on save."""

from functools import partial

from PySide6.QtCore import QObject

from doorsmith.core.problems import InputError
from doorsmith_editor.exchange.exporters.settings import on_save_folder
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.tasks.background import Cancelled, TaskProgress, run_task
from doorsmith_editor.ui.workspace.workspace import Workspace


class Exporter(QObject):
    """Runs an export, and remembers its choices. It is a child of the workspace, created on first use."""

    def __init__(self, workspace: Workspace) -> None:
        from doorsmith_editor.ui.export.dialog import ExportChoices

        super().__init__(workspace)
        self._workspace = workspace
        self._choices = ExportChoices()

    def ask(self, first: str | None = None) -> None:
        from doorsmith_editor.ui.export.dialog import ExportDialog

        workspace = self._workspace
        session = self._workspace.session
        session.check()
        if errors := sum(problem.severity == "error" for problem in session.problems):
            session.notify(f"Export is held up by {counted(errors, 'error')}. See Problems.", failed=True)
            workspace.show_problems()
            return
        self._choices.format = first or self._choices.format
        try:
            warnings = run_task(workspace, "Looking for traps", partial(_warnings, session))
        except Cancelled:
            return
        dialog = ExportDialog(workspace, session.project, self._choices, warnings)
        if dialog.exec() and dialog.exported:
            what, left_out = dialog.exported
            session.notify(
                f"Exported {what} to {dialog.folder}" + (". The Console lists what was left out." * bool(left_out))
            )
            for note in left_out:
                session.logged.emit(f"    Left out: {note}")
            if left_out:
                workspace.docks.show("Console")
        dialog.deleteLater()


def _warnings(session: Session, progress: TaskProgress) -> list[str]:
    """Solve the game for warnings. The last verdict may be stale, so only a very large game uses that."""
    from doorsmith_editor.solver.faults import export_warnings, is_solved_only_on_request

    if is_solved_only_on_request(session.project):
        return [problem.message for problem in session.all_problems() if problem not in session.problems]
    warnings = export_warnings(session.project, partial(progress.report, "Can the game be won?"))
    if not warnings and (verdict := session.verdict) and verdict.has_goal and verdict.winnable is None:
        return [f"{verdict.headline} The Solver panel says why."]
    return warnings


def ask_and_export(workspace: Workspace, first: str | None = None) -> None:
    """Open the Export dialog, with the format `first` chosen if it is given."""
    (workspace.findChild(Exporter) or Exporter(workspace)).ask(first)


def export_after_save(workspace: Workspace) -> None:
    """Run the export that the project asks for at every save, if it asks for one."""
    from doorsmith_editor.exchange.exporters.formats import FORMATS

    session = workspace.session
    try:
        if folder := on_save_folder(session.project.files):
            work = partial(FORMATS["json"].export, session.project, folder)
            run_task(workspace, "Exporting JSON", work, interruptible=True)
            workspace.statusBar().showMessage(f"Saved, and exported to {folder}", 2500)
    except Cancelled:
        session.notify("Saved, but not exported.")
    except InputError as error:
        session.notify(f"Saved, but not exported. {error.problems[0]}", failed=True)
