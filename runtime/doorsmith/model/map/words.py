"""Looking up every word of a long text that has few different ones."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

_SHORTEST_IN_BULK = 8192
_KEY_BYTES = 8
_KEY_MASKS = np.array([(1 << 8 * length) - 1 for length in range(_KEY_BYTES + 1)], np.uint64)
_BUCKET_BITS = 12
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_TO_SPACES = bytes(32 if chr(byte).isspace() else byte for byte in range(256))


def look_up_words(text: str, number_of: Callable[[str], int]) -> NDArray[np.int64]:
    """`number_of` each word in `text.split()`. A null character may only stand alone.

    Making a string of each word is what is slow. So in a long text, a word's bytes are read as one integer, and
    just one of the words with that key is looked up.
    """
    if len(text) < _SHORTEST_IN_BULK or not text.isascii():
        return np.array(list(map(number_of, text.split())), np.int64)
    data = f" {text}{' ' * _KEY_BYTES}".encode()
    if (np.frombuffer(data, np.uint8) - np.uint8(1)).min() < 31:  # a control character, which may be a tab
        data = data.translate(_TO_SPACES)
    is_space = np.frombuffer(data, np.uint8) == 32
    edges = np.flatnonzero(is_space[1:] != is_space[:-1])
    starts, ends = edges[::2], edges[1::2]
    lengths = ends - starts
    keys = np.ndarray(len(text), "<u8", data, offset=1, strides=1)[starts] & _KEY_MASKS.take(lengths, mode="clip")

    def look_up(indices: NDArray[np.intp]) -> list[int]:
        spans = zip(starts[indices].tolist(), ends[indices].tolist(), strict=True)
        return [number_of(text[start:end]) for start, end in spans]

    buckets = (keys * _HASH_FACTOR >> np.uint64(64 - _BUCKET_BITS)).astype(np.intp)
    chosen = np.full(1 << _BUCKET_BITS, -1, np.intp)
    chosen[buckets] = np.arange(len(keys))
    used = np.flatnonzero(chosen >= 0)
    numbers = np.zeros(len(chosen), np.int64)
    numbers[used] = look_up(chosen[used])
    found: NDArray[np.int64] = numbers.take(buckets)
    # A word may share its bucket with another. One that fills its key may also be the start of a longer one.
    others = np.flatnonzero((keys.take(chosen.take(buckets)) != keys) | (lengths >= _KEY_BYTES))
    found[others] = look_up(others)
    return found
