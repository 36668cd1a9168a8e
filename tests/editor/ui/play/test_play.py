"""Scripts in the editor's Play: attaching them, their faults, and what a run leaves behind."""

import gc
import sys
import textwrap
import threading
import tracemalloc

import pytest
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QToolButton

from doorsmith import Run
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.play.slow_script import ask_to_wait
from doorsmith_editor.ui.solver.background_solver import BackgroundSolver
from support.driver import LEFT
from support.games import thing

HEAD = "import asyncio, sys, time\nfrom doorsmith import *\n"


def press(text):
    """An answer for a message box."""
    return lambda box: QTest.mouseClick(next(each for each in box.buttons() if each.text() == text), LEFT)


def open_with(editor, game, code, system=None):
    game.write("scripts/s.py", HEAD + textwrap.dedent(code).removeprefix("\n"))
    game.set(transition={"fade_out_ms": 0, "fade_in_ms": 0})
    if system:
        game.set(system, systems=["scripts/s.py:S"])
    else:
        game.add("hall", thing("bug", "moth", 6.5, 6.5, scripts=[{"class": "scripts/s.py:S"}]))
    editor.app.show_document(Document.open(game.path))


def pick(editor, button, *path):
    """Go through a button's menu with the keys."""

    def go(menu):
        for text in path:
            while not (menu.activeAction() and menu.activeAction().text().startswith(text)):
                QTest.keyClick(menu, Qt.Key.Key_Down)
            inner = menu.activeAction().menu()
            QTest.keyClick(menu, Qt.Key.Key_Return)
            menu = inner

    editor.in_popup(lambda: editor.click(editor.scroll_to(button)), go)


def is_ready_for_typing():
    field = QApplication.focusWidget()
    return isinstance(field, QLineEdit) and field.visibleRegion().contains(field.rect().center())


def test_an_exception_pauses_play_and_the_console_names_the_script_line_and_entity(editor, game):
    code = """
        class S(Behaviour):
            def fixed_update(self, dt):
                print('<b>tick</b>')
                1 / (self.game.tick - 3)
    """
    open_with(editor, game, code)
    editor.keys("F5")
    editor.wait(lambda: editor.run.paused)
    console = editor.workspace.console
    assert console.isVisible()
    assert "scripts/s.py: line 6, in fixed_update, entity 'bug': ZeroDivisionError" in console.toPlainText()
    assert "<b>tick</b>" in console.toPlainText()
    editor.keys("F7")
    editor.wait(lambda: editor.run.game.tick > 5)


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("sys.exit(3)", "cannot exit"),
        ("while True: pass", "did not return"),
        ("time.sleep(1000)", "did not return"),
        ("while True:\n            try: time.sleep(1)\n            except: pass", "did not return"),
    ],
    ids=["exit", "loop", "sleep", "swallowing"],
)
def test_a_script_that_exits_or_never_returns_leaves_the_editor_working(editor, game, body, says):
    hooks = "".join(f"    def {hook}:\n        {body}\n" for hook in ("fixed_update(self, dt)", "on_destroy(self)"))
    open_with(editor, game, f"class S(Behaviour):\n{hooks}")
    answers = [press("Stop the script")] if says == "did not return" else []
    editor.answering(lambda: (editor.keys("F5"), editor.wait(lambda: editor.run.paused)), *answers)
    assert says in editor.workspace.console.toPlainText()
    editor.keys("F8")
    assert editor.workspace.play.game is None
    editor.fill_in("name", "Still here")
    assert editor.project.game.model.name == "Still here"


def test_stop_ends_a_load_that_never_finishes(editor, game):
    open_with(
        editor,
        game,
        "class S(SceneSystem):\n    async def on_scene_load(self, scene):\n        await asyncio.Event().wait()\n",
        "hall",
    )
    editor.keys("F5")
    editor.qtbot.wait(100)
    editor.click(editor.at(editor.workspace.play.game))
    assert editor.run.director.transition.overlay
    editor.keys("F8")
    assert editor.workspace.tabs.current is editor.workspace.tabs.graph


def test_a_failed_load_offers_go_back_and_retry(editor, game):
    code = """
        tries = []
        class S(SceneSystem):
            def on_scene_load(self, scene):
                tries.append(1)
                assert len(tries) > 2, 'not yet'
    """
    open_with(editor, game, code, "vault")
    editor.keys("F5")
    widget = editor.workspace.play.game
    editor.click(editor.in_game(9.5, 3.5))
    editor.wait(lambda: editor.run.failure and widget.presenter.buttons())  # they are there once they have been drawn
    assert "not yet" in editor.workspace.console.toPlainText()
    editor.click(editor.at(widget, QPointF(*widget.presenter.buttons()[1].centre).toPoint()))
    editor.wait(lambda: not editor.run.holding)
    assert editor.run.game.current_scene() == "hall"
    editor.keys("E")
    editor.wait(lambda: editor.run.failure)
    editor.keys("R")
    editor.wait(lambda: editor.run.game.current_scene() == "vault")


