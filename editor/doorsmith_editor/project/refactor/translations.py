"""Keeping translations in step with the texts that a renaming rewrites."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from doorsmith.core.text_template import message_ids
from doorsmith.model.logic.interpolation import expressions_in, rewrite_expressions
from doorsmith_editor.languages.gather import GameText, TextUse, gather_texts
from doorsmith_editor.languages.language_files import encode_language, readable_languages
from doorsmith_editor.languages.po_file import Entry, Key, PoFile
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.translations import SetTranslations


@contextmanager
def keeping_translations(document: Document, new_names: Mapping[str, str]) -> Iterator[None]:
    """Rename inside this, in an open step. The texts that change keep their translations, not marked fuzzy."""
    project = document.project
    languages = readable_languages(project.files)
    before = gather_texts(project) if languages else []
    yield
    after = gather_texts(project) if languages else []
    present = {text.key for text in after}
    uses = [(text.key, use) for text in before for use in text.uses if use.file]
    old_uses = {_place(use, names): (key, use) for names in (new_names, {}) for key, use in uses}
    moves = {}
    for text in after:
        for use in text.uses:
            if (old := old_uses.get(_place(use, {}))) and old[0] != text.key:
                moves[text.key] = old[0], old[1].template, text
    for path, po in languages.items():
        if moved := _moved_entries(po, moves):
            gone = moved.keys() - present
            entries = [each for entry in po.entries for each in (*moved.get(entry.key, ()), entry)]
            new = {entry.key: entry for group in moved.values() for entry in group}
            kept = [each for each in entries if each.key not in gone and new.get(each.key, each) is each]
            data = encode_language(project.files, path, po.with_entries(kept))
            document.history.do(SetTranslations(project.files, path, data))


def _place(use: TextUse, new_names: Mapping[str, str]) -> tuple[str, ...]:
    """Where a text stands, as it will be called once the names have changed."""
    where = use.where
    for old, new in new_names.items():
        where = f"{where}.".replace(f".{old}.", f".{new}.").removesuffix(".")
    subject = use.subject or ""
    return use.context, use.file, new_names.get(subject, subject), where


def _moved_entries(po: PoFile, moves: Mapping[Key, tuple[Key, str, GameText]]) -> dict[Key, list[Entry]]:
    """The entries for the new texts, by the key of the entry that each is made from."""
    moved: dict[Key, list[Entry]] = {}
    for key, (old_key, old_template, text) in moves.items():
        if (entry := po.live.get(old_key)) and not (key in po.live and po.live[key].has_work):
            moved.setdefault(old_key, []).append(_rewritten(entry, old_template, text.template))
    return moved


def _rewritten(entry: Entry, old_template: str, new_template: str) -> Entry:
    expressions = dict(zip(expressions_in(old_template), expressions_in(new_template), strict=False))
    forms = (rewrite_expressions(form, lambda old: expressions.get(old.strip(), old)) for form in entry.forms)
    source, plural_source = message_ids(new_template)
    return replace(entry, source=source, plural_source=entry.plural_source and plural_source, forms=tuple(forms))
