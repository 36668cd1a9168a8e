"""Reading a tileset's terrains, in the three forms that Tiled has had."""

import re

from doorsmith_editor.exchange.importers.tiled.parse.document import GID_BITS, WangColour, WangSet
from doorsmith_editor.exchange.importers.tiled.parse.xml_nodes import XmlNode


def read_wang_sets(tileset: XmlNode) -> list[WangSet]:
    sets = [_wang_set(node) for group in tileset.all("wangsets") for node in group.all("wangset")]
    if colours := [_colour(node) for group in tileset.all("terraintypes") for node in group.all("terrain")]:
        tiles = {_id(tile, "id"): _corners(tile, len(colours)) for tile in tileset.all("tile") if tile.get("terrain")}
        sets.append(WangSet("", colours, tiles))
    return [each for each in sets if any(map(any, each.tiles.values()))]


def _wang_set(node: XmlNode) -> WangSet:
    # Before Tiled 1.5, sides and corners each counted their own colours.
    sides = node.all("wangcolor") or node.all("wangedgecolor")
    corners = node.all("wangcornercolor")
    tiles = {}
    for tile in node.all("wangtile"):
        if any(tile.boolean(flip, False) for flip in ("hflip", "vflip", "dflip")):
            continue
        text = tile.get("wangid").replace(" ", "")
        if re.fullmatch(r"0x[0-9a-fA-F]{1,8}", text):
            numbers = [int(text, 16) >> 4 * index & 15 for index in range(8)]
        elif re.fullmatch(r"[0-9]{1,3}(,[0-9]{1,3}){7}", text):
            numbers = list(map(int, text.split(",")))
        else:
            raise tile.error(f"wangid is {text[:40]!r}, but must be eight numbers")
        if corners:
            numbers = [each + len(sides) * (index % 2) if each else 0 for index, each in enumerate(numbers)]
        tiles[_id(tile, "tileid")] = [each if each <= len(sides) + len(corners) else 0 for each in numbers]
    has_properties = any(group.children for each in (node, *sides, *corners) for group in each.all("properties"))
    return WangSet(node.get("name").strip(), list(map(_colour, sides + corners)), tiles, has_properties)


def _corners(tile: XmlNode, count: int) -> list[int]:
    words = tile.get("terrain").replace(" ", "").split(",")
    if len(words) != 4 or not all(re.fullmatch(r"|-1|[0-9]{1,4}", word) for word in words):
        raise tile.error(f"terrain is {tile.get('terrain')[:40]!r}, but must name four corners")
    top_left, top_right, low_left, low_right = (int(x) + 1 if x and int(x) < count else 0 for x in words)
    return [0, top_right, 0, low_right, 0, low_left, 0, top_left]


def _colour(node: XmlNode) -> WangColour:
    return WangColour(node.get("name").strip(), node.colour("color"), node.number("probability", 1, 0))


def _id(node: XmlNode, name: str) -> int:
    return node.integer(name, None, 0, GID_BITS)
