"""A gettext PO file as immutable data, and reading and writing one."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from unicodedata import normalize

import polib

from doorsmith.banks.catalogue import plural_rule
from doorsmith.core.files import decode_text
from doorsmith.core.problems import InputError, Problem
from doorsmith_editor.languages.locales import own_name, plural_forms

MAX_BYTES = 32 << 20
MAX_FORMS = 6
NAME_HEADER = "X-Language-Name"
_LINE_END = re.compile(r"\r\n|\r|\n")
_KEYWORD_LINE = re.compile(r"(?:#~\s*+)?(msgctxt|msgid_plural|msgid|msgstr(?:\[[0-9]\])?|(?=\"))\s*+(.*)")
_STRING = re.compile(r'"(?:[^"\\]|\\[\\"ntrvbf])*+"')
_CHARSET = re.compile(rb'^\s*"Content-Type:[^"\n]*charset=([\w-]+)', re.IGNORECASE | re.MULTILINE)
_BACKSLASH_OR_OCTAL_BYTES = re.compile(r"\\\\|((?:\\[23][0-7]{2})+)")
_PLURAL_FORMS = re.compile(r"\s*nplurals\s*=\s*([0-9])\s*;\s*plural\s*=([^;]+)[;\s]*")

Key = tuple[str, str]
"""A context and a msgid."""


@dataclass(frozen=True)
class Entry:
    """One text and its translation."""

    context: str
    source: str
    plural_source: str = ""
    forms: tuple[str, ...] = ("",)
    """The translation, or one for each plural form."""
    flags: tuple[str, ...] = ()
    comment: str = ""
    """The translator's own."""
    notes: str = ""
    """For the translator."""
    places: tuple[str, ...] = ()
    previous: tuple[str | None, str | None, str | None] = (None, None, None)
    """The context, the source and the plural source that a fuzzy translation was written for."""
    obsolete: bool = False

    @cached_property
    def key(self) -> Key:
        return self.context, normalize("NFC", self.source)

    @property
    def is_fuzzy(self) -> bool:
        return "fuzzy" in self.flags

    @property
    def has_work(self) -> bool:
        """Whether a translator has written anything in it."""
        return any(self.forms) or bool(self.comment)

    def with_fuzzy(self, is_fuzzy: bool) -> "Entry":
        others = tuple(flag for flag in self.flags if flag != "fuzzy")
        if is_fuzzy:
            return replace(self, flags=("fuzzy", *others))
        return replace(self, flags=others, previous=(None, None, None))

    @cached_property
    def written(self) -> str:
        entry = polib.POEntry(
            msgctxt=self.context or None,
            msgid=self.source,
            msgid_plural=self.plural_source,
            msgstr="" if self.plural_source else self.forms[0],
            msgstr_plural=dict(enumerate(self.forms)) if self.plural_source else {},
            flags=list(self.flags),
            tcomment=self.comment,
            comment=self.notes,
            occurrences=[(place, "") for place in self.places],
            obsolete=self.obsolete,
        )
        if not self.obsolete:
            entry.previous_msgctxt, entry.previous_msgid, entry.previous_msgid_plural = self.previous
        return entry.__unicode__(wrapwidth=0)


@dataclass(frozen=True)
class PoFile:
    """One language's file."""

    code: str
    comment: str
    headers: Mapping[str, str]
    entries: tuple[Entry, ...] = ()
    lines_as_read: Mapping[Key, int] | None = field(default=None, compare=False)

    @classmethod
    def new(cls, code: str, game_name: str) -> "PoFile":
        """With no `code` it is a template."""
        headers = {
            "Project-Id-Version": " ".join(game_name.split()),
            "PO-Revision-Date": "",
            "Last-Translator": "",
            "Language-Team": "",
            "Language": code,
            "MIME-Version": "1.0",
            "Content-Transfer-Encoding": "8bit",
        }
        return cls(code, "", headers | ({"Plural-Forms": plural_forms(code)} if code else {}))

    @property
    def name(self) -> str:
        return self.headers.get(NAME_HEADER) or own_name(self.code)

    @cached_property
    def plurals(self) -> tuple[int, str]:
        """How many forms a plural has, and the formula that picks one. Raises `ValueError`."""
        header = next((value for name, value in self.headers.items() if name.lower() == "plural-forms"), "")
        found = _PLURAL_FORMS.fullmatch(header if header and "INTEGER" not in header else plural_forms(self.code))
        if not found or not 1 <= int(found[1]) <= MAX_FORMS:
            raise ValueError(f"it is not written as nplurals=N; plural=FORMULA; with N from 1 to {MAX_FORMS}")
        count, formula = int(found[1]), " ".join(found[2].split())
        rule = plural_rule(formula)
        if (number := next((number for number in range(200) if rule(number) >= count), None)) is not None:
            raise ValueError(f"it gives none of its {count} forms for {number}")
        return count, formula

    @cached_property
    def live(self) -> dict[Key, Entry]:
        return {entry.key: entry for entry in self.entries if not entry.obsolete}

    @cached_property
    def lines(self) -> Mapping[Key, int]:
        """Where each entry is in the file."""
        if self.lines_as_read is not None:
            return self.lines_as_read
        lengths = (entry.written.count("\n") + 1 for entry in self.entries)
        starts = accumulate(lengths, initial=self._written_header().count("\n") + 2)
        return {entry.key: start for entry, start in zip(self.entries, starts, strict=False) if not entry.obsolete}

    def with_entries(self, entries: Iterable[Entry]) -> "PoFile":
        return PoFile(self.code, self.comment, self.headers, tuple(sorted(entries, key=lambda entry: entry.obsolete)))

    def encode(self) -> bytes:
        text = "\n".join([self._written_header(), *(entry.written for entry in self.entries)])
        return text.encode(errors="replace")

    def _written_header(self) -> str:
        headers = {**self.headers, "Content-Type": "text/plain; charset=UTF-8"}
        fields = "".join(f"{name}: {value}\n" for name, value in headers.items())
        return Entry("", "", forms=(fields,), comment=self.comment).written


