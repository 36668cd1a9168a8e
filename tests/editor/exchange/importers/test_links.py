"""The ways in which games spell their links, and the rules that are guessed for them."""

import json

import numpy as np
import pytest

from doorsmith.model.project.project import read_project
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.links.edge_door_sync import sync_edge_doors
from doorsmith_editor.project.links.edge_doors import edge_doors, set_edge_doors
from doorsmith_editor.project.painting.tile_painting import paint_walls
from support import ldtk_files
from support.linked_maps import thing

PLAYER = thing("", "Player", 1, 1, None)
GATE = thing("west gate", "", 3, 5, None)
FLOOR = ["." * 12] * 7 + ["#" * 12]

SPELLINGS = [
    ("warp", {"dest_map": "Old Wood", "dest_x": "3", "dest_y": "5"}),
    ("Teleport", {"targetMap": "Old Wood.tmx", "targetX": 48, "targetY": 80}),
    ("trigger", {"toMap": "old_wood", "toPos": "56.5, 90"}),
    ("zone", {"destmap": "maps/Old Wood.json", "destx": 3, "desty": 5, "offsetX": 1, "offsetY": 1}),
    ("exit", {"room": "OLD-WOOD", "col": 3, "row": 5}),
    ("door", {"level": "Old Wood", "to": "west gate", "sound": "creak", "instant": True}),
    ("", {"scene": "..\\world\\Old Wood.tmx", "spawn": "WestGate"}),
    ("portal", {"destination": "Old Wood:west gate"}),
    ("area", {"exitUrl": "Old Wood.tmx#west gate"}),
    ("stairs", {"goto": "OldWood/west_gate"}),
    ("door", {"destination": "west gate"}),
    ("tuer", {"ziel": "Old Wood.tmx", "ankunft": "west gate"}),
    ("passage", {"link": {"map": "Old Wood", "x": 3, "y": 5}}),
    ("event", {"act10": "transition_teleport Old Wood.tmx,3,5,0.3", "act20": "face player,up"}),
    ("event", {"act1": "transition_teleport player,old_wood.tmx,3,5"}),
    ("event", {"script": 'fade_out();\nloadMap("Old Wood", 48, 80);'}),
    ("event", {"TouchAction": "Warp 3 5 OldWood"}),
    ("event", {"onEnter": "goto old_wood west_gate"}),
    ("thing", {"data": "map=old_wood;x=3;y=5"}),
    ("thing", {"data": '{"map": "Old Wood", "x": 3, "y": 5}'}),
    ("exit", {"map": "greenwood", "entry": "west gate"}),
]


def arrival(project, door):
    return tuple(map(int, project.find_scene(door.to).model.places[door.at]))


@pytest.mark.parametrize(("kind", "values"), SPELLINGS, ids=lambda each: str(each)[:30])
def test_each_spelling_arrives_on_its_cell(linked, kind, values):
    linked.map("home", PLAYER, thing("out", kind, 6, 2, **values))
    linked.map("Old Wood", GATE, slug="greenwood")
    assert linked.bring().endswith("1 link became a door.\n2 of 2 scenes can be reached from the start, in home.\n")
    door = linked.doors("home")["out"]
    assert (door.to, arrival(linked.project, door)) == ("old_wood", (3, 5))


def test_a_map_may_be_given_by_its_number_the_objects_name_or_the_maps_own_property(linked):
    linked.map("level1", PLAYER, thing("out", "exit", 6, 2, level=2))
    linked.map("level2", thing("level3", "", 6, 2), thing("from_level1", "", 2, 2, None), layer="Exits")
    linked.map("level3", thing("out", "finish", 9, 2), next_level="./data/level10.tmx")
    linked.map("level10")
    linked.bring()
    assert linked.play("use out") == ("level2", (2, 2))
    assert linked.play("use out; use level3; use out")[0] == "level10"


