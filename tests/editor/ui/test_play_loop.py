"""The Play loop, in the editor's window."""

from PySide6.QtCore import Qt


def test_a_shown_tour_names_its_line_and_leaves_the_player_in_control(keep):
    keep.space.play.show_tour("wait 1\nhold right 12", "Stroll")
    keep.wait(lambda: keep.space.play.game.caption == "Stroll, line 2: hold right 12")
    keep.wait(lambda: not keep.space.play.game.caption)
    x = keep.run.game.player.position.x
    keep.hold_until(Qt.Key.Key_Left, lambda: keep.run.game.player.position.x < x)
