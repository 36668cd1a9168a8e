"""The level gets the window, and the panels follow the tab."""

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QApplication, QTabBar

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits import scene_edits


def panels(editor):
    """The titles on the docks' tabs."""
    QApplication.processEvents()
    bars = [bar for bar in editor.window.findChildren(QTabBar, "panels") if bar.isVisible()]
    return {bar.tabText(index) for bar in bars for index in range(bar.count()) if bar.isTabVisible(index)}


@pytest.mark.parametrize("size", [(1280, 720), (1366, 768), (1600, 1000), (1920, 1080)])
def test_the_canvas_has_half_of_the_window(room, size):
    room.window.resize(*size)
    assert {"Scenes", "Tiles", "Inspector", "Layers"} <= panels(room)
    canvas = room.workspace.tabs.canvas
    assert canvas.width() * canvas.height() >= size[0] * size[1] / 2


def test_tab_hides_the_panels_and_leaves_the_level_in_place(room):
    room.click(room.cell(3, 3))
    usual, spot = panels(room), room.cell(3, 3)
    room.keys("Tab", "B")
    assert (panels(room), room.workspace.tabs.canvas.width(), room.cell(3, 3)) == (set(), room.window.width(), spot)
    room.keys("Tab")
    assert (panels(room), room.cell(3, 3)) == (usual, spot)
    room.fill_in("name", "Cell")
    focused = QApplication.focusWidget()
    room.keys("Tab")
    assert (panels(room), QApplication.focusWidget() is focused) == (usual, False)


def test_panels_follow_the_tab_and_are_made_when_first_seen(keep):
    assert panels(keep) == {"Scenes", "Items", "Inspector", "History", "Live"}
    assert keep.workspace.panels.tiles.if_made is None
    keep.double_click(keep.node("Hall"))
    keep.click(keep.tab("Archetypes"))
    keep.keys("F6")
    assert panels(keep) == {"Inspector", "History", "Live"}
    keep.keys("F8")
    assert {"Tiles", "Layers"} <= panels(keep)
    assert keep.workspace.archetypes.isVisible()


def test_the_reports_open_from_the_status_bar_and_fold_into_it(keep):
    keep.click(keep.tab("Console"))
    assert keep.workspace.console.isVisible()
    keep.click(keep.at(keep.field("fold reports")))
    assert "Console" not in panels(keep)


def test_a_dragged_edge_outlasts_a_change_of_tab_and_a_reopening(keep, game):
    edge = keep.at(keep.workspace.tabs, QPoint(-2, 300))
    width = keep.workspace.scenes.width()
    keep.drag(edge, edge + QPoint(90, 0))
    keep.keys("Ctrl+,", "Ctrl+G")
    assert keep.workspace.scenes.width() == width + 90
    keep.app.show_document(Document.open(game.path))
    keep.double_click(keep.node("Hall"))
    assert keep.workspace.tiles.width() == width + 90


def test_many_tabs_in_play_push_neither_the_graph_tab_nor_a_dock_out_of_sight(keep):
    keep.window.resize(1280, 720)
    session = keep.workspace.session
    for number in range(9):
        session.open_scene(scene_edits.add_scene(session.document, f"A long name for room {number}"))
    session.open_scene(keep.scene("Hall"))
    keep.keys("F6")
    keep.click(keep.tab("Profiler"))
    session.open_scene(keep.scene("Hall"))
    assert "Layers" in panels(keep)
    room = QRect(0, 0, 1280, keep.workspace.statusBar().y())
    assert all(room.contains(dock.geometry()) for dock in keep.workspace.docks.by_name.values())
    keep.click(keep.tab("Graph"))
    assert (keep.workspace.tabs.current, keep.window.size().toTuple()) == (keep.workspace.tabs.graph, (1280, 720))
