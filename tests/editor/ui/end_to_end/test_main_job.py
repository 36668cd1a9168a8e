"""The whole job, with the mouse and the keys alone."""

import shutil

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QToolButton

from doorsmith.model.map.tiles import Tile
from doorsmith.model.project.project import read_project
from doorsmith_editor.project.document.document import Document
from support.driver import RIGHT
from support.games import contents


def doors(scene):
    return [entity for entity in scene.model.entities if entity.components.door]


def go_through(editor, door):
    """Click a door in Play, and note what the curtain shows on the way."""
    run, origin, seen = editor.run, editor.run.context.scene_id, []

    def arrived():
        transition = run.director.transition
        now = "overlay" if transition.overlay else "fade" if 0 < transition.darkness < 1 else None
        if now and seen[-1:] != [now]:
            seen.append(now)
        return run.context.scene_id != origin and not run.director.busy

    editor.wait(lambda: not run.director.busy)
    editor.click(editor.in_game(*door.pos))
    editor.wait(arrived)
    return seen


def test_design_wire_play_check_and_export(editor, tmp_path, cli):
    folder = tmp_path / "cave game"
    editor.answering(lambda: editor.click(editor.at(editor.app.welcome.cards["new"])), editor.enter_path(folder))
    graph, fresh = editor.workspace.tabs.graph, contents(folder)

    # The graph: add, rename, delete and join scenes.
    for name in ("Spare", "Hole"):
        editor.keys("Ctrl+Shift+N")
        editor.type(name)
        editor.keys("Return")
    editor.keys("F2")
    editor.type("Cave")
    editor.keys("Return")
    editor.click(editor.node("Spare"))
    editor.keys("Del")
    assert [scene.model.title for scene in graph.diagram.nodes] == ["Meadow", "Cave"]
    meadow, cave = editor.scene("Meadow"), editor.scene("Cave")
    assert graph.diagram.startup is meadow
    editor.drag(editor.node("Meadow"), editor.node("Cave"))
    assert {(edge.origin, edge.target) for edge in graph.diagram.edges} == {(meadow, cave), (cave, meadow)}

    # The canvas: tiles on two layers, walls, places and a dragged archetype.
    editor.double_click(editor.node("Cave"))
    editor.click(editor.tile(1, 0))
    editor.drag(editor.cell(2, 2), editor.cell(8, 2))
    editor.click(editor.item(editor.workspace.layers.list, "Details"))
    editor.click(editor.cell(2, 3))
    ground, details = cave.grids["ground"], cave.grids["details"]
    assert [ground.tile(int(code)) for code in ground.cells[2, 1:10]] == [None, *[Tile("indoors", 1, 0)] * 7, None]
    assert (ground.cells[3, 2], details.tile(int(details.cells[3, 2]))) == (0, Tile("indoors", 1, 0))
    editor.keys("W")
    editor.drag(editor.cell(14, 1), editor.cell(14, 4))
    editor.click(editor.cell(14, 2), RIGHT)
    assert cave.walls[:6, 14].tolist() == [True, True, False, True, True, False]
    editor.click(editor.tab("Archetypes"))
    editor.keys("P")
    editor.click(editor.cell(9, 8))
    editor.keys("M")
    editor.click(editor.cell(4, 9))
    editor.fill_in("id", "ledge")
    assert cave.model.places == {"start": (9.5, 8.5), "ledge": (4.5, 9.5)}
    editor.drag(editor.item(editor.workspace.archetypes.palette_list, "Gem"), editor.cell(6, 8))
    editor.drag(editor.cell(6, 8), editor.cell(7, 9))
    editor.fill_in("id", "prize")
    editor.fill_in("pickup.count", "3")
    assert (cave.entity("prize").pos, cave.entity("prize").components.pickup.count) == ((7.5, 9.5), 3)

    # A door's ends are chosen from lists.
    editor.double_click(editor.item(editor.workspace.scenes, "Meadow"))
    editor.click(editor.cell(*map(int, doors(meadow)[0].pos)))
    assert editor.options("door.to") == ["Nowhere", "Meadow", "Cave"]
    editor.choose("door.at", "Ledge  (place)")
    assert doors(meadow)[0].components.door.at == "ledge"

    # Problems are live, and a click goes to the culprit.
    editor.click(editor.tab("Cave"))
    editor.click(editor.cell(4, 9))
    editor.answering(lambda: editor.keys("Del"), editor.confirm)
    editor.wait(lambda: editor.workspace.problems.topLevelItemCount() == 1)
    editor.keys("F5")
    assert editor.workspace.play.game is None
    editor.click(editor.tab("Problems"))
    editor.click(editor.item(editor.workspace.problems, "ledge"))
    assert editor.workspace.tabs.canvas.scene is meadow
    assert editor.workspace.session.selection.names == (doors(meadow)[0].id,)
    editor.keys("Ctrl+Z")
    editor.wait(lambda: editor.workspace.problems.topLevelItemCount() == 0)

    # Play: the open scene with its unsaved edits, then the whole game.
    authored = {path: scene.encode() for path, scene in editor.project.scenes.items()}
    editor.click(editor.tab("Cave"))
    editor.click(editor.at(editor.field("play", QToolButton)))
    assert [entry.name for entry in editor.run.context.build.banks] == ["Cave"]
    editor.hold_until(Qt.Key.Key_Right, lambda: editor.run.context.player.position.x > 10)
    editor.keys("F8")
    editor.choose("profile", "Whole game")
    editor.click(editor.at(editor.field("play", QToolButton)))
    context = editor.run.context
    way_in = context.world.find(doors(meadow)[0].id).handle
    assert go_through(editor, doors(meadow)[0]) == ["fade", "overlay", "fade"]
    assert (way_in.get(), context.player.position) == (None, (4.5, 9.5))
    editor.click(editor.in_game(7.5, 9.5))
    editor.wait(lambda: context.state.inventory["gem"] == 3)
    go_through(editor, doors(cave)[0])
    assert way_in.get() is None
    go_through(editor, doors(meadow)[0])
    assert context.world.find("prize") is None
    editor.keys("F8")
    assert editor.workspace.tabs.canvas.scene is cave
    assert {path: scene.encode() for path, scene in editor.project.scenes.items()} == authored
    assert contents(folder) == fresh

    # Undo everything, redo everything, and save.
    history, steps = editor.workspace.session.document.history, 0
    while history.next_undo:
        editor.keys("Ctrl+Z")
        steps += 1
    assert not editor.window.isWindowModified()
    editor.keys(*["Ctrl+Shift+Z"] * steps)
    editor.keys("Ctrl+S")
    assert {path: scene.encode() for path, scene in read_project(folder).scenes.items()} == authored

    # Export, and play that with the project gone.
    editor.answering(lambda: editor.keys("Ctrl+E"), editor.export_banks(tmp_path / "out"))
    shutil.rmtree(folder)
    tour = tmp_path / "prize.tour"
    tour.write_text(f"use {doors(meadow)[0].id}\nuse prize\nexpect count('gem') == 3\n")
    assert cli("play", tmp_path / "out", "--headless", "--tour", tour)[0] == 0


