import json
import random
import subprocess

import pytest

from doorsmith.model.tiles import Tile
from doorsmith_editor.project import entity_edits, painting, scene_edits
from doorsmith_editor.project.document import Document
from doorsmith_editor.project.merging import merge_files
from doorsmith_editor.project.notes_edits import set_note
from doorsmith_editor.project.templates import create_project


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


def test_a_conflict_is_marked_on_its_own_line_and_the_rest_is_merged():
    sides = ({"a": 0, "b": 0, "c": 0}, {"a": 1, "b": 1, "c": 0}, {"a": 0, "b": 2, "c": 2})
    data = merge_files(*(json.dumps(side).encode() for side in sides), "file").data.decode()
    assert data == '{\n  "a": 1,\n<<<<<<< ours\n  "b": 1,\n=======\n  "b": 2,\n>>>>>>> theirs\n  "c": 2\n}\n'


def test_cells_are_not_merged_into_a_scene_that_the_other_side_resized():
    base = {"size": [2, 1], "walls": ["#."]}
    assert "size" in merged(base, {"size": [3, 1], "walls": [".#."]}, base | {"walls": ["##"]})[0]


def test_two_branches_merge_in_git_as_if_one_person_had_done_both(tmp_path, cli):
    create_project(folder := tmp_path / "my game", "sample")

    def git(*arguments):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *who, *arguments], cwd=folder, check=True, capture_output=True)

    def work(document, side):
        """The two sides take alternate cells of the same rows, and different fields of one entity."""
        village, dice = document.project.find_scene("village"), random.Random(side)
        for _ in range(60):
            cell = (dice.randrange(8) * 2 + side, dice.randrange(6))
            tile = dice.choice([None, Tile("outdoors", dice.randrange(4), 0), Tile("indoors", 1, 0)])
            painting.paint_tiles(document, village, "ground", painting.shape_of([cell]), [[tile]], cell)
            painting.paint_walls(document, village, painting.shape_of([cell]), True)
        first = village.model.entities[0]
        entity_edits.set_entities(document, village, [first.changed(**[{"pos": (3, 3)}, {"facing": "west"}][side])], "")
        set_note(document, "node", {document.project.find_scene(["house", "cellar"][side]): (side, 7)}, "Move")

    def village_of(document):
        scene = document.project.find_scene("village")
        return scene.whole().stored()

    git("init", "-b", "base")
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
