"""Small windows, and what the panels and the canvas do together."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from doorsmith_editor.project.links.edge_doors import edge_doors, place_scenes


def test_a_small_window_keeps_its_size_and_makes_room_for_the_wide_editors(room):
    room.window.resize(960, 530)
    room.keys("Shift+T")
    room.wait(lambda: room.workspace.tabs.width() == 960)
    assert (room.window.size(), room.workspace.inspector.isVisible()) == (QSize(960, 530), False)
    room.keys("Ctrl+W")
    room.click(room.tab("Problems"))
    room.wait(lambda: room.workspace.problems.height() > 50)
    assert room.workspace.inspector.isVisible()


def test_several_scenes_are_chosen_in_the_list(keep):
    keep.click(keep.item(keep.workspace.scenes, "Hall"))
    keep.click(keep.item(keep.workspace.scenes, "Vault"), keys=Qt.KeyboardModifier.ControlModifier)
    keep.keys("Ctrl+D")
    assert len(keep.project.scenes) == 4
    keep.wait(lambda: keep.workspace.scenes.count() == 4)
    assert sorted(index.row() for index in keep.workspace.scenes.selectedIndexes()) == [2, 3]


def test_pointing_at_an_align_button_shows_where_things_would_go(room):
    room.click(room.tab("Archetypes"))
    for cell in ((3, 3), (7, 8)):
        room.drag(room.item(room.workspace.archetypes.palette_list, "Barrel"), room.cell(*cell))
    room.keys("Ctrl+A")
    spot = room.cell(3, 8)
    before = room.window.grab().toImage().pixel(spot)
    QTest.mouseMove(room.window.windowHandle(), room.at(room.field("align_left button")))
    assert room.window.grab().toImage().pixel(spot) != before
    QTest.mouseMove(room.window.windowHandle(), room.tab("Graph"))
    assert room.window.grab().toImage().pixel(spot) == before


def test_tiles_go_above_terrain_until_a_layer_is_chosen(room):
    room.double_click(room.item(room.workspace.scenes, "Meadow"))
    room.click(room.tile(1, 0))
    room.click(room.cell(8, 7))
    assert room.scene("Meadow").grids["details"].cells[7, 8]


def test_a_way_is_opened_through_a_wall_of_terrain(room):
    room.keys("T")
    for value, tool, cells in (("Flagstones", "F", [(5, 5)]), ("Dungeon wall", "R", [(0, 0), (0, 11)])):
        room.choose("terrain value", f"{value} (Indoors)")
        room.keys(tool)
        room.drag(*(room.cell(*cell) for cell in cells))
    document, scene = room.workspace.session.document, room.scene("Room")
    place_scenes(document, {room.scene("Meadow"): (0, 0), scene: (24 * 16, 0)})
    room.keys("Ctrl+Alt+W", "Ctrl+0")
    world = room.workspace.tabs.viewport
    room.double_click(room.at(world, world.to_widget(QPointF(24 * 16, 7.5 * 16)).toPoint()))
    assert scene.values["indoors"].name(int(scene.values["indoors"].cells[7, 0])) == "flagstones"
    assert [door.edge for _, door in edge_doors(scene)] == ["west"]


def test_a_hint_that_does_not_fit_ends_in_an_ellipsis(room):
    room.window.resize(960, 530)
    room.keys("T")
    hint = room.workspace.hint
    room.wait(lambda: hint.shown_text().endswith("…"))
    assert hint.text().startswith(hint.shown_text()[:-1])


def test_every_menu_fits_under_the_menu_bar_of_a_small_screen(room):
    menus = room.window.findChildren(QMenu)
    heights = {menu.title(): sum(menu.actionGeometry(each).height() for each in menu.actions()) for menu in menus}
    assert heights["Align"] > 100
    assert {title: height for title, height in heights.items() if height > 660} == {}
