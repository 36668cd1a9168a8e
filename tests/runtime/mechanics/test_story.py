import math

import pytest

from doorsmith import InputError
from support.games import thing

PAGES = [
    {"text": "Welcome back.", "when": "latch('met')", "goto": "shop"},
    {"text": "A stranger!", "do": [{"latch": "met"}]},
    {
        "label": "shop",
        "text": "You have {count('coin')} coins.",
        "choices": [
            {"text": "Buy a pie", "when": "has('coin')", "do": [{"take": "coin"}, {"give": "pie"}], "goto": "shop"},
            {"text": "Leave", "end": True},
            {"text": "Send me away", "do": [{"travel": "vault"}]},
        ],
    },
    {"text": "Never read."},
]


def showing(run):
    top = run.run.context.stack.top
    return top.text, [entry.text for entry in top.entries]


@pytest.fixture
def shop(game, play):
    game.set(items={"coin": {"count": 2}})
    game.add("hall", thing("baker", "crate", 4.5, 3.5, dialogue={"speaker": "Baker", "pages": PAGES}))
    return play()


def test_dialogue_goes_by_keys_conditions_and_choices_while_the_scene_stands_still(shop):
    shop.hold("use")
    tick = shop.game.tick
    assert showing(shop) == ("A stranger!", [])
    shop.hold("use")
    shop.hold("use")
    assert showing(shop) == ("You have 1 coins.", ["Buy a pie", "Leave", "Send me away"])
    shop.hold("use")
    assert showing(shop) == ("You have 0 coins.", ["Leave", "Send me away"])
    assert shop.game.tick == tick
    shop.hold("use")
    assert (shop.game.count("pie"), len(shop.events("dialogue.ended"))) == (2, 1)
    shop.hold("use")
    assert showing(shop) == ("Welcome back.", [])


def test_a_save_in_the_middle_of_a_dialogue_resumes_there_and_a_travel_ends_it(shop):
    shop.tour("use baker", "choose pie", "save s", "choose Leave", "goto start", "load s")
    assert showing(shop)[0] == "You have 1 coins."
    with pytest.raises(InputError, match="a choice is waiting"):
        shop.tour("use east")
    shop.tour("choose 3", "expect scene() == 'vault'", "use gem")


def test_a_cutscene_holds_the_player_moves_pans_speaks_and_travels(game, play):
    steps = [
        {"pan": "east", "seconds": 0.5},
        {"move": "guide", "to": "@player"},
        {"say": "Follow me.", "speaker": "Guide"},
        {"wait": 0.5},
        {"travel": "vault"},
    ]
    game.add("hall", thing("guide", "hero", 8.5, 5.5))
    game.set("hall", timelines={"intro": {"steps": steps}}, rules=[{"on": "game.start", "do": [{"timeline": "intro"}]}])
    run = play()
    run.hold("right", ticks=40)
    assert run.game.player.position == (3.5, 3.5)
    assert run.run.mechanics.timelines.camera_point() == (9.5, 3.5)
    run.tour("save s", "wait 200")
    straight = run.run.state_hash()
    run.tour("load s", "wait 200")
    assert run.run.state_hash() == straight
    assert showing(run)[0] == "Follow me."
    assert math.dist(run.game.scene.find("guide").position, (3.5, 3.5)) < 1.8
    run.tour("hold use 1", "wait 40", "expect scene() == 'vault'", "use west", "wait 60", "expect scene() == 'hall'")


def test_a_timeline_pauses_while_its_scene_is_left_but_its_wait_keeps_counting(game, play):
    steps = [{"wait": 3}, {"give": "bell"}, {"wait": 3}, {"give": "bell"}]
    game.set("hall", timelines={"clock": {"holds_player": False, "steps": steps}})
    run = play()
    run.game.start_timeline("clock")
    run.tour("use east", "wait 600", "expect not has('bell')", "use west", "wait 1", "expect count('bell') == 1")


def test_a_timeline_waits_for_its_owner_and_can_start_itself_again(game, play):
    steps = [{"give": "beat"}, {"wait": 0.5}, {"timeline": "drum"}]
    game.set(timelines={"drum": {"holds_player": False, "owner": "drummer", "steps": steps}})
    game.add("vault", thing("drummer", "moth", 8.5, 1.5))
    run = play()
    run.game.start_timeline("drum")
    run.tour("use east", "expect not has('beat')", "wait 100", "expect count('beat') == 4")


def test_a_move_with_no_way_still_ends(game, play):
    game.add("hall", thing("guide", "hero", 1.5, 1.5), thing("a", "crate", 2.5, 1.5), thing("b", "crate", 1.5, 2.5))
    game.set(
        "hall", timelines={"t": {"steps": [{"move": "guide", "to": "gem"}]}}, places={"gem": [8.5, 5.5]}, spawn=...
    )
    run = play()
    run.game.start_timeline("t")
    run.wait(5)
    assert run.game.scene.find("guide").position == (8.5, 5.5)
    assert run.events("timeline.ended")


def test_the_title_offers_the_latest_save_and_the_pause_menu_makes_one(game, play, tmp_path):
    game.set(rules=[{"on": "game.start", "do": [{"give": "map"}]}])
    run = play(title=True, saves=tmp_path / "saves")
    assert showing(run)[1] == ["New game", "Quit"]
    assert not run.events("game.start")
    run.tour("choose New game", "hold menu 1", "choose Save", "choose Slot 3", "choose Resume", "use east", "use gem")
    run.tour("hold menu 1", "choose Save", "choose Slot 1", "choose Load")
    assert [text[:13] for text in showing(run)[1]] == ["Slot 1: Vault", "Slot 3: Hall,", "Back"]
    run.tour("choose Back", "choose Back to the title", "expect not has('gem')")
    later = play(title=True, saves=tmp_path / "saves")
    later.tour("choose Continue", "expect scene() == 'vault' and has('gem') and count('map') == 1", "use west")


def test_the_ending_shows_its_words_and_play_can_go_on(game, play):
    screens = {"ending": {"text": "Gems: {count('gem')}"}}
    game.set(goal="has('gem')", screens=screens, rules=[{"on": "game.won", "do": [{"screen": "ending"}]}])
    run = play()
    run.tour("use east", "use gem")
    assert showing(run) == ("Gems: 1", ["Keep playing", "Quit"])
    run.tour("use west", "expect scene() == 'hall'")
