"""The graph and the world view, with the mouse and the keys."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage

from doorsmith.model.project.project import read_project
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.links.edge_doors import edge_doors
from doorsmith_editor.ui.graph.diagram import Diagram
from doorsmith_editor.ui.graph.marks import NodeMark
from doorsmith_editor.ui.graph.wires import curve
from support.games import thing

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def trio(editor, game):
    """The hall and the vault, and a crypt that a rule of the vault leads to."""
    game.scene("crypt")
    game.set(scenes=[f"scenes/{name}.json" for name in ("hall", "vault", "crypt")])
    game.set("vault", rules=[{"on": "game.won", "do": [{"travel": "crypt"}]}])
    game.door("vault", needs="gem")
    for name, node in {"hall": [0, 0], "vault": [400, 0], "crypt": [400, 300]}.items():
        game.set(name, editor={"node": node})
    editor.app.show_document(Document.open(game.path))
    return editor


def spot(editor, point):
    view = editor.workspace.tabs.current
    editor.at(view)
    return editor.at(view, view.to_widget(point).toPoint())


def wire(editor, two_way):
    return next(each for each in editor.workspace.tabs.graph.diagram.wires if each.two_way == two_way)


def routes(editor):
    return {(edge.origin.model.title, edge.target.model.title) for edge in editor.workspace.tabs.graph.diagram.edges}


def test_dragging_ends_rewires_doors_and_travel_actions(trio):
    before = routes(trio)
    trio.drag(spot(trio, wire(trio, True).head.point), trio.node("Crypt"))
    assert routes(trio) == {("Hall", "Crypt"), ("Crypt", "Hall"), ("Vault", "Crypt")}
    (moved,) = trio.scene("Crypt").model.entities
    assert (moved.components.door.needs, trio.scene("Hall").model.entities[0].components.door.at) == ("gem", moved.id)
    trio.keys("Ctrl+Z")
    assert routes(trio) == before
    trio.drag(spot(trio, wire(trio, False).head.point), trio.node("Hall"))
    assert trio.scene("Vault").model.rules[0].do[0].travel == "hall"


def test_an_end_dropped_on_empty_space_makes_a_connected_scene_in_one_step(trio):
    trio.drag(spot(trio, wire(trio, True).head.point), spot(trio, QPointF(100, 370)))
    trio.type("Cellar")
    trio.keys("Return")
    assert routes(trio) == {("Hall", "Cellar"), ("Cellar", "Hall"), ("Vault", "Crypt")}
    trio.keys("Ctrl+Z")
    assert not trio.workspace.session.document.modified


def test_a_double_click_on_a_wire_goes_to_the_nearer_door(trio):
    pair = wire(trio, True)
    trio.double_click(spot(trio, curve(pair.tail, pair.head).pointAtPercent(0.7)))
    assert (trio.workspace.tabs.canvas.scene, trio.workspace.session.selection.names) == (
        trio.scene("Vault"),
        ("west",),
    )


def test_selecting_grouping_moving_collapsing_and_arranging(trio):
    graph, vault, crypt = trio.workspace.tabs.graph, trio.scene("Vault"), trio.scene("Crypt")
    trio.drag(spot(trio, QPointF(340, 470)), trio.node("Vault"))
    assert set(graph.selected_scenes()) == {vault, crypt}
    trio.keys("Ctrl+Shift+G")
    trio.type("Deeps")
    trio.keys("Return")
    trio.drag(spot(trio, QPointF(500, 380)), spot(trio, QPointF(460, 400)))
    assert [each.model.editor.stored() for each in (vault, crypt)] == [
        {"node": [360, 20], "group": "Deeps"},
        {"node": [360, 320], "group": "Deeps"},
    ]
    trio.click(spot(trio, graph.diagram.groups["Deeps"].toggle.center()))
    assert (set(graph.diagram.hidden), len(graph.diagram.wires)) == ({vault, crypt}, 1)
    trio.keys("Ctrl+Alt+C", "Ctrl+Alt+A")
    assert graph.diagram.nodes[crypt] == (360, 320)
    trio.click(trio.node("Vault"), keys=SHIFT)
    trio.keys("Ctrl+Alt+U")
    assert (vault.model.editor.node, crypt.model.editor.node) == ((360, 20), None)


def test_search_steps_through_what_matches(trio):
    graph = trio.workspace.tabs.graph
    trio.keys("Ctrl+F")
    trio.type("l")
    assert graph.selected_scenes() == [trio.scene("Hall")]
    trio.keys("Return")
    assert graph.selected_scenes() == [trio.scene("Vault")]
    trio.keys("Ctrl+A")
    trio.type("gem")
    assert graph.search.found == [trio.scene("Vault")]
    trio.keys("Escape")
    assert not graph.search.box.isVisible()


def test_marks_show_and_clear_and_the_minimap_moves_the_view(trio):
    graph = trio.workspace.tabs.graph

    def title_colour():
        point = graph.to_widget(graph.diagram.box(trio.scene("Hall")).topLeft() + QPointF(120, 8))
        return graph.grab().toImage().pixelColor(point.toPoint())

    trio.at(graph)
    plain = title_colour()
    graph.set_marks("solver", {"hall": NodeMark(tint="#ff0000", badge="stuck"), "gone": NodeMark(lit=True)})
    assert title_colour().red() > plain.red()
    graph.set_marks("solver", {})
    assert title_colour() == plain
    assert not graph.minimap.isVisible()
    trio.keys("Ctrl+=", "Ctrl+=", "Ctrl+=")
    trio.click(trio.at(graph.minimap, QPoint(40, 25)))
    assert graph.diagram.node_at(graph.visible().center()) is trio.scene("Hall")


def test_a_drag_out_of_the_minimap_keeps_the_graph_in_view(trio):
    graph = trio.workspace.tabs.graph
    trio.at(graph)
    trio.keys("Ctrl+=", "Ctrl+=", "Ctrl+=")
    trio.drag(trio.at(graph.minimap), trio.at(graph.minimap, QPoint(-300, 25)))
    assert graph.visible().intersects(graph.diagram.box(trio.scene("Hall")))


def test_a_thumbnail_follows_an_edit(trio):
    graph, hall = trio.workspace.tabs.graph, trio.scene("Hall")
    trio.wait(lambda: graph.thumbnails.get(hall, 256))
    before = graph.thumbnails.get(hall, 256).copy()
    trio.workspace.session.document.set_model(hall, hall.model.changed(entities=[]), "Clear")
    trio.wait(lambda: graph.thumbnails.get(hall, 256) != before)


def test_the_graph_is_exported_as_a_picture(trio, tmp_path):
    action = trio.window.findChild(type(trio.window.actions()[0]), "graph_picture")
    button = trio.workspace.tabs.graph_tools.widgetForAction(action)
    trio.answering(lambda: trio.click(trio.at(button)), trio.enter_path(tmp_path / "map"))
    assert QImage(str(tmp_path / "map.png")).width() > 600


def test_scenes_snap_in_the_world_and_a_shared_wall_opens(trio):
    trio.keys("Ctrl+Alt+W")
    world, hall, vault = trio.workspace.tabs.current, trio.scene("Hall"), trio.scene("Vault")
    home, away = world.boxes()[hall], world.boxes()[vault]
    trio.drag(spot(trio, away.center()), spot(trio, home.center() + QPointF(home.width() + 7, 2)))
    assert (hall.model.editor.world, vault.model.editor.world) == ((0, 0), (home.width(), 0))
    assert (hall.model.editor.node, edge_doors(hall)) == ((0, 0), [])
    trio.double_click(spot(trio, QPointF(home.right() - 2, home.center().y())))
    assert [(door.edge, door.to) for _, door in edge_doors(hall)] == [("east", "vault")]
    trio.click(spot(trio, world.boxes()[vault].center()))
    trio.keys("Left")  # into the hall, which is refused
    assert vault.model.editor.world == (home.width(), 0)
    trio.keys("Down")
    assert edge_doors(hall)[0][0].components.body.size == (0.5, 2)


def test_two_hundred_scenes_are_laid_out_compactly_with_no_overlap(game):
    names = [f"room{number}" for number in range(200)]
    for number, name in enumerate(names):
        exits = [other for other in (number + 1 if (number + 1) % 20 else 200, number + 20) if other < 200]
        game.scene(name, [thing(f"to{other}", "door", 5.5, 3.5, door={"to": names[other]}) for other in exits])
    game.set(scenes=[f"scenes/{name}.json" for name in names])
    diagram = Diagram(ProjectIndex(read_project(game.path)), {})
    assert not any(a.intersects(b) for a, b in combinations(diagram.boxes.values(), 2))
    assert sum(each.stubbed for each in diagram.wires) < 10
