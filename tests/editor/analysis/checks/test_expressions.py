import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doorsmith.model.logic.expression_types import TypeChecker, ValueType
from doorsmith.model.logic.expressions import Expression, ExpressionError
from support.games import Folder


def found(game, *codes):
    return [(each.severity, each.message) for each in game.problems() if each.code in codes]


def faults(game):
    return found(game, "bad-expression", "constant-expression")


@pytest.fixture
def shop(game):
    variables = {"name": {"value": "Wren"}, "score": {"value": 0}}
    game.set(items={"coin": {"count": 1}}, latches={"lit": {"on": True}}, variables=variables)
    return game


@pytest.mark.parametrize(
    ("condition", "advice"),
    [
        ("coins >= 3", "did you mean count('coin')?"),
        ("'coins' >= 3", "did you mean count('coin')?"),
        ("coin", "did you mean has('coin')?"),
        ("not lit", "did you mean latch('lit')?"),
        ("score + 1 > 2", "did you mean var('score')?"),
        ("arrows > 2", "write count('arrows') for the item, or var('arrows') for the variable"),
        ("has(coin)", "put text in quotes"),
        ("scene() == vault", "put text in quotes"),
        ("true", "did you mean 'True'?"),
        ("count('coin') > '3'", "write 3 without quotes"),
        ("var('name') > 3", "var('name') is text and 3 is a number"),
        ("'Hi ' + var('score')", "put it in braces"),
        ("has(['coin', 'gem'])", "is a list"),
        ("'coin' in count('coin')", "looks in a list"),
        ("time() % 0", "divides by zero"),
        ("event.count > 1", "None outside a rule"),
    ],
)
def test_a_condition_that_would_fail_in_play_is_an_error_with_advice(shop, condition, advice):
    shop.door("hall", when=condition)
    ((severity, message),) = faults(shop)
    assert severity == "error"
    assert advice in message


@pytest.mark.parametrize("condition", ["'coins' == 3", "'coin'", "has('coin') == 'yes'"])
def test_a_condition_that_plays_but_never_changes_is_a_warning(shop, condition):
    shop.door("hall", when=condition)
    assert [severity for severity, _ in faults(shop)] == ["warning"]


def test_an_events_fields_have_types_only_where_the_game_sends_them(shop):
    where = ["event.count > 1 and event.item < 'm'", "event.item > 1"]
    rules = [{"on": "pickup", "where": each} for each in where] + [{"on": "mine", "where": where[1]}]
    shop.set("vault", rules=rules)
    assert [each.where for each in shop.problems() if each.code == "bad-expression"] == ["rules[1].where"]


def test_a_variable_has_every_type_that_an_action_or_a_script_can_give_it(shop):
    shop.set(goal="var('name') > 3")
    shop.set("vault", rules=[{"on": "pickup", "do": [{"set": "name", "to": "event.item"}]}])
    assert len(faults(shop)) == 1
    shop.archetype("moth", rules=[{"on": "pickup", "do": [{"set": "name", "to": "event.count"}]}])
    assert faults(shop) == []
    shop.archetype("moth")
    shop.write("scripts/setter.py", "def reset(game):\n    game.variables['name'] = 0\n")
    assert faults(shop) == []


def test_a_field_has_the_types_of_its_defaults_and_values(game):
    game.archetype("moth", fields={"mood": {"type": "choice", "choices": ["calm"]}})
    game.set(goal="prop('mood') > 3 or prop('modo') > 3")
    assert [message.partition(" and")[0] for _, message in faults(game)] == [
        "prop('mood') is text",
        "prop('modo') is set nowhere",
    ]
    game.set("vault", props={"mood": 1, "modo": 2})
    assert faults(game) == []


def test_expressions_in_titles_speakers_prompts_and_the_loading_text_are_checked(game):
    bad = "{count(}"
    game.set(items={"gem": {"title": bad}}, transition={"text": bad})
    game.archetype("moth", prompt={"text": bad}, dialogue={"speaker": bad, "pages": [{"speaker": bad}]})
    game.set("hall", rules=[{"on": "use", "do": [{"say": "{{Hi}} {count('gem')", "speaker": bad}]}])
    assert len(faults(game)) == 6
    assert [message[:18] for _, message in found(game, "stray-brace")] == ["the { at column 8 "]


ATOMS = st.sampled_from(
    [
        *("1", "0", "'a'", "None", "True", "[1]", "player", "self", "scene()", "time()", "var('text')"),
        *("var('unset')", "prop('any')", "event.item", "event.count", "count('gem')", "has('gem')"),
    ]
)
STORED = {"text": ValueType.TEXT, "unset": ValueType.NUMBER, "any": ValueType.ANY, "a": ValueType.ANY}
OPERATORS = st.sampled_from(["+", "/", "<", ">=", "==", "in", "not in"])
CALLS = st.sampled_from(["has", "visited", "latch", "var", "alive", "population", "health", "distance", "prop"])
EXPRESSIONS = st.recursive(
    ATOMS | st.builds("({} or {})".format, ATOMS, ATOMS),
    lambda inner: st.builds("({} {} {})".format, inner, OPERATORS, inner) | st.builds("{}(({}))".format, CALLS, inner),
    max_leaves=3,
)


def test_no_expression_that_has_a_value_in_play_is_an_error(tmp_path):
    game = Folder(tmp_path / "game")
    game.set(variables={"text": {"value": "a"}})
    with game.start("wait 1") as run:

        @settings(max_examples=400)
        @given(EXPRESSIONS)
        def agrees(text):
            try:
                run.context.evaluate(text, {"item": "gem", "count": 2}, "east")
            except ExpressionError:
                return
            check = TypeChecker(Expression(text), "pickup", lambda _, name: STORED[name])
            assert [fault.message for fault in check.faults if fault.is_error] == []

        agrees()
