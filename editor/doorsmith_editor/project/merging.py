"""Merging two people's changes to one project file: by field, by entity and by cell."""

import json
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from doorsmith.core.files import decode_text
from doorsmith.model.json_writer import write_json
from doorsmith_editor.project.conflict_markers import MARKER_SIZE, with_markers
from doorsmith_editor.project.merging_rows import merged_row

_ABSENT: Any = object()
_SETS = ("scenes", "systems")
_GRIDS = ("rows", "walls")


class Merged(NamedTuple):
    data: bytes
    conflicts: list[str]
    """Where both sides changed one thing differently. `data` then has git's markers around those lines."""


def merge_files(base: bytes, ours: bytes, theirs: bytes, file: str, marker_size: int = MARKER_SIZE) -> Merged:
    """An empty `base` means that both sides added the file. Raises `InputError`, or `ValueError` for bad JSON."""
    sides = _parsed(base, ours, theirs, file=file)
    if shifted := _is_resized_under_the_other(*sides):
        return Merged(with_markers(write_json(sides[1]), write_json(sides[2]), marker_size), [shifted])
    mine, other = _Merger(prefer_ours=True), _Merger(prefer_ours=False)
    data = write_json(mine.value(*sides))
    return Merged(
        with_markers(data, write_json(other.value(*sides)), marker_size) if mine.conflicts else data, mine.conflicts
    )


def merge_files_keeping_ours(base: bytes, ours: bytes, theirs: bytes, file: str) -> Merged:
    """The same, but `data` has our side of each conflict in place of markers."""
    sides = _parsed(base, ours, theirs, file=file)
    if shifted := _is_resized_under_the_other(*sides):
        return Merged(ours, [shifted])
    merger = _Merger(prefer_ours=True)
    return Merged(write_json(merger.value(*sides)), merger.conflicts)


def _parsed(*files: bytes, file: str) -> list[Any]:
    sides = [json.loads(decode_text(data or b"{}", file)) for data in files]
    if not all(isinstance(side, dict) for side in sides):
        raise ValueError("it is not a JSON object")
    return sides


class _Merger:
    def __init__(self, prefer_ours: bool) -> None:
        self.conflicts: list[str] = []
        self._prefer_ours = prefer_ours

    def value(self, base: Any, ours: Any, theirs: Any, *, path: str = "") -> Any:
        if _same(ours, theirs) or _same(base, theirs):
            return ours
        if _same(base, ours):
            return theirs
        key, sides = path.rpartition(".")[2], [side for side in (base, ours, theirs) if side is not _ABSENT]
        # A thing that one side deleted and the other edited is a conflict; a list that one side emptied need not be.
        if all(isinstance(side, dict) for side in sides) and (len(sides) == 3 or base is _ABSENT or key == "places"):
            return self._fields(*({} if side is _ABSENT else side for side in (base, ours, theirs)), path=path)
        if all(isinstance(side, list) for side in sides) and not all(_is_point(side) for side in sides):
            return self._list(*([] if side is _ABSENT else side for side in (base, ours, theirs)), path=path)
        return self._conflict(ours, theirs, path)

    def _fields(self, base: Any, ours: Any, theirs: Any, *, path: str) -> dict[str, Any]:
        merged = {
            key: self.value(
                *(side.get(key, _ABSENT) for side in (base, ours, theirs)), path=f"{path}.{key}".lstrip(".")
            )
            for key in _united(list(base), list(ours), list(theirs), keep_all=True)
        }
        return {key: value for key, value in merged.items() if value is not _ABSENT}

    def _list(self, base: list[Any], ours: list[Any], theirs: list[Any], *, path: str) -> list[Any]:
        key, every = path.rpartition(".")[2], [*base, *ours, *theirs]
        if key in _GRIDS and all(isinstance(row, str) for row in every):
            return self._grid(base, ours, theirs, path)
        if key in _SETS and all(isinstance(each, str) for each in every):
            return _united(base, ours, theirs)
        if all(_has_ids(side) for side in (base, ours, theirs)):
            by_id = ({each["id"]: each for each in side} for side in (base, ours, theirs))
            return list(self._fields(*by_id, path=path).values())
        return [each for chunk in _chunks(base, ours, theirs) for each in self._chunk(*chunk, path=path)]

    def _chunk(self, base: list[Any], ours: list[Any], theirs: list[Any], *, path: str) -> list[Any]:
        if base in (ours, theirs) or ours == theirs:
            return theirs if base == ours else ours
        if not base:
            return ours + [each for each in theirs if each not in ours]
        if len(base) == len(ours) == len(theirs):
            return [self.value(*three, path=f"{path}[]") for three in zip(base, ours, theirs, strict=True)]
        # One side only added at the end of what the other edited.
        for longer, edited in ((ours, theirs), (theirs, ours)):
            if longer[: len(base)] == base:
                return edited + longer[len(base) :]
        return list(self._conflict(ours, theirs, path))

    def _grid(self, base: list[str], ours: list[str], theirs: list[str], path: str) -> list[str]:
        rows = []
        for y, three in enumerate(zip_longest(base, ours, theirs, fillvalue="")):
            row, clashes = merged_row(*three, prefer_ours=self._prefer_ours)
            self.conflicts += [f"{path}, cell ({x}, {y})" for x in clashes[:1]]
            rows.append(row)
        if path == "walls":
            return [row.ljust(max(map(len, rows)), ".") for row in rows]
        while rows and not rows[-1]:
            rows.pop()
        return rows

    def _conflict(self, ours: Any, theirs: Any, path: str) -> Any:
        self.conflicts.append(path)
        return ours if self._prefer_ours else theirs


