import gc
import random

import pytest

from doorsmith.banks.compiler import Compiler
from doorsmith.core.gc_pause import gc_paused
from doorsmith.model.project.project import read_project
from doorsmith.run import Run
from doorsmith_editor.project.storage.new_project import create_project
from doorsmith_editor.solver.solving import solve
from support.games import thing, walk
from support.solving import solved

CORRIDOR = ["#" * 11, *["#....#....#"] * 2, "#.........#", *["#....#....#"] * 3, "#" * 11]


def key(name, x, y, item="key", **fields):
    return thing(name, "moth", x, y, pickup={"item": item, **fields})


def test_a_drop_without_the_key_is_a_trap(game):
    game.set(goal="has('gem') and scene() == 'hall'")
    game.add("hall", key("key", 6.5, 3.5, on="touch"))
    game.door("vault", needs="key")
    (trap,) = solved(game).traps
    assert trap.message == "Going through the door to Vault in Hall without the key leaves no way to win."
    assert (trap.scene, trap.origin, trap.entity) == ("vault", "hall", "east")


def test_a_key_that_cannot_be_walked_round_is_no_trap(game):
    game.set(goal="has('gem') and scene() == 'hall'")
    game.set("hall", walls=CORRIDOR)
    game.add("hall", key("key", 5.5, 3.5, on="touch"))
    game.door("vault", needs="key")
    verdict = solved(game)
    assert (verdict.winnable, verdict.traps) == (True, [])


def test_a_key_spent_on_the_wrong_lock_is_a_trap(game):
    game.set(goal="has('gem')")
    game.door("hall", needs="key", consumes=True)
    game.add("hall", key("key", 2.5, 5.5), thing("box", "crate", 6.5, 5.5, chest={"needs": "key", "consumes": True}))
    assert [trap.message for trap in solved(game).traps] == [
        "Spending the key on the box in Hall leaves no way to win."
    ]


def test_a_crate_in_a_corridor_makes_the_game_unwinnable_and_what_is_behind_it_is_listed(game, cli):
    game.set(goal="has('gem')")
    game.set("hall", walls=CORRIDOR)
    game.add("hall", thing("crate", "crate", 5.5, 3.5))
    status, report, _ = cli("solve", game.path, "--json")
    assert (status, report["winnable"], report["tour"], report["traps"]) == (1, False, None, [])
    assert {(each["kind"], each["scene"], each["entity"]) for each in report["unreachable"]} == {
        ("door", "hall", "east"),
        ("scene", "vault", None),
        ("door", "vault", "west"),
        ("pickup", "vault", "gem"),
    }


def test_it_follows_rules_spawns_variables_harvests_timers_and_timelines(game):
    game.archetype("pass", "moth", pickup={"item": "pass"})
    game.add("hall", *(thing(f"c{n}", "crate", 2.5 + 2 * n, 5.5, harvest={"work": 2}) for n in range(3)))
    rules = [
        {"on": "harvest", "do": [{"set": "cut", "to": "var('cut') + 1"}]},
        {"on": "harvest", "where": "var('cut') == 3", "do": [{"timer": "bell", "seconds": 1}]},
        {"on": "timer", "do": [{"spawn": "pass", "at": "start"}]},
        {"on": "pickup", "where": "event.item == 'pass'", "do": [{"timeline": "leave"}]},
    ]
    game.set("hall", rules=rules, timelines={"leave": {"steps": [{"say": "Off we go"}, {"travel": "vault"}]}})
    game.door("hall", when="False")
    game.door("vault", when="False")
    game.set("vault", rules=[{"on": "pickup", "do": [{"win": True}]}])
    verdict = solved(game)
    assert (verdict.winnable, verdict.traps) == (True, [])
    assert verdict.can_get_stuck is False


def test_a_shop_is_shopped_in_and_the_wrong_buy_is_a_trap(game):
    def offer(item):
        return {"text": f"A {item}", "when": "count('coin') >= 2", "do": [{"take": "coin", "count": 2}, {"give": item}]}

    pages = [{"text": "Hello"}, {"text": "Well?", "choices": [offer("pie"), offer("key"), {"text": "Nothing"}]}]
    game.add(
        "hall",
        thing("shop", "crate", 6.5, 1.5, dialogue={"pages": pages}),
        *(key(f"c{n}", 2.5 + n, 5.5, "coin") for n in range(3)),
    )
    game.door("hall", needs="key")
    game.set(goal="has('gem')")
    verdict = solved(game)
    assert "choose A key" in verdict.tour
    assert ["choose A pie" in trap.tour for trap in verdict.traps] == [True]


def test_a_script_that_gives_items_leaves_it_undecided_and_is_not_run(game, cli, tmp_path):
    code = f"from doorsmith import WorldSystem\nopen({str(tmp_path / 'ran')!r}, 'w')\n"
    game.write(
        "scripts/gift.py", code + "class Gift(WorldSystem):\n    def on_world_ready(self): self.game.give('key')\n"
    )
    game.set(goal="has('gem')", systems=["scripts/gift.py:Gift"])
    game.door("hall", needs="key")
    _, report, _ = cli("solve", game.path, "--json")
    assert report["winnable"] is None
    assert "scripts/gift.py may change the game" in report["reason"]
    assert not (tmp_path / "ran").exists()


def with_a_passage(game, recorded):
    walls = ["#" * 11, *["#....#....#"] * 6, "#" * 11]
    passage = {"start": "start", "end": "far", "needs": "boots", "input": recorded}
    game.set("hall", walls=walls, places={"start": [3.5, 3.5], "far": [7.5, 3.5]}, solver={"passages": [passage]})
    game.set(goal="has('gem')")


