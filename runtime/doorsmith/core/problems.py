"""The errors and warnings that Doorsmith reports about a user's files."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning"]
_MAX_LISTED = 12


@dataclass(frozen=True)
class Problem:
    """One fault: the file, the place in it and the cause."""

    code: str
    file: str
    where: str
    message: str
    severity: Severity = "error"
    subject: str | None = None
    """The entity or place at fault, so that an editor can go to it."""

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.where, self.message) if part)

    def data(self) -> dict[str, str]:
        """As `--json` prints it."""
        return {key: getattr(self, key) for key in ("severity", "code", "file", "where", "message")}


class InputError(Exception):
    """A project, export or tour cannot be used. `problems` says why, in words meant for its author."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


class UnknownName(KeyError, ValueError):
    """A script named something that is not there. The message gives the nearest name that is."""

    def __init__(self, kind: str, name: object, known: Iterable[str], owner: str = "") -> None:
        super().__init__(name)
        self._parts = kind, list(known), owner

    def __str__(self) -> str:
        # Made only when shown, since `in` and `get` raise and catch this too.
        (kind, known, owner), name = self._parts, self.args[0]
        listed = f"; there {'are' if len(known) > 1 else 'is'} only {', '.join(map(repr, known))}"
        hint = suggestion(str(name), known) or (listed if 0 < len(known) <= _MAX_LISTED else "")
        return f"{owner + ' has' if owner else 'there is'} no {kind} {name!r}{hint}"


def file_error(file: object, error: OSError, doing: str = "read") -> InputError:
    """An `OSError` as an `InputError` that names the file."""
    if isinstance(error, FileNotFoundError) and doing == "read":
        return InputError(Problem("missing-file", str(file), "", "there is no such file"))
    cause = (error.strerror or str(error)).lower()
    return InputError(Problem("file-access", str(file), "", f"cannot {doing} it: {cause}"))


def suggestion(word: str, known: Iterable[str]) -> str:
    """A hint to append to a message about a name that is not known, or nothing."""
    spellings = {each.lower(): each for each in sorted(known, reverse=True) if each != word}
    nearest = difflib.get_close_matches(word.lower(), spellings, n=1)
    return f"; did you mean {spellings[nearest[0]]!r}?" if nearest else ""
