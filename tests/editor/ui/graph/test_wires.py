"""Selecting and editing wires in the graph, with the mouse and the keys."""

import random
from itertools import product

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QListWidget, QMenu

from doorsmith.backends.qt.images import pixels_of
from doorsmith.model.project.project import read_project
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits.notes_edits import set_note
from doorsmith_editor.ui.graph.diagram import Diagram
from doorsmith_editor.ui.graph.wire_paths import path_of
from support.driver import RIGHT
from support.games import thing, walk


def opened(editor, game):
    for name, node in {"hall": [0, 0], "vault": [400, 0]}.items():
        game.set(name, editor={"node": node})
    editor.app.show_document(Document.open(game.path))
    return editor


@pytest.fixture
def pair(editor, game):
    return opened(editor, game)


def on_wire(editor):
    graph = editor.workspace.tabs.graph
    editor.at(graph)
    return editor.at(graph, graph.to_widget(path_of(graph.diagram.wires[0]).pointAtPercent(0.5)).toPoint())


def doors(editor):
    """By the scene's id."""
    catalogue = editor.project.catalogue()
    found = (
        (scene.model.id, catalogue.components(each).door)
        for scene in editor.project.all_scenes()
        for each in scene.model.entities
    )
    return {name: door for name, door in found if door}


def wire_menu(editor):
    point = on_wire(editor)
    editor.click(point, RIGHT)
    if QApplication.activePopupWidget() is None:  # only a real window system sends this after the click
        graph = editor.workspace.tabs.graph
        event = QContextMenuEvent(
            QContextMenuEvent.Reason.Mouse, graph.mapFrom(editor.window, point), editor.window.mapToGlobal(point)
        )
        QApplication.sendEvent(graph, event)
    return QApplication.activePopupWidget()


def pick(editor, *texts):
    menu = wire_menu(editor)
    for text in texts:
        action = next(each for each in menu.actions() if each.text() == text)
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        # With PySide 6.10, the menu that `action.menu()` gives dies with the action's wrapper.
        if menu := next((each for each in menu.findChildren(QMenu) if each.title() == text), None):
            editor.wait(menu.isVisible)
    editor.refocus()


def undoes_in_one_step(editor):
    editor.qtbot.wait(1)  # until a form that was replaced has gone, with its list
    editor.refocus()
    editor.workspace.tabs.graph.setFocus()
    editor.keys("Ctrl+Z")
    return not editor.workspace.session.document.modified


def headings(editor):
    QApplication.processEvents()
    return {each.text() for each in editor.workspace.inspector.findChildren(QLabel) if each.isVisible()}


def test_a_click_on_a_wire_shows_both_doors_and_one_key_can_open_both(pair):
    pair.click(on_wire(pair))
    assert {"Hall ↔ Vault", "Door in Hall", "Door in Vault"} <= headings(pair)
    pair.fill_in("wire.needs", "gem")
    pair.refocus()  # from the list of names that opened
    box = pair.field("wire.consumes", QCheckBox)
    pair.click(pair.at(box, box.rect().topLeft() + QPointF(6, box.height() / 2).toPoint()))
    assert [(door.needs, door.consumes, door.lock) for door in doors(pair).values()] == [
        ("gem", True, "vault_door")
    ] * 2
    pair.fill_in("door 1.needs", "crown")
    assert [door.needs for door in doors(pair).values()] == ["gem", "crown"]
    pick(pair, "Unlock")
    assert [(door.needs, door.consumes, door.lock) for door in doors(pair).values()] == [(None, False, None)] * 2


def test_the_menu_locks_a_wire_and_offers_nothing_that_is_disabled(pair):
    menu = wire_menu(pair)
    assert all(each.isEnabled() for each in menu.actions())
    menu.close()
    pick(pair, "Lock with", "Gem")
    assert [door.needs for door in doors(pair).values()] == ["gem", "gem"]
    assert undoes_in_one_step(pair)


def test_one_way_reversed_and_two_way_again_keep_the_doors_where_they_were(pair, game):
    before = doors(pair)
    pick(pair, "One way: Hall → Vault")
    assert list(doors(pair)) == ["hall"]
    assert undoes_in_one_step(pair)
    pair.keys("Ctrl+Shift+Z", "Ctrl+S")
    assert [problem for problem in game.problems() if problem.severity == "error"] == []
    assert walk(game.start("use east"), "wait 1").context.player.position == pytest.approx((2.375, 3.5))
    pick(pair, "Reverse")
    assert doors(pair) == {"vault": before["vault"]}
    assert "Vault → Hall" in headings(pair)
    assert undoes_in_one_step(pair)
    assert "Hall → Vault" in headings(pair)
    pair.choose("direction", "Both ways")
    assert doors(pair) == before


def test_reversing_a_door_that_arrives_at_a_spawn_makes_a_door_there_with_its_lock(editor, game):
    game.scene("vault")
    game.door("hall", at=None, needs="gem")
    editor.click(on_wire(opened(editor, game)))
    editor.choose("direction", "Vault → Hall")
    ((scene, door),) = doors(editor).items()
    assert (scene, door.to, door.at, door.needs) == ("vault", "hall", "east", "gem")
    assert editor.scene("Vault").model.entities[0].facing == "east"
    assert undoes_in_one_step(editor)


