"""Exporting, as work for `run_task`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from doorsmith.banks.build import Build
from doorsmith.banks.compiler import Compiler
from doorsmith.banks.export import export
from doorsmith.model.project import ProjectSource
from doorsmith_editor.analysis.checks import checked_build
from doorsmith_editor.analysis.survey import Survey
from doorsmith_editor.ui.tasks import Progress

T = TypeVar("T")


def build_game(project: ProjectSource, progress: Progress) -> Build:
    progress.report("Checking and compiling the scenes")
    return checked_build(Survey(project), Compiler(project))  # the window's own are in use on its thread


def export_build(build: Build, folder: Path, progress: Progress) -> None:
    """An export reads everything before it writes anything, so one that is cancelled leaves the last one whole."""
    total, done = len(build.banks) + len(build.assets), count(1)

    def reported(name: str, read: Callable[[], T]) -> T:
        number = next(done)
        progress.report(name, number / (total + 1))
        if number == total:
            progress.commit()
        return read()

    banks = [replace(entry, load=partial(reported, entry.name, entry.load)) for entry in build.banks]
    export(replace(build, banks=banks, read_asset=lambda path: reported(path, partial(build.read_asset, path))), folder)
