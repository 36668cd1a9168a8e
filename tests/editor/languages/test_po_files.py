# ruff: noqa: RUF001
import gettext
import shutil
import subprocess
from pathlib import Path

import pytest

from doorsmith.banks.export import open_export
from doorsmith.core.problems import InputError
from doorsmith.run import Run
from doorsmith_editor.languages.po_file import read_po
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.refactor.rename import rename
from doorsmith_editor.project.refactor.rewriter import Symbol
from support.games import contents, thing
from support.presenting import Player
from support.translating import add_speaker, play_in, po_of, translate

needs_gettext = pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs GNU gettext")

FOREIGN = (Path(__file__).parents[2] / "frozen/languages-1/ru.po").read_bytes().decode()


def entries(game, code="es"):
    return {entry.msgid: entry for entry in po_of(game, code)}


def set_pages(game, *pages):
    game.set("hall", entities=game.read("scenes/hall.json")["entities"][:1])
    add_speaker(game, *pages)


def compiled_by_gettext(file):
    subprocess.run(["msgfmt", "--check-format", "--check-domain", "-o", file.with_suffix(".mo"), file], check=True)
    with file.with_suffix(".mo").open("rb") as stream:
        return {key: words for key, words in gettext.GNUTranslations(stream)._catalog.items() if key}


def test_texts_gathers_the_games_words_with_their_contexts_and_comments(game, cli):
    add_speaker(game, {"text": "Tea?", "choices": [{"text": "Yes{#gladly}"}]}, "{count('gem')} {gem|gems}", "{time()}")
    game.set(actions={"cast_spell": {}}, items={"key": {"title": "Brass key"}})
    game.scene("attic", name="Unfinished")
    game.write("scripts/a.py", 'from doorsmith import tr as _\n# Translators: a shout\nA = _("Hey", "guard")\n')
    assert cli("texts", game.path, "--language", "PT-br")[0] == 0
    found = {(entry.msgctxt, entry.msgid): entry for entry in po_of(game, "pt_BR")}
    assert [key for key, entry in found.items() if entry.occurrences] == [
        ("title", "Keep"),
        ("action", "Cast spell"),
        ("item", "Brass key"),
        ("scene", "Hall"),
        ("speaker", "Bo"),
        ("dialogue", "Tea?"),
        ("choice", "Yes{#gladly}"),
        ("dialogue", "{count('gem')} gem"),
        ("scene", "Vault"),
        ("item", "gem"),
        ("guard", "Hey"),
    ]
    assert found["dialogue", "Tea?"].comment == "Said by Bo. In Hall."
    assert found["choice", "Yes{#gladly}"].comment == "gladly\nThe player's answer to “Tea?” In Hall."
    assert found["dialogue", "{count('gem')} gem"].msgid_plural == "{count('gem')} gems"
    assert (found["guard", "Hey"].comment, found["guard", "Hey"].occurrences) == ("a shout", [("scripts/a.py", "3")])
    assert {("menu", "New game"), ("prompt", "Talk"), ("loading", "Loading"), ("page", "Try again")} <= found.keys()


def test_an_update_marks_what_changed_and_keeps_what_is_gone_until_it_comes_back(game, cli):
    first = ["The well is deep.", "Mind the rats.", "Goodbye."]
    set_pages(game, *first)
    translate(game, "es", dict(zip(first, ["Es hondo.", "Ojo.", "Adiós."], strict=True)))
    po = po_of(game, "es")
    po.find("The well is deep.").tcomment = "Ask about this"
    po.save()
    set_pages(game, "Something new.", "Beware!")
    cli("texts", game.path)
    set_pages(game, "Well now.", "Beware!", "Sit down.", "The well is very deep.")
    game.set("hall", name="Zone 1")
    cli("texts", game.path)
    now = entries(game)
    assert (now["Beware!"].msgstr, now["Beware!"].fuzzy, now["Beware!"].previous_msgid) == ("Ojo.", True, first[1])
    deep = now["The well is very deep."]
    assert (deep.msgstr, deep.tcomment, deep.fuzzy, deep.previous_msgid) == (
        "Es hondo.",
        "Ask about this",
        True,
        first[0],
    )
    assert (now["Goodbye."].obsolete, now["Goodbye."].msgstr, now["Sit down."].msgstr) == (True, "Adiós.", "")
    set_pages(game, *first)
    cli("texts", game.path)
    assert [(entries(game)[each].translated(), entries(game)[each].msgstr) for each in first] == [
        (True, "Es hondo."),
        (True, "Ojo."),
        (True, "Adiós."),
    ]


