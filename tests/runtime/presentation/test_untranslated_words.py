"""Every word on every screen goes through a translation, and `doorsmith texts` lists it."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import doorsmith
from doorsmith.backends.web.page_texts import PAGE_TEXTS
from doorsmith.core.problems import InputError, Problem
from doorsmith.core.text_template import BRACES
from doorsmith.host import threadless_host
from doorsmith.model.project.tour import read_tour
from doorsmith.presentation.shapes import TextShape
from doorsmith.presentation.touch.controls import TouchControls
from doorsmith.run import Run
from doorsmith.testing.bot import iterate_tour
from doorsmith_editor.project.storage.new_project import create_project
from support.games import Folder, thing, walk
from support.presenting import PlainBackend, Player
from support.translating import add_speaker, build_of, po_of, translate

_LETTERS_OR_BRACES = re.compile(f"{BRACES.pattern}|[A-Za-z]+")
_PAD_BUTTONS = {"LB", "RB", "LT", "RT", "LS", "RS", "Start", "Back"}


class Reader(Player):
    """Notes the Latin words that it sees, in a language that has none."""

    def __init__(self, run, language):
        super().__init__(run)
        self.presenter.show_language(language)
        self.touch = TouchControls(self.presenter, PlainBackend())
        self.touch.resize(self.size, 1)
        self.seen = set()

    def look(self):
        layers = [self.frame().ui, *self.touch.overlays()]
        self.seen |= {shape.text for layer in layers for shape in layer.shapes if isinstance(shape, TextShape)}

    def press(self, *keys):
        for key in keys:
            self.tap(key)
            self.look()

    def pick(self, *entries):
        """By the words that the run knows them by."""
        for entry in entries:
            menus = self.presenter._menus
            menus.click([each.text for each in menus.panel().entries].index(entry))
            self.wait(2)
            self.look()

    def escaped(self):
        if self.presenter.language.code == "pseudo":
            whole = (text for text in self.seen - {"pseudo"} if "…" not in text)
            return sorted(text for text in whole if _words(re.sub(r"(?s)\[.*\]", "", text)))
        return sorted(text for text in self.seen if _words(text))


def _words(text):
    return set(re.findall("[A-Za-z]{2,}", text)) - _PAD_BUTTONS


def translate_all(game):
    def foreign(source):
        source = re.sub(r"\{\w+\|\w+\}", "{ж|жж}", source)  # the forms of one plural among several
        return _LETTERS_OR_BRACES.sub(lambda found: found[0] if found[0][0] in "{}" else "ж" * len(found[0]), source)

    translate(game, "bg", {})
    translations = {
        entry.msgid: [foreign(entry.msgid_plural)] * 2 if entry.msgid_plural else foreign(entry.msgid)
        for entry in po_of(game, "bg")
    }
    translate(game, "bg", translations)


@pytest.mark.parametrize("language", ["bg", "pseudo"])
def test_no_word_of_the_engines_screens_escapes(game, language):
    items = {
        "coin": {"title": "Coin", "count": 3, "description": "Round."},
        "rope": {"count": 1},
        "bow": {"title": "Bow", "count": 1, "use": {"ammo": "coin"}},
    }
    readouts = [{"kind": "counter", "text": "Rich: {has('coin')}", "value": "has('coin')"}]
    game.set(items=items, hud={"readouts": readouts}, actions={"cast_spell": {"keys": ["Tab"]}, "item": {}})
    game.set(slots=[{"action": "item"}], screens={"inventory": True, "map": True, "text_speed": "fast"})
    game.set(rules=[{"on": "dialogue.ended", "do": [{"say": "Press {key('use')}", "speaker": "Owl"}]}])
    game.door("hall", needs="brass_key")
    add_speaker(game, {"text": "Tea?", "choices": [{"text": "Yes"}]})
    goods = [{"item": "rope", "price": 2, "stock": 1}, {"item": "bow", "price": 9}]
    game.add("hall", thing("till", "crate", 6.5, 1.5, shop={"money": "coin", "goods": goods}))
    game.add("hall", thing("box", "crate", 1.5, 6.5, chest={"item": "pearl", "count": 2}))
    translate_all(game)
    build = build_of(game.path)

    def fail():
        raise InputError(Problem("bad-bank", "", "", "404"))

    build = replace(build, banks=[build.banks[0], replace(build.banks[1], load=fail, resident=False)])
    reader = Reader(Run(build, host=threadless_host(), title=True), language)
    run = reader.run
    reader.look()
    reader.pick("Options", "Keyboard", "Jump")
    reader.press("E")
    reader.pick("Back", "Gamepad", "Use", "Back", "Back", "New game")
    reader.press("E")
    reader.wait(60)
    reader.look()
    reader.press("E", "Esc")
    reader.pick("Load", "Back", "Save", "Slot 1: empty", "Load", "Back")
    for screen in ("Inventory", "Map"):
        reader.pick(screen)
        reader.press("Right", "Down", "Right", "E", "Esc")
    reader.pick("Resume")
    for step in ("use box", "use east", "use till"):
        walk(run, step)
        reader.look()
    reader.press("E", "E", "Down", "E", "Right", "Esc")
    reader.touch.show()
    reader.look()
    for screen in ("ending", "game over", None):
        run.context.state.screen = screen
        reader.wait(2)
        reader.look()
    run.game.request_scene("vault")
    reader.wait_until(lambda: run.director.transition.overlay)
    reader.look()
    reader.wait_until(lambda: run.failure)
    reader.look()
    assert len(reader.seen) > 70
    assert not reader.escaped(), "\n".join(reader.escaped())


@pytest.mark.slow
def test_no_word_of_the_sample_escapes(tmp_path):
    sample = Folder.__new__(Folder)
    sample.path = tmp_path / "sample"
    create_project(sample.path, "sample")
    translate_all(sample)
    steps = read_tour((sample.path / "tours/win.tour").read_bytes(), "win.tour")
    reader = Reader(Run(build_of(sample.path)), "bg")
    reader.presenter.advance = lambda seconds: None
    top = None
    for tick, _ in enumerate(iterate_tour(reader.run, steps, "win.tour")):
        if top is not (top := reader.run.context.stack.top) or tick % 240 == 0:
            reader.presenter.update(0.01)
            reader.look()
    assert reader.run.context.state.won
    assert len(reader.seen) > 50
    assert not reader.escaped(), "\n".join(reader.escaped())


def test_the_pages_own_texts_are_all_listed():
    scripts = "".join(
        file.read_text("utf-8") for file in Path(doorsmith.__file__).parent.glob("backends/web/page/*.js")
    )
    assert set(re.findall(r'\btr\("(.*?)"', scripts)) == set(PAGE_TEXTS)
