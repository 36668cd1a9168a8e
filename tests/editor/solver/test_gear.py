"""Equipped items, bombs, hooks, throws and walls that change. `solved` plays each tour that it writes."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from doorsmith.banks.compiler import Compiler
from doorsmith.model.project.project import read_project
from support.games import thing
from support.kits import add_kits
from support.shapes import draw
from support.solving import solved

GEM = thing("gem", "moth", 11.5, 3.5, pickup={"item": "gem"})
CHEST = thing("gem", "crate", 11.5, 5.5, chest={"item": "gem"})
DUNGEON = Path(__file__).parents[2] / "games/dungeon"
ONE_WALL = "############# #......#....# #......#....# #.P....X....# #......#....# #......#....# #############"
DOORWAY = ONE_WALL.replace("X", ".")
CHASM = "############# #....ooo....# #....ooo....# #.P..ooo....# #....ooo....# #....ooo....# #############"


def room_with(game, picture, *entities, movement="top-down", gem=GEM, fields=None, **held):
    draw(add_kits(game, **held), picture, movement, [*entities, gem], **fields or {})
    tileset = game.read("tilesets/parts.json")
    del tileset["tiles"]["6,0"]["surface"]["unless"]
    game.write("tilesets/parts.json", tileset)
    game.set(goal="has('gem')", scenes=["scenes/hall.json"])
    return game


def answers(game):
    verdict = solved(game)
    return verdict.winnable, verdict.can_get_stuck


def crate(gives, x=1.5, y=1.5):
    return thing("supply", "crate", x, y, rules=[{"on": "use", "do": [{"give": gives, "count": 5}]}])


def set_item(game, name, **fields):
    items = game.read("game.json")["items"]
    game.set(items=items | {name: items.get(name, {}) | fields})


def test_items_that_bear_on_nothing_leave_no_doubt(game):
    held = dict.fromkeys(("bomb_bag", "bomb", "bow", "arrow", "hookshot", "boomerang", "potion", "whetstone"), 1)
    assert answers(room_with(game, DOORWAY, **held)) == (True, False)
    assert answers(room_with(game, ONE_WALL.replace("X", "#"), **held | {"boomerang": 0})) == (False, None)


@pytest.mark.parametrize("movement", ["top-down", "grid"])
def test_a_wall_that_breaks_takes_a_bomb(game, movement):
    assert answers(room_with(game, ONE_WALL, movement=movement, bomb_bag=1)) == (False, None)
    verdict = solved(room_with(game, ONE_WALL, crate("bomb"), movement=movement, bomb_bag=1))
    assert (verdict.winnable, verdict.can_get_stuck) == (True, False) and "apply bomb_bag to 7.5,3.5" in verdict.tour


def test_running_out_of_bombs_is_a_trap_with_a_tour(game):
    (trap,) = solved(room_with(game, ONE_WALL, bomb_bag=1, bomb=2)).traps
    assert trap.tour.count("apply bomb_bag") == 2 and trap.spent == "bomb"


@pytest.mark.parametrize(("most", "pouch", "expected"), [(1, 0, False), (1, 1, True), (2, 0, True)])
@pytest.mark.slow
def test_bombs_beyond_the_capacity_are_lost(game, most, pouch, expected):
    door = thing("drop", "door", 3.5, 1.5, door={"to": "hall", "at": "beyond"})
    row = "#....#..........#..........#..#"
    picture = " ".join(["#" * 31, row, row, "#.P..#..........X..........X..#", "#" * 31])
    fields = {"places": {"start": [2.5, 3.5], "beyond": [7.5, 3.5]}}
    gem = GEM | {"pos": [29.5, 1.5]}
    room_with(game, picture, crate("bomb"), door, gem=gem, fields=fields, bomb_bag=1, bomb_pouch=pouch)
    set_item(game, "bomb", most=most)
    game.archetype("hero", body={"size": [0.75, 0.75]})  # or dying would lead back
    assert solved(game).winnable is expected


@pytest.mark.parametrize(("revisit", "expected"), [("keep", True), ("reset", False)])
@pytest.mark.slow
def test_a_broken_wall_is_whole_again_in_a_room_that_resets(game, revisit, expected):
    out = thing("out", "door", 1.5, 1.5, door={"to": "vault", "needs": "key"})
    key = thing("key", "moth", 10.5, 1.5, pickup={"item": "key"})
    gem = thing("gem", "crate", 11.5, 5.5, chest={"item": "gem", "needs": "seal"})
    room_with(game, ONE_WALL, out, key, gem=gem, fields={"revisit": revisit}, bomb_bag=1, bomb=1)
    seal = thing("seal", "moth", 6.5, 5.5, pickup={"item": "seal"})
    game.scene("vault", [seal, thing("back", "door", 1.5, 1.5, door={"to": "hall"})])
    game.set(scenes=["scenes/hall.json", "scenes/vault.json"])
    assert solved(game).winnable is expected


@pytest.mark.parametrize("movement", ["top-down", "platformer"])
def test_the_players_own_blow_breaks_what_any_damage_breaks(game, movement):
    room_with(game, "############# #......#....# #......#....# #.P....X....# #############", movement=movement)
    assert answers(game) == (False, None)
    tileset = game.read("tilesets/parts.json")
    tileset["tiles"]["11,0"]["breakable"]["by"] = []
    game.write("tilesets/parts.json", tileset)
    assert "strike 7.5,3.5" in solved(game).tour


@pytest.mark.parametrize(("arrows", "weak_to", "expected"), [(2, [], False), (3, [], True), (2, ["arrow"], True)])
def test_what_only_arrows_hurt_takes_enough_of_them(game, arrows, weak_to, expected):
    health = {"most": 6, "recoil": 0, "hurt_only_by": ["arrow"], "weak_to": weak_to, "safe_for": 0}
    room_with(game, DOORWAY, thing("eye", "crate", 7.5, 3.5, health=health), bow=1, arrow=arrows)
    assert solved(game).winnable is expected


@pytest.mark.parametrize(("spot", "expected"), [((3.5, 1.5), (True, False)), ((9.5, 1.5), (False, None))])
def test_an_upgrade_gets_through_armour(game, spot, expected):
    golem = thing("golem", "crate", 7.5, 3.5, health={"armour": 1, "recoil": 0})
    assert answers(room_with(game, DOORWAY, golem, thing("stone", "whetstone", *spot))) == expected


def test_a_potion_that_does_something_is_used(game):
    room_with(game, DOORWAY, thing("bars", "crate", 7.5, 3.5, follow={"latch": "open"}))
    set_item(game, "horn", count=1, use={"do": [{"latch": "open"}]})
    assert answers(game) == (True, False)


@pytest.mark.parametrize(("glove", "expected"), [(0, (False, None)), (1, (True, False))])
def test_a_rock_is_lifted_out_of_the_way(game, glove, expected):
    assert answers(room_with(game, DOORWAY, thing("rock", "heavy_rock", 7.5, 3.5), glove=glove)) == expected


def test_a_thrown_bomb_may_break_a_rock_so_that_is_not_ruled_out(game):
    room_with(game, DOORWAY, thing("rock", "heavy_rock", 7.5, 3.5), bomb_bag=1, bomb=1)
    tour = "hold right 1; hold item 1; wait 2; hold use 1; wait 20; hold right 12; hold use 1; wait 150; use gem"
    assert game.start(tour).context.state.won
    assert answers(game) == (None, None)


def test_a_pot_is_thrown_at_what_nothing_else_hurts(game):
    bell = thing("bell", "crate", 7.5, 3.5, health={"most": 2, "recoil": 0, "hurt_only_by": ["thrown"]})
    assert answers(room_with(game, DOORWAY, bell)) == (False, None)
    verdict = solved(room_with(game, DOORWAY, bell, thing("pot", "light_pot", 2.5, 1.5)))
    assert "throw at bell" in verdict.tour and verdict.can_get_stuck is not False


def test_a_powder_keg_is_tried_but_rules_nothing_out(game):
    verdict = solved(room_with(game, ONE_WALL, thing("keg", "powder_keg", 6.5, 2.5)))
    assert (verdict.winnable, verdict.can_get_stuck) == (True, None)


@pytest.mark.parametrize(("walls", "expected"), [("remove", (True, False)), ("add", (False, None))])
def test_an_action_that_changes_walls(game, walls, expected):
    lever = thing("lever", "crate", 1.5, 1.5, rules=[{"on": "use", "do": [{"tiles": [7, 2, 1, 2], "walls": walls}]}])
    assert answers(room_with(game, ONE_WALL.replace("X", "#"), lever)) == expected


def test_an_action_that_walls_up_the_way_is_a_trap(game):
    lever = thing("lever", "crate", 1.5, 1.5, rules=[{"on": "use", "do": [{"tiles": [7, 1, 1, 5], "walls": "add"}]}])
    assert answers(room_with(game, DOORWAY, lever)) == (True, True)


def test_an_action_that_erases_solid_tiles(game):
    lever = thing("lever", "crate", 1.5, 1.5, rules=[{"on": "use", "do": [{"tiles": [7, 3, 1, 1], "layer": "ground"}]}])
    room_with(game, ONE_WALL, lever)
    tileset = game.read("tilesets/parts.json")
    game.write("tilesets/parts.json", tileset | {"tiles": {"11,0": {"solid": True}}})
    assert answers(game) == (True, False)


@pytest.mark.parametrize("movement", ["top-down", "grid"])
def test_a_hook_crosses_a_chasm(game, movement):
    post = thing("post", "hook_post", 10.5, 2.5)
    assert answers(room_with(game, CHASM, post, movement=movement)) == (False, None)
    verdict = solved(room_with(game, CHASM, post, movement=movement, hookshot=1, gem=CHEST))
    assert (verdict.winnable, verdict.can_get_stuck) == (True, False) and "hook post" in verdict.tour


def test_a_hook_reaches_no_post_that_is_too_far_or_behind_a_wall(game):
    assert answers(room_with(game, ONE_WALL, thing("post", "hook_post", 9.5, 2.5), hookshot=1)) == (False, None)
    room_with(game, CHASM, thing("post", "hook_post", 11.5, 1.5), hookshot=1, gem=CHEST)
    set_item(game, "hookshot", use={"attack": {"shoots": "hook", "range": 2}})
    assert answers(game) == (False, None)


@pytest.mark.slow
def test_hooking_across_with_no_post_to_come_back_by_is_a_trap(game):
    key = thing("key", "crate", 1.5, 1.5, chest={"item": "key"})
    locked = thing("gem", "crate", 11.5, 5.5, chest={"item": "gem", "needs": "key"})
    far, near = (thing(name, "hook_post", x, 3.5) for name, x in (("far", 9.5), ("near", 3.5)))
    assert answers(room_with(game, CHASM, key, far, gem=locked, hookshot=1)) == (True, True)
    assert answers(room_with(game, CHASM, key, far, near, gem=locked, hookshot=1)) == (True, False)


@pytest.mark.slow
def test_an_arrow_flips_a_switch_across_a_chasm(game):
    crystal = thing("crystal", "crate", 10.5, 2.5, switch={"on": "strike", "stays": True, "latch": "open"})
    gem = thing("gem", "moth", 1.5, 5.5, pickup={"item": "gem"}, follow={"latch": "open", "present": "while on"})
    assert answers(room_with(game, CHASM, crystal, gem=gem, bow=1)) == (False, None)
    assert answers(room_with(game, CHASM, crystal, gem=gem, bow=1, arrow=1)) == (True, True)
    assert answers(room_with(game, CHASM, crystal, crate("arrow"), gem=gem, bow=1)) == (True, False)


def test_a_boomerang_fetches_what_lies_across_a_chasm(game):
    assert "apply boomerang to gem" in solved(room_with(game, CHASM, gem=GEM | {"pos": [8.5, 3.5]}, boomerang=1)).tour


@pytest.mark.slow
def test_the_dungeon_is_won_by_the_solvers_own_tour():
    verdict = solved(SimpleNamespace(build=Compiler(read_project(DUNGEON)).whole_game))
    assert verdict.winnable and all(step in verdict.tour for step in ("apply bomb_bag", "apply bow", "hook far_post"))
