"""Drawing paths on the canvas, and the preview of jumps in the inspector."""

from doorsmith_editor.ui.inspector.sections.jump_preview import JumpPreview
from support.driver import RIGHT
from support.forms import enter


def drop(editor, archetype, x, y):
    editor.workspace.tabs.canvas.drag_archetype(archetype, editor.window.mapToGlobal(editor.cell(x, y)), dropped=True)


def test_a_path_is_drawn_reshaped_looped_flipped_and_undone(room):
    def parts():
        return room.scene("Room").model.entities[-1].components

    drop(room, "crate", 3, 6)
    room.keys("H")
    room.click(room.cell(9, 6))
    room.click(room.cell(9, 2))
    assert parts().stored() == {"path": {"points": [[6, 0], [6, -4]]}, "mover": {}}
    room.drag(room.cell(9, 2), room.cell(11, 3))
    room.drag(room.cell(6, 6), room.cell(6, 8))
    assert parts().path.points == ((3, 2), (6, 0), (8, -3))
    room.click(room.cell(9, 6), RIGHT)
    room.click(room.cell(3, 6))
    assert (parts().path.points, parts().path.ends) == (((3, 2), (8, -3)), "loop")
    room.keys("S", "X")
    assert parts().path.points == ((-3, 2), (-8, -3))
    room.keys(*["Ctrl+Z"] * 7)
    assert parts().stored() == {}


def test_the_preview_of_a_jump_follows_the_walker(room):
    drop(room, "acrobat", 3, 6)
    enter(room, "walker.jump", "4")
    figures = room.field("walker.arcs", JumpPreview).accessibleDescription()
    assert "Jump: 4.00 high, 5.1 far" in figures and "Air jump: 6.50 high" in figures
