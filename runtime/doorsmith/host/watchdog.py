"""Interrupting a script that does not return."""

import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Protocol

from doorsmith.core.script_code import SCRIPTS, ScriptStuck

_POLL_SECONDS = 0.05


class Watchdog(Protocol):
    def watching(self) -> AbstractContextManager[None]:
        """Scripts share one time limit within this block. A nested block moves the watch to its own thread."""

    def close(self) -> None: ...


class NullWatchdog:
    """Never interrupts: for a debugger, a game with no scripts, or a host with no threads."""

    def watching(self) -> AbstractContextManager[None]:
        return nullcontext()

    def close(self) -> None:
        pass


class ThreadWatchdog:
    """Samples the game's stack from a thread of its own, and raises `ScriptStuck` there when the time is up.

    Only samples that are inside a script count, so the engine's own long work is never interrupted.
    """

    def __init__(self, seconds: float) -> None:
        self._limit = seconds
        self._spent = 0.0
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None
        self._watched_thread: int | None = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        if self._thread is None:
            self._thread = threading.Thread(target=self._poll, name="doorsmith-watchdog", daemon=True)
            self._thread.start()
        if (outer := self._watched_thread) is None:
            self._spent = 0.0
        self._watched_thread = threading.get_ident()
        try:
            yield
        finally:
            with self._lock:
                self._watched_thread = outer

    def close(self) -> None:
        self._closed.set()
        if self._thread:
            self._thread.join()

    def _poll(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            with self._lock:
                if (thread := self._watched_thread) is not None and _is_in_a_script(thread):
                    self._spent += _POLL_SECONDS
                    if self._spent >= self._limit:
                        _interrupt(thread)


def _is_in_a_script(thread: int) -> bool:
    top = sys._current_frames().get(thread)
    return top is not None and any(
        frame.f_code.co_filename.startswith(SCRIPTS) for frame, _ in traceback.walk_stack(top)
    )


def _interrupt(thread: int) -> None:
    import ctypes  # here, so that the runtime can be imported where there is none

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(ScriptStuck))
