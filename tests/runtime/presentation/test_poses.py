import json

import pytest

from doorsmith.presentation.scene.sprites import PlaceholderPicture
from doorsmith_resources import FOLDER
from support.games import heard, thing
from support.kits import add_kits
from support.presenting import Player
from support.shapes import draw

SPRITE = json.loads((FOLDER / "starter/archetypes/hero.json").read_bytes())["components"]["sprite"]


@pytest.fixture(autouse=True)
def hero(game):
    add_kits(game, glove=1, bomb_bag=1, bomb=3)
    game.write("assets/hero.png", (FOLDER / "starter/assets/hero.png").read_bytes())
    game.archetype("hero", body={"size": [0.75, 0.75]}, sprite=SPRITE, attack={"aims": True})


def pictures(player):
    """From the back to the front."""
    sprites = player.frame().scene.sprites
    return [sprites.pictures[index] for index in sprites.picture_indices]


def heroes(player):
    return [each for each in pictures(player) if getattr(each, "image", "") == "assets/hero.png"]


def clips_seen(player, ticks, *actions):
    """In order, while these actions are held."""
    seen = []
    for action in actions:
        player.run.input.press(action)
    for _ in range(ticks):
        player.wait(1)
        source = heroes(player)[0].source
        seen.append(
            next(name for name, clip in SPRITE["clips"].items() if [source.x / 16, source.y / 24] in clip["frames"])
        )
    for action in actions:
        player.run.input.release(action)
    return list(dict.fromkeys(seen))


def test_lifting_carrying_and_throwing_follow_each_other_with_no_gap(game):
    game.add("hall", thing("pot", "light_pot", 4.5, 3.5))
    player = Player(game.start("hold right 5"))
    assert clips_seen(player, 30, "use") == ["lift_east", "hold_east"]
    assert clips_seen(player, 10, "down") == ["carry_south"]
    assert clips_seen(player, 30, "use") == ["throw_south", "idle_south"]


def test_aimed_attacks_from_the_side_are_mirrored(game):
    game.set("hall", movement="platformer")
    player = Player(game.start("wait 60; hold left 2"))
    assert clips_seen(player, 8, "up", "attack") == ["attack_up"]
    assert heroes(player)[0].flip_x


def test_a_bomb_with_no_room_ahead_is_drawn_in_front_and_an_item_can_name_its_clip(game):
    game.add("hall", thing("crate", "crate", 3.5, 2.5))
    player = Player(game.start("hold up 10"))
    assert clips_seen(player, 6, "item") == ["item_north"]
    assert pictures(player)[-1].image == "assets/gear.png"
    items = game.read("game.json")["items"]
    items["bomb_bag"]["use"]["clip"] = "throw"
    game.set(items=items)
    assert clips_seen(Player(game.start("hold up 10")), 6, "item") == ["throw_north"]


def test_the_player_shrinks_into_a_pit_and_is_seen_once_at_a_time(game):
    draw(game, "P.oo..")
    player = Player(game.start())
    (whole,) = heroes(player)
    player.run.input.press("right")
    player.wait_until(lambda: heard(player.run, "fell"))
    player.run.input.release("right")
    heights = []
    for _ in range(26):
        (picture,) = heroes(player)
        heights.append(picture.height)
        player.wait(1)
    assert heights[:22] == sorted(heights[:22], reverse=True)
    assert (min(heights) < whole.height / 4, heights[-1]) == (True, whole.height)


def test_a_thing_with_no_art_shrinks_too(game):
    draw(game, "P.oo..", entities=[thing("box", "crate", 2.5, 0.5)])
    player = Player(game.start())
    widths = []
    for _ in range(3):
        player.wait(10)
        widths += [each.width for each in pictures(player) if isinstance(each, PlaceholderPicture)]
    assert player.run.context.world.find("box") is None
    assert len(widths) == 2
    assert widths[0] > widths[1]


def test_a_state_shows_its_clip_for_the_facing(game):
    sprite = SPRITE | {"clips": {"open_east": {"frames": [[3, 2]]}}}
    game.add("hall", thing("box", "crate", 3.5, 2.5, "west", chest={"item": "gem"}, sprite=sprite))
    chest = heroes(Player(game.start("use box")))[0]
    assert (chest.source[:2], chest.flip_x) == ((48, 48), True)