def test_a_text_that_gains_or_loses_its_plural_loses_no_form(game, cli):
    set_pages(game, "{time()} {day|days}")
    translate(game, "es", {"{time()} day": ["un día", "unos días"]})
    set_pages(game, "{time()} day")
    cli("texts", game.path)
    entry = entries(game)["{time()} day"]
    assert (entry.msgstr, entry.fuzzy, entry.tcomment) == ("un día", True, "Plural form: unos días")
    set_pages(game, "{time()} {day|days}")
    cli("texts", game.path)
    assert entries(game)["{time()} day"].msgstr_plural == {0: "un día", 1: "un día"}


@needs_gettext
@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "crlf"])
def test_another_programs_file_reads_as_gettext_reads_it_and_survives_an_update(game, cli, tmp_path, saved_as):
    add_speaker(game, 'Say "hi"\ntwice', "{count('coin')} {coin|coins}")
    (original := tmp_path / "original.po").write_bytes(FOREIGN.encode())
    data = FOREIGN.replace("\n", "\r\n").encode() if saved_as == "crlf" else FOREIGN.encode(saved_as)
    file = game.write("languages/ru.po", data)
    assert cli("texts", game.path, "--template")[0] == 0
    assert compiled_by_gettext(file) == compiled_by_gettext(original)
    assert len(compiled_by_gettext(file)) == 4
    written = file.read_text("utf-8")
    for kept in (
        "# Translated by Ana.",
        "Poedit 3.4",
        "# no space",
        "max-length:40",
        '#| msgid "Old"',
        '#~ msgstr "Нет"',
    ):
        assert kept in written
    subprocess.run(["msgmerge", "-q", "--previous", "-o", file, file, game.path / "languages/game.pot"], check=True)
    merged = file.read_bytes()
    assert merged.decode() != written
    assert [(each.key, each.forms, each.comment) for each in read_po(merged, "", "ru").entries] == [
        (each.key, each.forms, each.comment) for each in read_po(written.encode(), "", "ru").entries
    ]


@needs_gettext
@pytest.mark.parametrize("option", ["--width=20", "--indent", "--sort-output", "--escape", "--to-code=GB18030"])
def test_a_file_reads_the_same_however_msgcat_writes_it(option):
    def read(data):
        return sorted((each.key, each.forms, each.is_fuzzy, each.comment) for each in read_po(data, "", "ru").entries)

    original = FOREIGN.replace("Бо", r"Бо\\320\\221").encode()
    assert read(subprocess.run(["msgcat", option, "-"], input=original, capture_output=True).stdout) == read(original)


