"""Games on which a model that guesses says something false. Undecided is allowed; a wrong answer is not."""

import pytest

from support.games import thing
from support.pictured_levels import FLAT, GEM, carrying_the_gem, corridor, level, on_use
from support.solving import solved


@pytest.mark.parametrize(("armour", "winnable"), [(0, True), (1, False)])
def test_a_boss_is_beaten_only_by_damage_above_its_armour(game, armour, winnable):
    assert solved(corridor(game, "@..b.", b=carrying_the_gem(armour=armour))).winnable is winnable


@pytest.mark.parametrize(("arrows", "winnable"), [(2, None), (3, True)])
def test_a_fight_is_not_won_with_too_few_arrows(game, arrows, winnable):
    corridor(game, "@..b.", b=carrying_the_gem(safe_for=0), hero={"attack": {"needs": "arrow", "consumes": True}})
    game.set(items={"arrow": {"count": arrows}})
    verdict = solved(game)
    assert (verdict.winnable, verdict.can_get_stuck is False) == (winnable, False)


@pytest.mark.parametrize(
    ("row", "kinds", "step_in_doubt"),
    [
        ("@..s..g", {"s": FLAT | {"harm": {}}}, "which hurts"),
    ],
)
def test_a_way_that_only_looks_open_is_not_called_a_win(game, cli, row, kinds, step_in_doubt):
    status, report, _ = cli("solve", corridor(game, row, **kinds).path, "--json")
    assert (status, report["winnable"], report["can_get_stuck"], report["tour"]) == (1, None, None, None)
    assert step_in_doubt in report["reason"]


def test_a_time_limit_that_ends_the_game_keeps_the_proof_open(game):
    rules = [
        {"on": "game.start", "do": [{"timer": "doom", "seconds": 5}]},
        {"on": "timer", "do": [{"screen": "game over"}]},
    ]
    verdict = solved(corridor(game, "@..g", scene={"rules": rules}))
    assert (verdict.winnable, verdict.can_get_stuck) == (True, None)


def test_a_gate_stays_open_only_while_the_player_is_on_its_plate(game):
    assert solved(corridor(game, "@.p|..g")).winnable is True
    assert solved(corridor(game, "@.p..|..g")).winnable is False


def test_a_gate_that_an_area_holds_open_can_be_passed(game):
    rules = [
        {"on": "area.entered", "do": [{"latch": "open"}]},
        {"on": "area.left", "do": [{"latch": "open", "to": "off"}]},
    ]
    verdict = solved(corridor(game, "@...a|...g", a={"body": {"size": [4, 1], "trigger": True}, "rules": rules}))
    assert (verdict.winnable, verdict.can_get_stuck) == (True, False)


def test_a_block_puzzle_that_can_be_spoiled_is_not_called_safe(game):
    verdict = solved(level(game, ["#########", "#.......#", "#.....###", "#@.oP.|g#", "#.....###", "#########"]))
    assert (verdict.winnable, verdict.can_get_stuck is False) == (True, False)


def test_many_drops_are_all_counted(game):
    assert solved(corridor(game, "@.b..", b=carrying_the_gem(count=6), goal="count('gem') >= 6")).winnable is True
    assert solved(corridor(game, "@.b..", b=carrying_the_gem(count=6), goal="count('gem') >= 7")).winnable is False


def test_restart_returns_to_the_entrance_and_not_to_the_spawn(game):
    game.set("vault", walls=["#" * 11, *["#....#....#"] * 6, "#" * 11], places={"start": [7.5, 3.5]})
    game.add("vault", thing("bell", None, 3.5, 1.5, **on_use({"restart": True})))
    game.set(goal="has('gem')")
    assert solved(game).winnable is False


def test_a_death_that_leads_out_of_a_dead_end_makes_it_no_trap(game):
    game.archetype("hero", body={"size": [0.75, 0.75]}, health={})
    game.add("hall", thing("fire", "moth", 3.5, 3.5, checkpoint={}))
    game.add("vault", thing("lava", "moth", 8.5, 1.5, harm={"damage": 9}))
    game.door("vault", when="False")
    game.set(goal="has('gem') and scene() == 'hall'")
    assert "\ndie\n" in solved(game).tour
    game.set(respawn={"at": "entrance"})
    assert solved(game).winnable is False


