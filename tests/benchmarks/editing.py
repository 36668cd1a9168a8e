"""Panning, painting and opening, in the real window."""

import statistics
import time

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks import projects
from benchmarks.measuring import Row, in_turn, peak_megabytes, percentile_95, timed
from benchmarks.windows import SCREEN, close, fill_the_screen, new_editor, open_project, rest
from doorsmith_editor.project.storage.new_project import create_project
from support.driver import LEFT, NO_KEYS

BLITS = "blitting three screens"


def blitter():
    """The peer of the rows that time a gesture."""
    screen, layer = QImage(SCREEN, QImage.Format.Format_RGB32), QPixmap(SCREEN)
    layer.fill(QColor(40, 90, 40, 200))

    def blit():
        with QPainter(screen) as painter:
            for _ in range(3):
                painter.drawPixmap(0, 0, layer)

    return blit


def panning(editor, view, zoom, middle):
    """The 95th percentiles of a frame of a drag with the middle button, and of three blits, taken in turn.

    Half way, the view is centred on `middle`.
    """
    blit = blitter()

    def move(point):
        QTest.mouseMove(handle, point)
        QApplication.processEvents()

    view.zoom = zoom
    view.centre_on(middle + QPointF(800, 400) / zoom)
    rest(1)
    handle, start = editor.window.windowHandle(), editor.at(view, QPoint(100, 100))
    QTest.mousePress(handle, Qt.MouseButton.MiddleButton, NO_KEYS, start)
    frames = [(timed(move, start + QPoint(16, 8) * step), timed(blit)) for step in range(1, 101)]
    QTest.mouseRelease(handle, Qt.MouseButton.MiddleButton, NO_KEYS, start + QPoint(1600, 800))
    return tuple(map(percentile_95, zip(*frames, strict=True)))


def worst_zoom(editor, zooms, middle):
    view = fill_the_screen(editor)
    rest(3)
    results = {zoom: panning(editor, view, zoom, middle) for zoom in zooms}
    zoom = max(results, key=lambda each: results[each][0] / results[each][1])
    return f"95th percentile at the worst of {len(zooms)} zooms ({zoom:.0%})", *results[zoom]


def pan(scratch):
    open_project(editor := new_editor(scratch), projects.one_scene(scratch / "pan", 1024, 10_000), "s0")
    how, ours, theirs = worst_zoom(editor, (4, 1, 0.5, 0.25, 0.125, 0.0625), QPointF(512, 512) * 16)
    yield Row(f"Panning over 1024 × 1024 × 3 with 10,000 entities, {how}", BLITS, ours, theirs, 2.5)


def stroke(scratch):
    def on_canvas(side, entities):
        open_project(editor := new_editor(scratch), projects.one_scene(scratch / str(side), side, entities), "s0")
        canvas, (x, y) = editor.workspace.tabs.canvas, map(int, editor.scene("s0").model.entities[0].pos)
        canvas.zoom = 2
        canvas.centre_on(QPointF(x, y) * 16)
        rest(3)

        def measure():
            editor.refocus()
            editor.click(editor.tile(3, 0))
            editor.keys("B")
            editor.workspace.session.select(editor.scene("s0"))
            rest(0.6)
            painted = timed(
                editor.drag, *(editor.cell(x + step, y) for step in range(0, 8 if x < 8 else -8, 1 if x < 8 else -1))
            )
            assert editor.workspace.session.document.is_modified(editor.scene("s0"))
            undone = timed(editor.keys, "Ctrl+Z")
            editor.workspace.toolbox.set_tool("select")
            selected = timed(editor.click, editor.cell(x, y))
            assert editor.workspace.session.selection.names
            rest(0.6)
            return painted, undone, selected

        return measure

    canvases, blit = (on_canvas(4096, 10_000), on_canvas(64, 50)), blitter()
    large, small, blits = in_turn(7, *canvases, lambda: timed(blit))
    for work, ours, theirs in zip(("A stroke", "Its undo", "Selecting an entity"), large, small, strict=True):
        yield Row(f"{work}, on 4096 × 4096 × 3 with 10,000 entities", "64 × 64 with 50", ours, theirs, 1.5)
    yield Row("A stroke of eight cells, on the slower of those", BLITS, max(large[0], small[0]), blits, 12)
    yield Row("Selecting an entity, on the slower of those", BLITS, max(large[2], small[2]), blits, 8)
    yield Row("Peak memory with both of those open", "the limit", peak_megabytes(), 1024, 1, "MB")


def graph(scratch):
    large = projects.many_scenes(scratch / "graph", 1000, 24, 10)
    create_project(sample := scratch / "sample", "sample")

    def opening(folder):
        spent = timed(open_project, editor := new_editor(scratch), folder)
        close(editor)
        return spent

    ours, theirs = in_turn(3, lambda: opening(large), lambda: opening(sample))
    yield Row("Opening 1,000 scenes and 3,000 doors, to the graph", "opening the sample", ours, theirs, 3)
    open_project(editor := new_editor(scratch), large)
    centres = np.array([box.center().toTuple() for box in editor.workspace.tabs.graph.boxes().values()])
    busiest = max(centres, key=lambda centre: (np.abs(centres - centre) < (1760, 940)).all(axis=1).sum())
    how, ours, theirs = worst_zoom(editor, (1, 0.35, 0.12, 0.05), QPointF(*busiest))
    yield Row(f"Panning over the busiest part of that graph, {how}", BLITS, ours, theirs, 2.5)


def pauses(scratch):
    """What follows a stroke: the checks, the solver, the journal, thumbnails and the look at the disk."""
    open_project(editor := new_editor(scratch), projects.many_scenes(scratch / "game", 1000, 24, 10), "s0")
    editor.click(editor.tile(3, 0))
    rest(20)

    def longest_pause(row):
        editor.drag(editor.cell(5, row), editor.cell(9, row), release=False)
        beats, pulse = [time.perf_counter()], QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
        pulse.start()
        QTest.mouseRelease(editor.window.windowHandle(), LEFT, NO_KEYS, editor.cell(9, row))
        rest(7)
        pulse.stop()
        return np.diff(beats).max() * 1000

    ours = statistics.median(map(longest_pause, range(5, 10)))
    yield Row("The window's longest pause in the 7 s after a stroke, with 1,000 scenes", "three frames", ours, 50, 1)


def sample_memory(scratch):
    create_project(scratch / "sample", "sample")
    open_project(editor := new_editor(scratch), scratch / "sample", "village")
    editor.keys("F5")
    rest(6)
    yield Row("Peak memory with the sample, in Play", "the limit", peak_megabytes(), 300, 1, "MB")
