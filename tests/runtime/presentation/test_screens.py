"""The inventory, a shop and the map, by keys, gamepad, mouse and touch."""

import pytest

from doorsmith.presentation.screens.map_shapes import MARKS
from doorsmith.presentation.shapes import FillShape, TextShape
from doorsmith.presentation.touch.controls import TouchControls
from doorsmith.presentation.ui.style import PLAIN_COLOURS
from doorsmith.recordings import replay
from doorsmith.recordings.recording import Recording
from doorsmith.run import Run
from support.games import thing, walk
from support.presenting import PlainBackend, Player
from support.shops import KEY, add_shop

GEAR = {
    "bow": {"title": "Bow", "count": 1, "use": {}},
    "rock": {"title": "Rock", "count": 7, "description": "Grey and {count('rock')} strong."},
    "wand": {"title": "Wand", "count": 1, "use": {}},
    "rod": {"title": "Rod", "count": 1, "use": {}},
    "flag": {"count": 1, "listed": False},
}


@pytest.fixture(autouse=True)
def with_screens(game):
    game.set(screens={"inventory": True, "map": True})


@pytest.fixture
def geared(game):
    slots = [{"action": "one"}, {"action": "two"}]
    game.set(items=GEAR, slots=slots, actions={"one": {"keys": ["C"]}, "two": {"keys": ["V"]}})


def kind(player):
    return getattr(player.run.context.stack.top, "kind", None)


def equipped(player):
    return [player.run.context.state.equipped[slot] for slot in ("one", "two")]


def colour_of(player, text):
    return next(shape.colour for shape in player.shapes(TextShape) if shape.text == text)


def marks(player):
    """The kinds that are drawn, in the legend too."""
    colours = {shape.colour for shape in player.shapes(FillShape)}
    return {name for name, (colour, _) in MARKS.items() if colour in colours}


def rooms(player):
    """Those that the map shows. It is opened for that, and closed again."""
    player.tap("M")
    names = [entry.text for entry in player.run.context.stack.top.entries]
    player.tap("M")
    return names


def click_entry(player, index):
    player.frame()
    player.presenter.pointer_pressed(player.size, player.presenter.buttons()[index].centre)
    player.wait(2)


def test_a_game_that_has_not_ticked_them_is_as_before(game, start):
    game.set(screens=...)
    player = start()
    assert "map" not in player.run.input.actions and not player.presenter.is_bound("KeyI")
    player.tap("Esc")
    assert [entry.text for entry in player.run.context.stack.top.entries] == ["Resume", "Save", "Load", "Quit"]


def test_keys_buttons_tabs_and_the_pause_menu_open_and_close_them(start):
    player = start()
    seen = []
    for key in ("I", "M", "M", "Esc"):
        player.tap(key)
        seen.append(kind(player))
    for text in ("Map", "Inventory"):
        player.click_text(text)
        seen.append(kind(player))
    for button in ("B", "B", "Back", "LB", "B"):
        player.push(button)
        seen.append(kind(player))
    assert seen == ["inventory", "map", None, "pause", "map", "inventory", "pause", None, "map", "inventory", None]


def test_a_key_that_the_game_uses_is_not_taken(game):
    game.set(actions={"magic": {"keys": ["M"]}})
    assert game.build().game.actions["map"].keys == ("N",)


def test_an_action_opens_a_screen_which_a_save_keeps(game, start):
    game.add("hall", thing("post", "crate", 3.5, 4.7, rules=[{"on": "use", "do": [{"screen": "map"}]}]))
    player = start()
    walk(player.run, "use post; save a; close map; use east; load a")
    assert kind(player) == "map"
    player.tap("I")
    player.tap("Esc")
    assert not player.run.context.covered


def test_the_inventory_describes_and_equips(geared, start):
    player = start()
    player.tap("I")
    assert [entry.text for entry in player.run.context.stack.top.entries] == ["Bow", "Rock", "Wand", "Rod"]
    player.tap("Right")
    assert {"Rock", "7", "Grey and 7 strong."} <= set(player.texts())
    steps = []
    for key in ("E", "Right", "Right", "E", "E", "C"):
        player.tap(key)
        steps.append(equipped(player))
    assert steps == [["bow", "wand"]] * 3 + [["rod", "wand"], ["wand", "rod"], ["rod", "wand"]]
    click_entry(player, 0)
    slot = next(shape for shape in player.shapes(TextShape) if shape.text == "V")
    player.presenter.pointer_pressed(player.size, slot.rect.centre)
    player.wait(2)
    assert equipped(player) == ["rod", "bow"]


