"""Three-way merging of a file's JSON, by field, by member and by cell."""

from itertools import zip_longest
from typing import Any, NamedTuple

from doorsmith.worlds.zone_areas import blocks_of, bounds, mask_of
from doorsmith_editor.project.merge import policy
from doorsmith_editor.project.merge.grid_cells import merged_row
from doorsmith_editor.project.merge.matching import MatchedMembers, content, json_equal
from doorsmith_editor.project.merge.ordering import merged_order

_ABSENT: Any = object()


class _Path(NamedTuple):
    """The position of a value in a file, and what that says about how to merge it."""

    text: str = ""
    key: str = ""
    """The field that holds it; "*" for a table's entry, and "[]" for a list's member."""
    parent: str = ""
    """The key of the containing value."""
    inherits: bool = False
    """Whether what is left out here comes from an archetype."""
    is_user_data: bool = False
    """Whether it is inside a custom field's value, whose keys have no special meaning."""

    def field(self, name: str) -> "_Path":
        key = "*" if self.is_table else name
        text = f"{self.text}.{name}".lstrip(".")
        return _Path(text, key, self.key, self.inherits, self.is_user_data or self.key == "props" or key == "default")

    def member(self, label: str) -> "_Path":
        return _Path(self.text + label, "[]", self.key)

    @property
    def is_table(self) -> bool:
        return self.is_user_data or self.key in policy.TABLES or self.parent == "uids"

    @property
    def is_container(self) -> bool:
        """Whether leaving it out means the same as leaving it empty."""
        if self.is_user_data or (self.key == "clips" and self.inherits):
            return False
        return self.is_table or self.key in policy.CONTAINERS or self.parent == "tiles"


class JsonMerger:
    """Merges JSON. At each conflict it takes the preferred side, and records the path in `conflicts`.

    With `trusts_names`, a member with a new name is known to be new, and not a renamed old one.
    """

    def __init__(self, prefer_ours: bool, trusts_names: bool) -> None:
        self.conflicts: list[str] = []
        self._prefer_ours = prefer_ours
        self._trusts_names = trusts_names

    def merge(self, base: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
        return self._object(base, ours, theirs, _Path())

    def _value(self, base: Any, ours: Any, theirs: Any, path: _Path) -> Any:
        if json_equal(ours, theirs) or json_equal(base, theirs):
            return ours
        if json_equal(base, ours):
            return theirs
        given = [side for side in (base, ours, theirs) if side is not _ABSENT]
        merged: Any = _ABSENT
        if all(isinstance(side, dict) for side in given) and _merges_by_field(base, len(given), path):
            merged = self._object(*_or_empty({}, base, ours, theirs), path)
        elif all(isinstance(side, list) for side in given) and (len(given) == 3 or _may_be_left_out(path)):
            merged = self._list(*_or_empty([], base, ours, theirs), path)
        if merged is _ABSENT:
            return self._conflict(ours, theirs, path.text)
        return merged if merged or (ours is not _ABSENT and theirs is not _ABSENT) else _ABSENT

    def _object(
        self, base: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any], path: _Path
    ) -> dict[str, Any]:
        sides = (base, ours, theirs)
        resolved = dict[str, Any]()
        if any(side.get("archetype") or side.get("extends") for side in sides) and not path.is_table:
            path = path._replace(inherits=True)
        if path.is_table:
            clashes = [] if self._trusts_names else _possibly_renamed(base, ours, theirs, path)
        else:
            clashes = policy.coupled_clashes(base, ours, theirs, path.parent if path.key == "[]" else path.key)
        for keys, place in clashes:
            self.conflicts.append(f"{path.text}.{place}".lstrip("."))
            resolved |= {key: (ours if self._prefer_ours else theirs).get(key, _ABSENT) for key in keys}
        merged = {}
        for key in merged_order(list(base), list(ours), list(theirs)).keys:
            old, mine, other = (side.get(key, _ABSENT) for side in sides)
            value = resolved[key] if key in resolved else self._value(old, mine, other, path.field(key))
            if value is not _ABSENT:
                merged[key] = value
        return merged

    def _list(self, base: list[Any], ours: list[Any], theirs: list[Any], path: _Path) -> Any:
        """Merge a list. Returns `_ABSENT` for one that is a single value, such as a position, and must not be split."""
        key = path.key
        all_members = [*base, *ours, *theirs]
        if path.is_user_data:
            return _ABSENT
        if all(isinstance(each, dict) for each in all_members):
            return self._members(base, ours, theirs, path)
        if key == "area" and all(isinstance(each, list) and len(each) == 4 for each in all_members):
            return _merged_area(base, ours, theirs)
        if all(isinstance(each, str) for each in all_members):
            if key in policy.GRIDS:
                return self._grid(base, ours, theirs, path)
            if key in policy.SETS:
                return self._name_set(base, ours, theirs, path)
        return _ABSENT

    def _grid(self, base: list[str], ours: list[str], theirs: list[str], path: _Path) -> list[str]:
        rows = []
        is_walls = path.key == "walls"
        for y, three in enumerate(zip_longest(base, ours, theirs, fillvalue="")):
            row, clashes = merged_row(*three, is_walls=is_walls, prefer_ours=self._prefer_ours)
            self.conflicts += [f"{path.text}, cell ({x}, {y})" for x in clashes[:1]]
            rows.append(row)
        if is_walls:
            return [row.ljust(max(map(len, rows)), ".") for row in rows]
        while rows and not rows[-1]:
            rows.pop()
        return rows

    def _name_set(self, base: list[str], ours: list[str], theirs: list[str], path: _Path) -> list[str]:
        order = merged_order(base, ours, theirs, self._prefer_ours)
        dropped = set(base) - (set(ours) & set(theirs))
        names = [name for name in order.keys if name not in dropped]
        if path.key != "scenes":
            self.conflicts += [f"the order of {path.text}"] if order.both_reordered else []
            return names
        old, mine, other = (side[:1] for side in (base, ours, theirs))
        first = other if mine == old else mine
        if old != mine != other != old or not set(first) <= set(names):
            first = self._conflict(mine, other, "the startup scene")
        return [*first, *(name for name in names if name not in first)]

    def _members(self, base: list[Any], ours: list[Any], theirs: list[Any], path: _Path) -> list[Any]:
        members = MatchedMembers(path.key, base, ours, theirs)
        order = merged_order(list(members.base), list(members.ours), list(members.theirs), self._prefer_ours)
        if policy.is_order_in_doubt(path.key, order) or members.is_order_unsure(order.is_reordered):
            self.conflicts.append(f"the order of {path.text}")
        is_trusted = self._trusts_names and members.are_named
        merged = []
        doubtful = {} if is_trusted else members.doubtful_additions()
        for key in order.keys:
            old, mine, other = (side.get(key, _ABSENT) for side in (members.base, members.ours, members.theirs))
            at = path.member(members.label(key))
            if key in doubtful:
                merged.append(self._conflict(mine, other, f"{at.text}, {doubtful[key]}"))
            else:
                merged.append(self._member(old, mine, other, key in members.unsure, at))
        merged = [each for each in merged if each is not _ABSENT]
        if not is_trusted and members.has_doubles(merged):
            return list(self._conflict(ours, theirs, f"{path.text}, which would hold the same thing twice"))
        return merged

    def _member(self, base: Any, ours: Any, theirs: Any, is_unsure: bool, path: _Path) -> Any:
        if base is not _ABSENT and json_equal(base, ours) and json_equal(base, theirs):
            return ours
        # Adding a uid does not count as an edit.
        old, mine, other = (side if side is _ABSENT else content(side) for side in (base, ours, theirs))
        if json_equal(mine, other) or json_equal(old, other):
            merged = mine
        elif json_equal(old, mine):
            merged = other
        elif is_unsure or path.parent in policy.ACTION_LISTS or mine is _ABSENT or other is _ABSENT:
            return self._conflict(ours, theirs, path.text)
        elif old is not _ABSENT:
            merged = self._object(old, mine, other, path)
        elif path.parent in policy.GRID_LISTS and content(mine, "rows") == content(other, "rows"):
            merged = self._object(content(mine, "rows"), mine, other, path)  # painting adds the same layer on each side
        else:
            return self._conflict(ours, theirs, path.text)
        was, one, two = (None if side is _ABSENT else side.get("uid") for side in (base, ours, theirs))
        uid = two if one == was else one
        return {"uid": uid, **merged} if uid and merged is not _ABSENT else merged

    def _conflict(self, ours: Any, theirs: Any, place: str) -> Any:
        self.conflicts.append(place)
        return ours if self._prefer_ours else theirs


