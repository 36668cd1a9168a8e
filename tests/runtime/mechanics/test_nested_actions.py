"""Actions that branch, call, wait, and change the music and the map."""

from collections import Counter

import pytest

from doorsmith.host import threadless_host
from doorsmith.model.map.tiles import Tile
from doorsmith.recordings import replay
from doorsmith.recordings.recording import Recording, read_recording, write_recording
from doorsmith.run import Run
from doorsmith.testing.bot import TourError
from support.games import heard, thing, walk


def give(item):
    return {"give": item}


def lever(game, *actions):
    door = game.read("scenes/hall.json")["entities"][0]
    game.scene("hall", [door, thing("lever", "crate", 4.5, 3.5, rules=[{"on": "use", "do": list(actions)}])])


def held(run):
    return dict(+run.context.state.inventory)


def notices(run):
    told = []
    run.context.notices.on("notice", lambda notice: told.append(notice["text"]))
    return told


def across_an_edit(game, before, edit, after):
    """Play, save, edit the game's files, load in a new run, and play on."""
    host = threadless_host()
    with Run(game.build(), host=host) as run:
        walk(run, f"{before}; save 1")
    edit()
    return walk(Run(game.build(), host=host), f"load 1; {after}")


def test_if_takes_one_branch_and_goes_on_after_it(game):
    inner = {"if": "count('coin') >= 2", "then": [give("gem")], "else": [give("coin")]}
    lever(game, {"if": "has('coin')", "then": [inner], "else": [give("coin"), give("map")]}, give("tick"))
    assert held(game.start("use lever")) == {"coin": 1, "map": 1, "tick": 1}
    assert held(game.start("use lever; use lever; use lever")) == {"coin": 2, "map": 1, "gem": 1, "tick": 3}


def test_actions_nest_ten_deep_and_no_deeper(game):
    action = give("gem")
    for _ in range(10):
        action = {"random": [{"do": [{"wait": 0}, action]}]}
    lever(game, action)
    assert not game.problems()
    assert held(game.start("use lever; wait 40")) == {"gem": 1}
    lever(game, {"if": None, "then": [action]})
    assert "nested at most 10 deep" in game.problems()[0].message


def test_a_random_choice_follows_its_weights_and_the_seed(game):
    draw = {"random": [{"weight": 3, "do": [give("often")]}, {"do": [give("seldom")]}]}
    game.set(rules=[{"on": "game.start", "do": [draw] * 400}])
    first = held(game.start())
    assert first["often"] + first["seldom"] == 400
    assert 270 < first["often"] < 330
    assert held(game.start()) == first
    game.set(seed=4)
    assert held(game.start()) != first


def test_a_routine_has_its_callers_entity_and_event_even_after_a_wait(game):
    steps = [{"wait": 0.5}, {"set": "who", "to": "event.entity"}, {"destroy": "@self"}]
    game.set(routines={"vanish": {"do": steps}})
    lever(game, {"call": "vanish"}, give("gem"))
    run = game.start("use lever; wait 20; expect alive('lever') and not has('gem')")
    walk(run, "wait 12; expect not alive('lever') and has('gem') and var('who') == 'lever'")
    assert run.context.state.timelines == []


def test_a_list_that_is_waiting_is_not_started_again(game):
    lever(game, give("coin"), {"wait": 1}, give("gem"))
    run = game.start("use lever; use lever; use lever; wait 70")
    assert held(run) == {"coin": 1, "gem": 1}
    assert held(walk(run, "use lever; wait 70")) == {"coin": 2, "gem": 2}


def test_a_wait_outlives_the_entity_whose_rule_it_is(game):
    game.archetype("gem", "moth", pickup={"item": "gem"}, rules=[{"on": "pickup", "do": [{"wait": 1}, give("bonus")]}])
    game.scene("hall", [thing("one", "gem", 5.5, 3.5), thing("two", "gem", 6.5, 3.5)])
    assert held(game.start("use one; use two; save 1; load 1; wait 70")) == {"gem": 2, "bonus": 2}


def test_a_scenes_wait_pauses_elsewhere_and_the_games_goes_on(game):
    game.set(rules=[{"on": "game.start", "do": [{"wait": 5}, give("game")]}])
    game.set("hall", rules=[{"on": "game.start", "do": [{"wait": 5}, give("hall")]}])
    run = game.start("use east; wait 320")
    assert held(run) == {"game": 1}
    assert held(walk(run, "use west; wait 2")) == {"game": 1, "hall": 1}


