import pytest

from doorsmith.core.problems import InputError
from support.games import heard


def test_a_rule_spawns_on_the_first_visit_only_and_what_it_made_is_kept(game):
    game.set(
        rules=[
            {
                "on": "scene.entered",
                "where": "event.first and scene() == 'vault'",
                "do": [{"spawn": "crate", "at": "start"}],
            }
        ]
    )
    run = game.start("expect population('crate') == 0; use east; use west; use east")
    assert [crate.position for crate in run.stage.world.instances("crate")] == [(3.5, 3.5)]


def test_the_departed_scenes_rules_hear_that_it_was_left_and_nothing_after(game):
    game.set(
        "hall",
        rules=[{"on": on, "do": [{"spawn": kind}]} for on, kind in (("scene.left", "crate"), ("pickup", "door"))],
    )
    game.set("vault", rules=[{"on": "scene.left", "do": [{"spawn": "crate"}]}])
    world = game.start("use east; use gem").stage.world
    assert (len(world.instances("crate")), len(world.instances("door"))) == (1, 1)


def test_travel_changes_scene_and_the_last_request_wins(game):
    game.scene("attic")
    game.set(scenes=[*game.read("game.json")["scenes"], "scenes/attic.json"])
    game.set(rules=[{"on": "pickup", "do": [{"travel": "hall"}, {"travel": "attic"}]}])
    assert [event["scene"] for event in heard(game.start("use east; use gem"), "scene.entered")] == [
        "hall",
        "vault",
        "attic",
    ]


def test_the_goal_is_announced_once_and_play_goes_on(game):
    game.set(goal="scene() == 'vault'")
    assert len(heard(game.start("use east; use west; use east; wait 5"), "game.won")) == 1


def test_scenes_that_send_the_player_to_each_other_for_ever_fail_the_tour(game):
    game.set("hall", rules=[{"on": "scene.entered", "do": [{"travel": "vault"}]}])
    game.set("vault", rules=[{"on": "scene.entered", "do": [{"travel": "hall"}]}])
    with pytest.raises(InputError, match="100 times in a row"):
        game.start("wait 1")
