import json
import random
from itertools import product

import pytest

from doorsmith.model.map.tiles import Tile
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits import entity_edits, scene_edits
from doorsmith_editor.project.edits.notes_edits import set_note
from doorsmith_editor.project.merge.files import merge_files
from doorsmith_editor.project.painting import cell_shapes, tile_painting
from doorsmith_editor.project.storage.new_project import create_project
from doorsmith_editor.project.terrain.terrain_painting import paint_value
from support.git import Repository


def merged(base, ours, theirs):
    result = merge_files(*(json.dumps(side).encode() for side in (base, ours, theirs)), "file")
    return result.conflicts or json.loads(result.data)


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "result"),
    [
        ({"a": 1, "b": 1}, {"b": 1}, {"a": 1, "b": 2, "c": 3}, {"b": 2, "c": 3}),
        ({"pos": [1, 1]}, {"pos": [2, 1]}, {"pos": [1, 2]}, ["pos"]),
        ({}, {"rules": [{"on": "a"}]}, {"rules": [{"on": "b"}]}, {"rules": [{"on": "a"}, {"on": "b"}]}),
        (
            {"rules": [{"on": "a"}]},
            {"rules": [{"on": "a", "once": True}]},
            {"rules": [{"on": "b"}]},
            {"rules": [{"on": "b", "once": True}]},
        ),
        ({"entities": [{"id": "a"}]}, {"entities": []}, {"entities": [{"id": "a", "x": 1}]}, ["entities.a"]),
        ({"scenes": ["a", "b"]}, {"scenes": ["b", "a"]}, {"scenes": ["a", "b", "c"]}, {"scenes": ["b", "c", "a"]}),
        ({}, {"walls": ["#.", ".."]}, {"walls": [".#", ".."]}, {"walls": ["##", ".."]}),
        ({"rows": ["t: 3*0,0"]}, {"rows": ["t: 1,1 2*0,0"]}, {"rows": ["t: 2,2 2*0,0"]}, ["rows, cell (0, 0)"]),
    ],
)
def test_what_merges_and_what_is_a_conflict(base, ours, theirs, result):
    assert merged(base, ours, theirs) == result


def scene(**fields):
    return {"id": "a", "size": [4, 4]} | fields


def acting(*actions):
    return scene(rules=[{"on": "use", "do": list(actions)}])


def key(name="key", **fields):
    return {"id": name, "archetype": "key", "pos": [1, 1]} | fields


def holding(**components):
    return scene(entities=[key(components=components)])


def talking(*pages):
    return holding(dialogue={"pages": list(pages)})


COIN, HELLO, GEM = {"give": "coin"}, {"say": "Hello"}, {"give": "gem"}
ON_USE, ON_TOUCH = {"on": "use", "do": [COIN]}, {"on": "touch", "do": [HELLO]}
CLASHES = {
    "an action's kind and its count": (acting(COIN), acting(HELLO), acting(COIN | {"count": 5})),
    "give to take": (acting(COIN), acting({"take": "life"}), acting(COIN | {"count": 50})),
    "an action's item and its count": (acting(COIN, HELLO), acting(GEM, HELLO), acting(COIN | {"count": 5}, HELLO)),
    "one action added in two places": (acting(HELLO), acting(COIN, HELLO), acting(HELLO, COIN)),
    "two renames": [scene(entities=[key(name)]) for name in ("key", "gold", "iron")],
    "a rename and a deletion": (scene(entities=[key()]), scene(entities=[key("gold", pos=[2, 2])]), scene()),
    "two renames of a place": [scene(places={name: [1, 1]}) for name in ("start", "door", "gate")],
    "two renames to one name": [
        scene(entities=[key(one), key(two, pos=[2, 2])]) for one, two in (("a", "b"), ("c", "b"), ("a", "c"))
    ],
    "an entity and a place of one name": (scene(), scene(entities=[key()]), scene(places={"key": [2, 2]})),
    "one entity placed twice": (scene(), scene(entities=[key("key_abcd")]), scene(entities=[key("key_efgh")])),
    "a rename and a new reference": (
        scene(entities=[key()]),
        scene(entities=[key("gold")]),
        acting({"destroy": "key"}) | {"entities": [key()]},
    ),
    "a renamed item and a new use": (acting(COIN), acting(GEM), scene(rules=[ON_USE, {"on": "death", "do": [COIN]}])),
    "a deleted label and a jump to it": (
        talking({"text": "A"}, {"text": "B", "label": "b"}),
        talking({"text": "A"}, {"text": "B"}),
        talking({"text": "A", "goto": "b"}, {"text": "B", "label": "b"}),
    ),
    "a rule that both added and one edited": (scene(), scene(rules=[ON_USE]), scene(rules=[ON_USE | {"once": True}])),
    "a rule from one commit, edited": (scene(), *(scene(rules=[{"uid": "x", "on": on}]) for on in ("use", "touch"))),
    "inherited rules": (holding(), holding(rules=[ON_USE]), holding(rules=[ON_USE, ON_TOUCH])),
    "a door's scene and its target": [holding(door=x) for x in ({"to": "b"}, {"to": "c"}, {"to": "b", "at": "x"})],
    "two timelines of one name": (scene(), *(scene(timelines={"t": {"steps": [x]}}) for x in (COIN, HELLO))),
    "a list among props": [scene(props={"rows": x}) for x in (["a b"], ["c b"], ["a d"])],
    "rows too long for a new grid": [
        scene(layers=[{"id": "l"} | x]) for x in ({}, {"grid": [32, 32]}, {"rows": ["t: 4*0,0"]})
    ],
    "two startup scenes": [{"scenes": list(names)} for names in ("abc", "bac", "cab")],
    "two first scenes": ({}, {"scenes": ["a"]}, {"scenes": ["b"]}),
    "a startup scene that was removed": [{"scenes": list(names)} for names in ("ab", "ba", "a")],
    "too many layers": [{"layers": [{"id": f"{x}{n}"} for n in range(40)]} if x else {} for x in ("", "a", "b")],
}


