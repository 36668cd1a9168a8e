"""Catching what scripts raise, so that no tick or transition is left half done."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from doorsmith.core.problems import InputError, Problem
from doorsmith.core.script_code import SCRIPTS, ScriptStuck


class ScriptError(InputError):
    """Scripts raised. Each of `problems` names the script, the line and the entity."""


class FaultCollector:
    """Collects what users' code raises, until the frame's end."""

    def __init__(self) -> None:
        self.halted = False
        """A script had to be interrupted. No script runs after that."""
        self._problems: list[Problem] = []
        self._first: BaseException | None = None

    @property
    def any(self) -> bool:
        return bool(self._problems)

    def call(self, work: Callable[..., object], *arguments: object, entity: str | None = None, file: str = "") -> bool:
        """False if it raised. `file` is blamed if the error did not pass through a script."""
        return not self.halted and self.attempt(work, *arguments, entity=entity, file=file)

    def attempt(
        self, work: Callable[..., object], *arguments: object, entity: str | None = None, file: str = ""
    ) -> bool:
        """As `call`, for work that may be the engine's own, and so is done even after a halt."""
        try:
            work(*arguments)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # sys.exit() too
            self.note(error, entity, file)
            return False
        return True

    def note(self, error: BaseException, entity: str | None = None, file: str = "") -> None:
        """Record an error, to be raised as the frame ends."""
        if not self.halted and len(self._problems) < 20:
            self._problems.append(describe(error, entity, file))
        self._first = self._first or error
        self.halted |= isinstance(error, ScriptStuck)

    @contextmanager
    def overlooked(self) -> Iterator[None]:
        """Discard the faults noted within this block, so that inspecting a run cannot pause it."""
        count = len(self._problems)
        first = self._first
        yield
        del self._problems[count:]
        self._first = first

    def take(self) -> ScriptError | None:
        """What was collected since the last call, if anything."""
        if not self._problems:
            return None
        error = ScriptError(*dict.fromkeys(self._problems))
        error.__cause__ = self._first
        self._first = None
        self._problems = []
        return error


def describe(error: BaseException, entity: str | None = None, file: str = "") -> Problem:
    """An exception as a `Problem` that points at the innermost line of a script."""
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, ScriptStuck) and error.__traceback__:
        # It may have landed in the engine, and been caught there, before it passed through the script.
        callers = traceback.walk_stack(error.__traceback__.tb_frame)
        frames[:0] = [(frame.f_code, line) for frame, line in callers][::-1]
    in_scripts = [
        (code.co_filename, f"line {line}, in {code.co_name}")
        for code, line in frames
        if code.co_filename.startswith(SCRIPTS)
    ]
    file, where = in_scripts[-1] if in_scripts else (file, "")
    if isinstance(error, SyntaxError) and str(error.filename).startswith(SCRIPTS):
        file = str(error.filename)
        where = f"line {error.lineno}"
        message = error.msg
    elif isinstance(error, ScriptStuck):
        message = "this did not return, so it was stopped; spread long work over ticks, or over awaits in on_scene_load"
    elif isinstance(error, SystemExit):
        message = "a script cannot exit the program"
    else:
        plain = traceback.format_exception_only(error)[-1].strip().partition(": ")[2]
        message = plain if isinstance(error, InputError) else f"{type(error).__name__}: {plain}".removesuffix(": ")
    place = ", ".join(filter(None, [where, entity and f"entity {entity!r}"]))
    return Problem("script-fault", file, place, message, subject=entity)
