from itertools import permutations

import pytest

from doorsmith import InputError
from support.games import thing

CAVE = [
    "####################",
    "#..................#",
    "#..................#",
    "#.........H........#",
    "#.........H####..###",
    "#.........H........#",
    "#.........H........#",
    "#.........H........#",
    "#..===....H........#",
    "#.........H........#",
    "#.........H........#",
    "####################",
]


@pytest.fixture
def cave(game):
    game.image("assets/marks.png", (32, 16))
    marks = {"0,0": {"platform": True}, "1,0": {"ladder": True}}
    game.write(
        "tilesets/marks.json", {"id": "marks", "image": "assets/marks.png", "tile_size": [16, 16], "tiles": marks}
    )
    rows = ["marks: " + " ".join({"=": "0,0", "H": "1,0"}.get(cell, ".") for cell in row) for row in CAVE]
    walls = [row.replace("=", ".").replace("H", ".") for row in CAVE]
    places = {"start": [4.5, 10.5], "foot": [10.5, 10.5]}
    game.scene(
        "hall", size=[20, 12], walls=walls, layers=[{"id": "a", "rows": rows}], movement="platformer", places=places
    )
    return game


def feet(run):
    return pytest.approx(run.game.player.position.y + 0.375, abs=1e-6)


def test_a_jump_peaks_at_its_height_is_cut_short_by_letting_go_and_needs_footing(cave, play):
    cave.set("hall", spawn="foot")
    run = play()

    def peak(ticks):
        run.wait(1)
        floor, heights = run.game.player.position.y, []
        run.run.input.press("jump")
        for tick in range(40):
            if tick == ticks:
                run.run.input.release("jump")
            if tick == ticks + 2:
                run.run.input.press("jump")  # in the air, to no effect
            run.wait(ticks=1)
            heights.append(floor - run.game.player.position.y)
        run.run.input.release("jump")
        return max(heights)

    assert peak(35) == pytest.approx(3.25, abs=0.02)
    assert 0.8 < peak(4) < 2


def test_a_platform_is_jumped_through_stood_on_and_dropped_through(cave, play):
    run = play()
    run.tour("wait 20", "hold jump 40", "wait 30")
    assert feet(run) == 8
    run.tour("hold down 4", "wait 40")
    assert feet(run) == 11


def test_a_ladder_holds_the_player_and_its_top_is_a_floor(cave, play):
    run = play()
    run.tour("goto foot", "hold up 45", "wait 30")
    assert run.game.player.position == pytest.approx((10.5, 7.625), abs=0.3)
    run.tour("hold up 120", "wait 30")
    assert feet(run) == 3
    run.tour("hold down 150")
    assert feet(run) == 11


def test_the_bot_climbs_and_leaps_to_a_ledge_and_says_when_it_cannot(cave, play):
    cave.add("hall", thing("gem", "moth", 18.5, 3.5, pickup={"item": "gem", "on": "touch"}))
    cave.add("hall", thing("spikes", "moth", 7.5, 10.75, harm={}))
    cave.archetype("hero", body={"size": [0.75, 0.75]}, health={})
    play().tour("use gem", "expect has('gem') and health(player) == 3")
    cave.archetype("hero", body={"size": [0.75, 0.75]}, walker={"jump": 0, "speed": 2, "climb": 1})
    with pytest.raises(InputError, match="no way to 'gem'"):
        play().tour("use gem")


def test_a_falling_creature_lands_and_turns_at_the_ledge(cave, play):
    brain = {"states": [{"name": "pace", "acts": "patrol"}]}
    cave.add("hall", thing("bug", "moth", 13.5, 1.5, "east", body={"falls": True}, brain=brain))
    run = play()
    run.wait(1)
    path = [run.wait(0.2) or run.game.scene.find("bug").position for _ in range(25)]
    assert {round(y, 6) for _, y in path} == {3.75}
    assert min(x for x, _ in path) < 12 < 14 < max(x for x, _ in path)


def test_on_a_grid_a_tap_is_one_cell_and_a_wall_is_none(game, play):
    game.set("hall", movement="grid")
    run = play()
    run.tour("hold right 1", "wait 3", "hold down 1", "wait 40")
    assert run.game.player.position == (4.5, 4.5)
    run.tour("hold down 200")
    assert run.game.player.position == (4.5, 6.5)


@pytest.mark.parametrize("on", ["use", "touch"])
@pytest.mark.parametrize(("here", "there"), list(permutations(["top-down", "platformer", "grid"], 2)))
def test_doors_work_between_any_two_ways_to_move(game, play, here, there, on):
    game.scene(
        "hall", [thing("east", "door", 9.5, 6.5, "west", door={"to": "vault", "at": "west", "on": on})], movement=here
    )
    west = thing("west", "door", 1.5, 6.5, "east", door={"to": "hall", "at": "east", "on": on}, body={"solid": False})
    game.scene("vault", [west], movement=there)
    run = play()
    for _ in range(2):
        run.tour("use east", "wait 30", "expect scene() == 'vault'", "use west", "wait 30", "expect scene() == 'hall'")