def test_a_file_that_is_up_to_date_is_left_as_its_program_saved_it(game, cli):
    translate(game, "es", {"Hall": "Sala"})
    file = game.write("languages/es.po", (game.path / "languages/es.po").read_bytes().replace(b"\n", b"\r\n"))
    cli("texts", game.path)
    before = file.read_bytes()
    file.write_bytes(before := before.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert "1 of" in cli("texts", game.path)[1]
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('msgid "a"\nmsgstr "open\n', "line 2: the text must be in one pair of quotes"),
        ('msgid "a"\nmsgstr "say "hi""\n', "line 2: the text must be in one pair of quotes"),
        ('msgid "a"\nmsgstr "b"\n\nmsgid "c"\n', "line 4: the file is cut short"),
        ('msgid "a"\nmsgid "b"\nmsgstr ""\n', "line 2: this is out of place"),
        ('msgid "a"\nmsgstr "b"\n\nmsgid "a"\nmsgstr "c"\n', "line 4: 'a' is also at line 1"),
        ('msgid ""\nmsgstr "Language: es\\n"\n\nmsgid ""\nmsgstr "Language: fr\\n"\n', "there are two headers"),
        ('msgid "a"\nmsgid_plural "b"\nmsgstr[1] "c"\n', "line 1: a plural needs"),
        ('<<<<<<< HEAD\nmsgid "a"\nmsgstr "b"\n', "line 1: this is a conflict marker"),
        ('msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=exit();"\n', "line 2: Plural-Forms cannot be used"),
        ('msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n;"\n', "gives none of its 2 forms for 2"),
        ('msgid ""\nmsgstr "Plural-Forms: nplurals=99999999; plural=0;"\n', "with N from 1 to 6"),
        ('msgid "a"\nmsgstr "é"\n'.encode("latin-1"), "line 2: this is not UTF-8"),
    ],
)
def test_a_damaged_file_is_reported_and_not_written_over(game, cli, text, error):
    file = game.write("languages/es.po", text)
    before = file.read_bytes()
    status, _, errors = cli("texts", game.path, "--language", "es")
    assert (status, file.read_bytes()) == (1, before)
    assert "languages/es.po: " in errors
    assert error in errors
    assert [each.file for each in game.problems() if each.severity == "error"] == ["languages/es.po"]


def test_a_language_that_is_not_there_is_refused(game, cli):
    assert "did you mean es?" in cli("texts", game.path, "--language", "Spanish")[2]
    assert cli("texts", game.path, "--language", "../es")[0] == 1
    tour = game.write("a.tour", "wait 1")
    cli("texts", game.path, "--language", "es")
    play = ("play", game.path, "--headless", "--tour", tour, "--json", "--language")
    assert cli(*play, "es")[:2] == cli(*play, "en")[:2] == cli(*play, "pseudo")[:2]
    assert "no language 'fr'; it has en, es" in str(cli(*play, "fr")[1:])


def test_check_reports_what_is_missing_or_broken(game):
    pages = ["One {time()}", "Two {time()}", "Three {time()}", "{time()} {day|days}"]
    add_speaker(game, *pages)
    wrong = ["Uno {time()", "Dos {var('x')}", "Tres", ["a {time()}", "b", "c"]]
    translate(game, "es", dict(zip([*pages[:3], "{time()} day"], wrong, strict=True)))
    game.write("languages/spanish.po", "")
    game.write("scripts/a.py", 'from doorsmith import tr\nA = tr(f"{1} left")\n')
    problems = game.problems()
    lines = (game.path / "languages/es.po").read_text("utf-8").splitlines()
    assert [(each.code, each.message.partition(": ")[2]) for each in problems if "translation-" in each.code] == [
        ("translation-braces", "the { at column 5 is not one of a pair; write {{ to show a brace"),
        ("translation-braces", "{var('x')} is not in the source, which has only {time()}"),
        ("translation-braces", "it leaves out {time()}"),
        ("translation-plural", "it has 3 plural forms, and this language has 2"),
    ]
    at = int(next(each.where for each in problems if "Two" in each.message).removeprefix("line "))
    assert 'msgid "Two {time()}"' in lines[at : at + 4]
    assert {"missing-translation", "bad-language", "untranslatable"} <= {each.code for each in problems}
    player = play_in(game, "es")
    player.tap("E")
    assert any(text.startswith("One ") for text in player.texts())


