"""Braces show their value wherever the game draws the designer's words."""

import pytest

from support.games import thing, walk

WORDS, SHOWN = "{{x}}{1 + 1}", "{x}2"


@pytest.fixture
def drawn(start):
    """Plays a tour, does something more, and gives the texts of the next frame."""

    def play(tour, act=lambda run: None):
        player = start()
        act(walk(player.run, tour))
        return player.texts()

    return play


def test_an_items_title_in_the_inventory_at_a_chest_and_at_a_lock(game, drawn):
    game.set(items={"key": {"title": WORDS}})
    game.add("hall", thing("box", "crate", 4.5, 3.5, chest={"item": "key"}))
    assert {SHOWN, f"Found: {SHOWN}"} <= set(drawn("use box"))
    game.door("hall", needs="key")
    assert f"Locked. It needs: {SHOWN}" in drawn("use east")


def test_a_prompt_and_a_dialogues_speaker(game, drawn):
    dialogue = {"speaker": "{self}", "pages": [{"text": "Hello"}]}
    game.add("hall", thing("owl", "crate", 3.5, 4.5, prompt={"text": WORDS}, dialogue=dialogue))
    assert f"[E] {SHOWN}" in drawn("wait 1")
    assert "owl" in drawn("hold use 2")


def test_the_speaker_of_a_rules_line_and_of_a_timelines(game, drawn):
    line = {"say": "Hello", "speaker": WORDS}
    game.set(timelines={"intro": {"steps": [line]}}, rules=[{"on": "game.start", "do": [line, {"timeline": "intro"}]}])
    assert {SHOWN, f"{SHOWN}: Hello"} <= set(drawn("wait 3"))


def test_the_loading_overlay(game, drawn):
    def travel(run):
        run.game.request_scene("vault")
        while not run.director.transition.overlay:
            run.frame(1 / 60)

    game.set(transition={"text": WORDS})
    assert SHOWN in drawn("wait 1", travel)
