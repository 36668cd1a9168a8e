# ruff: noqa: RUF001
import pytest

from doorsmith.banks.catalogue import Catalogue
from doorsmith.core.problems import InputError
from doorsmith.core.text_template import message_ids
from doorsmith.core.texts import tr
from doorsmith.host import threadless_host
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.logic.interpolation import expressions_in, interpolate
from doorsmith.presentation.languages.matching import best_match
from doorsmith.presentation.languages.translator import Translator
from doorsmith.run import Run
from doorsmith.save import MemoryStorage
from support.games import walk
from support.presenting import Player
from support.translating import add_speaker, build_of, play_in, translate

COINS = "{count('coin')} {coin|coins}"


@pytest.mark.parametrize(
    ("template", "count", "shown", "ids"),
    [
        ("{n} {coin|coins}", 1, "1 coin", ("{n} coin", "{n} coins")),
        ("{n} coin{|s} {is|are} here", 0, "0 coins are here", ("{n} coin is here", "{n} coins are here")),
        ("{l'œuf|l'œufs}: {n}", 2, "l'œufs: 2", ("l'œuf: {n}", "l'œufs: {n}")),
        ("{count('a'): a key|keys}", 1, "a key", ("a key", "keys")),
        ("{a} {egg|eggs}, {b} {hen|hens}", 1.5, "1.5 eggs, 1.5 hens", ("{a} {egg|eggs}, {b} {hen|hens}", "")),
        ("Ready{#said by her} {{|}}", 0, "Ready {|}", ("Ready{#said by her} {{|}}", "")),
    ],
)
def test_plurals_and_notes_in_braces(template, count, shown, ids):
    assert interpolate(template, lambda _: count) == shown
    assert message_ids(template) == ids


@pytest.mark.parametrize("expression", ["var('a|b')", "has('a') || has('b')", "has('a')||has('b')", '"|"'])
def test_a_bar_in_an_expression_makes_no_plural(expression):
    assert expressions_in(f"So {{{expression}}}") == [expression]


@pytest.mark.parametrize(
    ("count", "shown"),
    [(1, "1 монета"), (2, "2 монеты"), (5, "5 монет"), (11, "11 монет"), (21, "21 монета"), (104, "104 монеты")],
)
def test_russian_has_three_forms(game, count, shown):
    readouts = [{"kind": "text", "text": COINS}, {"kind": "text", "text": "Coins: {count('coin')}"}]
    game.set(items={"coin": {"count": count}}, hud={"readouts": readouts, "inventory": False})
    whole = [f"{{count('coin')}} монет{ending}" for ending in ("а", "ы", "")]
    inline = "{count('coin')} монет{а|ы|}"
    translate(game, "ru", {"{count('coin')} coin": whole, "Coins: {count('coin')}": inline})
    assert play_in(game, "ru").texts() == [shown, shown]


def test_a_game_written_in_russian_has_its_own_plurals_and_translates_only_the_engine(game):
    readouts = [{"kind": "text", "text": "{count('coin')} монет{а|ы|}"}]
    game.set(language="ru", items={"coin": {"count": 22}}, hud={"readouts": readouts, "inventory": False})
    translate(game, "ru", {"Resume": "Продолжить"})
    assert "монет" not in (game.path / "languages/ru.po").read_text("utf-8")
    player = Player(Run(build_of(game.path)))
    assert player.texts() == ["22 монеты"]
    player.tap("Esc")
    assert "Продолжить" in player.texts()


def test_an_open_dialogue_changes_language_and_a_tour_chooses_by_the_source(game):
    add_speaker(game, {"text": "Tea?", "choices": [{"text": "Open", "do": [{"give": "tea"}]}, {"text": "No"}]})
    translate(game, "es", {"Tea?": "¿Té?", "Bo": "Beto", "No": "Nanay"})
    player = play_in(game, "en")
    player.tap("E")
    assert {"Tea?", "Bo", "No"} <= set(player.texts())
    before = player.run.state_hash()
    player.presenter.show_language("es")
    assert {"¿Té?", "Beto", "Nanay", "Open"} <= set(player.texts())
    assert player.run.state_hash() == before
    walk(player.run, "choose Open; expect has('tea')")


def test_the_same_words_have_a_translation_for_each_kind():
    translate = Translator(Catalogue(texts={"item": {"Light": "Luz"}, "choice": {"Light": "Encender"}}))
    assert [translate(tr("Light", kind)) for kind in ("item", "choice", "menu", "")] == [
        "Luz",
        "Encender",
        "Light",
        "Luz",
    ]


