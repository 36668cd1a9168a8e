"""Awaiting an `async def on_scene_load` across frames, with no event loop in charge of the game."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Generator, Iterator
from contextlib import AbstractContextManager, suppress
from typing import Any, cast

from doorsmith.core.gc_pause import gc_paused
from doorsmith.core.script_code import ScriptStuck
from doorsmith.host import Host
from doorsmith.host.inline_executor import InlineExecutor
from doorsmith.host.watchdog import Watchdog

ScriptScope = Callable[[], AbstractContextManager[object]]
"""Entered around every stretch of the script's code."""
_Hook = Coroutine[Any, Any, BaseException | None]
_Outcome = Generator[None, None, BaseException | None]

_CANCEL_ATTEMPTS = 10


class AsyncRunner:
    """Gives the run's own event loop one iteration a frame.

    asyncio allows a thread one running loop. So if the program calls `Run.frame` from inside its own, the iteration
    is done on another thread while this one waits. With no threads, the hook uses the program's loop instead.
    """

    def __init__(self, host: Host, watchdog: Watchdog) -> None:
        self._host = host
        self._watchdog = watchdog
        self._loop: asyncio.AbstractEventLoop | None = None

    def run(self, work: Awaitable[object], scope: ScriptScope) -> Iterator[None]:
        """Yields once a frame until the work is done, and raises what it raised. Closing this cancels the work."""
        if _is_inside_a_loop() and not self._host.has_threads:
            error = yield from _step_coroutine(_catching(work), scope)
        else:
            error = yield from self._run_task(_catching(work), scope)
        if error:
            raise error

    def close(self) -> None:
        if self._loop:
            self._loop.close()

    def _run_task(self, hook: _Hook, scope: ScriptScope) -> _Outcome:
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            if not self._host.has_threads:
                self._loop.set_default_executor(InlineExecutor())  # for asyncio.to_thread
        loop = self._loop
        task = loop.create_task(hook)
        try:
            self._iterate(loop, scope)
            while not task.done():
                yield
                self._iterate(loop, scope)
        finally:
            self._cancel_tasks(loop, scope)  # including those that the hook started, which nothing would drive
        return task.result()

    def _iterate(self, loop: asyncio.AbstractEventLoop, scope: ScriptScope) -> None:
        def run_once() -> None:
            with self._watchdog.watching(), scope():
                loop.call_soon(loop.stop)
                loop.run_forever()

        if _is_inside_a_loop():
            with gc_paused(), self._host.new_executor("doorsmith-async") as executor:
                executor.submit(run_once).result()
        else:
            run_once()

    def _cancel_tasks(self, loop: asyncio.AbstractEventLoop, scope: ScriptScope) -> None:
        for _ in range(_CANCEL_ATTEMPTS):
            if not (tasks := asyncio.all_tasks(loop)):
                return
            for task in tasks:
                task.cancel()
            self._iterate(loop, scope)
        # These swallow their cancellation. Left to the garbage collector, they could spin where no watchdog looks.
        survivors = asyncio.all_tasks(loop)
        for task in survivors:
            task.cancel()
            _abort(cast(_Hook, task.get_coro()), scope)
        self._iterate(loop, scope)
        for task in survivors:
            if task.done() and not task.cancelled():
                task.exception()  # or asyncio would log it


def _step_coroutine(hook: _Hook, scope: ScriptScope) -> _Outcome:
    """Resume the hook at most once a frame. The futures that it awaits are the program's loop's to complete."""
    awaited: asyncio.Future[Any] | None = None
    try:
        while True:
            if awaited is None or awaited.done():  # sleep(0) awaits None
                with scope():
                    awaited = hook.send(None)
            yield
    except StopIteration as end:
        return cast(BaseException | None, end.value)
    except GeneratorExit:
        if awaited is not None:
            awaited.cancel()
        _abort(hook, scope)
        raise


def _abort(hook: _Hook, scope: ScriptScope) -> None:
    """No `except` in a script can catch `ScriptStuck`."""
    with scope(), suppress(ScriptStuck, Exception):
        hook.throw(ScriptStuck())


def _is_inside_a_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


async def _catching(work: Awaitable[object]) -> BaseException | None:
    """Gives the error as a result, since asyncio would let `SystemExit` tear through its loop."""
    try:
        await work
    except (GeneratorExit, KeyboardInterrupt):
        raise
    except BaseException as error:
        return error
    return None
