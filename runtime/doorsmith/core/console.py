"""Running a command-line program: its encoding, its error messages and its exit status."""

import errno
import io
import os
import sys
from collections.abc import Callable

from doorsmith.core.problems import InputError


def run_command(command: Callable[[], int]) -> int:
    """Gives the command's exit status, and never a traceback for bad input, Ctrl+C or a closed pipe."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe the local code page, which lacks most letters and which no JSON reader expects.
            wants_utf_8 = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
            # A name must never crash a console that lacks its letters.
            stream.reconfigure(encoding="utf-8" if wants_utf_8 else None, errors="backslashreplace")
    try:
        try:
            return command()
        except InputError as error:
            for problem in error.problems:
                print(f"{problem.severity}: {problem}", file=sys.stderr)
            return 1
        finally:
            if sys.stdout:  # a windowed program on Windows has none
                sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        # The reader has gone, as `head` does. Python flushes again as it exits, so that needs somewhere to go.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return 141


def _is_closed_pipe(error: OSError) -> bool:
    # Windows' C library reports one as an invalid argument. A bad path is too, but that error names its file.
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)