def test_a_noted_passage_needs_its_ability_and_is_named_as_trusted(game):
    with_a_passage(game, recorded=None)
    assert solve(game.build()).winnable is False
    game.add("hall", key("boots", 2.5, 5.5, "boots"))
    verdict = solve(game.build())
    assert (verdict.winnable, verdict.tour) == (True, None)
    assert verdict.trusted == ["Hall: the way from 'start' to 'far' is trusted to be open as its note says."]


def test_a_noted_passage_whose_input_does_not_cross_it_proves_nothing(game):
    with_a_passage(game, recorded="hold right 1")
    game.add("hall", key("boots", 2.5, 5.5, "boots"))
    verdict = solve(game.build())
    assert (verdict.winnable, "goto far" in verdict.reason) == (None, True)


def test_a_noted_fight_needs_its_item(game):
    game.archetype("hero", body={"size": [0.75, 0.75]}, attack={})
    game.add("hall", thing("ogre", "crate", 6.5, 5.5, health={}))
    game.set("hall", solver={"fights": [{"enemy": "ogre", "needs": "gem"}]})
    game.set(goal="scene() == 'hall' and not alive('ogre')")
    verdict = solved(game)
    assert verdict.tour.index("use gem") < verdict.tour.index("fight ogre")
    assert "the ogre" in verdict.trusted[0]


def test_a_pit_too_deep_to_jump_out_of_is_a_trap(game):
    walls = ["#" * 14, *["#" + "." * 12 + "#"] * 3, *["######..######"] * 5, "#" * 14]
    exit_door = thing("east", "door", 12.5, 3.5, "west", door={"to": "vault", "at": "west"})
    game.scene("hall", [exit_door], size=[14, 10], walls=walls, movement="platformer")
    game.set(goal="has('gem')")
    verdict = solved(game)
    assert (verdict.winnable, [trap.scene for trap in verdict.traps]) == (True, ["hall"])
    assert verdict.traps[0].tour


def test_out_of_budget_is_undecided_and_fails(game, cli):
    game.set(goal="has('gem')")
    status, report, _ = cli("solve", game.path, "--seconds", "0", "--json")
    assert (status, report["winnable"], "budget" in report["reason"]) == (1, None, True)


@pytest.mark.slow
def test_the_sample_is_winnable_with_no_trap_and_its_tour_wins(tmp_path):
    create_project(tmp_path / "sample", "sample")
    build = Compiler(read_project(tmp_path / "sample")).whole_game()
    verdict = solve(build)
    assert (verdict.winnable, verdict.can_get_stuck, verdict.unreached) == (True, False, [])
    with walk(Run(build), verdict.tour) as run:
        assert run.context.state.won


def large_game(game, seed, goal="has('gem')"):
    """200 scenes in a tree, with 25 keys, 5 that are spent, 500 coins, and some one-way short cuts."""
    dice, things = random.Random(seed), [[] for _ in range(200)]

    def put(scene, archetype, **parts):
        number = len(things[scene])
        things[scene].append(thing(f"e{number}", archetype, 2.5 + number % 6 * 3, 2.5 + number // 6 * 3, **parts))

    locked = dict(zip(dice.sample(range(5, 200), 30), [*(f"key{n}" for n in range(25)), *["small"] * 5], strict=True))
    for scene in range(1, 200):
        parent, needs = dice.randrange(max(0, scene - 12), scene), locked.get(scene)
        put(parent, "door", door={"to": f"s{scene}", "needs": needs, "consumes": needs == "small"})
        put(scene, "door", door={"to": f"s{parent}"})
        if needs:
            put(dice.randrange(scene), "moth", pickup={"item": needs})
        if dice.random() < 0.1:
            put(scene, "door", door={"to": f"s{dice.randrange(scene)}"})
    for _ in range(500):
        put(dice.randrange(200), "moth", pickup={"item": "coin", "on": "touch"})
    put(199, "moth", pickup={"item": "gem"})
    for scene, entities in enumerate(things):
        game.scene(f"s{scene}", entities, size=[20, 14], walls=[], places={"start": [1, 1]})
    game.set(scenes=[f"scenes/s{scene}.json" for scene in range(200)], goal=goal)


def test_a_game_of_200_scenes_is_decided_within_the_budget(game):
    large_game(game, seed=1)
    assert solved(game).winnable


def test_a_search_leaves_none_of_its_parts_for_the_cycle_collector(game):
    """Collecting a large one would hold up the window."""
    game.set(goal="has('gem')")
    build = game.build()
    solve(build)
    with gc_paused():
        gc.collect()
        assert solve(build).winnable
        gc.set_debug(gc.DEBUG_SAVEALL)
        gc.collect()
        gc.set_debug(0)
    left, gc.garbage[:] = {type(each).__module__ for each in gc.garbage}, []
    assert not [module for module in left if module.startswith(("doorsmith_editor", "oxidd"))]


@pytest.mark.parametrize("kind", ["banks", "json", "tiled"])
def test_an_export_says_first_that_the_game_has_a_trap_or_cannot_be_won(game, cli, tmp_path, kind):
    def first_line():
        status, said, _ = cli("export", game.path, "-o", tmp_path / "out", "--format", kind)
        return status, said.partition(".")[0]

    game.set(goal="has('gem') and scene() == 'hall'")
    assert first_line()[1].startswith("Exported")
    game.add("hall", key("key", 2.5, 5.5))
    game.door("vault", needs="key")
    assert first_line() == (0, "warning: The player can get stuck")
    game.door("vault", needs=None, when="False")
    assert first_line() == (0, "warning: The game cannot be won")