@pytest.mark.parametrize("name", CLASHES)
def test_a_conflict_and_not_something_that_nobody_wrote(name):
    base, ours, theirs = (json.dumps(side).encode() for side in CLASHES[name])
    file = "scenes/a.json" if "id" in CLASHES[name][0] else "game.json"
    for sides in ((ours, theirs), (theirs, ours)):
        result = merge_files(base, *sides, file)
        assert result.conflicts and b"\n=======\n" in result.data


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "result"),
    [
        [scene(entities=[x]) for x in (key(), key("gold"), key(pos=[2, 2]), key("gold", pos=[2, 2]))],
        [scene(rules=x) for x in ([], [ON_USE, ON_TOUCH], [ON_USE], [ON_USE, ON_TOUCH])],
        [acting(HELLO, *x) for x in ([COIN], [GEM], [COIN, {"win": True}], [GEM, {"win": True}])],
        [holding(**x) for x in ({}, {"body": {"solid": False}}, {"body": {"falls": True}})]
        + [holding(body={"solid": False, "falls": True})],
        [scene(zones=[{"id": "z", "area": [x]}]) for x in ([1, 0, 2, 1], [2, 0, 1, 1], [1, 0, 3, 1], [2, 0, 2, 1])],
        [{"scenes": list(names)} for names in ("ab", "ba", "acb", "bac")],
    ],
)
def test_edits_that_fit_together(base, ours, theirs, result):
    assert merged(base, ours, theirs) == merged(base, theirs, ours) == result


def test_strokes_of_terrain_that_meet_are_drawn_as_one_person_would_have(tmp_path):
    create_project(tmp_path / "game")
    document = Document.open(tmp_path / "game")
    room, terrain = scene_edits.add_scene(document, "Room"), next(iter(document.project.terrains_by_id().values()))

    def painted(*areas):
        start = document.history.position
        for area in areas:
            paint_value(document, room, terrain, cell_shapes.rectangle(area), terrain.values[0].id)
        data = room.encode()
        document.history.go_to(start)
        return data

    outcomes = set()
    for x, y in product((4, 5), (2, 4, 5)):
        one, other = CellRect(2, 2, 4, 4), CellRect(x, y, x + 2, y + 2)
        result = merge_files(room.encode(), painted(one), painted(other), room.path, document.project)
        assert result.conflicts or result.data == painted(one, other)
        outcomes.add(bool(result.conflicts))
    assert False in outcomes


def test_a_conflict_is_marked_on_its_own_line_and_the_rest_is_merged():
    sides = ({"a": 0, "b": 0, "c": 0}, {"a": 1, "b": 1, "c": 0}, {"a": 0, "b": 2, "c": 2})
    data = merge_files(*(json.dumps(side).encode() for side in sides), "file").data.decode()
    assert data == '{\n  "a": 1,\n<<<<<<< ours\n  "b": 1,\n=======\n  "b": 2,\n>>>>>>> theirs\n  "c": 2\n}\n'


def test_cells_are_not_merged_into_a_scene_that_the_other_side_resized():
    base = {"size": [2, 1], "walls": ["#."]}
    assert "size" in merged(base, {"size": [3, 1], "walls": [".#."]}, base | {"walls": ["##"]})[0]


@pytest.mark.slow
def test_two_branches_merge_in_git_as_if_one_person_had_done_both(tmp_path, cli):
    create_project(folder := tmp_path / "my game", "sample")

    def work(document, side):
        """The two sides take alternate cells of the same rows, and different fields of one entity."""
        village, dice = document.project.find_scene("village"), random.Random(side)
        for _ in range(60):
            cell = (dice.randrange(8) * 2 + side, dice.randrange(6))
            tile = dice.choice([None, Tile("outdoors", dice.randrange(4), 0), Tile("indoors", 1, 0)])
            tile_painting.paint_tiles(document, village, "ground", cell_shapes.shape_of([cell]), [[tile]], cell)
            tile_painting.paint_walls(document, village, cell_shapes.shape_of([cell]), True)
        first = village.model.entities[0]
        entity_edits.set_entities(document, village, [first.changed(**[{"pos": (3, 3)}, {"facing": "west"}][side])], "")
        set_note(document, "node", {document.project.find_scene(["house", "cellar"][side]): (side, 7)}, "Move")

    def village_of(document):
        scene = document.project.find_scene("village")
        return scene.full_model().stored()

    git = Repository(folder)
    assert cli("merge", "--install", folder)[0] == 0
    git("add", ".")
    git("commit", "-m", "base")
    both = Document.open(folder)
    for side in (0, 1):
        git("switch", "-c", f"side{side}", "base")
        work(both, side)
        work(document := Document.open(folder), side)
        scene_edits.add_scene(document, f"Room {side}")
        document.save()
        git("add", ".")
        git("commit", "-m", "work")
    git("merge", "side0", "-m", "merge")
    result = Document.open(folder)
    assert village_of(result) == village_of(both)
    assert {"Room 0", "Room 1"} <= {scene.model.title for scene in result.project.registered()}
    assert [result.project.find_scene(name).model.editor.node for name in ("house", "cellar")] == [(0, 7), (1, 7)]
