import pytest

from doorsmith import InputError
from support.games import thing


def test_a_crop_is_worked_down_and_stays_so(game, play):
    game.archetype("cap", "crate", harvest={"item": "cap", "count": 2, "work": 3})
    game.add("hall", thing("a", "cap", 6.5, 5.5), thing("b", "cap", 2.5, 5.5, harvest={"remains": True}))
    run = play()
    run.tour("use a", "use a", "use east", "save s", "load s", "use west", "expect not has('cap')")
    run.tour("use a", "expect count('cap') == 2 and not alive('a')", "harvest cap", "use east", "use west", "use b")
    run.tour("expect count('cap') == 4 and alive('b') and not alive('a')")
    assert [event["entity"] for event in run.events("harvest")] == ["a", "b"]


def test_a_crop_and_a_chest_say_what_they_need(game, play):
    chest = {"item": "axe", "needs": "gem", "consumes": True}
    game.add(
        "hall", thing("oak", "crate", 6.5, 5.5, harvest={"needs": "axe"}), thing("box", "crate", 2.5, 5.5, chest=chest)
    )
    run = play()
    run.tour("use oak", "use box")
    assert [event["needs"] for event in run.events("door.locked")] == ["axe", "gem"]
    with pytest.raises(InputError, match="needs 'axe'"):
        run.tour("harvest oak")
    run.game.give("gem", 2)
    run.tour("use box", "use box", "expect count('axe') == 1 and count('gem') == 1", "harvest oak")


def test_a_switch_opens_a_gate_in_another_scene_and_shuts_it_again(game, play):
    walls = ["#" * 11, *["#...#.....#"] * 2, "#.........#", *["#...#.....#"] * 3, "#" * 11]
    game.set("vault", walls=walls)
    game.add("vault", thing("bars", "crate", 4.5, 3.5, follow={"latch": "switch:hall/lever"}))
    game.add("hall", thing("lever", "crate", 6.5, 5.5, switch={}))
    run = play()
    run.tour("use lever", "use lever", "use east")
    with pytest.raises(InputError, match="no way to 'gem'"):
        run.tour("use gem")
    run.tour("use west", "use lever", "use east", "save s", "load s", "use gem", "expect has('gem')")


def test_presence_follows_a_condition_at_once_even_along_a_chain(game, play):
    second = thing("second", "moth", 2.5, 5.5, follow={"when": "active('first')", "present": "while on"})
    game.add("hall", second, thing("first", "moth", 6.5, 5.5, follow={"when": "has('gem')", "present": "while on"}))
    run = play()
    run.tour("expect not active('first') and not active('second')")
    run.game.give("gem")
    run.tour("expect active('first') and active('second')")


@pytest.mark.parametrize("movement", ["top-down", "grid"])
def test_a_block_on_a_plate_holds_its_latch_until_the_room_resets(game, play, movement):
    game.set("hall", movement=movement, revisit="reset")
    plate = thing("plate", "moth", 7.5, 5.5, body={"size": [1, 1]}, plate={"latch": "down", "by": "blocks"})
    game.add("hall", thing("block", "crate", 5.5, 5.5, pushable={}), plate)
    run = play()
    run.tour("use plate", "wait 20", "expect not latch('down')", "push block east 2", "expect latch('down')")
    assert run.game.scene.find("block").position == (7.5, 5.5)
    run.tour("use east", "expect latch('down')", "use west", "wait 1", "expect not latch('down')")
    with pytest.raises(InputError, match="will not go south"):
        run.tour("push block south 2")


def test_a_plate_lets_go_unless_it_stays(game, play):
    game.archetype("plate", "moth", body={"size": [1, 1]}, plate={})
    game.add("hall", thing("a", "plate", 6.5, 5.5), thing("b", "plate", 2.5, 5.5, plate={"stays": True}))
    game.set("hall", places={"start": [3.5, 3.5], "on_a": [6.5, 5.5], "on_b": [2.5, 5.5]})
    run = play()
    run.tour("goto on_a", "expect latch('switch:hall/a')", "goto on_b", "goto start")
    run.tour("expect latch('switch:hall/b') and not latch('switch:hall/a')")