def test_a_wait_is_saved_and_hashed(game):
    game.set(routines={"later": {"do": [{"wait": 1}, {"random": [{"do": [give("a")]}, {"do": [give("b")]}]}]}})
    lever(game, {"if": None, "then": [{"call": "later"}, give("gem")]})
    straight = game.start("use lever; wait 10; wait 60")
    run = game.start("use lever; wait 10; save 1; wait 100; load 1")
    assert held(run) == {}
    assert walk(run, "wait 60").state_hash() == straight.state_hash()
    assert held(run)["gem"] == 1


def test_a_recording_replays_and_rewinds_into_a_wait(game):
    draw = {"random": [{"do": [give("a")]}, {"do": [give("b")]}]}
    game.set(routines={"later": {"do": [draw, {"pan": "start", "seconds": 1}, {"wait": 3}, *[draw] * 8]}})
    staging = [{"tiles": [7, 1, 1, 2], "walls": "add"}, {"music": None}, {"flash": "#ffffff"}, {"shake": 1}]
    lever(game, {"if": None, "then": [*staging, {"call": "later"}, give("gem")]})
    recorder = replay.start_recorded_run(game.build(), Recording())
    with recorder.run as run:
        walk(run, "use lever; wait 300")
        recording = read_recording(write_recording(recorder.recorded_so_far()), "a.recording")
        rewound = replay.rewind_run(recorder, 150)
        list(replay.catch_up(rewound, 150))
        assert (len(rewound.run.context.state.timelines), held(run)["gem"]) == (1, 1)
        for again in (replay.start_recorded_run(game.build(), recording), rewound):
            with again.run:
                list(replay.catch_up(again, len(recording.steps)))
                assert (again.difference, again.run.state_hash()) == (None, run.state_hash())


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        ([give("new"), give("coin"), {"wait": 1}, give("ruby"), give("gem")], {"coin": 1, "ruby": 1, "gem": 1}),
        ([{"wait": 1}, give("gem"), give("coin")], {"coin": 1, "gem": 1}),
        ([give("coin"), give("gem")], {"coin": 1, "gem": 1}),
    ],
    ids=["added before and after", "what ran is moved later", "the wait is deleted"],
)
def test_a_wait_keeps_its_place_in_an_edited_branch(game, edited, expected):
    def write(actions, *others):
        rules = [*others, {"on": "use", "do": [*[give("early")] * len(others), {"if": None, "then": actions}]}]
        game.scene("hall", [thing("lever", "crate", 4.5, 3.5, rules=rules)])

    write([give("coin"), {"wait": 1}, give("gem")])
    another = {"on": "touch", "where": "False", "do": [give("never")]}
    assert held(across_an_edit(game, "use lever", lambda: write(edited, another), "wait 70")) == expected


def test_a_wait_ends_with_its_deleted_rule(game):
    lever(game, {"wait": 1}, give("gem"))
    run = across_an_edit(game, "use lever", lambda: game.scene("hall"), "wait 70")
    assert (held(run), run.context.state.timelines) == ({}, [])


def test_a_cutscene_waits_for_a_line_and_a_wait_inside_a_branch(game):
    branch = [{"say": "Hush."}, {"wait": 1}, give("coin")]
    game.set(timelines={"cut": {"steps": [{"if": None, "then": branch}, give("gem")]}})
    lever(game, {"timeline": "cut"})
    run = game.start("goto lever; hold use 1; wait 30; save 1; load 1")
    assert (run.context.stack.top.text, held(run)) == ("Hush.", {})
    walk(run, "hold use 1; wait 30")
    assert (run.mechanics.timelines.cutscene, held(run)) == (True, {})
    assert held(walk(run, "wait 40")) == {"coin": 1, "gem": 1}
    assert len(heard(run, "timeline.ended")) == 1


def test_a_rule_moves_the_camera_until_its_actions_end(game):
    lever(game, {"pan": "start", "seconds": 0.5}, {"wait": 1})
    run = game.start("use lever; goto 8.5,3.5")
    assert tuple(run.mechanics.timelines.camera_point()) == (3.5, 3.5)
    assert walk(run, "wait 90").mechanics.timelines.camera_point() is None


def test_a_routine_that_calls_itself_is_refused_and_stopped(game):
    again = {"if": "True", "then": [{"call": "ping"}]}
    game.set(routines={"ping": {"do": [give("coin"), {"call": "pong"}]}, "pong": {"do": [again]}})
    lever(game, {"call": "ping"}, {"call": "pang"})
    assert Counter(problem.code for problem in game.problems()) == {"recursive-routine": 1, "unknown-routine": 1}
    run = game.start()
    told = notices(run)
    assert held(walk(run, "use lever")) == {"coin": 1}
    assert told == ["The routine 'ping' was stopped, as it calls itself."]


