"""The graph of a dialogue, and its preview."""

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QCheckBox, QTextEdit

from doorsmith_editor.project.edits.dialogue_edits import Exit, destination
from support.forms import card, choose, open_game, pick, press, select
from support.games import thing

PAGES = [
    {"text": "Well?", "choices": [{"text": "Buy", "when": "has('gem')"}, {"text": "Chat"}]},
    {"text": "Sold.", "end": True},
    {"text": "Fine weather."},
]


@pytest.fixture
def talk(editor, game):
    game.add("hall", thing("ann", "crate", 4.5, 4.5, dialogue={"speaker": "Ann", "pages": PAGES}))
    open_game(editor, game)
    select(editor, "hall", "ann")
    press(editor, editor.field("edit dialogue"))
    return editor


def dialogue(editor):
    return editor.scene("hall").entity("ann").components.dialogue


def spot(editor, place):
    """Of an exit's row, a page's words, End, or the empty space at the graph's left."""
    graph = editor.field("dialogue graph")
    if isinstance(place, Exit):
        point = graph.boxes.pages[place.page].rows[place].center()
    elif isinstance(place, int):
        point = graph.boxes.pages[place].text.center()
    else:
        point = graph.boxes.end.center() + QPointF(0, 0 if place == "end" else 60)
    return editor.at(graph, graph.to_widget(point).toPoint())


def wire(editor, way, to):
    editor.drag(spot(editor, way), spot(editor, to))


def test_a_choice_is_wired_to_a_page_with_no_label_in_one_step(talk):
    before = dialogue(talk)
    wire(talk, Exit(0, 1), 2)
    assert dialogue(talk).pages[0].choices[1].goto == dialogue(talk).pages[2].label == "fine_weather"
    wire(talk, Exit(0, 0), "end")
    assert [destination(dialogue(talk), Exit(0, choice)) for choice in (0, 1)] == ["end", 2]
    talk.keys("Ctrl+Z", "Ctrl+Z")
    assert dialogue(talk) == before

    press(talk, card(talk, "“Chat”").headline)
    choose(talk, "Choice.goto", "3. Fine weather.")
    assert destination(dialogue(talk), Exit(0, 1)) == 2
    talk.keys("Ctrl+Z")
    assert dialogue(talk) == before


def test_pages_and_choices_are_added_written_and_deleted(talk):
    wire(talk, Exit(0, 1), "nowhere")
    talk.type("Psst.")
    press(talk, talk.field("add a page"))
    talk.type("A secret.")
    press(talk, talk.field("add a choice to the page"))
    talk.type("Thanks")
    talk.click(spot(talk, 3))
    assert [page.text for page in dialogue(talk).pages[3:]] == ["Psst.", "A secret."]
    assert dialogue(talk).pages[4].choices[0].text == "Thanks"
    assert [destination(dialogue(talk), way) for way in (Exit(0, 1), Exit(2), Exit(3), Exit(4, 0))] == [
        3,
        "end",
        4,
        "end",
    ]
    talk.keys("Delete")
    assert dialogue(talk).pages[destination(dialogue(talk), Exit(0, 1))].text == "A secret."
    talk.keys("Ctrl+Z")
    assert len(dialogue(talk).pages) == 5


def test_the_preview_is_clicked_through_and_greys_a_choice(talk):
    picture = talk.field("dialogue picture")

    def answer(index):
        picture.repaint()
        talk.click(talk.at(picture, picture.entry_box(index).center().toPoint()))

    answer(0)
    assert picture.panel.text == talk.field("Page.text", QTextEdit).toPlainText() == "Sold."
    talk.click(talk.at(picture))
    assert picture.panel is None
    talk.click(talk.at(picture))
    pick(talk, "preview conditions", "has gem")
    assert [entry.text for entry in picture.panel.entries] == ["Chat"]
    press(talk, card(talk, "“Buy”").headline)
    box = talk.field("Choice.greyed", QCheckBox)
    press(talk, box)
    answer(0)
    assert [(entry.text, entry.enabled) for entry in picture.panel.entries] == [("Buy", False), ("Chat", True)]


@pytest.mark.slow
def test_a_long_page_is_previewed_from_its_first_boxful(talk):
    talk.double_click(spot(talk, 1))
    QApplication.focusWidget().setPlainText("So it goes on.\n" * 80)
    talk.type("The end.")
    talk.keys("Ctrl+Return")
    picture = talk.field("dialogue picture")
    picture.repaint()
    talk.click(talk.at(picture))
    assert (picture.reading.part, picture.panel.text) == (1, dialogue(talk).pages[1].text)


@pytest.mark.slow
def test_a_problem_opens_its_page_and_a_small_window_makes_room(talk):
    talk.workspace.session.logic_requested.emit(talk.scene("hall"), "ann", "dialogue", "2")
    assert talk.field("Page.text", QTextEdit).toPlainText() == "Fine weather."
    talk.window.resize(1280, 720)
    talk.wait(lambda: not talk.workspace.inspector.isVisible())
    talk.keys("Ctrl+W")
    talk.wait(lambda: talk.workspace.inspector.isVisible())