def _or_empty(empty: Any, base: Any, ours: Any, theirs: Any) -> tuple[Any, Any, Any]:
    old, mine, other = (empty if side is _ABSENT else side for side in (base, ours, theirs))
    return old, mine, other


def _merges_by_field(base: Any, sides: int, path: _Path) -> bool:
    """Whether an object is merged field by field. It is not if one side deleted it, or both created it."""
    return sides == 3 or path.is_container or (base is _ABSENT and path.parent == "components" and path.inherits)


def _may_be_left_out(path: _Path) -> bool:
    """Whether a missing list means an empty one. If not, it has inherited or default members."""
    return not path.inherits and path.key not in policy.FULL_BY_DEFAULT


def _possibly_renamed(
    base: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any], path: _Path
) -> list[tuple[list[str], str]]:
    """If both sides lost one of a table's entries, what either added may be that entry under a new name."""
    gone = [name for name in base if name not in ours and name not in theirs]
    if not gone or path.key == "tiles":
        return []
    added = {name: side[name] for side in (ours, theirs) for name in side if name not in base}
    names = [name for name in added if name not in ours or name not in theirs]
    if path.is_user_data or path.key == "props":
        names = [name for name in names if any(json_equal(added[name], base[old]) for old in gone)]
    return [(names, f"{gone[0]}, by renaming or deleting it")] if names else []


def _merged_area(*sides: list[Any]) -> list[Any]:
    """Merge a zone's area cell by cell. A cell is either in or out, so this never conflicts."""
    area = bounds([block for side in sides for block in side])
    base, ours, theirs = (mask_of(side, area) for side in sides)
    return [list(block) for block in blocks_of(base ^ ((base ^ ours) | (base ^ theirs)), area.left, area.top)]
