"""Writing two versions of a file as one, with git's conflict markers."""

from difflib import SequenceMatcher

MARKER_SIZE = 7


def with_markers(ours: bytes, theirs: bytes, size: int = MARKER_SIZE) -> bytes:
    """Mark each run of lines that differ, or the whole file if none do, so that a conflict always shows."""
    mine, other = ([line + b"\n" for line in data.splitlines()] for data in (ours, theirs))

    def marked(first: list[bytes], second: list[bytes]) -> list[bytes]:
        return [b"<" * size + b" ours\n", *first, b"=" * size + b"\n", *second, b">" * size + b" theirs\n"]

    if mine == other:
        return b"".join(marked(mine, other))
    lines: list[bytes] = []
    for tag, a, b, c, d in SequenceMatcher(None, mine, other).get_opcodes():
        lines += mine[a:b] if tag == "equal" else marked(mine[a:b], other[c:d])
    return b"".join(lines)
