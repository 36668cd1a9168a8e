"""Things that a newcomer expects of the window."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from doorsmith_editor.project.document.document import Document
from support.driver import LEFT, NO_KEYS
from support.games import thing


def open_hall(editor, game):
    editor.app.show_document(Document.open(game.path))
    editor.workspace.session.open_scene(editor.scene("Hall"))
    editor.keys("S")
    return editor.workspace.session


def test_a_click_on_a_child_selects_its_family(editor, game):
    game.add("hall", thing("cart", "crate", 5.5, 2.5, children=[thing("load", "crate", 2, 3)]))
    session = open_hall(editor, game)
    editor.click(editor.cell(7, 5))
    assert session.selection.names == ("cart",)


def test_what_is_renamed_everywhere_stays_selected(editor, game):
    session = open_hall(editor, game)
    editor.click(editor.cell(9, 3))
    editor.keys("Shift+F2")
    assert isinstance(editor.window.focusWidget(), QLineEdit)
    editor.type("gate")
    editor.keys("Return")
    assert session.selection.names == ("gate",)


def test_terrain_is_not_painted_on_a_hidden_layer(room):
    room.keys("T", "B")
    room.drag(room.cell(3, 3), room.cell(5, 3))
    scene, document = room.scene("Room"), room.workspace.session.document
    hidden = [layer.changed(visible=not layer.drawn_by) for layer in scene.model.layers]
    document.set_model(scene, scene.model.changed(layers=hidden), "Hide")
    room.drag(room.cell(3, 6), room.cell(5, 6))
    assert document.history.next_undo.label == "Hide"
    assert "is hidden" in room.workspace.toast.text()


def test_a_scene_that_is_added_in_the_world_view_shows_there(keep):
    keep.keys("Ctrl+Alt+W")
    world = keep.workspace.tabs.current
    keep.keys("Ctrl+Shift+N")
    assert keep.workspace.tabs.current is world
    assert world.visible().contains(world.boxes()[keep.scene("New scene")])


def test_a_duplicate_of_a_pinned_scene_does_not_cover_it(keep):
    keep.drag(keep.node("Vault"), keep.node("Vault") + (keep.node("Vault") - keep.node("Hall")) / 4)
    keep.app.menus.actions["duplicate_scene"].trigger()
    boxes = keep.workspace.tabs.graph.boxes()
    assert not boxes[keep.scene("Vault 2")].intersects(boxes[keep.scene("Vault")])


def test_thumbnails_wait_for_a_stroke(room):
    thumbnails, drawn = room.workspace.tabs.graph.thumbnails, []
    room.click(room.tile(0, 0))
    room.drag(room.cell(3, 3), room.cell(5, 3), release=False)
    thumbnails.changed.connect(drawn.append)
    thumbnails.get(room.scene("Meadow"), 1024)
    room.qtbot.wait(200)
    assert not drawn
    QTest.mouseRelease(room.window.windowHandle(), LEFT, NO_KEYS, room.cell(5, 3))
    room.wait(lambda: room.scene("Meadow") in drawn)
