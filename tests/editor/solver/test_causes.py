"""Planted faults, each of which must be explained in words that lead to the mend."""

import pytest

from doorsmith_editor.solver.budget import OutOfBudget
from doorsmith_editor.solver.solving import solve
from support.games import room, thing
from support.side_view import level

WINGS = {"air_jump": {"when": "has('wings')", "height": 3}}
SPLIT = [room(11, 8)[0], *["#....#....#"] * 2, "#.........#", *["#....#....#"] * 3, room(11, 8)[0]]
HIGH = "######### #.......# #.......# #......*# #.....### #.....### #.....### #.@...### #########"


def pickup(item, x, y, name=None):
    return thing(name or item, "moth", x, y, pickup={"item": item})


def in_the_vault(game, *entities):
    game.set("vault", entities=[game.read("scenes/vault.json")["entities"][0], *entities])


def boss(game, x=6.5, y=5.5, **health):
    game.archetype("hero", body={"size": [0.75, 0.75]}, attack={"damage": 1})
    game.archetype("gem", "moth", pickup={"item": "gem"})
    in_the_vault(game, thing("warden", "crate", x, y, health={"most": 1, "drops": [{"archetype": "gem"}], **health}))


def lava(game):
    lethal = thing("lava", "moth", 20, 4, body={"size": [20, 8], "solid": False}, harm={"damage": 99})
    game.archetype("hero", body={"size": [0.75, 0.75]}, health={"most": 3})
    game.set("vault", size=[34, 8], walls=room(34, 8))
    in_the_vault(game, lethal, pickup("gem", 32.5, 5.5))


def key_behind_its_door(game):
    game.door("hall", needs="key")
    game.add("vault", pickup("key", 4.5, 5.5))


def lever_behind_its_bars(game):
    game.set("hall", walls=SPLIT)
    bars = thing("bars", "crate", 5.5, 3.5, follow={"latch": "open"})
    game.add("hall", bars, thing("lever", "moth", 8.5, 6.5, switch={"latch": "open"}))


def keys_behind_each_other(game):
    game.door("hall", needs="red")
    game.add("vault", pickup("blue", 4.5, 5.5))
    game.add("hall", thing("box", "crate", 6.5, 5.5, chest={"item": "red", "needs": "blue"}))


def two_locks_in_a_row(game):
    game.door("hall", needs="key", consumes=True)
    game.add("hall", pickup("key", 2.5, 5.5))
    in_the_vault(game, thing("box", "crate", 6.5, 5.5, chest={"item": "gem", "needs": "key", "consumes": True}))


def two_locks_side_by_side(game):
    game.set(goal="has('gem') and has('crown')")
    game.door("hall", needs="key", consumes=True)
    box = thing("box", "crate", 6.5, 5.5, chest={"item": "crown", "needs": "key", "consumes": True})
    game.add("hall", pickup("key", 2.5, 5.5), box)


def too_few_coins(game):
    game.door("hall", when="count('coin') >= 3")
    game.add("hall", pickup("coin", 2.5, 5.5, "a"), pickup("coin", 4.5, 5.5, "b"))


def rule_on_an_armoured_death(game):
    boss(game, armour=2, drops=[])
    game.set("vault", rules=[{"on": "death", "where": "event.entity == 'warden'", "do": [{"give": "gem"}]}])


def crate_in_the_gap(game):
    game.set("hall", walls=SPLIT)
    game.add("hall", thing("crate_1", "crate", 5.5, 3.5))


def no_way_back(game):
    game.set(goal="has('gem') and scene() == 'hall'")
    game.set("vault", entities=[pickup("gem", 6.5, 5.5)])
    game.door("hall", at="start")


def ledge(game, picture, *entities):
    game.archetype("hero", body={"size": [0.75, 0.75]}, walker={"jump": 2}, abilities=WINGS)
    game.set(scenes=["scenes/hall.json"])
    level(game, picture, *entities)


FAULTS = [
    (key_behind_its_door, "The key to the door to Vault is in Vault, behind that door.", "key"),
    (lever_behind_its_bars, "The lever that opens the bars in Hall is behind them.", "lever"),
    (keys_behind_each_other, "The red can be reached only with the blue, and the blue only with the red.", "box"),
    (lambda game: boss(game, x=40), "The warden stands outside its scene, Vault.", "warden"),
    (lambda game: in_the_vault(game, pickup("gem", 10.9, 7.9)), "The gem stands inside a wall in Vault.", "gem"),
    (lambda game: game.door("hall", needs="key"), "Nothing gives the key.", "east"),
    (lambda game: game.door("hall", to=None, at=None), "The only door to Vault leads nowhere", "east"),
    (lambda game: game.set("hall", entities=[]), "No door leads to Vault.", None),
    (lambda game: game.door("hall", when="1 > 2"), "never opens: its condition, 1 > 2, is never true.", "east"),
    (lambda game: boss(game, armour=1), "The armour of the warden in Vault stops the player's attack", "warden"),
    (rule_on_an_armoured_death, "it is 2, and the attack deals 1.", "warden"),
    (two_locks_in_a_row, "Two locks, one key: the door to Vault in Hall and the box in Vault each use up", "box"),
    (two_locks_side_by_side, "Two locks, one key: the door to Vault in Hall and the box in Hall each use up", "box"),
    (too_few_coins, "It takes 3 of the coin, and the player can never have more than 2.", "east"),
    (crate_in_the_gap, "The crate shuts the way to the door to Vault in Hall, and nothing removes it.", "crate_1"),
    (no_way_back, "The goal needs the gem, and the player can never get back to Hall", None),
    (
        lambda game: in_the_vault(game, pickup("gem", 6.5, 5.5) | {"active": False}),
        "Nothing switches the gem in Vault on.",
        "gem",
    ),
    (lava, "The gem in Vault lies beyond the lava, which the player cannot cross.", "lava"),
    (lambda game: ledge(game, HIGH), "Nothing gives the wings.", None),
    (
        lambda game: ledge(game, HIGH, pickup("wings", 6.5, 3.5)),
        "The wings in Hall can be reached only with the wings.",
        "wings",
    ),
    (
        lambda game: ledge(game, HIGH.replace("#.@", "#.....### " * 5 + "#.@"), pickup("wings", 1.5, 12.5)),
        "The gem in Hall is too high, too far or walled off, even with the air jump.",
        "gem",
    ),
]