@pytest.mark.parametrize("spends", [False, True], ids=["values kept", "values changed since"])
def test_a_save_made_in_the_middle_of_a_line_shows_it_in_another_language(game, spends):
    steps = [{"say": f"You have {COINS}.", "speaker": "Bo"}]
    timelines = {"intro": {"steps": steps}}
    game.set(items={"coin": {"count": 2}}, timelines=timelines)
    game.set("hall", rules=[{"on": "scene.entered", "do": [{"timeline": "intro"}]}])
    forms = [f"У тебя {{count('coin')}} монет{ending}." for ending in ("а", "ы", "")]
    translate(game, "ru", {"You have {count('coin')} coin.": forms, "Bo": "Бо"})
    hashes = []
    storage = MemoryStorage()
    for code in ("ru", "en"):
        player = play_in(game, code, threadless_host(storage))
        player.wait(3)
        player.run.context.state.inventory["coin"] -= spends
        assert player.run.context.state.talk == {"text": "You have 2 coins.", "speaker": "Bo"}
        hashes.append(player.run.state_hash())
    assert hashes[0] == hashes[1]
    walk(player.run, "save one")
    game.set("hall", rules=[])
    player = play_in(game, "ru", threadless_host(storage))
    walk(player.run, "load one")
    player.wait(2)
    assert {"У тебя 2 монеты.", "Бо"} <= set(player.texts())


def test_a_translation_evaluates_nothing_that_its_source_does_not(game):
    game.set(variables={"code": {"value": 4711}})
    add_speaker(game, "Hello {count('coin')}")
    translate(game, "es", {"Hello {count('coin')}": "Hola {var('code')} {1/0}"})
    player = play_in(game, "es")
    evaluated = []
    player.run.context.functions["var"] = evaluated.append
    player.tap("E")
    assert "Hello 0" in player.texts()
    assert (evaluated, player.presenter.messages.text) == ([], "")


@pytest.mark.parametrize(
    "formula", ["__import__('os')", "n**n**n", "n.real", "(" * 400 + "n" + ")" * 400, "n" + "*n" * 600]
)
def test_a_catalogue_whose_plural_formula_is_not_short_arithmetic_is_refused(formula):
    with pytest.raises(InputError, match="plural"):
        read_model(Catalogue, f'{{"plural": "{formula}"}}'.encode(), "es.json")


@pytest.mark.parametrize("count", [0, -1, 1.5, float("nan"), float("inf"), 10**400, None, "many"])
def test_any_count_gets_a_form(count):
    translate = Translator(Catalogue(plural="1 / n * 9", texts={"": {"{n} coin": ("a", "b")}}))
    assert translate(tr("{n} {coin|coins}", n=count)) == "b"


@pytest.mark.parametrize(
    ("wanted", "offered", "picked"),
    [
        ("pt_BR", "en pt", "pt"),
        ("pt-BR", "en pt pt_BR", "pt_BR"),
        ("pt_PT.UTF-8", "en pt_BR pt", "pt"),
        ("pt", "en pt_BR", "pt_BR"),
        ("de fr-CA en", "en fr", "fr"),
        ("zh-TW", "en zh_Hans zh_Hant", "zh_Hant"),
        ("zh-Hans-HK", "en zh_TW zh_CN", "zh_CN"),
        ("no", "en nb_NO", "nb_NO"),
        ("de C", "en fr", None),
    ],
)
def test_the_nearest_language_is_picked(wanted, offered, picked):
    assert best_match(wanted.split(), offered.split()) == picked


def test_the_systems_language_is_the_default_until_the_player_picks_one_in_options(game):
    translate(game, "pt", {"Options": "Opções", "Language": "Idioma"})
    translate(game, "ja", {"Options": "設定"})
    host = threadless_host(options_storage=MemoryStorage())

    def open_menu():
        player = Player(Run(build_of(game.path), host=host))
        player.presenter.language.system = ["pt-BR", "en"]
        player.presenter.show_language(None)
        player.tap("Esc")
        return player

    player = open_menu()
    player.click_text("Opções")
    player.click_text("Idioma")
    assert player.texts()[-4:] == ["English", "日本語", "Português", "Back"]
    player.click_text("日本語")
    assert "設定" in player.texts()
    assert "設定" in open_menu().texts()


def test_a_game_in_one_language_offers_none(game):
    player = play_in(game, None)
    player.tap("Esc")
    player.click_text("Options")
    assert "Volume" in player.texts()
    assert "Language" not in player.texts()


def test_a_script_marks_its_words_and_may_keep_them(game):
    script = """
        from doorsmith import WorldSystem, tr

        class Greeter(WorldSystem):
            def fixed_update(self, dt):
                if self.game.tick == 2:
                    self.last = self.game.variables["said"] = tr("{n} {moth|moths} left", n=3)
                    self.game.say(self.last)
    """
    game.write("scripts/greeter.py", script)
    game.set(systems=["scripts/greeter.py:Greeter"], variables={"said": {"value": ""}})
    translate(game, "es", {"{n} moth left": ["Queda {n} polilla", "Quedan {n} polillas"]})
    player = play_in(game, "es")
    player.wait(4)
    assert "Quedan 3 polillas" in player.texts()
    walk(player.run, "save one; load one; expect var('said') == '3 moths left'")
