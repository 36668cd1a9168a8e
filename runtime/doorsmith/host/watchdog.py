"""Interrupting a script that does not return."""

import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

from doorsmith.core.gc_pause import gc_paused
from doorsmith.core.script_code import SCRIPTS, ScriptStuck
from doorsmith.host.main_thread import call_on_main_thread

_POLL_SECONDS = 0.05

AskForTime = Callable[[str], float | None]
"""Takes the file and line that a slow script has reached. Gives the limit from now on, or None to stop the script."""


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

    Only samples that are inside a script count, so the engine's own long work is never interrupted. If the game is on
    the main thread, `ask` is first called there, with the script held where it is.
    """

    def __init__(self, seconds: float, ask: AskForTime | None = None) -> None:
        self._limit = seconds
        self._ask = ask
        self._is_asking = False
        self._was_refused = False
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
            self._was_refused = False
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
                if self._watched and not self._is_asking and _place_in_a_script(thread := self._watched[-1]):
                    self._spent += _POLL_SECONDS
                    if self._spent >= self._limit:
                        self._on_time_up(thread)

    def _on_time_up(self, thread: int) -> None:
        if self._ask and not self._was_refused and thread == threading.main_thread().ident:
            self._is_asking = True
            if call_on_main_thread(self._ask_for_time):
                return
            self._is_asking = False
        _interrupt(thread)

    def _ask_for_time(self) -> None:
        try:
            # The script may have returned since the time was up.
            if self._ask and self._watched and (place := _place_in_a_script(threading.get_ident())):
                self._was_refused = True  # also if asking fails
                if seconds := self._ask(place):
                    self._limit = seconds
                    self._spent = 0.0
                    self._was_refused = False
        finally:
            self._is_asking = False


def _place_in_a_script(thread: int) -> str | None:
    """The innermost line of a script on a thread's stack."""
    # Python 3.11 may collect while it makes a frame object. If the game returns from that frame meanwhile, it crashes.
    with gc_paused():
        top = sys._current_frames().get(thread)
        frames = ((frame.f_code.co_filename, line) for frame, line in traceback.walk_stack(top)) if top else ()
        return next((f"{file}, line {line}" for file, line in frames if file.startswith(SCRIPTS)), None)


def _interrupt(thread: int) -> None:
    import ctypes  # here, so that the runtime can be imported where there is none

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(ScriptStuck))
