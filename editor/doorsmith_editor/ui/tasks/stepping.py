"""Running a function that pauses by a callback as an incremental task."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from doorsmith.core.gc_pause import gc_paused
from doorsmith.core.incremental import IncrementalTask
from doorsmith.navigation.routes import Pause

_STEP_SECONDS = 0.003


class _Abandoned(Exception):
    """Raised within the function, to end it."""


def in_steps(work: Callable[[Pause], object]) -> IncrementalTask[None]:
    """It has a thread, but runs only while the caller waits in a step. So its data needs no lock."""
    go, stopped = threading.Semaphore(0), threading.Semaphore(0)
    failures: list[Exception] = []
    deadline = 0.0
    is_over = False

    def pause() -> None:
        if time.monotonic() > deadline:
            stopped.release()
            go.acquire()
        if is_over:
            raise _Abandoned

    def run() -> None:
        nonlocal is_over
        go.acquire()
        try:
            with suppress(_Abandoned):
                work(pause)
        except Exception as error:  # it is raised again in the caller
            failures.append(error)
        is_over = True
        stopped.release()

    def step(seconds: float) -> None:
        nonlocal deadline
        with gc_paused():  # or a Qt object might be destroyed on that thread
            deadline = time.monotonic() + seconds
            go.release()
            stopped.acquire()

    threading.Thread(target=run, name="doorsmith-steps", daemon=True).start()
    try:
        while not is_over:
            step(_STEP_SECONDS)
            yield
    finally:
        if not is_over:
            is_over = True
            step(float("inf"))
    if failures:
        raise failures[0]
