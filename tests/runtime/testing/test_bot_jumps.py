"""The bot in platformer scenes: narrow jumps, abilities and platforms."""

import random

import pytest

from doorsmith.core.input import Controls
from doorsmith.model.components.movement import Walker
from doorsmith.physics import platformer
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.testing import TourError
from support.games import heard, thing, walk
from support.side_view import hero, level, slab

GEM = "wait 10; use gem; expect has('gem')"


def gap(width, rise, headroom=4):
    """A ledge, a pit, and another ledge so much higher."""
    top, floor = headroom + 1, headroom + 1 + rise
    rows = ["#" + ".#"[y >= floor] * 4 + "." * width + ".#"[y >= top] * 3 + "#" for y in range(max(top, floor) + 4)]
    rows[floor - 1] = "#@" + rows[floor - 1][2:]
    rows[top - 1] = rows[top - 1][:-2] + "*#"
    return " ".join(["#" * len(rows[0]), *rows[1:], "#" * len(rows[0])])


def test_it_makes_a_jump_with_a_window_of_three_ticks(game):
    level(game, gap(4, 2))
    game.start(GEM).close()


def a_person_can_cross(walls, start, walker, goal_x):
    """Whether some tick is right for pressing jump, while running right."""
    right, jump = Controls((1, 0)), frozenset(["jump"])
    state = platformer.PlatformerState(start)
    for _ in range(90):
        flier = state = platformer.step(state, right, walker, walls)
        if not state.coyote_ticks:
            continue
        for tick in range(90):
            flier = platformer.step(flier, Controls((1, 0), jump, frozenset() if tick else jump), walker, walls)
            if flier.on_ground:
                break
        if flier.on_ground and flier.box.x > goal_x and flier.box.y < start.y + 2:
            return True
    return False


@pytest.mark.parametrize("seed", range(3))
def test_it_crosses_the_widest_gap_that_a_running_jump_can(game, seed):
    dice = random.Random(seed)
    settings = {"speed": dice.uniform(4, 7), "jump": dice.uniform(2.3, 3.6), "acceleration": dice.choice([None, 30])}
    rise, headroom = dice.randint(0, 2), dice.randint(2, 4)
    hero(game, walker=settings)
    start = Box(1.5, headroom + 1 + rise - 0.375, 0.375, 0.375)
    for width in range(7, 0, -1):
        level(game, gap(width, rise, headroom))
        if a_person_can_cross(
            CollisionMap(game.build().banks[0].load().blocked), start, Walker(**settings), 4.6 + width
        ):
            break
    assert width > 1
    game.start(GEM).close()


def test_it_walks_away_from_a_touch_door_that_it_came_out_of(game):
    door = {"body": {"size": [1, 2], "solid": False}}
    level(
        game,
        "...... ...... .@.... ######",
        thing("out", "door", 4.5, 2, door={"to": "vault", "at": "back", "on": "touch"}, **door),
    )
    level(
        game,
        "........ ........ .@.....* ########",
        thing("back", "door", 1.5, 2, "east", door={"to": "hall", "on": "touch"}, **door),
        scene="vault",
    )
    game.start(f"use out; {GEM}").close()


SHAFT = " ".join(["#######", "#....*#", "#..####", *["#..####"] * 8, "#@.####", "#######"])


@pytest.mark.parametrize(
    ("picture", "abilities"),
    [
        (gap(2, 5), {"air_jump": {}}),
        (gap(7, 0), {"dash": {}}),
        (SHAFT, {"wall_jump": {}}),
    ],
    ids=["air jump", "dash", "wall jump"],
)
def test_it_uses_the_abilities(game, picture, abilities):
    hero(game, abilities=abilities)
    level(game, picture)
    game.start(GEM).close()


def test_it_does_not_count_on_an_ability_that_is_not_granted(game):
    hero(game, abilities={"wall_jump": {"when": "has('claws')"}})
    level(game, SHAFT)
    with game.start() as run, pytest.raises(TourError, match="no way to 'gem'"):
        walk(run, GEM)


@pytest.mark.parametrize(
    ("picture", "things"),
    [
        (gap(11, 0, 2), [slab("ferry", 14, 3.25, path={"points": [[-7, 0]]}, mover={"speed": 4})]),
        (SHAFT, [slab("lift", 2, 11, one_way=True, path={"points": [[0, -8]]}, mover={"runs": "once ridden"})]),
        (SHAFT, [thing("pad", "moth", 2.5, 11.75, spring={"height": 10})]),
        (gap(11, 0), [slab(f"s{x}", x, 5.25, 1, crumble={"after": 0.2}) for x in (8.5, 12.5)]),
    ],
    ids=["ferry", "lift", "spring", "crumbling"],
)
def test_it_uses_platforms(game, picture, things):
    level(game, picture, *things)
    game.start(GEM).close()


def test_it_times_its_way_under_a_crusher_and_past_a_saw(game):
    hero(game, health={})
    crusher = slab("crusher", 6, 0.5, 3, path={"points": [[0, 2.25]]}, mover={"wait": 0.4, "speed": 5})
    saw = thing("saw", "moth", 11, 2.5, harm={}, path={"points": [[0, -2]]}, mover={"wait": 0.2})
    level(game, "############### #.............# #@...........*# ###############", crusher, saw)
    with game.start(GEM) as run:
        assert heard(run, "hurt") == []


def test_from_above_it_takes_one_raft_after_another_over_pits(game):
    def pit(left):
        corners = [[left, 1], [left + 6, 1], [left + 6, 4], [left, 4]]
        return {"id": f"pit{left}", "kind": "area", "points": corners, "surface": {"pit": True}}

    def raft(x, way, **mover):
        body = {"size": [2, 2], "one_way": True}
        return thing(f"raft{x}", "crate", x, 2.5, body=body, path={"points": [[way, 0]]}, mover=mover)

    picture = f"{'#' * 20} #@{'.' * 17}# #{'.' * 18}# #{'.' * 17}*# {'#' * 20}"
    level(game, picture, raft(8, -4), raft(12, 4, runs="once ridden"), movement="top-down", shapes=[pit(3), pit(11)])
    with game.start(GEM) as run:
        assert heard(run, "fell") == []


def test_it_waits_for_a_creature_to_leave_the_spot_and_gives_up_if_it_stays(game):
    def with_a_creature(**leaving):
        states = [{"name": "rest", **leaving}, {"name": "go", "acts": "patrol"}]
        creature = thing(
            "beast", "crate", 6.5, 2.1, "east", body={"size": [2, 1.8], "falls": True}, brain={"states": states}
        )
        level(game, "############## #............# #@...........# ##############", creature)

    with_a_creature(changes=[{"to": "go", "after": 1}])
    assert game.start("goto 6.5,2.5").game.player.position.x > 6
    with_a_creature()
    with pytest.raises(TourError, match="no way"):
        game.start("goto 6.5,2.5")
