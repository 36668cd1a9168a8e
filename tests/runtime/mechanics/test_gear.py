"""Equipped items, blasts, hooks, throwing and upgrades, with the ready-made items."""

import json

import pytest

from doorsmith.run import Run
from doorsmith.scenes.start_options import StartOptions
from doorsmith.testing.bot import TourError, settle, step_once
from support.games import heard, room, thing, walk
from support.kits import add_kits

WAYS = ["top-down", "grid", "platformer"]
FLOOR = 6.625


def hall(game, *entities, movement="top-down", **fields):
    """Twenty tiles wide. Things at `FLOOR` are in line with the player in every kind of scene."""
    places = {"start": [2.5, 6.5], "far": [12.5, 6.5]}
    game.scene(
        "hall", entities, **{"size": [20, 8], "walls": room(20, 8), "places": places, "movement": movement} | fields
    )
    game.scene("vault")


def at(run, name):
    return run.game.scene.find(name).position


@pytest.mark.parametrize("movement", WAYS)
def test_a_bomb_breaks_what_the_sword_cannot_and_spends_one(game, movement):
    hall(add_kits(game, bomb_bag=1, bomb=2), thing("rock", "cracked_rock", 9.5, 6.5), movement=movement)
    game.start(
        "goto rock; hold attack 30; expect alive('rock'); fight rock; expect count('bomb') == 1 and health(player) == 5"
    )


def test_a_blast_hurts_both_sides_within_its_radius_but_not_behind_a_wall_and_sets_off_others(game):
    walls = room(20, 8)
    walls[5] = "#...#" + walls[5][5:]
    imps = [("near", 4.5, 6.5), ("corner", 2.6, 4.6), ("sheltered", 4.5, 4.75), ("chained", 7.5, 6.5)]
    add_kits(game).archetype("imp", "moth", health={"most": 9, "recoil": 0, "safe_for": 0})
    hall(
        game,
        thing("first", "lit_bomb", 4.2, 6.2, blast={"fuse": 0.1}),
        thing("second", "lit_bomb", 5.9, 6.5, blast={"fuse": None}),
        *(thing(name, "imp", x, y) for name, x, y in imps),
        walls=walls,
    )
    run = game.start("wait 30")
    hurt = [(event["entity"], event["by"]) for event in heard(run, "hurt")]
    assert hurt == [("@player", "first"), ("near", "first"), ("near", "second"), ("chained", "second")]
    assert [event["entity"] for event in heard(run, "blast")] == ["first", "second"]


def test_a_keg_that_is_shot_explodes_and_clears_the_room(game):
    hall(
        add_kits(game, bow=1, arrow=1),
        thing("keg", "powder_keg", 10.5, 6.5),
        thing("imp", "moth", 11.5, 5.5, health={"most": 4, "weak_to": ["blast"]}, harm={}),
        rules=[{"on": "room.cleared", "do": [{"give": "prize"}]}],
    )
    run = game.start("apply bow to keg; expect count('prize') == 1 and count('arrow') == 0")
    with pytest.raises(TourError, match="'bow' cannot be used: the player has too few of 'arrow'"):
        walk(run, "apply bow to far")
    walk(run, "wait 30; hold item 2; expect population('flying_arrow') == 0")


@pytest.mark.parametrize(("pierces", "left"), [(True, [7, 7]), (False, [7, 9])])
def test_a_piercing_shot_hurts_each_in_its_way_once_and_leaves_something(game, pierces, left):
    add_kits(game, bow=1, arrow=1).archetype("imp", "crate", health={"most": 9, "recoil": 0, "safe_for": 0})
    game.archetype("flying_arrow", "moth", projectile={"pierces": pierces, "leaves": "crate"})
    hall(game, thing("a", "imp", 6.5, 6.5), thing("b", "imp", 9.5, 6.5))
    run = game.start("apply bow to a; expect population('crate') == 1")
    assert [run.context.evaluate(f"health('{name}')") for name in "ab"] == left


@pytest.mark.parametrize("movement", WAYS)
def test_a_hook_pulls_the_player_over_a_pit_unharmed(game, movement):
    pit = thing("pit", "moth", 5.5, 4, body={"size": [2, 6]}, door={"on": "touch", "to": "vault"}, harm={})
    hall(add_kits(game, hookshot=1), pit, thing("post", "hook_post", 9.5, 6.5), movement=movement)
    run = game.start("hook post; wait 5; expect scene() == 'hall' and health(player) == 5 and population('hook') == 0")
    assert run.game.player.position.x == pytest.approx(8.5 if movement == "grid" else 8.75, abs=0.01)
    assert len(heard(run, "hooked")) == 1


