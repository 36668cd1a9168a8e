"""Pausing Python's cyclic garbage collector."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.RLock()  # the watchdog can have the main thread pause again while it holds this
_pauses = 0
_was_on = False


@contextmanager
def gc_paused() -> Iterator[None]:
    """For work that makes many lasting objects, or runs on a thread that must not destroy Qt objects.

    Pauses may overlap in any order.
    """
    global _pauses, _was_on
    with _lock:
        if not _pauses:
            _was_on = gc.isenabled()
            gc.disable()
        _pauses += 1
    try:
        yield
    finally:
        with _lock:
            _pauses -= 1
            if _was_on and not _pauses:
                gc.enable()