@pytest.mark.parametrize("one_way", [False, True])
def test_delete_removes_both_ends_and_undo_selects_the_wire_again(pair, one_way):
    if one_way:
        pick(pair, "One way: Hall → Vault")
        pair.keys("Ctrl+S")
    pair.click(on_wire(pair))
    pair.keys("Del")
    assert [each.id for scene in pair.project.all_scenes() for each in scene.model.entities] == ["gem"]
    assert "Door in Hall" not in headings(pair)
    assert undoes_in_one_step(pair)
    assert "Door in Hall" in headings(pair)


def test_an_item_dropped_on_a_wire_locks_it_and_one_dropped_beside_it_does_not(pair):
    pair.click(pair.tab("Items"))
    gem = pair.item(pair.field("items", QListWidget), "Gem")
    pair.drag(gem, pair.node("Hall"))
    assert not pair.workspace.session.document.modified
    pair.drag(gem, pair.node("Hall"), on_wire(pair))
    assert [door.needs for door in doors(pair).values()] == ["gem", "gem"]
    assert undoes_in_one_step(pair)


def test_a_travel_action_offers_its_rule_and_refuses_to_be_deleted(editor, game):
    game.scene("vault")
    game.scene("hall", rules=[{"on": "game.won", "do": [{"travel": "vault"}]}])
    editor.click(on_wire(opened(editor, game)))
    editor.keys("Del")
    assert not editor.workspace.session.document.modified
    pick(editor, "Edit its rule")
    assert editor.workspace.tabs.current.source is editor.scene("Hall")


def scatter(game, seed, columns, rows):
    """Most of a rough grid of scenes, each with doors to any two others."""
    chance = random.Random(seed)
    spots = chance.sample(
        [
            (x * 320 + chance.randrange(-30, 31), y * 240 + chance.randrange(-20, 21))
            for x in range(columns)
            for y in range(rows)
        ],
        columns * rows * 5 // 6,
    )
    names = ["hall", "vault", *(f"room{number}" for number in range(len(spots) - 2))]
    for name, spot in zip(names, spots, strict=True):
        others = chance.sample([each for each in names if each != name], 2)
        game.scene(
            name, [thing(f"to_{each}", "door", 5.5, 5.5, door={"to": each}) for each in others], editor={"node": spot}
        )


@pytest.mark.parametrize(("seed", "columns", "rows"), [*((seed, 4, 3) for seed in range(4)), (4, 6, 4), (5, 10, 6)])
def test_no_wire_runs_behind_a_node(qapp, game, seed, columns, rows):
    scatter(game, seed, columns, rows)
    diagram = Diagram(ProjectIndex(read_project(game.path)), {})
    for wire in diagram.wires:
        path = path_of(wire)
        points = [path.pointAtPercent(step / 40) for step in range(1, 40)]
        assert not [point for point in points if diagram.node_at(point)]
        assert wire.stubbed or diagram.wire_at(points[20], 2)


@pytest.mark.parametrize("seed", range(3))
def test_the_wires_of_a_dragged_node_lie_as_they_will_once_it_is_dropped(qapp, game, seed):
    scatter(game, seed, 4, 3)
    document = Document.open(game.path)
    before = Diagram(ProjectIndex(document.project), {})
    scene = before.wires[-1].tail.scene
    spans = [wire.span for wire in before.wires]
    x, y = before.nodes[scene]
    dragged = before.moved_wires(before.wires_at([scene]), {scene}, 1500, 100)
    set_note(document, "node", {scene: (x + 1500, y + 100)}, "Move")
    after = Diagram(ProjectIndex(document.project), before.nodes)
    assert [path_of(wire) for wire in dragged] == [path_of(wire) for wire in after.wires_at([scene])]
    assert [wire.span for wire in before.wires] == spans


def test_a_wire_goes_round_a_node_that_is_moved_into_its_way(editor, game):
    game.scene("shed", editor={"node": [300, 400]})
    opened(editor, game)
    editor.drag(editor.node("Vault"), editor.node("Vault") + QPoint(200, 0))
    graph = editor.workspace.tabs.graph
    graph.fit()
    middle = path_of(graph.diagram.wires[0]).pointAtPercent(0.5)
    editor.drag(editor.node("Shed"), on_wire(editor))
    assert graph.diagram.node_at(middle) is editor.scene("Shed")
    assert graph.diagram.node_at(path_of(graph.diagram.wires[0]).pointAtPercent(0.5)) is None


def test_far_out_the_wires_of_a_large_graph_come_to_go_round_nodes(editor, game):
    """Each scene has a door to the next but one in its row. A straight wire would cross the gaps at mid height."""
    for x, y in product(range(20), range(19)):
        doors = [thing("on", "door", 5.5, 5.5, door={"to": f"s{x + 2}_{y}"})] if x < 18 else []
        game.scene(f"s{x}_{y}", doors, editor={"node": [x * 320, 1000 + y * 240]})
    graph = opened(editor, game).workspace.tabs.graph
    graph.fit()

    def shows_inside_a_node():
        pixels = pixels_of(graph.grab().toImage())
        x, y = graph.to_widget(graph.diagram.box(editor.scene("s9_9")).center()).toPoint().toTuple()
        return len(set(pixels[y - 2 : y + 2, x - 1].tolist())) > 1  # far out, a node is a translucent block

    assert shows_inside_a_node()
    editor.wait(lambda: not shows_inside_a_node())
