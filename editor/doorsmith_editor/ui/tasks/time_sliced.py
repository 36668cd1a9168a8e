"""Long work on the window's own thread, a few milliseconds at a time, so that no stroke waits for it."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QDeadlineTimer, QObject, QTimer
from PySide6.QtGui import QGuiApplication

from doorsmith.core.incremental import IncrementalTask
from doorsmith_editor.project.document.history import History

T = TypeVar("T")
_SLICE_MS = 6
_WAIT_MS = 50


class TimeSlicedTask(QObject, Generic[T]):
    """Runs a generator in short slices between events, and calls `done` with its result.

    It waits during a gesture, and restarts after it. After any other edit, its owner must restart it.
    """

    def __init__(
        self, parent: QObject, history: History, work: Callable[[], IncrementalTask[T]], done: Callable[[T], object]
    ) -> None:
        super().__init__(parent)
        self._history = history
        self._work = work
        self._done = done
        self._steps: IncrementalTask[T] | None = None
        self._delay_ms = 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._run_slice)

    def start(self, delay_ms: int) -> None:
        """Start from the beginning, after a delay."""
        self._steps = None
        self._delay_ms = delay_ms
        self._timer.start(delay_ms)

    def stop(self) -> None:
        self._steps = None
        self._timer.stop()

    def _run_slice(self) -> None:
        if self._history.in_step:
            self.start(self._delay_ms)
            return
        if QGuiApplication.mouseButtons():  # a pan, which changes nothing
            self._timer.start(_WAIT_MS)
            return
        steps = self._steps or self._work()
        self._steps = None
        deadline = QDeadlineTimer(_SLICE_MS)
        try:
            while not deadline.hasExpired():
                next(steps)
        except StopIteration as end:
            result = end.value
        else:
            self._steps = steps
            self._timer.start(0)
            return
        self._done(result)
