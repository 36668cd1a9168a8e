"""What the compiler notes for the map, and where it puts the rooms."""

import json
import random
from itertools import combinations

from doorsmith.banks.export import open_export
from doorsmith.banks.map_layout import placed_rooms
from doorsmith.model.scene.map_room import MapDoor, MapRoom
from doorsmith.presentation.screens.bitmaps import covering_rects
from support.games import thing
from support.shapes import draw


def corners(game):
    game.set(screens={"map": True})
    return {name: room.corner for name, room in game.build().map_rooms.items()}


def test_a_game_with_no_map_has_no_rooms(game):
    assert game.build().map_rooms == {}


def test_the_world_view_places_rooms(game):
    game.set("hall", editor={"world": [160, -32]})
    game.set("vault", editor={"world": [160, 96]})
    assert corners(game) == {"hall": (10, -2), "vault": (10, 6)}


def test_a_door_at_a_side_leads_out_by_it_whatever_the_graph_says(game):
    game.set("hall", editor={"node": [500, 0]})
    game.set("vault", editor={"node": [0, 0]})
    (x, y), (other_x, other_y) = corners(game).values()
    assert other_x > x + 11 and other_y == y


def test_a_door_in_the_middle_leads_the_way_that_the_graph_has_it(game):
    game.scene("hall", [thing("down", "door", 5.5, 4, door={"to": "vault"})], editor={"node": [0, 0]})
    game.scene("vault", editor={"node": [20, 300]})
    (_, y), (_, other_y) = corners(game).values()
    assert other_y > y + 8


def test_the_plan_leaves_out_what_is_walled_off(game):
    walls = ["###########", "#....#....#", *["#....######"] * 5, "###########"]
    game.scene("hall", walls=walls)
    game.set(hud={"minimap": True})
    floor = game.build().map_rooms["hall"].floor
    drawn = ["".join("." if row >> x & 1 else "#" for x in range(11)) for row in floor]
    assert drawn == ["###########", *["#....######"] * 6, "###########"]


def test_a_thousand_tangled_rooms_never_overlap():
    dice = random.Random(1)
    rooms = {}
    for index in range(1000):
        size = (dice.randint(8, 60), dice.randint(8, 40))
        others = [dice.randrange(1000) if index % 50 else 0 for _ in range(dice.randrange(3))]
        doors = [MapDoor(id="d", pos=(dice.uniform(0, size[0]), dice.uniform(0, size[1])), to=str(to)) for to in others]
        rooms[str(index)] = MapRoom(size=size, doors=doors)
    boxes = [(*room.corner, *room.size) for room in placed_rooms(rooms).values()]
    assert not any(
        x < p + w and p < x + width and y < q + h and q < y + height
        for (x, y, width, height), (p, q, w, h) in combinations(boxes, 2)
    )


def test_rectangles_cover_just_the_cells_that_are_set():
    dice = random.Random(2)
    for _ in range(100):
        rows = tuple(dice.getrandbits(12) | dice.getrandbits(12) for _ in range(9))
        covered = {(x + i, y + j) for x, y, w, h in covering_rects(rows) for i in range(w) for j in range(h)}
        assert covered == {(x, y) for y in range(9) for x in range(12) if rows[y] >> x & 1}


def test_an_export_has_the_same_map_with_no_draft_and_an_edit_updates_it(game, cli, tmp_path):
    game.scene("unfinished", editor={"world": [0, 0]})
    for size in (11, 30):
        game.set("vault", size=[size, 8], walls=[], editor={"group": "spoilers"})
        expected = corners(game)
        assert cli("export", game.path, "-o", tmp_path / "out")[0] == 0
        rooms = open_export(tmp_path / "out").map_rooms
        assert {name: room.corner for name, room in rooms.items()} == expected and rooms["vault"].size == (size, 8)
    manifest = json.dumps(json.loads((tmp_path / "out/manifest.json").read_bytes()))
    assert "unfinished" not in manifest and "spoilers" not in manifest


def test_the_plan_has_what_is_behind_a_wall_that_breaks(game):
    draw(game, "######### #P.X..#.# #########")
    game.set(screens={"map": True})
    middle = game.build().map_rooms["hall"].floor[1]
    assert "".join("." if middle >> x & 1 else "#" for x in range(9)) == "#..#..###"
