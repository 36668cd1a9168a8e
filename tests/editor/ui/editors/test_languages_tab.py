import pytest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton

from doorsmith.presentation.shapes import TextShape
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.editors.languages.tab import LanguagesTab
from support.translating import add_speaker, po_of, translate

COIN = "{count('coin')} coin"


def open_tab(editor, game):
    editor.app.show_document(Document.open(game.path))
    editor.keys("Ctrl+P")
    editor.type("Languages")
    editor.keys("Return")
    editor.refocus()
    tab = editor.workspace.tabs.current
    assert isinstance(tab, LanguagesTab)
    return tab


def find(editor, tab, words):
    editor.click(editor.at(tab.search))
    editor.keys("Ctrl+A")
    editor.type(words)
    editor.click(editor.at(tab.form.fields[0]))


def translated(game, code):
    return {
        entry.msgid: entry.msgstr or list(entry.msgstr_plural.values())
        for entry in po_of(game, code).translated_entries()
    }


def edit_elsewhere(game, msgid, msgstr):
    po = po_of(game, "es")
    po.find(msgid).msgstr = msgstr
    po.save()


@pytest.mark.parametrize(("typed", "code"), [("Fre", "fr"), ("germ", "de"), ("es", "es"), ("pt_BR", "pt_BR")])
def test_the_start_of_a_languages_name_adds_it_under_its_code(editor, game, typed, code):
    tab = open_tab(editor, game)
    editor.click(editor.at(editor.field("Add a language", QLineEdit)))
    editor.type(typed)
    editor.keys("Return")
    editor.wait(lambda: tab.table.rows)
    assert list(editor.project.files.unsaved) == [f"languages/{code}.po"]


def test_a_language_is_added_translated_with_its_plurals_undone_and_saved(editor, game):
    add_speaker(game, "{count('coin')} {coin|coins}")
    tab = open_tab(editor, game)
    editor.click(editor.at(editor.field("Add a language", QLineEdit)))
    editor.type("polish")
    editor.keys("Return")
    editor.wait(lambda: tab.table.rows)
    editor.refocus()
    editor.click(editor.at(tab.form.fields[0]))
    for words in ("Twierdza", "Sala", "Bolek", "a {count('coin')}", "b {count('coin')}", "c {oops}"):
        editor.type(words)
        editor.keys("Return")
    assert tab.summary.text().startswith("3 of ")
    assert tab.summary.text().endswith(", 1 broken")
    editor.keys("Ctrl+Z")
    assert "broken" not in tab.summary.text()
    editor.keys("Ctrl+Y")
    find(editor, tab, "oops")
    assert "{oops} is not in the source" in tab.form.faults.text()
    editor.click(editor.at(tab.form.fields[2]))
    editor.keys("Ctrl+A")
    editor.type("c")
    assert not (game.path / "languages").exists()
    editor.keys("Ctrl+S")
    forms = ["a {count('coin')}", "b {count('coin')}", "c"]
    assert translated(game, "pl") == {"Keep": "Twierdza", "Hall": "Sala", "Bo": "Bolek", COIN: forms}


def test_a_changed_text_is_reviewed_from_its_problem(editor, game):
    translate(game, "es", {"Keep": "Torre", "Hall": "Sala"})
    game.set("hall", name="Great hall")
    editor.app.show_document(Document.open(game.path))
    editor.wait(lambda: editor.workspace.session.problems)
    editor.workspace.docks.show("Problems")
    editor.click(editor.item(editor.workspace.docks.panel("Problems"), "no translation"))
    form = editor.workspace.tabs.current.form
    assert (form.source.text(), form.previous.text(), form.fields[0].words) == ("Great hall", "Hall", "Sala")
    editor.click(editor.at(form.fields[0]))
    editor.keys("Return", "Ctrl+S")
    assert translated(game, "es") == {"Keep": "Torre", "Great hall": "Sala"}


@pytest.mark.slow
def test_a_translators_changes_on_disk_are_taken_in_merged_and_not_undone(editor, game):
    translate(game, "es", {})
    tab = open_tab(editor, game)
    edit_elsewhere(game, "Vault", "Cripta")
    editor.wait(lambda: tab.summary.text().startswith("1 of"))
    find(editor, tab, "Hall")
    editor.type("Sala")
    editor.keys("Return")
    edit_elsewhere(game, "Keep", "Torre")

    def merge_button():
        return next((each for each in editor.window.findChildren(QPushButton) if each.text() == "Merge both"), None)

    editor.wait(merge_button)
    editor.click(editor.at(merge_button()))
    editor.keys("Ctrl+S")
    assert translated(game, "es") == {"Keep": "Torre", "Hall": "Sala", "Vault": "Cripta"}
    find(editor, tab, "Resume")
    editor.type("Seguir")
    editor.keys("Return", "Ctrl+S")
    edit_elsewhere(game, "Keep", "Fuerte")
    editor.keys("Ctrl+Z", "Ctrl+S")
    assert translated(game, "es") == {"Keep": "Fuerte", "Hall": "Sala", "Vault": "Cripta"}


def test_play_switches_language_and_takes_in_a_translation_with_its_menu_open(editor, game):
    translate(game, "es", {"Resume": "Seguir"})
    tab = open_tab(editor, game)
    editor.keys("F5")
    editor.wait(lambda: editor.workspace.play.game and not editor.run.holding)
    widget, run = editor.workspace.play.game, editor.run

    def shown():
        QApplication.processEvents()
        return [each.text for each in widget.presenter.frame((800, 540)).ui.shapes if isinstance(each, TextShape)]

    editor.keys("Esc")
    editor.wait(lambda: "Resume" in shown())
    editor.choose("play language", "Stretched")
    assert "[Reesuumee]" in shown()
    editor.choose("play language", "Español")
    assert "Seguir" in shown()
    editor.click(editor.tab("Languages"))
    find(editor, tab, "Paused")
    editor.type("Pausa")
    editor.keys("Return")
    editor.wait(lambda: "Pausa" in shown())
    assert editor.run is run
