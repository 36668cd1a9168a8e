"""The File menu's commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from doorsmith.core.problems import InputError
from doorsmith.model.project.project import GAME_FILE, read_project
from doorsmith_editor.exchange.importers.formats import SUFFIXES
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.project.storage.new_project import Template, create_project
from doorsmith_editor.ui.dialogs.folder_dialog import NewProjectDialog, TemplateDialog
from doorsmith_editor.ui.dialogs.prompts import ask_to_overwrite, ask_to_save
from doorsmith_editor.ui.export.exporter import export_after_save
from doorsmith_editor.ui.importing.result import show_import_result
from doorsmith_editor.ui.state.preferences import Preferences
from doorsmith_editor.ui.tasks.background import Cancelled, run_task
from doorsmith_editor.ui.widgets.basic import commit_typing
from doorsmith_editor.ui.window import project_loading
from doorsmith_editor.ui.workspace.workspace import Workspace


class FileCommandsHost(Protocol):
    """What these commands need of the window."""

    workspace: Workspace | None

    def show_document(self, document: Document | None) -> None: ...

    def notify(self, text: str, failed: bool = False) -> None: ...


class FileCommands:
    """Creates, opens, imports, saves and closes projects."""

    def __init__(self, host: FileCommandsHost, parent: QWidget, preferences: Preferences) -> None:
        self._host = host
        self._parent = parent
        self._preferences = preferences
        self._maps_folder = ""

    def new(self) -> None:
        if self.may_close():
            dialog = TemplateDialog(self._parent, self._preferences.projects_folder)
            if dialog.exec():
                self._preferences.trust(dialog.folder, read_project(dialog.folder).game.model.id)
                self._open(dialog.folder)
            dialog.deleteLater()

    def open_sample(self, template: Template) -> None:
        if self.may_close():
            home = self._preferences.projects_folder
            folder = home / unique_name(template, (path.name for path in home.glob(f"{template}*")), "_")
            with self._reporting():
                create_project(folder, template)
                self._preferences.trust(folder, read_project(folder).game.model.id)
                self._open(folder)
                self._host.notify(f"This is your own copy of the sample, in {folder}. Press F5 to play it.")

    def ask_and_open(self) -> None:
        home = self._preferences.projects_folder
        start = str(home if home.is_dir() else Path.home())
        file, _ = QFileDialog.getOpenFileName(
            self._parent, "Open a project", start, f"Doorsmith projects ({GAME_FILE})"
        )
        if file:
            self.open(Path(file))

    def open(self, folder: Path) -> None:
        if self.may_close():
            self._open(folder)

    def ask_and_import(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        chosen, _ = QFileDialog.getOpenFileNames(
            self._parent, "Import from Tiled or LDtk", self._maps_folder, f"Tiled and LDtk files ({patterns})"
        )
        if chosen:
            self.import_paths(list(map(Path, chosen)))

    def ask_and_import_folder(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self._parent, "Import every map in a folder", self._maps_folder):
            self.import_paths([Path(chosen)])

    def open_dropped(self, paths: list[Path]) -> None:
        """A project, as its folder or its game.json, is opened. Anything else is imported, as one game."""
        if len(paths) == 1 and (paths[0].name == GAME_FILE or _is_project(paths[0])):
            self.open(paths[0])
        else:
            self.import_paths(paths)

    def import_paths(self, paths: list[Path]) -> None:
        # Imported lazily: the importers load an XML parser and an image library, which would slow start-up.
        from doorsmith_editor.ui.importing.steps import ImportSteps

        self._maps_folder = str(paths[0].parent)
        workspace = self._host.workspace
        plans = []
        with self._reporting():
            steps = ImportSteps(self._parent, paths, workspace.session.project if workspace else None)
            if workspace:
                plans.append(steps.into(workspace.session.document))
            else:
                home = self._preferences.projects_folder
                dialog = NewProjectDialog(
                    self._parent, steps.name, home, lambda folder, name: plans.append(steps.as_project(folder, name))
                )
                if dialog.exec():
                    self._open(dialog.folder)
                dialog.deleteLater()
        if plans and (workspace := self._host.workspace):
            self._host.notify(show_import_result(workspace, plans[0]))

    def save(self) -> bool:
        if workspace := self._host.workspace:
            try:
                conflicts = workspace.session.document.conflicts()
                if conflicts and not ask_to_overwrite(self._parent, conflicts):
                    return False
                workspace.session.document.save()
            except InputError as error:
                self._host.notify(f"Not saved; your edits are still here. {error}", failed=True)
                return False
            workspace.statusBar().showMessage("Saved", 1500)
            export_after_save(workspace)
        return True

    def close(self) -> None:
        if self.may_close():
            self._host.show_document(None)

    def may_close(self) -> bool:
        """Ask what to do with unsaved edits. False if the project must stay open."""
        commit_typing()
        workspace = self._host.workspace
        if workspace is None or not workspace.session.document.modified:
            return True
        answer = ask_to_save(self._parent, workspace.session.project.game.model.name)
        return (
            self.save() if answer == QMessageBox.StandardButton.Save else answer == QMessageBox.StandardButton.Discard
        )

    def _open(self, folder: Path) -> None:
        with self._reporting():
            work = partial(project_loading.open_project, folder)
            self._host.show_document(run_task(self._parent, "Opening the project", work, interruptible=True))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Cancelled:
            self._host.notify("Cancelled. Nothing was changed.")
        except InputError as error:
            self._host.notify(str(error), failed=True)


def _is_project(folder: Path) -> bool:
    """Other engines' games have a game.json too."""
    try:
        return (folder / GAME_FILE).is_file() and (folder / "scenes").is_dir()
    except OSError:
        return False
