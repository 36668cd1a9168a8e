"""Translating a test's game as a translator would: in its PO file."""

import polib

from doorsmith.banks.compiler import Compiler
from doorsmith.host import threadless_host
from doorsmith.model.project.project import read_project
from doorsmith.run import Run
from doorsmith_editor.cli.main import main
from doorsmith_editor.languages.compile import with_languages
from support.games import thing
from support.presenting import Player


def po_of(game, code):
    return polib.pofile(str(game.path / "languages" / f"{code}.po"))


def translate(game, code, translations, **headers):
    """`translations` gives a text, or a list of plural forms, by msgid."""
    assert main(["texts", str(game.path), "--language", code]) == 0
    po = po_of(game, code)
    assert translations.keys() <= {entry.msgid for entry in po}
    for entry in (entry for entry in po if entry.msgid in translations):
        if entry.msgid_plural:
            entry.msgstr_plural = dict(enumerate(translations[entry.msgid]))
        else:
            entry.msgstr = translations[entry.msgid]
    po.metadata |= {name.replace("_", "-"): value for name, value in headers.items()}
    po.save()


def add_speaker(game, *pages, speaker="Bo"):
    """Beside the player's start."""
    pages = [{"text": page} if isinstance(page, str) else page for page in pages]
    game.add("hall", thing("bo", "crate", 3.5, 4.5, dialogue={"speaker": speaker, "pages": pages}))


def build_of(path):
    project = read_project(path)
    return with_languages(Compiler(project).whole_game(), project)


def play_in(game, code, host=None):
    player = Player(Run(build_of(game.path), host=host or threadless_host()))
    player.presenter.show_language(code)
    return player
