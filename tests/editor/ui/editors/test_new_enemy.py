import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QWindow
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from doorsmith.model.components.entity import Archetype
from doorsmith.model.io.json_reader import read_model
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits.creatures.creation import enemy_components, starter_sheet
from doorsmith_editor.project.edits.creatures.presets import PRESETS
from doorsmith_editor.project.edits.creatures.sheet import LAYOUTS, CreatureSheet
from doorsmith_resources import FOLDER
from support.driver import LEFT, NO_KEYS
from support.games import thing


class Clicks(QObject):
    """Counts the presses that reach any window."""

    count = 0

    def eventFilter(self, watched, event):
        self.count += isinstance(watched, QWindow) and event.type() == QEvent.Type.MouseButtonPress
        return False


def click(window, point):
    QTest.mouseClick(window.windowHandle(), LEFT, NO_KEYS, point)


def press(dialog, name):
    button = dialog.findChild(QWidget, name)
    click(dialog, button.mapTo(dialog, button.rect().center()))


def new_enemy(editor, *answers):
    bar = editor.window.menuBar()
    edit = next(each for each in bar.actions() if each.text().replace("&", "") == "Edit")
    editor.click(editor.at(bar, bar.actionGeometry(edit).center()))
    menu = QApplication.activePopupWidget()
    entry = next(each for each in menu.actions() if each.text().startswith("New enemy"))
    editor.answering(lambda: click(menu, menu.actionGeometry(entry).center()), *answers)


def choose_sheet(editor, dialog, file):
    def answer():
        if (picker := QApplication.activeModalWidget()) is not dialog:
            timer.stop()
            editor.enter_path(file)(picker)

    timer = QTimer(interval=10, timeout=answer)
    timer.start()
    press(dialog, "choose a sheet")


def draw_sheet(file, frame=(20, 28), rows=(2, 4, 3)):
    image = Image.new("RGBA", (frame[0] * max(rows), frame[1] * len(rows)))
    for y, count in enumerate(rows):
        for x in range(count):
            left, top = x * frame[0], y * frame[1]
            ImageDraw.Draw(image).rectangle((left + 5, top + 10, left + 14, top + 23), "red")
    image.save(file)
    return file


def test_a_sheet_becomes_a_placed_enemy_in_under_ten_clicks_and_one_undo_step(keep, game, tmp_path, qapp):
    sheet = draw_sheet(tmp_path / "imp.png")
    keep.workspace.session.open_scene(keep.scene("hall"))
    before = game.files()
    clicks = Clicks()
    qapp.installEventFilter(clicks)

    def fill(dialog):
        press(dialog, "turret")
        choose_sheet(keep, dialog, sheet)
        press(dialog, "create")

    try:
        new_enemy(keep, fill)
        keep.click(keep.cell(6, 1))
    finally:
        qapp.removeEventFilter(clicks)
    assert clicks.count == 6  # the file is typed here; to click it and Open makes eight
    keep.keys("Ctrl+S")
    assert game.problems() == []
    imp = game.read("archetypes/imp.json")["components"]
    assert imp["sprite"]["rect"] == [0, 0, 20, 28]
    assert [len(imp["sprite"]["clips"][name]["frames"]) for name in ("idle", "walk_east", "die")] == [2, 4, 3]
    # The art ends 10 pixels under the frame's middle, and that is where the body's foot is.
    assert imp["sprite"]["offset"][1] + 10 / 16 == pytest.approx(imp["body"]["size"][1] / 2)
    game.archetype("hero", body={"size": [0.75, 0.75]}, health={"most": 5})
    game.start("wait 200; expect health(player) == 4").close()
    game.write("archetypes/hero.json", before["archetypes/hero.json"])
    keep.keys("Ctrl+Z", "Ctrl+Z")
    assert sorted(each.model.id for each in keep.project.archetypes.values()) == ["crate", "door", "hero", "moth"]


def test_a_bad_sheet_is_explained_in_the_dialog_and_nothing_is_made(keep, tmp_path):
    (tmp_path / "torn.png").write_bytes(b"no picture")
    Image.new("RGBA", (32, 32)).save(tmp_path / "blank.png")

    def fill(dialog):
        def errors():
            return [x.text() for x in dialog.findChildren(QLabel) if x.property("role") == "error" and x.isVisible()]

        choose_sheet(keep, dialog, tmp_path / "torn.png")
        assert "torn.png" in errors()[0]
        choose_sheet(keep, dialog, tmp_path / "blank.png")
        press(dialog, "create")
        assert errors()[0].startswith("No row is used")
        dialog.reject()

    new_enemy(keep, fill)
    assert len(keep.project.archetypes) == 4


@pytest.mark.parametrize(
    ("name", "frame"), [("creatures", (16, 16)), ("warden", (48, 48)), ("hero", (16, 24)), ("horned_king", (64, 48))]
)
def test_the_size_of_a_frame_is_read_from_the_picture(name, frame):
    assert CreatureSheet((FOLDER / f"starter/assets/{name}.png").read_bytes(), name).guess_frame(16) == frame


def test_a_sheet_with_a_facing_in_each_row_walks_and_stands_each_way():
    sheet = CreatureSheet((FOLDER / "starter/assets/skeleton.png").read_bytes(), "skeleton")
    uses = sheet.guess_uses((16, 24), LAYOUTS["Down, up, right"])
    clips = sheet.look((16, 24), uses, 16, False, True).sprite.clips
    rows = {name: clip.frames[0][1] for name, clip in clips.items()}
    assert rows == {"die": 3} | {
        f"{motion}_{way}": row for motion in ("idle", "walk") for row, way in enumerate(("south", "north", "east"))
    }


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.title)
def test_each_starter_enemy_is_what_its_preset_makes_of_its_sheet(preset):
    sheet = CreatureSheet(starter_sheet(preset).read_bytes(), "")
    frame = sheet.guess_frame(16)
    look = sheet.look(frame, sheet.guess_uses(frame), 16, False, preset.stands)
    starter = read_model(Archetype, (FOLDER / f"starter/archetypes/{preset.example}.json").read_bytes(), "")
    assert starter.components == enemy_components(preset, look, f"assets/{preset.example}.png")


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"brain": {}, "path": {"points": [[1, 0]]}}, "nothing follows its path"),
        ({"brain": {"states": [{"name": "a", "at_health": 0.5}]}}, "no health to lose"),
        ({"brain": {"jump": 2}}, "unless its body falls"),
        ({"brain": {"states": [{"name": "c", "acts": "crawl"}]}, "body": {"falls": True}}, "cannot crawl"),
    ],
)
def test_a_brain_that_cannot_do_what_it_says_is_reported(game, parts, words):
    game.set("hall", movement="platformer")
    game.add("hall", thing("it", "moth", 6.5, 2.5, **parts))
    assert [words in problem.message for problem in game.problems()] == [True]


def test_how_high_a_creature_jumps_is_set_in_the_inspector(editor, game):
    game.add("hall", thing("it", "moth", 6.5, 2.5, brain={}))
    editor.app.show_document(Document.open(game.path))
    editor.workspace.session.open_scene(editor.scene("hall"), "it")
    editor.fill_in("brain.jump", "2.5")
    assert editor.scene("hall").entity("it").components.brain.jump == 2.5


def test_a_search_for_a_boss_opens_the_dialog(editor, game):
    editor.app.show_document(Document.open(game.path))
    editor.keys("Ctrl+Shift+P")
    editor.type("boss")
    titles = []
    editor.answering(
        lambda: editor.keys("Return"), lambda dialog: (titles.append(dialog.windowTitle()), dialog.reject())
    )
    assert titles == ["New enemy"]
