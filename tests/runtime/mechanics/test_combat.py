import pytest

from doorsmith import InputError
from support.games import thing


@pytest.fixture
def armed(game):
    game.archetype("hero", body={"size": [0.75, 0.75]}, health={"most": 3, "safe_for": 1}, attack={})
    game.archetype("thorn", "moth", body={"size": [1, 1]}, harm={})
    game.archetype("rat", "crate", health={"most": 2, "drops": [{"archetype": "moth", "count": 2}]})
    return game


def test_contact_hurts_once_knocks_back_and_leaves_the_player_safe_for_a_while(armed, play):
    armed.add("hall", thing("thorn", "thorn", 5.5, 3.5))
    run = play()
    run.hold("right", ticks=14)
    hit_at = run.game.player.position.x
    run.wait(ticks=12)
    assert run.game.player.position.x == pytest.approx(hit_at - 1.5, abs=0.2)
    run.game.player.position = (5.5, 3.5)
    run.wait(ticks=30)
    assert run.game.health(run.game.player) == 2
    run.wait(ticks=30)
    assert run.game.health(run.game.player) == 1


def test_a_fight_ends_in_a_death_its_drops_and_a_rule_that_counts_the_living(armed, play):
    armed.add("hall", thing("a", "rat", 6.5, 5.5), thing("b", "rat", 2.5, 1.5))
    armed.set("hall", rules=[{"on": "death", "where": "population('rat') == 0", "do": [{"give": "medal"}]}])
    run = play()
    run.tour("fight rat", "expect count('medal') == 1 and population('moth') == 4")
    assert [event["by"] for event in run.events("death")] == ["@player", "@player"]


def test_damage_passes_armour_and_then_a_scripts_stages(armed, play):
    armed.add("hall", thing("a", "rat", 6.5, 5.5, health={"most": 10, "armour": 2}))
    run = play()
    rat = run.game.scene.find("a")
    assert not run.game.hurt(rat, 2)

    def double(pending):
        pending.value.amount *= 2

    run.game.damage.add(double)
    assert run.game.hurt(rat, 5)
    run.game.damage.add(lambda pending: pending.cancel())
    assert not run.game.hurt(rat, 5)
    run.tour("use east", "use west", "expect health('a') == 4")


def test_shots_hurt_the_other_side_end_at_walls_and_fly_on_after_a_load(armed, play):
    gun = {"shoots": "moth", "shots": 3, "spread": 90, "speed": 4}
    rules = [{"on": "fire", "do": [{"attack": "@self"}]}]
    armed.add("hall", thing("gun", "rat", 7.5, 3.5, attack=gun, rules=rules), thing("friend", "rat", 7.5, 5.5))
    run = play()
    run.game.emit("fire")
    run.tour("wait 5", "expect population('moth') == 3", "save s", "load s", "wait 90")
    run.tour("expect population('moth') == 0 and health(player) == 2 and health('friend') == 2")


def test_the_player_comes_back_at_the_checkpoint_in_another_scene_and_it_saves(armed, play):
    armed.add("hall", thing("shrine", "crate", 6.5, 1.5, checkpoint={}))
    run = play()
    run.tour("use shrine", "use east")
    run.game.hurt(run.game.player, 9)
    run.hold("right", ticks=70)
    run.tour("expect scene() == 'hall' and health(player) == 3")
    assert [len(run.events(name)) for name in ("death", "respawn")] == [1, 1]
    assert run.game.slots() == ["auto"]


def test_lives_run_out_and_a_new_game_starts_clean(armed, play):
    armed.set(items={"life": {"count": 1}}, respawn={"costs": "life"})
    run = play()
    run.tour("use east", "use gem")
    for _ in range(2):
        run.game.hurt(run.game.player, 9)
        run.wait(2)
    assert [len(run.events(name)) for name in ("respawn", "game.over")] == [1, 1]
    with pytest.raises(InputError, match="the game is over"):
        run.tour("goto start")
    run.tour("choose New game", "expect scene() == 'hall' and not visited('vault') and count('life') == 1")
    run.tour("expect health(player) == 3 and not has('gem')", "use east", "use gem")
    assert len(run.events("game.start")) == 2