def test_doors_are_paired_by_an_id_and_teleport_within_a_map(linked):
    linked.map("a", PLAYER, thing("out", "door", 6, 2, map="b", door=2), thing("hop", "pad", 1, 5))
    others = thing("", "door", 2, 2, map="a", door=1), thing("", "door", 8, 2, map="a", door=2)
    linked.map("b", *others, thing("hop", "teleporter", 8, 6, destX=1, destY=6))
    linked.bring()
    assert linked.play("use out") == ("b", (8, 3))
    assert linked.play("use out; use hop") == ("b", (1, 6))


def test_what_is_only_spelt_like_a_map_is_no_link(linked):
    decoys = [
        thing("", "sign", 1, 3, shows="b"),
        thing("", "npc", 2, 3, home="b", script="say Go to b!"),
        thing("", "zone", 3, 3, music="b", text="b 3 4"),
        thing("", "monster", 4, 3, level=2),
        thing("", "event", 5, 3, act1="translated_dialog b", act2="set_variable faint:b.tmx 6 7", act3="play_music b"),
        thing("b", "spawn", 6, 3, **{"from": "b"}),
        thing("", "chest", 7, 3, hint="Travel to b."),
    ]
    linked.map("a", PLAYER, *decoys)
    linked.map("b", thing("", "sign", 1, 3, shows="a"))
    linked.map("room2")
    assert "link rule" not in linked.bring()


def test_each_link_that_leads_nowhere_is_reported_and_none_leads_to_its_own_map(linked):
    out = thing("out", "door", 6, 2, level="street", to="m")
    far = thing("far", "warp", 8, 2, map="n", x=2, y=70)
    linked.map("m", PLAYER, out, far, thing("near", "warp", 9, 2, map="n", x=2, y=7))
    linked.map("n")
    report = linked.bring()
    assert "leads nowhere: m, out: there is no map 'street'" in report
    assert "arrives elsewhere: m, far: 2, 70 is outside n" in report
    assert (linked.doors("m")["out"].to, "door-unwired" in linked.problems()) == (None, True)


def test_of_two_maps_with_one_name_a_link_means_the_one_in_its_folder_or_the_one_named(linked):
    for folder in ("cave", "tower"):
        exits = thing("own", "door", 2, 2, map="top"), thing("cave", "door", 4, 2, map="../cave/top.tmx")
        linked.map(f"{folder}/{folder}_hall", *exits)
        linked.map(f"{folder}/top")
    linked.bring()
    assert {name: door.to for name, door in linked.doors("tower_hall").items()} == {"own": "top_2", "cave": "top"}


def test_coordinates_that_count_from_the_bottom_are_told_by_the_doors_back(linked):
    for here, there, y in (("a", "b", 1), ("b", "a", 18)):
        doors = [thing(f"d{x}", "warp", x, y, map=there, x=x, y=2 if y == 1 else 17) for x in (2, 4, 6)]
        linked.map(here, *doors, size=(9, 20))
    assert "in tiles-up" in linked.bring()
    assert arrival(linked.project, linked.doors("a")["d4"]) == (4, 17)


def test_a_side_view_is_guessed_and_its_doors_need_a_key_press_unless_marked(linked):
    shop = thing("shop", "door", 4, 5, (1, 2), level="shop", to="main")
    road = thing("road", "door", 9, 5, (1, 2), level="shop", to="back", instant=True)
    linked.map("street", thing("main", "door", 1, 5, (1, 2)), shop, road, walls=FLOOR)
    back = thing("back", "door", 8, 5, (1, 2), level="street", to="main")
    linked.map("shop", thing("main", "door", 2, 5, (1, 2)), back, walls=FLOOR)
    linked.bring("--start", "street")
    assert linked.project.startup().model.movement == "platformer"
    assert {name: door.on for name, door in linked.doors("street").items()} == {"shop": "use", "road": "touch"}
    assert linked.play("goto 6.5,6.5; wait 9") == ("street", (6, 6))
    assert linked.play("use shop; wait 30") == ("shop", (2, 6))
    assert linked.play("use road; wait 30; use back; wait 30") == ("street", (1, 6))
    assert linked.problems() == []


