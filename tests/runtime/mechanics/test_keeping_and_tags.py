"""What entities keep between visits, tags, and cleared rooms."""

import pytest

from doorsmith import Attack, Health, Tags
from support.games import heard, thing, walk

EVER, DIES, LEAVES = "for ever", "until respawn", "until leaving"
DIE = "hold die 1; wait 70"


@pytest.fixture
def game(game):
    game.archetype("hero", body={"size": [0.75, 0.75]}, health={"most": 9}, attack={"knockback": 0})
    game.archetype("imp", body={"size": [0.5, 0.5]}, health={"most": 1}, attack={})
    game.archetype("gem", body={"size": [0.5, 0.5], "solid": False}, pickup={"item": "ruby"}, keeps={})
    die = {"on": "action.pressed", "where": "event.action == 'die'", "do": [{"hurt": "@player", "amount": 99}]}
    game.set(actions={"die": {"keys": ["Q"]}}, rules=[die])
    return game


@pytest.mark.parametrize("revisit", ["keep", "reset"])
@pytest.mark.parametrize("span", [EVER, DIES, LEAVES])
@pytest.mark.parametrize("away", ["use east; use west", DIE, f"use east; save a; load a; {DIE}; use west"])
def test_wounds_and_deaths_last_as_the_entity_says(game, revisit, span, away):
    boss = thing("boss", "crate", 6.5, 1.5, health={"most": 5}, keeps={"changes": span})
    game.add("hall", boss, thing("minion", "imp", 2.5, 5.5, keeps={"gone": span}), thing("plain", "imp", 5.5, 5.5))
    game.set("hall", revisit=revisit)
    run = game.start("fight minion; fight plain")
    run.game.hurt(run.game.scene.find("boss"), 2)
    walk(run, away)
    lasts = span == EVER or (span == DIES and "die" not in away)
    assert run.context.evaluate("health('boss')") == (3 if lasts else 5)
    assert run.context.evaluate("alive('minion')") != lasts
    assert run.context.evaluate("alive('plain')") == (revisit == "reset")


def test_a_beaten_boss_stays_dead_and_its_drop_is_given_once(game):
    boss = thing("boss", "imp", 6.5, 1.5, health={"drops": [{"archetype": "gem"}]}, keeps={"changes": DIES})
    game.add("hall", boss)
    game.set("hall", revisit="reset")
    game.start(
        f"fight boss; {DIE}; expect not alive('boss'); use gem; use east; use west;"
        "expect population('gem') == 0 and count('ruby') == 1"
    )


def test_a_spawned_thing_can_last_until_a_respawn_and_an_unused_archetype_changes_no_hash(game):
    before = game.start("use east; use west").state_hash()
    game.archetype("ghost", "moth", keeps={"changes": DIES})
    assert game.start("use east; use west").state_hash() == before
    run = game.start()
    run.game.spawn("ghost", (2.5, 1.5))
    walk(run, f"use east; use west; expect population('ghost') == 1; {DIE}; expect population('ghost') == 0")


def test_a_restart_gives_no_upgrade_twice_and_a_new_game_does(game):
    game.add("hall", thing("upgrade", "gem", 6.5, 1.5), thing("imp", "imp", 5.5, 5.5))
    run = game.start("use upgrade; fight imp")
    run.game.request_scene("hall")
    walk(run, "expect alive('imp') and not alive('upgrade')")
    run.director.begin_game()
    walk(run, "expect alive('upgrade')")


def test_tags_pick_out_entities_for_rules_expressions_and_scripts(game):
    undead = {"names": ["undead"]}
    game.add("hall", thing("a", "imp", 6.5, 1.5, tags=undead), thing("b", "crate", 2.5, 5.5, tags=undead))
    game.add("hall", thing("c", "imp", 5.5, 5.5))
    game.set(
        "hall",
        rules=[{"on": "death", "where": "has_tag('undead')", "do": [{"destroy": "tag:undead"}, {"give": "bone"}]}],
    )
    assert game.problems() == []
    run = game.start("expect tagged('undead') == 2; fight c; expect not has('bone')")
    query = run.game.scene.query(tag="undead")
    assert [each.id for each in query] == ["a", "b"]
    run.game.player.add(Tags(names=("undead",)))
    walk(run, "wait 1")
    assert len(query) == 3
    run.game.player.set(Tags())
    walk(run, "fight a; expect has('bone') and tagged('undead') == 0")
    assert len(query) == 0


def test_a_misspelt_tag_is_reported(game):
    game.add("hall", thing("a", "imp", 6.5, 1.5, tags={"names": ["undead"]}))
    game.set("hall", rules=[{"on": "death", "where": "has_tag('undaed')", "do": [{"destroy": "tag:unded"}]}])
    assert [(each.code, "'undead'" in each.message) for each in game.problems()] == [("tag-never-given", True)] * 2


def test_a_weakness_to_what_nothing_deals_is_reported(game):
    game.add("hall", thing("a", "imp", 6.5, 1.5, health={"weak_to": ["fier", "fire"]}, attack={"kind": "fire"}))
    assert [each.message for each in game.problems()] == ["the damage 'fier' is never dealt; did you mean 'fire'?"]


def test_a_room_is_cleared_once_when_its_last_wave_is_dead(game):
    splits = {"drops": [{"archetype": "imp"}]}
    pot = thing("pot", "crate", 1.5, 1.5, health={})
    bars = thing("bars", "crate", 8.5, 1.5, follow={"cleared": True})
    game.add("hall", thing("big", "imp", 6.5, 1.5, health=splits), pot, bars)
    wave = {"on": "death", "where": "event.entity != 'big'", "once": True, "do": [{"spawn": "imp", "at": "pot"}] * 2}
    game.set("hall", rules=[wave, {"on": "room.cleared", "do": [{"give": "prize"}]}])
    assert game.problems() == []
    run = game.start("fight big; expect not cleared()")
    world = run.game.world

    def kill_all():
        for imp in world.instances("imp"):
            run.game.hurt(imp)
        walk(run, "wait 1")

    kill_all()
    assert world.columns.solid[world.find("bars").slot]
    assert heard(run, "room.cleared") == []
    kill_all()
    walk(run, "expect cleared() and count('prize') == 1")
    assert not world.columns.solid[world.find("bars").slot]


def test_scripts_change_health_and_attack_and_a_save_keeps_that(game):
    game.add("hall", thing("ogre", "imp", 6.5, 1.5, health={"most": 6, "weak_to": ["fire"]}))
    run = game.start()
    player = run.game.player
    player.set(player[Attack].changed(damage=3, kind="fire"))
    player.set(player[Health].changed(most=20))
    walk(run, "save a; load a; fight ogre; expect health(player) == 20")
    assert [event["amount"] for event in heard(run, "hurt")] == [6]
