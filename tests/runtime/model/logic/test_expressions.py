import pytest

from doorsmith.model.logic.expressions import Expression, ExpressionError

FUNCTIONS = {"scene": lambda: "hall", "count": {"gem": 3}.get, "has": lambda item: item == "gem"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3 - -1", 8),
        ("7 // 2 == 3 and 7 % 2 == 1 and 7 / 2 == 3.5", True),
        ("1 < count('gem') <= 3", True),
        ("3 < count('gem') < 9", False),
        ("not has('key') and (has('gem') or 1 / 0)", True),
        ("scene() in ['hall', 'vault']", True),
        ("event.first and event.absent == None", True),
    ],
)
def test_values(text, value):
    assert Expression(text).evaluate(FUNCTIONS, {"first": True}) == value


@pytest.mark.parametrize(
    "text",
    [
        *("__import__('os')", "event.__class__", "scene().upper()", "(x := 1)", "[x for x in 'a']", "lambda: 1"),
        *(
            "2 ** 99999",
            "has()",
            "has(1)",
            "has(item='a')",
            "gem",
            "true",
            "",
            "1 +",
            "1e999",
            "-" * 500 + "1",
            "1" * 3000,
        ),
    ],
    ids=lambda text: text[:20],
)
def test_all_else_is_refused_before_it_runs(text):
    with pytest.raises(ExpressionError):
        Expression(text)


@pytest.mark.parametrize("text", ["1 / 0", "'a' * 999999999", "scene() < 1"])
def test_a_value_of_the_wrong_kind_is_an_expression_error(text):
    with pytest.raises(ExpressionError, match="has no value"):
        Expression(text).evaluate(FUNCTIONS)
