"""Jumps are proven by the real controller, and ruled out only where no input makes them."""

import pytest

from doorsmith.navigation.routes import no_pause
from doorsmith_editor.solver.reach.scene_reach import SceneReach
from support.games import thing
from support.shapes import draw
from support.side_view import hero, level, slab
from support.solving import solved

GEM = {"pickup": {"item": "gem", "on": "touch"}}
TOWER = "######### #.......# #......*# #.....### #.....### #.....### #.....### #@....### #########"


@pytest.fixture(autouse=True)
def one_room(game):
    game.set(goal="has('gem')", scenes=["scenes/hall.json"])


def answers(game):
    verdict = solved(game)
    return verdict.winnable, verdict.can_get_stuck


def chasm(gap):
    """Whoever falls in stays there."""
    rows = [*["." * (gap + 8)] * 5, ".@.." + "." * gap + "...*", *["####" + "." * gap + "####"] * 6, "#" * (gap + 8)]
    return " ".join(rows)


@pytest.mark.parametrize(("speed", "expected"), [(5.2, (True, True)), (5.15, (False, None))])
def test_a_jump_that_only_just_works_is_found_and_one_that_only_just_fails_is_ruled_out(game, speed, expected):
    hero(game, walker={"speed": speed})
    level(game, chasm(5))
    tours = (f"wait 10; hold right {ticks}; hold right+jump 70; hold right 80" for ticks in range(34, 41))
    assert sum(game.start(tour).context.state.won for tour in tours) == (2 if expected[0] else 0)
    assert answers(game) == expected


def test_a_low_ceiling_cuts_a_jump_short(game):
    level(
        game, "############ #.@......*.# ####..###### ####..###### ####..###### ####..###### ####..###### ############"
    )
    assert answers(game) == (False, None)


@pytest.mark.parametrize(("depth", "is_trap"), [(3, False), (4, True)])
def test_a_hole_is_a_trap_only_if_it_is_too_deep_to_jump_out_of(game, depth, is_trap):
    level(game, " ".join(["." * 10] * 4 + [".@......*.", *["####..####"] * depth, "#" * 10]))
    assert answers(game) == (True, is_trap)


def test_a_cliff_in_a_large_scene_cannot_be_climbed(game):
    rows = ["." * 300] * 46 + ["." * 290 + "*" + "." * 9] + ["." * 200 + "#" * 100] * 11
    level(game, " ".join([*rows, ".@" + "." * 198 + "#" * 100, "#" * 300]))
    assert answers(game) == (False, None)


@pytest.mark.parametrize("ability", ["air_jump", "wall_jump"])
def test_a_ledge_is_ruled_out_until_the_ability_for_it_can_be_had(game, ability):
    hero(game, abilities={ability: {"when": "has('charm')"}})
    for spot, expected in (((6.5, 2.5), (False, None)), ((3.5, 7.5), (True, False))):
        level(game, TOWER, thing("charm", "moth", *spot, pickup={"item": "charm", "on": "touch"}))
        assert answers(game) == expected


def test_leaving_the_wings_behind_is_a_trap(game):
    hero(game, abilities={"air_jump": {"when": "has('wings')"}})
    picture = "............ ............ ............ ..@.......*. ####....#### " + "####....#### " * 4 + "############"
    level(game, picture, thing("wings", "moth", 0.5, 3.5, pickup={"item": "wings"}))
    (trap,) = solved(game).traps
    assert "without the wings" in trap.message.lower()


@pytest.mark.parametrize(
    "lift",
    [
        thing("pad", "moth", 4.5, 7.5, spring={}),
        slab("lift", 4.5, 6.75, one_way=True, path={"points": [[0, -3.5]]}, mover={}),
        slab("step", 4.5, 5.25, crumble={}),
    ],
    ids=["spring", "moving platform", "crumbling platform"],
)
def test_a_platform_leads_where_no_jump_does(game, lift):
    level(game, TOWER, lift)
    assert answers(game) == (True, False)


