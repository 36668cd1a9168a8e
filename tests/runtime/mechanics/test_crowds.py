"""Crowds are stepped in bulk, and their chasers share routes."""

import json
import random

import pytest

from doorsmith.core.loop import TICK
from doorsmith.ecs import world
from doorsmith.mechanics.ai.crowd_chase import CROWD
from doorsmith.recordings.recording import Recording, read_recording, write_recording
from doorsmith.recordings.replay import catch_up, start_recorded_run
from support.games import room, thing, walk
from support.mazes import maze
from support.shapes import draw

HUNT = {"name": "hunt", "acts": "chase", "speed": 9}
ROAM = {"name": "roam", "acts": "wander"}
CONDITIONS = [
    "distance(player) < 4",
    "3 >= distance('start') or latch('alarm')",
    "not (distance(player) > 5 or not sees(player))",
    "latch('alarm') and distance(player) > 7",
    "distance('nobody') < 1 / var('zero')",
    "time() > 1.5",
    "health(self) >= max_health(self) and time() > 1",
]


def fill(game, walls, brains, count=CROWD + 10, start=(1.5, 1.5), **body):
    dice = random.Random(1)
    free = [(x + 0.5, y + 0.5) for y, row in enumerate(walls) for x, cell in enumerate(row) if cell == "."]
    body = {"size": [0.6, 0.6], "solid": False} | body
    rats = [
        thing(f"rat{n}", "moth", *dice.choice(free), body=body, brain={"states": dice.choice(brains)})
        for n in range(count)
    ]
    game.scene("hall", rats, size=[len(walls[0]), len(walls)], walls=walls, places={"start": list(start)})
    game.scene("vault")


def farthest(run):
    return max((each.position - run.game.player.position).length for each in run.game.world if each.id[:3] == "rat")


def test_a_crowd_plays_as_it_does_one_by_one_and_after_a_load(game, monkeypatch):
    game.set(latches={"alarm": {}}, variables={"zero": {"value": 0}})
    alarm = {"name": "shout", "do": [{"toggle": "alarm"}], "changes": [{"to": "roam", "after": 0.3}]}
    brains = [[ROAM], [HUNT], [HUNT | {"sway": 1}], [ROAM | {"changes": [{"to": "shout", "after": 0.5}]}, alarm]]
    for when in CONDITIONS:
        back = {"to": "roam", "when": f"not ({when})", "after": 0.2}
        brains += [[ROAM | {"changes": [{"to": "hunt", "when": when}]}, HUNT | {"changes": [back]}]] * 2
    walls = room(21, 15)
    walls[5] = walls[9] = "#" + "..###" * 3 + "....#"
    fill(game, walls, brains, count=150)

    def hashes(middle):
        with game.start("hold right 60") as run:
            return [run.state_hash(), walk(run, f"{middle}; hold down 70").state_hash()]

    in_bulk = hashes("wait 0")
    assert hashes("save a; load a") == in_bulk
    monkeypatch.setattr(world, "MOST_LISTED", 1000)
    assert hashes("wait 0") == in_bulk


@pytest.mark.parametrize("side", [0.6, 1])
def test_a_crowd_finds_the_player_in_a_maze(game, side):
    walls, trail = maze(13, random.Random(2))
    fill(game, walls, [[HUNT]], size=[side, side])
    with game.start("wait 30") as run:
        run.game.player.position = trail[30]
        assert farthest(walk(run, "wait 500")) < 0.5


def test_wide_chasers_take_the_wide_gap(game):
    walls = room(16, 12)
    walls[5] = "#.##########..##"
    fill(game, walls, [[HUNT]], start=(2.5, 2.5), size=[1.8, 1.8])
    game.set("hall", entities=[each | {"pos": [3, 9]} for each in game.read("scenes/hall.json")["entities"]])
    assert farthest(game.start("wait 240")) < 0.5


def test_a_crowd_goes_round_pits_and_a_wall_that_is_built(game):
    rats = [thing(f"rat{n}", "moth", 1.5, 5.5, brain={"states": [HUNT]}) for n in range(CROWD)]
    draw(game, "######### #P......# #.......# #oooo.#.# #.......# #.......# #########", entities=rats)
    with game.start("wait 10") as run:
        run.game.scene.set_wall(5, 3, True)
        seen = {tuple(map(int, walk(run, "wait 2").game.scene.find("rat0").position)) for _ in range(70)}
        assert {x for x, y in seen if y == 3} == {7}
        assert farthest(run) < 0.5


def test_a_recording_that_was_made_without_shared_routes_plays_without_them(game):
    fill(game, room(9, 7), [[HUNT]])

    def final_hash(data):
        recorder = start_recorded_run(game.build(), read_recording(data, "crowd.recording"))
        list(catch_up(recorder, 12))
        return recorder.run.state_hash()

    files = {}
    for shares in (False, True):
        recorder = start_recorded_run(game.build(), Recording(shares_routes=shares))
        while recorder.position < 12:
            recorder.run.frame(TICK)
        files[recorder.run.state_hash()] = write_recording(recorder.recorded_so_far())
    assert ["shares_routes" in json.loads(data) for data in files.values()] == [False, True]
    assert list(map(final_hash, files.values())) == list(files)
