"""Shuffled copies, each played in the real runtime by its own tour."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from doorsmith.banks.compiler import Compiler
from doorsmith.core.problems import InputError
from doorsmith.model.project.project import read_project
from doorsmith.run import Run
from doorsmith_editor.cli.main import main
from doorsmith_editor.shuffle.places import marked_places
from doorsmith_editor.shuffle.shuffling import shuffle
from support.games import contents, thing, walk
from support.shuffling import MARK, item, locked_rooms
from support.side_view import hero, level


def command(game, folder, seed=1, *more):
    return main(["shuffle", str(game.path), "-o", str(folder), "--seed", str(seed), *more])


def held(project):
    return {place.entity.id: place.contents for place in marked_places(project)}


def shuffled(game, seed=1):
    result = shuffle(read_project(game.path), seed)
    with walk(Run(Compiler(result.project).whole_game()), result.tour) as run:
        assert run.context.state.won
    return result


def refusal(game):
    with pytest.raises(InputError) as error:
        shuffled(game)
    return str(error.value)


def test_each_seed_moves_the_same_items_and_is_won_by_its_tour(game):
    before = held(read_project(locked_rooms(game).path))
    results = [held(shuffled(game, seed).project) for seed in range(8)]
    assert all(each != before and Counter(each.values()) == Counter(before.values()) for each in results)
    assert len({tuple(each.values()) for each in results}) >= 7


def test_the_copy_is_a_project_with_its_own_tour_and_id(game, tmp_path, capsys):
    locked_rooms(game).write("tours/old.tour", "use a")
    game.write(".git/config", "")
    game.write("notes/plan.txt", "Kept")
    before = game.files()
    assert command(game, copy := tmp_path / "new" / "copy") == 0
    assert "cannot get stuck" in capsys.readouterr().out
    assert game.files() == before
    assert set(contents(copy)) == set(before) - {"tours/old.tour", ".git/config"} | {"tours/win.tour", "spoilers.txt"}
    assert read_project(copy).game.model.id != "keep"
    assert main(["solve", str(copy)]) == 0
    assert main(["play", str(copy), "--headless", "--tour", str(copy / "tours/win.tour")]) == 0


def test_the_spoilers_list_each_key_before_what_it_opens(game):
    for seed in range(3):
        text = shuffled(locked_rooms(game), seed).spoilers
        assert text.count(", at ") == 6 and "  Coin × 5" in text.title()
        assert text.lower().index("* red") < text.index("Vault") and text.lower().index("* blue") < text.index("Crypt")


@pytest.mark.slow
def test_a_seed_gives_the_same_bytes_in_any_process(game, tmp_path):
    locked_rooms(game, consumes=True)
    hero(game, abilities={"air_jump": {"when": "has('hat')"}})
    picture = "######### #.......# #.......# #.....### #.....### #.....### #.....### #@....### #########"
    west = thing("west", "door", 1.5, 7.5, "east", door={"to": "vault", "at": "east"})
    level(game, picture, west, item("e", "gem", 7.5, 2.5, on="touch"), item("f", "map", 4.5, 7.5), scene="crypt")
    for run in "123":
        arguments = [
            sys.executable,
            "-m",
            "doorsmith_editor",
            "shuffle",
            game.path,
            "-o",
            tmp_path / run,
            "--seed",
            "5",
        ]
        subprocess.run(arguments, check=True, env=os.environ | {"PYTHONHASHSEED": run})
    assert contents(tmp_path / "1") == contents(tmp_path / "2") == contents(tmp_path / "3")


def test_an_ability_is_never_put_on_the_ledge_that_needs_it(game):
    game.set(goal="has('gem') and has('wings')", scenes=["scenes/hall.json"])
    hero(game, abilities={"air_jump": {"when": "has('wings')"}})
    picture = "######### #.......# #.......# #.....### #.....### #.....### #.....### #@....### #########"
    things = item("ledge", "gem", 7.5, 2.5, on="touch"), item("a", "wings", 3.5, 7.5), item("b", "hat", 5.5, 7.5)
    level(game, picture, *things)
    assert {held(shuffled(game, seed).project)["ledge"][0] for seed in range(5)} <= {"gem", "hat"}


@pytest.mark.slow
def test_nothing_that_is_needed_can_be_left_behind_a_door_with_no_way_back(game):
    locked_rooms(game).set("vault", entities=game.read("scenes/vault.json")["entities"][1:])
    game.door("hall", at="start")
    game.set(goal="has('gem') and scene() == 'crypt'")
    for seed in range(4):
        places = held(shuffled(game, seed).project)
        assert {places["a"][0], places["b"][0]}.isdisjoint({"blue", "gem"})


def test_an_item_takes_its_art_and_its_words_and_leaves_the_logic_of_its_place(game):
    game.image("assets/art.png", (32, 16))
    art = {"image": "assets/art.png", "rect": [16, 0, 16, 16]}
    game.archetype("sword", body={"size": [1, 1], "solid": False}, sprite=art, light={}, pickup={"item": "sword"})
    rules = [{"on": "pickup", "do": [{"say": "A sword!"}, {"latch": "alarm"}]}]
    game.set(goal="has('sword') and latch('alarm')", scenes=["scenes/hall.json"])
    game.scene("hall", [thing("a", "sword", 6.5, 1.5, rules=rules) | MARK, item("b", "hat", 6.5, 5.5, on="touch")])
    a, b = marked_places(shuffled(game).project)
    assert (b.entity.archetype, b.parts.sprite.rect, bool(b.parts.light)) == ("sword", (16, 0, 16, 16), True)
    assert (b.entity.pos, b.parts.body.size, b.parts.pickup.on) == ((6.5, 5.5), (0.5, 0.5), "touch")
    assert (a.parts.sprite, a.parts.light, a.contents) == (None, None, ("hat", 1))
    assert [[each.stored() for each in place.parts.rules[0].do] for place in (a, b)] == [
        [{"latch": "alarm"}],
        [{"say": "A sword!"}],
    ]


def test_between_a_chest_and_a_pickup_the_icon_and_the_games_words_go_along(game):
    game.image("assets/art.png", (32, 16))
    rules = [{"on": "pickup", "where": "event.item == 'gem'", "do": [{"say": "A gem!"}]}]
    items = {"hat": {"icon": {"image": "assets/art.png", "rect": [0, 0, 16, 16]}}}
    game.set(goal="has('gem')", scenes=["scenes/hall.json"], rules=rules, items=items)
    game.scene("hall", [item("a", "gem", 6.5, 1.5), item("b", "hat", 6.5, 5.5, "chest")])
    a, b = marked_places(shuffled(game).project)
    assert a.parts.sprite.image == "assets/art.png"
    assert [(rule.on, rule.do[0].say) for rule in b.parts.rules] == [("opened", "A gem!")]


def test_a_place_that_cannot_be_reached_keeps_its_item(game):
    locked_rooms(game).add("hall", item("z", "crown", 7.5, 5.5, "chest", needs="lost"))
    game.set(items={"lost": {}})
    result = shuffled(game)
    assert held(result.project)["z"] == ("crown", 1)
    assert "crown" in result.spoilers.lower().partition("found no way")[2]


def test_an_item_that_works_through_a_rule_is_followed(game):
    rules = [{"on": "pickup", "where": "event.item == 'red'", "do": [{"latch": "open"}]}]
    game.set(goal="has('gem') and latch('open')", rules=rules, scenes=["scenes/hall.json"])
    game.scene("hall", [item("a", "red", 6.5, 1.5), item("b", "gem", 6.5, 5.5, "chest"), item("c", "hat", 1.5, 1.5)])
    assert all(held(shuffled(game, seed).project)["b"] != ("red", 1) for seed in range(4))


def test_it_says_why_it_cannot(game):
    game.set(goal="has('gem')")
    assert "Nothing is marked" in refusal(game)
    game.add("hall", item("a", "key", 3.5, 5.5))
    assert "at least two different things" in refusal(game)
    game.add("vault", item("b", "hat", 3.5, 5.5))
    game.door("hall", needs="key")
    assert "but the one that the game has now" in refusal(game)
    game.set(goal=...)
    assert "has no goal" in refusal(game)
    game.set(goal="count('gem') > 1")
    assert "starts with every marked item" in refusal(game)
    game.set(goal="has('gem')")
    game.set("hall", entities=game.read("scenes/hall.json")["entities"][:1])
    game.add("vault", item("a", "key", 5.5, 1.5))
    assert "can be reached without it" in refusal(game)


def test_a_trap_that_every_arrangement_has_is_named(game):
    locked_rooms(game).add("hall", thing("hole", "door", 1.5, 1.5, door={"to": "pit"}))
    game.scene("pit")
    game.set(scenes=[*game.read("game.json")["scenes"], "scenes/pit.json"])
    assert "can get stuck. Going through the door to Pit" in refusal(game)


def test_nothing_is_overwritten_or_left_half_written(game, tmp_path, monkeypatch, capsys):
    locked_rooms(game)
    (out := tmp_path / "out").mkdir()
    (out / "mine.txt").write_text("Mine")
    assert [command(game, each) for each in (out, out / "mine.txt", game.path / "copy")] == [1, 1, 1]
    assert command(game, out / "slow", 1, "--seconds", "0") == 1
    errors = capsys.readouterr().err
    assert all(each in errors for each in ("not empty", "not a folder", "inside the project", "gave up"))
    write = Path.write_bytes

    def fill_the_disk(path, data):
        if path.name == "spoilers.txt":
            raise OSError(28, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "write_bytes", fill_the_disk)
        assert command(game, out / "full") == 1
    assert [each.name for each in out.iterdir()] == ["mine.txt"]
    (out / "mine.txt").unlink()
    assert command(game, out) == 0 and (out / "game.json").exists()


@pytest.mark.parametrize("kind", ["json", "banks", "tiled"])
def test_exports_leave_the_mark_out(game, tmp_path, kind):
    game.set(scenes=["scenes/hall.json"])
    (game.path / "scenes/vault.json").unlink()

    def exported(name):
        assert main(["export", str(game.path), "-o", str(tmp_path / name), "--format", kind, "--no-solve"]) == 0
        return {path: data for path, data in contents(tmp_path / name).items() if not path.startswith(".")}

    game.scene("hall", [item("a", "hat", 6.5, 1.5)])
    with_mark = exported("marked")
    game.scene("hall", [thing("a", "moth", 6.5, 1.5, pickup={"item": "hat"})])
    assert exported("plain") == with_mark
