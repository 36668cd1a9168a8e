"""The editor's end of the solver's process."""

import atexit
import pickle
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QProcess, Signal

from doorsmith.banks.build import Bank, Build
from doorsmith.core.incremental import IncrementalTask
from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.mends.ideas import HandMade
from doorsmith_editor.solver.process.messages import (
    COMMAND,
    Cancel,
    Job,
    KeepBank,
    Update,
    encode,
    for_sending,
    take_messages,
)
from doorsmith_editor.solver.report.verdict import Verdict

_EXIT_MS = 1000


class _Pickled:
    """A value that is pickled ahead of its message, and unpickles as itself."""

    def __init__(self, value: object) -> None:
        self._data = pickle.dumps(value)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self._data,)


class SolverProcess(QObject):
    """It does one job at a time. It is started when first needed, and again if it has died."""

    updated = Signal(object)
    """Carries an `Update` of the latest job."""

    def __init__(self) -> None:
        super().__init__()
        self._process = QProcess(self)
        self._process.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.stateChanged.connect(self._on_state)
        self._received = bytearray()
        self._numbers = count(1)
        self._sent: WeakKeyDictionary[Bank, int] = WeakKeyDictionary()
        self._prepared: tuple[Build, Build] | None = None
        """A build, and what to send for it."""
        self._state: Update | None = None
        """Of the job that is under way."""

    @property
    def process_id(self) -> int:
        """0 while it is not running."""
        return self._process.processId()

    def sending_banks(self, build: Build) -> IncrementalTask[None]:
        """Those that it lacks, one a step. `solve` sends any that are left."""
        if self._process.state() == QProcess.ProcessState.NotRunning:
            # -P keeps the current folder, which may be a project's, off the path that modules are imported from.
            python = [] if getattr(sys, "frozen", False) else ["-P", "-m", "doorsmith_editor"]
            self._process.start(sys.executable, [*python, COMMAND])
        for bank in (entry.load() for entry in build.banks):
            if bank not in self._sent:
                self._sent[bank] = next(self._numbers)
                self._write(KeepBank(self._sent[bank], bank))
                yield

    def preparing(self, build: Build) -> IncrementalTask[None]:
        """The slow parts of `solve`, in short steps. Raises `InputError` if a script cannot be read."""
        yield from self.sending_banks(build)
        bare = for_sending(build)
        entries: list[Any] = []
        for entry in bare.banks:
            entries.append(_Pickled(entry))
            yield
        self._prepared = build, replace(bare, banks=entries)

    def solve(self, build: Build, tours: Mapping[str, str], hand_made: HandMade) -> int:
        """Gives the job's number. Raises `InputError` if a script cannot be read, or `OSError` if it cannot start."""
        prepared, self._prepared = self._prepared, None
        bare = prepared[1] if prepared and prepared[0] is build else for_sending(build)
        for _ in self.sending_banks(build):
            pass
        if self._process.state() == QProcess.ProcessState.NotRunning:
            self._sent.clear()
            raise OSError(f"The solver could not be started: {self._process.errorString()}")
        self._sent = WeakKeyDictionary({(bank := entry.load()): self._sent[bank] for entry in build.banks})
        self._state = Update(next(self._numbers))
        self._write(Job(self._state.number, bare, list(self._sent.values()), tours, hand_made))
        return self._state.number

    def cancel(self, number: int, forget_banks: bool = False) -> None:
        """Unless another job has taken its place."""
        if self._state is None or self._state.number == number:
            self._state = None
            self._write(Cancel(forget_banks))
            if forget_banks:
                self._sent.clear()

    def close(self) -> None:
        self._state = None
        self._process.kill()
        self._process.waitForFinished(_EXIT_MS)

    def _write(self, message: KeepBank | Job | Cancel) -> None:
        if self._process.state() != QProcess.ProcessState.NotRunning:
            self._process.write(encode(message))

    def _read(self) -> None:
        self._received += self._process.readAllStandardOutput().data()
        for update in take_messages(self._received):
            if self._state and update.number == self._state.number:
                self._state = update if update.doing else None
                self.updated.emit(update)

    def _on_state(self, state: QProcess.ProcessState) -> None:
        if state == QProcess.ProcessState.NotRunning:
            last, self._state = self._state, None
            self._sent.clear()
            self._received.clear()
            if last:
                ended = Verdict(doubts=[Assumption("The solver's process ended before it was done.")])
                self.updated.emit(last._replace(doing="") if last.is_decided else Update(last.number, "", ended, True))


@cache
def solver_process() -> SolverProcess:
    """One serves each project that the editor opens."""
    process = SolverProcess()
    atexit.register(process.close)
    return process
