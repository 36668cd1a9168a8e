from PySide6.QtCore import QPointF, Qt

from doorsmith_editor.project.document.document import Document


def zones(keep):
    entities = keep.scene("Hall").model.entities
    return [(each.pos, zone.size) for each in entities if (zone := each.components.camera_zone)]


def test_a_camera_zone_is_drawn_resized_and_deleted_a_step_at_a_time(keep):
    keep.double_click(keep.node("Hall"))
    keep.keys("K")
    keep.drag(keep.cell(1, 1), keep.cell(4, 3))
    assert zones(keep) == [((3, 2.5), (4, 3))]
    keep.drag(keep.cell(4, 3), keep.cell(6, 6))
    assert zones(keep) == [((4, 4), (6, 6))]
    keep.click(keep.cell(3, 3), Qt.MouseButton.RightButton)
    assert zones(keep) == []
    keep.keys("Ctrl+Z", "Ctrl+Z")
    assert zones(keep) == [((3, 2.5), (4, 3))]


def test_the_canvas_previews_a_repeating_layer_until_that_is_turned_off(keep, game):
    def is_green(x, y):
        canvas = keep.workspace.tabs.canvas
        point = canvas.to_widget(QPointF(x, y) * 16).toPoint()
        return canvas.grab().toImage().pixelColor(point).getRgb()[:3] == (0, 128, 0)

    game.image("assets/t.png", (16, 16))
    game.write("tilesets/t.json", {"id": "t", "image": "assets/t.png", "tile_size": [16, 16]})
    game.set("hall", layers=[{"id": "sky", "repeat": "x", "rows": ["", "t: . 0,0"]}])
    keep.app.show_document(Document.open(game.path))
    keep.double_click(keep.node("Hall"))
    assert is_green(1.5, 1.5) and is_green(6.5, 1.5) and not is_green(6.5, 2.5)
    keep.app.menus.actions["show_parallax"].trigger()
    assert is_green(1.5, 1.5) and not is_green(6.5, 1.5)
