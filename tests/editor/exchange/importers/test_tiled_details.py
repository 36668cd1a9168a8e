"""What Tiled shows and stores beyond tiles: order, turns, parallax, properties and the defaults of classes."""

import json

import numpy as np
import pytest
from PIL import Image

from doorsmith.banks.open_game import open_game
from doorsmith.model.map.tiles import Tile
from doorsmith.presentation.scene.tile_catalogue import TileCatalogue
from doorsmith.run import Run
from support.bare_projects import bare_project
from support.presenting import Player

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)
EMPTY = '<layer name="g"><data encoding="csv">0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0</data></layer>'
TABLE = '<object id="1" name="table" gid="1" x="4" y="24" width="16" height="16"/>'
VASE = '<object id="2" name="vase" gid="2" x="8" y="18" width="8" height="8"/>'


def properties(**values):
    kinds = {bool: "bool", int: "int", str: "string"}
    inner = (f'<property name="{k}" type="{kinds[type(v)]}" value="{v}"/>' for k, v in values.items())
    return f"<properties>{''.join(inner)}</properties>"


@pytest.fixture
def render(tiled, cli, qapp):
    """Imports a map of 4 x 4 cells, whose tiles are red, blue, and red beside blue. Gives its picture."""
    sheet = Image.new("RGBA", (24, 8), RED)
    sheet.paste(BLUE, (8, 0, 16, 8))
    sheet.paste(BLUE, (20, 0, 24, 8))
    sheet.save(tiled.maps / "sheet.png")
    bare_project(tiled.game / "made")

    def run(body, tileset=None, *flags, **attributes):
        path = tiled.map(body, tileset, **{"width": 4, "height": 4, "backgroundcolor": "#000000"} | attributes)
        assert cli("import", path, "-o", tiled.game / "made")[0] == 0
        assert cli("render", tiled.game / "made", "--scene", "map", "-o", tiled.game / "map.png", *flags)[0] == 0
        return Image.open(tiled.game / "map.png").convert("RGBA")

    return run


@pytest.mark.parametrize(
    ("layers", "shown"),
    [
        (f'<objectgroup draworder="index">{TABLE}{VASE}</objectgroup>', BLUE),
        (f"<objectgroup>{TABLE}{VASE}</objectgroup>", RED),
        (f"<objectgroup>{TABLE}</objectgroup><objectgroup>{VASE}</objectgroup>", BLUE),
        (f'<objectgroup>{TABLE}{VASE}</objectgroup><objectgroup><object gid="1" x="24" y="8"/></objectgroup>', RED),
    ],
)
def test_objects_overlap_as_in_tiled(render, layers, shown):
    assert render(EMPTY + layers).getpixel((12, 14)) == shown


def test_an_object_is_turned_about_its_corner_and_takes_its_layers_opacity(render):
    turned = '<object gid="3" x="8" y="8" width="16" height="8" rotation="90"/>'
    picture = render(f'{EMPTY}<objectgroup opacity="0.5">{turned}</objectgroup>')
    shown = [picture.getpixel(point)[:3] for point in ((12, 10), (12, 22), (20, 10), (12, 5))]
    assert np.abs(np.array(shown) - [(128, 0, 0), (0, 0, 128), (0, 0, 0), (0, 0, 0)]).max() <= 2


def test_objects_behind_the_lowest_tiles_stay_behind_them(render, tiled):
    sky = f'<objectgroup parallaxx="0.5"><object gid="{3 | 1 << 31}" y="16" width="32" height="16"/></objectgroup>'
    picture = render(sky + tiled.layer(",".join("1" + "0" * 15)))
    assert [picture.getpixel(point) for point in ((4, 4), (12, 4), (20, 4))] == [RED, BLUE, RED]


def test_preserve_aspect_fit_keeps_an_objects_picture_square(render, tiled):
    body = f'{EMPTY}<objectgroup><object gid="1" y="16" width="32" height="8"/></objectgroup>'
    picture = render(body, tiled.tileset(attributes='fillmode="preserve-aspect-fit"'))
    assert picture.getchannel("R").getbbox() == (12, 8, 20, 16)


@pytest.mark.parametrize(("mode", "box"), [("stretch", (0, 0, 32, 16)), ("preserve-aspect-fit", (8, 0, 24, 16))])
def test_tiles_can_be_scaled_to_the_grid(render, tiled, mode, box):
    tileset = tiled.tileset(attributes=f'tilerendersize="grid" fillmode="{mode}"')
    picture = render(tiled.layer("1"), tileset, "--tiles-only", width=1, height=1, tilewidth=32, tileheight=16)
    assert picture.getbbox() == box


def test_sixteen_bit_grey_is_scaled_and_not_clipped(render, tiled):
    Image.fromarray(np.linspace(0, 65535, 64).astype(np.uint16).reshape(8, 8)).save(tiled.maps / "grey.png")
    tileset = '<tileset firstgid="1" name="t"><tile id="0"><image source="grey.png"/></tile></tileset>'
    picture = render(tiled.layer("1"), tileset, "--tiles-only", width=1, height=1)
    assert np.asarray(picture)[..., 0].mean() == pytest.approx(127.5, abs=1)


def test_a_frame_of_no_duration_ends_the_animation(tiled):
    frames = "".join(f'<frame tileid="{tile}" duration="{ms}"/>' for tile, ms in enumerate((100, 0, 100)))
    tileset = tiled.tileset(f'<tile id="0"><animation>{frames}</animation></tile>')
    imported = tiled.run(tiled.layer() + '<objectgroup><object gid="1" y="8"/></objectgroup>', tileset)
    catalogue = TileCatalogue({"land": imported.tilesets[0].model}, lambda _: None)
    clip = imported.scenes[0].model.entities[0].components.sprite.clips["idle"]
    for ms, column in ((50, 0), (100, 1), (150, 1), (10_030, 1)):
        assert catalogue.frame(Tile("land", 0, 0), ms).column == clip.frame_at(ms)[0] == column


