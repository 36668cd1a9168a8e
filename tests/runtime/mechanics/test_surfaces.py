import random

import pytest

from doorsmith import UnknownName
from doorsmith.banks.bank_file import read_bank, write_bank
from doorsmith.model.map.tiles import Tile
from doorsmith.testing.bot import settle
from support.games import heard, hold, thing, walk
from support.shapes import draw, layer, polygon
from support.solving import solved

GEM = {"pickup": {"item": "gem"}}


@pytest.fixture(autouse=True)
def hero(game):
    game.archetype(
        "hero", body={"size": [0.75, 0.75]}, health={"most": 9, "safe_for": 1}, attack={"kind": "blast", "reach": 0.8}
    )


def damage_taken(run):
    return [event["amount"] for event in heard(run, "hurt") if event["entity"] == run.context.player.id]


@pytest.mark.parametrize(
    ("letter", "moved"), [(",", (2.5, 0)), ("~", (1.5, 0)), (">", (4, 0)), ("<", (1, 0)), ("v", (2.5, 1.5))]
)
def test_water_slows_and_a_conveyor_follows_its_tiles_flips(game, letter, moved):
    draw(game, f"{letter * 8} " * 5)
    run = game.start()
    hold(run, "right", 30)
    assert run.context.player.position - (1.5, 1.5) == pytest.approx(moved)


def test_ice_is_slow_to_stop_on_and_a_wall_takes_the_speed(game):
    draw(game, "Piiiiiiii#")
    run = game.start("hold right 30")
    let_go = run.context.player.position.x
    assert 1 < walk(run, "wait 150").context.player.position.x - let_go < 2
    assert walk(run, "hold right 90; hold left 10").context.player.position.x < 8.625 - 0.15


@pytest.mark.parametrize(
    ("picture", "rests_at", "ticks"),
    [
        ("Piii..#", (4.5, 0.5), 48),
        ("Piii#..", (3.5, 0.5), 36),
        ("P>v. .... ....", (2.5, 1.5), 52),
        ("P~..", (1.5, 0.5), 20),
    ],
)
def test_on_a_grid_ice_and_conveyors_carry_the_player_and_water_slows_them(game, picture, rests_at, ticks):
    draw(game, picture, "grid")
    run = game.start(f"hold right 1; wait {ticks - 2}")
    assert run.context.player.position != pytest.approx(rests_at)
    assert walk(run, "wait 1").context.player.position == pytest.approx(rests_at)
    assert walk(run, "wait 60").context.player.position == pytest.approx(rests_at)


def test_the_bot_solves_an_ice_puzzle_without_sliding_into_a_pit(game):
    puzzle = "Piiii#i iiiiiii iiiiiio iiiiii, iiii#ii"
    draw(game, puzzle, "grid", [thing("gem", "moth", 2.5, 3.5, **GEM)])
    run = game.start("use gem; expect has('gem'); goto 6.5,3.5")
    assert not heard(run, "fell")


def test_spikes_hurt_only_in_their_area(game):
    draw(game, ".... P.^. ....", places={"start": [0.5, 1.2]})
    assert not damage_taken(game.start("hold right 40"))
    draw(game, ".... P.^. ....")
    run = game.start("hold right 22; wait 12")
    assert damage_taken(run) == [1]
    assert run.context.player.position.x < 1


@pytest.mark.parametrize("movement", ["top-down", "grid"])
def test_a_pit_puts_the_player_back_unless_they_are_spared_or_on_a_bridge(game, movement):
    draw(game, "P..oo..", movement)
    run = game.start("hold right 45")
    assert (damage_taken(run), len(heard(run, "fell"))) == ([2], 1)
    assert 2 < run.context.player.position.x <= 2.5
    run.context.state.inventory["wings"] = 1
    assert walk(run, "wait 30; hold right 70").context.player.position.x > 6
    draw(game, "P..oo..", movement, layers=[layer(["...oo"]), layer(["...=="], "bridge")])
    game.add("hall", thing("gem", "moth", 6.5, 0.5, **GEM))
    assert not damage_taken(game.start("use gem"))


