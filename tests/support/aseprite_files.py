"""Small Aseprite files."""

import struct
import zlib

RED, BLUE, CLEAR = [255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]


def chunk(kind, data):
    return struct.pack("<IH", len(data) + 6, kind) + data


def layer(flags=1, kind=0, level=0, blend=0, opacity=255, tail=b""):
    return chunk(0x2004, struct.pack("<HHH4xHB3xH", flags, kind, level, blend, opacity, 3) + b"Ink" + tail)


def cel(index, pixels, size=(1, 1), x=0, kind=2, z=0):
    data = bytes(pixels) if kind != 2 else zlib.compress(bytes(pixels))
    return chunk(0x2005, struct.pack("<HhhBHh5xHH", index, x, 0, 255, kind, z, *size) + data)


def sprite(*chunks, size=(2, 1), depth=32):
    body = b"".join(chunks)
    header = struct.pack("<IHHHHHI110x", len(body) + 144, 0xA5E0, 1, *size, depth, 1)
    return header + struct.pack("<IHH8x", len(body) + 16, 0xF1FA, len(chunks)) + body