def test_a_block_in_front_of_a_door_may_set_the_player_down_on_another_side(game):
    walls = ["#" * 11, "#....#....#", "#.....#...#", "#.........#", *["#....#....#"] * 3, "#" * 11]
    door = thing("west", "door", 5.5, 3.5, "north", door={"to": "hall", "at": "east"})
    block = thing("block", "crate", 5.5, 2.5, pushable={})
    game.scene("vault", [door, block, thing("gem", None, 8.5, 5.5, **GEM)], walls=walls)
    game.set(goal="has('gem')")
    assert solved(game).winnable is True


def test_a_gap_that_is_off_the_grid_is_open_if_the_player_fits(game):
    def through(width):
        level(game, ["#######", "#.....#", "#@...g#", "#.....#", "#######"])
        game.add("hall", thing("upper", None, 3.5, 1.45, body={"size": [1, 0.9]}))
        game.add("hall", thing("lower", None, 3.5, 2.95 + width / 2, body={"size": [1, 2.1 - width]}))
        return solved(game).winnable

    assert (through(0.76) is False, through(0.74)) == (False, False)


@pytest.mark.parametrize(
    "parts",
    [
        {
            "brain": {
                "states": [{"name": "a", "changes": [{"to": "b", "after": 1}]}, {"name": "b", "do": [{"give": "gem"}]}]
            }
        },
        {"rules": [{"on": "use", "where": "time() < 2", "do": [{"give": "gem"}]}]},
        {"rules": [{"on": "use", "where": "distance(player) > 1", "do": [{"give": "gem"}]}]},
        {"health": {"most": 9}, "rules": [{"on": "hurt", "where": "health(self) == 4", "do": [{"give": "gem"}]}]},
        {"pushable": {}, "rules": [{"on": "pushed", "do": [{"give": "gem"}]}]},
        {"harvest": {"needs": "axe"}, "rules": [{"on": "door.locked", "do": [{"give": "gem"}]}]},
        {
            "rules": [
                {"on": "use", "do": [{"give": "coin"}]},
                {"on": "use", "where": "count('coin') % 20 == 0", "do": [{"give": "gem"}]},
            ]
        },
        {
            "rules": [
                {"on": "use", "do": [{"set": "n", "to": "var('n') + 1"}]},
                {"on": "use", "where": "var('n') / 2 > 9", "do": [{"give": "gem"}]},
            ]
        },
        {"harm": {"damage": 9}, "rules": [{"on": "respawn", "do": [{"give": "gem"}]}]},
    ],
)
def test_what_it_cannot_time_or_count_is_not_ruled_out(game, parts):
    assert solved(corridor(game, "@.x..", x={"body": {}} | parts)).winnable is not False


def test_a_goal_that_is_met_only_within_a_cutscene_wins(game):
    steps = [{"give": "gem"}, {"wait": 0.2}, {"take": "gem"}]
    corridor(game, "@.x", x=on_use({"timeline": "loan"}), scene={"timelines": {"loan": {"steps": steps}}})
    assert solved(game).winnable is True


def test_the_player_can_act_while_a_timeline_that_does_not_hold_them_waits(game):
    steps = [{"latch": "open"}, {"wait": 3}, {"latch": "open", "to": "off"}]
    scene = {"timelines": {"gate": {"holds_player": False, "steps": steps}}}
    assert solved(corridor(game, "x@.|..g", x=on_use({"timeline": "gate"}), scene=scene)).winnable is True


def test_a_zone_that_fills_at_every_visit_gives_again(game):
    game.archetype("coin", "moth", pickup={"item": "coin"})
    zone = {"id": "purse", "archetypes": [{"archetype": "coin"}], "count": 1, "area": [[5, 1, 2, 2]]}
    game.set(goal="count('coin') >= 3")
    for more, winnable in (({"visit": "every"}, True), ({}, False), ({"visit": "every", "when": "has('key')"}, False)):
        game.set("vault", zones=[zone | more])
        assert solved(game).winnable is winnable