def test_a_long_inventory_scrolls(game, start):
    game.set(items={f"item{n}": {"title": f"Item {n}", "count": 1} for n in range(60)})
    player = start()
    player.tap("I")
    player.push(*["Down"] * 20)
    assert "Item 55" in player.texts()
    assert 0 < player.presenter.buttons()[55].y < 540 and player.presenter.buttons()[0].width == 0


def test_equipping_and_buying_by_mouse_are_replayed_and_rewound(geared, game):
    add_shop(game, {"item": "hat", "price": 1}, KEY, coins=5, items=GEAR)
    recorder = replay.start_recorded_run(game.build(), Recording())
    player = Player(recorder.run)
    player.tap("I")
    click_entry(player, 4)
    before = recorder.position
    player.tap("E")
    player.tap("I")
    player.tap("E")
    player.frame()
    player.presenter.pointer_moved(player.presenter.buttons()[1].centre)
    player.tap("E")
    player.tap("Esc")
    assert (equipped(player), recorder.run.game.count("key")) == (["rod", "wand"], 1)
    for step, in_slot in ((recorder.position, "rod"), (before, "bow")):
        again = replay.rewind_run(recorder, step)
        list(replay.catch_up(again, step))
        assert (again.difference, again.run.context.state.equipped["one"]) == (None, in_slot)
        assert (again.run.state_hash() == recorder.run.state_hash()) == (in_slot == "rod")
        again.run.close()
    player.presenter.close()


def test_a_shop_greys_what_cannot_be_bought_and_says_why(game, start):
    items = {"nut": {"title": "Nut", "count": 2, "most": 2}, "hat": {"title": "Hat"}}
    goods = KEY, {"item": "hat", "price": 3}, {"item": "nut", "price": 1}
    add_shop(game, *goods, coins=7, items=items, buys=[{"item": "nut", "price": 4}])
    player = start()
    player.tap("E")
    assert colour_of(player, "Hat") == PLAIN_COLOURS.text and colour_of(player, "Nut") == PLAIN_COLOURS.disabled
    player.push("A")
    assert "Sold out" in player.texts() and colour_of(player, "Hat") == PLAIN_COLOURS.disabled
    player.push("Down", "A")
    assert "You cannot afford this" in player.texts() and player.run.game.count("hat") == 0
    player.push("Down")
    assert "You cannot carry more" in player.texts()
    player.push("Right", "A", "Left", "Down", "A", "B")
    assert (dict(+player.run.context.state.inventory), kind(player)) == (
        {"coin": 3, "key": 1, "hat": 1, "nut": 1},
        None,
    )


@pytest.mark.parametrize("size", [(844, 390), (390, 844)])
def test_on_a_phone_a_button_opens_the_map_and_a_second_tap_buys(game, start, size):
    add_shop(game, {"item": "hat"}, KEY, coins=5)
    player = start()
    touch = TouchControls(player.presenter, PlainBackend())
    touch.resize(size, 1)
    touch.show()
    player.size = touch.game_size

    def tap(point):
        player.frame()
        touch.finger_down(0, *point)
        touch.finger_up(0)
        player.wait(2)

    walk(player.run, "use keeper")
    counts = []
    for _ in range(2):
        player.frame()
        tap(player.presenter.buttons()[1].centre)
        counts.append(player.run.game.count("key"))
    assert counts == [0, 1]
    walk(player.run, "close shop")
    tap(next(each.rect.centre for each in touch.overlays()[0].shapes if getattr(each, "text", "") == "Map"))
    assert kind(player) == "map"
    ui = player.frame().ui
    assert all(0 <= s.rect.x <= s.rect.right <= ui.transform.size[0] + 1 for s in player.shapes(TextShape))


def test_rooms_appear_as_they_are_visited_with_their_locks_and_finds(game, start):
    game.door("hall", needs="key", consumes=True)
    game.add("hall", thing("box", "crate", 6.5, 1.5, chest={"item": "key"}))
    game.add("vault", thing("fire", "moth", 3.5, 1.5, checkpoint={}))
    player = start()
    player.tap("M")
    assert marks(player) == {"player", "lock"} and {"Items found: 0%", "Hall (0 of 1 found)"} <= set(player.texts())
    walk(player.run, "use box; use east")
    player.tap("M")
    assert marks(player) == {"player", "door", "checkpoint"} and "Items found: 50%" in player.texts()
    player.tap("Left")
    assert "Hall (1 of 1 found)" in player.texts()
    walk(player.run, "use gem; use west")
    player.tap("M")
    assert "Items found: 100%" in player.texts()


