"""Solving the project in the background, again after each edit."""

import threading
import time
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

_DELAY_MS = 250
_POLL_MS = 40
_DELAY_MS_PER_SCENE = 2
_MAX_EXTRA_DELAY_MS = 2000
_WORK_SECONDS = 0.005
_SLEEP_SECONDS = 0.0002


_Task = tuple[object, Build | str]
"""A key for the solver's inputs, and the build to solve or the reason that there is none."""


class _Cancelled(Exception):
    """Raised on the solver's thread, to stop it."""


class _SolverThread(threading.Thread):
    """Solves one build, but only while the window is idle: sharing the GIL would slow every stroke."""

    def __init__(self, build: Build, tours: dict[str, str]) -> None:
        super().__init__(name="doorsmith-solver", daemon=True)
        self.verdict: Verdict | None = None
        self.may_work = threading.Event()
        self.cancelled = False
        self._build = build
        self._tours = tours
        self._next_sleep = 0.0

    def run(self) -> None:
        try:
            with suppress(_Cancelled):
                self.verdict = solve(self._build, pause=self._pause, tours=self._tours)
        except Exception as error:  # a bug in the solver must not leave the panel waiting for ever
            self.verdict = Verdict(doubts=[Assumption(f"The solver failed ({error!r}).")])

    def _pause(self) -> None:
        # Short NumPy calls drop the GIL and take it straight back, which starves the window's thread.
        if time.monotonic() >= self._next_sleep:
            time.sleep(_SLEEP_SECONDS)
            self._next_sleep = time.monotonic() + _WORK_SECONDS
        self.may_work.wait()
        if self.cancelled:
            raise _Cancelled


class BackgroundSolver(QObject):
    """Starts the solver after the checks have run, and publishes its verdict to the session."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.verdict: Verdict | None = None
        self.blocked_reason = ""
        """Why there is no verdict, and none on its way."""
        self._session = session
        self._thread: _SolverThread | None = None
        self._collector_pause = ExitStack()
        self._solved_inputs: object = None
        self._prepare_task = TimeSlicedTask(self, session.document.history, self._prepare, self._begin)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._collect)
        session.edit_finished.connect(self._prepare_task.stop)  # a check follows, and starts it again
        session.problems_changed.connect(self._solve_soon)
        session.closed.connect(self.stop)

    @property
    def busy(self) -> bool:
        return self._thread is not None

    def solve_now(self) -> None:
        self._solved_inputs = None
        self._session.check()
        self._prepare_task.stop()
        self._begin(run_to_end(self._prepare(asked=True)))

    def stop(self) -> None:
        self._prepare_task.stop()
        self._stop_thread()

    def _stop_thread(self) -> None:
        thread = self._thread
        self._thread = None
        if thread:
            thread.cancelled = True
            thread.may_work.set()
            thread.join()
            self._poll.stop()
            _dispatcher().aboutToBlock.disconnect(self._resume_thread)
            _dispatcher().awake.disconnect(self._pause_thread)
            self._collector_pause.close()

    def _solve_soon(self) -> None:
        """Schedule a solve. Preparing a large game takes a few frames, so it waits longer."""
        self._prepare_task.start(
            _DELAY_MS + min(_DELAY_MS_PER_SCENE * len(self._session.project_index.registered), _MAX_EXTRA_DELAY_MS)
        )

    def _prepare(self, asked: bool = False) -> IncrementalTask[_Task | None]:
        """Compile the game in time slices. Returns None if the solver's inputs have not changed."""
        session = self._session
        project = self._session.project
        scenes = self._session.project.registered()
        sources: list[Source[Any]] = [project.game, *scenes, *project.archetypes.values(), *project.tilesets.values()]
        errors = any(problem.severity == "error" for problem in session.problems)
        inputs = (
            errors,
            session.project_index.scripts.revision,
            sources,
            [source.revision for source in sources],
            tours_of(project.files),
        )
        if inputs == self._solved_inputs:
            return None
        self._stop_thread()
        self._solved_inputs = None
        if errors:
            return inputs, "Mend the errors under Problems first."
        if not asked and is_solved_only_on_request(project):
            return inputs, "A game this large is solved only when you ask."
        try:
            return inputs, (yield from session.document.compiler.building_whole_game())
        except InputError as error:
            return inputs, str(error)

    def _begin(self, task: _Task | None) -> None:
        if task is None:
            return
        self._solved_inputs, build = task
        if isinstance(build, str):
            self.blocked_reason = build
            self._publish(None)
        else:
            self._collector_pause.enter_context(gc_paused())  # or it could destroy Qt objects there
            self._thread = _SolverThread(build, tours_of(self._session.project.files))
            self.blocked_reason = ""
            _dispatcher().aboutToBlock.connect(self._resume_thread)
            _dispatcher().awake.connect(self._pause_thread)
            self._thread.start()
            self._poll.start()
        self.changed.emit()

    def _collect(self) -> None:
        if self._thread and not self._thread.is_alive():
            verdict = self._thread.verdict
            self._stop_thread()
            self._publish(verdict)
            self.changed.emit()

    def _publish(self, verdict: Verdict | None) -> None:
        self.verdict = self._session.verdict = verdict
        self._session.verdict_changed.emit()

    def _resume_thread(self) -> None:
        if self._thread and not (self._session.document.history.in_step or QGuiApplication.mouseButtons()):
            self._thread.may_work.set()

    def _pause_thread(self) -> None:
        if self._thread:
            self._thread.may_work.clear()


def _dispatcher() -> QAbstractEventDispatcher:
    dispatcher = QCoreApplication.eventDispatcher()
    assert dispatcher is not None
    return dispatcher
