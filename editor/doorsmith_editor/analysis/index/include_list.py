"""Resolving game.json's `include` list, which names files to export even if they are unused."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from doorsmith.core.problems import InputError
from doorsmith.model.project.project import GAME_FILE, SOURCE_FOLDERS, ProjectSource

INCLUDABLE_FOLDERS = ("archetypes", "tilesets")
"""The folders of JSON files that the list may name."""


def matches(pattern: str, text: str) -> bool:
    """Match a pattern in which `*` stands for any text, and no other character is special."""
    return fnmatchcase(text, re.sub(r"[?[]", r"[\g<0>]", pattern))


def plain_files(project: ProjectSource, folder: str) -> list[str]:
    """The files in one of the project's top folders that can be exported unchanged."""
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
    sources = (path for folder in INCLUDABLE_FOLDERS for path in sorted(getattr(project, folder)))
    return [*plain_files(project, "assets"), *plain_files(project, "scripts"), *sources]


def included(project: ProjectSource) -> set[str]:
    return {path for _, paths in include_entries(project) for path in paths}


def include_entries(project: ProjectSource) -> Iterator[tuple[str, list[str]]]:
    """Each entry, with the files that it names."""
    entries = project.game.model.include
    candidates = includable(project) if entries else []
    for entry in entries:
        pattern = posixpath.normpath(entry)
        top = pattern.partition("/")[0]
        others = [] if top in ("assets", "scripts") else plain_files(project, top)
        found = [path for path in (*candidates, *others) if matches(pattern, path) or matches(f"{pattern}/*", path)]
        is_top_file = not found and top == pattern != GAME_FILE and project.files.stamp(pattern) is not None
        yield entry, [pattern] if is_top_file and (project.files.root / pattern).is_file() else found