def test_parallax_scrolls_layers_and_objects_about_the_maps_origin(tiled, cli):
    gids = ",".join("1" if cell == 100 else "0" for cell in range(400))
    far = (
        tiled.layer(gids, 'name="Far" parallaxx="0.5"') + '<objectgroup parallaxx="0.5"><object gid="2" x="800" y="8"/>'
    )
    start = '<objectgroup><object name="player" x="1500" y="4"><point/></object></objectgroup>'
    body = f'<group parallaxx="0.5">{far}</objectgroup></group>{start}'
    cli("import", tiled.map(body, width=400, height=1, parallaxoriginx=560), "-o", bare_project(tiled.game / "made"))
    player = Player(Run(open_game(tiled.game / "made")))
    player.wait(1)
    scene = player.frame().scene
    wanted = scene.view.x + (800 + 0.75 * (scene.view.centre()[0] - 560)) * scene.view.scale
    (row,) = (
        at for at, index in enumerate(scene.sprites.picture_indices) if "sheet" in str(scene.sprites.pictures[index])
    )
    assert scene.sprites.corners[row, 0] == pytest.approx(wanted, abs=1)
    assert [each.target.x for each in scene.below.placed if each.chunk.layers] == [pytest.approx(wanted, abs=1)]


def test_properties_of_tiles_tilesets_and_layers_are_kept(tiled):
    tileset = tiled.tileset(f'{properties(sound="step")}<tile id="1" type="mud">{properties(slow=2)}</tile>')
    ground = tiled.layer(attributes='name="G" class="floor"').replace("<data", f"{properties(z=3)}<data")
    body = (
        f'<group>{properties(z=1, wet=True)}{ground}</group><objectgroup name="Foes">{properties(wave=2)}</objectgroup>'
    )
    project = tiled.save(tiled.run(body, tileset))
    land, scene = project.tilesets_by_id()["land"], project.find_scene("map").model
    assert (land.props, land.info(1, 0).tags, land.info(1, 0).props) == ({"sound": "step"}, ("mud",), {"slow": 2})
    assert scene.layers[0].props == {"class": "floor", "z": 3, "wet": True}
    assert scene.props["layers"] == {"Foes": {"wave": 2}}


def member(name, kind, value, of=None):
    return {"name": name, "type": kind, "value": value} | ({"propertyType": of} if of else {})


CLASSES = [
    {
        "name": "Foe",
        "type": "class",
        "members": [member("life", "int", 3), member("drop", "class", {"count": 2}, "Loot")],
    },
    {"name": "Loot", "type": "class", "members": [member("item", "string", "gem"), member("count", "int", 1)]},
    {"name": "Mood", "type": "enum", "values": ["calm"]},
]


def test_defaults_come_from_the_project_under_the_tiles_and_the_objects_own(tiled):
    tiled.write("../game.tiled-project", json.dumps({"propertyTypes": CLASSES}))
    drop = f'<properties><property name="drop" type="class">{properties(item="key")}</property></properties>'
    placed = f'<object id="1" type="Foe" width="8" height="8">{drop}</object><object id="2" type="Foe" gid="2" y="8"/>'
    tileset = tiled.tileset(f'<tile id="1">{properties(life=9)}</tile>')
    scene = tiled.run(f"<objectgroup>{placed}</objectgroup>", tileset, **{"class": "Loot"}).scenes[0].model
    assert [each.components.props for each in scene.entities] == [
        {"life": 3, "drop": {"item": "key", "count": 2}},
        {"life": 9, "drop": {"item": "gem", "count": 2}},
    ]
    assert scene.props == {"class": "Loot", "item": "gem", "count": 1}


@pytest.mark.parametrize(
    "files",
    [
        {
            "objecttypes.xml": '<objecttypes><objecttype name="Foe">'
            '<property name="life" type="int" default="3"/></objecttype></objecttypes>'
        },
        {
            "a.tiled-project": '{"objectTypesFile": "data/types.json"}',
            "data/types.json": json.dumps([{"name": "Foe", "properties": [member("life", "int", 3)]}]),
        },
    ],
)
def test_defaults_come_from_an_object_types_file(tiled, files):
    for name, text in files.items():
        tiled.write(name, text)
    scene = tiled.run('<objectgroup><object type="Foe" width="8" height="8"/></objectgroup>').scenes[0]
    assert scene.model.entities[0].components.props == {"life": 3}


@pytest.mark.parametrize(
    "text", ["{", json.dumps({"propertyTypes": [{"name": "A", "members": [member("a", "class", {}, "A")]}]})]
)
def test_a_bad_project_file_is_noted_and_keeps_no_map_out(tiled, text):
    tiled.write("a.tiled-project", text)
    assert any("a.tiled-project" in note for note in tiled.run(tiled.layer()).notes)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_that_looks_like_a_layers_data_stays_text_and_errors_keep_their_lines(tiled, ending):
    data = '<data encoding="csv">1,2</data>'
    note = f'<properties><property name="note"><![CDATA[{data}]]></property></properties>'
    layer = tiled.layer(f"{ending}1,2,1,{ending}0,0,3{ending}")
    for body, props in ((note + layer, {"note": data}), (f"<!-- é {data} -->{layer}", {})):
        scene = tiled.run(body).scenes[0]
        assert (scene.model.props, scene.grids["ground"].rows()) == (props, ["land: 0,0 1,0 0,0", "land: 2*. 2,0"])
    assert "line 6" in tiled.refusal(tiled.map(f'{layer}<layer opacity="x"/>'))