def test_a_creature_keeps_out_of_a_pit_until_it_is_knocked_in(game):
    brain = {"states": [{"name": "run", "acts": "flee", "speed": 3}]}
    draw(game, "P...oo.", entities=[thing("rat", "crate", 2.5, 0.5, brain=brain, health={"most": 5})])
    run = game.start("hold right 30; wait 30")
    assert 3.8 < run.context.world.find("rat").position.x < 4
    walk(run, "hold attack 1; wait 15")
    assert [event["entity"] for name in ("fell", "death") for event in heard(run, name)] == ["rat", "rat"]


def test_an_open_bottom_is_a_fall_and_a_closed_one_a_floor(game):
    crate = thing("crate", "crate", 7.5, 0.5, body={"size": [1, 1], "falls": True})
    draw(game, "......... P........ ###......", "platformer", [crate])
    assert game.start("hold right 70").context.player.position.y == pytest.approx(2.625)
    game.set("hall", open_bottom={"damage": 3})
    run = game.start("hold right 70")
    assert (damage_taken(run), heard(run, "fell")[0]["entity"]) == ([3], "crate")
    assert run.context.player.position == pytest.approx((2.33, 1.625), abs=0.05)


def test_a_tile_breaks_only_by_its_kind_of_damage_and_stays_broken(game):
    draw(game, "P.X..")
    run = game.start("hold right 20; save whole; hold attack 1; save broken; load broken")
    assert run.context.scene.tilemap.tile("ground", 2, 0) == Tile("parts", 12, 0)
    assert [(event["column"], event["row"]) for event in heard(run, "tile.broken")] == [(2, 0)]
    assert walk(run, "hold right 40").context.player.position.x > 4
    assert walk(run, "load whole; hold right 40").context.player.position.x == 1.625
    game.archetype("hero", body={"size": [0.75, 0.75]}, attack={})
    assert game.start("hold right 20; hold attack 1; hold right 20").context.player.position.x == 1.625


def test_a_terrain_value_has_a_surface_and_breaks_with_its_wall_and_its_art(game):
    values = [{"id": "rock", "solid": True, "breakable": {}}, {"id": "lava", "surface": {"damage": 4}}]
    game.write("terrains/cave.json", {"id": "cave", "values": values})
    art = layer([".,,.."], "art") | {"drawn_by": ["cave", "tiles"]}
    draw(game, "P##..", layers=[art], terrains=[{"id": "cave", "rows": [". 2*rock . lava"]}])
    bank = game.build().banks[0].load()
    assert read_bank(write_bank(bank), "hall").tilemap.painted[0].cells.tolist() == [[0, 1, 1, 0, 2]]
    run = game.start("hold right 5; hold attack 1; save a; load a; wait 30; hold attack 1; hold right 20")
    assert (len(heard(run, "tile.broken")), run.context.player.position.x) == (1, 1.625)
    assert [bool(run.context.scene.tilemap.tile("art", x, 0)) for x in (1, 2)] == [False, True]
    assert damage_taken(walk(run, "hold attack 1; hold right 30")) == [4]


def test_the_bot_goes_round_dangers_and_over_ice_and_conveyors(game):
    picture = "P.oo.iii.^.. ..oo.iii.^.. ..oo.i#i.^.. .<<<~i#vv... ....~i#vv..."
    draw(game, picture, entities=[thing("gem", "moth", 11.5, 0.5, **GEM)])
    run = game.start("use gem")
    assert (run.context.state.inventory["gem"], damage_taken(run)) == (1, [])


@pytest.mark.parametrize(
    ("movement", "picture"),
    [("top-down", "iii>v^X. iPio~~X/ iiiooX.."), ("platformer", r"........ ..P..X.. ../\.X^. .####.#.")],
)
def test_a_save_and_a_load_at_any_tick_change_nothing(game, movement, picture):
    draw(game, picture, movement, open_bottom={}, places={"start": [2.5, 1.5]})
    game.archetype("hero", body={"size": [0.75, 0.75]}, health={"most": 9}, attack={"kind": "blast", "reach": 3})
    dice = random.Random(1)
    with game.start() as plain, game.start() as loaded:
        for tick in range(110):
            keys = ["right", *dice.sample(["attack", "up", "down", "", ""], 1)] if tick < 45 else ["left"]
            for run in (plain, walk(loaded, "save a; load a")):
                for action in filter(None, keys):
                    run.input.press(action)
                run.frame(1 / 60)
                settle(run)
                run.input.release_all()
            assert loaded.state_hash() == plain.state_hash()
        assert heard(plain, "fell")
        assert heard(plain, "tile.broken")


