"""A condition's lists and its typed form say the same."""

import random
from types import SimpleNamespace

import pytest

from doorsmith_editor.analysis.lint.logic import try_parse
from doorsmith_editor.ui.forms.conditions import tree
from doorsmith_editor.ui.forms.conditions.subjects import SUBJECTS
from doorsmith_editor.ui.forms.conditions.tree import Check, Group, Typed

NAMES = ["key", "it's", 'a "b"', "ключ 🗝", "a\\b", "#1", "x and y", "two\nlines"]
UNLISTED = [
    "count('key')+1  >  2",
    "1 < count( 'key' ) < 3",
    "var('key') == 0.123456",
    "count('key') > 1.5",
    "scene() in ['ключ 🗝', 'key']",
    "not var('key') * 2",
    "has(scene())",
]
AWKWARD = ["has('key') or latch('key')  # a note", "(var('key')\n + 1)", "var('key') - 1 or count('key') * 2"]


def random_check(dice):
    subject = dice.choice(list(SUBJECTS))
    name = dice.choice(NAMES) if SUBJECTS[subject].names else ""
    if subject not in tree.COMPARED:
        return Check(subject, name, dice.random() < 0.5)
    value = dice.randrange(4) if subject == "count" else dice.choice([-2, 0, 1.5, True, False, "", *NAMES[:3]])
    return Check(
        subject, name, sign=dice.choice(["==", "!="] if isinstance(value, str) else [*tree.SIGNS.values()]), value=value
    )


def random_group(dice, typed, least, depth=3):
    def part():
        kind = dice.random()
        if depth and kind < 0.3:
            return random_group(dice, typed, least, depth - 1)
        return Typed(dice.choice(typed)) if kind < 0.55 else random_check(dice)

    return Group(tuple(part() for _ in range(dice.randint(least, 3))), dice.random() < 0.5, dice.random() < 0.3)


def random_state(dice):
    def table(values):
        return {name: dice.choice(values) for name in NAMES}.get

    fields = {key.removeprefix("event."): dice.choice(NAMES) for key in SUBJECTS if key.startswith("event.")}
    here, is_cleared = dice.choice(NAMES), dice.random() < 0.5
    return {name: table([True, False]) for name in ("has", "equipped", "latch", "visited", "alive", "held")} | {
        "count": table(range(4)),
        "var": table([-2, 0, 1, 1.5]),
        "scene": lambda: here,
        "cleared": lambda: is_cleared,
        "event": SimpleNamespace(**fields | {"first": dice.random() < 0.5, "on": dice.random() < 0.5}),
    }


def truth(part, state):
    """What the rows say, each evaluated alone. None for a group with nothing in it."""
    if not isinstance(part, Group):
        return bool(eval(part.text if isinstance(part, Typed) else tree.write(Group((part,))), state))
    values = [value for each in part.parts if (value := truth(each, state)) is not None]
    return (all if part.needs_all else any)(values) != part.negated if values else None


@pytest.mark.parametrize("seed", range(4))
def test_lists_read_back_from_their_typed_form_as_they_were(seed):
    dice = random.Random(seed)
    for _ in range(40):
        group = random_group(dice, UNLISTED, least=2, depth=2)
        assert tree.read(tree.write(group)) == group


@pytest.mark.parametrize("seed", range(4))
def test_the_typed_form_is_true_just_when_the_rows_are(seed):
    dice = random.Random(seed)
    for _ in range(40):
        group = random_group(dice, UNLISTED + AWKWARD, least=0)
        if (text := tree.write(group)) is None:
            assert truth(group, random_state(dice)) is None
            continue
        assert try_parse(text), text
        again = tree.write(tree.read(text))
        for state in (random_state(dice) for _ in range(3)):
            assert bool(eval(text, state)) == bool(eval(again, state)) == truth(group, state), text


@pytest.mark.parametrize("text", [*UNLISTED, AWKWARD[0], "has('key'", "nonsense(", "has('')"])
def test_what_the_lists_cannot_show_is_kept_letter_for_letter(text):
    assert tree.read(text) == Group((Typed(text),))
    assert tree.write(tree.read(text)) == text
    assert text in tree.with_required_name(text, "event.item", "key")
