from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QPushButton

from doorsmith_editor.ui.rendering.scene_pictures import scene_picture
from support.driver import LEFT, NO_KEYS, RIGHT


def drop(widget, file):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(file)])
    copy = Qt.DropAction.CopyAction
    QApplication.sendEvent(widget, QDragEnterEvent(QPoint(5, 5), copy, data, LEFT, NO_KEYS))
    QApplication.sendEvent(widget, QDropEvent(QPointF(5, 5), copy, data, LEFT, NO_KEYS))
    QApplication.processEvents()


def spot(editor, view, x, y):
    return editor.at(view, view.box(x, y).center().toPoint())


def tile_at(scene, x, y):
    (grid,) = (scene.grids[layer.id] for layer in scene.model.layers if layer.drawn_by)
    tile = grid.tile(int(grid.cells[y, x]))
    return tile and tile[1:3]


def test_painting_a_pond_and_editing_a_rule_by_eye(room):
    scene = room.scene("Room")
    room.keys("T", "R")
    room.choose("terrain value", "Water (Outdoors)")
    room.drag(room.cell(2, 2), room.cell(6, 5))
    assert (tile_at(scene, 2, 2), scene.walls[3, 3]) == ((0, 5), True)
    room.keys("B")
    room.click(room.cell(2, 2), RIGHT)
    assert (tile_at(scene, 2, 2), tile_at(scene, 4, 2), scene.walls[3, 3]) == (None, (0, 5), False)
    room.keys("Ctrl+Z", "Shift+T")
    room.click(room.at(room.field("add terrain rule", QPushButton)))
    page = room.workspace.tabs.current.rule_page
    room.click(spot(room, page.pattern, 1, 0), RIGHT)
    room.click(spot(room, page.sheet, 3, 1))
    assert [tile_at(scene, 2, y) for y in (2, 3)] == [(3, 1), (0, 6)]
    room.keys("Ctrl+Z")
    assert tile_at(scene, 2, 2) == (0, 5)


def test_a_dropped_image_is_marked_animated_painted_and_enlarged(room, tmp_path):
    sheet = Image.effect_mandelbrot((64, 48), (-2, -1, 1, 1), 50).convert("RGBA")
    sheet.save(tmp_path / "moss.png")
    drop(room.workspace.tiles, tmp_path / "moss.png")
    editor, scene = room.workspace.tabs.current, room.scene("Room")

    def click_mode(index):
        room.click(room.at(editor.bar, editor.bar.tabRect(index).center()))

    room.drag(spot(room, editor.sheet, 3, 0), spot(room, editor.sheet, 3, 1))
    assert {key for key, info in editor.source.model.tiles.items() if info.solid} == {"3,0", "3,1"}
    click_mode(4)
    for cell in ((3, 2), (3, 2), (3, 1)):
        room.click(spot(room, editor.sheet, *cell))
    assert [frame.tile for frame in editor.source.model.info(3, 2).frames] == [(3, 2), (3, 1)]
    click_mode(3)
    room.fill_in("terrain name", "Moss")
    room.choose("terrain layout", "3 × 3 patch")
    room.click(spot(room, editor.sheet, 0, 0))
    room.click(room.tab("Room"))
    room.click(room.cell(4, 4))
    assert tile_at(scene, 5, 5) == (2, 2)

    before = scene_picture(room.workspace.session.art_cache, scene)
    sheet.crop((0, 0, 112, 96)).save(tmp_path / "larger.png")
    room.click(room.tab("Tilesets"))
    drop(room.field("replace image", QPushButton), tmp_path / "larger.png")
    assert editor.sheet.count == (7, 6)
    assert scene_picture(room.workspace.session.art_cache, scene) == before
