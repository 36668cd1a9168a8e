"""Solving the project in the background, again after each edit."""

from typing import Any

from PySide6.QtCore import QObject, Signal

from doorsmith.banks.build import Build
from doorsmith.core.incremental import IncrementalTask, run_to_end
from doorsmith.core.problems import InputError
from doorsmith.model.project.sources import Source
from doorsmith_editor.solver.faults import is_solved_only_on_request
from doorsmith_editor.solver.mends.edits import Mend
from doorsmith_editor.solver.mends.trying import hand_made_in
from doorsmith_editor.solver.process.messages import Update
from doorsmith_editor.solver.report.verdict import Verdict
from doorsmith_editor.solver.solving import tours_of
from doorsmith_editor.ui.solver.solver_process import solver_process
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.tasks.time_sliced import TimeSlicedTask

_DELAY_MS = 250
_DELAY_MS_PER_SCENE = 2
_MAX_EXTRA_DELAY_MS = 2000

_Task = tuple[object, Build | str]
"""A key for the solver's inputs, and the build to solve or the reason that there is none."""


class BackgroundSolver(QObject):
    """Starts the solver after the checks have run, and publishes its verdict to the session."""

    changed = Signal()
    progressed = Signal()
    """Only `doing`, or `early_win`, has changed."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.verdict: Verdict | None = None
        self.mends: tuple[Mend, ...] = ()
        self.early_win: Verdict | None = None
        """While it is busy: set once it knows that the game can be won."""
        self.busy = False
        """Whether a verdict is on its way. It is not while it looks for mends."""
        self.doing = ""
        self.blocked_reason = ""
        """Why there is no verdict, and none on its way."""
        self._session = session
        self._process = solver_process()
        self._job = 0
        self._solved_inputs: object = None
        self._solved_revisions: object = None
        self._prepare_task = TimeSlicedTask(self, session.document.history, self._prepare, self._begin)
        self._process.updated.connect(self._take)
        session.edit_finished.connect(self._on_edit)
        session.closed.connect(self.stop)

    @property
    def is_up_to_date(self) -> bool:
        """Whether the verdict and the mends are about the project as it is now."""
        return not self.busy and self._solved_revisions == self._revisions()

    def solve_now(self) -> None:
        self._solved_inputs = None
        self._session.check()
        self._prepare_task.stop()
        self._begin(run_to_end(self._prepare(asked=True)))

    def stop(self) -> None:
        self._prepare_task.stop()
        self._cancel(forget_banks=True)

    def _cancel(self, forget_banks: bool = False) -> None:
        self._process.cancel(self._job, forget_banks)
        self._job = 0
        self._solved_inputs = None
        self.busy, self.doing, self.early_win = False, "", None

    def _on_edit(self) -> None:
        self._prepare_task.stop()  # a check follows, and starts it again
        if self.doing and self._solved_revisions != self._revisions():
            self._cancel()
            self.busy, self.doing = True, "Waiting for the checks"
            self.changed.emit()

    def solve_soon(self) -> None:
        """Schedule a solve, once the checks have run. Preparing a large game takes a few frames, so it waits longer."""
        self._prepare_task.start(
            _DELAY_MS + min(_DELAY_MS_PER_SCENE * len(self._session.project_index.registered), _MAX_EXTRA_DELAY_MS)
        )

    def _revisions(self) -> object:
        project = self._session.project
        sources: list[Source[Any]] = [project.game, *project.registered()]
        sources += (*project.archetypes.values(), *project.tilesets.values())
        return [(source, source.revision) for source in sources]

    def _prepare(self, asked: bool = False) -> IncrementalTask[_Task | None]:
        """Compile the game and send it, in time slices. Returns None if the solver's inputs have not changed."""
        session = self._session
        project = self._session.project
        errors = any(problem.severity == "error" for problem in session.problems)
        inputs = errors, session.project_index.scripts.revision, self._revisions(), tours_of(project.files)
        if inputs == self._solved_inputs:
            return None
        if errors:
            return inputs, "Mend the errors under Problems first."
        if not asked and is_solved_only_on_request(project):
            return inputs, "A game this large is solved only when you ask."
        try:
            build = yield from session.document.compiler.building_whole_game()
            yield from self._process.preparing(build)
        except InputError as error:
            return inputs, str(error)
        return inputs, build

    def _begin(self, task: _Task | None) -> None:
        if task is None:
            return
        self._cancel()
        self._solved_inputs, build = task
        self._solved_revisions = self._revisions()
        self.mends = ()
        self.blocked_reason = build if isinstance(build, str) else self._start(build)
        if self.blocked_reason:
            self._publish(None)
        self.changed.emit()

    def _start(self, build: Build) -> str:
        """Gives why it could not, if so."""
        project = self._session.project
        try:
            self._job = self._process.solve(build, tours_of(project.files), hand_made_in(project))
        except (InputError, OSError) as error:
            return str(error)
        self.busy, self.doing = True, "Starting"
        return ""

    def _take(self, update: Update) -> None:
        if update.number != self._job:
            return
        is_news = update.is_decided and (self.busy or update.mends != self.mends)
        self.doing = update.doing
        self.mends = update.mends
        self.early_win = None if update.is_decided else update.verdict
        if update.is_decided and self.busy:
            self.busy = False
            self._publish(update.verdict)
        (self.changed if is_news else self.progressed).emit()

    def _publish(self, verdict: Verdict | None) -> None:
        self.verdict = self._session.verdict = verdict
        self._session.verdict_changed.emit()
