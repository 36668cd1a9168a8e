"""The inputs, generated from seeds on top of the blank template."""

import json
import random
import shutil

import numpy as np

from doorsmith.model.map.tiles import SLOT_SHIFT, TileGrid
from doorsmith_editor.project.storage.new_project import create_project

LAYERS = {"ground": 1.0, "details": 0.3, "overhead": 0.05}
"""The share of each layer's cells that hold a tile. Tiles are picked at random, which is the worst case for runs."""
PROPS = ("mushroom", "coin", "pot", "crate", "berry_bush")


def noise(side, share):
    dice = np.random.default_rng(side)
    return dice.integers(1, 4, (side, side), np.uint32) * (dice.random((side, side), np.float32) < share)


def ground(side):
    layers = []
    for name, share in LAYERS.items():
        picks = noise(side, share)
        rows = TileGrid(np.where(picks, (picks - 1) | 1 << SLOT_SHIFT, 0).astype(np.uint32), ["outdoors"]).rows()
        layers.append({"id": name, "shared": True, "rows": rows})
    return {"size": [side, side], "layers": layers, "places": {"start": [1.5, 1.5]}, "spawn": "start"}


def things(count, side, kinds=PROPS):
    """They keep off the top three rows, which are for doors."""
    dice = random.Random(count)
    spots = ([dice.randrange(1, side - 1) + 0.5, dice.randrange(3, side - 1) + 0.5] for _ in range(count))
    return [{"id": f"e{n}", "archetype": dice.choice(kinds), "pos": spot} for n, spot in enumerate(spots)]


def door(number, to, at=None):
    leads = {"door": {"to": to, "at": at}}
    return {"id": f"door{number}", "archetype": "door", "pos": [3.5 + 2 * number, 0.5], "components": leads}


def write_project(folder, scenes, archetypes=(), **game):
    create_project(folder)
    shutil.rmtree(folder / "scenes")
    (folder / "scenes").mkdir()
    for name, scene in scenes.items():
        (folder / f"scenes/{name}.json").write_text(json.dumps({"format": 1, "id": name, **scene}))
    for archetype in archetypes:
        (folder / f"archetypes/{archetype['id']}.json").write_text(json.dumps(archetype))
    settings = json.loads((folder / "game.json").read_text()) | game
    (folder / "game.json").write_text(json.dumps(settings | {"scenes": [f"scenes/{name}.json" for name in scenes]}))
    return folder


def one_scene(folder, side, entities):
    return write_project(folder, {"s0": ground(side) | {"entities": things(entities, side)}})


def many_scenes(folder, count, side, entities):
    """A ring, with a door each way and one that leaps: three doors a scene. Its graph is laid out as a ring too."""
    land, scenes = ground(side), {}
    for n in range(count):
        ahead, behind, far = (f"s{(n + step) % count}" for step in (1, -1, 7))
        doors = [door(0, ahead, "door1"), door(1, behind, "door0"), door(2, far)]
        scenes[f"s{n}"] = land | {"entities": doors + things(entities - 3, side)}
    return write_project(folder, scenes, goal=f"visited('s{count // 2}')")


def large_map(folder, side, objects):
    folder.mkdir()
    create_project(folder / "art")
    parts = [
        f'<map version="1.8" tiledversion="1.8.2" orientation="orthogonal" renderorder="right-down" width="{side}" '
        f'height="{side}" tilewidth="16" tileheight="16" infinite="0" nextlayerid="5" nextobjectid="{objects + 1}">',
        '<tileset firstgid="1" name="outdoors" tilewidth="16" tileheight="16" tilecount="16" columns="16">',
        '<image source="art/assets/outdoors.png" width="256" height="16"/></tileset>',
    ]
    for number, (name, share) in enumerate(LAYERS.items(), 1):
        cells = ",\n".join(",".join(map(str, row)) for row in noise(side, share).tolist())
        head = f'<layer id="{number}" name="{name}" width="{side}" height="{side}">'
        parts.append(f'{head}<data encoding="csv">\n{cells}\n</data></layer>')
    parts.append('<objectgroup id="4" name="things">')
    for number, each in enumerate(things(objects, side), 1):
        x, y = (int(value) * 16 for value in each["pos"])
        parts.append(f'<object id="{number}" type="{each["archetype"]}" x="{x}" y="{y}" width="16" height="16"/>')
    (folder / "map.tmx").write_text("\n".join([*parts, "</objectgroup></map>"]))
    return folder / "map.tmx"
