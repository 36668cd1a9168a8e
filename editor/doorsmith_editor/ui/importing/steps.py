"""Runs an import from the window. Each step may raise `InputError` or `Cancelled`, with nothing changed."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.exchange.importers.apply_import import ImportPlan, apply_plan, import_to_folder, plan_import
from doorsmith_editor.exchange.importers.common.records import PastImport
from doorsmith_editor.exchange.importers.convert import open_source
from doorsmith_editor.exchange.importers.reimport.matching import ImportMatcher
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.importing.mapping_dialog import MappingDialog
from doorsmith_editor.ui.tasks.background import Cancelled, TaskProgress, run_task

T = TypeVar("T")


class ImportSteps:
    """The constructor reads the file and shows the import dialog. Then call `into` or `as_project`."""

    def __init__(self, parent: QWidget, file: Path, project: ProjectSource | None) -> None:
        self._parent = parent
        self._file = file
        self._reader = reader = self._run("Reading the file", lambda _: open_source(file))
        earlier, match = self._run("Reading the file", lambda _: self._earlier(project)) if project else ([], None)
        dialog = MappingDialog(parent, file.name, reader.offer, earlier, match)
        accepted = dialog.exec()
        self._options = dialog.options
        self._target = dialog.target
        dialog.deleteLater()
        if not accepted:
            raise Cancelled

    def into(self, document: Document) -> ImportPlan:
        project = document.project
        plan = self._run(
            "Making the scenes", lambda _: plan_import(self._file, self._reader, project, self._options, self._target)
        )
        apply_plan(document, plan)
        return plan

    def as_project(self, folder: Path, name: str) -> ImportPlan:
        return self._run(
            "Making the scenes",
            lambda progress: import_to_folder(
                self._file, self._reader, folder, self._options, name=name, before_writing=progress.commit
            ),
        )

    def _earlier(self, project: ProjectSource) -> tuple[list[PastImport], PastImport | None]:
        known = ImportMatcher(self._file, self._reader, project)
        return known.candidates, known.match

    def _run(self, doing: str, work: Callable[[TaskProgress], T]) -> T:
        def reported(progress: TaskProgress) -> T:
            progress.report(doing)
            return work(progress)

        return run_task(self._parent, f"Importing {self._file.name}", reported, interruptible=True)
