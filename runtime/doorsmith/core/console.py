"""Running a command-line program: its encoding, its error messages and its exit status."""

import io
import os
import sys
from collections.abc import Callable

from doorsmith.core.problems import InputError


def run_command(command: Callable[[], int]) -> int:
    """Gives the command's exit status, and never a traceback for bad input, Ctrl+C or a closed pipe."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name must never crash a console that lacks its letters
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
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python flushes again as it exits, so that needs somewhere to go.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
