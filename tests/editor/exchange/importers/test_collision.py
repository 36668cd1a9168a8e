"""Imported collision, checked by walking into it. Maps are 10 x 6 cells of 16 pixels, with the player at (1.5, 2.5)."""

import pytest
from PIL import Image, ImageDraw

from doorsmith.banks.open_game import open_game
from doorsmith.model.project.project import read_project
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.presentation.scene.chunks import holds_layer
from doorsmith.run import Run
from doorsmith_editor.exchange.importers.common.outlines import picture_outline
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.painting.cell_shapes import rectangle
from doorsmith_editor.project.terrain.terrain_painting import paint_value
from support import ldtk_files as ldtk
from support.bare_projects import bare_project
from support.games import walk

HALF = 0.375
"""Of the player's width."""
FAR_SIDE = 10 - HALF
FLIP_H = 1 << 31
PLAYER = '<objectgroup name="Start"><object id="90" name="player" x="24" y="40"><point/></object></objectgroup>'
BLOCK, SLOPE, LEDGE, ICON, CLEAR = 9, 10, 11, 12, 13


def layer(name, cells, attributes=""):
    gids = ",".join(str(cells.get((x, y), 0)) for y in range(6) for x in range(10))
    return f'<layer name="{name}" {attributes}><data encoding="csv">{gids}</data></layer>'


def column(x, gid):
    return {(x, y): gid for y in range(6)}


def row(y, gid, columns=range(10)):
    return {(x, y): gid for x in columns}


def objects(name, inner, attributes=""):
    return f'<objectgroup name="{name}" {attributes}>{inner}</objectgroup>'


def shaped(shape, attributes=""):
    return f'<tile id="1" {attributes}><objectgroup>{shape}</objectgroup></tile>'


GROUND = layer("Ground", {(x, y): 1 for x in range(10) for y in range(6)})


class Maps:
    def __init__(self, tiled, cli):
        self.tiled, self.cli = tiled, cli
        self.folder = bare_project(tiled.game.parent / "made")
        Image.merge("RGB", [Image.linear_gradient("L").resize((64, 32))] * 3).save(tiled.maps / "art.png")
        pen = ImageDraw.Draw(markers := Image.new("RGBA", (80, 16)))
        pen.rectangle((0, 0, 15, 15), "red")
        pen.polygon([(16, 15), (31, 0), (31, 15)], "red")
        pen.rectangle((32, 0, 47, 2), "red")
        pen.ellipse((52, 4, 59, 11), "blue")
        markers.save(tiled.maps / "markers.png")

    def bring(self, body, *flags, tiles="", side=16):
        art = (
            f'<tileset firstgid="1" name="art" tilewidth="{side}" tileheight="{side}"><image source="art.png"/>{tiles}'
        )
        marks = '<tileset firstgid="9" name="meta" tilewidth="16" tileheight="16"><image source="markers.png"/>'
        sizes = {"width": 10, "height": 6, "tilewidth": 16, "tileheight": 16}
        return self.load(self.tiled.map(body + PLAYER, f"{art}</tileset>{marks}</tileset>", **sizes), *flags)

    def load(self, path, *flags):
        movement = () if "--movement" in flags else ("--movement", "top-down")
        status, self.report, errors = self.cli("import", path, "-o", self.folder, *flags, *movement)
        assert status == 0, errors
        self.project = read_project(self.folder)
        return self.project.registered()[0]

    def after(self, tour="hold right 180"):
        return tuple(walk(Run(open_game(self.folder)), tour).context.player.position)


@pytest.fixture
def maps(tiled, cli):
    return Maps(tiled, cli)