def test_a_room_seen_from_above_is_not_taken_for_a_side_view(linked):
    room = ["#" * 12, *["#" + "." * 10 + "#"] * 6, "#" * 12]
    linked.map("a", PLAYER, thing("out", "door", 5, 6, map="b"), thing("", "ladder_top", 4, 3), walls=room)
    linked.map("b", thing("out", "door", 5, 1, map="a"), walls=room)
    linked.bring()
    assert linked.play("use out") == ("b", (5, 2))
    assert linked.project.startup().model.movement == "top-down"


def test_the_start_is_where_the_most_can_be_reached_from(linked):
    split = ["..#........."] * 8
    linked.map("a_dead_end")
    linked.map("b", thing("out", "warp", 0, 4, map="c", x=5, y=5), walls=split)
    linked.map("c", thing("out", "warp", 1, 1, map="a_dead_end"), thing("shut", "warp", 9, 1, map="d"))
    linked.map("d", thing("out", "warp", 0, 4, map="e"), walls=split)
    linked.map("e")
    linked.map("f", thing("out", "warp", 0, 4, map="d", x=9, y=4))
    assert linked.bring().endswith("No way leads to f.\n5 of 6 scenes can be reached from the start, in b.\n")
    assert linked.play("use out; use shut; use out")[0] == "e"
    assert linked.bring("--start", "f").endswith("2 of 6 scenes can be reached from the start, in f.\n")


def test_a_player_who_arrives_on_a_row_of_doors_can_walk_along_it_and_back_out(linked):
    for here, there, x in (("a", "b", 11), ("b", "a", 0)):
        linked.map(here, *(thing(f"d{y}", "event", x, y, act=f"teleport {there},{11 - x},{y}") for y in (2, 3, 4)))
    linked.bring()
    assert linked.play("use d2; goto 0.5,4.5") == ("b", (0, 4))
    assert linked.play("use d2; hold left 5") == ("a", (11, 2))


def test_maps_that_touch_get_no_edge_doors_if_the_game_links_them_even_after_painting(linked):
    linked.map("a", PLAYER, thing("out", "warp", 6, 2, map="b"))
    linked.map("b")
    maps = [{"fileName": "a.tmx", "x": 0}, {"fileName": "b.tmx", "x": 192}]
    (linked.maps / "all.world").write_text(json.dumps({"maps": maps}))
    linked.bring()
    document = Document.open(linked.game)
    sync_edge_doors(document)
    scene = document.project.find_scene("a")
    paint_walls(document, scene, (np.array([0]), np.array([11])), True)
    assert (scene.model.editor.world, edge_doors(scene)) == ((0, 0), [])
    set_edge_doors(document, document.project.scenes.values(), True)
    assert len(edge_doors(scene)) == 1
    linked.bring("--edge-doors")
    assert list(linked.doors("a")) == ["out", "edge_to_b"]


def test_a_rule_of_ones_own_is_listed_used_and_kept_for_other_maps(linked, cli):
    a = linked.map("a", PLAYER, thing("out", "npc", 6, 2, ferry="7 b 48 80"))
    b = linked.map("b")
    rule = "npc: ferry={any} {map} {x} {y}; in pixels; on use"
    assert f"--link {rule!r}  (1)" in cli("import", a, b, "--list", "--link", rule)[1]
    linked.bring(a, b, "--link", rule)
    linked.bring(a, b)
    linked.bring(linked.map("c", thing("out", "npc", 6, 2, ferry="9 a 16 32")))
    assert (linked.play("use out"), linked.doors("a")["out"].on) == (("b", (3, 5)), "use")
    assert arrival(linked.project, linked.doors("c")["out"]) == (1, 2)


@pytest.mark.parametrize("flags", [("--role", "warp=none"), ("--link", "warp: map={map}; off")])
def test_a_guess_can_be_turned_off_and_stays_off(linked, flags):
    linked.map("a", PLAYER, thing("out", "warp", 6, 2, map="b"))
    linked.map("b")
    linked.bring(*flags)
    linked.bring()
    assert linked.doors("a") == {}


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("map", "neither a property"),
        ("to={mpa}", "{mpa} is none of"),
        ("to={map},{x}", "both {x} and {y}"),
        ("to=here", "a rule needs {map}"),
        ("wrap: to={map}", "no type 'wrap'"),
    ],
)
def test_a_bad_rule_is_refused(linked, cli, rule, cause):
    status, _, error = cli("import", linked.map("a", thing("", "warp", 1, 1)), "--link", rule, "-o", linked.game)
    assert (status, cause in error, linked.game.exists()) == (1, True, False), error


