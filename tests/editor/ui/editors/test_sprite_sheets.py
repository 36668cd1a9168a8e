from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QSpinBox

from doorsmith.model.components.sprite import Sprite
from doorsmith_editor.ui.editors.archetype.new_enemy import NewEnemyDialog
from support import forms
from support.aseprite_files import BLUE, RED, flat_colours
from support.driver import LEFT
from support.drops import drop
from support.games import thing

YELLOW = [255, 255, 0, 255]


def padded_sheet(game):
    """Frames of 16 pixels, red, blue and yellow, with a green margin of 3 and spacing of 5."""
    image = Image.new("RGBA", (64, 22), (0, 255, 0, 255))
    for column, colour in enumerate((RED, BLUE, YELLOW)):
        image.paste(tuple(colour), (3 + 21 * column, 3, 19 + 21 * column, 19))
    game.image("assets/imp.png", (1, 1))
    image.save(game.path / "assets/imp.png")


def open_clips(editor, scene, name):
    forms.select(editor, scene, name)
    forms.press(editor, editor.field("edit clips", QPushButton))


def colours(image):
    return {image.pixelColor(x, y).getRgb() for x in range(image.width()) for y in range(image.height())}


def test_a_padded_sheet_is_cut_from_the_inspector_and_gets_a_clip_of_any_name(editor, game):
    padded_sheet(game)
    game.archetype("moth", sprite={"image": "assets/imp.png", "rect": [0, 0, 16, 16]})
    forms.open_game(editor, game)
    open_clips(editor, "vault", "gem")
    page = editor.workspace.tabs.current.editor
    for box, text in zip(editor.field("frame gaps").findChildren(QLineEdit), "35", strict=True):
        editor.click(editor.at(box))
        editor.keys("Ctrl+A", text, "Return")
    forms.pick(editor, "add a clip", "A name of your own…")
    forms.enter(editor, "clip name", "Take a bow")
    sheet = page.clips.sheet
    editor.click(editor.at(sheet, sheet.box((2, 0)).center()))
    sprite = page.edited.sprite
    assert (sprite.rect, sprite.clips["Take a bow"].frames) == ((3, 3, 16, 16), ((2, 0),))
    art = editor.workspace.session.art_cache
    assert colours(art.sprite_image(sprite, 16, 16)) == {tuple(RED)}
    assert colours(art.sprite_image(sprite.changed(clips={"idle": sprite.clips["Take a bow"]}), 16, 16)) == {
        tuple(YELLOW)
    }
    assert colours(page.clips.frames.item(0).icon().pixmap(32).toImage()) == {tuple(YELLOW)}


def test_renaming_a_clip_takes_its_facings_and_only_the_fields_that_mean_it(editor, game):
    padded_sheet(game)
    clip = {"frames": [[0, 0]]}
    sprite = {"image": "assets/imp.png", "rect": [3, 3, 16, 16], "clips": {"glare": clip, "glare_east": clip}}
    brain = {"states": [{"name": "cross", "clip": "glare"}]}
    game.archetype("hero", body={"size": [0.75, 0.75]}, sprite=sprite)
    game.archetype("moth", sprite=sprite, brain=brain)
    game.archetype("grub", "moth", follow={"latch": "a", "clip": "glare_east"})
    game.archetype("wasp", "moth", sprite=sprite, brain=brain)
    game.add("vault", thing("kin", "grub", 3, 3, brain=brain), thing("stranger", "wasp", 4, 3, brain=brain))
    forms.open_game(editor, game)
    before = editor.project.catalogue().resolved
    open_clips(editor, "vault", "gem")
    editor.click(editor.item(editor.workspace.tabs.current.editor.clips.clips, "glare · 1 frame"))
    forms.enter(editor, "clip name", "scowl")
    now = editor.project.catalogue().resolved
    assert list(now["moth"].sprite.clips) == ["scowl", "scowl_east"]
    assert [now[name].brain.states[0].clip for name in ("moth", "wasp")] == ["scowl", "glare"]
    assert now["grub"].follow.clip == "scowl_east"
    placed = [editor.scene("vault").entity(name).components.brain.states[0].clip for name in ("kin", "stranger")]
    assert placed == ["scowl", "glare"]
    editor.keys("Ctrl+Z")
    assert editor.project.catalogue().resolved == before
    forms.select(editor, "vault", "kin")
    assert editor.options("follow.clip")[1] == "glare"


