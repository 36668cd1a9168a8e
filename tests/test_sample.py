"""The sample game and the blank template, as someone who makes a new project gets them."""

import json
import shutil

import pytest

from doorsmith.model.project.project import read_project
from doorsmith.testing import HeadlessRun
from doorsmith_editor.cli.main import main
from doorsmith_editor.languages.gather import gather_texts
from doorsmith_editor.languages.language_files import read_language
from doorsmith_editor.languages.review import status_of
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.storage.new_project import create_project
from support.games import contents

SOLUTION = (
    "push west_block west 2",
    "push west_block north 3",
    "push east_block east 2",
    "push east_block north 3",
    "push east_block west 1",
)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "sample"
    create_project(folder, "sample")
    return folder


@pytest.fixture
def report(capsys):
    def run(*arguments):
        capsys.readouterr()
        status = main([*map(str, arguments), "--json"])
        printed = capsys.readouterr()
        assert status == 0, printed
        return json.loads(printed.out)

    return run


def go(play, scene):
    assert play.game.request_scene(scene)
    play.wait(ticks=2)


def test_check_reports_nothing(sample, report):
    assert report("check", sample) == {"problems": []}


def test_the_spanish_is_complete_and_says_who_translated_it(sample):
    """After changing any word of the engine or the sample, run `doorsmith texts` on a new sample and translate it."""
    project = read_project(sample)
    spanish = read_language(project.files, "languages/es.po")
    texts = gather_texts(project)
    assert [text.key for text in texts if status_of(text, spanish, "en") != "done"] == []
    assert len(texts) > 250
    assert "Model-translated" in spanish.comment


def test_the_editor_saves_it_back_byte_for_byte(sample, tmp_path):
    copy = shutil.copytree(sample, tmp_path / "copy")
    document = Document.open(copy)
    project = document.project
    for source in (project.game, *project.scenes.values(), *project.archetypes.values(), *project.tilesets.values()):
        source.revision = 1  # as after an edit, or saving would pass it over
        (copy / source.path).unlink()
    document.save()
    assert contents(copy) == contents(sample)


def test_the_grotto_tour_passes_on_the_project_and_its_export_with_one_hash(sample, tmp_path, report):
    assert main(["export", str(sample), "-o", str(tmp_path / "out")]) == 0
    tour = sample / "tours/grotto.tour"
    played, exported = (report("play", game, "--headless", "--tour", tour) for game in (sample, tmp_path / "out"))
    assert played["ok"]
    assert played == exported


def test_the_winning_tour_sees_every_scene_and_the_ending_with_no_death(sample):
    with HeadlessRun(sample) as play:
        play.tour(*(sample / "tours/win.tour").read_text().splitlines())
        assert play.events("game.won")
        assert play.run.context.stack.top.kind == "ending"
        assert play.game.variables["places"] == len(list((sample / "scenes").glob("*.json")))
        assert not play.events("respawn")


def test_the_puzzle_resets_but_gives_its_key_only_once(sample):
    with HeadlessRun(sample) as play:
        go(play, "puzzle")
        built = play.game.scene.find("west_block").position
        play.tour(*SOLUTION, "use key", "use way_out", "use puzzle_door", "wait 2")
        assert play.game.scene.find("west_block").position == built
        play.tour("expect count('key') == 1 and not active('key') and not latch('west_plate')")


def test_the_lantern_cannot_be_taken_from_under_the_wardens_nose(sample):
    with HeadlessRun(sample) as play:
        go(play, "shrine")
        play.tour("use lantern", "expect scene() == 'shrine' and alive('lantern') and not has('lantern')")


def test_the_frog_counts_its_pats(sample, capsys):
    with HeadlessRun(sample) as play:
        play.tour("use biscuit", "use biscuit", "save 1", "load 1")
        assert "friend" not in capsys.readouterr().err
        play.tour("use biscuit")
        assert "Biscuit is your friend for life." in capsys.readouterr().err


def test_the_blank_template_declares_every_item_that_the_starter_archetypes_give(tmp_path):
    create_project(tmp_path / "blank")
    project = Document.open(tmp_path / "blank").project
    kinds = [source.model.components for source in project.archetypes.values()]
    given = {part.item for kind in kinds for part in (kind.pickup, kind.harvest, kind.chest) if part and part.item}
    assert given == {name for name, item in project.game.model.items.items() if item.icon}
