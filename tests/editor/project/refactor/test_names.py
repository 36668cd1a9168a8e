"""What entities are called, and how ids and files follow names."""

import shutil

import pytest

from doorsmith.banks.open_game import open_game
from doorsmith.host import desktop_host
from doorsmith.model.project.project import read_project
from doorsmith.run import Run
from doorsmith.save import FileStorage
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import random_id, random_stem
from doorsmith_editor.project.document.titles import Titles, plain_name
from doorsmith_editor.project.edits.scene_edits import add_scene, name_scene
from doorsmith_editor.project.refactor.following import name_entity, rename_with_file
from doorsmith_editor.project.refactor.rewriter import Symbol
from support.games import contents, thing, walk
from support.readers import FROZEN


def opened(game):
    document = Document.open(game.path)
    return document, document.project.find_scene("hall")


def test_entities_go_by_their_roles_and_alike_ones_are_told_apart(game):
    game.add(
        "hall",
        thing("to_vault_pbgx", "door", 2, 2, door={"to": "vault"}),
        thing("moth_fjt5", "moth", 3, 2, dialogue={"speaker": "Old Tom"}),
        thing("moth_2", "moth", 4, 2, pickup={"item": "gem"}),
        thing("crate_x7k2", "crate", 5, 2),
        thing("crate_q2mm", "crate", 6, 2),
        thing("crate_west", "crate", 7, 2),
        thing("other_zz22", "crate", 8, 2) | {"editor": {"name": "Crate (2)"}},
    )
    document, hall = opened(game)
    titles = list(Titles(document.project).in_scene(hall).values())
    assert titles[:-1] == [
        "Door to Vault (east)",
        "Door to Vault",
        "Old Tom",
        "Gem",
        "Crate",
        "Crate (2)",
        "Crate west",
    ]
    assert len(set(titles)) == len(titles)
    message = Titles(document.project).in_text(None, "'moth_fjt5' is not 'east' or 'gone_x7k2'")
    assert message == "“Old Tom” is not 'east' or 'gone_x7k2'"
    name_scene(document, document.project.find_scene("vault"), "Crypt")
    assert Titles(document.project).of(hall, "to_vault_pbgx") == "Door to Crypt"


