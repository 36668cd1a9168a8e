"""The `merge` command: a merge driver for git, and turning it on."""

import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from doorsmith.core.files import read_bytes, replace_files
from doorsmith.core.problems import InputError, Problem
from doorsmith_editor.project.merge.conflict_markers import MARKER_SIZE, with_markers
from doorsmith_editor.project.merge.git_driver import install_driver, install_hook, replace_unsafe_driver, run_git


def merge(options: Namespace) -> int:
    if options.install:
        return _install(options.files[0] if options.files else Path())
    if options.verify:
        return _verify()
    base, ours, theirs, *name = options.files
    file = name[0] if name else ours
    sides = [read_bytes(path) for path in (base, ours, theirs)]
    size = options.marker_size or _marker_size(file)
    try:
        data, conflicts = _merged(sides, file, size)
    except Exception as error:  # git takes any failure for a conflict, so every failure must leave markers
        cause = str(error) if isinstance(error, InputError) else repr(error)
        data = with_markers(sides[1], sides[2], size)
        conflicts = [f"it cannot be merged by field: {cause}"]
    replace_files({ours: data})
    for conflict in conflicts:
        print(f"{file}: {conflict}", file=sys.stderr)
    if name and not options.marker_size:
        replace_unsafe_driver(Path())
    return 1 if conflicts else 0


def _merged(sides: list[bytes], file: Path, marker_size: int) -> tuple[bytes, list[str]]:
    # Imported here, so that a broken installation leaves markers too.
    from doorsmith_editor.project.merge.files import merge_files
    from doorsmith_editor.project.merge.working_copy import enclosing_project

    path, project = enclosing_project(file)
    merged = merge_files(sides[0], sides[1], sides[2], path, project, marker_size)
    return merged.data, [f"both sides changed {conflict}" for conflict in merged.conflicts]


def _verify() -> int:
    from doorsmith_editor.project.merge.across_files import conflicts_in_merge

    conflicts = conflicts_in_merge(Path())
    for conflict in conflicts:
        print(f"conflict: both sides changed {conflict}", file=sys.stderr)
    if conflicts:
        print("These lie between files, so there are no markers. Mend them, then add and commit.", file=sys.stderr)
    return 1 if conflicts else 0


def _marker_size(file: Path) -> int:
    with suppress(InputError):
        value = (run_git(Path(), "check-attr", "conflict-marker-size", "--", str(file)) or "").rpartition(" ")[2]
        if value.isdecimal() and int(value):
            return int(value)
    return MARKER_SIZE


def _install(project: Path) -> int:
    from doorsmith.model.project.project import GAME_FILE, SOURCE_FOLDERS

    if not (project / GAME_FILE).exists():
        raise InputError(Problem("missing-file", str(project), "", f"this is not a folder with a {GAME_FILE} in it"))
    install_driver(project, [f"/{GAME_FILE}", *(f"/{folder}/**/*.json" for folder in SOURCE_FOLDERS)])
    print("Git will merge this project by cell and field. Commit .gitattributes; each clone runs this command once.")
    if line := install_hook(project):
        print(f"You have hooks of your own. To find conflicts between files too, add this to pre-merge-commit: {line}")
    return 0
