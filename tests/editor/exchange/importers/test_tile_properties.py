"""Collision that tiles' properties and layers' names give, checked by walking. Maps are 10 x 6 cells of 16 pixels."""

import pytest
from PIL import Image, ImageDraw

from support.linked_maps import properties, thing

BLOCK, SLOPE, RAGGED = 1, 2, 3
ROCK = {"solid": True}
HILL = ["." * 10] * 4 + ["....2111..", "1" * 10]
LEDGE = ["." * 10] * 3 + [".2........", "." * 10, "1" * 10]


def bring(linked, rows, tiles, *flags, start=(1, 4), layer="Art"):
    """`rows` hold gids, and `tiles` gives the properties of some."""
    pen = ImageDraw.Draw(art := Image.new("RGBA", (48, 16)))
    pen.rectangle((0, 0, 15, 15), "brown")
    for left in (16, 32):
        pen.polygon([(left, 15), (left + 15, 0), (left + 15, 15)], "green")
    pen.line((36, 1, 36, 12), "green")
    art.save(linked.maps / "art.png")
    defined = "".join(f'<tile id="{gid - 1}">{properties(values)}</tile>' for gid, values in tiles.items())
    (linked.maps / "m.tmx").write_text(
        '<map width="10" height="6" tilewidth="16" tileheight="16">'
        f'<tileset firstgid="1" name="art" tilewidth="16" tileheight="16"><image source="art.png"/>{defined}</tileset>'
        f'<layer name="{layer}"><data encoding="csv">{",".join("".join(rows).replace(".", "0"))}</data></layer>'
        f'<objectgroup><object id="1" {thing("player", "", *start, None)}</objectgroup></map>'
    )
    return linked.bring(*flags)


@pytest.mark.parametrize(
    ("gid", "values"),
    [
        (SLOPE, {"slope": True, "left_y": 0, "right_y": 16}),
        (SLOPE, {"collision": "slope_right"}),
        (SLOPE, {"collides": True, "type": "HALF_BOTTOM_RIGHT"}),
        (RAGGED, {"collides": True, "slope": "left"}),
    ],
)
def test_a_tile_that_is_called_a_slope_is_walked_up(linked, gid, values):
    rows = [row.replace("2", str(gid)) for row in HILL]
    bring(linked, rows, {BLOCK: {"collision": "full"}, gid: values}, "--movement", "platformer")
    assert linked.play("hold right 55; wait 20") in [("m", (x, 3)) for x in (5, 6, 7)]


def test_a_slope_with_no_outline_gets_a_note(linked):
    assert "Slopes whose pictures show no outline" in bring(linked, HILL, {BLOCK: {"solid": True, "slope": "up"}})


@pytest.mark.parametrize(
    "values",
    [
        {"collision": "top"},
        {"collisionType": "Platform"},
        {"platform": True},
        {"collides": True, "collideDown": False, "collideLeft": False, "collideRight": False},
        {"solid_top": True, "solid_bottom": False},
    ],
)
def test_a_tile_that_is_closed_only_at_the_top_is_jumped_through(linked, values):
    bring(linked, LEDGE, {BLOCK: ROCK, SLOPE: values})
    assert linked.play("wait 20; hold jump 30; wait 40") == ("m", (1, 2))


@pytest.mark.parametrize(
    ("values", "stops_at"),
    [
        ({"enter_from": "up,down,left", "exit_from": "up,down,left"}, 5),
        ({"passable": "N S E"}, 4),
        ({"blocked": "right"}, 5),
        ({"collideLeft": True}, 4),
        ({"walkableEast": False, "walkableWest": True}, 5),
        ({"enter_from": "left", "exit_from": "right"}, 9),
        ({"solid": "n", "facing": "left"}, 9),
    ],
)
def test_from_above_a_closed_side_is_a_thin_wall(linked, values, stops_at):
    report = bring(linked, [".....1...."] * 6, {BLOCK: values}, "--movement", "top-down")
    assert linked.play("hold right 150") == ("m", (stops_at, 4))
    assert ("crossed in one direction only" in report) == (values.get("exit_from") == "right")


def test_among_other_closed_sides_the_top_is_a_wall_too(linked):
    rows = ["." * 10] * 2 + ["1" * 10] + ["." * 10] * 3
    bring(linked, rows, {BLOCK: {"collideUp": True}, SLOPE: {"collideLeft": True}}, "--movement", "top-down")
    assert linked.play("hold up 90") == ("m", (1, 2))


@pytest.mark.parametrize("name", ["Platforms", "Walls", "Ground", "Terrain Layer"])
def test_with_nothing_marked_the_layer_that_looks_like_the_ground_blocks(linked, name):
    assert "Nothing blocks" not in bring(linked, HILL, {}, layer=name)
    assert linked.play("hold right 55; hold down 30") in [("m", (x, 3)) for x in (5, 6, 7)]


@pytest.mark.parametrize(("name", "rows"), [("Ground", ["1" * 10] * 6), ("Ground", ["11111....."] * 6), ("Sky", HILL)])
def test_a_floor_or_a_backdrop_is_not_taken_for_walls(linked, name, rows):
    assert "Nothing blocks" in bring(linked, rows, {}, layer=name)


@pytest.mark.parametrize(("points", "reached"), [("64,0 64,128", 1), ("0,64 192,64", 1), ("64,0 64,112", 2)])
def test_thin_walls_count_in_how_many_scenes_can_be_reached(linked, points, reached):
    fence = f'type="collision"><polyline points="{points}"/></object>'
    linked.map("a", thing("player", "", 1, 1, None), thing("out", "door", 9, 6, map="b"), fence)
    linked.map("b")
    assert f"{reached} of 2 scenes can be reached" in linked.bring()