def read_po(data: bytes, file: str, code: str) -> PoFile:
    """Raises `InputError`."""
    if len(data) > MAX_BYTES:
        raise InputError(Problem("too-large", file, "", f"a PO file can be at most {MAX_BYTES >> 20} MB"))
    lines = _checked_lines(_LINE_END.split(_decoded(data, file)), file)
    try:
        parsed = polib.pofile(_Lines(lines), encoding="utf-8")
    except OSError as error:
        line = re.search(r"\(line \d+", str(error))
        raise _error(file, line[0][1:] if line else "", "this is out of place in a PO file") from None
    entries = []
    starts: dict[Key, int] = {}
    for each in parsed:
        entry = _entry(each)
        line_number = max(1, each.linenum or 1)
        if sorted(each.msgstr_plural) != list(range(len(each.msgstr_plural))) or (
            bool(each.msgid_plural) != bool(each.msgstr_plural)
        ):
            raise _error(
                file, f"line {line_number}", "a plural needs msgid_plural, then msgstr[0], msgstr[1] and so on"
            )
        if not (entry.source or entry.obsolete or entry.context):
            raise _error(file, f"line {line_number}", "there are two headers, each with an empty msgid; delete one")
        if not entry.obsolete and starts.setdefault(entry.key, line_number) != line_number:
            cause = f"{entry.source!r} is also at line {starts[entry.key]}; delete one of the two"
            raise _error(file, f"line {line_number}", cause)
        entries.append(entry)
    po = PoFile(code, parsed.header, dict(parsed.metadata), tuple(entries), starts)
    try:
        po.plurals  # noqa: B018
    except ValueError as error:
        at = next((number for number, line in enumerate(lines, 1) if "plural-forms" in line.lower()), 1)
        raise _error(file, f"line {at}", f"Plural-Forms cannot be used: {error}") from None
    return po


def _decoded(data: bytes, file: str) -> str:
    """Unicode goes before the header's charset, which a text editor leaves as it was."""
    try:
        return decode_text(data, file)
    except InputError:
        if charset := _CHARSET.search(data):
            with suppress(LookupError, UnicodeError):
                return data.decode(charset[1].decode())
        raise


def _without_octal(line: str) -> str:
    """gettext's --escape writes each byte of a letter outside ASCII in octal. What is not UTF-8 stays."""

    def letters(found: re.Match[str]) -> str:
        try:
            return bytes(int(each, 8) for each in found[1].split("\\")[1:]).decode() if found[1] else found[0]
        except UnicodeDecodeError:
            return found[0]

    return _BACKSLASH_OR_OCTAL_BYTES.sub(letters, line)


class _Lines(str):
    """Hands polib lines. Given text, it would try it as a path, and split it at a U+2028 inside a translation."""

    lines: list[str]

    def __new__(cls, lines: list[str]) -> "_Lines":
        text = super().__new__(cls)
        text.lines = lines
        return text

    def splitlines(self, keepends: bool = False) -> list[str]:
        return self.lines


def _checked_lines(lines: list[str], file: str) -> list[str]:
    """The lines as polib reads them rightly. It would take a string that is not closed, less its last letter."""
    checked = []
    keyword = "msgstr"
    last = 0
    for number, line in enumerate(lines, 1):
        if found := _KEYWORD_LINE.fullmatch(_without_octal(line.strip())):
            if not _STRING.fullmatch(found[2]):
                cause = 'the text must be in one pair of quotes, with \\" for a quote and \\\\ for a backslash'
                raise _error(file, f"line {number}", cause)
            keyword, last = found[1] or keyword, number
            line = f"{'#~ ' if line.lstrip().startswith('#') else ''}{found[1]} {found[2]}"
        elif line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise _error(file, f"line {number}", "this is a conflict marker of git's; keep one side, and delete it")
        elif re.fullmatch(r"#[:.,|~]|#~\|.*", line.strip()):  # at the end of a file, these lose the last entry
            line = ""
        elif comment := re.match(r"\s*#[:.,|]?(?=[^\s:.,|])", line):
            line = f"{comment[0]} {line[comment.end() :]}"
        checked.append(line)
    if not keyword.startswith("msgstr"):
        raise _error(file, f"line {last}", "the file is cut short: this text has no msgstr")
    return checked


def _entry(read: polib.POEntry) -> Entry:
    return Entry(
        context=read.msgctxt or "",
        source=read.msgid,
        plural_source=read.msgid_plural,
        forms=tuple(form for _, form in sorted(read.msgstr_plural.items())) or (read.msgstr,),
        flags=tuple(filter(None, read.flags)),
        comment=read.tcomment,
        notes=read.comment,
        places=tuple(f"{place}:{line}" if line else place for place, line in read.occurrences),
        previous=(read.previous_msgctxt, read.previous_msgid, read.previous_msgid_plural),
        obsolete=bool(read.obsolete),
    )


def _error(file: str, where: str, cause: str) -> InputError:
    return InputError(Problem("bad-po", file, where, cause))
