"""Pressing Play, and going through a door, beside Godot's start."""

import time

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from benchmarks import projects
from benchmarks.measuring import Row, call, in_turn, timed
from benchmarks.windows import new_editor, open_project, rest
from doorsmith.backends.qt.game_widget import GameWidget

GODOT = "Godot 3 starting, drawing a frame and quitting"


def godot(scratch):
    (folder := scratch / "godot").mkdir(exist_ok=True)
    (folder / "empty.tscn").write_text('[gd_scene format=2]\n[node name="Empty" type="Node2D"]\n')
    (folder / "project.godot").write_text('config_version=4\n[application]\nrun/main_scene="res://empty.tscn"\n')
    return timed(call, "godot3", "--path", folder, "--audio-driver", "Dummy", "--quit")


class _FirstFrame(QObject):
    """Watches for the game to draw a scene, and not a fade's black or a loading overlay."""

    def __init__(self, scene):
        super().__init__()
        self.scene, self.seen = scene, False

    def eventFilter(self, watched, event):
        if isinstance(watched, GameWidget) and event.type() == QEvent.Type.Paint:
            director = watched.run.director
            self.seen |= (
                not (director.changing_scene or director.transition.overlay)
                and watched.run.context.scene_id == self.scene
            )
        return False


def until_drawn(editor, scene, begin):
    start = time.perf_counter()
    begin()
    (game := editor.workspace.play.game).installEventFilter(frame := _FirstFrame(scene))
    game.update()
    while not frame.seen:
        QApplication.processEvents()
        time.sleep(0)
    return (time.perf_counter() - start) * 1000


def play(scratch):
    def pressing(editor, action):
        def measure():
            editor.drag(editor.cell(5, 5), editor.cell(9, 5))
            rest(0.1)
            spent = until_drawn(editor, "s0", editor.app.menus.actions[action].trigger)
            editor.workspace.play.stop()
            editor.workspace.session.document.history.undo()
            rest(0.5)
            return spent

        return measure

    def painting_in(folder):
        open_project(editor := new_editor(scratch), folder, "s0")
        editor.click(editor.tile(3, 0))
        rest(3)
        return editor

    alone = painting_in(projects.one_scene(scratch / "one", 64, 200))
    ours, theirs = in_turn(7, pressing(alone, "play_scene"), lambda: godot(scratch))
    yield Row("Play to the first frame: an edited 64 × 64 scene of 200 entities", GODOT, ours, theirs, 1 / 20)
    large = painting_in(projects.many_scenes(scratch / "many", 200, 64, 200))
    whole, single = in_turn(7, pressing(large, "play_game"), pressing(alone, "play_scene"))
    yield Row("The same as Whole game, with 200 such scenes", "Open scene, in the project above", whole, single, 1.5)


def door(scratch):
    small = projects.ground(16) | {"entities": [projects.door(0, "s1")]}
    large = projects.ground(256) | {"entities": [projects.door(0, "s0"), *projects.things(2000, 256)]}
    cut = {"fade_out_ms": 0, "fade_in_ms": 0}
    folder = projects.write_project(scratch / "door", {"s0": small, "s1": large}, transition=cut)
    open_project(editor := new_editor(scratch), folder)
    rest(2)

    def visits():
        until_drawn(editor, "s0", lambda: editor.workspace.play.play("game"))
        first, _, again = (
            until_drawn(editor, scene, lambda scene=scene: editor.run.game.request_scene(scene))
            for scene in ("s1", "s0", "s1")
        )
        editor.workspace.play.stop()
        return first, again

    (first, again), theirs = in_turn(5, visits, lambda: godot(scratch))
    yield Row("A door into a 256 × 256 scene of 2,000 entities", GODOT, first, theirs, 1 / 30)
    yield Row("The same, on return", GODOT, again, theirs, 1 / 30)
