"""Reading a .world file."""

import re
from collections.abc import Iterator
from pathlib import Path

from doorsmith.core.files import read_bytes
from doorsmith_editor.exchange.tiled.json_nodes import members, parse_json, plain_node
from doorsmith_editor.exchange.tiled.xml_nodes import Node

_FAR = 1 << 29
Corner = tuple[int, int]


def read_world(path: Path) -> dict[Path, Corner]:
    """Each map's file and top left. The sizes that a world may state are only hints. Raises `InputError`."""
    data = parse_json(read_bytes(path), path)
    root, maps = plain_node(path, "world", data, ""), dict[Path, tuple[Path, Corner]]()
    for entry in members(root, data, "maps"):
        node = plain_node(path, "map", *entry)
        file = node.linked_file("fileName")
        maps.setdefault(file.resolve(), (file, (node.whole("x", 0, -_FAR, _FAR), node.whole("y", 0, -_FAR, _FAR))))
    for entry in members(root, data, "patterns"):
        for file, corner in _matches(plain_node(path, "pattern", *entry)):
            maps.setdefault(file.resolve(), (file, corner))
    if not maps:
        raise root.error("this world lists no maps, and no file beside it fits its patterns")
    return dict(maps.values())


def _matches(node: Node) -> Iterator[tuple[Path, Corner]]:
    try:
        pattern = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", node.get("regexp")))  # Qt's way to name a group
    except (re.error, OverflowError, RecursionError) as error:
        raise node.error(f"regexp is not a regular expression: {error}") from None
    if pattern.groups != 2:
        raise node.error("regexp must capture two numbers, x and y")
    for file in sorted(node.path.parent.glob("*")):
        if file.suffix.lower() in (".tmx", ".tmj", ".json", ".xml") and (match := pattern.search(file.name)):
            if not all(re.fullmatch(r"[-+]?[0-9]{1,9}", word or "") for word in match.groups()):
                raise node.error(f"what regexp captures from {file.name!r} is not two numbers")
            x, y = (
                int(word) * node.whole(f"multiplier{axis}", 1) + node.whole(f"offset{axis}", 0)
                for word, axis in zip(match.groups(), "XY", strict=True)
            )
            yield file, (x, y)
