import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.reach.bar import ReachBar
from support.games import thing
from support.side_view import hero, level

ROOM = """
    ..............
    ..............
    ..............
    ...........###
    ...........###
    ...........###
    ...........###
    .@.........###
    ####..########
    ####..########
    ####..########
    ####..########
    ##############
"""
FLOOR, HOLE, FAR_SIDE, TOWER = (2, 7), (4, 11), (8, 7), (12, 2)


@pytest.fixture
def bar(editor, game):
    game.set(scenes=["scenes/hall.json"])
    hero(game, abilities={"air_jump": {"when": "has('wings')"}})
    level(game, ROOM)
    return shown_on(editor, game, "hall")


def shown_on(editor, game, scene):
    editor.app.show_document(Document.open(game.path))
    editor.workspace.session.open_scene(editor.scene(scene))
    editor.workspace.tabs.canvas.setFocus()
    editor.keys("Shift+J")
    return editor.window.findChild(ReachBar)


def tints(editor, bar, *cells):
    """The strongest of red and green in each cell, as the window shows it, or None for neither."""
    editor.wait(lambda: bar.isVisible() and not bar.overlay.busy)
    picture = editor.window.grab().toImage()
    colours = (QColor(picture.pixel(editor.cell(*cell))) for cell in cells)
    return ["green" if c.green() > c.red() + 20 else "red" if c.red() > c.green() + 20 else None for c in colours]


def test_it_shades_what_is_reached_and_what_cannot_be_left_with_the_chosen_abilities(editor, bar):
    assert tints(editor, bar, FLOOR, HOLE, FAR_SIDE, TOWER) == ["green", "red", "green", None]
    editor.click(editor.at(bar.boxes["air_jump"]))
    assert not bar.by_then.isChecked()
    assert tints(editor, bar, FLOOR, HOLE, FAR_SIDE, TOWER) == ["green"] * 4
    editor.keys("Shift+J")
    assert not bar.isVisible()


def test_it_follows_a_stroke_and_its_undoing(editor, bar):
    editor.keys("W")
    editor.click(editor.cell(5, 11))
    editor.click(editor.cell(10, 5))
    assert tints(editor, bar, HOLE, TOWER) == ["green", "green"]
    editor.keys("Ctrl+Z", "Ctrl+Z")
    assert tints(editor, bar, HOLE, TOWER, (2, 10)) == ["red", None, None]  # the last is a wall, and no trap


def test_under_a_brush_the_jump_is_wiped_when_the_pointer_leaves_its_ledge(editor, bar):
    def on_screen():
        return editor.window.screen().grabWindow(editor.window.winId()).toImage().copy(area)

    def point_at(*cell):
        QTest.mouseMove(editor.window.windowHandle(), editor.cell(*cell))
        QApplication.processEvents()
        QTest.qWait(30)

    editor.keys("W")
    editor.wait(lambda: editor.workspace.session.verdict, 60)  # which can have the overlay worked out again
    tints(editor, bar)
    area = QRect(editor.cell(0, 3), editor.cell(7, 8))
    point_at(9, 4)
    clean = on_screen()
    point_at(9, 7)
    editor.wait(lambda: on_screen() != clean)
    point_at(9, 4)
    editor.wait(lambda: on_screen() == clean)


def test_pointing_at_a_ledge_draws_a_jump_whose_slack_is_what_real_play_allows(editor, game):
    game.set(scenes=["scenes/hall.json"])
    hero(game, walker={"speed": 5.5})
    level(game, " ".join([*["." * 13] * 5, ".@...........", *["####.....####"] * 5, "#" * 13]))
    bar = shown_on(editor, game, "hall")
    tints(editor, bar)
    sky = QRect(editor.cell(3, 1), editor.cell(8, 3))
    before = editor.window.grab(sky).toImage()
    QTest.mouseMove(editor.window.windowHandle(), editor.cell(10, 5))
    editor.wait(lambda: editor.window.grab(sky).toImage() != before)
    ledges = bar.overlay.reach.ledges
    way = ledges.way_to(ledges.ledge_at((10.5, 5.5)), lambda: None)
    tours = (f"wait 10; hold right {ticks}; hold right+jump 60" for ticks in range(25, 42))
    made = sum(game.start(tour).game.player.position.y < 6 for tour in tours)
    assert 1 < made < 10
    assert abs(way.slack - made) <= 1


def test_by_then_is_what_the_solver_finds_on_the_way(editor, game):
    game.set(goal="has('gem')")
    hero(game, abilities={"air_jump": {"when": "has('wings')"}})
    wings = thing("wings", "moth", 2.5, 7.5, pickup={"item": "wings"})
    level(game, ROOM.replace("####..", "######"), wings, thing("up", "moth", 12.5, 2.5, door={"to": "vault"}))
    level(
        game, ROOM.replace("####..", "######"), thing("gem", "moth", 12.5, 2.5, pickup={"item": "gem"}), scene="vault"
    )
    bar = shown_on(editor, game, "vault")
    editor.wait(bar.boxes["air_jump"].isChecked, seconds=60)
    assert tints(editor, bar, (13, 2)) == ["green"]
    editor.workspace.session.open_scene(editor.scene("hall"))
    assert tints(editor, bar, (13, 2)) == [None]


def test_from_above_it_shades_the_floor_that_can_be_walked_to(editor, game):
    game.set("hall", walls=["#" * 11, *["#.....#...#"] * 6, "#" * 11], entities=[])
    game.set("vault", entities=[])
    assert tints(editor, shown_on(editor, game, "hall"), (1, 5), (8, 5)) == ["green", None]
