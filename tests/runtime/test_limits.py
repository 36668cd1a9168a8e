import json
import tracemalloc
import unicodedata

import pytest

from doorsmith.core.files import MAX_FILE_BYTES
from doorsmith.core.problems import InputError
from doorsmith.host import desktop_host
from doorsmith.model.project.project import read_project
from doorsmith.run import Run
from doorsmith.save import MemoryStorage
from doorsmith.save.copies import SlotCopy, pack, unpack
from doorsmith.testing.bot import settle
from doorsmith_editor.project.document.document import Document
from support.games import walk


def refusal(game, scene="hall"):
    return str(read_project(game.path).unreadable[f"scenes/{scene}.json"][0])


def test_too_many_cells_are_refused_before_any_is_made(game):
    game.set("hall", size=[8192, 8192], layers=[{"id": f"l{n}"} for n in range(9)])
    tracemalloc.start()
    message = refusal(game)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "hall.json" in message and "at most 536,870,912 cells in all" in message
    assert peak < 30_000_000


def test_a_scene_that_could_not_be_opened_again_is_not_saved(game, monkeypatch):
    document, before = Document.open(game.path), game.files()
    monkeypatch.setattr("doorsmith.model.scene.size_limits.MAX_ENTITIES", 1)
    with pytest.raises(InputError, match=r"vault\.json.*at most 1 entities, and this has 2"):
        document.save()
    assert game.files() == before
    assert "at most 1 entities" in refusal(game, "vault")


def test_a_huge_file_is_refused_unread(game):
    with (game.path / "scenes/hall.json").open("ab") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    assert "at most 1024 MB" in refusal(game)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("[" * 70 + "]" * 70, "nested too deeply"),
        ("[" * 100_000, "nested too deeply"),
        ("NaN", "finite"),
        ("[1e999]", "finite"),
        (r'"\ud83d"', "half of a character"),
    ],
    ids=range(5),
)
def test_values_that_could_not_be_stored_again(game, value, cause):
    game.write("scenes/hall.json", f'{{"id": "hall", "size": [2, 2], "props": {{"x": {value}}}}}')
    assert cause in refusal(game)


def test_whole_characters_and_backslashes_are_no_halves(game):
    game.set("hall", name="\U0001f6aa \\ud83d")
    assert read_project(game.path).find_scene("hall").model.name == "\U0001f6aa \\ud83d"


@pytest.mark.parametrize(("on_disk", "listed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_an_accent_may_be_spelt_either_way(game, on_disk, listed):
    file = game.path / unicodedata.normalize(on_disk, "scenes/café.json")
    (game.path / "scenes/vault.json").rename(file)
    game.set(scenes=["scenes/hall.json", unicodedata.normalize(listed, "scenes/café.json")])
    project = read_project(game.path)
    assert len(project.registered()) == len(project.scenes) == 2
    assert project.files.locate("scenes/café.json") == file
    assert game.problems() == []


def test_an_edited_save_is_refused_and_the_game_goes_on(game):
    storage = MemoryStorage()
    with Run(game.build(), host=desktop_host(storage)) as run:
        walk(run, "save 1; use east")
        (name,) = storage.names()
        contents = json.loads(unpack(storage.read(name)).payload)
        contents["state"]["inventory"] = {"gem": "lots"}
        storage.write(name, pack(SlotCopy("1", 1, json.dumps(contents).encode())))
        outcome = run.saving.load("1")
        settle(run)
        assert str(outcome.exception()) == "The save '1' is damaged, at inventory.gem."
        assert run.context.scene_id == "vault"
