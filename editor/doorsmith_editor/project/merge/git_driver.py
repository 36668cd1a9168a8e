"""Running git, and setting Doorsmith up as its merge driver."""

import io
import os
import shlex
import subprocess
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from doorsmith.core.files import read_bytes, replace_files
from doorsmith.core.problems import InputError, Problem

_KEY = "merge.doorsmith.driver"
_UNSAFE_ENDING = " merge -- %O %A %B %P"
"""The end of the driver line that Doorsmith 0.1 installed, which let Python import modules from the repository."""
_ON_FAILURE = "grep -q '^<' %A || { : >%O; git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B; }"
"""Runs if Doorsmith cannot start or is killed. With an empty base, git marks every line that differs."""
_HOOK_HEADER = b"#!/bin/sh\n# Written by doorsmith merge --install.\n"


def install_driver(project: Path, patterns: list[str]) -> None:
    """Make Doorsmith the merge driver for the files that match these patterns. Raises `InputError`."""
    if run_git(project, "config", _KEY, _driver_line()) is None:
        raise InputError(Problem("bad-target", str(project), "", "this is not in a git repository; run git init first"))
    attributes = project / ".gitattributes"
    text = read_bytes(attributes) if attributes.exists() else b""
    lines = [line for pattern in patterns if (line := f"{pattern} merge=doorsmith\n".encode()).strip() not in text]
    replace_files({attributes: text + (b"\n" if text and not text.endswith(b"\n") else b"") + b"".join(lines)})


def replace_unsafe_driver(folder: Path) -> None:
    """If the clone that this folder is in has the unsafe line, install the present one."""
    folder = folder.resolve()
    if any((each / ".git").exists() for each in (folder, *folder.parents)):
        with suppress(InputError):  # with no git there is no merge to protect
            if (run_git(folder, "config", "--local", _KEY) or "").endswith(_UNSAFE_ENDING):
                run_git(folder, "config", "--local", _KEY, _driver_line())


def install_hook(project: Path) -> str | None:
    """Have git check each merge before committing it. If the user has their own hook, returns the line to add to it."""
    line = f"{_program()} merge --verify"
    hook = project / (run_git(project, "rev-parse", "--git-common-dir") or ".git") / "hooks/pre-merge-commit"
    if run_git(project, "config", "core.hooksPath") or (hook.exists() and _HOOK_HEADER not in read_bytes(hook)):
        return line
    replace_files({hook: _HOOK_HEADER + os.fsencode(f"exec {line}\n")})
    hook.chmod(0o755)
    return None


def run_git(folder: Path, *arguments: str) -> str | None:
    """What git printed, or None if it failed. Raises `InputError` if it cannot be run."""
    done = _run(folder, arguments)
    return None if done.returncode else os.fsdecode(done.stdout).strip()


def read_blobs(folder: Path, ids: Collection[str]) -> dict[str, bytes]:
    """The contents of git blobs, by id."""
    stream = io.BytesIO(_run(folder, ["cat-file", "--batch"], "".join(f"{each}\n" for each in ids).encode()).stdout)
    blobs = dict.fromkeys(ids, b"")
    while header := stream.readline().split():
        if header[1] == b"blob":
            blobs[header[0].decode()] = stream.read(int(header[2]) + 1)[:-1]
    return blobs


def _run(folder: Path, arguments: Sequence[str], given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # or on Windows a console flashes up
        return subprocess.run(["git", *arguments], cwd=folder, input=given, capture_output=True, creationflags=hidden)
    except OSError:
        raise InputError(Problem("missing-file", "git", "", "this program cannot be run; install git")) from None


def _program() -> str:
    # -P keeps the current folder off the path, and -E keeps PYTHONPATH from putting it back.
    python = [] if getattr(sys, "frozen", False) else ["-E", "-P", "-m", "doorsmith_editor"]
    return shlex.join([Path(sys.executable).as_posix(), *python])


def _driver_line() -> str:
    return f"{_program().replace('%', '%%')} merge --marker-size %L -- %O %A %B %P || {{ {_ON_FAILURE}; exit 1; }}"
