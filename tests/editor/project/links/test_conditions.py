import pytest

from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.links.conditions import with_latch, without_latch


@pytest.mark.parametrize("condition", [None, "has('é')", "has('a') and var('b') > 2", "(has('a') or has('b'))"])
@pytest.mark.parametrize("latch", ["switch:hall/lever", "it's"])
def test_a_latch_is_added_once_and_comes_out_again(condition, latch):
    joined = with_latch(condition, latch)
    assert joined != condition
    assert with_latch(joined, latch) == joined
    assert without_latch(joined, latch) == condition


@pytest.mark.parametrize("condition", ["not latch('a')", "latch('a') or has('b')", "latch('a') and and"])
def test_a_latch_inside_a_longer_or_broken_condition_is_left_alone(condition):
    with pytest.raises(EditError):
        without_latch(condition, "a")
