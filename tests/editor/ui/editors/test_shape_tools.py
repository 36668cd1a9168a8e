from PySide6.QtCore import QPointF

from support.driver import RIGHT


def outlines(scene):
    return [set(shape.points) for shape in scene.model.shapes]


def at(room, x, y):
    canvas = room.workspace.tabs.canvas
    return room.at(canvas, canvas.to_widget(QPointF(x, y) * canvas.canvas_scene.dimensions.tile_size).toPoint())


def test_a_scenes_shapes_are_drawn_reshaped_and_deleted(room):
    scene = room.scene("Room")
    room.keys("O")
    room.drag(at(room, 2.1, 1.9), at(room, 4, 3.4))
    for corner in ((6, 2), (8, 2), (8, 4), (6, 2)):
        room.click(at(room, *corner))
    assert outlines(scene) == [{(2, 2), (4, 2), (4, 3.5), (2, 3.5)}, {(6, 2), (8, 2), (8, 4)}]
    room.drag(at(room, 8, 3), at(room, 9, 3))
    room.drag(at(room, 6, 2), at(room, 5, 2))
    room.click(at(room, 8, 2), RIGHT)
    room.choose("kind", "Platform")
    assert (outlines(scene)[1], scene.model.shapes[1].kind) == ({(5, 2), (9, 3), (8, 4)}, "platform")
    room.drag(at(room, 2.6, 2.6), at(room, 2.6, 3.6))
    assert outlines(scene)[0] == {(2, 3), (4, 3), (4, 4.5), (2, 4.5)}
    room.click(at(room, 2.6, 3.6), RIGHT)
    assert len(scene.model.shapes) == 1
    room.click(at(room, 7.2, 3))
    room.keys("Delete")
    assert not scene.model.shapes
    room.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert (2, 2) in outlines(scene)[0]


def test_shapes_go_with_a_selected_area(room):
    scene = room.scene("Room")
    room.keys("O")
    for corner in ((2, 2), (4, 2), (4, 3), (4, 3)):
        room.click(at(room, *corner))
    room.keys("Shift+S")
    room.drag(room.cell(2, 2), room.cell(3, 2))
    room.keys("Down", "Down", "X", "Ctrl+D")
    assert outlines(scene) == [{(4, 4), (2, 4), (2, 5)}, {(6, 4), (4, 4), (4, 5)}]
    assert len({shape.id for shape in scene.model.shapes}) == 2


def test_tiles_get_shapes_and_surfaces(room):
    next(each for each in room.window.actions() if each.objectName() == "edit_tilesets").trigger()
    editor = room.workspace.tabs.current

    def choose_tiles(mode, *cells):
        index = [editor.bar.tabText(each) for each in range(editor.bar.count())].index(mode)
        room.click(room.at(editor.bar, editor.bar.tabRect(index).center()))
        room.drag(*(room.at(editor.sheet, editor.sheet.box(*cell).center().toPoint()) for cell in cells))

    def shapes(column):
        return [set(shape.points) for shape in editor.source.model.info(column, 4).shapes]

    choose_tiles("Shapes", (0, 4), (1, 4))
    room.click(room.at(room.field("45° slope")))
    room.click(room.at(room.field("Flip the shapes left to right")))
    assert shapes(0) == shapes(1) == [{(0, 0), (16, 16), (0, 16)}]
    view = room.field("tile shapes")
    room.drag(*(room.at(view, view.to_widget().map(QPointF(0, y)).toPoint()) for y in (0, 3, 5)))
    assert shapes(1) == [{(0, 5), (16, 16), (0, 16)}]
    room.keys("Ctrl+Z")
    assert shapes(1) == [{(0, 0), (16, 16), (0, 16)}]
    choose_tiles("Surface", (2, 4), (2, 4))
    room.click(room.at(room.field("ice preset")))
    room.fill_in("Surface.damage", "2")
    assert editor.source.model.info(2, 4).surface.stored() == {"grip": 0.15, "damage": 2}


def test_a_small_polygon_can_be_drawn_when_zoomed_out(room):
    canvas = room.workspace.tabs.canvas
    room.keys("O")
    while canvas.zoom > 0.8:
        room.keys("Ctrl+-")
    for corner in ((6, 2), (6.5, 2), (6.5, 2.5), (6, 2)):
        room.click(at(room, *corner))
    assert outlines(room.scene("Room")) == [{(6, 2), (6.5, 2), (6.5, 2.5)}]
