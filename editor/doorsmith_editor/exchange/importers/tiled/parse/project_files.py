"""Finding and reading the .tiled-project or the object types file that a map belongs to."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from doorsmith.core.files import decode_text, read_bytes
from doorsmith.core.problems import InputError
from doorsmith.model.io.json_reader import parse_json_text
from doorsmith_editor.exchange.importers.tiled.parse.custom_types import CustomTypes
from doorsmith_editor.exchange.importers.tiled.parse.json_nodes import (
    members,
    node_with_properties,
    parse_json,
    plain_node,
)
from doorsmith_editor.exchange.importers.tiled.parse.xml_nodes import XmlNode, parse_xml
from doorsmith_editor.exchange.importers.tiled.parse.xml_objects import read_properties

_LEVELS_UP = 5
_TYPES_FILES = ("objecttypes.xml", "objecttypes.json", "propertytypes.json")
_MAX_VALUES = 10_000
"""In one class. Classes that each hold the next twice would otherwise double at every step."""


def find_custom_types(folder: Path) -> CustomTypes:
    """The classes in the nearest folder, from this one up, that has a project or a types file."""
    types = CustomTypes()
    folder = folder.resolve()
    for place in [folder, *folder.parents][: _LEVELS_UP + 1]:
        files = []
        with suppress(OSError):
            files = sorted(each for each in place.iterdir() if _is_wanted(each.name.lower()) and each.is_file())
        projects = [each for each in files if each.name.lower() not in _TYPES_FILES]
        others = [each for each in files if each not in projects]
        for path in others:
            with _noting_faults(types):
                _add_classes(_types_file(path), types)
        for path in projects[:1]:
            with _noting_faults(types):
                _add_project(path, types)
        if projects or others:
            break
    return types


def _is_wanted(name: str) -> bool:
    # A name that begins with "._" is macOS's record of the file beside it.
    return name in _TYPES_FILES or (name.endswith(".tiled-project") and not name.startswith("._"))


@contextmanager
def _noting_faults(types: CustomTypes) -> Iterator[None]:
    """The map does not name these files, so a bad one must not keep it out."""
    try:
        yield
    except InputError as error:
        types.unreadable.append(str(error))


def _add_project(path: Path, types: CustomTypes) -> None:
    data = parse_json(read_bytes(path), path)
    root = plain_node(path, "project", data, "")
    _add_classes(_json_classes(root, data, "propertyTypes"), types)
    if root.get("objectTypesFile"):
        _add_classes(_types_file(root.linked_file("objectTypesFile")), types)


def _types_file(path: Path) -> list[XmlNode]:
    data = read_bytes(path)
    if path.suffix.lower() == ".json":
        listed = {"types": parse_json_text(decode_text(data, str(path)), str(path))}
        return _json_classes(plain_node(path, "types", {}, ""), listed, "types")
    classes = parse_xml(data, path, "objecttypes").all("objecttype")
    for node in classes:
        for member in node.all("property"):
            member.attributes["value"] = member.get("default")
        node.children = [XmlNode(path, node.line, "properties", {}, node.children)]
    return classes


def _json_classes(owner: XmlNode, data: dict[str, object], key: str) -> list[XmlNode]:
    return [
        node_with_properties(owner.path, each | {"properties": each.get("members") or each.get("properties")}, where)
        for each, where in members(owner, data, key)
        if each.get("type", "class") == "class"
    ]


def _add_classes(nodes: list[XmlNode], types: CustomTypes) -> None:
    """Those that others hold come first."""
    by_name = {node.get("name").strip(): node for node in nodes if node.get("name").strip()}
    held = {
        name: [each.get("propertytype") for group in node.all("properties") for each in group.children]
        for name, node in by_name.items()
    }
    try:
        order = [name for name in TopologicalSorter(held).static_order() if name in by_name]
    except CycleError as error:
        raise by_name[error.args[1][0]].error("this class holds itself") from None
    sizes: dict[str, int] = {}
    depths: dict[str, int] = {}
    for name in order:
        sizes[name] = sum(sizes.get(each, 1) for each in held[name])
        depths[name] = 1 + max((depths.get(each, 0) for each in held[name]), default=0)
        if sizes[name] > _MAX_VALUES or depths[name] > 30:
            raise by_name[name].error("this class holds too many others", "import-limit")
        types.defaults[name] = read_properties(by_name[name], types)
