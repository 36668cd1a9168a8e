"""Saves in a browser's storage, against a stand-in for the page."""

import json
from pathlib import Path

import pytest

from doorsmith.backends.web.storage import game_storage
from doorsmith.host.inline_executor import InlineExecutor
from doorsmith.model.game.settings import GameModel
from doorsmith.save import SaveService


class Page:
    def __init__(self):
        self.items = {}
        self.room = 100

    def get(self, key):
        return self.items.get(key)

    def set(self, key, value):
        if len(self.items) >= self.room:
            return "no room"
        self.items[key] = value
        return None

    def remove(self, key):
        self.items.pop(key, None)

    def keys(self):
        return json.dumps(list(self.items))


def test_games_and_options_are_kept_apart():
    page = Page()
    games = [GameModel(id="a"), GameModel(id="a-b"), GameModel(name="A"), GameModel(name="a")]
    stores = [game_storage(page, game, kind) for game in games for kind in ("saves", "options")]
    for number, store in enumerate(stores):
        store.write("slot", bytes([number, 255]))
    assert [(store.names(), store.read("slot")) for store in stores] == [(["slot"], bytes([n, 255])) for n in range(8)]


@pytest.mark.parametrize("room", [100, 3])
def test_a_game_that_gains_an_id_keeps_its_saves_even_with_no_room_to_copy_them(room):
    page = Page()
    before = game_storage(page, GameModel(name="Keep"), "saves")
    before.write("one", b"1")
    before.write("two", b"2")
    page.room = room
    for _ in range(2):
        after = game_storage(page, GameModel(name="New name", id="keep", saved_as="Keep"), "saves")
        assert [after.read(name) for name in after.names()] == [b"1", b"2"]
    assert before.names() == ["one", "two"]


def test_a_damaged_value_reads_as_a_damaged_file():
    page = Page()
    store = game_storage(page, GameModel(id="a"), "saves")
    store.write("slot", b"data")
    page.items = dict.fromkeys(page.items, "é not base64")
    assert store.read("slot") == b""


def test_what_a_released_page_stored_is_still_read():
    page = Page()
    page.items = json.loads((Path(__file__).parents[3] / "frozen/web-storage-1/local-storage.json").read_bytes())
    for game in (GameModel(id="keep"), GameModel(name="Kéep 2")):
        saves = SaveService(game_storage(page, game, "saves"), InlineExecutor())
        assert saves.load("1").result() == {"coins": 3}
        assert game_storage(page, game, "options").read("options.json") == b"{}"
