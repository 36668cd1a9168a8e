"""Reading text and replacing files, safely."""

import json
import os
import secrets
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from doorsmith.core.problems import InputError, Problem, file_error

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_FILE_BYTES = 1 << 30


def read_bytes(path: Path, shown_as: str | None = None) -> bytes:
    """Read a file. Raises `InputError` if it cannot be read, or is too large."""
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            cause = f"a file can be at most {MAX_FILE_BYTES >> 20} MB, and this is {size >> 20} MB"
            raise InputError(Problem("too-large", shown_as or str(path), "", cause))
        return path.read_bytes()
    except OSError as error:
        raise file_error(shown_as or path, error) from error


def decode_text(data: bytes, file: str) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Raises `InputError`."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(Problem("bad-encoding", file, f"line {line}", "this is not UTF-8; save it as UTF-8")) from None


def replace_files(contents: Mapping[Path, bytes], workers: "Executor | None" = None) -> None:
    """Replace each file atomically, in order. Raises `InputError` on failure.

    All are written in full beside their targets before the first is swapped in, so a full disk changes nothing.
    With `workers` they wait for the disk together, which for a hundred files takes a fifth of the time.
    """
    staged: dict[Path, Path] = {}
    path = Path()
    try:
        for path, data in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path] = path.with_name(f".{secrets.token_hex(6)}.tmp")
            with staged[path].open("xb") as stream:
                stream.write(data)
        flushes = {path: workers.submit(_flush, each) for path, each in staged.items()} if workers else {}
        for flush in flushes.values():
            flush.exception()  # all must end before any file is removed
        for path, temporary in staged.items():
            if workers:
                flushes[path].result()
            else:
                _flush(temporary)
            with suppress(FileNotFoundError):
                shutil.copymode(path, temporary)
        for path, temporary in staged.items():
            temporary.replace(path)
    except OSError as error:
        raise file_error(path, error, "write") from error
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()


def _flush(path: Path) -> None:
    with path.open("r+b") as stream:
        os.fsync(stream.fileno())
