"""A layer's parallax and pattern, in the inspector."""

import pytest
from PySide6.QtWidgets import QCheckBox, QLabel

from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.resize import resize
from doorsmith_editor.ui.panels.layer_list import LayerList
from support.forms import enter, open_game, press


@pytest.fixture
def hall(editor, game):
    game.image("assets/t.png", (16, 16))
    game.write("tilesets/t.json", {"id": "t", "image": "assets/t.png", "tile_size": [16, 16]})
    game.set(layers=[{"id": "sky", "repeat": "x"}], screens={"map": True})
    game.set("hall", layers=[{"id": "sky", "shared": True, "rows": ["", "t: . 0,0 0,0"]}, {"id": "own"}])
    open_game(editor, game)
    editor.workspace.session.open_scene(editor.scene("hall"))
    return editor.scene("hall")


def test_a_click_on_a_layer_shows_its_settings_and_whether_they_are_shared(editor, hall):
    for name, notes in (("own", 0), ("sky", 1)):
        editor.click(editor.item(editor.workspace.layers.list, name))
        editor.wait(lambda: not editor.field("depth").visibleRegion().isEmpty())
        assert sum(each.isVisible() for each in editor.window.findChildren(QLabel, "shared layer")) == notes


def test_a_pattern_is_sized_in_one_scene_and_outlasts_a_resize(editor, hall):
    press(editor, editor.field("pattern", QCheckBox))
    assert hall.model.layers[0].size == (3, 2)
    enter(editor, "pattern", "6")
    assert (hall.model.layers[0].size, editor.scene("vault").model.layers[0].size) == ((6, 2), None)
    before = hall.grids["sky"].rows()
    resize(editor.workspace.session.document, hall, CellRect(-4, 0, 11, 8))
    assert (hall.model.layers[0].size, hall.model.layers[0].offset) == ((6, 2), (64, 0))
    assert hall.grids["sky"].rows() == before
    editor.keys("Ctrl+Z")
    enter(editor, "pattern", "2")
    assert "cuts off 1 painted cell" in editor.workspace.toast.text()
    editor.keys("Ctrl+Z")
    assert hall.grids["sky"].rows() == before


def test_a_size_can_be_taken_off_a_layer_that_no_longer_repeats(editor, hall):
    press(editor, editor.field("pattern", QCheckBox))
    editor.scroll_to(editor.field("repeat"))
    editor.choose("repeat", "None")
    press(editor, editor.field("pattern", QCheckBox))
    assert (hall.model.layers[0].repeat, hall.grids["sky"].cells.shape) == ("none", (8, 11))


def test_the_rows_of_layers_do_not_overlap_when_a_project_reopens_at_a_canvas(editor, game, hall):
    open_game(editor, game)
    rows = editor.workspace.findChild(LayerList)
    first, second = (rows.visualItemRect(rows.item(index)) for index in range(2))
    assert first.bottom() < second.top()
