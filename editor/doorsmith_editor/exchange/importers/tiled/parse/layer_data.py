"""Decoding the text that holds a layer's global tile ids. All raise `LayerDataError`."""

import base64
import json
import re
import zlib
from array import array

import numpy as np
import zstandard
from numpy.typing import NDArray

from doorsmith.model.map.tiles import Cells

_BYTES_PER_BLOCK = 1 << 15


class LayerDataError(ValueError):
    """The data is malformed. `line` counts from 0 at the start of the text."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


def decode_csv(text: str) -> Cells:
    if (cells := _decode_csv_fast(text)) is not None:
        return cells
    line = text.replace("\n", " ").replace("\r", " ").strip().removesuffix(",")
    if not line:
        return np.zeros(0, np.uint32)
    try:
        values = np.loadtxt([line], np.int64, delimiter=",", comments=None, ndmin=1)
    except ValueError:
        raise _first_bad_value(text) from None
    if values.min() < 0 or values.max() > 0xFFFF_FFFF:
        raise _first_bad_value(text)
    return values.astype(np.uint32)


def _decode_csv_fast(text: str) -> Cells | None:
    """A vectorized path for CSV as Tiled writes it: only digits, commas, and newlines after commas. None otherwise."""
    lines = text.strip().split("\n")
    if not all(line.endswith(",") for line in lines[:-1]):
        return None
    data = "".join([",", *lines, ","]).encode(errors="replace")
    parts = []
    start = 0
    while start < len(data) - 1:
        end = data.index(b",", min(start + _BYTES_PER_BLOCK, len(data) - 1))
        letters = np.frombuffer(data, np.uint8, end + 1 - start, start)
        if (values := _numbers_between_commas(letters)) is None:
            return None
        parts.append(values)
        start = end
    return np.concatenate(parts)


def _numbers_between_commas(letters: NDArray[np.uint8]) -> Cells | None:
    digits = letters - np.uint8(ord("0"))
    is_comma = letters == ord(",")
    count = int(np.count_nonzero(is_comma))
    if np.count_nonzero(digits > 9) > count or (is_comma[1:] & is_comma[:-1]).any():
        return None
    if len(letters) == 2 * count - 1:  # one digit each, as in empty stretches and with small tilesets
        return digits[1::2].astype(np.uint32)
    ends = np.flatnonzero(is_comma[1:])
    lengths = np.diff(ends, prepend=-1) - 1
    if (longest := int(lengths.max())) > 10:
        return None
    values: NDArray[np.unsignedinteger] = digits.take(ends).astype(np.uint64 if longest == 10 else np.uint32)
    for place in range(1, longest):
        values += digits.take(ends - place, mode="clip") * (lengths > place) * values.dtype.type(10**place)
    return None if longest == 10 and values.max() > 0xFFFF_FFFF else values.astype(np.uint32, copy=False)


def decode_numbers(numbers: list[object]) -> Cells:
    try:
        return np.frombuffer(array("I", numbers), np.uint32)  # type: ignore[type-var]
    except (TypeError, OverflowError):
        # Some tools write every number with a point.
        integers = [int(each) if isinstance(each, float) and each.is_integer() else each for each in numbers]
    for each in integers:
        if not isinstance(each, int) or not 0 <= each <= 0xFFFF_FFFF:
            raise LayerDataError(f"{json.dumps(each)[:40]} is not a tile number")
    return np.array(integers, np.uint32)


def decode_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise LayerDataError("this is not valid base64") from None


def decode_binary(text: str, compression: str, count: int) -> Cells:
    """Unpacks no more than the `count` cells expected, however much the data holds."""
    size = count * 4
    data = _decompress(decode_base64(text), compression, size + 1)
    if len(data) > size:
        raise LayerDataError(f"it holds more than the {count} tiles expected")
    if len(data) % 4:
        raise LayerDataError("the data is cut short")
    return np.frombuffer(data, "<u4").astype(np.uint32, copy=False)


def _decompress(data: bytes, compression: str, limit: int) -> bytes:
    try:
        if compression in ("zlib", "gzip"):
            stream = zlib.decompressobj(zlib.MAX_WBITS | 32)  # takes either header
            unpacked = stream.decompress(data, limit)
            if len(unpacked) < limit and not stream.eof:
                raise LayerDataError(f"the {compression} data is cut short")
            return unpacked
        if compression == "zstd":
            with zstandard.ZstdDecompressor().stream_reader(data, read_across_frames=True) as reader:
                return reader.read(limit)
    except (zlib.error, zstandard.ZstdError):
        raise LayerDataError(f"the {compression} data is damaged") from None
    if compression:
        raise LayerDataError(f"the compression {compression[:40]!r} is not one of zlib, gzip and zstd")
    return data


def _first_bad_value(text: str) -> LayerDataError:
    start = 0
    for field in text.split(","):
        word = field.strip()
        if not re.fullmatch(r"[0-9]{1,10}", word) or int(word) > 0xFFFF_FFFF:
            line = text.count("\n", 0, start + len(field) - len(field.lstrip()))
            return LayerDataError(f"{word[:40]!r} is not a tile number", line)
        start += len(field) + 1
    return LayerDataError("this is not a list of tile numbers")
