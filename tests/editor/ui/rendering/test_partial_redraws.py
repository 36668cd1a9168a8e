"""A view draws only what is new. It must come to the same picture as drawing it all."""

from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from doorsmith.backends.qt.images import pixels_of
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.storage.new_project import create_project

MIDDLE = Qt.MouseButton.MiddleButton


@pytest.fixture
def sample(editor, tmp_path):
    create_project(tmp_path / "sample", "sample")
    editor.app.show_document(Document.open(tmp_path / "sample"))
    return editor


def pan_about(editor, view):
    """Far enough to run off the kept picture, and back."""
    start = editor.at(view)
    way = [QPoint(37 * step, 23 * step) for step in (*range(0, -33, -3), *range(-30, 6, 3))]
    editor.drag(*(start + each for each in way), button=MIDDLE)


def channels(image):
    return pixels_of(image).view(np.uint8).astype(int)


def share_that_differs(view):
    kept = channels(view.grab().toImage())
    view.view_cache.invalidate()
    return (np.abs(kept - channels(view.grab().toImage())) > 24).mean()


@pytest.mark.parametrize("zoom", [0.5, 1, 3])
def test_the_canvas_after_pans_strokes_and_an_undo(sample, zoom):
    sample.workspace.session.open_scene(sample.scene("village"))
    canvas = sample.workspace.tabs.canvas
    canvas.zoom = zoom
    canvas.centre_on(canvas.content().center())
    pan_about(sample, canvas)
    assert share_that_differs(canvas) == 0
    before, (x, y) = canvas.grab().toImage(), (side // 2 for side in canvas.canvas_scene.dimensions.size)
    sample.click(sample.tile(0, 0))
    sample.drag(sample.cell(x - 3, y), sample.cell(x + 3, y), sample.cell(x, y + 2))
    assert canvas.grab().toImage() != before
    assert share_that_differs(canvas) == 0
    sample.keys("Ctrl+Z")
    assert share_that_differs(canvas) == 0


def on_screen(editor, view):
    box = view.rect().translated(editor.at(view, QPoint(0, 0)))
    return editor.window.screen().grabWindow(editor.window.winId()).copy(box).toImage()


def test_the_screen_after_pointing_and_selecting_is_what_a_whole_repaint_gives(sample):
    sample.workspace.session.open_scene(sample.scene("puzzle"))
    canvas = sample.workspace.tabs.canvas
    sample.workspace.toolbox.set_tool("select")
    for entity in sample.scene("puzzle").model.entities[:8]:
        spot = sample.cell(entity.pos[0] - 0.5, entity.pos[1] - 0.5)
        for act in (partial(QTest.mouseMove, sample.window.windowHandle()), sample.click):
            act(spot)
            partly = channels(on_screen(sample, canvas))
            canvas.repaint()
            assert np.abs(partly - channels(on_screen(sample, canvas))).max() < 8  # clipped lines are smoothed anew


@pytest.mark.parametrize("keys", ["B", "T", "W"])
def test_the_screen_during_a_stroke_is_what_a_whole_repaint_gives(sample, keys):
    sample.workspace.session.open_scene(sample.scene("village"))
    canvas = sample.workspace.tabs.canvas
    sample.drag(sample.tile(0, 0), sample.tile(1, 1))
    sample.keys(keys)
    before = on_screen(sample, canvas)
    sample.drag(sample.cell(8, 8), sample.cell(9, 8), sample.cell(20, 14), sample.cell(19, 14), release=False)
    partly = on_screen(sample, canvas)
    canvas.repaint()
    assert before != partly == on_screen(sample, canvas)


def test_a_pan_finds_its_surroundings_drawn_and_an_edit_out_of_view_reaches_them(sample, monkeypatch):
    sample.workspace.session.open_scene(sample.scene("village"))
    canvas = sample.workspace.tabs.canvas
    canvas.zoom = 4
    canvas.centre_on(canvas.content().center())
    x, y = canvas.canvas_scene.cell(canvas.to_content(QPointF(100, 200)))
    sample.click(sample.tile(0, 0))
    sample.click(sample.cell(x, y))
    start = sample.at(canvas)
    sample.drag(start, start - QPoint(250, 0), button=MIDDLE)
    sample.wait(lambda: canvas.view_cache.is_complete)
    sample.keys("Ctrl+Z")
    sample.wait(lambda: canvas.view_cache.is_complete)
    with monkeypatch.context() as patch:
        patch.setattr(sample.workspace.session.art_cache, "draw_scene", lambda *_: None)
        canvas.centre_on(canvas.content().center())
        kept = canvas.grab().toImage()
    canvas.view_cache.invalidate()
    assert kept == canvas.grab().toImage()


def test_the_graph_after_a_pan(sample):
    graph = sample.workspace.tabs.graph
    graph.zoom_by(2)
    graph.thumbnails.get = graph.graph_painter.thumbnail = lambda *_: None  # they arrive when they will
    pan_about(sample, graph)
    assert share_that_differs(graph) < 0.0005  # the edges of curves, where they were cut
