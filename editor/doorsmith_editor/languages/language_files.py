"""A project's PO files."""

import re
from pathlib import PurePosixPath
from weakref import WeakKeyDictionary

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.game.settings import LANGUAGE_CODE
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith_editor.languages.locales import tidy_code
from doorsmith_editor.languages.po_file import PoFile, read_po

FOLDER = "languages"
TEMPLATE_FILE = f"{FOLDER}/game.pot"

_parsed: WeakKeyDictionary[ProjectFiles, dict[str, tuple[bytes, PoFile | tuple[Problem, ...]]]] = WeakKeyDictionary()


def code_of(path: str) -> str | None:
    """The language that a file is for. None if it is not languages/CODE.po."""
    file = PurePosixPath(path)
    is_language = str(file.parent) == FOLDER and file.suffix.lower() == ".po" and re.fullmatch(LANGUAGE_CODE, file.stem)
    return file.stem if is_language else None


def language_paths(files: ProjectFiles) -> dict[str, str]:
    """The path of each language's file, by its code."""
    return {code: path for path in files.find(FOLDER, ".po") if (code := code_of(path))}


def path_for(files: ProjectFiles, code: str) -> str:
    """The file that a language has, however its code is spelt there, or else the one that it would get."""
    alike = (path for other, path in language_paths(files).items() if tidy_code(other) == tidy_code(code))
    return next(alike, f"{FOLDER}/{code}.po")


def read_language(files: ProjectFiles, path: str) -> PoFile:
    """It is parsed again only when it has changed. Raises `InputError`."""
    data = files.read(path)
    known = _parsed.setdefault(files, {})
    if path not in known or known[path][0] != data:
        try:
            known[path] = data, read_po(data, path, code_of(path) or "")
        except InputError as error:
            known[path] = data, error.problems
    if isinstance(result := known[path][1], tuple):
        raise InputError(*result)
    return result


def encode_language(files: ProjectFiles, path: str, po: PoFile) -> bytes:
    """The contents for a file, which `read_language` then need not parse."""
    data = po.encode()
    _parsed.setdefault(files, {})[path] = data, po.with_entries(po.entries)
    return data


def readable_languages(files: ProjectFiles) -> dict[str, PoFile]:
    """By path. The checks report the files that cannot be read."""
    found = {}
    for path in language_paths(files).values():
        try:
            found[path] = read_language(files, path)
        except InputError:
            continue
    return found
