import codecs
import sys
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doorsmith.core.problems import InputError
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.io.json_writer import write_json
from doorsmith.model.map.tiles import FLIP_D, FLIP_H, FLIP_V, Tile, TileGrid
from doorsmith.model.project.project import read_project
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.project.tour import read_tour
from support.games import thing

tiles = st.none() | st.builds(
    Tile,
    st.sampled_from(["a", "b.2", "été"]),
    st.sampled_from([0, 1, 1023]),
    st.sampled_from([0, 1023]),
    st.sampled_from([0, FLIP_H, FLIP_V | FLIP_D, FLIP_H | FLIP_V | FLIP_D]),
)


@given(st.lists(st.lists(tiles, min_size=5, max_size=5), min_size=1, max_size=4))
def test_tiles_come_back_from_their_rows(picture):
    grid = TileGrid.empty(5, len(picture))
    grid.cells[:] = [[grid.code(tile) for tile in row] for row in picture]
    for copy in (TileGrid.from_rows(grid.rows(), 5, len(picture)), grid.snapshot()):
        assert [[copy.tile(code) for code in row] for row in copy.cells.tolist()] == picture


def test_a_huge_plain_layer_is_a_short_line_a_row_and_a_stroke_changes_one():
    rows = ["land: 4096*2,1"] * 4096
    grid = TileGrid.from_rows(rows, 4096, 4096)
    grid.put(np.array([7]), np.array([9]), np.array([grid.code(Tile("cave", 0, 3, FLIP_H))]))
    assert grid.rows() == [*rows[:7], "land: 9*2,1 cave: 0,3h land: 4086*2,1", *rows[8:]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{\n"name": "a",\n}', "line 3, column 1: JSON allows no comma"),
        ("{\n// hello\n}", "line 2, column 1: JSON has no comments"),
        ('{"seed": 1,\n"seed": 2}', "line 2: the key 'seed' is given twice"),
        ('{\n<<<<<<< HEAD\n"seed": 1}', "line 2: this is a git conflict marker"),
        ('{\n"playr": "a"}', "line 2, playr: unknown key 'playr'; did you mean 'player'?"),
        ('{"transition": {\n"fade_in_ms": 10001}}', "line 2, transition.fade_in_ms: 10001 should be less than"),
        ('{"rules": [{"on": "a",\n"do": [{"spawn": "a", "att": 1}]}]}', "line 2, rules[0].do[0].att: unknown key"),
        ('{"rules": [{"on": "a", "do": [{"jump": 1}]}]}', "rules[0].do[0]: an action needs one of the keys"),
        ('{"tile_size": true}', "true should be a whole number"),
        ('{"format": 2, "new": 1}', "from a newer Doorsmith"),
        ("[]", "should be an object"),
        ("", "the file is empty"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(13),
)
def test_a_malformed_file_is_named_with_the_place_and_the_cause(text, expected):
    with pytest.raises(InputError) as caught:
        read_model(GameModel, text.encode(), "game.json")
    assert str(caught.value).startswith("game.json: ")
    assert expected in str(caught.value)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"walls": ["...", "..", "..."]}, "walls[1]: this row has 2 cells, but the scene is 3 wide"),
        ({"walls": ["...", ".x.", "..."]}, "walls[1]: 'x' is neither"),
        ({"walls": ["..."]}, "there are 1 rows, but the scene is 3 high"),
        ({"layers": [{"id": "a", "rows": ["", "a: 4*0,0"]}]}, "layers[0].rows[1]: this row has 4 cells"),
        ({"layers": [{"id": "a", "rows": ["0,0"]}]}, "needs a tileset before it"),
        ({"layers": [{"id": "a", "rows": ["a: 0;0"]}]}, "'0;0' is not a run of tiles"),
        ({"places": {"a": [float("nan"), 0]}}, "places.a[0]: NaN should be a finite number"),
        ({"ambient": "dark"}, 'ambient: "dark" should be a colour such as "#ffcc00"'),
        ({"size": [100_000, 1]}, "should be less than or equal to 8192"),
    ],
)
def test_a_malformed_scene_is_explained(fields, expected):
    with pytest.raises(InputError) as caught:
        SceneSource.read("s.json", write_json({"id": "s", "size": [3, 3]} | fields), GameModel())
    assert expected in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_from_windows_read_the_same(encoding):
    data = '{\r\n"name": "Été", "scenes": ["scenes\\\\a.json"]}'.encode(encoding)
    assert read_model(GameModel, data, "g").stored() == {"name": "Été", "scenes": ["scenes/a.json"]}


def test_components_are_inherited_field_by_field_and_null_removes_one(game):
    game.archetype("base", body={"size": [2, 2], "solid": False}, door={"to": "hall"}, props={"a": 1, "b": [1, 2]})
    game.archetype("kind", extends="base", door=None, props={"b": [3]})
    game.scene("hall", [thing("it", "kind", 1, 1, body={"solid": True})])
    project = read_project(game.path)
    parts = project.catalogue().components(project.find_scene("hall").entity("it"))
    assert (parts.body.size, parts.body.solid, parts.door, parts.props) == ((2, 2), True, None, {"a": 1, "b": [3]})


def test_a_link_out_of_the_project_is_not_followed(game, tmp_path):
    (tmp_path / "secret.json").write_text('{"id": "secret"}')
    with suppress(OSError):
        (game.path / "archetypes/link.json").symlink_to(tmp_path / "secret.json")
    if sys.platform == "win32" and not (game.path / "archetypes/link.json").is_symlink():
        pytest.skip("Windows makes links only in developer mode, and Wine makes none")
    assert "leads out of the project" in read_project(game.path).unreadable["archetypes/link.json"][0].message


def test_a_tour_may_have_comments_and_windows_line_ends():
    data = codecs.BOM_UTF8 + b"# hello\r\n\r\nuse rat#1 # it\r\nexpect has('a #b')\r\n"
    steps = [(step.line, step.verb, step.argument) for step in read_tour(data, "t")]
    assert steps == [(3, "use", "rat#1"), (4, "expect", "has('a #b')")]


def test_every_malformed_line_of_a_tour_is_named():
    with pytest.raises(InputError) as caught:
        read_tour(b"got x\nwait 1\nwait soon\nexpect 1 +\nuse", "t")
    assert [problem.where for problem in caught.value.problems] == ["line 1", "line 3", "line 4", "line 5"]


def test_a_whole_number_may_be_written_with_a_point():
    text = '{"tile_size": 8.0, "rules": [{"on": "a", "do": [{"give": "gem", "count": 2.0}]}]}'
    game = read_model(GameModel, text.encode(), "game.json")
    assert write_json(game.stored()) == write_json(read_model(GameModel, text.replace(".0", "").encode(), "").stored())
    with pytest.raises(InputError, match=r"8\.5 should be a whole number"):
        read_model(GameModel, text.replace("8.0", "8.5").encode(), "game.json")
