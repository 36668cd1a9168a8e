"""Whole games, which use the mechanics together. `SAVE_EVERY=1` saves and loads at every tick of their tours."""

import os

import pytest

from doorsmith.banks.open_game import open_game
from doorsmith.core.incremental import run_to_end
from doorsmith.model.project.tour import read_tour
from doorsmith.recordings import replay
from doorsmith.recordings.recording import Recording
from doorsmith.scenes.start_options import StartOptions
from doorsmith.testing.bot import follow_tour, settle
from support.whole_games import each_game

pytestmark = each_game
SAVE_EVERY = int(os.environ.get("SAVE_EVERY", "37"))


@pytest.fixture(scope="module")
def won(folder):
    """The recorder of a run that has followed the winning tour."""
    recorder = replay.start_recorded_run(open_game(folder), Recording(StartOptions(), None, {}))
    with recorder.run as run:
        follow_tour(run, read_tour((folder / "tours/win.tour").read_bytes(), "win.tour"), "win.tour")
        yield recorder


def test_it_has_no_script_and_no_problem_and_its_tour_wins(folder, won, cli):
    assert not list(folder.rglob("*.py"))
    assert cli("check", folder, "--json")[1] == {"problems": []}
    assert won.run.context.state.won


@pytest.mark.slow
def test_its_export_plays_the_same(folder, won, cli, tmp_path):
    assert cli("export", folder, "-o", tmp_path / "out", "--no-solve")[0] == 0
    report = cli("play", tmp_path / "out", "--headless", "--tour", folder / "tours/win.tour", "--json")[1]
    assert report["hash"] == won.run.state_hash()


@pytest.mark.slow
def test_saving_and_loading_on_the_way_changes_nothing(folder, won):
    recorder = replay.start_recorded_run(won.run.context.build, won.recorded_so_far())
    with recorder.run as run:
        for step in range(1, won.position + 1):
            run_to_end(replay.catch_up(recorder, step))
            if step % SAVE_EVERY == 0 and not run.context.covered:
                before = run.state_hash()
                run.game.save("a")
                run.game.load("a")
                settle(run)
                assert run.state_hash() == before, f"at tick {run.game.tick}"
        assert run.state_hash() == won.run.state_hash()


def test_rewinding_and_playing_on_ends_the_same(folder, won):
    recorder = replay.rewind_run(won, won.position // 2)
    with recorder.run as run:
        run_to_end(replay.catch_up(recorder, won.position))
        assert (recorder.difference, run.state_hash()) == (None, won.run.state_hash())
