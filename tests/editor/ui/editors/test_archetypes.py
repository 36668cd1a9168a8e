from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from support.drops import drop


def pick(editor, button, *keys):
    editor.in_popup(
        lambda: editor.click(editor.at(button)),
        lambda _: [QTest.keyClick(QApplication.activePopupWidget(), getattr(Qt.Key, f"Key_{key}")) for key in keys],
    )


def test_a_dropped_sheet_becomes_an_animated_archetype(keep, tmp_path):
    Image.new("RGBA", (64, 16), "red").save(tmp_path / "imp.png")
    keep.double_click(keep.node("Hall"))
    keep.click(keep.tab("Archetypes"))
    drop(keep.workspace.archetypes, tmp_path / "imp.png")
    page = keep.workspace.tabs.current.editor
    sheet, preview = page.clips.sheet, page.preview

    def at(x, y):
        QApplication.processEvents()
        return keep.at(preview, preview.to_widget(x, y).toPoint())

    pick(keep, keep.field("add a clip"), "Down", "Right", "Return")
    keep.drag(*(keep.at(sheet, sheet.box((x, 0)).center()) for x in (1, 3)))
    keep.fill_in("frame ms", "400")
    keep.drag(at(0.5, 0.5), at(0.25, 0.375))
    keep.drag(at(0, 0), at(0, 0.25))
    keep.drag(keep.item(keep.workspace.archetypes.palette_list, "Moth"), at(0.5, 0))
    keep.click(keep.tab("Fields"))
    keep.click(keep.at(page.findChild(QPushButton, "add a field")))
    keep.fill_in("field name", "pay")
    keep.fill_in("field default", "7")
    parts = page.edited.source.model.components
    assert parts.sprite.clips["idle"].frames == ((1, 0), (2, 0), (3, 0))
    assert parts.sprite.clips["idle"].frame_times() == [400, 150, 150]
    assert (parts.body.size, parts.sprite.offset) == ((0.5, 0.75), (0, -0.25))
    assert [(child.id, child.pos) for child in parts.children] == [("moth", (0.5, 0))]
    assert parts.all_props() == {"pay": 7}


def test_the_tree_and_the_inspector_edit_many(keep):
    vault, tree = keep.scene("vault"), keep.workspace.entities.tree
    keep.double_click(keep.node("vault"))
    keep.click(keep.tab("Entities"))

    def line(path, x=80):
        return keep.at(tree.viewport(), QPoint(x, tree.rowViewportPosition(tree.rows.numbers[path]) + 12))

    keep.click(line("west"))
    keep.click(line("gem"), keys=Qt.KeyboardModifier.ControlModifier)
    assert keep.workspace.session.selection.names == ("west", "gem")
    pick(keep, keep.field("body.solid", QPushButton), "Down", "Return")
    assert vault.entity("gem").components.body.solid
    keep.click(line("gem"))
    keep.click(keep.scroll_to(keep.field("apply body.solid")))
    assert keep.project.catalogue().resolved["moth"].body.solid
    assert vault.entity("gem").components.body is None
    keep.drag(line("gem"), line("west"))
    keep.click(line("west/gem", tree.viewport().width() - 10))
    (child,) = vault.entity("west").components.children
    assert (child.pos, child.active) == ((5, 2), False)


def test_an_archetype_goes_by_its_name_and_its_id_and_file_follow(keep):
    keep.double_click(keep.node("Hall"))
    keep.click(keep.tab("Archetypes"))
    palette = keep.workspace.archetypes.palette_list
    keep.double_click(keep.item(palette, "Moth"))
    keep.fill_in("archetype name", "Cave moth")
    source = keep.workspace.tabs.current.editor.edited.source
    assert (source.model.id, source.path) == ("cave_moth", "archetypes/cave_moth.json")
    keep.wait(lambda: palette.findItems("Cave moth", Qt.MatchFlag.MatchExactly))
    keep.click(keep.item(palette, "Cave moth"))
    assert keep.workspace.toolbox.state.archetype == "cave_moth"
