"""An edit of a dialogue's graph moves no wire but those that it is about."""

import random

import pytest

from doorsmith.model.components.dialogue import Dialogue
from doorsmith_editor.project.edits import dialogue_edits as edits


def random_dialogue(dice):
    count = dice.randint(1, 5)
    labels = [f"l{at}" if dice.random() < 0.5 else None for at in range(count)]

    def way():
        return dice.choice([{}, {}, {"end": True}, {"goto": dice.choice(labels)}]) | dice.choice([{}, {"when": "1"}])

    def page(at):
        return {"text": f"p{at}", "label": labels[at], "choices": [way() for _ in range(dice.randrange(3))]} | way()

    return Dialogue.model_validate({"pages": list(map(page, range(count)))})


def wires(dialogue):
    """By the words of the pages, of which a new one has none."""
    names = {at: page.text for at, page in enumerate(dialogue.pages)} | {"end": "end"}
    ways = (way for at in range(len(dialogue.pages)) for way in edits.exits(dialogue, at))
    return {(names[way.page], way.choice): names[edits.destination(dialogue, way)] for way in ways}


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_keep_the_other_wires(seed):
    dice = random.Random(seed)
    for _ in range(60):
        dialogue = random_dialogue(dice)
        before = wires(dialogue)
        index, other = (dice.randrange(len(dialogue.pages)) for _ in range(2))
        way = dice.choice(edits.exits(dialogue, index))
        name = f"p{index}"

        assert wires(edits.wired(dialogue, way, other))[name, way.choice] == f"p{other}"
        moved = edits.with_first_page(dialogue, index)
        assert (moved.pages[0].text, wires(moved)) == (name, before)

        branched, new = edits.with_branch(dialogue, way)
        changed = {key: to for key, to in wires(branched).items() if before.get(key) != to}
        assert (changed.pop((name, way.choice)), changed.pop(("", None)), branched.pages[new].text) == ("", "end", "")
        assert all(page == name and way.choice is None for page, _ in changed)  # choices that the page decides for

        longer = wires(edits.with_page_after(dialogue, index))
        assert {key: to or longer["", None] for key, to in longer.items() if key[0]} == before

        left = wires(edits.without_page(dialogue, index))
        assert all(left[key] == to for key, to in before.items() if name not in (key[0], to))
