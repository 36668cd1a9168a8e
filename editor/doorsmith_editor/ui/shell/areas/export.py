"""Exporting."""

from functools import partial

from doorsmith.core.problems import InputError
from doorsmith_editor.project.naming import counted
from doorsmith_editor.ui.export import work
from doorsmith_editor.ui.shell.areas.area import Action, Area
from doorsmith_editor.ui.shell.dialogs import FolderDialog
from doorsmith_editor.ui.shell.workspace import Workspace
from doorsmith_editor.ui.tasks import Cancelled, run_task


def export(space: Workspace) -> None:
    session, root = space.session, space.session.project.files.root
    try:
        build = run_task(space, "Building the game", partial(work.build_game, session.project), interruptible=True)
    except Cancelled:
        return
    except InputError as error:
        session.notify(f"Export is held up by {counted(len(error.problems), 'error')}. See Problems.", failed=True)
        space.show_problems()
        return
    about = "A manifest, banks and assets that play without the project. Unsaved edits are included."
    folder = root.parent / f"{root.name}-export"

    def write() -> None:
        run_task(space, "Exporting", partial(work.export_build, build, dialog.folder))

    dialog: FolderDialog = FolderDialog(space, "Export", about, folder, "Export", write)
    if dialog.exec():
        session.notify(f"Exported {counted(len(build.banks), 'bank')} to {dialog.folder}")
    dialog.deleteLater()


AREA = Area({"export": Action("Export…", export, "Ctrl+E", "export")})