@pytest.mark.parametrize(
    ("body", "wall"),
    [
        (objects("Things", '<object type="collision" x="80" width="16" height="96"/>'), 5),
        (objects("Things", '<object class="CollisionLine" x="84"><polyline points="0,0 0,50 0,96"/></object>'), 5.25),
        (objects("Collisions", '<object type="rock" x="84" width="2" height="96"/>'), 5.25),
        (objects("Collision", '<object x="80"><polygon points="0,0 32,0 48,96 0,96"/></object>'), 5),
        (objects("Walls", '<object x="80"><polygon points="0,0 32,96 32,0 0,96 0,0"/></object>'), 5),
        (objects("Solid", '<object x="80" y="8" width="64" height="64"><ellipse/></object>'), 5),
        (objects("Solid", '<object x="96" width="96" height="8" rotation="90"/>', 'offsetx="4"'), 5.75),
        (objects("Things", '<object x="80" width="16" height="96"/>'), 10),
        (f'<group name="Collision">{objects("Cliffs", """<object x="80" width="16" height="96"/>""")}</group>', 5),
        (layer("Solid", column(5, 2)), 5),
        (layer("Collision", column(3, CLEAR) | column(5, BLOCK)), 5),
        (layer("Solid", column(5, 2), 'offsetx="8"'), 5.5),
        (layer("Collision", column(5, BLOCK), 'offsetx="-4"'), 4.75),
    ],
)
def test_walls_stop_the_player_where_they_were_drawn(maps, body, wall):
    scene = maps.bring(GROUND + body)
    assert maps.after() == pytest.approx((wall - HALF, 2.5), abs=1e-3)
    assert len(scene.model.entities) == (wall == 10)


STRIP = '<object x="12" width="4" height="16"/>'
WHOLE = '<object width="16" height="16"/>'
COLLIDES = '<tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>'


@pytest.mark.parametrize(
    ("tiles", "body", "wall"),
    [
        (shaped(STRIP), layer("Fence", column(5, 2)), 5.75),
        (shaped(STRIP), layer("Fence", column(5, 2 | FLIP_H)), 5),
        (shaped(STRIP), layer("Collision", column(5, 2)), 5.75),
        (shaped('<object width="16" height="1"/>'), layer("Fence", {(5, 2): 2}), 10),
        (shaped(WHOLE), layer("Fence", column(5, 2), 'offsetx="8"'), 5.5),
        (COLLIDES, layer("Fence", column(5, 2)), 5),
        (shaped(STRIP), objects("Props", '<object gid="2" x="80" y="96" width="32" height="96"/>'), 6.5),
        (shaped(STRIP), objects("Props", f'<object gid="{2 | FLIP_H}" x="80" y="96" width="32" height="96"/>'), 5),
        (shaped(WHOLE, 'type="coin"'), objects("Props", '<object gid="2" x="80" y="48"/>'), 10),
        ("", objects("Props", '<object type="solid" gid="2" x="80" y="48"/>'), 5),
    ],
)
def test_tiles_block_by_their_own_shapes(maps, tiles, body, wall):
    scene = maps.bring(GROUND + body, tiles=tiles)
    assert maps.after() == pytest.approx((wall - HALF, 2.5), abs=1e-3)
    assert len(scene.model.entities) == ("gid" in body)


def test_a_tile_larger_than_the_grid_blocks_above_its_own_cell(maps):
    maps.bring(layer("Trees", {(5, 3): 2}), tiles=shaped('<object width="32" height="32"/>'), side=32)
    assert maps.after() == pytest.approx((5 - HALF, 2.5))


def test_a_marker_layer_is_not_drawn_in_the_game_and_over_is_above_the_player(maps):
    scene = maps.bring(GROUND + layer("Over1", row(2, 3)) + layer("Collision", column(5, 2)))
    shown = {
        depth: [x.id for x in scene.model.layers if holds_layer(depth, x)] for depth in ("below", "above", "markers")
    }
    assert shown == {"below": ["ground"], "above": ["over1"], "markers": ["collision"]}
    assert maps.after()[0] == 5 - HALF


def test_art_on_a_layer_named_collision_is_still_drawn(maps):
    scene = maps.bring(layer("Collision", column(5, 2)))
    assert not scene.model.layers[0].markers
    assert scene.walls[:, 5].all()


def test_a_layer_of_obstacles_beside_the_real_collision_is_only_art(maps):
    maps.bring(GROUND + layer("Obstacles", column(3, 2)) + layer("Collision", column(5, BLOCK)))
    assert maps.after()[0] == 5 - HALF


def test_markers_drawn_as_a_slope_and_a_ledge_are_those(maps):
    cells = row(5, BLOCK) | {(4, 4): SLOPE} | row(4, BLOCK, range(5, 10)) | row(3, LEDGE, range(3))
    maps.bring(layer("Collision", cells), "--movement", "platformer")
    assert maps.after("wait 30") == pytest.approx((1.5, 3 - HALF))
    assert maps.after("wait 30; hold down 10; wait 40") == pytest.approx((1.5, 5 - HALF))
    assert maps.after("hold right 240") == pytest.approx((FAR_SIDE, 4 - HALF))