def test_a_new_behaviour_is_written_attached_tuned_and_played_and_each_play_reads_it_afresh(keep, game):
    keep.double_click(keep.node("Vault"))
    keep.click(keep.cell(6, 5))
    pick(keep, keep.field("add component", QPushButton), "Script", "New Behaviour")
    keep.wait(is_ready_for_typing)
    keep.type("shy gem")
    keep.keys("Return")
    keep.fill_in("script.speed", "0.25")
    assert keep.scene("Vault").entity("gem").components.stored()["scripts"] == [
        {"class": "scripts/shy_gem.py:ShyGem", "props": {"speed": 0.25}}
    ]
    keep.keys("F6")
    keep.wait(lambda: keep.run.game.scene.find("gem").velocity.length == pytest.approx(0.25))
    script = game.path / "scripts/shy_gem.py"
    script.write_text(script.read_text().replace("is at", "waits at"))
    keep.keys("F6")
    assert "gem waits at" in keep.workspace.console.toPlainText()


@pytest.mark.parametrize("base", ["WorldSystem", "SceneSystem"])
def test_a_new_system_is_listed_and_runs(keep, base):
    pick(keep, keep.field("add system", QToolButton), f"New {base}")
    keep.wait(is_ready_for_typing)
    keep.type("greeter")
    keep.keys("Return", "F5")
    assert keep.project.game.model.systems == ("scripts/greeter.py:Greeter",)
    assert (
        "Hall is scene number 1" if base == "WorldSystem" else "Welcome to Hall"
    ) in keep.workspace.console.toPlainText()


@pytest.mark.slow
@pytest.mark.no_qt_log  # it would keep each warning of the offscreen platform
def test_a_hundred_rounds_of_play_and_stop_leave_nothing_behind(editor, game):
    code = """
        class S(Behaviour):
            def start(self):
                self.ballast = bytes(100_000)
                self.listen('pickup', print)
    """
    open_with(editor, game, code)

    def measure_after(rounds):
        for _ in range(rounds):
            editor.keys("F5", "F8")
            editor.workspace.console.clear()
        editor.window.findChild(BackgroundSolver).stop()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        runs = sum(type(each) is Run for each in gc.get_objects())
        objects = len(QApplication.allWidgets()), len(editor.window.findChildren(QObject))
        return (runs, objects, threading.active_count(), len(sys.modules)), tracemalloc.get_traced_memory()[0]

    editor.wait(lambda: editor.workspace.session.verdict is not None)  # the graph gets its legend with the first
    measure_after(3)
    tracemalloc.start()
    try:
        (counts, memory), (later_counts, later_memory) = measure_after(3), measure_after(100)
    finally:
        tracemalloc.stop()
    assert later_counts == counts
    assert later_memory - memory < 300_000


@pytest.mark.parametrize("hook", ["start(self)", "fixed_update(self, dt)"])
def test_a_slow_script_is_offered_more_time_and_goes_on_from_its_line(editor, game, tmp_path, hook):
    notes, answered = tmp_path / "notes", tmp_path / "answered"
    code = f"""
        import os

        class S(Behaviour):
            def {hook}:
                if not os.path.exists({str(answered)!r}):
                    with open({str(notes)!r}, "a") as file:
                        file.write("begun ")
                        while not os.path.exists({str(answered)!r}): time.sleep(0.01)
                        file.write("ended")
                    print("It is done")
    """
    open_with(editor, game, code)

    def allow(box):
        assert "scripts/" in box.informativeText()
        tick = editor.run.context.state.tick
        QTest.qWait(50)
        assert editor.run.context.state.tick == tick
        answered.touch()
        press("Allow 10 seconds")(box)

    editor.answering(lambda: (editor.keys("F5"), editor.wait(lambda: editor.run.game.tick > 6)), allow)
    assert notes.read_text() == "begun ended"
    assert editor.workspace.console.toPlainText().count("It is done") == 1
    assert not editor.run.paused


def test_what_the_closing_dialog_sets_off_is_handled_before_a_slow_script_goes_on(editor):
    """As the repaint of the window behind it is."""
    order = []

    def allow(box):
        box.finished.connect(lambda: QTimer.singleShot(0, lambda: order.append("handled")))
        press("Allow 10 seconds")(box)

    editor.answering(lambda: order.append(ask_to_wait(editor.window, None, "scripts/s.py, line 1", 1, 10)), allow)
    assert order == ["handled", True]


def test_the_console_follows_new_lines_unless_it_is_scrolled_back(editor, game):
    open_with(editor, game, "class S(Behaviour): pass")
    console, log = editor.workspace.console, editor.workspace.session.logged.emit
    for number in range(60):
        log(f"line {number}")
    editor.click(editor.tab("Console"))
    bar = console.verticalScrollBar()
    console.resize(console.width(), console.height() // 2)
    log("one more")
    assert bar.value() == bar.maximum() > 0
    bar.setValue(3)
    log("another")
    assert bar.value() == 3
