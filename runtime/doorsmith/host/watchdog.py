"""Interrupting a script that does not return."""

import sys
import threading
import traceback
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

from doorsmith.core.gc_pause import gc_paused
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
        self._watched: list[int] = []
        """The thread of each open block, the innermost last."""

    def watching(self) -> AbstractContextManager[None]:
        return self

    def __enter__(self) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._poll, name="doorsmith-watchdog", daemon=True)
            self._thread.start()
        if not self._watched:
            self._spent = 0.0
        self._watched.append(threading.get_ident())

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._watched.pop()

    def close(self) -> None:
        self._closed.set()
        if self._thread:
            self._thread.join()

    def _poll(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            with self._lock:
                if self._watched and _is_in_a_script(thread := self._watched[-1]):
                    self._spent += _POLL_SECONDS
                    if self._spent >= self._limit:
                        _interrupt(thread)


def _is_in_a_script(thread: int) -> bool:
    # Python 3.11 may collect while it makes a frame object. If the game returns from that frame meanwhile, it crashes.
    with gc_paused():
        top = sys._current_frames().get(thread)
        return top is not None and any(
            frame.f_code.co_filename.startswith(SCRIPTS) for frame, _ in traceback.walk_stack(top)
        )


def _interrupt(thread: int) -> None:
    import ctypes  # here, so that the runtime can be imported where there is none

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(ScriptStuck))