def test_a_markers_meaning_is_chosen_and_kept_for_the_next_import(maps):
    body = GROUND + layer("Collision", column(5, ICON))
    maps.bring(body)
    assert maps.after()[0] == 5 - HALF
    assert "--marker 'meta/3=block'" in maps.cli("import", maps.tiled.maps / "map.tmx", "--list")[1]
    maps.bring(body, "--marker", "meta/3=ladder")
    scene = maps.bring(GROUND + layer("Collision", column(6, ICON)))
    assert scene.tilemap(maps.project.game.model).marked(maps.project.tilesets_by_id(), "ladder")[:, 6].all()
    assert maps.after()[0] == FAR_SIDE
    status, _, errors = maps.cli("import", maps.tiled.maps / "map.tmx", "--list", "--marker", "meta/3=lader")
    assert status == 1
    assert "'lader'" in errors


def test_shapes_can_be_platforms_ladders_and_hazards(maps):
    kinds = {"one_way": 16, "ladder": 48, "spikes": 80}
    inner = "".join(
        f'<object id="{x}" type="{kind}" x="{x}" y="48" width="16" height="32"/>' for kind, x in kinds.items()
    )
    scene = maps.bring(GROUND + objects("Things", inner), "--movement", "platformer")
    assert [(x.kind, x.surface and x.surface.damage) for x in scene.model.shapes] == [("platform", None), ("area", 1)]
    assert scene.tilemap(maps.project.game.model).marked({}, "ladder")[:, 3].tolist() == [0, 0, 0, 1, 1, 0]
    assert maps.after("wait 30")[1] == pytest.approx(3 - HALF)


@pytest.mark.parametrize(
    ("left", "right", "corners"),
    [
        (0, 24, {(0, 24), (24, 0), (24, 24)}),
        (12, 0, {(0, 12), (0, 24), (24, 24)}),
        (8, 16, {(0, 16), (24, 8), (24, 24), (0, 24)}),
        (12, 24, {(0, 12), (24, 0), (24, 24), (0, 24)}),
        (12, 12, {(0, 12), (24, 12), (24, 24), (0, 24)}),
    ],
)
def test_a_drawn_slope_meets_its_neighbours_exactly(left, right, corners):
    picture = Image.new("RGBA", (24, 24))
    for x in range(24):
        picture.paste("red", (x, 24 - round(left + (right - left) * (x + 0.5) / 24 + 1e-6), x + 1, 24))
    assert set(picture_outline(picture)) == corners


def ldtk_level(maps, *layers, entities=(), **defs):
    things = ldtk.layer_def(30, "Things", "Entities")
    placed = ldtk.layer(things, entityInstances=[ldtk.entity("Player", "p", 0, 8), *entities])
    kinds = [{"uid": uid, "identifier": name} for uid, name in enumerate(["Player", "Wall"])]
    levels = [ldtk.level("A", placed, *(ldtk.layer(*each[:2], **each[2]) for each in layers))]
    return maps.load(ldtk.write(maps.tiled.maps, [things, *(x[0] for x in layers)], levels, {"entities": kinds} | defs))


def test_an_offset_intgrid_blocks_where_it_lies_and_painting_follows(maps):
    scene = ldtk_level(maps, (ldtk.walls_def(pxOffsetX=4), "0010 0010 0010", {"__pxTotalOffsetX": 4}))
    assert maps.after()[0] == 2.5 - HALF
    document = Document.open(maps.folder)
    scene, terrain = document.project.scenes[scene.path], document.project.terrains_by_id()["ground"]
    paint_value(document, scene, terrain, rectangle(CellRect(1, 0, 2, 3)), "walls")
    document.save()
    assert maps.after()[0] == 1.5 - HALF


def test_ldtk_entities_and_enum_tags_can_be_walls(maps):
    ldtk_level(maps, entities=[ldtk.entity("Wall", "w", 26, 8)])
    assert maps.after()[0] == 3.25 - HALF
    tags = [{"enumValueId": "Solid", "tileIds": [1]}]
    sheet = {"uid": ldtk.SHEET, "identifier": "Sheet", "relPath": "sheet.png", "tileGridSize": 8, "enumTags": tags}
    ldtk_level(maps, (ldtk.layer_def(20, "Decor", "Tiles"), "", {"gridTiles": [ldtk.tile(16, 8, 1)]}), tilesets=[sheet])
    assert maps.after()[0] == 2 - HALF
