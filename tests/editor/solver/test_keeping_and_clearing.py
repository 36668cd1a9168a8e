"""The solver's model of what entities keep, of tags and of cleared rooms."""

import pytest

from support.games import thing
from support.solving import solved


@pytest.fixture
def armed(game):
    game.archetype("hero", body={"size": [0.75, 0.75]}, health={"most": 9}, attack={"kind": "blade"})
    game.archetype("imp", body={"size": [0.5, 0.5]}, health={"most": 1}, tags={"names": ["enemy"]})
    return game


@pytest.mark.parametrize(
    ("revisit", "keeps", "winnable"),
    [
        ("reset", {}, False),
        ("reset", None, True),
        ("keep", {"changes": "until leaving", "gone": "until leaving"}, True),
        ("keep", {"changes": "until respawn", "gone": "until respawn"}, False),
    ],
)
def test_a_pickup_is_given_twice_only_if_it_comes_back(armed, revisit, keeps, winnable):
    armed.add("hall", thing("ruby", "moth", 6.5, 1.5, pickup={"item": "ruby"}, keeps=keeps))
    armed.set("hall", revisit=revisit)
    armed.set(goal="count('ruby') >= 2")
    assert solved(armed).winnable is winnable


def test_a_death_in_another_scene_brings_back_what_lasts_until_then(armed):
    span = "until respawn"
    armed.add("hall", thing("ruby", "moth", 6.5, 1.5, pickup={"item": "ruby"}, keeps={"changes": span, "gone": span}))
    armed.add(
        "vault", thing("trap", "crate", 4.5, 1.5, rules=[{"on": "use", "do": [{"hurt": "@player", "amount": 9}]}])
    )
    armed.set(goal="count('ruby') >= 2")
    assert solved(armed).winnable is True


@pytest.mark.parametrize("goal", ["has('prize')", "tagged('enemy') == 0 and scene() == 'hall'"])
@pytest.mark.parametrize(("kinds", "winnable"), [(["blade"], True), (["fire"], False)])
def test_a_room_is_cleared_only_if_every_enemy_can_be_hurt(armed, goal, kinds, winnable):
    armed.add("hall", thing("a", "imp", 6.5, 1.5), thing("b", "imp", 2.5, 5.5, health={"hurt_only_by": kinds}))
    armed.set("hall", rules=[{"on": "room.cleared", "do": [{"give": "prize"}]}])
    armed.set(goal=goal)
    assert solved(armed).winnable is winnable


def test_a_gate_that_follows_clearing_is_passed_after_the_fight(armed):
    bars = thing("bars", "crate", 7.5, 4, body={"size": [1, 6]}, follow={"cleared": True})
    armed.add("hall", thing("a", "imp", 5.5, 1.5), bars)
    armed.set(goal="has('gem')")
    verdict = solved(armed)
    assert (verdict.winnable, verdict.can_get_stuck, "fight a" in verdict.tour) == (True, False, True)


def test_a_pickup_that_comes_back_needs_no_span_for_its_changes(game):
    coin = {"body": {"solid": False}, "pickup": {"item": "gem"}, "keeps": {"gone": "until leaving"}}
    game.add("hall", thing("coin", None, 5.5, 5.5, **coin))
    game.set(goal="count('gem') >= 3")
    verdict = solved(game)
    assert (verdict.winnable, verdict.can_get_stuck) == (True, False), verdict.reason


def test_a_zone_that_varies_may_put_its_things_within_reach_on_a_later_visit(game):
    game.archetype("gem", "moth", pickup={"item": "gem"})
    walls = ["#" * 11, *["#....##...#"] * 6, "#" * 11]
    zone = {"id": "z", "archetypes": [{"archetype": "gem"}], "count": 1, "visit": "every", "area": [[2, 5, 8, 2]]}
    game.set(goal="has('gem')")
    game.scene("vault", [thing("west", "door", 1.5, 3.5, "east", door={"to": "hall", "at": "east"})], walls=walls)
    for seed in range(20):
        game.set("vault", zones=[zone | {"seed": seed}])
        if solved(game).winnable is False:
            break
    assert solved(game).winnable is False
    game.set("vault", zones=[zone | {"seed": seed, "varies": True}])
    assert solved(game).winnable is not False
