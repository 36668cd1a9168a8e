"""Calling a function on the main thread while that is busy with other Python code."""

import sys
from collections import deque
from collections.abc import Callable
from functools import cache

_waiting: deque[Callable[[], None]] = deque()


def call_on_main_thread(function: Callable[[], None]) -> bool:
    """It is called between two bytecodes, as a signal's handler is. False if the interpreter's queue is full."""
    import ctypes  # here, so that the runtime can be imported where there is none

    _waiting.append(function)
    if ctypes.pythonapi.Py_AddPendingCall(_callback(), None):
        _waiting.remove(function)
        return False
    return True


@cache
def _callback() -> object:
    """There is only one, which is never freed, since the interpreter holds a bare pointer to it."""
    import ctypes

    def call_next(_: object) -> int:
        try:
            _waiting.popleft()()
        except Exception as error:  # it must not reach the code that was held up
            sys.excepthook(type(error), error, error.__traceback__)
        return 0

    return ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(call_next)
