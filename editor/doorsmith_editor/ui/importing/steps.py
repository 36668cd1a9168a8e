"""Runs an import from the window. Each step may raise `InputError` or `Cancelled`, with nothing changed."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.exchange.importers.apply_import import (
    ImportPlan,
    apply_plan,
    import_to_folder,
    plan_import,
    survey_source,
)
from doorsmith_editor.exchange.importers.assembly.survey import GameSurvey
from doorsmith_editor.exchange.importers.convert import open_source
from doorsmith_editor.exchange.importers.reimport.matching import ImportMatcher
from doorsmith_editor.exchange.importers.sources.import_source import ImportSource
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.importing.mapping_dialog import MappingDialog
from doorsmith_editor.ui.tasks.background import Cancelled, TaskProgress, run_task

T = TypeVar("T")


class ImportSteps:
    """The constructor reads the files and shows the import dialog. Then call `into` or `as_project`."""

    def __init__(self, parent: QWidget, paths: Sequence[Path], project: ProjectSource | None) -> None:
        self._parent = parent
        self._title = f"Importing {paths[0].name if len(paths) == 1 else counted(len(paths), 'file')}"
        self._source, survey, matcher = self._run(lambda progress: _read(paths, project, progress))
        self.name = self._source.name if self._source.is_set else self._source.path.stem
        """For a new project."""
        earlier, match = (matcher.candidates, matcher.match) if matcher else ([], None)
        dialog = MappingDialog(parent, self._source.name, survey, earlier, match)
        accepted = dialog.exec()
        self._options = dialog.options
        self._target = dialog.target
        dialog.deleteLater()
        if not accepted:
            raise Cancelled

    def into(self, document: Document) -> ImportPlan:
        project = document.project
        plan = self._run(
            lambda progress: plan_import(self._source, project, self._options, self._target, None, progress.report)
        )
        apply_plan(document, plan)
        return plan

    def as_project(self, folder: Path, name: str) -> ImportPlan:
        return self._run(
            lambda progress: import_to_folder(
                self._source, folder, self._options, name=name, before_writing=progress.commit, progress=progress.report
            )
        )

    def _run(self, work: Callable[[TaskProgress], T]) -> T:
        return run_task(self._parent, self._title, work, interruptible=True)


def _read(
    paths: Sequence[Path], project: ProjectSource | None, progress: TaskProgress
) -> tuple[ImportSource, GameSurvey, ImportMatcher | None]:
    progress.report("Looking for maps")
    source = open_source(*paths, progress=progress.report)
    matcher = ImportMatcher(source, project) if project else None
    return source, survey_source(source, project, matcher.match if matcher else None, progress.report), matcher
