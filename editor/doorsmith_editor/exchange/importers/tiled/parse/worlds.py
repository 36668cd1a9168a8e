"""Reading a .world file."""

import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import regex

from doorsmith.core.files import read_bytes
from doorsmith.core.problems import InputError
from doorsmith_editor.exchange.importers.tiled.parse.document import Corner
from doorsmith_editor.exchange.importers.tiled.parse.json_nodes import members, parse_json, plain_node
from doorsmith_editor.exchange.importers.tiled.parse.xml_nodes import XmlNode

_MAX_COORDINATE = 1 << 29
_MAX_PATTERN_LENGTH = 1000
_MAX_UNROLLED_LENGTH = 200_000
_MATCHING_SECONDS = 2.0
"""For all of a world's patterns together. A usual one takes a microsecond a file."""
_MAP_SUFFIXES = (".tmx", ".tmj", ".json", ".xml")


def read_world(path: Path, skip: Callable[[Path, InputError], object]) -> dict[Path, Corner]:
    """Each map's file and top left. The sizes that a world may state are only hints. Raises `InputError`.

    `skip` is told of each listed map that is not there.
    """
    data = parse_json(read_bytes(path), path)
    root = plain_node(path, "world", data, "")
    maps = dict[Path, tuple[Path, Corner]]()
    is_empty = True
    for entry in members(root, data, "maps"):
        node = plain_node(path, "map", *entry)
        try:
            file = node.linked_file("fileName")
        except InputError as error:
            skip(path.parent / node.get("fileName").replace("\\", "/"), error)
            is_empty = False
            continue
        maps.setdefault(
            file.resolve(),
            (
                file,
                (
                    node.integer("x", 0, -_MAX_COORDINATE, _MAX_COORDINATE),
                    node.integer("y", 0, -_MAX_COORDINATE, _MAX_COORDINATE),
                ),
            ),
        )
    files = sorted(file for file in path.parent.glob("*") if file.suffix.lower() in _MAP_SUFFIXES)
    deadline = time.monotonic() + _MATCHING_SECONDS
    patterns = (plain_node(path, "pattern", *entry) for entry in members(root, data, "patterns"))
    for file, corner in [match for node in patterns for match in _matches(node, files, deadline)]:
        maps.setdefault(file.resolve(), (file, corner))
    if is_empty and not maps:
        raise root.error("this world lists no maps, and no file beside it fits its patterns")
    return dict(maps.values())


def _matches(node: XmlNode, files: list[Path], deadline: float) -> Iterator[tuple[Path, Corner]]:
    pattern = _compiled(node)
    for file in files:
        try:
            # A pattern can backtrack exponentially, and Python's own `re` has no timeout.
            match = pattern.search(file.name, timeout=max(deadline - time.monotonic(), 0))
        except (TimeoutError, MemoryError):
            raise node.error(f"regexp takes too long to match {file.name!r}; simplify it", "import-limit") from None
        if match:
            if not all(regex.fullmatch(r"[-+]?[0-9]{1,9}", word or "") for word in match.groups()):
                raise node.error(f"what regexp captures from {file.name!r} is not two numbers")
            x, y = (
                int(word) * node.integer(f"multiplier{axis}", 1) + node.integer(f"offset{axis}", 0)
                for word, axis in zip(match.groups(), "XY", strict=True)
            )
            yield file, (x, y)


def _compiled(node: XmlNode) -> "regex.Pattern[str]":
    text = node.get("regexp")
    if len(text) > _MAX_PATTERN_LENGTH:
        raise node.error(f"regexp can be at most {_MAX_PATTERN_LENGTH} characters long", "import-limit")
    # Compiling has no timeout, and writes out a part such as a{100} that many times.
    counts = regex.findall(r"\{([0-9]+)", "".join(text.split()))
    if math.prod(max(int(count), 1) for count in counts) * len(text) > _MAX_UNROLLED_LENGTH:
        raise node.error("regexp repeats its parts too many times; simplify it", "import-limit")
    try:
        pattern = regex.compile(text)
    except (regex.error, OverflowError, RecursionError, ValueError, KeyError) as error:
        raise node.error(f"regexp is not a regular expression: {error}") from None
    if pattern.groups != 2:
        raise node.error("regexp must capture two numbers, x and y")
    return pattern
