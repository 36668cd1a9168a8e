"""Finding the files that scripts could load.

However a script builds a path, its start is a literal somewhere: in a script, a property or a data file. So a string
that is a prefix of a path selects every file with that prefix.
"""

import ast
import posixpath
import re
from collections.abc import Collection, Iterator
from functools import cache, partial
from unicodedata import normalize

from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.analysis.index.include_list import matches, plain_files
from doorsmith_editor.analysis.lint.media import media_kind
from doorsmith_editor.exchange.exporters.contents.script_texts import ScriptTexts, is_specific, pattern_of

_DATA_SUFFIXES = (".json", ".txt", ".csv", ".tsv", ".toml", ".xml", ".ini", ".npy", ".npz", ".bin", ".dat")
"""The data files that a prefix selects even when no script mentions their suffix."""
_SUFFIX = re.compile(r"\.[^\W_]+$")
_QUOTED_OR_WORD = (re.compile(r'"([^"\n]{1,300})"'), re.compile(r"[\w./-]{1,300}"), re.compile(r"[^\r\n,;\t]{1,300}"))


class ScriptFiles:
    """Matches strings from scripts against a project's files."""

    def __init__(self, project: ProjectSource) -> None:
        self._project = project
        self._files_in = cache(partial(plain_files, project))
        self.texts_in = cache(self._texts_in)

    def loadable(self, scripts: ScriptTexts, data: Collection[str], named: Collection[str]) -> set[str]:
        """The files that scripts could load.

        `data` is the strings that they can read, and `named` the files chosen so far.
        """
        patterns = scripts.patterns | {(pattern_of(ast.Constant(text)), None) for text in data}
        patterns |= {(text, None) for text in (*scripts.texts, *data)}
        patterns |= {
            (path.replace(old, new), None) for old, new in scripts.replacements for path in named if old in path
        }
        found = {path for pattern, kind in patterns for path in self._matching(_normalize_path(pattern), kind)}
        return {path for path in found if media_kind(path) or (scripts.loads_data and not path.endswith(".py"))}

    def _matching(self, pattern: str, kind: str | None) -> Iterator[str]:
        top, slash, _ = pattern.partition("/")
        below = self._files_in(top) if top == "assets" or (slash and "*" not in top) else []
        if below and _SUFFIX.search(pattern):
            yield from (path for path in below if matches(pattern, path))
        elif below:
            starts = (path for path in below if matches(f"{pattern}*", path))
            yield from (path for path in starts if path == pattern or _is_implied(path, kind))
        elif _SUFFIX.search(pattern) and (is_specific(stem := _SUFFIX.sub("", pattern)) or stem.isalnum()):
            # The end of a path, such as hit.wav, or a whole one beside game.json.
            ends = f"*/{pattern}" if pattern[0].isalnum() else f"*{pattern}"
            yield from (path for path in self._files_in("assets") if matches(ends, path))
            if not slash and media_kind(pattern) and self._project.files.stamp(pattern) is not None:
                yield pattern

    def _texts_in(self, path: str) -> set[str]:
        """Every string in a data file that could be a name or a path."""
        text = self._project.files.read(path).decode(errors="replace")
        return set() if "\0" in text else {each.strip() for form in _QUOTED_OR_WORD for each in form.findall(text)}


def _normalize_path(text: str) -> str:
    path = normalize("NFC", text.replace("\\", "/"))
    return posixpath.normpath(path) + "/" * path.endswith("/")


def _is_implied(path: str, kind: str | None) -> bool:
    """Whether a prefix alone selects this file, judging by its suffix."""
    return media_kind(path) == kind if kind else bool(media_kind(path)) or path.lower().endswith(_DATA_SUFFIXES)