def test_routines_that_double_at_each_level_are_refused_and_stopped(game):
    routines = {f"r{level}": {"do": [{"call": f"r{level + 1}"}] * 2} for level in range(40)}
    game.set(routines=routines | {"r40": {"do": [give("coin")]}})
    lever(game, {"call": "r0"})
    assert [problem.code for problem in game.problems()] == ["routine-too-long"]
    assert held(game.start("use lever"))["coin"] <= 10_001


def test_music_is_saved_and_ends_as_it_says(game):
    def chosen(run):
        return (run.context.snapshot().get("music") or {}).get("file")

    game.add("hall", thing("lever", "crate", 4.5, 3.5, rules=[{"on": "use", "do": [{"music": "assets/boss.wav"}]}]))
    run = game.start()
    played = []
    run.context.sounds.play_music = lambda path, volume: played.append(path)
    walk(run, "use lever; save 1; load 1; wait 1")
    assert played == ["assets/boss.wav"] * 2
    assert chosen(walk(run, "use east")) is None
    game.set(rules=[{"on": "game.start", "do": [{"music": "assets/boss.wav", "lasts": "until changed"}]}])
    game.set("vault", rules=[{"on": "pickup", "do": [{"music": None, "usual": True}]}])
    run = game.start("use east")
    assert chosen(run) == "assets/boss.wav"
    assert chosen(walk(run, "use gem")) is None


def test_a_flash_and_a_clip_play_and_end(game):
    game.image("assets/lever.png", (32, 16))
    sprite = {"image": "assets/lever.png", "rect": [0, 0, 16, 16], "clips": {"wave": {"frames": [[0, 0], [1, 0]]}}}
    game.archetype("crate", body={"size": [1, 1]}, sprite=sprite)
    lever(game, {"flash": "#ff0000", "seconds": 1}, {"animate": "@self", "clip": "wave"})
    run = game.start("use lever")
    assert (run.camera.flash.colour, run.camera.flash.opacity > 0.7) == ("#ff0000", True)
    assert [clip for clip, _ in run.mechanics.clips.playing().values()] == ["wave"]
    walk(run, "wait 70")
    assert (run.camera.flash.opacity, run.mechanics.clips.playing()) == (0, {})


def test_tiles_change_walls_and_art_and_are_saved(game):
    game.image("assets/sheet.png", (32, 32))
    game.write("tilesets/sheet.json", {"id": "sheet", "image": "assets/sheet.png", "tile_size": [16, 16]})
    wall = {"tiles": [6, 0, 1, 99], "walls": "add", "layer": "ground", "tileset": "sheet", "tile": [1, 0]}
    gap = {"tiles": [2, 0, 1, 1], "at": "@self", "walls": "remove", "layer": "ground"}
    lever(game, wall, gap)
    game.set("hall", layers=[{"id": "ground"}])
    assert not game.problems()
    scene = game.start("use lever; save 1; load 1; goto 8.5,5.5").context.scene
    assert [scene.blocked(6.5, y + 0.5) for y in range(1, 7)] == [True, True, False, True, True, True]
    assert [scene.tilemap.tile("ground", 6, y) for y in (2, 3)] == [Tile("sheet", 1, 0), None]


def test_a_wall_is_never_built_round_the_player(game):
    lever(game, {"tiles": [0, 0, 1, 1], "at": "@player", "walls": "add"})
    context = game.start("use lever").context
    assert not context.scene.blocked(*context.player.position)


def test_a_greyed_choice_shows_and_cannot_be_picked(game):
    choices = [
        {"text": "Buy", "when": "has('coin')", "greyed": True, "do": [give("gem")]},
        {"text": "Hint", "when": "0"},
    ]
    game.scene("hall", [thing("ann", "crate", 4.5, 3.5, dialogue={"pages": [{"text": "Yes?", "choices": choices}]})])
    run = game.start("use ann")
    assert [(entry.text, entry.enabled) for entry in run.context.stack.top.entries] == [("Buy", False), ("Go on", True)]
    with pytest.raises(TourError, match="'Buy' is greyed"):
        walk(run, "choose 1")
    assert held(walk(run, "hold up 1; hold use 1; choose 2; goto start")) == {}
    game.set(items={"coin": {"count": 1}})
    assert held(game.start("use ann; choose Buy")) == {"coin": 1, "gem": 1}


@pytest.mark.parametrize("shows", [True, False])
def test_winning_shows_the_ending_if_the_game_says_so(game, shows):
    game.set(screens={"show_ending": True} if shows else {})
    lever(game, {"win": True})
    run = game.start("use lever")
    assert getattr(run.context.stack.top, "kind", None) == ("ending" if shows else None)
    assert not walk(run, "goto start; use lever").context.covered