def test_a_slope_is_walked_up_and_spikes_are_jumped(game):
    hero(game, walker={"jump": 1.25}, health={})
    picture = "............. ............. .........._.. ......../#### ......./##### P..^../###### #############"
    draw(game, picture, "platformer", [thing("gem", "moth", 12.5, 2.5, **GEM)])
    assert answers(game) == (True, False)
    cliff = "............. ............. .........._.. .........#### .........#### P........#### #############"
    draw(game, cliff, "platformer", [thing("gem", "moth", 12.5, 2.5, **GEM)])
    assert answers(game) == (False, None)


def test_a_gate_that_shuts_behind_the_player_is_no_trap_while_the_fight_can_be_won(game):
    hero(game, attack={}, health={})
    gate = thing("gate", None, 5.5, 2.5, body={"size": [1, 3]}, follow={"when": "not latch('in') or not alive('rat')"})
    rule = {"on": "area.entered", "do": [{"latch": "in"}]}
    trigger = thing("trigger", None, 8.5, 2.5, body={"size": [1, 3], "trigger": True}, rules=[rule])
    rat = thing("rat", "moth", 11.5, 3.5, health={"most": 1})
    picture = "############## #............# #............# #.@..........# ##############"
    game.set(goal="latch('in') and has('gem')")
    gem = thing("gem", "moth", 1.5, 3.5, follow={"when": "not latch('in')"}, **GEM)
    level(game, picture, gate, trigger, rat, gem)
    assert answers(game) == (True, False)


@pytest.mark.parametrize(("has_ledge", "is_trap"), [(True, False), (False, True)])
def test_a_drop_through_the_floor_is_a_trap_unless_there_is_a_way_back_up(game, has_ledge, is_trap):
    game.set(scenes=["scenes/hall.json", "scenes/vault.json"])

    def hole(name, y, edge, to, at):
        door = {"to": to, "at": at, "on": "touch", "edge": edge}
        return thing(name, None, 5, y, body={"size": [2, 0.5], "solid": False}, door=door)

    level(game, ".......... .......... .......... .@......*. ####..####", hole("down", 4.75, "south", "vault", "up"))
    floor = "#...##...#" if has_ledge else "#........#"
    picture = f"####..#### #........# #........# {floor} #........# #........# #@.......# ##########"
    level(
        game,
        picture.replace("#........# #@", "#.#......# #@" if has_ledge else "#........# #@"),
        hole("up", 0.25, "north", "hall", "down"),
        scene="vault",
    )
    assert answers(game) == (True, is_trap)


def test_a_tour_sets_off_the_trigger_that_brings_a_boss_before_it_fights(game):
    hero(game, attack={}, health={})
    game.set(goal="not alive('rat')")
    rule = {"on": "area.entered", "do": [{"latch": "in"}]}
    trigger = thing("trigger", None, 7.5, 2.5, body={"size": [7, 3], "trigger": True}, rules=[rule])
    rat = thing("rat", "moth", 5.5, 3.5, health={"most": 1}, follow={"latch": "in", "present": "while on"})
    level(game, "############ #..........# #..........# #.@........# ############", trigger, rat)
    assert answers(game) == (True, False)


def test_a_jump_may_go_through_a_trigger_that_hangs_over_a_chasm(game):
    rule = {"on": "area.entered", "do": [{"latch": "in"}]}
    game.set(goal="has('gem') and latch('in')")
    level(game, chasm(3), thing("trigger", None, 5.5, 3, body={"size": [0.25, 6], "trigger": True}, rules=[rule]))
    assert answers(game) == (True, True)


@pytest.mark.parametrize("gap", [2, 3, 4])
def test_a_jump_off_a_wall_in_the_tick_that_it_is_met_counts_as_a_wall_jump(game, gap):
    """If not, the step would be taken as proven for a player who lacks the ability."""
    hero(game, walker={"speed": 6.5, "jump": 3.4}, abilities={"wall_jump": {"when": "has('claws')", "height": 3}})
    air, block = "." * (12 + gap), "." * (5 + gap) + "#####.."
    level(game, " ".join([*[air] * 5, block, block, air, ".@" + air[2:], *["#####" + air[5:]] * 2, "#" * len(air)]))
    reach = SceneReach(game.build(), [None], frozenset(["wall_jump"]))
    reach.work_out(no_pause)
    assert reach.ledges.way_to(reach.ledges.ledge_at((7 + gap, 4.6)), no_pause).abilities == {"wall_jump"}
