from doorsmith.run import Run
from support.games import heard, thing, walk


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
    assert [crate.position for crate in run.context.world.instances("crate")] == [(3.5, 3.5)]


def test_the_departed_scenes_rules_hear_that_it_was_left_and_nothing_after(game):
    game.set(
        "hall",
        rules=[{"on": on, "do": [{"spawn": kind}]} for on, kind in (("scene.left", "crate"), ("pickup", "door"))],
    )
    game.set("vault", rules=[{"on": "scene.left", "do": [{"spawn": "crate"}]}])
    world = game.start("use east; use gem").context.world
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


def test_scenes_that_send_the_player_to_each_other_for_ever_are_stopped_and_named(game):
    game.set("hall", rules=[{"on": "scene.entered", "do": [{"travel": "vault"}]}])
    game.set("vault", rules=[{"on": "scene.entered", "do": [{"travel": "hall"}]}])
    run, told = Run(game.build()), []
    run.context.notices.on("notice", lambda notice: told.append(notice["text"]))
    walk(run, "wait 5")
    hall, vault = (f"rule 1 of {scene} (on scene.entered)" for scene in ("hall", "vault"))
    assert told == [f"A loop of rules was stopped: {hall} sets off {vault} sets off {hall}."]
    assert run.game.tick == 5


def told_by(run):
    told = []
    run.run.context.notices.on("notice", lambda notice: told.append(notice["text"]))
    return told


def test_rules_that_feed_each_other_are_stopped_and_named(game, play):
    ping = {"on": "ping", "do": [{"emit": "pong"}, {"emit": "pong"}]}
    game.set(rules=[ping, {"on": "pong", "do": [{"emit": "ping"}]}, {"on": "other", "do": [{"give": "gem"}]}])
    run = play()
    told = told_by(run)
    run.game.emit("ping")
    assert "rule 1 of the game (on ping) sets off rule 2 of the game (on pong)" in " ".join(told)
    for _ in range(300):  # often is not a loop
        run.game.emit("other")
    assert run.game.count("gem") == 300


def test_a_rule_may_set_itself_off_until_its_condition_ends_that(game, play):
    count_down = [{"set": "left", "to": "var('left') - 1"}, {"give": "gem"}, {"emit": "again"}]
    game.set(variables={"left": {"value": 40}}, rules=[{"on": "again", "where": "var('left') > 0", "do": count_down}])
    run = play()
    told = told_by(run)
    run.game.emit("again")
    assert (run.game.count("gem"), told) == (40, [])


def test_an_entity_is_usable_because_of_its_rule_and_once_outlasts_a_load(game, play):
    do = [{"give": "pie", "count": 3}, {"take": "pie"}, {"latch": "fed"}, {"say": "{count('pie')} {{left}}"}]
    game.add("hall", thing("oven", "crate", 6.5, 5.5, rules=[{"on": "use", "once": True, "do": do}]))
    run = play()
    told = told_by(run)
    run.tour("use oven", "save a", "load a", "use oven", "expect count('pie') == 2 and latch('fed')")
    assert told == ["2 {left}"]


def test_an_entity_hears_only_its_own_events_and_can_spawn_where_it_ended(game, play):
    rules = [{"on": "pickup", "do": [{"spawn": "crate", "at": "@self"}]}]
    game.archetype("egg", "moth", pickup={"item": "egg"}, rules=rules)
    game.add("hall", thing("a", "egg", 6.5, 5.5), thing("b", "egg", 2.5, 5.5))
    run = play()
    run.tour("use a")
    assert [crate.position for crate in run.game.world.instances("crate")] == [(6.5, 5.5)]


def test_a_timer_starts_again_stops_and_runs_through_doors(game, play):
    game.set(
        rules=[
            {"on": "light", "do": [{"timer": "fuse", "seconds": 4}]},
            {"on": "snuff", "do": [{"timer": "fuse", "seconds": 0}]},
            {"on": "timer", "where": "event.timer == 'fuse'", "do": [{"give": "bang"}]},
        ]
    )
    run = play()
    run.game.emit("light")
    run.wait(1)
    run.game.emit("light")
    run.tour("use east", "save a", "load a")
    run.wait(5)
    assert [event["tick"] for event in run.events("timer")] == [300]
    run.game.emit("light")
    run.game.emit("snuff")
    run.wait(5)
    assert run.game.count("bang") == 1


def test_an_area_switches_and_destroys_entities_and_wins(game, play):
    enter = {"on": "area.entered", "do": [{"activate": "ghost"}, {"destroy": "crate"}]}
    area = thing(
        "nook", "moth", 7.5, 5.5, body={"trigger": True}, rules=[enter, {"on": "area.left", "do": [{"win": True}]}]
    )
    ghost = thing("ghost", "moth", 2.5, 5.5) | {"active": False}
    game.add("hall", area, ghost, thing("c1", "crate", 1.5, 1.5), thing("c2", "crate", 2.5, 1.5))
    run = play()
    run.tour("expect not active('ghost')", "use nook", "expect active('ghost') and population('crate') == 0")
    assert not run.events("game.won")
    run.tour("goto start")
    assert len(run.events("game.won")) == 1


def test_declared_first_values_hold_at_the_start_and_for_a_variable_newer_than_the_save(game, play, tmp_path):
    game.set(items={"coin": {"count": 5}}, latches={"day": {"on": True}})
    play(saves=tmp_path / "saves").tour("expect count('coin') == 5 and latch('day')", "save a")
    game.set(variables={"name": {"value": "Pip"}})
    play(saves=tmp_path / "saves").tour("load a", "expect var('name') == 'Pip' and count('coin') == 5")