def test_a_pull_slips_round_a_corner_and_crosses_a_pit_in_the_ground(game):
    corner = thing("corner", "crate", 5.5, 3.8, body={"size": [1, 1]})
    pit = {"id": "pit", "points": [[7, 1], [8.5, 1], [8.5, 7], [7, 7]], "kind": "area", "surface": {"pit": True}}
    hall(add_kits(game, hookshot=1), corner, thing("post", "hook_post", 10.5, 4.5), shapes=[pit])
    run = game.start("goto 3.5,4.5; hold right 1; hold item 1; wait 70")
    assert (run.game.player.position.x, heard(run, "fell")) == (pytest.approx(9.75), [])
    assert len(heard(walk(run, "hold left 30"), "fell")) == 1


def test_from_the_side_a_hook_crosses_a_gap_without_sinking_and_goes_up(game):
    walls = [*room(20, 12)[:7], *["####......##########"] * 4, "#" * 20]
    posts = thing("post", "hook_post", 11, FLOOR), thing("ring", "hook_post", 14.5, 1.5)
    hall(add_kits(game, hookshot=1), *posts, movement="platformer", walls=walls, size=[20, 12])
    run = game.start("goto 3.6,6.6; hold item 1; wait 60")
    assert run.game.player.position == pytest.approx((10.25, FLOOR), abs=0.01)
    walk(run, "hook ring")
    assert run.game.player.position.y < 2.6


def test_a_hook_that_misses_holds_the_player_until_it_is_back_with_what_it_fetched(game):
    hall(add_kits(game, hookshot=1), thing("ammo", "arrows", 8.5, 6.5))
    run = game.start("hold right 1; hold item 1")
    start = run.game.player.position
    walk(run, "hold up 30")
    assert run.game.player.position == start
    walk(run, "hold up 20; expect count('arrow') == 5")
    assert run.game.player.position.y < start.y


@pytest.mark.parametrize("movement", WAYS)
def test_the_bot_throws_things_at_what_only_they_hurt(game, movement):
    ghost = thing("ghost", "moth", 14.5, 6.5, health={"most": 4, "hurt_only_by": ["thrown"], "recoil": 0})
    hall(
        add_kits(game),
        thing("a", "light_pot", 5.5, FLOOR),
        thing("b", "light_pot", 6.5, FLOOR),
        ghost,
        movement=movement,
    )
    run = game.start("fight ghost; expect population('light_pot') == 0")
    assert [event["entity"] for event in heard(run, "death")] == ["a", "ghost", "b"]


def test_lifting_needs_its_item_and_what_is_carried_is_put_back_at_a_door(game):
    add_kits(game).add("hall", thing("rock", "heavy_rock", 5.5, 5.5), thing("gift", "glove", 2.5, 1.5))
    run = game.start("use rock")
    assert [event["needs"] for event in heard(run, "door.locked")] == ["glove"]
    walk(run, "use gift; lift rock; goto start")
    assert at(run, "rock") == run.game.player.position
    game.door("hall", on="touch")
    run = game.start("use gift; lift rock; goto 8.5,3.5; hold right 20; use west")
    assert (at(run, "rock"), bool(run.game.world.columns.solid[run.game.scene.find("rock").slot])) == ((5.5, 5.5), True)


@pytest.mark.parametrize("movement", WAYS)
def test_what_does_not_break_lands_solid_and_holds_a_plate_down(game, movement):
    box = thing("box", "crate", 4.5, FLOOR, body={"size": [0.75, 0.75], "falls": True}, liftable={"breaks": False})
    hall(
        add_kits(game),
        box,
        thing("plate", "moth", 12.5, FLOOR, body={"size": [1, 1]}, plate={"latch": "down"}),
        movement=movement,
    )
    game.start("lift box; throw at plate; wait 5; expect latch('down')")


def test_attacks_aim_up_and_in_the_air_down_only_if_they_say_so(game):
    add_kits(game).archetype("imp", "moth", health={"most": 9, "recoil": 0})
    hall(game, thing("above", "imp", 2.5, 5.2), thing("below", "imp", 8.5, 6.7), movement="platformer")
    run = game.start("wait 9; hold up+attack 1; wait 30; goto 8.5,6.6; hold jump 6; hold down+attack 1")
    assert [event["entity"] for event in heard(run, "hurt")] == ["above", "below"]
    game.archetype("hero", body={"size": [0.75, 0.75]}, attack={})
    assert heard(game.start("wait 9; hold up+attack 1"), "hurt") == []


@pytest.mark.parametrize(("bounce", "x", "rises"), [(2, 8.5, 2), (0, 8.5, 0), (2, 12.5, 0)])
def test_a_downward_blow_bounces_off_a_creature_and_not_off_the_floor(game, bounce, x, rises):
    add_kits(game).archetype("imp", "moth", health={"most": 9, "recoil": 0})
    game.archetype("hero", body={"size": [0.75, 0.75]}, attack={"aims": True, "bounce": bounce})
    hall(game, thing("below", "imp", 8.5, 6.7), movement="platformer", places={"start": [x, 5.5]})
    run = game.start("wait 2; hold down+attack 1")
    start = run.game.player.position.y
    top = min(start, *(walk(run, "wait 1").game.player.position.y for _ in range(30)))
    assert start - top == pytest.approx(rises, abs=0.1)


