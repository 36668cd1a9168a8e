"""An `async def on_scene_load`, on each host, and whether or not the program has an event loop of its own."""

import asyncio
import threading

import pytest

from doorsmith import ScriptError
from doorsmith.host import desktop_host, threadless_host
from doorsmith.run import Run
from doorsmith.testing import HeadlessRun
from support.scripts import script

WAITING = """
class A(SceneSystem):
    async def on_scene_load(self, scene):
        await asyncio.sleep(0)
        await asyncio.gather(asyncio.sleep(0.001), asyncio.sleep(0))
        try: self.game.world.create()
        except PhaseError: note(self, "in a phase")
"""
OFFLOADING = """
class A(SceneSystem):
    async def on_scene_load(self, scene): note(self, await asyncio.to_thread(sum, [1, 2]))
"""


@pytest.fixture
def no_threads(monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", lambda thread: pytest.fail(f"{thread.name} was started"))


def load(run):
    while run.holding and not run.failure:
        run.frame(1 / 60)
    return run.failure


async def load_between_awaits(run):
    """As a browser drives a game."""
    while run.holding and not run.failure:
        run.frame(1 / 60)
        await asyncio.sleep(0)
    return run.failure


@pytest.mark.parametrize(("text", "expected"), [(WAITING, "in a phase"), (OFFLOADING, 3)], ids=["waits", "to_thread"])
def test_it_runs_with_no_threads(game, notes, no_threads, text, expected):
    script(game, text, "A")
    with Run(game.build(), host=threadless_host(), options={"notes": notes}) as run:
        assert (load(run), notes) == (None, [expected])


@pytest.mark.parametrize(("text", "expected"), [(WAITING, "in a phase"), (OFFLOADING, 3)], ids=["waits", "to_thread"])
def test_it_runs_inside_a_programs_loop_that_never_gets_a_turn(game, notes, text, expected):
    async def program():
        HeadlessRun(game.path, options={"notes": notes}).close()

    script(game, text, "A")
    asyncio.run(program())
    assert notes == [expected]


def test_an_endless_loop_is_stopped_inside_a_programs_loop(game):
    script(game, "class A(SceneSystem):\n async def on_scene_load(self, scene):\n  while True: pass", "A")
    with (
        Run(game.build(), host=desktop_host(script_seconds=0.1)) as run,
        pytest.raises(ScriptError, match="not return"),
    ):
        asyncio.run(load_between_awaits(run))


def test_with_no_threads_it_uses_the_programs_loop(game, notes, no_threads):
    script(game, WAITING, "A")
    with Run(game.build(), host=threadless_host(), options={"notes": notes}) as run:
        assert (asyncio.run(load_between_awaits(run)), notes) == (None, ["in a phase"])


def test_an_error_on_the_programs_loop_fails_the_load(game, no_threads):
    script(game, "class A(SceneSystem):\n async def on_scene_load(self, s): await asyncio.sleep(0.001); 1 / 0", "A")
    with Run(game.build(), host=threadless_host()) as run:
        assert "ZeroDivisionError" in asyncio.run(load_between_awaits(run))


def test_closing_ends_a_hook_that_waits_on_the_programs_loop(game, notes, no_threads):
    async def program():
        with Run(game.build(), host=threadless_host(), options={"notes": notes}) as run:
            run.frame(0)
            assert notes == []

    text = """
    class A(SceneSystem):
        async def on_scene_load(self, scene):
            try: await asyncio.Event().wait()
            finally: note(self, "ended")
    """
    script(game, text, "A")
    asyncio.run(program())
    assert notes == ["ended"]
