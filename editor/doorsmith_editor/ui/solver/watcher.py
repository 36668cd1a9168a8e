"""Solving the project in the background, again after each edit."""

import gc
import threading
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QAbstractEventDispatcher, QCoreApplication, QObject, QTimer, Signal

from doorsmith.banks.build import Build
from doorsmith.core.problems import InputError
from doorsmith.model.sources import Source
from doorsmith_editor.analysis.solver.verdict import Verdict, solve
from doorsmith_editor.ui.session import Session

_DELAY_MS, _POLL_MS = 250, 40
_MOST_CELLS_UNASKED = 1 << 21
"""Compiling a game copies its grids on the window's thread, so a larger one is solved only on request."""


class _Cancelled(Exception):
    pass


class _Job(threading.Thread):
    """It works only while the window is idle: two threads that both run Python would slow every stroke."""

    def __init__(self, build: Build) -> None:
        super().__init__(name="doorsmith-solver", daemon=True)
        self.verdict: Verdict | None = None
        self.may_work, self.cancelled, self._build = threading.Event(), False, build

    def run(self) -> None:
        try:
            with suppress(_Cancelled):
                self.verdict = solve(self._build, breathe=self._breathe)
        except Exception as error:  # so that a fault in it cannot leave the panel waiting for ever
            self.verdict = Verdict(None, f"Undecided: the solver failed ({error!r}).", gave_up=True)

    def _breathe(self) -> None:
        self.may_work.wait()
        if self.cancelled:
            raise _Cancelled


class SolverWatcher(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.verdict: Verdict | None = None
        self.obstacle = ""
        """Why there is no verdict, and none on its way."""
        self._session = session
        self._job: _Job | None = None
        self._solved: object = None
        self._delay, self._poll = QTimer(self, singleShot=True, interval=_DELAY_MS), QTimer(self, interval=_POLL_MS)
        self._delay.timeout.connect(self._solve_if_changed)
        self._poll.timeout.connect(self._collect)
        session.problems_changed.connect(self._delay.start)
        session.closed.connect(self.stop)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def solve_now(self) -> None:
        self._solved = None
        self._session.check()
        self._solve_if_changed(asked=True)

    def stop(self) -> None:
        self._delay.stop()
        job, self._job = self._job, None
        if job:
            job.cancelled = True
            job.may_work.set()
            job.join()
            self._poll.stop()
            _dispatcher().aboutToBlock.disconnect(self._let_it_work)
            _dispatcher().awake.disconnect(self._hold_it)
            gc.enable()

    def _solve_if_changed(self, asked: bool = False) -> None:
        session, project = self._session, self._session.project
        if session.document.history.in_step:
            self._delay.start()
            return
        sources: list[Source[Any]] = [project.game, *project.registered()]
        sources += [*project.archetypes.values(), *project.tilesets.values()]
        errors = any(problem.severity == "error" for problem in session.problems)
        contents = [errors, session.survey.scripts.revision, *((source, source.revision) for source in sources)]
        if contents == self._solved:
            return
        self.stop()
        self._solved, self.obstacle = contents, ""
        if errors:
            self.obstacle = "Mend the errors under Problems first."
        elif not asked and sum(scene.walls.size for scene in project.registered()) > _MOST_CELLS_UNASKED:
            self.obstacle = "A game this large is solved only when you ask."
        else:
            try:
                self._begin(session.document.compiler.whole_game())
            except InputError as error:
                self.obstacle = str(error)
        self.verdict = None if self.obstacle else self.verdict
        self.changed.emit()

    def _begin(self, build: Build) -> None:
        gc.disable()  # or the collector could end Qt objects on the solver's thread
        self._job = _Job(build)
        _dispatcher().aboutToBlock.connect(self._let_it_work)
        _dispatcher().awake.connect(self._hold_it)
        self._job.start()
        self._poll.start()

    def _collect(self) -> None:
        if self._job and not self._job.is_alive():
            self.verdict = self._job.verdict
            pending = self._delay.isActive()
            self.stop()
            if pending:
                self._delay.start()
            self.changed.emit()

    def _let_it_work(self) -> None:
        if self._job and not self._session.document.history.in_step:
            self._job.may_work.set()

    def _hold_it(self) -> None:
        if self._job:
            self._job.may_work.clear()


def _dispatcher() -> QAbstractEventDispatcher:
    dispatcher = QCoreApplication.eventDispatcher()
    assert dispatcher is not None
    return dispatcher
