"""The side-view sample, as someone who makes a new project gets it."""

import json

import pytest

from doorsmith.testing import HeadlessRun
from doorsmith_editor.cli.main import main
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.links.edge_doors import entities_with_edge_doors
from doorsmith_editor.project.terrain.terrain_edits import redraw_all
from doorsmith_editor.shuffle.places import marked_places
from doorsmith_editor.solver.solving import solve


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "bell"
    assert main(["new", str(folder), "--template", "metroidvania"]) == 0
    return folder


def arrive(play, scene, at=None):
    assert play.game.request_scene(scene, at)
    play.wait(ticks=2)


def test_check_reports_nothing(folder, capsys):
    capsys.readouterr()
    assert main(["check", str(folder), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"problems": []}


def test_its_archetypes_are_all_in_the_starters_folders(folder):
    notes = [each.model.editor for each in Document.open(folder).project.archetypes.values()]
    assert all(each and each.folder for each in notes)
    assert len({each.folder for each in notes}) == 6


def test_its_relics_are_marked_for_shuffling(folder):
    assert len(marked_places(Document.open(folder).project)) == 17


@pytest.mark.slow
def test_its_tiles_and_doors_are_what_the_editor_would_make(folder):
    document = Document.open(folder)
    scenes = document.project.scenes.values()
    before = [scene.full_model() for scene in scenes]
    assert redraw_all(document) == len(scenes) >= 30
    assert [scene.full_model() for scene in scenes] == before
    assert entities_with_edge_doors(document.project) == {}


@pytest.mark.parametrize(("scene", "boss", "inside"), [("throne", "king", "8,11.6"), ("loft", "moth", "22,11.6")])
def test_an_arena_shuts_and_opens_again_for_a_player_who_lost(folder, scene, boss, inside):
    with HeadlessRun(folder) as play:
        game = play.game
        arrive(play, scene)
        play.tour(f"goto {inside}")
        gate = game.scene.find("way_in").position.x
        play.hold("left+jump", 1.5)
        assert game.player.position.x > gate
        game.hurt(game.scene.find(boss), 3)
        game.hurt(game.player, 99)
        play.wait(3)
        play.expect(f"not latch('{boss}_fight') and health('{boss}') == max_health('{boss}')")
        play.tour(f"goto {inside}")
        play.expect(f"latch('{boss}_fight')")


def test_the_bot_finishes_its_jump_out_of_a_pit_on_the_way_to_a_foe(folder):
    with HeadlessRun(folder) as play:
        play.game.give("wings")
        arrive(play, "gallery")
        play.game.player.position = (26.98, 11.625)
        play.tour("fight spitter_2", "expect not alive('spitter_2')")


@pytest.mark.slow
def test_its_tour_wins(folder):
    with HeadlessRun(folder) as play:
        play.tour(*(folder / "tours/win.tour").read_text("utf-8").splitlines())
        assert (len(play.events("game.won")), play.events("respawn")) == (1, [])


@pytest.mark.slow
def test_the_solver_proves_it_winnable_and_free_of_traps_with_no_tour_to_help(folder):
    verdict = solve(Document.open(folder).compiler.whole_game(), seconds=240)
    assert (verdict.winnable, verdict.can_get_stuck) == (True, False), verdict.reason
    held = [len(stage.abilities) for stage in verdict.stages]
    assert (held[0], held[-1], held) == (0, 4, sorted(held))
