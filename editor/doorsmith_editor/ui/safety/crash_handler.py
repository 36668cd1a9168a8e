"""Handles the editor's own unexpected exceptions: logs them, tells the user, and carries on."""

import faulthandler
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

_MAX_LOG_BYTES = 1 << 20


@contextmanager
def exceptions_logged(log: Path, notify: Callable[[str], None]) -> Iterator[None]:
    """Install the exception hooks. `notify` is called with a message, on the window's thread."""

    def write_to_log(kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        with suppress(OSError), log.open("a", encoding="utf-8", errors="backslashreplace") as stream:
            stream.write(f"\n{datetime.now().astimezone():%Y-%m-%d %H:%M:%S}\n")
            traceback.print_exception(kind, error, trace, file=stream)

    def handle(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        write_to_log(kind, error, trace)
        with suppress(Exception):
            notify(f"Doorsmith went wrong ({kind.__name__}). Your edits are still here. The details are in {log}")

    hooks = sys.excepthook, threading.excepthook
    sys.excepthook = handle
    threading.excepthook = lambda fault: write_to_log(fault.exc_type, fault.exc_value, fault.exc_traceback)
    with ExitStack() as stack:
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            if log.exists() and log.stat().st_size > _MAX_LOG_BYTES:
                log.replace(log.with_suffix(".old.log"))
            if not faulthandler.is_enabled():  # for a crash in compiled code
                faulthandler.enable(stack.enter_context(log.open("ab")))
                stack.callback(faulthandler.disable)
        try:
            yield
        finally:
            sys.excepthook, threading.excepthook = hooks
