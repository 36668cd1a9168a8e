"""Whether a translation can be used, and how far a language has got."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from doorsmith.core.text_template import Plural, Value, parse, stray_brace, value_names
from doorsmith_editor.languages.gather import GameText
from doorsmith_editor.languages.po_file import Entry, PoFile

Status = Literal["missing", "changed", "broken", "done", "optional"]
"""An optional text is already in the language, and has no translation."""


class Fault(NamedTuple):
    code: str
    message: str
    is_fatal: bool = True
    """Whether the game shows the source in place of the translation."""


def faults_in(entry: Entry, template: str, plural_count: int) -> list[Fault]:
    """`template` is the text as the game writes it."""
    faults = []
    allowed = value_names(template)
    for form in filter(None, entry.forms):
        if (at := stray_brace(form)) is not None and stray_brace(template) is None:
            message = f"the {form[at]} at column {at + 1} is not one of a pair; write {form[at] * 2} to show a brace"
            faults.append(Fault("translation-braces", message))
        for name in (name for name in value_names(form) if name not in allowed):
            has = f"only {', '.join(f'{{{each}}}' for each in allowed)}" if allowed else "no values"
            faults.append(Fault("translation-braces", f"{{{name}}} is not in the source, which has {has}"))
        for part in (part for part in parse(form) if isinstance(part, Plural)):
            written = f"{{{'|'.join(part.forms)}}}"
            if not part.number:
                faults.append(Fault("translation-plural", f"{written} has no number to go by"))
            elif len(part.forms) != plural_count:
                message = f"{written} has {len(part.forms)} forms, and this language has {plural_count}"
                faults.append(Fault("translation-plural", message, is_fatal=False))
    if entry.plural_source and any(entry.forms) and len(entry.forms) != plural_count:
        message = f"it has {len(entry.forms)} plural forms, and this language has {plural_count}"
        faults.append(Fault("translation-plural", message, is_fatal=len(entry.forms) < plural_count))
    shown = {part.name for form in entry.forms for part in parse(form) if isinstance(part, Value)}
    left_out = [part.name for part in parse(template) if isinstance(part, Value) and part.name not in shown]
    if left_out and all(entry.forms) and not faults:
        faults.append(Fault("translation-braces", f"it leaves out {{{left_out[0]}}}", is_fatal=False))
    return list(dict.fromkeys(faults))


def status_of(text: GameText, po: PoFile, game_language: str) -> Status:
    entry = po.live.get(text.key)
    if entry and any(entry.forms) and (entry.is_fuzzy or (text.plural_source and not entry.plural_source)):
        return "changed"
    if not (entry and all(entry.forms)):
        return "missing" if text.is_needed_in(po.code, game_language) else "optional"
    return "broken" if any(fault.is_fatal for fault in faults_in(entry, text.template, po.plurals[0])) else "done"


def progress_of(texts: Iterable[GameText], po: PoFile, game_language: str) -> dict[Status, list[GameText]]:
    by_status: dict[Status, list[GameText]] = {"missing": [], "changed": [], "broken": [], "done": [], "optional": []}
    for text in texts:
        by_status[status_of(text, po, game_language)].append(text)
    return by_status


def describe_progress(by_status: dict[Status, list[GameText]]) -> str:
    needed = sum(len(texts) for status, texts in by_status.items() if status != "optional")
    parts = [f"{len(by_status['done'])} of {needed} translated" if needed else "nothing needs translating"]
    parts += [f"{len(by_status['changed'])} to review"] if by_status["changed"] else []
    parts += [f"{len(by_status['broken'])} broken"] if by_status["broken"] else []
    return ", ".join(parts)
