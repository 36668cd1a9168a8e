"""Dialogue that appears letter by letter, a boxful at a time, and beside a portrait."""

import pytest

from doorsmith.host import desktop_host
from doorsmith.presentation.shapes import ImageShape, TextShape
from doorsmith.recordings import replay
from doorsmith.recordings.recording import Recording
from doorsmith.save import MemoryStorage
from support.games import walk
from support.presenting import Player
from support.skins import add_skin
from support.translating import add_speaker

WORDS = "The lantern is gone, and the mist is at our doors tonight."


@pytest.fixture
def talker(game):
    add_speaker(game, WORDS, {"text": "Will you go?", "choices": [{"text": "Yes", "do": [{"give": "gem"}]}]})
    game.set(screens={"text_speed": "normal"})
    return game


def typed(player, text=WORDS):
    (shape,) = (each for each in player.shapes(TextShape) if each.text == text)
    return text if shape.drawn_as is None else " ".join(line.text for line in shape.drawn_as)


def test_a_press_completes_the_page_and_only_the_next_turns_it(talker, start):
    player = start()
    player.tap("E")
    player.wait(20)
    assert WORDS.startswith(typed(player))
    assert 12 <= len(typed(player)) <= 18
    player.tap("E")
    assert typed(player) == WORDS
    player.tap("E")
    assert "Yes" not in player.texts()
    player.tap("E")
    assert "Yes" in player.texts()
    assert player.run.context.state.inventory == {}


def test_the_speed_is_an_option_that_is_remembered(talker, start):
    storage = MemoryStorage()
    player = start(host=desktop_host(options_storage=storage))
    player.tap("Esc")
    for text in ("Options", "Text speed", "Text speed"):
        player.click_text(text)
    assert "Instant" in player.texts()
    player = start(host=desktop_host(options_storage=storage))
    player.tap("E")
    assert typed(player) == WORDS


def test_the_run_never_hears_the_presses_that_hurry_it(talker, start):
    hurried, patient = start(), start()
    for _ in range(5):
        hurried.tap("E")
    talker.set(screens={"text_speed": "instant"})
    instant = start()
    for player in (patient, instant):
        for _ in range(3):
            player.tap("E")
            player.wait(100 if player.run.context.covered else 0)
    assert hurried.run.context.state.inventory == {"gem": 1}
    assert hurried.run.state_hash() == patient.run.state_hash() == instant.run.state_hash()


def test_a_recording_of_hurried_pages_replays_with_no_typewriter(talker):
    recorder = replay.start_recorded_run(talker.build(), Recording())
    player = Player(recorder.run)
    for _ in range(5):
        player.tap("E")
    again = replay.rewind_run(recorder, recorder.position)
    list(replay.catch_up(again, recorder.position))
    assert (again.difference, again.run.context.state.inventory) == (None, {"gem": 1})
    assert again.run.state_hash() == recorder.run.state_hash()
    again.run.close()
    player.presenter.close()


def test_a_tour_is_not_held_up(talker, start):
    player = start()
    player.presenter.caption = "A tour"
    walk(player.run, "hold use 1; wait 1")
    player.wait(1)
    assert typed(player) == WORDS
    walk(player.run, "hold use 1; wait 1; hold use 1; wait 1")
    assert player.run.context.state.inventory == {"gem": 1}


def test_a_long_page_is_read_a_boxful_at_a_time(game, start):
    add_speaker(add_skin(game), {"text": WORDS * 6, "do": [{"give": "gem"}]})
    player = start((960, 576))
    player.tap("E")
    boxfuls = []
    while player.run.context.covered:
        boxfuls += [each.drawn_as for each in player.shapes(TextShape) if each.text == WORDS * 6]
        player.tap("E")
    assert len(boxfuls) == 2
    assert " ".join(line.text for lines in boxfuls for line in lines) == WORDS * 6
    assert player.run.context.state.inventory == {"gem": 1}


def test_a_page_shows_its_speakers_portrait_beside_the_words(game, start):
    game.image("assets/faces.png", (80, 40))
    bo, al = ({"image": "assets/faces.png", "rect": [x, 0, 40, 40]} for x in (0, 40))
    add_speaker(game, "One", {"text": "Two", "speaker": "Al", "portrait": al}, {"text": "Three", "speaker": "Cy"})
    *others, speaker = game.read("scenes/hall.json")["entities"]
    speaker["components"]["dialogue"]["portrait"] = bo
    game.set("hall", entities=[*others, speaker])
    player = start()
    for text, expected in (("One", [0]), ("Two", [40]), ("Three", [])):
        player.tap("E")
        (words,) = (each for each in player.shapes(TextShape) if each.text == text)
        assert [each.source.x for each in player.shapes(ImageShape) if each.rect.right < words.rect.x] == expected
