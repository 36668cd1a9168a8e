"""The files that game.json's `include` names, and the check that each entry names some."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.model.project.project import GAME_FILE, SOURCE_FOLDERS, ProjectSource

_LIBRARY = ("archetypes", "tilesets")


def matches(pattern: str, text: str) -> bool:
    """`*` stands for any text. No other character is special."""
    return fnmatchcase(text, re.sub(r"[?[]", r"[\g<0>]", pattern))


def plain_files(project: ProjectSource, folder: str) -> list[str]:
    """Those in one of the project's top folders that can be exported as they are."""
    if folder in SOURCE_FOLDERS or not folder or folder.startswith("."):
        return []
    try:
        if not project.files.locate(folder).is_dir() and not project.files.unsaved:
            return []
    except (InputError, OSError):
        return []
    return [path for path in project.files.find(folder, "") if "/__pycache__/" not in path]


def includable(project: ProjectSource) -> list[str]:
    """The assets, scripts, archetypes and tilesets, by path."""
    sources = (path for folder in _LIBRARY for path in sorted(getattr(project, folder)))
    return [*plain_files(project, "assets"), *plain_files(project, "scripts"), *sources]


def included(project: ProjectSource) -> set[str]:
    return {path for _, paths in include_entries(project) for path in paths}


def include_problems(project: ProjectSource) -> Iterator[Problem]:
    for index, (entry, paths) in enumerate(include_entries(project)):
        if paths:
            continue
        if posixpath.normpath(entry).partition("/")[0] in {GAME_FILE, *SOURCE_FOLDERS}.difference(_LIBRARY):
            message = f"{entry!r} cannot be included: list assets, scripts, archetypes and tilesets here"
        else:
            message = f"no file in the project matches {entry!r}{suggestion(entry, includable(project))}"
        yield Problem("unknown-include", GAME_FILE, f"include[{index}]", message)


def include_entries(project: ProjectSource) -> Iterator[tuple[str, list[str]]]:
    """Each entry, with the files that it names."""
    entries = project.game.model.include
    usual = includable(project) if entries else []
    for entry in entries:
        pattern = posixpath.normpath(entry)
        top = pattern.partition("/")[0]
        others = [] if top in ("assets", "scripts") else plain_files(project, top)
        found = [path for path in (*usual, *others) if matches(pattern, path) or matches(f"{pattern}/*", path)]
        is_top_file = not found and top == pattern != GAME_FILE and project.files.stamp(pattern) is not None
        yield entry, [pattern] if is_top_file and (project.files.root / pattern).is_file() else found