def test_a_long_idle_dialogue_and_rules_that_nothing_reads_cost_nothing(game):
    pages = [{"text": "Well?", "choices": [{"text": word} for word in ("yes", "no", "maybe")]}] * 12
    coin = FLAT | {"pickup": {"item": "coin"}}
    rules = [
        {"on": "pickup", "where": f"count('coin') >= {n}", "once": True, "do": [{"latch": f"l{n}"}]} for n in range(14)
    ]
    verdict = solved(
        corridor(game, "g@ccccccccv", c=coin, v={"body": {}, "dialogue": {"pages": pages}}, scene={"rules": rules})
    )
    assert (verdict.winnable, verdict.can_get_stuck) == (True, False)


def side_view(game, rows, **settings):
    return solved(level(game, rows, movement="platformer", **settings))


@pytest.mark.parametrize(("height", "winnable"), [(3, True), (11, False)])
def test_a_cliff_is_judged_in_a_large_scene_too(game, height, winnable):
    air = "#" + "." * 298 + "#"
    cliff = "#....###" + air[8:]
    rows = [air] * (58 - height) + ["#.....g." + air[8:]] + [cliff] * (height - 1) + ["#@" + cliff[2:], "#" * 300]
    assert side_view(game, rows).winnable is winnable


def test_a_jump_under_a_low_ceiling_is_not_called_a_win(game):
    assert side_view(game, ["############", "#.@......g.#", *["####..######"] * 5, "############"]).winnable is not True


def test_a_jump_that_only_just_works_is_not_ruled_out_and_a_kept_tour_proves_it(game, cli):
    air = "#.............#"
    rows = ["#" * 15, *[air] * 6, "#.@.........g.#", *["#####.....#####"] * 7, "#" * 15]
    assert side_view(game, rows, hero={"walker": {"speed": 5.2}}).winnable is not False
    game.write("tours/idle.tour", "wait 1")
    game.write("tours/leap.tour", "wait 20\nhold right 38\nhold right+jump 70\nuse g")
    _, report, _ = cli("solve", game.path, "--json")
    assert report["winnable"] is True


def test_a_pit_whose_way_out_is_too_far_is_a_trap(game):
    rows = ["#" * 16, "#.g.@..........#", *["######.........#"] * 3, *["######....#....#"] * 3, "#" * 16]
    verdict = side_view(game, rows)
    assert (verdict.winnable, verdict.can_get_stuck) == (True, True)


AIR_JUMP = """
    from doorsmith import Behaviour

    class AirJump(Behaviour):
        def fixed_update(self, dt):
            if "jump" in self.game.input.pressed:
                self.entity.velocity = (self.entity.velocity.x, -17)
"""


def test_a_script_that_moves_the_player_is_named_and_is_run_only_on_request(game, cli):
    game.write("scripts/jump.py", AIR_JUMP)
    rows = ["#" * 10, *["#........#"] * 4, "#.....g..#", *["#...######"] * 4, "#.@.######", "#" * 10]
    level(game, rows, movement="platformer", hero={"scripts": [{"class": "scripts/jump.py:AirJump"}]})
    game.write("tours/up.tour", "wait 5\nhold right+jump 22\nwait 1\nhold right+jump 30\nhold right 20\nuse g")
    status, report, _ = cli("solve", game.path, "--json")
    assert (status, report["winnable"], report["unreachable"]) == (1, None, [])
    assert "scripts/jump.py" in report["reason"]
    assert cli("solve", game.path, "--json", "--run-scripts")[1]["winnable"] is True