def test_scripts_cast_rays_and_boxes(game):
    draw(game, "........ P..../#. ..s.....", entities=[thing("crate", "crate", 3.5, 0.5)])
    run = game.start()
    scene, crate = run.game.scene, run.context.world.find("crate")
    point, normal, distance, entity = scene.raycast((0.5, 1.25), (900, 1.25))
    assert (*point, *normal, distance) == pytest.approx((5.75, 1.25, -(0.5**0.5), -(0.5**0.5), 5.25), abs=1e-5)
    assert entity is None
    assert scene.box_cast((0.5, 0.5), (7, 0.5), (0.5, 0.5)) == ((2.75, 0.5), (-1, 0), 2.25, crate)
    assert scene.raycast((0.5, 0.5), (7, 0.5), ignore=crate) is scene.raycast((1, 0.5), (7, 0.5), bodies=False) is None
    assert [scene.raycast((2.5, 0), (2.5, 9), platforms=on).point.y for on in (True, False)] == pytest.approx(
        [2.5, 3], abs=1e-5
    )
    assert scene.raycast((0.5, 0.5), crate).entity is crate
    assert scene.raycast("start", run.game.player) is None
    with pytest.raises(UnknownName, match="did you mean 'start'"):
        scene.raycast("strat", crate)
    with pytest.raises(ValueError, match="a cast needs points"):
        scene.raycast((0, 0), (1e9, 1))
    for end, size in (((float("nan"), 1), (1, 1)), (3, (1, 1)), ((1, 1), 0.5)):
        with pytest.raises(ValueError, match="is not a pair of finite numbers"):
            scene.box_cast((0, 0), end, size)
    with pytest.raises(TypeError, match=r"by its class, as in entity\[Health\]"):
        crate["health"]


@pytest.mark.parametrize(
    ("picture", "fields", "winnable"),
    [
        ("P./... ......", {}, True),
        ("P./#.. ...#..", {}, False),
        ("P..... ......", {"shapes": [polygon(3, 0, 3.5, 2, id="thin")]}, None),
        ("P..X.. ...#..", {}, True),
        ("P..o.. ......", {}, True),
        ("P..o.. ...o..", {}, False),
    ],
)
def test_the_solver_says_only_what_it_knows(game, picture, fields, winnable):
    draw(game, picture, entities=[thing("gem", "moth", 5.5, 0.5, **GEM)], **fields)
    game.set(goal="has('gem')")
    verdict = solved(game)
    assert verdict.winnable is winnable
    assert verdict.can_get_stuck is (False if winnable else None)


def test_the_solver_follows_what_a_tile_spares_the_player_for(game):
    wings = thing("wings", "moth", 1.5, 1.5, pickup={"item": "wings"})
    draw(game, "P..o.. ...o..", entities=[thing("gem", "moth", 5.5, 0.5, **GEM), wings])
    game.set(goal="has('gem')")
    verdict = solved(game)
    assert (verdict.winnable, verdict.can_get_stuck) == (True, False)


def test_the_bot_takes_a_fall_that_it_cannot_avoid_and_then_goes_on(game):
    walls = ["." * 20] * 7 + ["#" * 6 + "." * 14]
    game.scene("hall", [], size=[20, 8], walls=walls, movement="platformer", open_bottom={})
    game.set(scenes=["scenes/hall.json"])
    run = game.start("wait 60")
    run.game.player.position = (15, 5)
    walk(run, "wait 10; goto 1.5,6.5")
    assert len(heard(run, "fell")) == 1
    assert run.game.player.position.x == pytest.approx(1.5, abs=0.5)
