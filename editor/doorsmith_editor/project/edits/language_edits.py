"""Edits of a project's translations."""

from contextlib import suppress
from dataclasses import replace

from doorsmith.core.problems import InputError
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.languages.gather import gather_texts
from doorsmith_editor.languages.language_files import (
    code_of,
    encode_language,
    path_for,
    read_language,
)
from doorsmith_editor.languages.locales import known_languages, tidy_code
from doorsmith_editor.languages.po_file import Entry, PoFile
from doorsmith_editor.languages.update import texts_for, updated
from doorsmith_editor.project.document.commands import AddAsset
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.translations import SetTranslations


def language_code(typed: str) -> str:
    """Raises `EditError` if it is no language's code."""
    if code := tidy_code(typed):
        return code
    named = (code for code, name in known_languages().items() if name.lower() == typed.strip().lower())
    hint = f"; did you mean {code}?" if (code := next(named, None)) else ", such as es, ja or pt_BR."
    raise EditError(f"“{typed}” is not a language's code{hint}")


def up_to_date(project: ProjectSource, path: str) -> PoFile:
    """A language's file as an update would leave it, or as it would be made. Raises `InputError`."""
    game = project.game.model
    code = code_of(path) or ""
    is_there = project.files.stamp(path) is not None
    po = read_language(project.files, path) if is_there else PoFile.new(code, game.name)
    return updated(po, texts_for(code, game.language, gather_texts(project)))


def update_language(document: Document, code: str) -> str:
    """Add a language, or bring its file up to date, and give the file's path. Raises `InputError`."""
    files = document.project.files
    path = path_for(files, code)
    po = up_to_date(document.project, path)
    if files.stamp(path) is None:
        with document.history.step(f"Add {po.name}"):
            document.history.do(AddAsset(files, path, encode_language(files, path, po)))
    else:
        _set_language(document, path, po, f"Update {po.name}")
    return path


def set_translation(document: Document, path: str, entry: Entry) -> None:
    """Replace the entry that has the same key. The file is brought up to date with it. Raises `InputError`."""
    po = up_to_date(document.project, path)
    if entry.key not in po.live:  # its text was edited meanwhile
        po = po.with_entries([*(each for each in po.entries if each.key != entry.key), replace(entry, obsolete=True)])
    else:
        po = po.with_entries(entry if each.key == entry.key else each for each in po.entries)
    _set_language(document, path, po, "Translate")


def set_language_font(document: Document, code: str, font: str | None) -> None:
    game = document.project.game
    fonts = {other: path for other, path in (game.model.language_fonts | {code: font}).items() if path}
    model = game.model.changed(language_fonts=fonts) if fonts else game.model.without("language_fonts")
    document.set_model(game, model, "Change a language's font")


def _set_language(document: Document, path: str, po: PoFile, label: str) -> None:
    files = document.project.files
    with suppress(InputError):
        if read_language(files, path) == po:  # however another program laid it out
            return
    with document.history.step(label):
        document.history.do(SetTranslations(files, path, encode_language(files, path, po)))
