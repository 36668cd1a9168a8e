"""Two published games, each imported by one command. These skip where the games are absent.

What each link and wall should be is read from the maps here, with none of the importer's code.
"""

import math
import re
from xml.etree import ElementTree

import pytest

from doorsmith.banks.open_game import open_game
from doorsmith.run import Run
from support.games import walk

pytestmark = pytest.mark.slow
TOURS = {
    "tuxemon": ["route1", "route1_sanglorian", "cotton_town", "route2", "citypark", "leather_town"],
    "manaworld": ["007-1", "008-1", "009-1", "008-1", "011-1", "014-1"],
}


def box_of(node, tile):
    return [float(node.get(name, 0)) / tile for name in ("x", "y", "width", "height")]


def links_in(root):
    """Each link's box, map and cell."""
    for node in root.iter("object"):
        values = {each.get("name"): each.get("value", "") for each in node.iter("property")}
        found = [re.match(r"transition_teleport (\w+)\.tmx,(\d+),(\d+)", text) for text in values.values()]
        ends = [match.groups() for match in found if match]
        ends += [(values["dest_map"], values["dest_x"], values["dest_y"])] if "dest_map" in values else []
        for name, x, y in ends:
            yield box_of(node, int(root.get("tilewidth"))), name, (int(x), int(y))


def walls_in(root):
    for node in root.iterfind(".//object[@type='collision']"):
        if not len(node):
            x, y, width, height = map(round, box_of(node, int(root.get("tilewidth"))))
            yield from ((column, row) for column in range(x, x + width) for row in range(y, y + height))
    for data in root.iterfind("layer[@name='Collision']/data[@encoding='csv']"):
        first = next(int(x.get("firstgid")) for x in root.iter("tileset") if "collision" in x.get("source", ""))
        rows = (line.rstrip(",").split(",") for line in data.text.split())
        yield from ((x, y) for y, row in enumerate(rows) for x, gid in enumerate(row) if int(gid) == first + 1)


@pytest.mark.parametrize(("name", "count", "outside"), [("tuxemon", 139, 2), ("manaworld", 42, 0)])
def test_links_arrive_walls_block_and_a_tour_crosses_five_maps(shared, cli, tmp_path, name, count, outside):
    folder = shared / "corpus/games" / name
    status, report, _ = cli("import", folder, "-o", tmp_path / "game")
    assert (status, "can be reached from the start" in report.splitlines()[-1]) == (0, True)
    maps = {path.stem: ElementTree.parse(path).getroot() for path in folder.rglob("*.tmx")}
    build = open_game(tmp_path / "game")
    banks = {entry.id: entry.load() for entry in build.banks}
    right = []
    for source, root in maps.items():
        bank = banks[source]
        doors = [each for each in bank.scene.entities if each.components.door]
        assert not any(each.components.door.edge for each in doors)
        for (x, y, width, height), target, cell in (link for link in links_in(root) if link[1] in maps):
            own = [e.components.door for e in doors if x <= e.pos[0] <= x + width and y <= e.pos[1] <= y + height]
            arrivals = [banks[target].scene.places.get(door.at) for door in own if door.to == target]
            right.append(cell in [tuple(map(math.floor, point)) for point in arrivals if point])
        walls = {(x, y) for x, y in walls_in(root) if 0 <= x < bank.blocked.shape[1] and 0 <= y < len(bank.blocked)}
        assert walls and all(bank.blocked[y, x] for x, y in walls), source
    assert (len(right), right.count(False)) == (count, outside)  # those name a cell outside their map
    with Run(build) as run:
        walk(run, f"expect scene() == '{TOURS[name][0]}'")
        for there in TOURS[name][1:]:
            entities = banks[run.context.scene_id].scene.entities
            door = next(each for each in entities if each.components.door and each.components.door.to == there)
            walk(run, f"use {door.id}; expect scene() == '{there}'")
            assert run.context.player.position == banks[there].scene.places[door.components.door.at]
