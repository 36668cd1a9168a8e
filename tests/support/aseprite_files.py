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


def linked(index, frame, x=0):
    return chunk(0x2005, struct.pack("<HhhBHh5xH", index, x, 0, 255, 1, 0, frame))


def tags(*entries):
    """Each is a name, a first and a last frame, a direction and a count of repeats."""
    packed = (struct.pack("<HHBH10xH", *rest, len(name.encode())) + name.encode() for name, *rest in entries)
    return chunk(0x2018, struct.pack("<H8x", len(entries)) + b"".join(packed))


def animation(*frames, size=(2, 1), depth=32, flags=1, times=()):
    """Each frame is a list of chunks."""
    body = b"".join(
        struct.pack("<IHHH6x", sum(map(len, chunks)) + 16, 0xF1FA, min(len(chunks), 0xFFFF), ms) + b"".join(chunks)
        for chunks, ms in zip(frames, [*times, *[0] * len(frames)], strict=False)
    )
    return struct.pack("<IHHHHHIH108x", len(body) + 128, 0xA5E0, len(frames), *size, depth, flags, 100) + body


def sprite(*chunks, size=(2, 1), depth=32):
    return animation(chunks, size=size, depth=depth)


def flat_colours(colours, *entries, side=16, times=()):
    """A frame of each colour, under a hidden green layer."""
    frames = [[cel(0, colour * side * side, (side, side))] for colour in colours]
    frames[0] = [layer(), layer(flags=0), tags(*entries), *frames[0], cel(1, [0, 255, 0, 255] * side, (side, 1))]
    return animation(*frames, size=(side, side), times=times)
