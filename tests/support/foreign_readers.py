"""The readers of other editors' files, as in readers.py. What they import must also be fit to store and open."""

import base64
import json
import struct
import zlib
from pathlib import Path

from doorsmith.model.entities.tagged_sprites import tag_clips
from doorsmith.model.io.aseprite.sheet import AsepriteSheet
from doorsmith.model.project.project import read_project, read_source
from doorsmith_editor.exchange.importers.convert import import_file
from support.aseprite_files import BLUE, RED, animation, cel, linked, sprite, tags
from support.aseprite_files import layer as ink
from support.games import Folder
from support.ldtk_files import entity, layer, layer_def, level, rule, tile, walls_def, write

_PACKED = base64.b64encode(zlib.compress(struct.pack("<6I", 1, 2, 0, 0, 0x80000001, 1))).decode()
_TMX = f"""<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="Land" tilewidth="8" tileheight="8" margin="0" spacing="0" tilecount="8" columns="4">
 <tileoffset x="0" y="1"/><image source="sheet.png" width="32" height="16" trans="ff00ff"/>
 <tile id="1"><objectgroup><object x="0" y="0" width="8" height="8"/></objectgroup></tile>
 <tile id="2"><animation><frame tileid="2" duration="90"/><frame tileid="3" duration="90"/></animation></tile>
 <wangsets><wangset name="Soil" type="corner"><wangcolor name="Grass" color="#00ff00" probability="1"/>
  <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets>
</tileset>
<group name="All" offsetx="2" opacity="0.5" tintcolor="#ff8080" visible="1">
 <layer id="1" name="Ground" width="3" height="2"><data encoding="csv">1,2,3,0,1,1</data></layer>
 <layer id="2" name="Top" width="3" height="2"><data encoding="base64" compression="zlib">{_PACKED}</data></layer>
 <layer id="3" name="Far"><data encoding="csv"><chunk x="-2" y="0" width="2" height="1">1,4</chunk></data></layer>
</group>
<imagelayer id="4" name="Sky" repeatx="1" offsety="3"><image source="sheet.png"/></imagelayer>
<objectgroup id="5" name="Things">
 <object id="1" type="Player" x="4" y="4"><point/></object>
 <object id="2" type="Door" gid="2" x="8" y="16" width="8" height="8" rotation="90">
  <properties><property name="to" type="object" value="3"/><property name="hp" type="int" value="3"/></properties>
 </object>
 <object id="3" type="Door" x="16" y="0"><polygon points="0,0 8,0 8,8"/></object>
</objectgroup></map>"""
_EXPORTED = Path(__file__).parents[1] / "frozen/import-1/tiled-json/maps"
_SHEET = {"firstgid": 1, "name": "Land", "image": "sheet.png", "tilewidth": 8, "tileheight": 8, "margin": 0}
_PROPERTIES = [{"name": "hp", "type": "int", "value": 3}, {"name": "kit", "type": "class", "value": {"a": 1}}]
_OBJECT = {"id": 1, "type": "Key", "gid": 2, "x": 8, "y": 16, "width": 8, "height": 8, "properties": _PROPERTIES}
_CHUNK = {"x": -2, "y": 0, "width": 2, "height": 1, "data": [1, 4]}
_TMJ = {
    "type": "map",
    "orientation": "orthogonal",
    "width": 3,
    "height": 2,
    "tilewidth": 8,
    "tileheight": 8,
    "tilesets": [_SHEET | {"tiles": [{"id": 2, "animation": [{"tileid": 3, "duration": 90}]}]}],
    "layers": [
        {"type": "tilelayer", "id": 1, "name": "Ground", "width": 3, "height": 2, "data": [1, 2, 3, 0, 1, 1]},
        {"type": "group", "opacity": 0.5, "layers": [{"type": "tilelayer", "name": "Far", "chunks": [_CHUNK]}]},
        {"type": "objectgroup", "name": "Things", "objects": [_OBJECT]},
    ],
}
_WORLD = {
    "maps": [{"fileName": "a.tmj", "x": 0, "y": 0, "width": 24, "height": 16}],
    "patterns": [{"regexp": r"m(\d)_(\d)\.tmj", "multiplierX": 24, "multiplierY": 16, "offsetX": 0, "offsetY": 0}],
}


class Importer:
    def __init__(self, scratch):
        self.maps = scratch / "maps"
        self.project = read_project(Folder(scratch / "game").path)
        ground = walls_def([rule(5, [0, 1, 0, -1, 1, 0, 0, 0, 0], [[2], [3]], chance=0.5, flipX=True, xModulo=2)])
        decor, things = layer_def(20, "Decor", "Tiles"), layer_def(30, "Things", "Entities")
        cast = [entity("Player", "p", 8, 8, life=3, title="Ann"), entity("Key", "k", 16, 8, at={"cx": 1, "cy": 1})]
        layers = (
            layer(things, entityInstances=cast),
            layer(decor, gridTiles=[tile(0, 0), tile(3, 2, 2, a=0.5, f=1)], __opacity=0.8),
            layer(ground, "1000 0000 0200", autoLayerTiles=[tile(0, 0, 3, rule=5)]),
        )
        levels = [level("A", *layers, worldX=0, worldY=0), level("B", layers[2], worldX=32, worldY=0)]
        self.ldtk = write(self.maps, [things, decor, ground], levels, worldLayout="Free")

    def read(self, name, data):
        (self.maps / name).write_bytes(data)
        imported = import_file(self.maps / name, self.project)
        for source in (*imported.scenes, *imported.tilesets, *imported.terrains, *imported.archetypes):
            written = source.encode()
            try:
                read_source(source.path, written, self.project.game.model)
            except Exception as error:
                raise AssertionError(f"what was imported does not open: {error}") from error


class Tiled(Importer):
    def samples(self):
        for name in ("a.tmj", "m1_0.tmj"):
            (self.maps / name).write_text(json.dumps(_TMJ))
        return {
            "map.tmx": _TMX.encode(),
            "map.tmj": json.dumps(_TMJ).encode(),
            "exported.tmj": (_EXPORTED / "hall.tmj").read_bytes(),
            "all.world": json.dumps(_WORLD).encode(),
        }


class Ldtk(Importer):
    def samples(self):
        return {"other.ldtk": self.ldtk.read_bytes()}


class Aseprite:
    def __init__(self, scratch):
        pass

    def samples(self):
        first = [ink(), ink(kind=1), ink(level=1, blend=3), tags(("Walk", 0, 1, 2, 3)), cel(0, RED + BLUE, (2, 1))]
        return {
            "art.ase": sprite(ink(), ink(opacity=128), cel(0, RED + BLUE, (2, 1)), cel(1, BLUE, kind=0)),
            "walk.ase": animation(first, [linked(0, 0), cel(2, BLUE)], flags=3),
        }

    def read(self, name, data):
        sheet = AsepriteSheet(data, name)
        tag_clips(sheet)
        sheet.png()
