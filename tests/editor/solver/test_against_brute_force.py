import random

import pytest

from doorsmith.run import Run
from doorsmith_editor.solver.solving import solve
from support.games import Folder, walk
from support.lock_games import brute_force, random_game, state_of, write_game


@pytest.mark.parametrize("hundred", range(5))
@pytest.mark.slow
def test_it_agrees_on_random_games_and_every_tour_ends_where_it_said(tmp_path, hundred):
    seen = set()
    for seed in range(hundred * 100, hundred * 100 + 100):
        game, folder = random_game(random.Random(seed)), Folder(tmp_path / str(seed))
        write_game(folder, game)
        folder.set(transition={"fade_out_ms": 0, "fade_in_ms": 0})
        folder.archetype("hero", body={"size": [0.75, 0.75]}, walker={"speed": 30})
        build = folder.build()
        verdict, (states, won, hopeful) = solve(build), brute_force(game)
        has_trap = bool(states - hopeful) and bool(won or not game["goal"])
        assert (verdict.winnable, bool(verdict.traps)) == (bool(won) if game["goal"] else None, has_trap), seed
        assert verdict.can_get_stuck == (None if verdict.winnable is False else has_trap), seed
        seen.add((verdict.winnable, has_trap))
        if verdict.winnable and seed % 5 == 0:
            with walk(Run(build), verdict.tour) as run:
                assert run.context.state.won, seed
        for trap in verdict.traps:
            with walk(Run(build), trap.tour) as run:
                assert run.context.scene_id == trap.scene, seed
                assert state_of(run) in states - hopeful, seed
    assert seen == {(True, True), (True, False), (False, False), (None, True), (None, False)}
