"""A map's and its tilesets' elements as one .tmj file, with all that Phaser's parser reads spelt out."""

import json
import posixpath
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

Data = dict[str, Any]

_TEXTS = {"name", "type", "version", "orientation", "renderorder", "backgroundcolor", "color", "draworder"}
_SWITCHES = {"visible", "locked", "infinite"}
_LAYER = {"x": 0, "y": 0, "opacity": 1, "visible": True}
_OBJECT = {"name": "", "type": "", "width": 0, "height": 0, "rotation": 0, "visible": True}


def encode_tmj(root: Element, tilesets: Mapping[str, Element]) -> bytes:
    """`tilesets` are by the `source` that the map gives them. Its tile layers must be CSV."""
    embedded = [_tileset(tilesets[each.attrib["source"]], each) for each in root.findall("tileset")]
    layers = [_layer(each) for each in root if each.tag in ("layer", "objectgroup")]
    # A layer or a tileset a line, so that an edit makes a small change in git.
    parts = [f"{_compact(key)}:{_compact(value)}" for key, value in (_attributes(root) | {"type": "map"}).items()]
    for key, members in (("tilesets", embedded), ("layers", layers)):
        parts.append(f'"{key}":[' + ",".join(f"\n{_compact(each)}" for each in members) + "]")
    return ("{" + ",\n".join(parts) + "}\n").encode()


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _attributes(element: Element) -> Data:
    data: Data = {
        key: text if key in _TEXTS else text == "1" if key in _SWITCHES else json.loads(text)
        for key, text in element.attrib.items()
    }
    if properties := [_property(each.attrib) for each in element.findall("properties/property")]:
        data["properties"] = properties
    return data


def _property(attributes: Mapping[str, str]) -> Data:
    kind, text = attributes.get("type", "string"), attributes["value"]
    return {"name": attributes["name"], "type": kind, "value": text if kind in ("string", "file") else json.loads(text)}


def _layer(element: Element) -> Data:
    data = _LAYER | _attributes(element)
    if element.tag == "layer":
        return data | {"type": "tilelayer", "data": json.loads(f"[{element.findtext('data')}]")}
    objects = list(map(_object, element.findall("object")))
    return {"name": "", "draworder": "topdown"} | data | {"type": "objectgroup", "objects": objects}


def _object(element: Element) -> Data:
    data = _OBJECT | _attributes(element)
    for child in element:
        if child.tag == "point":
            data["point"] = True
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.split(",") for pair in child.attrib["points"].split())
            data[child.tag] = [{"x": json.loads(x), "y": json.loads(y)} for x, y in pairs]
    return data


def _tileset(element: Element, use: Element) -> Data:
    folder = posixpath.dirname(use.attrib["source"])
    data = {"firstgid": int(use.attrib["firstgid"]), "margin": 0, "spacing": 0} | _attributes(element)
    del data["version"]
    data |= _image(element, folder)
    if (offset := element.find("tileoffset")) is not None:
        data["tileoffset"] = _attributes(offset)
    tiles = [_tile(tile, folder) for tile in element.findall("tile")]
    return data | {"tiles": tiles} if tiles else data


def _tile(element: Element, folder: str) -> Data:
    data = _attributes(element) | _image(element, folder)
    if (shapes := element.find("objectgroup")) is not None:
        data["objectgroup"] = _layer(shapes)
    if (frames := element.find("animation")) is not None:
        data["animation"] = list(map(_attributes, frames))
    return data


def _image(owner: Element, folder: str) -> Data:
    if (image := owner.find("image")) is None:
        return {}
    path = posixpath.normpath(posixpath.join(folder, image.attrib["source"]))
    return {"image": path, "imagewidth": int(image.attrib["width"]), "imageheight": int(image.attrib["height"])}
