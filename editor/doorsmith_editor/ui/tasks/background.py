"""Long work, done on another thread while the window shows its progress and offers Cancel."""

import ctypes
import threading
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QProgressBar, QPushButton, QWidget

from doorsmith.core.gc_pause import gc_paused
from doorsmith_editor.ui.widgets.basic import column, label, named, row

T = TypeVar("T")
_OVERLAY_DELAY_SECONDS = 0.15
_BAR_STEPS = 1000
_INPUT_EVENTS = frozenset(
    QEvent.Type[name]
    for name in ("MouseButtonPress", "MouseButtonDblClick", "Wheel", "KeyPress", "ContextMenu", "DragEnter", "Drop")
)


class Cancelled(BaseException):
    """The user cancelled a task. Like KeyboardInterrupt, it passes through the work's own error handling."""


class TaskProgress:
    """Carries a task's progress to the window, and a cancellation back to the task."""

    def __init__(self) -> None:
        self.text = ""
        self.share: float | None = None
        self.cancelled = self.committed = False
        self._lock = threading.Lock()

    def report(self, text: str, share: float | None = None) -> None:
        """Report progress. `share` is from 0 to 1, or None if it is not known. Raises `Cancelled`."""
        self.text = text
        self.share = share
        if self.cancelled:
            raise Cancelled

    def commit(self) -> None:
        """Call this before work that must not be left half done: Cancel is refused from here on. Raises `Cancelled`."""
        with self._lock:
            self.committed = True
        if self.cancelled:
            raise Cancelled

    def cancel(self, interrupt: threading.Thread | None = None) -> None:
        with self._lock:
            if not (self.committed or self.cancelled):
                self.cancelled = True
                if interrupt and interrupt.ident:
                    thread = ctypes.c_ulong(interrupt.ident)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Cancelled))


def run_task(parent: QWidget, title: str, work: Callable[[TaskProgress], T], interruptible: bool = False) -> T:
    """Run `work` on a thread, and return its result. Raises what it raises, or `Cancelled`.

    A progress overlay appears unless it is quick. No edits can be made meanwhile, so `work` may read the project, but
    must not edit it or touch a widget. Cancel stops it at its next report, or if it is `interruptible`, anywhere before
    its commit.
    """
    progress = TaskProgress()
    results: list[T] = []
    failures: list[BaseException] = []

    def attempt() -> None:
        try:
            try:
                results.append(work(progress))
            finally:
                progress.commit()
        except BaseException as failure:
            failures.append(failure)

    thread = threading.Thread(target=attempt, name=title, daemon=True)
    with gc_paused():  # or it might destroy a widget on the work's thread
        thread.start()
        thread.join(_OVERLAY_DELAY_SECONDS)
        if thread.is_alive():
            window = QApplication.activeModalWidget() or parent.window()
            ProgressOverlay(window, title, progress, thread, interruptible).wait()
    if failures:
        raise failures[0]
    return results[0]


class ProgressOverlay(QFrame):
    """Covers a window with a progress bar and a Cancel button, and blocks all other input."""

    def __init__(
        self, window: QWidget, title: str, progress: TaskProgress, thread: threading.Thread, interruptible: bool
    ) -> None:
        super().__init__(window)
        self.setObjectName("cover")
        self._progress = progress
        self._thread = thread
        self._interruptible = interruptible
        self._loop = QEventLoop(self)
        self.detail = label("", "dim", wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.detail.setMinimumSize(1, 2 * self.detail.fontMetrics().lineSpacing())  # so that the card keeps its height
        self.cancel = QPushButton("Cancel", autoDefault=False)
        self.cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.cancel.clicked.connect(self._cancel)
        card = named(QFrame(), "floating")
        last = row(self.detail, self.cancel, spacing=12)
        last.setStretch(0, 1)
        card.setFixedWidth(min(460, window.width() - 24))
        card.setLayout(column(label(title, "heading", wrap=True), self.bar, last, spacing=12, margins=(18,) * 4))
        self.setLayout(column(None, row(None, card, None), None))

    def wait(self) -> None:
        app = QApplication.instance()
        timer = QTimer(self, interval=30)
        assert app is not None
        timer.timeout.connect(self._refresh)
        timer.start()
        self.setGeometry(self.window().rect())
        self.show()
        self._refresh()  # once it is laid out
        app.installEventFilter(self)
        self._loop.exec()
        app.removeEventFilter(self)
        timer.stop()
        self._cancel()  # the loop also ends when the application is told to quit
        self._thread.join()
        self.hide()
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Close and watched is self.window():
            self._cancel()
            event.ignore()
            return True
        if kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self._cancel()
        return kind == QEvent.Type.Shortcut or (
            kind in _INPUT_EVENTS and isinstance(watched, QWidget) and watched is not self.cancel
        )

    def _cancel(self) -> None:
        self._progress.cancel(self._thread if self._interruptible else None)

    def _fitted(self, text: str) -> str:
        """A label cannot wrap within a word, so a long file name loses its middle."""
        metrics, width = self.detail.fontMetrics(), self.detail.width()
        return " ".join(metrics.elidedText(word, Qt.TextElideMode.ElideMiddle, width) for word in text.split(" "))

    def _refresh(self) -> None:
        progress = self._progress
        self.setGeometry(self.window().rect())
        self.detail.setText("Cancelling…" if progress.cancelled else self._fitted(progress.text))
        self.detail.setMinimumHeight(max(self.detail.minimumHeight(), self.detail.heightForWidth(self.detail.width())))
        self.bar.setMaximum(0 if progress.share is None else _BAR_STEPS)
        self.bar.setValue(round((progress.share or 0) * _BAR_STEPS))
        self.cancel.setEnabled(not (progress.cancelled or progress.committed))
        if not self._thread.is_alive():
            self._loop.quit()
