import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from doorsmith.backends.qt.game_widget import GameWidget
from doorsmith.backends.qt.images import pixels_of
from doorsmith.run import Run
from support.games import thing
from support.virtual_gamepad import VirtualGamepad


@pytest.fixture
def window(qtbot, game):
    opened = []

    def open_window(**settings):
        game.set(transition={"fade_out_ms": 0, "fade_in_ms": 0})
        opened.append(widget := GameWidget(Run(game.build(), **settings)))
        qtbot.addWidget(widget)
        widget.resize(800, 540)
        widget.start()
        widget.show()
        return widget

    yield open_window
    for widget in opened:
        widget.stop()


def count(widget, colour):
    return int((pixels_of(widget.grab().toImage()) == np.uint32(0xFF000000 | colour)).sum())


def top_text(widget):
    return getattr(widget.run.context.stack.top, "heading", None)


def test_a_bar_follows_its_expression_and_its_condition(game, window):
    bar = {"kind": "bar", "value": "count('air')", "most": "4", "color": "#12ab34", "when": "not latch('dry')"}
    game.set(items={"air": {"count": 4}}, hud={"readouts": [bar]})
    widget = window()
    full = count(widget, 0x12AB34)
    widget.run.game.take("air", 2)
    assert count(widget, 0x12AB34) == pytest.approx(full / 2, rel=0.03)
    widget.run.game.latches.add("dry")
    assert count(widget, 0x12AB34) == 0 < full


def test_the_input_map_replaces_the_keys(game, window, qtbot):
    game.set(keys={"right": ["L"], "menu": ["Tab"]})
    widget = window()
    qtbot.keyPress(widget, Qt.Key.Key_D)
    qtbot.waitUntil(lambda: widget.run.game.tick > 5)
    assert widget.run.game.player.position.x == 3.5
    qtbot.keyPress(widget, Qt.Key.Key_L)
    qtbot.waitUntil(lambda: widget.run.game.player.position.x > 3.5)
    qtbot.keyClick(widget, Qt.Key.Key_Tab)
    qtbot.waitUntil(lambda: top_text(widget) == "Paused")


def test_space_jumps_in_a_platformer_and_does_not_also_use(game, window, qtbot):
    game.set("hall", movement="platformer", places={"start": [3.5, 6.625]})
    game.add("hall", thing("box", "crate", 4.5, 6.5, chest={"item": "gem"}))
    widget = window()
    qtbot.waitUntil(lambda: widget.run.game.tick > 3)
    qtbot.keyPress(widget, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: widget.run.game.player.position.y < 6)
    assert widget.run.game.count("gem") == 0


def test_the_title_and_a_dialogue_are_worked_with_the_mouse(game, window, qtbot):
    page = {"text": "<b>Tea?</b>", "choices": [{"text": "No"}, {"text": "Yes", "do": [{"give": "tea"}]}]}
    game.add("hall", thing("host", "crate", 4.5, 3.5, dialogue={"speaker": "Host", "pages": [page]}))
    widget = window(title=True)

    def click_entry(heading, index):
        qtbot.waitUntil(lambda: top_text(widget) == heading and not widget.run.holding)
        widget.grab()
        qtbot.mouseClick(
            widget, Qt.MouseButton.LeftButton, pos=QPointF(*widget.presenter.buttons()[index].centre).toPoint()
        )

    click_entry("Keep", 0)
    qtbot.waitUntil(lambda: widget.run.game.tick > 0)
    qtbot.keyClick(widget, Qt.Key.Key_E)
    click_entry("Host", 1)
    qtbot.waitUntil(lambda: widget.run.game.count("tea") == 1)


def test_a_resolution_is_enlarged_by_a_whole_number_between_black_bars(game, window):
    game.set(display={"resolution": [160, 96]})
    game.set("hall", background="#336699")
    pixels = pixels_of(window().grab().toImage())
    rows, columns = np.nonzero(pixels != np.uint32(0xFF000000))
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (0, 799, 30, 509)


@pytest.mark.parametrize(
    ("spelling", "key"),
    [
        ("escape", Qt.Key.Key_Escape),
        ("Page Up", Qt.Key.Key_PageUp),
        ("ctrl", Qt.Key.Key_Control),
        ("+", Qt.Key.Key_Plus),
    ],
)
def test_a_key_works_under_any_of_its_spellings(game, window, qtbot, spelling, key):
    game.set(keys={"menu": [spelling]})
    widget = window()
    qtbot.waitUntil(lambda: widget.run.game.tick > 0)
    qtbot.keyClick(widget, key)
    qtbot.waitUntil(lambda: top_text(widget) == "Paused")


def test_picking_quit_is_signalled_once_the_frame_is_over(window, qtbot):
    widget = window(title=True)
    qtbot.waitUntil(lambda: top_text(widget) == "Keep" and not widget.run.holding)
    widget.quit_wanted.connect(widget.stop)
    with qtbot.waitSignal(widget.quit_wanted):
        qtbot.keyClick(widget, Qt.Key.Key_Up)
        qtbot.keyClick(widget, Qt.Key.Key_Return)


def test_a_gamepad_plugged_in_during_play_walks_until_it_is_unplugged(window, qtbot):
    widget = window()
    game = widget.run.game
    qtbot.waitUntil(lambda: game.tick > 0)
    with VirtualGamepad() as pad:
        pad.set(leftx=1, x=1)
        qtbot.waitUntil(lambda: game.input.held == {"right", "attack"} and game.player.position.x > 3.5)
    qtbot.waitUntil(lambda: not game.input.held and game.input.move == (0, 0))


def test_f11_switches_full_screen_and_options_know_it(window, qtbot):
    widget = window()
    qtbot.keyClick(widget, Qt.Key.Key_F11)
    assert widget.isFullScreen() and widget.presenter.full_screen and widget.presenter.wants_full_screen
    qtbot.keyClick(widget, Qt.Key.Key_F11)
    assert not (widget.isFullScreen() or widget.presenter.full_screen)