def test_an_ldtk_warp_arrives_on_its_target_in_another_level(linked, cli):
    things = ldtk_files.layer_def(30, "Things", "Entities")
    field = {"identifier": "to", "uid": 50, "__type": "EntityRef"}
    kinds = [
        {"identifier": name, "uid": uid, "width": 8, "height": 8, "fieldDefs": [field]}
        for uid, name in enumerate(("Warp", "WarpTarget", "Lever", "Player"))
    ]
    there = {"entityIid": "t", "levelIid": "B"}
    cast = [ldtk_files.entity(name, name, x, 8, to=there) for name, x in (("Warp", 24), ("Lever", 8))]
    a = ldtk_files.level("A", ldtk_files.layer(things, entityInstances=[*cast, ldtk_files.entity("Player", "p", 0, 0)]))
    target = ldtk_files.entity("WarpTarget", "t", 16, 8)
    b = ldtk_files.level("B", ldtk_files.layer(things, entityInstances=[target]), worldX=32)
    for flags in ((), ("--role", "WarpTarget=door")):
        linked.bring(ldtk_files.write(linked.maps, [things], [a, b], {"entities": kinds}, worldLayout="Free"), *flags)
        assert linked.play("use warp") == ("b", (2, 1))
        assert linked.doors("A")["warp"].on == "touch"  # the swatch that stands for it is no picture of a door
        assert linked.problems() == ["no-way-back"]
    assert list(linked.doors("A")) == ["warp"]
    assert read_project(linked.game).find_scene("A").entity("lever").components.props == {"to": "warptarget"}


def test_maps_that_name_their_neighbours_are_joined_at_those_edges(linked):
    linked.map("field", PLAYER, exit_east="wood", north="castle", left_margin="wood")
    linked.map("wood", mapDown="cave.tmx")
    linked.map("cave", size=(6, 6))
    assert "not among the maps: castle of field" in linked.bring()
    assert linked.play("use edge_to_wood; use edge_to_cave")[0] == "cave"
    assert {door.to: door.edge for door in linked.doors("wood").values()} == {"field": "west", "cave": "south"}


@pytest.mark.parametrize(
    "values", [{"requiresInput": True}, {"needs_key_press": "yes"}, {"requiresAction": True}, {"key": "up"}]
)
def test_a_door_that_needs_a_key_press_is_used_and_not_locked(linked, values):
    linked.map("a", PLAYER, thing("out", "portal", 6, 2, map="b", **values))
    linked.map("b")
    linked.bring()
    door = linked.doors("a")["out"]
    assert (door.on, door.needs, linked.play("use out")[0]) == ("use", None, "b")


def test_a_doors_own_id_is_not_taken_for_its_arrival(linked):
    for name, other in ("ab", "ba"):
        west = thing("one", "door", 1, 4, goto=other, doorId="west", toDoorId="east")
        linked.map(name, west, thing("two", "door", 10, 4, goto=other, doorId="east", toDoorId="west"))
    assert "goto={map}; toDoorId={at}" in linked.bring()
    assert linked.doors("a")["one"].at == "two"


def test_pixels_at_the_players_feet_arrive_on_the_ground(linked):
    linked.map("a", PLAYER, thing("out", "exit", 6, 6, room="b", spawn="48,112"), walls=FLOOR)
    linked.map("b", walls=FLOOR)
    linked.bring()
    assert arrival(linked.project, linked.doors("a")["out"]) == (3, 6)


def test_links_to_one_absent_map_share_a_line_of_the_report(linked):
    linked.map("a", PLAYER, *(thing(name, "door", x, 2, map="inn") for x, name in ((4, "front"), (8, "side"))))
    report = linked.bring()
    assert "leads nowhere: a, front, side: there is no map 'inn'\n" in report
    assert "2 links found nowhere to lead." in report
