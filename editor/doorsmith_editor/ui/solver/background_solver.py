"""Solving the project in the background, again after each edit."""

import threading
from contextlib import ExitStack, suppress
from typing import Any

from PySide6.QtCore import QAbstractEventDispatcher, QCoreApplication, QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from doorsmith.banks.build import Build
from doorsmith.core.gc_pause import gc_paused
from doorsmith.core.incremental import IncrementalTask, run_to_end
from doorsmith.core.problems import InputError
from doorsmith.model.project.sources import Source
from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.faults import is_solved_only_on_request
from doorsmith_editor.solver.report.verdict import Verdict
from doorsmith_editor.solver.solving import solve, tours_of
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.tasks.time_sliced import TimeSlicedTask

_DELAY_MS, _POLL_MS = 250, 40
_MS_A_SCENE, _MOST_MORE_MS = 2, 2000


_Task = tuple[object, Build | str]
"""What the solver reads, and the game to solve or else why it cannot be."""


class _Cancelled(Exception):
    pass


class _Job(threading.Thread):
    """It works only while the window is idle: two threads that both run Python would slow every stroke."""

    def __init__(self, build: Build, tours: dict[str, str]) -> None:
        super().__init__(name="doorsmith-solver", daemon=True)
        self.verdict: Verdict | None = None
        self.may_work, self.cancelled = threading.Event(), False
        self._build, self._tours = build, tours

    def run(self) -> None:
        try:
            with suppress(_Cancelled):
                self.verdict = solve(self._build, pause=self._pause, tours=self._tours)
        except Exception as error:  # so that a fault in it cannot leave the panel waiting for ever
            self.verdict = Verdict(doubts=[Assumption(f"The solver failed ({error!r}).")])

    def _pause(self) -> None:
        self.may_work.wait()
        if self.cancelled:
            raise _Cancelled


class BackgroundSolver(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.verdict: Verdict | None = None
        self.obstacle = ""
        """Why there is no verdict, and none on its way."""
        self._session = session
        self._job: _Job | None = None
        self._collector_pause = ExitStack()
        self._solved: object = None
        self._preparing = TimeSlicedTask(self, session.document.history, self._prepare, self._begin)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._collect)
        session.settled.connect(self._preparing.stop)  # a check follows, and starts it again
        session.problems_changed.connect(self._solve_soon)
        session.closed.connect(self.stop)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def solve_now(self) -> None:
        self._solved = None
        self._session.check()
        self._preparing.stop()
        self._begin(run_to_end(self._prepare(asked=True)))

    def stop(self) -> None:
        self._preparing.stop()
        self._end_job()

    def _end_job(self) -> None:
        job, self._job = self._job, None
        if job:
            job.cancelled = True
            job.may_work.set()
            job.join()
            self._poll.stop()
            _dispatcher().aboutToBlock.disconnect(self._let_it_work)
            _dispatcher().awake.disconnect(self._hold_it)
            self._collector_pause.close()

    def _solve_soon(self) -> None:
        """Starting over takes a large game a few frames, so it waits for a longer lull in the edits."""
        self._preparing.start(_DELAY_MS + min(_MS_A_SCENE * len(self._session.survey.registered), _MOST_MORE_MS))

    def _prepare(self, asked: bool = False) -> IncrementalTask[_Task | None]:
        """None if nothing that the solver reads has changed."""
        session, project, scenes = self._session, self._session.project, self._session.project.registered()
        sources: list[Source[Any]] = [project.game, *scenes, *project.archetypes.values(), *project.tilesets.values()]
        errors = any(problem.severity == "error" for problem in session.problems)
        contents = (
            errors,
            session.survey.scripts.revision,
            sources,
            [source.revision for source in sources],
            tours_of(project.files),
        )
        if contents == self._solved:
            return None
        self._end_job()
        self._solved = None
        if errors:
            return contents, "Mend the errors under Problems first."
        if not asked and is_solved_only_on_request(project):
            return contents, "A game this large is solved only when you ask."
        try:
            return contents, (yield from session.document.compiler.building_whole_game())
        except InputError as error:
            return contents, str(error)

    def _begin(self, task: _Task | None) -> None:
        if task is None:
            return
        self._solved, build = task
        if isinstance(build, str):
            self.obstacle = build
            self._publish(None)
        else:
            self._collector_pause.enter_context(gc_paused())  # or it could end Qt objects on that thread
            self._job, self.obstacle = _Job(build, tours_of(self._session.project.files)), ""
            _dispatcher().aboutToBlock.connect(self._let_it_work)
            _dispatcher().awake.connect(self._hold_it)
            self._job.start()
            self._poll.start()
        self.changed.emit()

    def _collect(self) -> None:
        if self._job and not self._job.is_alive():
            verdict = self._job.verdict
            self._end_job()
            self._publish(verdict)
            self.changed.emit()

    def _publish(self, verdict: Verdict | None) -> None:
        self.verdict = self._session.verdict = verdict
        self._session.verdict_changed.emit()

    def _let_it_work(self) -> None:
        if self._job and not (self._session.document.history.in_step or QGuiApplication.mouseButtons()):
            self._job.may_work.set()

    def _hold_it(self) -> None:
        if self._job:
            self._job.may_work.clear()


def _dispatcher() -> QAbstractEventDispatcher:
    dispatcher = QCoreApplication.eventDispatcher()
    assert dispatcher is not None
    return dispatcher
