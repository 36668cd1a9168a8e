"""Slots that alternate between two copies, so that the last good one is never the one being written."""

import errno
import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from doorsmith.save.copies import FORMAT, SlotCopy, pack, unpack
from doorsmith.save.storage import Storage

_SUFFIX = ".save"


class SaveError(Exception):
    """A save cannot be written or read. The message is meant for the player."""


def write_slot(storage: Storage, slot: str, payload: bytes) -> None:
    with _as_save_error(f"cannot save {slot!r}"):
        copies = _copies(storage, slot)
        _refuse_newer(slot, copies)
        older, newer = _oldest_first(slot, copies)
        latest = copies.get(newer)
        storage.write(older, pack(SlotCopy(slot, latest.sequence + 1 if latest else 1, payload)))


def read_slot(storage: Storage, slot: str) -> dict[str, Any]:
    with _as_save_error(f"cannot load {slot!r}"):
        copies = _copies(storage, slot)
    if not copies:
        raise SaveError(f"nothing is saved in {slot!r}")
    _refuse_newer(slot, copies)
    for name in reversed(_oldest_first(slot, copies)):
        if (copy := copies.get(name)) and (data := _parse(copy.payload)) is not None:
            return data
    what = "both copies are" if len(copies) == 2 else "its only copy is"
    raise SaveError(f"cannot load {slot!r}: {what} damaged")


def delete_slot(storage: Storage, slot: str) -> None:
    with _as_save_error(f"cannot delete {slot!r}"):
        for name in _oldest_first(slot, _copies(storage, slot)):  # if cut short, the slot must not go back in time
            storage.delete(name)


def list_slots(storage: Storage) -> list[str]:
    with _as_save_error("cannot list the saves"):
        copies = ((name, unpack(storage.read(name) or b"")) for name in storage.names() if name.endswith(_SUFFIX))
        return sorted({copy.slot for name, copy in copies if copy and name in _file_names(copy.slot)})


def _file_names(slot: str) -> list[str]:
    # The hash tells slots apart, whatever their case or length. The hint is for people who look in the folder.
    hint = "-".join(re.findall("[a-z0-9]+", slot.lower()))[:32] or "slot"
    digest = hashlib.sha256(slot.encode("utf-8", "surrogatepass")).hexdigest()[:16]
    return [f"{hint}-{digest}-{side}{_SUFFIX}" for side in "ab"]


def _copies(storage: Storage, slot: str) -> dict[str, SlotCopy | None]:
    """The copies that exist, with None for a damaged one."""
    return {name: unpack(stored) for name in _file_names(slot) if (stored := storage.read(name)) is not None}


def _oldest_first(slot: str, copies: dict[str, SlotCopy | None]) -> list[str]:
    return sorted(_file_names(slot), key=lambda name: copy.sequence if (copy := copies.get(name)) else 0)


def _refuse_newer(slot: str, copies: dict[str, SlotCopy | None]) -> None:
    if any(copy and copy.format > FORMAT for copy in copies.values()):
        raise SaveError(f"{slot!r} was saved by a newer version of the game; update the game, or use another slot")


def _parse(payload: bytes) -> dict[str, Any] | None:
    try:
        data = json.loads(payload)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


@contextmanager
def _as_save_error(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cause = "the disk is full; free some space and try again" if full else (error.strerror or str(error)).lower()
        raise SaveError(f"{failure}: {cause}") from error
