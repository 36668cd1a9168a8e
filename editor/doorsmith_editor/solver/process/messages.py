"""Messages between the editor and its solver's process. Each is pickled, and follows its length on a private pipe."""

import pickle
import struct
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from doorsmith.banks.build import Bank, Build
from doorsmith.core.problems import InputError, Problem
from doorsmith_editor.solver.mends.edits import Mend
from doorsmith_editor.solver.mends.ideas import HandMade
from doorsmith_editor.solver.report.verdict import Verdict

COMMAND = "solver-process"
LENGTH = struct.Struct("<Q")


class KeepBank(NamedTuple):
    """A scene is sent only when it has changed, so the others keep their banks, and so their proofs."""

    key: int
    bank: Bank


class Job(NamedTuple):
    """It cancels the one before. Banks that it does not name are forgotten."""

    number: int
    build: Build
    """As `for_sending` gives it."""
    keys: Sequence[int]
    """Of its banks."""
    tours: Mapping[str, str]
    hand_made: HandMade


class Cancel(NamedTuple):
    forgets_banks: bool


class Update(NamedTuple):
    """The state of a job, whole."""

    number: int
    doing: str = ""
    """Empty once the job is over."""
    verdict: Verdict | None = None
    is_decided: bool = False
    """Until then, a verdict says only that the game can be won."""
    mends: tuple[Mend, ...] = ()


def encode(message: KeepBank | Job | Cancel | Update) -> bytes:
    data = pickle.dumps(message)
    return LENGTH.pack(len(data)) + data


def take_messages(received: bytearray) -> list[Any]:
    """Those that have arrived whole, which are removed."""
    messages = []
    while len(received) >= LENGTH.size and len(received) >= (end := LENGTH.size + LENGTH.unpack_from(received)[0]):
        messages.append(pickle.loads(received[LENGTH.size : end]))
        del received[:end]
    return messages


def for_sending(build: Build) -> Build:
    """With no banks, and of its files only the scripts, which the solver reads. Raises `InputError`."""
    scripts = {path: build.read_asset(path) for path in build.assets if path.endswith(".py")}
    entries = [replace(entry, load=_no_bank, download=tuple) for entry in build.banks]
    reader = partial(_read, scripts)
    return replace(build, banks=entries, read_asset=reader, download_assets=_no_download, languages=())


def _read(files: Mapping[str, bytes], path: str) -> bytes:
    if path not in files:
        raise InputError(Problem("missing-file", path, "", "the solver reads no files but scripts"))
    return files[path]


def _no_bank() -> Bank:
    raise InputError(Problem("missing-file", "", "", "the bank was not sent"))


def _no_download(_: object) -> tuple[float, ...]:
    return ()
