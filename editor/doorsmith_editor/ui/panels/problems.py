"""The Problems panel."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from doorsmith.core.problems import Problem
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.ui.state.navigation import go_to
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import empty_note, tooltip

_NO_PROBLEMS = "No problems. The project is checked as you edit."


class ProblemsPanel(QTreeWidget):
    """Lists errors and warnings. A click opens the editor for the cause."""

    solver_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(columnCount=2)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setHeaderHidden(True)
        self._session = session
        self._problems: list[Problem] = []
        self._icons = {"error": theme.icon("alert-circle", theme.ERROR), "warning": theme.icon("alert", theme.WARNING)}
        self._empty = empty_note(self, _NO_PROBLEMS)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.itemClicked.connect(self._go_to)
        self.itemActivated.connect(self._go_to)
        session.problems_changed.connect(self._reload)
        session.verdict_changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        self._problems = self._session.all_problems()
        self.clear()
        titles = Titles(self._session.project)
        for problem in self._problems:
            scene = self._session.project.scenes.get(problem.file)
            subject = titles.of(scene, problem.subject) if problem.subject else problem.where
            place = " › ".join(filter(None, (scene.model.title if scene else problem.file, subject)))
            message = titles.in_text(scene, problem.message)
            item = QTreeWidgetItem(self, [message[:1].upper() + message[1:], place])
            item.setIcon(0, self._icons[problem.severity])
            item.setForeground(1, QColor(theme.DIM))
            for index in (0, 1):
                item.setToolTip(index, tooltip(str(problem)))
        self.setColumnWidth(1, min(self.sizeHintForColumn(1) + 8, self.width() * 2 // 5))
        verdict = self._session.verdict
        is_undecided = verdict is not None and verdict.is_undecided
        self._empty.setText(
            f"The checks found nothing. {verdict.headline} See the Solver panel."
            if verdict and is_undecided
            else _NO_PROBLEMS
        )
        self._empty.setVisible(not self._problems)

    def _go_to(self, item: QTreeWidgetItem) -> None:
        session = self._session
        problem = self._problems[self.indexOfTopLevelItem(item)]
        if problem.code in ("unwinnable", "broken-intent"):
            self.solver_requested.emit()
            if problem.file in session.project.scenes:
                go_to(session, problem.file, problem.where, problem.subject)
        elif not go_to(session, problem.file, problem.where, problem.subject):
            session.notify(f"Mend this in a text editor, and Doorsmith will take it in: {problem}", failed=True)