@pytest.mark.parametrize(("plant", "words", "entity"), FAULTS, ids=[each[1][:40] for each in FAULTS])
def test_a_planted_fault_is_given_as_the_cause(game, plant, words, entity):
    game.set(goal="has('gem')")
    plant(game)
    verdict = solve(game.build())
    assert verdict.winnable is False
    assert words in verdict.reason
    assert entity in (None, verdict.causes[0].root.entity)


def test_the_chain_leads_from_the_goal_to_the_cause_by_the_designers_names(game, cli):
    game.set(goal="has('gem')", items={"gem": {"title": "Sun Stone"}, "key": {"title": "Iron Key"}})
    key_behind_its_door(game)
    status, data, _ = cli("solve", game.path, "--json")
    (cause,) = data["causes"]
    assert (status, cause["scene"], cause["entity"]) == (1, "vault", "key")
    chain = ["The goal needs the Sun Stone.", "The door to Vault in Hall needs the Iron Key."]
    assert [each["text"] for each in cause["chain"]] == chain
    assert f"Cause: {cause['text']}\n    {chain[0]}" in cli("solve", game.path)[1]


def test_a_shortcut_that_opens_from_its_far_side_is_not_blamed(game):
    game.set(goal="has('gem')")
    key_behind_its_door(game)
    game.add("hall", thing("hatch", "door", 5.5, 1.5, door={"to": "vault", "when": "latch('open')"}))
    game.add("vault", thing("lever", "moth", 3.5, 2.5, switch={"latch": "open"}))
    assert solve(game.build()).causes[0].root.entity == "key"


def test_a_boss_that_might_walk_in_from_outside_is_only_a_likely_cause(game):
    game.set(goal="has('gem')")
    boss(game, x=40)
    entities = game.read("scenes/vault.json")["entities"]
    entities[1]["components"]["brain"] = {"states": [{"name": "roam", "acts": "wander"}]}
    game.set("vault", entities=entities)
    verdict = solve(game.build())
    assert (verdict.winnable, verdict.causes[0].root.text) == (None, "The warden stands outside its scene, Vault.")


def test_things_that_are_alike_are_told_apart_and_a_speaker_goes_by_their_name(game):
    game.set(goal="has('gem')")
    pages = [{"text": "Here.", "do": [{"give": "key"}]}]
    game.add("vault", thing("moth_1", "moth", 4.5, 5.5, dialogue={"speaker": "Old Wren", "pages": pages}))
    game.add("hall", thing("north", "door", 5.5, 1.5, door={"to": "vault", "needs": "key"}))
    game.door("hall", needs="key")
    verdict = solve(game.build())
    assert verdict.causes[0].root.entity == "moth_1"
    assert "Old Wren" in " ".join(each.text for each in verdict.causes[0].chain)
    assert [each.message for each in verdict.first_unreached if each.kind == "door"] == [
        "The door to Vault at (9, 3) in Hall can never be opened.",
        "The door to Vault at (5, 1) in Hall can never be opened.",
    ]


def test_a_likely_cause_is_given_even_if_the_search_for_a_win_runs_out(game):
    def tell(doing):
        if doing == "Looking for a way to win":
            raise OutOfBudget("it was slow")

    game.set(goal="has('gem')")
    game.door("hall", needs="key")
    verdict = solve(game.build(), tell=tell)
    assert (verdict.winnable, verdict.causes[0].root.text) == (None, "Nothing gives the key.")


def test_a_thing_goes_by_the_name_that_was_typed_for_it(game):
    boss = thing("crate_x7qz", "crate", 40, 3, health={}, rules=[{"on": "death", "do": [{"give": "crown"}]}])
    game.archetype("hero", body={"size": [0.75, 0.75]}, attack={})
    game.add("vault", boss | {"editor": {"name": "Old Tom"}})
    game.set(goal="has('crown')")
    assert solve(game.build()).causes[0].root.text == "Old Tom stands outside its scene, Vault."
