import pytest

from doorsmith.presentation.scene.locks import PADLOCK
from support.games import heard, thing, walk
from support.presenting import Player


def pictures(player):
    """From the back to the front."""
    sprites = player.frame().scene.sprites
    return [sprites.pictures[index] for index in sprites.picture_indices]


def padlocks(player):
    return sum(getattr(each, "placeholder", None) == PADLOCK for each in pictures(player))


def door_frames(player):
    return [each.source.x // 16 for each in pictures(player) if getattr(each, "image", "") == "assets/door.png"]


def give_door_art(game, **clips):
    game.image("assets/door.png", (64, 16))
    clips = {name: {"frames": [[column, 0]]} for name, column in clips.items()}
    sprite = {"image": "assets/door.png", "rect": [0, 0, 16, 16], "clips": clips}
    game.archetype("door", body={"size": [1, 1]}, door={}, sprite=sprite)


@pytest.mark.parametrize(("consumes", "with_the_key"), [(False, 0), (True, 1)])
def test_a_padlock_shows_until_the_door_would_open_for_nothing(game, consumes, with_the_key):
    game.door("hall", needs="gem", consumes=consumes)
    player = Player(game.start())
    assert padlocks(player) == 1
    player.run.mechanics.facts.add_item("gem", 1)
    assert padlocks(player) == with_the_key
    walk(player.run, "use east; use west")
    assert (player.run.context.scene_id, padlocks(player)) == ("hall", 0)


def test_a_padlock_follows_a_condition_and_lies_over_the_door(game):
    give_door_art(game)
    game.door("hall", when="latch('open')")
    player = Player(game.start())
    assert [getattr(each, "placeholder", None) for each in pictures(player)][:2] == [None, PADLOCK]
    player.run.mechanics.facts.set_latch("open", True)
    assert padlocks(player) == 0


@pytest.mark.parametrize(
    ("clips", "frame", "padlock_count"),
    [({"locked": 1}, 1, 0), ({"idle_east": 2, "locked_east": 3}, 3, 0), ({"idle_east": 2, "locked": 1}, 2, 1)],
)
def test_a_locked_clip_that_suits_the_facing_takes_the_place_of_the_padlock(game, clips, frame, padlock_count):
    give_door_art(game, **clips)
    game.door("hall", needs="gem")
    player = Player(game.start())
    assert (door_frames(player), padlocks(player)) == ([frame], padlock_count)
    player.run.mechanics.facts.add_item("gem", 1)
    assert door_frames(player) == [clips.get("idle_east", 0)]


def test_a_hidden_door_and_one_that_asks_for_none_get_no_padlock(game):
    game.door("hall", needs="gem", padlock=False)
    game.add("hall", thing("secret", "door", 5.5, 5.5, sprite={}, door={"to": "vault", "needs": "gem"}))
    assert padlocks(Player(game.start())) == 0


def test_a_chest_has_a_padlock_until_it_is_opened(game):
    game.add("hall", thing("box", None, 5.5, 5.5, body={}, chest={"item": "coin", "needs": "gem", "consumes": True}))
    player = Player(game.start())
    player.run.mechanics.facts.add_item("gem", 1)
    assert padlocks(player) == 1
    walk(player.run, "use box")
    assert heard(player.run, "opened")
    assert padlocks(player) == 0


def test_drawing_a_lock_changes_no_state_and_reports_no_faulty_condition(game):
    game.door("hall", when="1 / count('gem') > 0")
    player = Player(game.start())
    notices = []
    player.run.context.notices.on("notice", notices.append)
    before = player.run.state_hash()
    assert padlocks(player) == 1
    assert (player.run.state_hash(), notices) == (before, [])