@pytest.mark.parametrize(
    ("shows", "expected"),
    [
        ("once visited", [1, 2, 2]),
        ("secret", [1, 1, 2]),
        ("from the start", [2, 2, 2]),
        ("never", [1, 1, 1]),
    ],
)
def test_an_item_reveals_a_room_unless_it_is_secret(game, start, shows, expected):
    game.set("vault", map={"shows": shows, "revealed_by": "chart"})
    game.add("hall", thing("chart", "moth", 6.5, 1.5, pickup={"item": "chart"}))
    player = start()
    player.tap("M")
    assert ("unexplored" in marks(player)) == (shows in ("once visited", "from the start"))
    counts = []
    for tour in ("close map", "use chart", "use east"):
        walk(player.run, tour)
        counts.append(len(rooms(player)))
    assert counts == expected


def test_a_save_from_before_the_map_shows_what_was_seen_and_hashes_the_same(game, start):
    game.set(screens=...)
    with game.start("use east; use gem; use west; save a") as old:
        host, expected = old.context.host, old.state_hash()
    game.set(screens={"map": True}, hud={"minimap": True})
    player = start(host=host)
    assert walk(player.run, "load a").state_hash() == expected
    player.tap("M")
    assert len(player.presenter.run.context.stack.top.entries) == 2 and "Items found: 100%" in player.texts()


def test_a_large_map_scrolls_zooms_and_drags(game, start):
    names = [f"r{n}" for n in range(40)]
    for index, name in enumerate(names):
        game.scene(name, editor={"world": [index * 176, 0]}, map={"shows": "from the start"})
    game.set(scenes=[f"scenes/{name}.json" for name in names])
    player = start()

    def in_sight():
        for _ in range(3):
            player.frame()
            player.wait(10)
        player.frame()
        return [index for index, rect in enumerate(player.presenter.buttons()) if rect.width]

    player.tap("M")
    first = in_sight()
    player.push(*["Right"] * 20)
    middle = in_sight()
    assert first[0] == 0 and 20 not in first and 20 in middle and "R20" in player.texts()
    assert player.presenter.pointer_dragged((-300, 0)) and in_sight()[0] > middle[0]
    player.presenter.wheel_turned(1)
    assert len(in_sight()) > 1.5 * len(middle)


def test_the_minimap_follows_the_player_and_the_hud_gives_way(game):
    readout = {"kind": "text", "text": "Quest", "corner": "top right"}
    game.set(hud={"minimap": True, "minimap_when": "not has('gem')", "readouts": [readout]})
    with Run(game.build()) as run:
        player = Player(run)

        def dot():
            return [shape.rect for shape in player.shapes(FillShape) if shape.colour == MARKS["player"][0]]

        (before,) = dot()
        assert player.point_of("Quest")[1] > 128 > before.y and "unexplored" in marks(player)
        walk(run, "goto east")
        assert dot()[0].x > before.x + 20
        walk(run, "use east")
        assert "unexplored" not in marks(player)
        walk(run, "use gem")
        assert dot() == [] and player.point_of("Quest")[1] < 50


def test_in_a_skin_the_bottom_of_the_hud_makes_way_for_a_dialogue(game, start):
    game.set(skin={}, hud={"readouts": [{"kind": "text", "text": each, "corner": each} for each in ("top", "bottom")]})
    game.add(
        "hall", thing("bo", "crate", 3.5, 4.7, dialogue={"pages": [{"text": "Tea?", "choices": [{"text": "Yes"}]}]})
    )
    player = start()
    assert {"top", "bottom"} <= set(player.texts())
    walk(player.run, "use bo")
    assert {"top", "bottom"} & set(player.texts()) == {"top"}


@pytest.mark.parametrize("key", ["I", "M", "Escape"])
def test_a_screen_ends_an_earlier_message_and_shows_one_that_is_said_in_it(start, key):
    player = start()
    player.run.game.say("Before")
    player.wait(2)
    assert "Before" in player.texts()
    player.tap(key)
    assert kind(player)
    assert "Before" not in player.texts()
    player.run.game.say("Meanwhile")
    player.wait(2)
    assert "Meanwhile" in player.texts()