@pytest.mark.parametrize("own_shots", [False, True])
def test_the_bot_shoots_a_foe_across_a_pit(game, own_shots):
    add_kits(game, **{} if own_shots else {"bow": 1, "arrow": 9}).archetype("imp", "moth", health={"most": 3})
    if own_shots:
        game.archetype("hero", body={"size": [0.75, 0.75]}, attack={"shoots": "flying_arrow"})
    pit = {"id": "pit", "points": [[6, 1], [9, 1], [9, 7], [6, 7]], "kind": "area", "surface": {"pit": True}}
    hall(game, thing("foe", "imp", 10.5, 3.5, health={"recoil": 0}), shapes=[pit])
    assert not heard(game.start("fight foe; expect not alive('foe')"), "fell")


def test_slots_fill_cycle_swap_and_empty(game):
    add_kits(game, bow=1, hookshot=1, potion=1)
    actions = game.read("game.json")["actions"] | {"other": {"keys": ["B"]}}
    swap = {"on": "action.pressed", "where": "event.action == 'jump'", "do": [{"equip": "bow", "slot": "other"}]}
    game.set(actions=actions, slots=[{"action": "item", "next": "next_item"}, {"action": "other"}], rules=[swap])
    run = game.start()
    assert run.game.equipped == {"item": "bow", "other": "hookshot"}
    assert walk(run, "hold next_item 1; wait 1").game.equipped == {"item": "potion", "other": "hookshot"}
    assert walk(run, "equip bow; hold jump 1").game.equipped == {"item": "hookshot", "other": "bow"}
    walk(run, "equip potion; hold item 1; wait 30; expect has('potion')")  # at full health
    run.game.hurt(run.game.player, 3)
    walk(run, "hold item 1; expect health(player) == 5 and not equipped('potion') and equipped('hookshot')")
    with pytest.raises(KeyError, match="did you mean 'hookshot'"):
        run.game.equip("hookshoot")


def test_upgrades_raise_health_damage_and_capacity(game):
    add_kits(game).add("hall", thing("ogre", "crate", 5.5, 5.5, health={"most": 3}))
    run = game.start()
    player = run.game.player
    run.game.hurt(player, 2)
    run.game.give("heart_container", 2)
    assert (run.game.health(player), run.game.max_health(player)) == (5, 7)
    run.game.give("arrow", 99)
    walk(run, "expect count('arrow') == 20")
    run.game.give("quiver")
    run.game.give("arrow", 99)
    run.game.give("whetstone", 2)
    walk(
        run, "save a; load a; expect count('arrow') == capacity('arrow') == 40 and max_health(player) == 7; fight ogre"
    )
    assert heard(run, "hurt")[-1]["amount"] == 3
    run.game.take("heart_container", 2)
    walk(run, "expect max_health(player) == 5")


@pytest.mark.parametrize(
    ("tour", "message"),
    [
        ("fight rock", "nothing that the player can use hurts 'rock'; it is hurt only by blast"),
        ("apply bwo to rock", "no item 'bwo' that can be equipped; did you mean 'bow'"),
        ("equip bow", "the player does not hold 'bow'"),
        ("hook rock", "holds nothing that hooks 'rock'"),
        ("lift rock", "'rock' cannot be lifted"),
        ("throw at 3,3", "carrying nothing"),
    ],
)
def test_a_step_that_cannot_be_done_says_why(game, tour, message):
    hall(add_kits(game, hookshot=1), thing("rock", "cracked_rock", 9.5, 6.5))
    with pytest.raises(TourError, match=message):
        game.start(tour)


@pytest.mark.parametrize("movement", WAYS)
def test_a_run_that_is_restored_at_any_tick_goes_on_the_same(game, movement):
    """Each kind of scene takes every third tick, for speed."""
    add_kits(game, bomb_bag=1, bomb=9, hookshot=1, heart_container=1)
    game.archetype("lit_bomb", "moth", blast={"fuse": 0.1})
    things = (
        thing("pot", "light_pot", 3.4, FLOOR, liftable={"range": 1}, health={"drops": []}),
        thing("post", "hook_post", 5.5, FLOOR),
    )
    hall(game, *things, thing("keg", "powder_keg", 5.5, 5.5), movement=movement)
    build = game.build()
    taps = {0: ["right"], 1: ["use"], 15: ["attack"], 22: ["next_item", "item"], 44: ["next_item", "item"]}

    def play(run, tick):
        for action in taps.get(tick, ()):
            run.input.tap(action)
        step_once(run)
        return run.state_hash()

    run = walk(Run(build), "")
    for tick in range(57):
        if tick % 3 != WAYS.index(movement):
            play(run, tick)
            continue
        with Run(build, start_options=StartOptions(state=json.loads(json.dumps(run.context.snapshot())))) as restored:
            settle(restored)
            assert play(restored, tick) == play(run, tick)
    assert {"lifted", "thrown", "hooked", "item.used", "blast"} <= {event["name"] for event in run.log}
