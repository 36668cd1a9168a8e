import gc
import threading

import pytest

from doorsmith import Run, ScriptError
from doorsmith.host import desktop_host
from support.scripts import actor, script, taken

LAST_WORD = "\nclass Last(WorldSystem):\n def on_world_destroy(self): note(self, 'end')"


@pytest.fixture(autouse=True)
def no_thread_is_left():
    before = set(threading.enumerate())
    yield
    assert set(threading.enumerate()) <= before


def closes(run):
    run.close()
    run.close()
    return not len(run.game.world)


@pytest.mark.parametrize(("line", "message"), [("1 / 0", "ZeroDivisionError"), ("sys.exit(3)", "cannot exit")])
def test_a_fault_names_the_script_line_and_entity_and_pauses_after_the_tick(game, play, notes, line, message):
    script(
        game,
        f"""
        class A(Behaviour):
            def fixed_update(self, dt):
                if self.game.tick == 2 and self.entity.id == "bad": {line}
                note(self, self.entity.id)
        """,
    )
    game.add("hall", actor("bad", "A"), actor("good", "A"))
    run = play().run
    with pytest.raises(ScriptError, match=message) as caught:
        run.frame(5 / 60)
    (problem,) = caught.value.problems
    assert (problem.file, problem.where) == ("scripts/main.py", "line 5, in fixed_update, entity 'bad'")
    run.frame(1)
    assert (run.paused, taken(notes)) == (True, ["bad", "good", "good"])
    run.paused = False
    run.frame(1 / 60)
    assert (notes, closes(run)) == (["bad", "good"], True)


@pytest.mark.parametrize(
    "line",
    [
        "self.game.world.defer(lambda: 1 / 0)",
        "self.game.scene.scheduler.call_later(0, lambda: 1 / 0)",
        "self.listen('bell', lambda event: 1 / 0); self.game.emit_later(0, 'bell')",
    ],
)
def test_a_fault_in_a_callback_is_a_fault_like_any_other(game, play, line):
    script(game, f"class A(Behaviour):\n def start(self):\n  {line}\n  self.game.spawn('crate', (5, 5))")
    game.add("vault", actor("a", "A"))
    run = play()
    with pytest.raises(ScriptError, match=r"line 5.*ZeroDivisionError"):
        run.tour("use east", "wait 1")
    run.run.paused = False
    run.tour("expect population('crate') == 1", "use west", "expect scene() == 'hall'")


@pytest.mark.parametrize("hook", ["on_scene_exit", "on_scene_destroy", "on_scene_enter", "on_staged"])
def test_a_fault_in_a_hook_does_not_break_the_transition(game, play, hook):
    script(game, f"class A(WorldSystem):\n def {hook}(self, _):\n  if self.game.take('bomb'): sys.exit()", "A")
    run = play()
    run.game.give("bomb")
    with pytest.raises(ScriptError, match=hook):
        run.tour("use east")
    run.run.paused = False
    run.tour("use gem", "expect has('gem')")


LOOPS = {
    "plain": "while True: pass",
    "bare except": "while True:\n   try:\n    while True: pass\n   except: pass",
    "sleep": "time.sleep(1000)",
    "through the engine": "self.listen('a', lambda event: None)\n  while True: self.game.emit('a')",
}


@pytest.mark.parametrize("loop", LOOPS)
def test_an_endless_loop_is_stopped_and_the_run_stays_paused(game, play, loop):
    script(game, f"class A(Behaviour):\n def fixed_update(self, dt):\n  {LOOPS[loop]}")
    game.add("hall", actor("a", "A"), actor("b", "A"))
    run = play(script_seconds=0.1).run
    with pytest.raises(ScriptError, match=r"main.py.*entity 'a'.*did not return"):
        run.frame(1 / 60)
    run.paused = False
    run.frame(1 / 60)
    assert (run.paused, run.game.tick, closes(run)) == (True, 1, True)


@pytest.mark.parametrize(
    "text",
    [
        "while True: pass",
        "class A(WorldSystem):\n def __init__(self):\n  while True: pass",
        "class A(SceneSystem):\n def on_scene_load(self, scene):\n  while True: pass",
        "class A(SceneSystem):\n async def on_scene_load(self, scene):\n  while True: pass",
    ],
)
def test_an_endless_loop_at_the_start_is_stopped(game, text):
    script(game, text, "A")
    run = Run(game.build(), host=desktop_host(script_seconds=0.1))
    with pytest.raises(ScriptError, match="did not return"):
        run.frame(0)
    assert closes(run)


def test_an_endless_loop_in_on_destroy_does_not_keep_the_run_open(game, play):
    script(game, "class A(Behaviour):\n def on_destroy(self):\n  while True: pass")
    game.add("hall", actor("a", "A"), actor("b", "A"))
    run = play(script_seconds=0.1).run
    with pytest.raises(ScriptError, match="did not return"):
        run.close()
    assert closes(run)


@pytest.mark.parametrize(
    "body",
    [
        "await asyncio.Event().wait()",
        "await asyncio.gather(asyncio.sleep(1000), asyncio.sleep(1000))",
        "for _ in range(100_000):\n    try: await asyncio.sleep(0)\n    except: pass",
    ],
)
def test_a_load_that_never_finishes_is_ended_by_close(game, notes, caplog, body):
    text = f"class A(SceneSystem):\n async def on_scene_load(self, s):\n  try:\n   {body}\n  finally: note(self, 'out')"
    script(game, text + LAST_WORD, "A", "Last")
    run = Run(game.build(), options={"notes": notes})
    for _ in range(20):
        run.frame(1)
    assert (run.director.transition.overlay, closes(run)) == (True, True)
    assert notes == ["out", "end"]
    del run
    gc.collect()
    assert not caplog.records


def test_an_exit_in_an_async_load_is_a_failed_load(game):
    script(game, "class A(SceneSystem):\n async def on_scene_load(self, scene): sys.exit()", "A")
    with Run(game.build()) as run:
        run.frame(0)
        assert "cannot exit" in run.failure


def test_a_script_cannot_drive_or_close_its_own_run(game, play, notes):
    script(game, "class A(WorldSystem):\n def fixed_update(self, dt): self.game.options['notes'][0].close()", "A")
    notes.append(run := play().run)
    with pytest.raises(ScriptError, match="cannot drive"):
        run.frame(1 / 60)
    assert closes(run)
