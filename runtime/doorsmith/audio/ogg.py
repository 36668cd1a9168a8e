"""Checking an Ogg file's pages. miniaudio's Vorbis decoder does not, and a damaged header can abort the process."""

import struct
import zlib

_HEADER = struct.Struct("<4sxBq8xIB")
_LAST_PAGE = 4
_BIT_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def is_intact(data: bytes) -> bool:
    """Whether every page is whole and matches its checksum, and some page holds sound."""
    start = 0
    has_sound = False
    while start < len(data):
        table = start + _HEADER.size
        if table > len(data):
            return False
        magic, flags, position, checksum, segments = _HEADER.unpack_from(data, start)
        end = table + segments + sum(data[table : table + segments])
        page = data[start : start + 22] + bytes(4) + data[start + 26 : end]
        if magic != b"OggS" or end > len(data) or page_checksum(page) != checksum:
            return False
        has_sound |= position > 0
        if flags & _LAST_PAGE:  # taggers append things after it
            break
        start = end
    return has_sound


def page_checksum(page: bytes) -> int:
    """Of a page whose own checksum is zeroed."""
    # Ogg's CRC is zlib's with the bits in the other order, and without its inversions.
    bit_reversed = zlib.crc32(page.translate(_BIT_REVERSED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return int(f"{bit_reversed:032b}"[::-1], 2)
