"""A game's id, and the folder of saves that it names."""

import shutil

from doorsmith.model.project.project import read_project
from doorsmith.scenes.savegames.folder import save_folder
from doorsmith.testing import HeadlessRun
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import slug
from doorsmith_editor.project.storage.new_project import create_project


def saves_of(project, tmp_path):
    return save_folder(tmp_path / "data", read_project(project).game.model, slug)


def rename_game(folder, name):
    document = Document.open(folder)
    document.set_model(document.project.game, document.project.game.model.changed(name=name), "Rename")
    document.save()
    return document


def test_new_games_of_one_name_have_their_own_saves(game, tmp_path):
    game.set(id=...)
    for name in "ab":
        create_project(tmp_path / name, "blank", "Keep")
    with HeadlessRun(game.path, saves=saves_of(game.path, tmp_path)) as run:
        run.tour("save 1")
    first, second = saves_of(tmp_path / "a", tmp_path), saves_of(tmp_path / "b", tmp_path)
    assert (first == second, first.exists(), second.exists()) == (False, False, False)


def test_saves_from_before_the_id_are_found_even_under_a_new_name(game, tmp_path):
    game.set(id=...)
    with HeadlessRun(game.path, saves=(earlier := saves_of(game.path, tmp_path))) as run:
        run.tour("use east", "save 1")
    assert earlier.name == "keep-04db8438f1270a"
    rename_game(game.path, "Castle")
    for tour in (["load 1", "expect scene() == 'vault'", "use west", "save 1"], ["load 1", "expect scene() == 'hall'"]):
        with HeadlessRun(game.path, saves=saves_of(game.path, tmp_path)) as run:
            run.tour(*tour)
    with HeadlessRun(game.path, saves=earlier) as run:
        run.tour("load 1", "expect scene() == 'vault'")


def test_clones_get_the_same_id_and_undo_does_not_take_it_away(game, tmp_path):
    game.set(id=...)
    clone = shutil.copytree(game.path, tmp_path / "clone")
    Document.open(game.path).save()
    assert "id" not in game.read("game.json")
    document = rename_game(game.path, "Castle")
    document.history.undo()
    document.save()
    assert game.read("game.json")["id"] == rename_game(clone, "Tower").project.game.model.id


def test_giving_the_id_does_not_overwrite_a_change_on_disk(game):
    game.set(id=...)
    document = Document.open(game.path)
    hall = document.project.scenes["scenes/hall.json"]
    document.set_model(hall, hall.model.changed(name="Great hall"), "Rename")
    game.set(seed=9)
    document.save()
    assert game.read("game.json")["seed"] == 9
