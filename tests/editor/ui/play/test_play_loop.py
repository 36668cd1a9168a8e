"""The Play loop, in the editor's window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from doorsmith.model.components.entity import Placement
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.actions.play import play_tools
from doorsmith_editor.ui.play.tables import children
from support.games import thing

SCRIPT = """
    from doorsmith import *
    class S(Behaviour):
        def fixed_update(self, dt):
            self.game.variables['edition'] = {}
"""


@pytest.fixture
def keep(editor, game):
    game.set(transition={"fade_out_ms": 0, "fade_in_ms": 0}, items={"gem": {}})
    game.write("scripts/s.py", SCRIPT.format(1))
    game.add("vault", thing("bug", "moth", 8.5, 6.5, scripts=[{"class": "scripts/s.py:S"}]))
    game.write("tours/good.tour", "use east\nuse gem\nexpect has('gem')")
    game.write("tours/bad.tour", "wait 1\nexpect has('gem')")
    editor.app.show_document(Document.open(game.path))
    return editor


def texts(tree):
    def below(item):
        return [each for child in children(item) for each in [(child.text(0), child.text(1)), *below(child)]]

    return below(tree.invisibleRootItem())


def play_into_the_vault(editor):
    editor.workspace.play.show_tour("use east\nwait 5", "In")
    editor.keys("Shift+F8", "Shift+F8")
    editor.wait(lambda: editor.workspace.play.driver is None)
    editor.workspace.play.toggle_pause()


def test_a_shown_tour_names_its_line_and_pauses_at_its_end(keep):
    keep.workspace.play.show_tour("wait 1\nhold right 12", "Stroll")
    keep.wait(lambda: keep.workspace.play.game.presenter.caption == "Stroll, line 2: hold right 12")
    keep.wait(lambda: keep.run.paused)
    assert keep.workspace.play.game.presenter.caption == "Paused. The tour has ended."
    keep.workspace.play.toggle_pause()
    keep.wait(lambda: not keep.workspace.play.game.presenter.caption)
    x = keep.run.game.player.position.x
    keep.hold_until(Qt.Key.Key_Left, lambda: keep.run.game.player.position.x < x)


def test_a_shown_tour_that_fails_pauses_there_and_says_why(keep):
    keep.workspace.play.show_tour("wait 1\nexpect has('crown')\nhold right 12", "Stroll")
    keep.wait(lambda: keep.run.paused)
    why = "Paused. Stroll failed at line 2: expected has('crown'), but has('crown') is false"
    assert keep.workspace.play.game.presenter.caption == why


def test_play_begins_by_a_door_with_a_named_set_and_then_at_the_cursor(keep):
    keep.workspace.session.open_scene(keep.scene("vault"))

    def fill_in(dialog):
        QTest.keyClick(dialog.arrival, Qt.Key.Key_Down)
        assert dialog.arrival.currentText() == "By Door to Vault, from Hall"
        QTest.keyClicks(dialog.name, "Rich")
        gem = children(children(dialog.tree.invisibleRootItem())[0])[0]
        dialog.tree.setCurrentItem(gem)
        QTest.keyClick(dialog.tree, Qt.Key.Key_Space)
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    keep.answering(lambda: keep.keys("Shift+F4"), fill_in)
    assert (keep.run.context.scene_id, keep.run.game.count("gem")) == ("vault", 1)
    assert keep.run.game.player.position.x < 3
    assert keep.project.game.model.editor.loadouts["Rich"].items == {"gem": 1}
    keep.keys("F8")
    keep.click(keep.cell(7, 2))
    keep.keys("F4")
    assert keep.run.game.player.position == pytest.approx((7.5, 2.5), abs=0.1)
    assert keep.run.game.count("gem") == 1


def test_edits_and_saved_scripts_reach_the_game_with_the_player_in_place(keep, game):
    play_into_the_vault(keep)
    where, vault, document = keep.run.game.player.position, keep.scene("vault"), keep.workspace.session.document
    crate = Placement.model_validate(thing("box", "crate", 7.5, 2.5))
    document.set_model(vault, vault.model.changed(entities=(*vault.model.entities, crate)), "Add")
    keep.wait(lambda: keep.run.context.world.find("box"))
    assert keep.workspace.play.recording().opening.state["scene"] == "vault"
    game.write("scripts/s.py", SCRIPT.format(22))
    keep.wait(lambda: keep.run.context.state.variables["edition"] == 22)
    assert keep.run.game.player.position == where

    transport = play_tools(keep.workspace).transport
    game.write("scripts/s.py", SCRIPT.format("("))
    keep.wait(lambda: "not in the running game" in transport.warning.text())
    game.write("scripts/s.py", SCRIPT.format(333))
    document.set_model(keep.project.game, keep.project.game.model.changed(items={"gem": {"count": 4}}), "Give")
    keep.wait(lambda: "Starting items can only count from the start" in transport.warning.text())
    keep.click(keep.at(transport.restart))
    assert (keep.run.context.scene_id, keep.run.game.count("gem")) == ("hall", 4)
    assert not transport.warning.isVisible()


def test_rewinding_goes_back_past_a_live_edit_which_is_applied_again_on_playing(keep, game):
    def edition():
        return keep.run.context.state.variables["edition"]

    def scrub(x):
        keep.click(keep.at(transport.slider, QPoint(x, 8)))
        keep.wait(lambda: play.driver is None)

    play_into_the_vault(keep)
    play, transport = keep.workspace.play, play_tools(keep.workspace).transport
    game.write("scripts/s.py", SCRIPT.format(22))
    keep.wait(lambda: edition() == 22 and play.recorder.position > 3)
    keep.keys("F7")
    end = keep.run.state_hash()
    scrub(20)
    assert (keep.run.context.scene_id, "before an edit" in transport.warning.text()) == ("hall", True)
    scrub(transport.slider.width() - 1)
    assert (keep.run.state_hash(), transport.warning.isVisible()) == (end, False)
    play.seek(play.history.position - play.recorder.position - 1)
    keep.wait(lambda: play.driver is None)
    assert edition() == 1
    keep.keys("F7")
    keep.wait(lambda: edition() == 22)
    keep.workspace.session.notify("A notice")
    toast = keep.workspace.toast
    assert keep.at(toast, toast.rect().bottomLeft()).y() < keep.at(transport, QPoint()).y()


def test_the_slider_rewinds_across_a_door_and_the_recording_replays(keep, game, cli, tmp_path):
    play_into_the_vault(keep)
    keep.keys("F7")
    play, transport, tick = keep.workspace.play, play_tools(keep.workspace).transport, keep.run.game.tick
    keep.keys("F10")
    assert (keep.run.game.tick, keep.run.paused) == (tick + 1, True)
    assert list(keep.workspace.tabs.graph.graph_painter.annotations.channels["play"]) == ["vault"]
    end = keep.run.state_hash()
    keep.click(keep.at(transport.slider, QPoint(20, 8)))
    keep.wait(lambda: play.driver is None)
    assert (keep.run.context.scene_id, keep.run.paused) == ("hall", True)
    tick = keep.run.game.tick
    keep.keys("F10")  # which must not drop what lies ahead
    keep.wait(lambda: play.driver is None)
    assert (keep.run.game.tick, keep.run.paused) == (tick + 1, True)
    keep.click(keep.at(transport.replay))
    keep.wait(lambda: play.driver is None)
    assert keep.run.state_hash() == end

    keep.keys("F8")
    assert set(play_tools(keep.workspace).trail.strokes) == {"hall", "vault"}
    file, actions = tmp_path / "run.recording", keep.app.menus.actions
    keep.answering(actions["save_recording"].trigger, keep.enter_path(file))
    assert cli("play", game.path, "--headless", "--replay", file, "--json")[1]["hash"] == end
    keep.answering(actions["open_recording"].trigger, keep.enter_path(file))
    keep.wait(lambda: "The replay matches" in keep.workspace.console.toPlainText().rpartition("Play: ")[2])
    assert keep.run.state_hash() == end


def test_the_panels_and_overlays_show_the_running_game(keep):
    play_into_the_vault(keep)
    keep.keys("F7")
    parts, plain = play_tools(keep.workspace), keep.workspace.play.game.grab().toImage()
    keep.keys("Shift+F6")
    assert keep.workspace.play.game.grab().toImage() != plain
    for panel in ("Live", "Events"):
        keep.workspace.docks.show(panel)
    keep.wait(lambda: ("edition", "1") in texts(parts.live.values))
    keep.click(keep.item(parts.live.tree, "bug"))
    assert ("position", "8.5, 6.5") in texts(parts.live.values)
    keep.wait(lambda: "scene.left" in [name for _, name in texts(parts.events.tree)])
    keep.app.menus.actions["profiler"].trigger()
    QApplication.processEvents()
    assert {"Movement", "Drawing"} <= dict(texts(parts.profiler.systems)).keys()
    assert [name for name, _ in texts(parts.profiler.transitions)] == ["Vault", "Hall"]
    assert "Entities: 4" in parts.profiler.counts.text()


def test_the_tours_panel_says_which_pass_and_where_one_fails(keep):
    keep.keys("Shift+F9")
    tree = play_tools(keep.workspace).tours.tree
    keep.wait(lambda: dict(texts(tree))["good"].startswith("Passed"))
    assert dict(texts(tree))["bad"] == "Failed at line 2: expected has('gem'), but has('gem') is false"


@pytest.mark.parametrize(("tour", "result"), [("good", "Passed"), ("bad", "Failed at line 2: expected has('gem')")])
def test_a_watched_tour_leaves_its_result_in_the_panel(keep, tour, result):
    keep.keys("Shift+F9")
    panel = play_tools(keep.workspace).tours
    keep.wait(lambda: panel.run_all.text() == "Run all")
    keep.fill_in("name", "Tower")
    assert dict(texts(panel.tree))[tour].startswith("Before the last edit")
    keep.click(keep.item(panel.tree, tour))
    keep.click(keep.at(panel.watch))
    keep.workspace.play.speed = 4
    keep.wait(lambda: dict(texts(panel.tree))[tour].startswith(result), 60)


def test_a_wall_painted_during_play_reaches_the_game_and_undo_takes_it_away(keep):
    keep.workspace.session.open_scene(keep.scene("hall"))
    keep.keys("F6")
    keep.click(keep.tab("Hall"))
    keep.workspace.toolbox.set_tool("brush")
    keep.workspace.toolbox.set_paint("walls")
    keep.click(keep.cell(5, 3))
    keep.wait(lambda: keep.run.game.scene.blocked(5, 3))
    assert keep.run.game.player.position == (3.5, 3.5)
    keep.keys("Ctrl+Z")
    keep.wait(lambda: not keep.run.game.scene.blocked(5, 3))


def test_going_through_as_whole_game_begins_a_recording_of_the_whole_game(keep):
    keep.workspace.session.open_scene(keep.scene("hall"))
    keep.keys("F6", "Shift+F8", "Shift+F8")
    keep.click(keep.in_game(9.5, 3.5))
    keep.wait(lambda: "Press G" in keep.workspace.play.game.presenter.messages.text)
    keep.keys("G")
    keep.wait(lambda: keep.workspace.play.recording().only is None)
    assert keep.workspace.play.recording().opening.state["scene"] == "vault"


@pytest.mark.parametrize("overlay", ["triggers", "routes"])
def test_triggers_and_routes_are_drawn_when_asked_for(editor, game, overlay):
    game.set(transition={"fade_out_ms": 0, "fade_in_ms": 0})
    patrol = {"states": [{"name": "round", "acts": "patrol", "route": ["start", "east"]}]}
    game.add("hall", thing("guard", "moth", 6.5, 5.5, brain=patrol, body={"size": [1, 1], "trigger": True}))
    editor.app.show_document(Document.open(game.path))
    editor.keys("F5", "F10", "F10")
    plain = editor.workspace.play.game.grab().toImage()
    editor.app.menus.actions[f"show_{overlay}"].trigger()
    assert editor.workspace.play.game.grab().toImage() != plain
