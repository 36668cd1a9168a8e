"""The `merge` command: a merge driver for git, and turning it on."""

import shlex
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

from doorsmith.core.files import read_bytes, replace_files
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project import GAME_FILE, SOURCE_FOLDERS
from doorsmith_editor.project.merging import merge_files


def merge(options: Namespace) -> int:
    if options.install:
        return _install(options.files[0] if options.files else Path())
    base, ours, theirs, *name = options.files
    file = str(name[0] if name else ours)
    try:
        merged = merge_files(read_bytes(base), read_bytes(ours), read_bytes(theirs), file)
    except (InputError, ValueError, RecursionError):
        print(f"{file}: one side cannot be read, so it is merged by lines", file=sys.stderr)
        return 1 if _git(Path(), "merge-file", *map(str, (ours, base, theirs))) else 0
    replace_files({ours: merged.data})
    for conflict in merged.conflicts:
        print(f"{file}: both sides changed {conflict}", file=sys.stderr)
    return 1 if merged.conflicts else 0


def _install(project: Path) -> int:
    if not (project / GAME_FILE).exists():
        raise InputError(Problem("missing-file", str(project), "", f"this is not a folder with a {GAME_FILE} in it"))
    program = [Path(sys.executable).as_posix(), *([] if getattr(sys, "frozen", False) else ["-m", "doorsmith_editor"])]
    if _git(project, "config", "merge.doorsmith.driver", f"{shlex.join(program)} merge -- %O %A %B %P"):
        raise InputError(Problem("bad-target", str(project), "", "this is not in a git repository; run git init first"))
    attributes = project / ".gitattributes"
    text = read_bytes(attributes) if attributes.exists() else b""
    patterns = [f"/{GAME_FILE}", *(f"/{folder}/**/*.json" for folder in SOURCE_FOLDERS)]
    lines = [line for pattern in patterns if (line := f"{pattern} merge=doorsmith\n".encode()).strip() not in text]
    replace_files({attributes: text + (b"\n" if text and not text.endswith(b"\n") else b"") + b"".join(lines)})
    print("Git will merge this project by cell and field. Commit .gitattributes; each clone runs this command once.")
    return 0


def _git(folder: Path, *arguments: str) -> int:
    try:
        return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False).returncode
    except OSError:
        raise InputError(Problem("missing-file", "git", "", "this program cannot be run; install git")) from None
