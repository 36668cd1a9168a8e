import base64
import gzip
import struct
import zlib

import numpy as np
import pytest
import zstandard

from doorsmith_editor.exchange.importers.tiled.parse.layer_data import LayerDataError, decode_csv

GIDS = [1, 0, 6, 0x80000002, 0x40000002, 0xF0000008]
ROWS = ["land: 0,0 . 1,1", "land: 1,0h 1,0v 3,1hvd"]


def packed(compression, compress):
    text = base64.encodebytes(compress(struct.pack("<6I", *GIDS))).decode()
    return f'<data encoding="base64" {compression}>\n  {text}</data>'


@pytest.mark.parametrize(
    "data",
    [
        '<data encoding="csv">\r\n{},{},{},\r\n{}, {},{}\r\n</data>'.format(*GIDS),
        "<data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS) + "</data>",
        packed("", bytes),
        packed('compression="zlib"', zlib.compress),
        packed('compression="gzip"', gzip.compress),
        packed('compression="zstd"', zstandard.compress),
    ],
    ids=["csv", "xml", "base64", "zlib", "gzip", "zstd"],
)
def test_every_encoding_gives_the_same_tiles_and_flips(tiled, data):
    project = tiled.save(tiled.run(f'<layer name="Ground">{data}</layer>'))
    assert project.find_scene("map").grids["ground"].rows() == ROWS


def test_groups_pass_on_opacity_offset_and_visibility(tiled):
    inner = tiled.layer(attributes='name="A" opacity="0.5" offsetx="1"')
    body = f'<group opacity="0.5" offsetx="4"><group visible="0" offsety="-2">{inner}</group>{inner}</group>{inner}'
    layers = tiled.run(body).scenes[0].model.layers
    assert [(layer.id, layer.visible, layer.opacity, layer.offset) for layer in layers] == [
        ("a", False, 0.25, (5, -2)),
        ("a_2", True, 0.25, (5, 0)),
        ("a_3", True, 0.5, (1, 0)),
    ]


def test_an_infinite_map_is_cut_to_its_chunks_and_objects_move_with_it(tiled):
    chunks = '<chunk x="-2" y="-1" width="2" height="1">1,2</chunk><chunk x="2" y="0" width="2" height="1">3,4</chunk>'
    point = '<objectgroup><object name="zero" x="0" y="0"><point/></object></objectgroup>'
    scene = tiled.run(tiled.layer(chunks) + tiled.layer("", 'name="Empty"') + point, infinite=1).scenes[0]
    assert scene.model.size == (6, 2)
    assert scene.grids["ground"].rows() == ["land: 0,0 1,0", "land: 4*. 2,0 3,0"]
    assert scene.model.places["zero"] == (2, 1)


def test_cells_that_are_not_square(tiled):
    scene = tiled.save(tiled.run(tiled.layer(), tilewidth=12)).find_scene("map")
    model = scene.model
    assert (model.size, model.tile_size, model.pixel_size, model.layers[0].grid) == ((5, 2), 8, (36, 16), (12, 8))
    assert scene.grids["ground"].cells.shape == (2, 3)


def test_the_background_is_the_maps_or_else_dark(tiled):
    assert tiled.run(backgroundcolor="#80AABBCC").scenes[0].model.background == "#aabbcc"
    assert max(bytes.fromhex(tiled.run().scenes[0].model.background[1:])) < 64


def test_layers_over_the_tile_objects_are_drawn_above_entities(tiled):
    sprite = '<objectgroup><object name="tree" gid="1" x="0" y="8"/></objectgroup>'

    def depths(*parts):
        return [layer.depth for layer in tiled.run("".join(parts)).scenes[0].model.layers]

    assert depths(tiled.layer(), sprite, tiled.layer()) == ["below", "above"]
    assert depths(sprite, tiled.layer(), tiled.layer()) == ["below", "below"]
    assert depths(tiled.layer(), tiled.layer(attributes='name="Over"'), sprite) == ["below", "above"]


def test_what_is_lost_is_noted(tiled):
    body = tiled.layer("1,99,1,1,1,1", 'name="G" tintcolor="#ff0000" mode="add"') + '<imagelayer name="Sky"/>'
    imported = tiled.run(body)
    notes = "\n".join(imported.notes)
    assert all(words in notes for words in ("Tint", "Blend modes", "no image were left out: 'Sky'", "tile: 99"))
    assert imported.scenes[0].grids["g"].rows()[0] == "land_ff0000: 0,0 . 0,0"


@pytest.mark.parametrize("joint", [",", ",\n", " , ", "\n,"])
def test_long_lists_of_numbers_of_every_length_are_read_however_they_are_spaced(joint):
    dice = np.random.default_rng(2)
    numbers = [0, 0xFFFF_FFFF, *(dice.integers(0, 1 << 32, 20_000) >> dice.integers(0, 32, 20_000)).tolist()]
    assert decode_csv(f"\n{joint.join(map(str, numbers))}\n").tolist() == numbers


@pytest.mark.parametrize("text", ["1,,2", "1 2,3", "1\n2,3", "4294967296", "1,-2", "1,2é", ",1"])
def test_a_list_that_is_not_of_tile_numbers_is_refused(text):
    with pytest.raises(LayerDataError):
        decode_csv(text)