def test_two_real_tiled_maps_are_joined_walked_and_exported(editor, shared, tmp_path, cli):
    island, outside = shared / "corpus/tiled/rpg/island.tmx", shared / "corpus/tiled/orthogonal-outside.tmx"
    card = editor.at(editor.app.welcome.cards["import"])
    editor.answering(
        lambda: editor.click(card), editor.enter_path(island), editor.confirm, editor.enter_path(tmp_path / "isles")
    )
    editor.answering(lambda: editor.keys("Ctrl+I"), editor.enter_path(outside), editor.confirm)
    editor.drag(editor.node("island"), editor.node("orthogonal-outside"))
    editor.keys("F5")
    (door,) = doors(editor.scene("island"))
    go_through(editor, door)
    assert editor.run.context.scene_id == "orthogonal-outside"
    editor.keys("F8")
    editor.answering(lambda: editor.keys("Ctrl+E"), editor.export_banks(tmp_path / "out"))
    (tmp_path / "there.tour").write_text(f"use {door.id}\nexpect scene() == 'orthogonal-outside'")
    assert cli("play", tmp_path / "out", "--headless", "--tour", tmp_path / "there.tour")[0] == 0


def test_a_door_out_of_the_open_scene_offers_the_whole_game_with_the_state_kept(editor, game):
    game.set(transition={"fade_out_ms": 0, "fade_in_ms": 0})
    game.write("scenes/broken.json", "{")
    editor.app.show_document(Document.open(game.path))
    editor.double_click(editor.node("Vault"))
    editor.keys("F6")  # the broken file elsewhere does not hold it up
    editor.click(editor.in_game(6.5, 5.5))
    editor.wait(lambda: editor.run.context.state.inventory["gem"])
    editor.click(editor.in_game(1.5, 3.5) + QPoint(1, 1))
    editor.wait(lambda: "Hall is not part of this run" in editor.workspace.play.game.presenter.messages.text)
    editor.keys("G")
    assert "broken.json" in editor.workspace.play.game.presenter.messages.text
    editor.project.unreadable.clear()
    editor.keys("E")
    editor.wait(lambda: "Press G" in editor.workspace.play.game.presenter.messages.text)
    editor.keys("G")
    editor.wait(lambda: editor.run.game.current_scene() == "hall")
    assert editor.run.game.count("gem") == 1