@pytest.mark.parametrize(
    ("line", "matters"),
    [
        ("self.pats = self.game.count('gem'); self.game.say('Hello')", False),
        ("self.game.variables['unread'] = 1", False),
        ("self.game.variables['mood'] = 1", True),
        ("self.game.latches.add('anything')", True),
        ("getattr(self.game, 'gi' + 've')('gem')", True),
        ("self.game.player.position = (1, 1)", True),
        ("from helper import gift; gift(self)", True),
    ],
)
def test_only_a_script_that_is_for_show_leaves_the_proof_standing(game, line, matters):
    game.write("scripts/helper.py", "def gift(script):\n    script.game.give('gem')\n")
    game.write(
        "scripts/pet.py",
        f"from doorsmith import Behaviour\nclass Pet(Behaviour):\n    def on_use(self):\n        {line}\n",
    )
    pet = {"body": {}, "scripts": [{"class": "scripts/pet.py:Pet"}]}
    verdict = solved(corridor(game, "x.@.g", x=pet, goal="has('gem') and var('mood') == 0"))
    assert (verdict.winnable, verdict.won_without_scripts) == (True, matters)
    assert verdict.can_get_stuck is (None if matters else False)


def with_a_cutscene(game, row, *steps, rules=(), **kinds):
    scene = {"timelines": {"story": {"steps": list(steps)}}, "rules": list(rules)}
    corridor(game, row, x=on_use({"timeline": "story"}), scene=scene, **kinds)
    game.set("hall", places=game.read("scenes/hall.json")["places"] | {"end": [len(row) + 0.5, 1.5]})
    return game


def test_what_a_cutscene_walks_the_player_over_is_not_ruled_out(game):
    coin, walk = FLAT | {"pickup": {"item": "gem", "on": "touch"}}, {"move": "@player", "to": "end"}
    steps = [{"latch": "open"}, walk, {"latch": "open", "to": "off"}]
    assert solved(with_a_cutscene(game, "x@.|..c..|.", *steps, c=coin)).winnable is not False
    curse = {
        "body": {"trigger": True},
        "rules": [{"on": "area.entered", "where": "latch('open')", "do": [{"destroy": "g"}]}],
    }
    game = with_a_cutscene(game, "x@g|..a..|.", *steps, {"travel": "hall"}, a=curse)
    assert solved(game).can_get_stuck is not False


@pytest.mark.parametrize(
    ("last_step", "rules"),
    [
        ({"timeline": "story"}, []),
        ({"say": "Again"}, [{"on": "timeline.ended", "do": [{"timeline": "story"}]}]),
        ({"timer": "again", "seconds": 0.01}, [{"on": "timer", "do": [{"timeline": "story"}]}]),
    ],
)
def test_a_cutscene_that_never_ends_is_not_called_safe(game, last_step, rules):
    verdict = solved(with_a_cutscene(game, "x@..g", {"wait": 1}, last_step, rules=rules))
    assert (verdict.winnable, verdict.can_get_stuck) == (True, None)


def test_a_cutscene_that_a_timer_starts_once_is_waited_for(game):
    rules = [{"on": "game.start", "do": [{"timer": "soon"}]}, {"on": "timer", "do": [{"timeline": "story"}]}]
    assert solved(with_a_cutscene(game, "x@..g", {"wait": 1}, rules=rules)).can_get_stuck is False


def test_a_timer_that_runs_out_within_a_cutscene_is_not_ruled_out(game):
    rules = [{"on": "timer", "where": "latch('open')", "do": [{"give": "gem"}]}]
    steps = [{"latch": "open"}, {"timer": "bell", "seconds": 0.5}, {"wait": 1}, {"latch": "open", "to": "off"}]
    assert solved(with_a_cutscene(game, "x@.", *steps, rules=rules)).winnable is not False


def test_an_enemy_that_heals_is_not_taken_to_be_beaten(game):
    troll = {"body": {}, "health": {"recoil": 0}, "rules": [{"on": "hurt", "do": [{"heal": "@self"}]}]}
    corridor(game, "g@x#..e.", e=troll, x=on_use({"travel": "hall", "at": "cell"}))
    game.add("hall", thing("exit", None, 8.5, 1.5, **on_use({"travel": "hall"})))
    game.set("hall", places={"start": [2.5, 1.5], "cell": [5.5, 1.5]})
    verdict = solved(game)
    assert (verdict.winnable, verdict.can_get_stuck, "can heal" in verdict.reason) == (True, None, True)
