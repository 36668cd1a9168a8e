import pytest

from doorsmith.core.problems import InputError
from support.games import heard, hold, room, thing, walk


def walled(*cells):
    rows = [list(row) for row in room(11, 8)]
    for x, y in cells:
        rows[y][x] = "#"
    return ["".join(row) for row in rows]


@pytest.mark.parametrize(
    ("walls", "position"),
    [
        ([], (5.5, 4.375)),  # in front
        ([(5, 4)], (4.625, 3.5)),  # its right, as it faces south
        ([(5, 4), (4, 3)], (6.375, 3.5)),  # its left
        ([(5, 4), (4, 3), (6, 3), (4, 4)], (6.5, 4.5)),  # the nearest free cell
    ],
)
def test_the_player_comes_out_beside_the_door(game, walls, position):
    game.scene("vault", [thing("west", "door", 5.5, 3.5, "south", door={"to": "hall"})], walls=walled(*walls))
    assert game.start("use east").context.player.position == position


@pytest.mark.parametrize(("at", "position"), [("nook", (7.5, 6.5)), ("moth", (6.5, 6.125)), (None, (3.5, 3.5))])
def test_at_names_a_place_or_an_archetype_and_defaults_to_the_spawn(game, at, position):
    game.set("vault", places={"start": [3.5, 3.5], "nook": [7.5, 6.5]})
    game.door("hall", at=at)
    assert game.start("use east").context.player.position == position


def test_a_dead_target_falls_back_to_the_spawn(game):
    game.door("hall", at="gem")
    assert game.start("use east; use gem; use west; use east").context.player.position == (3.5, 3.5)


def test_the_use_key_opens_a_door_only_within_reach(game):
    run = game.start()
    hold(run, "use", 1)
    assert run.context.scene_id == "hall"
    hold(run, "right", 70)
    hold(run, "use", 1)
    assert run.context.scene_id == "vault"


@pytest.mark.parametrize("solid", [True, False])
@pytest.mark.parametrize("at", ["west", "mat"])
def test_arriving_never_triggers_a_touch_door_but_walking_into_it_again_does(game, solid, at):
    game.archetype("door", body={"solid": solid}, door={"on": "touch"})
    game.set("vault", places={"start": [3.5, 3.5], "mat": [1.5, 3.5]})
    game.door("hall", at=at)
    run = game.start("use east; wait 30; expect scene() == 'vault'")
    assert walk(run, "use west").context.scene_id == "hall"


def test_a_touch_door_set_in_a_wall_opens_when_leant_on(game):
    game.scene(
        "hall", [thing("east", "moth", 10.5, 3.5, "west", body={"size": [1, 1]}, door={"to": "vault", "on": "touch"})]
    )
    run = game.start()
    hold(run, "right", 80)
    assert run.context.scene_id == "vault"


def test_the_bot_walks_around_touch_doors_that_it_was_not_sent_to(game):
    game.add("hall", thing("pit", "moth", 6.5, 3.5, door={"to": "hall", "on": "touch"}))
    assert game.start("use east").context.scene_id == "vault"


@pytest.mark.parametrize("on", ["use", "touch"])
def test_a_door_within_a_scene_moves_the_player_and_replaces_nothing(game, on):
    game.door("hall", to="hall", at="start", on=on)
    run = game.start()
    door = run.context.world.find("east").handle
    walk(run, "use east")
    assert (run.context.player.position, door.get().id, len(heard(run, "scene.entered"))) == ((3.5, 3.5), "east", 1)


def test_a_locked_door_stays_shut_without_failing_the_tour_and_opens_with_the_item(game):
    game.door("hall", needs="key")
    game.add("hall", thing("key", "moth", 2.5, 6.5, pickup={"item": "key", "on": "touch"}))
    run = game.start("use east; expect scene() == 'hall'; use key; use east; expect scene() == 'vault' and has('key')")
    assert [event["needs"] for event in heard(run, "door.locked")] == ["key"]


def test_a_consumed_key_unlocks_every_door_of_its_lock_for_good_even_after_a_reset(game):
    for name in ("hall", "vault"):
        game.door(name, needs="key", consumes=True, lock="oak")
        game.set(name, revisit="reset")
    game.add("hall", thing("keys", "moth", 2.5, 6.5, pickup={"item": "key", "count": 2}))
    run = game.start("use keys; use east; use west; use east")
    assert (run.context.scene_id, run.context.state.inventory["key"]) == ("vault", 1)


def test_the_key_is_consumed_on_arrival_and_not_before(game):
    game.door("hall", needs="key", consumes=True)
    game.add("hall", thing("key", "moth", 2.5, 6.5, pickup={"item": "key"}))
    run = game.start("use key; goto east")
    run.input.press("use")
    run.frame(1 / 60)
    assert (run.director.busy, run.context.state.inventory["key"]) == (True, 1)
    assert walk(run, "").context.state.inventory["key"] == 0


def test_when_holds_a_door_shut(game):
    game.door("vault", when="has('gem')")
    assert game.start("use east; use west; expect scene() == 'vault'; use gem; use west").context.scene_id == "hall"


@pytest.mark.parametrize(("size", "passes"), [(0.75, True), (1, True), (1.5, False)])
def test_a_target_beyond_too_narrow_a_gap_fails_its_line(game, size, passes):
    game.archetype("hero", body={"size": [size, size]})
    game.set("hall", walls=walled(*((6, y) for y in range(8) if y != 5)))
    if passes:
        assert game.start("use east").context.scene_id == "vault"
    else:
        with pytest.raises(InputError, match="line 2: there is no way to 'east'"):
            game.start("wait 1; use east")


def test_goto_ends_exactly_on_a_place(game):
    game.set("hall", places={"start": [3.5, 3.5], "odd": [7.31, 5.87]})
    assert game.start("goto odd").context.player.position == pytest.approx((7.31, 5.87))


@pytest.mark.parametrize("column", [3, 4, 5, 6])
def test_the_bot_takes_the_one_of_a_row_of_touch_doors_that_it_was_sent_to(game, column):
    rim = {"size": [1, 0.1], "solid": False}
    doors = [
        thing(f"d{x}", "door", x + 0.5, 0.05, body=rim, door={"to": "vault", "at": f"p{x}", "on": "touch"})
        for x in range(3, 7)
    ]
    game.set("hall", walls=..., entities=doors, places={"start": [9.5, 1.5]}, spawn="start")
    game.set("vault", entities=[], places={f"p{x}": [x + 0.5, 2.5] for x in range(3, 7)}, spawn="p3")
    assert game.start(f"use d{column}").context.player.position == (column + 0.5, 2.5)
