"""Bringing a PO file up to date with the game, and merging two versions of one. No translator's work is dropped."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from doorsmith_editor.languages.gather import GameText
from doorsmith_editor.languages.locales import ENGINE_LANGUAGE, base_language
from doorsmith_editor.languages.po_file import Entry, Key, PoFile

_MAX_NOTES = 4
_MAX_PLACES = 8
_MIN_LIKENESS = 0.6
_MAX_COMPARISONS = 40_000
"""Past this many pairs, a changed text is looked for only where it stood."""


def texts_for(code: str, game_language: str, texts: Iterable[GameText]) -> list[GameText]:
    """What a language's file lists. That of the game's own language has only the engine's words, even in English."""
    if code != game_language:
        return list(texts)
    is_english = base_language(code) == ENGINE_LANGUAGE
    return [text for text in texts if not text.uses[-1].file and (is_english or text.is_needed_in(code, game_language))]


def updated(po: PoFile, texts: Sequence[GameText]) -> PoFile:
    """With an entry for each text, in their order.

    A text that has changed takes its old translation, marked fuzzy. What is no longer used is kept as obsolete, and
    comes back if its text does.
    """
    count = po.plurals[0]
    known = {entry.key: entry for entry in po.entries if entry.obsolete} | po.live
    wanted = {text.key for text in texts}
    unused = [entry for key, entry in known.items() if key not in wanted and entry.has_work]
    new = [text for text in texts if text.key not in known]
    earlier = _earlier_versions(new, unused)
    entries = []
    for text in texts:
        old = known.get(text.key) or earlier.get(text.key) or Entry(*text.key, text.plural_source)
        entries.append(_entry_for(text, old, count))
    return po.with_entries([*entries, *(entry if entry.obsolete else _obsolete(entry) for entry in unused)])


def merged(base: PoFile, ours: PoFile, theirs: PoFile) -> tuple[PoFile, list[Entry]]:
    """Theirs with our changes, and the entries that both changed, for which theirs is kept."""

    def work(entry: Entry | None) -> object:
        return (entry.forms, entry.is_fuzzy, entry.comment) if entry and entry.has_work else None

    before, mine, result = ({entry.key: entry for entry in each.entries} for each in (base, ours, theirs))
    conflicts = []
    for key in dict.fromkeys([*mine, *before]):
        if mine.get(key) == before.get(key):
            continue
        if work(result.get(key)) in (work(before.get(key)), work(mine.get(key))):
            if key in mine:
                result[key] = mine[key]
            else:
                result.pop(key, None)
        elif work(mine.get(key)) != work(before.get(key)):
            conflicts.append(mine.get(key) or before[key])
    return theirs.with_entries(result.values()), conflicts


def _obsolete(entry: Entry) -> Entry:
    return replace(entry, obsolete=True, notes="", places=(), previous=(None, None, None))


def _entry_for(text: GameText, old: Entry, count: int) -> Entry:
    forms = old.forms
    comment = old.comment
    if text.plural_source:
        forms += (("" if old.plural_source else forms[0]),) * (count - len(forms))
    elif len(forms) > 1:
        forms = forms[:1]
        comment = "\n".join(filter(None, [comment, *(f"Plural form: {form}" for form in old.forms[1:] if form)]))
    entry = replace(
        old,
        context=text.key[0],
        source=text.key[1],
        plural_source=text.plural_source,
        forms=forms,
        comment=comment,
        notes="\n".join(text.notes()[:_MAX_NOTES]),
        places=tuple(dict.fromkeys(use.place for use in text.uses if use.file))[:_MAX_PLACES],
        obsolete=False,
    )
    if any(forms) and (old.key, old.plural_source) != (entry.key, entry.plural_source):
        written_for = (old.context or None, old.source, old.plural_source or None)
        entry = replace(entry.with_fuzzy(True), previous=old.previous if old.previous[1] else written_for)
    return old if entry == old else entry  # the old one has its written form cached


def _earlier_versions(new: Sequence[GameText], unused: Sequence[Entry]) -> dict[Key, Entry]:
    """For each new text, the unused entry that stood in its place or is most like it. An entry serves one text."""
    at_place = defaultdict(list)
    for entry in unused:
        for place in entry.places:
            at_place[place].append(entry)
    compares_all = len(new) * len(unused) <= _MAX_COMPARISONS
    scored = []
    for text in new:
        was_here = [entry for use in text.uses for entry in at_place.get(use.place, ()) if entry.context == use.context]
        words = SequenceMatcher(b=text.key[1].lower(), autojunk=len(text.key[1]) > 500)
        for entry in unused if compares_all else was_here:
            words.set_seq1(entry.source.lower())
            least = 0 if entry in was_here else _MIN_LIKENESS
            if words.real_quick_ratio() >= least and words.quick_ratio() >= least and words.ratio() >= least:
                scored.append((words.ratio() + (0 if least else 0.3), text.key, entry))
    found: dict[Key, Entry] = {}
    taken = set()
    for _, key, entry in sorted(scored, key=lambda each: -each[0]):
        if key not in found and entry.key not in taken:
            found[key] = entry
            taken.add(entry.key)
    return found
