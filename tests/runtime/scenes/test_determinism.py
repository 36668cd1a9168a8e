import os
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from doorsmith.save import MemoryStorage
from doorsmith.testing.bot import settle, step_once
from support import busy_game
from support.busy_game import LAST_TICK, final_hash, start_busy_game, write_busy_game
from support.games import Folder, heard


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    write_busy_game(game := Folder(tmp_path_factory.mktemp("busy")))
    with start_busy_game(game.path) as run:
        found = final_hash(run)
        scenes = [event["scene"] for event in heard(run, "scene.entered")]
        assert len(scenes) > 5 and run.game.count("exit") and heard(run, "reap") and run.game.player.children
        assert any(a == b for a, b in pairwise(scenes)), "no hook asked for a restart"
    return found


@pytest.fixture
def busy(game):
    write_busy_game(game)
    return game


@pytest.mark.parametrize(
    ("rate", "fade", "slowness"), [(30, 300, 0), (144, 300, 0), (30, 0, 0), (144, 0, 0), (60, 1234, 7), (9, 0, 3)]
)
def test_the_hash_ignores_frame_rate_fades_and_loading_time(busy, expected, rate, fade, slowness):
    busy.set(transition={"fade_out_ms": fade, "fade_in_ms": fade // 2})
    with start_busy_game(busy.path, options={"slowness": slowness}) as run:
        assert final_hash(run, rate) == expected


def test_another_seed_gives_another_hash(busy, expected):
    busy.set(seed=4)
    with start_busy_game(busy.path) as run:
        assert final_hash(run) != expected


@pytest.mark.parametrize("seed", ["1", "2"])
def test_the_hash_is_the_same_in_another_process(busy, expected, seed):
    settings = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(Path(busy_game.__file__).parents[1])}
    command = [sys.executable, "-m", busy_game.__name__, busy.path]
    assert subprocess.run(command, env=settings, capture_output=True, text=True, check=True).stdout.strip() == expected


@pytest.mark.slow
def test_saving_and_loading_at_every_tick_changes_nothing(busy, expected):
    with start_busy_game(busy.path) as run:
        settle(run)
        while run.game.tick < LAST_TICK:
            step_once(run)
            before = run.context.snapshot()
            run.game.save("a")
            run.game.load("a")
            settle(run)
            assert run.context.snapshot() == before
        assert run.state_hash() == expected


def test_a_save_from_within_any_tick_leads_to_the_same_end_in_a_new_run(busy, expected):
    saves = MemoryStorage()
    with start_busy_game(busy.path, saves=saves) as run:
        run.phases["saving"] = lambda dt, tick: run.game.save(str(tick))
        assert final_hash(run) == expected
        doors = [event["tick"] for event in heard(run, "scene.left")]  # these saves hold a pending move
    for tick in (doors[1], doors[-1], 301):
        with start_busy_game(busy.path, saves=saves) as run:
            run.game.load(str(tick))
            settle(run)
            assert (run.game.tick, final_hash(run)) == (tick, expected)
