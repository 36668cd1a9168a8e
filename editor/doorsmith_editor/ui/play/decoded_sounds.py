"""Decoded sounds, kept from one Play or rewind to the next."""

import threading
from collections import OrderedDict

from doorsmith.audio import Sound, decode

_MOST_BYTES = 32 << 20


class DecodedSounds:
    """It goes by a file's contents, so an edited sound is decoded anew. The least recently used are dropped."""

    def __init__(self, most_bytes: int = _MOST_BYTES) -> None:
        self._most_bytes = most_bytes
        self._sounds: OrderedDict[tuple[str, bytes], Sound] = OrderedDict()
        self._lock = threading.Lock()  # a scene may load on a thread

    def decode(self, data: bytes, path: str) -> Sound:
        """Raises `SoundError`."""
        with self._lock:
            sound = self._sounds.pop((path, data), None) or decode(data, path)
            if sound.samples.nbytes <= self._most_bytes:
                self._sounds[path, data] = sound
            while sum(each.samples.nbytes for each in self._sounds.values()) > self._most_bytes:
                self._sounds.popitem(last=False)
            return sound