def true_type_font(path, letters):
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "box"])
    font.setupCharacterMap(dict.fromkeys(map(ord, letters), "box"))
    font.setupGlyf({name: TTGlyphPen(None).glyph() for name in (".notdef", "box")})
    font.setupHorizontalMetrics({".notdef": (500, 0), "box": (500, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Boxes", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    path.parent.mkdir(exist_ok=True)
    font.save(path)


def test_check_reports_the_letters_that_a_font_lacks(game):
    def lacking():
        return [
            (each.file, each.message.partition(",")[0]) for each in game.problems() if each.code == "missing-letters"
        ]

    translate(game, "ru", {"Hall": "Зал"})
    assert lacking() == []
    true_type_font(game.path / "assets/latin.ttf", "KeepHallVaultgemал")
    game.set(display={"font": "assets/latin.ttf"})
    assert lacking() == [("languages/ru.po", "assets/latin.ttf lacks З")]
    true_type_font(game.path / "assets/cyrillic.ttf", "Зал")
    game.set(language_fonts={"ru": "assets/cyrillic.ttf"})
    assert lacking() == []
    game.image("assets/letters.png", (128, 8))
    game.set(display=..., language_fonts=..., skin={"font": {"sheet": "assets/letters.png", "letters": "KEPHALVUTGЗА"}})
    assert lacking() == [("game.json", "assets/letters.png lacks m"), ("languages/ru.po", "assets/letters.png lacks л")]


def test_a_renaming_keeps_translations_and_can_be_undone(game):
    game.set(items={"gem": {"count": 2}})
    add_speaker(game, "I see {count('gem')} {gem|gems}.")
    forms = ["Veo {count('gem')} joya.", "Veo { count('gem') } joyas."]
    translate(game, "es", {"I see {count('gem')} gem.": forms, "gem": "joya", "Hall": "Sala"})
    before = (game.path / "languages/es.po").read_bytes()
    document = Document.open(game.path)
    for symbol in (Symbol("item", "gem"), Symbol("target", "bo", "hall"), Symbol("scene", "hall")):
        rename(document, symbol, f"{symbol.name}2")
    document.save()
    player = play_in(game, "es")
    player.tap("E")
    assert {"Veo 2 joyas.", "joya × 2"} <= set(player.texts())
    assert entries(game)["Hall"].translated()
    while document.history.next_undo:
        document.history.undo()
    document.save()
    assert (game.path / "languages/es.po").read_bytes() == before


def test_an_export_holds_only_the_translations_of_what_it_ships(game, cli, tmp_path):
    game.scene("attic", [thing("sign", "crate", 2, 2, prompt={"text": "Spoiler"})], name="Secret attic")
    game.set(scenes=[*game.read("game.json")["scenes"], "scenes/attic.json"])
    game.archetype("unused", prompt={"text": "Cut"})
    game.write("scripts/unused.py", 'from doorsmith import tr\nA = tr("Cheat")\n')
    hidden = {"Spoiler": "Destripe", "Secret attic": "Desván", "Cut": "Cortado", "Cheat": "Trampa"}
    translate(game, "es", hidden | {"Hall": "Sala", "Paused": "Pausa"}, Last_Translator="Ana Ruiz")
    game.set(scenes=game.read("game.json")["scenes"][:2])
    for _ in range(2):  # the second reads no scene
        assert cli("export", game.path, "-o", tmp_path / "out", "--no-solve")[0] == 0
        shipped = b"".join(contents(tmp_path / "out").values())
        assert [word for word in (*hidden, *hidden.values(), "Ana Ruiz", "In Hall") if word.encode() in shipped] == []
        player = Player(Run(open_export(tmp_path / "out")))
        player.presenter.show_language("es")
        player.tap("Esc")
        assert player.texts()[:2] == ["Pausa", "Sala"]


def test_a_catalogue_is_read_only_when_chosen_and_a_damaged_one_is_told_of(game, cli, tmp_path):
    translate(game, "es", {"Paused": "Pausa"})
    cli("export", game.path, "-o", tmp_path / "out", "--no-solve")
    (file,) = (each for each in (tmp_path / "out/assets").iterdir() if b"Pausa" in each.read_bytes())
    file.write_bytes(b"{}")
    build = open_export(tmp_path / "out")
    with pytest.raises(InputError):
        build.languages[1].load()
    player = Player(Run(build))
    assert player.presenter.messages.text == ""
    player.presenter.show_language("es")
    player.tap("Esc")
    assert "Paused" in player.texts()
    assert "the catalogue of Español is damaged" in player.presenter.messages.text
