"""Interrupting a script that does not return, with no thread to watch from."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from doorsmith.core.script_code import SCRIPTS, ScriptStuck

_TOOL_ID = 4
_JUMPS_PER_CLOCK_READING = 16


class LoopWatchdog:
    """Reads the clock as scripts go round their loops. The engine's own code is not slowed. It needs Python 3.12."""

    def __init__(self, seconds: float) -> None:
        self._limit = seconds
        self._depth = 0
        self._jumps = 0
        self._deadline = 0.0
        self._monitoring: Any = vars(sys)["monitoring"]
        self._monitoring.use_tool_id(_TOOL_ID, "doorsmith")
        self._monitoring.register_callback(_TOOL_ID, self._monitoring.events.JUMP, self._on_jump)

    @contextmanager
    def watching(self) -> Iterator[None]:
        if not self._deadline:  # first use; a game with no scripts never gets here
            self._monitoring.set_events(_TOOL_ID, self._monitoring.events.JUMP)
        if not self._depth:
            self._deadline = time.monotonic() + self._limit
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def close(self) -> None:
        """The page's runs share this, so it stays on."""

    def _on_jump(self, code: CodeType, source: int, destination: int) -> object:
        if not code.co_filename.startswith(SCRIPTS):
            return self._monitoring.DISABLE
        self._jumps += 1
        if self._depth and not self._jumps % _JUMPS_PER_CLOCK_READING and time.monotonic() > self._deadline:
            raise ScriptStuck
        return None
