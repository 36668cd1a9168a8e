import pytest

from support.games import thing


def found(game):
    return [(problem.code, problem.file, problem.where) for problem in game.problems()]


@pytest.mark.parametrize(
    ("components", "code", "where"),
    [
        ({"dialogue": {"pages": [{"goto": "shp"}, {"label": "shop"}]}}, "unknown-page", "dialogue.pages[0].goto"),
        ({"dialogue": {"pages": [{"text": "{count(}"}]}}, "bad-expression", "dialogue.pages[0].text"),
        (
            {"dialogue": {"pages": [{"choices": [{"when": "has('jem')"}]}]}},
            "item-never-given",
            "dialogue.pages[0].choices[0].when",
        ),
        (
            {"brain": {"states": [{"name": "a", "changes": [{"to": "b"}]}]}},
            "unknown-state",
            "brain.states[0].changes[0].to",
        ),
        ({"brain": {"states": [{"name": "a"}, {"name": "a"}]}}, "duplicate-name", "brain.states[1].name"),
        (
            {"brain": {"states": [{"name": "a", "route": ["start", "gem"]}]}},
            "unknown-target",
            "brain.states[0].route[1]",
        ),
        ({"follow": {"latch": "switch:vault/lever"}}, "latch-never-set", "follow.latch"),
        ({"follow": {}}, "follow-unwired", "follow"),
        ({"health": {"drops": [{"archetype": "moht"}]}}, "unknown-archetype", "health.drops[0].archetype"),
        ({"chest": {"sound": "assets/creak.wav"}}, "unknown-asset", "chest.sound"),
        ({"rules": [{"on": "use", "do": [{"timeline": "intro"}]}]}, "unknown-timeline", "rules[0].do[0].timeline"),
        ({"rules": [{"on": "use", "where": "event.first"}]}, "unknown-field", "rules[0]"),
        ({"rules": [{"on": "timer", "where": "event.timer == 'fuse'"}]}, "timer-never-started", "rules[0].where"),
        ({"rules": [{"on": "use", "do": [{"travel": "attic"}]}]}, "unknown-scene", "rules[0].do[0], travel"),
    ],
)
def test_each_fault_is_named_with_its_place(game, components, code, where):
    game.add("hall", thing("it", "crate", 6.5, 5.5, **components))
    assert found(game) == [(code, "scenes/hall.json", f"entity 'it', {where}")]


def test_chests_crops_switches_drops_dialogue_timelines_and_declarations_all_provide(game):
    game.archetype("fang", "moth", pickup={"item": "fang"})
    game.archetype("wolf", "crate", health={"drops": [{"archetype": "fang"}]})
    talk = {"pages": [{"choices": [{"do": [{"latch": "asked"}, {"timeline": "dawn"}, {"spawn": "wolf"}]}]}]}
    parts = {"chest": {"item": "map"}, "harvest": {"item": "nut"}, "switch": {}, "dialogue": talk}
    game.add("vault", thing("it", "crate", 7.5, 1.5, **parts))
    needs = "has('map') and has('nut') and has('fang') and has('life') and latch('asked') and latch('switch:vault/it')"
    game.set(
        goal=f"{needs} and var('day') and alive('it')",
        items={"life": {"count": 1}},
        timelines={"dawn": {"steps": [{"set": "day"}, {"emit": "crow"}, {"destroy": "wolf"}]}},
        rules=[{"on": "crow"}],
    )
    assert found(game) == []


def test_a_fault_in_an_archetype_is_reported_once_in_its_own_file(game):
    game.archetype("owl", "moth", dialogue={"pages": [{"when": "nonsense"}]})
    game.add("hall", thing("a", "owl", 6.5, 5.5), thing("b", "owl", 7.5, 5.5))
    assert found(game) == [("bad-expression", "archetypes/owl.json", "dialogue.pages[0].when")]


def test_a_loop_with_no_condition_is_named(game):
    game.set(rules=[{"on": "ping", "do": [{"emit": "pong"}]}])
    game.set("hall", rules=[{"on": "pong", "do": [{"emit": "ping"}]}])
    (problem,) = game.problems()
    assert problem.message == "rule 1 of the game sets off rule 1 of Hall sets off rule 1 of the game, without end"
    game.set("hall", rules=[{"on": "pong", "once": True, "do": [{"emit": "ping"}]}])
    assert found(game) == []


@pytest.mark.parametrize(("items", "hint"), [({}, "; did you mean 'key'?"), ({"big_key": {}}, "")])
def test_a_declared_item_that_is_never_given_is_not_taken_for_a_misspelling(game, items, hint):
    game.set(items=items)
    game.door("hall", needs="big_key")
    game.add("hall", thing("box", "crate", 6.5, 5.5, chest={"item": "key"}))
    assert [each.message for each in game.problems()] == [f"the item 'big_key' is never given{hint}"]
