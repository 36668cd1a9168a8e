import time

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from doorsmith_editor.ui.tasks.background import Cancelled, ProgressOverlay, run_task
from doorsmith_editor.ui.tasks.time_sliced import TimeSlicedTask
from support.driver import LEFT, NO_KEYS


def when_covered(editor, act):
    def look():
        if cover := editor.window.findChild(ProgressOverlay):
            timer.stop()
            act(cover)

    timer = QTimer(editor.window, interval=10, timeout=look)
    timer.start()


@pytest.mark.parametrize("reports", [True, False])
def test_long_work_holds_off_edits_and_can_be_cancelled(keep, reports):
    def work(progress):
        for _ in range(2000):
            if reports:
                progress.report("Digging", 0.5)
            time.sleep(0.005)

    def meddle_and_cancel(cover):
        keep.keys("Ctrl+Z")
        keep.click(keep.at(cover.cancel))

    keep.fill_in("name", "Tower")
    when_covered(keep, meddle_and_cancel)
    with pytest.raises(Cancelled):
        run_task(keep.window, "Work", work, interruptible=not reports)
    assert keep.project.game.model.name == "Tower"
    keep.keys("Ctrl+Z")
    assert keep.project.game.model.name == "Keep"


def test_committed_work_runs_to_its_end(editor):
    pressed = []

    def work(progress):
        progress.commit()
        while not pressed:
            time.sleep(0.005)
        return "whole"

    when_covered(editor, lambda _: pressed.append(editor.keys("Esc")))
    assert run_task(editor.window, "Work", work, interruptible=True) == "whole"


def test_the_graph_or_the_open_scene_is_saved_as_a_picture(keep, tmp_path):
    save = keep.app.menus.actions["save_picture"].trigger
    keep.answering(save, keep.enter_path(tmp_path / "graph"))
    keep.double_click(keep.node("Hall"))
    keep.answering(save, keep.enter_path(tmp_path / "hall.png"))
    size = keep.workspace.tabs.canvas.canvas_scene.dimensions.pixel_size
    assert QImage(tmp_path / "hall.png").size().toTuple() == size
    assert QImage(tmp_path / "graph.png").width() > size[0]


def test_background_work_waits_out_a_pan_and_starts_over_after_a_stroke(room):
    begun, finished = [], []

    def work():
        begun.append(True)
        while not may_end:
            yield
        return len(begun)

    may_end, session = False, room.workspace.session
    turns = TimeSlicedTask(session, session.document.history, work, finished.append)
    room.click(room.tile(0, 0))
    turns.start(0)
    room.wait(lambda: begun)
    room.drag(room.cell(3, 3), room.cell(5, 3), release=False)
    room.qtbot.wait(120)
    QTest.mouseRelease(room.window.windowHandle(), LEFT, NO_KEYS, room.cell(5, 3))
    room.wait(lambda: len(begun) == 2)
    room.drag(room.cell(3, 3), room.cell(5, 3), button=Qt.MouseButton.MiddleButton, release=False)
    may_end = True
    room.qtbot.wait(120)
    assert not finished
    QTest.mouseRelease(room.window.windowHandle(), Qt.MouseButton.MiddleButton, NO_KEYS, room.cell(5, 3))
    room.wait(lambda: finished)
    assert finished == [2]
