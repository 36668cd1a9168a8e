"""Saving and loading without holding up the game."""

import json
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, TypeVar

from doorsmith.save.slots import delete_slot, list_slots, read_slot, write_slot
from doorsmith.save.storage import Storage

T = TypeVar("T")


class SaveService:
    """Named slots of JSON data. Calls take effect in the order in which they are made.

    One worker thread starts on first use. Any text names a slot. After `close`, other calls raise `RuntimeError`.
    """

    def __init__(self, storage: Storage, executor: Executor | None = None) -> None:
        """An `executor` takes the worker thread's place. It must do one job at a time, and `close` shuts it down."""
        self._storage = storage
        self._worker: threading.Thread | None = None
        self._executor = executor or ThreadPoolExecutor(1, "doorsmith-save")
        self._closed = False

    def save(self, slot: str, data: Mapping[str, Any]) -> Future[None]:
        """Write the data as it is now. A tuple comes back as a list.

        Raises `TypeError` at once if it is not JSON data. The future fails with `SaveError` if the storage
        refuses, or if the slot holds a newer format, which only `delete` removes.
        """
        _check_slot(slot)
        payload = _serialise(data)
        return self._submit(lambda: write_slot(self._storage, slot, payload))

    def load(self, slot: str) -> Future[dict[str, Any]]:
        """Read the newest intact copy. The future fails with `SaveError` if there is none, or it is a newer format."""
        _check_slot(slot)
        return self._submit(lambda: read_slot(self._storage, slot))

    def slots(self) -> list[str]:
        """The sorted slots that have an intact copy. Waits for earlier calls. Raises `SaveError` on failure."""
        return self._wait_for(lambda: list_slots(self._storage))

    def delete(self, slot: str) -> None:
        """Empty a slot, if it is in use. Waits for earlier calls. Raises `SaveError` on failure."""
        _check_slot(slot)
        self._wait_for(lambda: delete_slot(self._storage, slot))

    def close(self) -> None:
        """Wait for pending writes and end the worker. Doing so again does nothing."""
        self._refuse_worker()
        self._closed = True
        self._executor.shutdown()

    def _submit(self, work: Callable[[], T]) -> Future[T]:
        if self._closed:
            raise RuntimeError("this SaveService is closed; make a new one")
        caller = threading.current_thread()

        def job() -> T:
            if threading.current_thread() is not caller:
                self._worker = threading.current_thread()
            return work()

        return self._executor.submit(job)

    def _wait_for(self, work: Callable[[], T]) -> T:
        self._refuse_worker()
        return self._submit(work).result()

    def _refuse_worker(self) -> None:
        if threading.current_thread() is self._worker:
            raise RuntimeError("a future's callback cannot wait for the save worker; call this from the game's thread")


def _check_slot(slot: object) -> None:
    if not isinstance(slot, str):
        raise TypeError(f"a slot is named by text; use {str(slot)!r}")


def _serialise(data: object) -> bytes:
    if not isinstance(data, Mapping):
        raise TypeError(f"a save is a dict, not a {type(data).__name__}; put it under a key")
    plain = dict(data)
    try:
        text = json.dumps(plain, separators=(",", ":"))
    except (TypeError, ValueError, RecursionError) as error:
        raise TypeError(f"a save holds only dicts, lists, text, numbers, booleans and None: {error}") from None
    # json turns the key 1 into "1" without a word, and the game would only find out after a load.
    pending: list[Any] = [plain]
    while pending:
        values = pending.pop()
        if isinstance(values, dict):
            for key in values:
                if not isinstance(key, str):
                    raise TypeError(f"the key {key!r} would come back from a save as text; use str() on it")
            values = values.values()
        pending += [value for value in values if isinstance(value, (dict, list, tuple))]
    return text.encode()
