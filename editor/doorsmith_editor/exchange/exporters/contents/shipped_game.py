"""What a game for players holds, whether it is for the desktop or for browsers."""

import ast
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from doorsmith.banks.build import Build
from doorsmith.banks.compiler import Compiler
from doorsmith.banks.shipped_files import ICON_FILE
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.analysis.checks.run import checked_build
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.exchange.exporters.contents.report import left_out_lines
from doorsmith_editor.exchange.exporters.contents.selection import select_contents
from doorsmith_editor.exchange.exporters.progress import ExportProgress
from doorsmith_resources import FOLDER

OWN_ICON = "assets/icon.png"


class ShippedGame(NamedTuple):
    build: Build
    icon: bytes
    left_out: tuple[str, ...]


def shipped_game(
    project: ProjectSource,
    progress: ExportProgress,
    import_problems: Callable[[Mapping[str, ast.Module]], Iterable[Problem]],
) -> ShippedGame:
    """Check and compile the project, and select its contents. Raises `InputError`."""
    progress.report("Checking and compiling the scenes")
    whole = checked_build(ProjectIndex(project), Compiler(project))
    contents = select_contents(project, whole)
    if problems := list(import_problems(contents.scripts)):
        raise InputError(*problems)
    build = contents.applied_to(whole)
    icon = project.files.read(OWN_ICON) if project.files.stamp(OWN_ICON) else (FOLDER / ICON_FILE).read_bytes()
    contents.files.add(OWN_ICON)
    return ShippedGame(build, icon, tuple(left_out_lines(project, contents, whole.left_out.values())))
