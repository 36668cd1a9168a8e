import base64
import re
import tracemalloc
import zlib
from pathlib import Path

import pytest
import zstandard

from doorsmith.core.problems import InputError
from doorsmith.model.project.project import read_project
from doorsmith_editor.exchange.importers.convert import import_file

CORPUS = Path(__file__).parents[5] / "shared/corpus/tiled"


def binary_layer(data, compression):
    return (
        f'<layer><data encoding="base64" compression="{compression}">{base64.b64encode(data).decode()}</data></layer>'
    )


def test_importing_changes_neither_the_project_nor_the_disk(tiled, tmp_path):
    path = tiled.map(tiled.layer() + '<objectgroup><object type="rock" gid="1"/></objectgroup>')
    project, before = read_project(tiled.game), sorted(tmp_path.rglob("*"))
    assert import_file(path, project).archetypes
    assert not (project.scenes or project.archetypes or project.tilesets or project.files.unsaved)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.png", "", "only Tiled and LDtk files"),
        ("a.tsx", "<tileset/>", "is a Tiled tileset"),
        ("a.tmx", "", "empty"),
        ("a.tmj", '{"layers": []}', "top level: width is missing"),
        ("a.tmj", '{"layers": 3}', "layers must be a list"),
        ("a.tmj", '{"layers":\n[', "line 2, column 2: the file ends too early"),
        ("a.json", '{"name": "x"}', "not a Tiled map"),
        ("a.tmj", '{"layers": [], "orientation": "staggered"}', "this map is staggered isometric"),
        ("a.world", "{}", "lists no maps"),
        ("a.world", '{"maps": [{"fileName": "no.tmx"}]}', "maps[0]: there is no file 'no.tmx'"),
        ("a.world", '{"patterns": [{"regexp": "("}]}', "not a regular expression"),
        ("a.tmx", "<svg/>", "not a Tiled map"),
        ("a.tmx", "<map>\n<layer></map>", "line 2: this is not well-formed XML"),
        ("a.tmx", '<!DOCTYPE map [<!ENTITY a "b">]><map/>', "entities are not allowed"),
        ("a.tmx", '<?xml version="1.0" encoding="nope"?><map/>', "encoding"),
        ("a.tmx", "<map>" + "<group>" * 2000, "nested"),
        ("a.tmx", '<map orientation="isometric"/>', "this map is isometric"),
        ("a.tmx", '<map orientation="hexagonal"/>', "this map is hexagonal"),
        ("a.tmx", '<map width="9000" height="1"/>', "width is 9000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_is_no_usable_map_is_refused(tiled, name, text, cause):
    message = tiled.refusal(tiled.write(name, text))
    assert name in message
    assert cause in message


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<layer><data encoding="csv">\n1,1,1,\n1,x,1</data></layer>', "line 5, <data>: 'x' is not a tile number"),
        ('<layer><data encoding="csv">1,1,1,1,1,-1</data></layer>', "'-1' is not a tile number"),
        ('<layer><data encoding="csv">1,1</data></layer>', "line 3, <data>: it holds 2 tiles, but 3 × 2 needs 6"),
        ('<layer><data encoding="base64">@</data></layer>', "not valid base64"),
        (binary_layer(zlib.compress(bytes(24))[:-3], "zlib"), "cut short"),
        (binary_layer(b"nonsense", "zstd"), "damaged"),
        (binary_layer(b"", "lzma"), "'lzma'"),
        ('<objectgroup><object x="1,5"/></objectgroup>', "line 3, <object>: x is '1,5', which is not a number"),
        ('<objectgroup><object template="no.tx"/></objectgroup>', "line 3, <object>: there is no file 'no.tx'"),
        ('<tileset firstgid="9" source="no.tsx"/>', "line 3, <tileset>: there is no file 'no.tsx'"),
        ('<tileset firstgid="9" tilewidth="8" tileheight="8"><image source="map.tmx"/></tileset>', "not a whole PNG"),
    ],
)
def test_a_fault_is_named_with_its_place(tiled, body, cause):
    assert cause in tiled.refusal(tiled.map(body))


@pytest.mark.parametrize(("name", "compress"), [("zlib", zlib.compress), ("zstd", zstandard.compress)])
def test_decompression_stops_at_the_layers_size(tiled, name, compress):
    path = tiled.map(binary_layer(compress(bytes(30 << 20)), name))
    tracemalloc.start()
    try:
        assert "more than the 6 tiles" in tiled.refusal(path)
        assert tracemalloc.get_traced_memory()[1] < 10 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_old_versions_and_windows_tools_save_them(tiled, encoding):
    path = tiled.map(tiled.layer(attributes='name="Forêt"'))
    head = '<?xml version="1.0" encoding="UTF-8"?>\r\n<!DOCTYPE map SYSTEM "map.dtd">\r\n'
    path.write_bytes(head.encode(encoding) + path.read_text("utf-8").encode(encoding)[len("".encode(encoding)) :])
    assert tiled.load(path).scenes[0].model.layers[0].name == "Forêt"


def test_no_attribute_value_raises_anything_but_an_input_error(tiled):
    tile = '<tile id="0"><animation><frame tileid="1" duration="5"/></animation></tile><tileoffset x="1"/>'
    objects = '<objectgroup offsetx="1"><object type="a" gid="1" x="1" width="8" rotation="0"/></objectgroup>'
    text = tiled.map(tiled.layer() + objects, tiled.tileset(tile, 'margin="0" spacing="0"'), infinite=0).read_text()
    project = read_project(tiled.game)
    outcomes = set()
    for match in re.finditer(r'(?<==")[^"]*', text):
        for value in ("", "0", "-1", "nan", "16777216", "x" * 300):
            try:
                import_file(tiled.write("map.tmx", text[: match.start()] + value + text[match.end() :]), project)
                outcomes.add("imported")
            except InputError:
                outcomes.add("refused")
    assert outcomes == {"imported", "refused"}


@pytest.mark.skipif(not CORPUS.is_dir(), reason="Tiled's example maps are not beside this checkout")
def test_tileds_own_examples_go_into_one_project(tiled):
    maps = [path for path in sorted(CORPUS.rglob("*.tmx")) if '"orthogonal"' in path.read_text("utf-8")[:200]]
    for path in maps:
        project = tiled.save(tiled.load(path))
    assert sorted(scene.model.name for scene in project.scenes.values()) == sorted(path.stem for path in maps)
