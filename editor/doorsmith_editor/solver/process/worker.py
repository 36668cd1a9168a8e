"""The solver's process. It lasts from one job to the next, and ends as soon as the editor's end of the pipe closes."""

import os
import queue
import signal
import threading
from contextlib import suppress
from typing import BinaryIO

from doorsmith.banks.build import Bank, Build
from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.budget import SECONDS
from doorsmith_editor.solver.mends.trying import find_mends, with_banks
from doorsmith_editor.solver.process.messages import Cancel, Job, KeepBank, Update, encode, take_messages
from doorsmith_editor.solver.report.verdict import Verdict
from doorsmith_editor.solver.solving import solve

_CHUNK = 1 << 16


class _Cancelled(Exception):
    """Raised within the solver, to stop it."""


def serve() -> None:
    """On standard input and output. It never returns."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the editor
    # Nothing else may print into the pipe. On Windows, a read that waits on standard input would also hold up imports.
    incoming, outgoing = os.fdopen(os.dup(0), "rb", buffering=0), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1):
        os.dup2(nowhere, descriptor)
    _Worker(incoming, outgoing).run()


class _Worker:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._jobs: queue.SimpleQueue[tuple[Job, Build]] = queue.SimpleQueue()
        self._wanted: int | None = None
        self._state = Update(0)

    def run(self) -> None:
        threading.Thread(target=self._listen, name="doorsmith-solver-pipe", daemon=True).start()
        while True:
            with suppress(_Cancelled):
                self._do(*self._jobs.get())

    def _listen(self) -> None:
        banks: dict[int, Bank] = {}
        received = bytearray()
        try:
            while data := self._incoming.read(_CHUNK):
                received += data
                for message in take_messages(received):
                    if isinstance(message, KeepBank):
                        banks[message.key] = message.bank
                    elif isinstance(message, Cancel):
                        self._wanted = None
                        banks = {} if message.forgets_banks else banks
                    else:
                        banks = {key: banks[key] for key in message.keys}
                        self._wanted = message.number
                        self._jobs.put((message, with_banks(message.build, list(banks.values()))))
        finally:
            os._exit(0)  # whatever the solver is in the middle of

    def _do(self, job: Job, build: Build) -> None:
        self._state = Update(job.number)
        self._pause()
        try:
            verdict = solve(build, pause=self._pause, tours=job.tours, tell=self._tell, on_win=self._note_win)
            self._send(
                self._state._replace(verdict=verdict, is_decided=True, doing="Looking for mends" * bool(verdict.traps))
            )
            for mend in find_mends(build, job.hand_made, verdict, SECONDS, self._pause):
                self._send(self._state._replace(mends=(*self._state.mends, mend)))
        except _Cancelled:
            raise
        except Exception as error:  # a bug in the solver must not leave the panel waiting for ever
            if not self._state.is_decided:
                failed = Verdict(doubts=[Assumption(f"The solver failed ({error!r}).")])
                self._send(Update(job.number, verdict=failed, is_decided=True))
        if self._state.doing:
            self._tell("")

    def _pause(self) -> None:
        if self._wanted != self._state.number:
            raise _Cancelled

    def _tell(self, doing: str) -> None:
        self._send(self._state._replace(doing=doing))

    def _note_win(self, verdict: Verdict) -> None:
        self._send(self._state._replace(verdict=verdict, doing="Looking for traps"))

    def _send(self, state: Update) -> None:
        data = encode(state)
        self._state = state
        try:
            self._outgoing.write(data)
            self._outgoing.flush()
        except OSError:  # the editor has gone
            os._exit(0)