def test_an_entity_with_a_sheet_of_its_own_has_its_own_clips(editor, game):
    padded_sheet(game)
    game.add("hall", thing("odd", "crate", 3, 3, sprite={"image": "assets/imp.png", "rect": [0, 0, 16, 16]}))
    forms.open_game(editor, game)
    open_clips(editor, "hall", "odd")
    dialog = QApplication.activeModalWidget()
    QTest.mouseClick(dialog.clips.sheet, LEFT, pos=dialog.clips.sheet.box((1, 0)).center())
    QTest.mouseClick(dialog.findChild(QPushButton, "done"), LEFT)
    assert editor.scene("hall").entity("odd").components.sprite.rect == (16, 0, 16, 16)
    assert editor.project.catalogue().resolved["crate"].sprite is None


def test_saving_an_aseprite_file_changes_the_editor_and_the_running_game(editor, game):
    game.write("assets/hero.aseprite", flat_colours([RED, BLUE], ("idle", 0, 0, 0, 0)))
    game.archetype("hero", body={"size": [0.75, 0.75]}, sprite={"image": "assets/hero.aseprite"})
    forms.open_game(editor, game)
    editor.keys("F5")
    editor.wait(lambda: editor.run and not editor.run.holding)

    def shows(colour):
        art = editor.workspace.session.art_cache
        in_game = editor.window.grab().toImage().pixelColor(editor.in_game(*editor.run.context.player.position))
        return {in_game.getRgb(), *colours(art.sprite_image(art.appearance("hero"), 2, 2))} == {tuple(colour)}

    editor.wait(lambda: shows(RED))
    game.write("assets/hero.aseprite", flat_colours([RED, BLUE], ("idle", 1, 1, 0, 0), ("wave", 0, 1, 0, 0)))
    editor.wait(lambda: shows(BLUE))
    assert list(editor.run.context.player[Sprite].clips) == ["idle", "wave"]
    game.write("assets/hero.aseprite", flat_colours([RED, YELLOW], ("idle", 1, 1, 0, 0), ("wave", 0, 1, 0, 0)))
    editor.wait(lambda: shows(YELLOW))


def test_new_enemy_takes_gaps_and_tags(keep, game, tmp_path):
    def create(file, **numbers):
        dialog = NewEnemyDialog(keep.window, keep.workspace.session)
        dialog.show()
        QTest.qWaitForWindowActive(dialog)
        drop(dialog, file)
        for name, number in numbers.items():
            box = dialog.findChild(QSpinBox, f"frame {name}")
            box.setFocus()
            box.selectAll()
            QTest.keyClicks(box, str(number))
            QTest.keyClick(box, Qt.Key.Key_Tab)
        QTest.mouseClick(dialog.findChild(QPushButton, "create"), LEFT)
        return dialog.created.model.components.sprite

    padded_sheet(game)
    imp = create(game.path / "assets/imp.png", width=16, height=16, margin=3, spacing=5)
    assert (imp.rect, imp.margin, imp.spacing, len(imp.clips["idle"].frames)) == ((3, 3, 16, 16), 3, 5, 3)
    (tmp_path / "rat.ase").write_bytes(flat_colours([RED, BLUE], ("Walk", 0, 1, 0, 0)))
    rat = create(tmp_path / "rat.ase")
    assert (rat.image, rat.rect, rat.clips) == ("assets/rat.ase", None, {})
    sprites = keep.workspace.session.art_cache.sprites
    assert [sprites.picture(rat, 16, 16, facing, True, None, 150).flip_x for facing in ("east", "west")] == [
        False,
        True,
    ]
