"""Small LDtk projects. Cells are 8 pixels, and the sheet is 4 x 2 tiles whose lower row is see-through."""

import json

from PIL import Image

SHEET, WALLS = 1, 10


def tile(x, y, column=0, row=0, rule=None, **more):
    return {"px": [x, y], "src": [column * 8, row * 8], "f": 0, "d": [rule or 0, 0], **more}


def rule(uid, pattern, tiles, **more):
    return {"uid": uid, "size": round(len(pattern) ** 0.5), "pattern": pattern, "tileRectsIds": tiles, **more}


def layer_def(uid, name, kind, rules=(), **more):
    groups = [{"uid": uid + 1, "name": "Main", "rules": list(rules)}] if rules else []
    tileset = None if kind == "Entities" else SHEET
    own = {"uid": uid, "identifier": name, "__type": kind, "gridSize": 8, "tilesetDefUid": tileset}
    return own | {"autoRuleGroups": groups} | more


def walls_def(rules=(), **more):
    names = ["walls", "water", "ladder"][: more.pop("values", 2)]
    values = [{"value": n, "identifier": name, "groupUid": int(n == 1)} for n, name in enumerate(names, 1)]
    groups = [{"uid": 1, "identifier": "hard"}]
    return layer_def(WALLS, "Ground", "IntGrid", rules, intGridValues=values, intGridValuesGroups=groups, **more)


def layer(definition, values="", **more):
    """Four by three cells of 8 pixels, or as many as cover that. `values` has a digit for each."""
    grid = definition["gridSize"]
    return {
        "__identifier": definition["identifier"],
        "__type": definition["__type"],
        "__gridSize": grid,
        "__cWid": -(-32 // grid),
        "__cHei": -(-24 // grid),
        "layerDefUid": definition["uid"],
        "intGridCsv": [int(digit) for digit in values.replace(" ", "")],
    } | more


def entity(name, iid, x, y, **values):
    fields = [{"__identifier": key, "__value": value} for key, value in values.items()]
    return {"__identifier": name, "iid": iid, "px": [x, y], "width": 8, "height": 8, "fieldInstances": fields}


def level(name, *layers, **more):
    return {"identifier": name, "iid": name, "pxWid": 32, "pxHei": 24, "layerInstances": list(layers)} | more


def write(folder, layers, levels, defs=(), **more):
    folder.mkdir(exist_ok=True)
    sheet = Image.new("RGBA", (32, 16))
    for number in range(8):
        left, top = number % 4 * 8, number // 4 * 8
        sheet.paste((number * 30, 200, 0, 255), (left, top, left + 8, min(top + 8, 12)))
    sheet.save(folder / "sheet.png")
    tilesets = [{"uid": SHEET, "identifier": "Sheet", "relPath": "sheet.png", "tileGridSize": 8}]
    definitions = {"layers": layers, "tilesets": tilesets} | dict(defs)
    project = {"jsonVersion": "1.5.3", "defaultGridSize": 8, "defs": definitions, "levels": levels} | more
    (folder / "world.ldtk").write_text(json.dumps(project))
    return folder / "world.ldtk"
