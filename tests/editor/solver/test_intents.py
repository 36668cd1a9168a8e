import pytest

from doorsmith.banks.strip_notes import without_notes
from doorsmith_editor.solver.solving import solve
from support.games import thing
from support.side_view import level

WINGS = {"air_jump": {"when": "has('wings')", "height": 3}}
SUBJECTS = {
    "Vault": lambda game: game.set("vault", solver={"intents": [{"needs": "key"}]}),
    "The gem in Vault": lambda game: game.set("vault", solver={"intents": [{"entity": "gem", "needs": "key"}]}),
    "The statue in Vault": lambda game: game.set("vault", solver={"intents": [{"entity": "statue", "needs": "key"}]}),
    "The gem": lambda game: game.set(items={"gem": {"solver": [{"needs": "key"}]}}),
}


@pytest.fixture
def keep(game):
    game.set(goal="has('gem') and scene() == 'hall'")
    game.add("hall", thing("key", "moth", 2.5, 5.5, pickup={"item": "key"}))
    game.add("vault", thing("statue", "crate", 7.5, 2.5))
    return game


@pytest.mark.parametrize("title", SUBJECTS)
def test_an_intent_holds_behind_a_lock_and_is_broken_by_a_second_door(keep, title):
    SUBJECTS[title](keep)
    keep.door("hall", needs="key", consumes=True)
    verdict = solve(keep.build())
    assert ([each.message for each in verdict.intents], verdict.is_fine) == (
        [f"{title} needs the key, as intended."],
        True,
    )
    keep.add("hall", thing("hatch", "door", 5.5, 1.5, door={"to": "vault"}))
    verdict = solve(keep.build())
    (intent,) = verdict.broken_intents
    assert (intent.message, verdict.is_fine) == (f"{title} can be reached without the key.", False)
    with keep.start(intent.tour) as run:
        assert (run.context.scene_id, run.game.count("key")) == ("vault", 0)


def test_a_broken_intent_fails_the_command_though_nothing_else_reads_the_item(keep, cli):
    SUBJECTS["Vault"](keep)
    status, data, _ = cli("solve", keep.path, "--json")
    assert (status, data["winnable"], data["can_get_stuck"], data["intents"][0]["holds"]) == (1, True, False, False)
    assert "Broken intent: Vault can be reached without the key.\n    use east" in cli("solve", keep.path)[1]


def test_a_script_that_may_matter_leaves_an_intent_undecided(keep):
    SUBJECTS["Vault"](keep)
    keep.door("hall", needs="key")
    code = "from doorsmith import WorldSystem\nclass Gift(WorldSystem):\n"
    keep.write("scripts/gift.py", code + "    def on_world_ready(self): self.game.give('key')\n")
    keep.set(systems=["gift.Gift"])
    assert solve(keep.build()).intents[0].holds is None


@pytest.mark.parametrize(("rows", "holds"), [(3, True), (1, False)])
def test_a_ledge_needs_the_air_jump_only_if_it_is_high_enough(game, rows, holds):
    game.archetype("hero", body={"size": [0.75, 0.75]}, walker={"jump": 2.4}, abilities=WINGS)
    game.set(goal="has('gem')", scenes=["scenes/hall.json"])
    picture = "######### #.......# #.......# #......*# " + "#.....### " * rows + "#.@...### #########"
    wings = thing("wings", "moth", 1.5, rows + 4.5, pickup={"item": "wings"})
    level(game, picture, wings, solver={"intents": [{"entity": "gem", "ability": "air_jump"}]})
    verdict = solve(game.build())
    assert (verdict.winnable, verdict.intents[0].holds) == (True, holds)


def test_intents_are_checked_like_other_references_and_are_not_exported(keep):
    keep.set("vault", solver={"intents": [{"entity": "statu", "needs": "key"}]})
    SUBJECTS["The gem"](keep)
    assert [problem.code for problem in keep.problems()] == ["unknown-target"]
    assert without_notes(keep.build().game).items["gem"].solver == ()


def test_scenes_are_grouped_by_the_item_that_opens_them(keep):
    keep.set(scenes=["scenes/hall.json", "scenes/vault.json", "scenes/loft.json"], goal="scene() == 'loft'")
    keep.archetype("hero", body={"size": [0.75, 0.75]}, abilities={"dash": {"when": "has('gem')"}})
    keep.scene("loft")
    keep.door("hall", needs="key")
    keep.add("hall", thing("hatch", "door", 5.5, 1.5, door={"to": "loft", "needs": "gem"}))
    assert solve(keep.build()).stages == [
        ("", ("hall",), set()),
        ("key", ("vault",), set()),
        ("gem (dash)", ("loft",), {"dash"}),
    ]
