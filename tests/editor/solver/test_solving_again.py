"""After an edit, the tour is played again only where the edit can change it."""

import re
from dataclasses import replace

import pytest

from doorsmith.banks.compiler import Compiler
from doorsmith.model.project.project import read_project
from doorsmith.run import Run
from doorsmith_editor.solver.solving import solve
from support.games import thing, walk
from support.side_view import hero, level

ROOM = ".............. .............. .............. .............. ..@........... ##############"
ROOMS = 4


class Editing:
    def __init__(self, game):
        hero(game)
        game.set(goal="has('gem')", scenes=[f"scenes/s{number}.json" for number in range(ROOMS)])
        for number in range(ROOMS):
            door = {"door": {"to": f"s{number + 1}", "on": "use"}}
            way_on = door if number < ROOMS - 1 else {"pickup": {"item": "gem"}}
            level(game, ROOM, thing("end", "moth", 12.5, 4.5, **way_on), scene=f"s{number}")
        self.project = read_project(game.path)
        self.compiler = Compiler(self.project)

    def paint(self, number, rows, column):
        scene = self.project.scenes[f"scenes/s{number}.json"]
        walls = scene.walls.copy()
        walls[rows, column] = True
        self.project.scenes[scene.path] = replace(scene, walls=walls, derived={})

    def solve(self):
        """Gives the verdict, and the scenes in which its tour was played."""
        told = []
        verdict = solve(build := self.compiler.whole_game(), tell=told.append)
        if not verdict.tour:
            return verdict, None
        with walk(Run(build), verdict.tour) as run:
            assert run.context.state.won
        steps = verdict.tour.splitlines()[1:]
        played = [int(found[1]) - 1 for each in told if (found := re.match(r"Playing a tour, step (\d+)", each))]
        return verdict, {"\n".join(steps[:at]).count("expect scene()") for at in played}


@pytest.fixture
def editing(game):
    editing = Editing(game)
    assert editing.solve()[1] == {0, 1, 2, 3}
    return editing


def test_a_stroke_that_leaves_the_way_alone_plays_that_room_the_one_before_and_the_last(editing):
    editing.paint(1, 0, 6)
    assert editing.solve()[1] == {0, 1, 3}


def test_one_that_holds_the_player_up_plays_every_room_after_it(editing):
    editing.paint(2, slice(2, 5), 6)
    verdict, played = editing.solve()
    assert (verdict.winnable, played) == (True, {1, 2, 3})


def test_one_that_shuts_the_way_is_not_hidden_by_what_was_played_before(editing):
    editing.paint(2, slice(0, 5), 6)
    assert editing.solve()[0].winnable is False


def test_a_change_to_the_player_plays_it_all(editing):
    source = editing.project.archetypes["archetypes/hero.json"]
    source.model = source.model.changed(components=source.model.components.changed(walker={"speed": 7}))
    assert editing.solve()[1] == {0, 1, 2, 3}
