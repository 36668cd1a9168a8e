"""The check that each entry of game.json's `include` list names some file."""

import posixpath
from collections.abc import Iterator

from doorsmith.core.problems import Problem, suggestion
from doorsmith.model.project.project import GAME_FILE, SOURCE_FOLDERS, ProjectSource
from doorsmith_editor.analysis.index.include_list import INCLUDABLE_FOLDERS, includable, include_entries


def include_problems(project: ProjectSource) -> Iterator[Problem]:
    for number, (entry, paths) in enumerate(include_entries(project)):
        if paths:
            continue
        if posixpath.normpath(entry).partition("/")[0] in {GAME_FILE, *SOURCE_FOLDERS}.difference(INCLUDABLE_FOLDERS):
            message = f"{entry!r} cannot be included: list assets, scripts, archetypes and tilesets here"
        else:
            message = f"no file in the project matches {entry!r}{suggestion(entry, includable(project))}"
        yield Problem("unknown-include", GAME_FILE, f"include[{number}]", message)
