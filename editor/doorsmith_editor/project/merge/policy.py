"""How each part of the file format is merged, by key. A key that is not listed gets the most cautious treatment."""

from typing import Any

from doorsmith.model.game.skin import SkinBoxes
from doorsmith_editor.project.merge.ordering import MergedOrder

TABLES = {"places", "timelines", "items", "latches", "variables", "fields", "props", "clips", "tiles"}
TABLES |= {"loadouts", "group_colors", "actions", "routines"}
"""Objects whose keys are names that the designer chose."""
CONTAINERS = {"components", "editor", "uids", "solver", "hud", "screens", "transition", "display", "keys", "respawn"}
CONTAINERS |= {"buttons", "map"}
"""Objects that only group their fields."""
GRIDS = {"rows", "walls"}
GRID_LISTS = {"layers", "terrains"}
SETS = {"scenes", "systems", "include", "choices", "options"}
"""Lists of strings that are merged as sets."""
ACTION_LISTS = {"do", "steps", "then", "else"}
"""Their members are never merged by field: "give gem" and "count 50" do not make "give 50 gems"."""
SEQUENCES = {*ACTION_LISTS, "pages"}
"""Lists in which a member's meaning depends on its neighbours."""
UNORDERED = {"entities", "children", "zones", "terrains", "values"}
FULL_BY_DEFAULT = {"states", "readouts"}
NAME_KEYS = {"states": "name", "bands": "name", "places": "name", "groups": "name", "scripts": "class"}
"""What names a list's members, where that is not `id`."""

_PLACED = ("walls", "layers", "entities", "places", "terrains", "zones", "shapes")
_Coupling = tuple[tuple[str, ...], tuple[str, ...]]
_ITEM: list[_Coupling] = [(("item",), ("count",))]
_COUPLED: dict[str, list[_Coupling]] = {
    # A resize may have shifted everything, and a tileset's new grid makes each of its tiles another.
    "": [(("size", "pixel_size"), (*_PLACED, "world")), (("tile_size", "margin", "spacing"), ("tiles",))],
    "layers": [(("grid", "offset", "size"), ("rows",))],
    "terrains": [(("grid", "offset", "size"), ("rows",))],
    "entities": [(("anchor",), ("pos",))],
    "door": [(("to",), ("at",))],
    "sprite": [(("image", "margin", "spacing"), ("rect", "clips"))],
    **{key: [(("image",), ("rect",))] for key in ("icon", "portrait", "cursor")},
    **{key: [(("image",), ("rect", "slices"))] for key in SkinBoxes.model_fields},
    **{key: [(("file", "sheet"), ("size", "cell", "letters", "widths"))] for key in ("font", "heading_font")},
    "look": [(("tileset",), ("tiles", "edges"))],
    "walls": [(("tileset",), ("tiles", "edges", "face", "shadow"))],
    "upgrades": [(("raises",), ("of", "by"))],
    "use": [(("ammo",), ("cost",))],
    "pickup": _ITEM,
    "chest": _ITEM,
    "harvest": _ITEM,
    "goods": [(("item",), ("count", "price")), (("money",), ("price",))],
    "buys": [(("item",), ("count", "price"))],
    "drops": [(("archetype",), ("count", "chance"))],
    "rules": [(("on",), ("where",))],
    "pages": [(("end",), ("goto",))],
    "choices": [(("end",), ("goto",))],
    "*": [(("type", "of"), ("default", "choices")), (("frames",), ("times",))],
}
"""By the key of an object or its list: pairs of controlling fields and the fields whose meaning depends on them."""


def coupled_clashes(
    base: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any], key: str
) -> list[tuple[list[str], str]]:
    """Where one side changed a controlling field and the other a dependent one: the keys, and a description."""
    clashes = []
    for controlling, dependent in _COUPLED.get(key, ()):
        keys = [*controlling, *dependent]
        for one, other in ((ours, theirs), (theirs, ours)):
            changed = next((name for name in controlling if one.get(name) != base.get(name)), None)
            clash = next((name for name in keys if other.get(name) not in (base.get(name), one.get(name))), None)
            if changed and clash:
                clashes.append((keys, changed if clash == changed else f"{changed} and {clash}, which go together"))
                break
    return clashes


def is_order_in_doubt(key: str, order: MergedOrder[Any]) -> bool:
    """Whether the merged order of the list at this key is uncertain enough to be a conflict."""
    if key in UNORDERED:
        return False
    return order.both_reordered or order.added_to_reordered or (key in SEQUENCES and order.additions_overlap)
