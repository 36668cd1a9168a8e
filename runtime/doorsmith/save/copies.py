"""One stored copy of a slot: a line with a SHA-256 of the rest, a line with a JSON header, then the data.

Every later format must keep those two lines, so that this version can tell a newer save from a damaged one.
"""

import hashlib
import json
from dataclasses import dataclass

FORMAT = 1


@dataclass(frozen=True)
class SlotCopy:
    """One of a slot's two files. The one with the higher `sequence` is the newer."""

    slot: str
    sequence: int
    payload: bytes
    format: int = FORMAT


def pack(copy: SlotCopy) -> bytes:
    header = json.dumps({"format": copy.format, "slot": copy.slot, "sequence": copy.sequence})
    body = header.encode() + b"\n" + copy.payload
    return _checksum_line(body) + b"\n" + body


def unpack(stored: bytes) -> SlotCopy | None:
    """The copy, or None if it is damaged."""
    checksum, _, body = stored.partition(b"\n")
    if checksum != _checksum_line(body):
        return None
    header, _, payload = body.partition(b"\n")
    try:
        fields = json.loads(header)
    except (ValueError, RecursionError):
        return None
    match fields:
        case {"format": int(version), "slot": str(slot), "sequence": int(sequence)}:
            return SlotCopy(slot, sequence, payload, version)
    return None


def _checksum_line(body: bytes) -> bytes:
    return b"doorsmith-save " + hashlib.sha256(body).hexdigest().encode()
