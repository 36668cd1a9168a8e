"""What scripts draw, on a screen and on the HUD."""

import pytest

from doorsmith import ScriptError
from doorsmith.banks.export import open_export
from doorsmith.presentation.shapes import BoxShape, ImageShape, TextShape
from doorsmith.presentation.ui.style import PLAIN_COLOURS
from doorsmith.recordings import replay
from doorsmith.recordings.recording import Recording
from support.games import walk
from support.presenting import Player

SCRIPT = """
    from doorsmith import *
    from doorsmith.helpers import ListBox

    class Pick(Screen):
        def __init__(self, game):
            self.game = game
            self.box = ListBox([f"Row {n}" for n in range(12)], disabled=[1])
        def update(self, dt, controls):
            if (picked := self.box.update(controls)) is not None:
                self.game.variables["picked"] = picked
                self.game.uncover()
        def on_draw(self, canvas):
            canvas.list(self.box, 100, 100, rows=4)

    class S(WorldSystem):
        def on_world_load(self):
            self.quick = ListBox(["Left hand", "Right hand"], name="quick")
        def fixed_update(self, dt):
            if "attack" in self.game.input.pressed:
                self.game.cover(Pick(self.game))
            self.quick.update(Controls(clicked=self.game.input.clicked))
        def on_draw_hud(self, canvas):
            canvas.box(canvas.width - 110, 10, 100, 50)
            canvas.text(f"Holding {self.quick.selected}", canvas.width - 20, 20, align="right", color="accent")
            canvas.image("assets/badge.png", 10, 10, 40, rect=(0, 0, 8, 4))
            canvas.list(self.quick, 500, 300)
            EXTRA
"""


@pytest.fixture
def scripted(game):
    def write(extra="pass"):
        game.write("scripts/s.py", SCRIPT.replace("EXTRA", extra))
        game.set(systems=["scripts/s.py:S"])
        game.image("assets/badge.png", (8, 8))
        return game

    return write


def test_the_hud_follows_the_screens_size_and_its_list_is_clicked_and_saved(scripted, start):
    scripted()
    player = start((1000, 540))
    player.frame()
    player.wait(1)
    (text,) = (shape for shape in player.shapes(TextShape) if shape.text == "Holding 0")
    assert (text.rect.right, text.colour) == (980, PLAIN_COLOURS.accent)
    assert (890, 10, 100, 50) in [shape.rect for shape in player.shapes(BoxShape)]
    assert [(shape.rect, shape.source) for shape in player.shapes(ImageShape)] == [((10, 10, 40, 20), (0, 0, 8, 4))]
    player.click_text("Right hand")
    walk(player.run, "save a")
    player.click_text("Left hand")
    walk(player.run, "load a; wait 1")
    assert "Holding 1" in player.texts()


@pytest.mark.parametrize("device", ["keys", "gamepad", "mouse", "wheel"])
def test_a_list_works_by_each_device_and_replays(scripted, device):
    recorder = replay.start_recorded_run(scripted().build(), Recording())
    player = Player(recorder.run)
    player.tap("X")
    player.click_text("Row 1")
    assert recorder.run.context.covered, "a greyed entry is not picked"
    if device == "keys":
        player.tap("Down")
    elif device == "gamepad":
        player.push("Down")
    elif device == "mouse":
        player.presenter.pointer_moved(player.point_of("Row 2"))
    else:
        player.presenter.wheel_turned(2)
    player.wait(1)
    player.tap("E")
    assert recorder.run.game.variables["picked"] == (5 if device == "wheel" else 2)
    again = replay.rewind_run(recorder, recorder.position)
    list(replay.catch_up(again, recorder.position))
    assert (again.difference, again.run.state_hash()) == (None, recorder.run.state_hash())
    again.run.close()
    player.presenter.close()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("canvas.image('assets/bagde.png', 0, 0)", "UnknownName: there is no image .* did you mean 'assets/badge.png'"),
        ("canvas.icon('sword', 0, 0)", "UnknownName: there is no item with an icon 'sword'"),
        ("canvas.text('a', 0, 0, color='acent')", "UnknownName: .* did you mean 'accent'"),
        ("canvas.fill(0, 0, 5, 5, '#12')", "BadValue: .*color"),
        ("canvas.box(0, float('nan'), 5, 5)", "BadValue: .*y"),
        ("canvas.text('a', 0, 0, size='huge')", "BadValue: .*size"),
        ("canvas.list(['a'], 0, 0)", "TypeError: list draws a ListBox"),
        ("self.game.give('coin')", "PhaseError"),
    ],
)
def test_a_bad_call_is_a_fault_that_names_its_line(scripted, play, call, message):
    scripted(call)
    with pytest.raises(ScriptError, match=f"line 28, in on_draw_hud: {message}"):
        play().wait(ticks=1)


def test_an_export_holds_the_images_that_are_drawn(scripted, cli, tmp_path):
    scripted().image("assets/unused.png", (8, 8))
    assert cli("export", tmp_path / "game", "-o", tmp_path / "out")[0] == 0
    assert [path for path in open_export(tmp_path / "out").assets if path.endswith(".png")] == ["assets/badge.png"]