def _same(one: Any, other: Any) -> bool:
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def _is_point(values: list[Any]) -> bool:
    """A position or a size is one value: half of each side's would be nobody's."""
    return bool(values) and all(isinstance(each, int | float) for each in values)


def _has_ids(items: list[Any]) -> bool:
    ids = [each.get("id") if isinstance(each, dict) else None for each in items]
    return all(isinstance(each, str) for each in ids) and len(set(ids)) == len(ids)


def _united(base: list[str], ours: list[str], theirs: list[str], keep_all: bool = False) -> list[str]:
    """In the order of the side that reordered, with the other's additions after their neighbours."""
    known, in_ours, in_theirs = set(base), set(ours), set(theirs)
    reordered = [name for name in theirs if name in known] != [name for name in base if name in in_theirs]
    lead, other = (theirs, ours) if reordered else (ours, theirs)
    leading, followers = set(lead), dict[str | None, list[str]]()
    anchor: str | None = None
    for name in other:
        if name in leading:
            anchor = name
        else:
            followers.setdefault(anchor, []).append(name)
    names = [*followers.get(None, ()), *(each for name in lead for each in (name, *followers.get(name, ())))]
    return [name for name in names if keep_all or name not in known or (name in in_ours and name in in_theirs)]


def _chunks(base: list[Any], ours: list[Any], theirs: list[Any]) -> Iterator[tuple[list[Any], list[Any], list[Any]]]:
    """The three lists, cut at the items that all of them still have."""

    def kept(side: Sequence[Any]) -> dict[int, int]:
        old, new = ([json.dumps(each, sort_keys=True) for each in items] for items in (base, side))
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        return {block.a + step: block.b + step for block in blocks for step in range(block.size)}

    in_ours, in_theirs, starts = kept(ours), kept(theirs), (0, 0, 0)
    for index in sorted(in_ours.keys() & in_theirs.keys()):
        yield base[starts[0] : index], ours[starts[1] : in_ours[index]], theirs[starts[2] : in_theirs[index]]
        yield [base[index]], [base[index]], [base[index]]
        starts = index + 1, in_ours[index] + 1, in_theirs[index] + 1
    yield base[starts[0] :], ours[starts[1] :], theirs[starts[2] :]


def _is_resized_under_the_other(base: Any, ours: Any, theirs: Any) -> str | None:
    """A resize may have shifted everything, so the other side's cells and positions would land in the wrong places."""
    for resized, other in ((ours, theirs), (theirs, ours)):
        placed = ("walls", "layers", "entities", "places", "terrains", "zones")
        moved = any(other.get(key) not in (base.get(key), resized.get(key)) for key in placed)
        if "size" in base and resized.get("size") != base["size"] and moved:
            return "size, which one side changed while the other changed what is in the scene"
    return None
