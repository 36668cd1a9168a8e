"""Interrupting a script that does not return."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from doorsmith.scenes.faults import SCRIPTS, ScriptStuck

_LOOK_EVERY = 0.05


class Watchdog:
    """From a thread of its own, it looks at the game's stack now and then. Only time spent under a script counts, so
    the engine's own long work is never interrupted. It decides nothing but faults, so the simulation stays clockless.
    """

    def __init__(self, seconds: float | None) -> None:
        """With None it does nothing, as under a debugger."""
        self._seconds = seconds
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None
        self._watched: int | None = None
        self._spent = 0.0

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Scripts together get the allowed time within this block."""
        if self._seconds is None or self._watched is not None or self._closed.is_set():
            yield
            return
        if self._thread is None:
            self._thread = threading.Thread(target=self._keep_watch, name="doorsmith-watchdog", daemon=True)
            self._thread.start()
        self._spent, self._watched = 0.0, threading.get_ident()
        try:
            yield
        finally:
            with self._lock:
                self._watched = None

    def close(self) -> None:
        self._closed.set()
        if self._thread:
            self._thread.join()

    def _keep_watch(self) -> None:
        assert self._seconds is not None
        while not self._closed.wait(_LOOK_EVERY):
            with self._lock:
                if (watched := self._watched) is not None and _is_in_a_script(watched):
                    self._spent += _LOOK_EVERY
                    if self._spent >= self._seconds:
                        ctypes.pythonapi.PyThreadState_SetAsyncExc(
                            ctypes.c_ulong(watched), ctypes.py_object(ScriptStuck)
                        )


def _is_in_a_script(thread: int) -> bool:
    top = sys._current_frames().get(thread)
    return top is not None and any(
        frame.f_code.co_filename.startswith(SCRIPTS) for frame, _ in traceback.walk_stack(top)
    )