def test_random_ids_are_told_from_chosen_ones():
    assert {random_stem(random_id("old man", ())) for _ in range(500)} == {"old_man"}
    assert [plain_name(name, "pine") for name in ("dead_tree", "pine_qaxz", "oak_x7k2")] == [
        "dead tree",
        "pine",
        "pine",
    ]
    assert not any(random_stem(f"red_{word}") for word in ("gate", "east", "west", "key2", "back", "trap", "door", "1"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Vault!", "vault_2"), ("Зал", "hall"), ("Con", "con_"), ("../Café", "cafe"), ("HALL", "hall")],
)
def test_a_scenes_id_and_file_suit_any_name(game, name, expected):
    document, hall = opened(game)
    name_scene(document, hall, name)
    document.save()
    assert {file.stem for file in (game.path / "scenes").iterdir()} == {expected, "vault"}
    assert (read_project(game.path).startup().model.title, hall.model.id, game.problems()) == (name, expected, [])


def test_a_moved_file_comes_back_after_a_save_and_an_undo(game):
    before = contents(game.path)
    document, hall = opened(game)
    name_scene(document, hall, "Shop")
    name_scene(document, hall, "Hall")
    assert hall.path == "scenes/hall.json"
    document.history.undo()
    document.save()
    document.history.undo()
    document.save()
    assert contents(game.path) == before


def test_a_file_never_takes_the_place_of_another(game):
    game.write("scenes/Shop.json", "not yet a scene")
    document, hall = opened(game)
    name_scene(document, hall, "Shop")
    assert (hall.model.id, hall.path) == ("shop", "scenes/shop_2.json")


@pytest.mark.parametrize("symbol", [Symbol("archetype", "door"), Symbol("item", "gem")])
def test_a_rename_that_would_miss_an_unreadable_file_is_refused(game, symbol):
    game.write("scenes/attic.json", '{"id": "attic",\n"entities": [{"archetype": "door", "needs": "gem"')
    document, _ = opened(game)
    with pytest.raises(EditError, match=r"scenes/attic\.json cannot be read.*line 2"):
        rename_with_file(document, symbol, "other")
    assert not document.modified


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_id_that_an_unreadable_file_holds_stays(game, encoding):
    text = '{"id": "café",\n"entities": [{"door": {"to": "hall", "at": "eastern"'
    (game.path / "scenes/attic.json").write_bytes(text.encode(encoding))
    document, hall = opened(game)
    assert name_scene(document, hall, "Shop") == "Shop keeps the id hall, which scenes/attic.json has in line 2."
    assert name_entity(document, hall, "east", "Way out") == ("way_out", None)


def test_an_id_that_a_script_holds_stays(game):
    game.write("scripts/trip.py", "HOME = 'hall'\nDOOR = 'east'\n")
    document, hall = opened(game)
    assert name_scene(document, hall, "Shop") == "Shop keeps the id hall, which scripts/trip.py has in line 1."
    assert name_entity(document, hall, "east", "Way out")[0] == "east"
    assert (hall.model.title, hall.path, Titles(document.project).of(hall, "east")) == (
        "Shop",
        "scenes/hall.json",
        "Way out",
    )


def test_a_name_does_not_capture_references_to_an_archetype(game):
    game.add("hall", thing("crate_x7k2", "crate", 5, 2), thing("moth_fjt5", "moth", 6, 2))
    game.set("hall", rules=[{"on": "scene.entered", "do": [{"destroy": "crate"}]}])
    document, hall = opened(game)
    assert name_entity(document, hall, "moth_fjt5", "Crate") == ("crate_2", None)


def test_the_include_list_follows_an_archetypes_file(game):
    game.set(include=["archetypes/crate.json"])
    document, _ = opened(game)
    rename_with_file(document, Symbol("archetype", "crate"), "box")
    document.save()
    assert (game.read("game.json")["include"], game.read("archetypes/box.json")["id"]) == (
        ["archetypes/box.json"],
        "box",
    )


def test_a_new_scene_has_its_names_id_and_an_identity_of_its_own(game):
    document, _ = opened(game)
    shop, unnamed = add_scene(document, "Shop"), add_scene(document, "New scene")
    assert (shop.model.id, shop.path, random_stem(unnamed.model.id)) == ("shop", "scenes/shop.json", "new_scene")
    assert shop.model.identity != "shop"


def test_a_released_save_loads_after_everything_is_renamed(tmp_path):
    frozen = shutil.copytree(FROZEN, tmp_path / "frozen")
    for script in (frozen / "project").glob("scripts/*.py"):
        script.write_text(script.read_text("utf-8").replace("grotto", "cave"), "utf-8")
    document = Document.open(frozen / "project")
    grotto = document.project.find_scene("grotto")
    name_scene(document, grotto, "Damp cave")
    name_entity(document, grotto, "rope", "Way up")
    document.save()
    with Run(open_game(frozen / "project"), host=desktop_host(FileStorage(frozen / "saves"))) as run:
        walk(run, "load 1; expect scene() == 'damp_cave' and count('glowcap') == 5 and population('glowcap') == 0")
        walk(run, "use way_up; expect scene() == 'marsh'")


@pytest.mark.parametrize("kind", ["banks", "json", "tiled"])
def test_names_and_folders_stay_out_of_exports(tmp_path, cli, kind):
    project = shutil.copytree(FROZEN.with_name("names-1") / "project", tmp_path / "project")
    assert cli("export", project, "-o", tmp_path / "out", "--format", kind)[0] == 0
    held = b"".join(data for name, data in contents(tmp_path / "out").items() if not name.startswith("schema"))
    if kind == "banks":
        held += "".join(each.load().scene.model_dump_json() for each in open_game(tmp_path / "out").banks).encode()
    assert b"old_tom" in held
    assert not any(text in held for text in (b"Old Tom", b"Props", b"Town"))
