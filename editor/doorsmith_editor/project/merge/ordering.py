"""Merging the order of a list whose members have been matched."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
_Gap = tuple[int, int]
"""The base's indices of the members before and after something that was added."""


@dataclass
class MergedOrder(Generic[K]):
    """The merged order of a list, and the signs that it may be wrong."""

    keys: list[K]
    """The keys of all three lists, including deleted ones."""
    is_reordered: bool
    both_reordered: bool
    """Both sides reordered the list, in different ways."""
    added_to_reordered: bool
    """One side added a member among others that the other side reordered."""
    additions_overlap: bool
    """One side added a member in or beside a stretch that the other replaced, so which comes first is not known."""


def merged_order(base: Sequence[K], ours: Sequence[K], theirs: Sequence[K], prefer_ours: bool = True) -> MergedOrder[K]:
    """Take the order of the side that reordered, and put each side's additions after their neighbours, ours first."""
    index = {key: position for position, key in enumerate(base)}
    mine, other = ([index[key] for key in side if key in index] for side in (ours, theirs))
    moved_mine = mine != sorted(mine)
    moved_other = other != sorted(other)
    lead = mine if moved_mine and (prefer_ours or not moved_other) else other
    kept = set(lead)
    previous = -1
    deleted_after: dict[int, list[int]] = defaultdict(list)
    for position in index.values():
        if position in kept:
            previous = position
        else:
            deleted_after[previous].append(position)
    base_order = [each for position in (-1, *lead) for each in (position, *deleted_after[position])]

    my_gaps = _gaps(ours, index, len(base))
    other_gaps = _gaps(theirs, index, len(base))
    mine_after = _by_start(my_gaps)
    other_after = _by_start(other_gaps)
    keys: list[K] = []
    for position in base_order:
        keys += base[position : position + 1] if position >= 0 else []
        keys += _interleaved(mine_after.get(position, []), other_after.get(position, []))

    shared = set(mine) & set(other)
    differ = [each for each in mine if each in shared] != [each for each in other if each in shared]
    only_mine = {gap for key, gap in my_gaps.items() if key not in other_gaps}
    only_other = {gap for key, gap in other_gaps.items() if key not in my_gaps}
    return MergedOrder(
        list(dict.fromkeys(keys)),
        is_reordered=moved_mine or moved_other,
        both_reordered=moved_mine and moved_other and differ,
        added_to_reordered=bool((moved_mine and only_other) or (moved_other and only_mine)),
        additions_overlap=any(a != b and a[0] < b[1] and b[0] < a[1] for a in only_mine for b in only_other),
    )


def _by_start(gaps: dict[K, _Gap]) -> dict[int, list[K]]:
    found = defaultdict(list)
    for key, (before, _) in gaps.items():
        found[before].append(key)
    return found


def _interleaved(first: list[K], second: list[K]) -> list[K]:
    """Merge two lists around their common keys. The result may repeat a key, and only its first position counts."""
    positions = {key: at for at, key in enumerate(second)}
    start = 0
    keys = list[K]()
    for key in first:
        if (at := positions.get(key, -1)) >= start:
            keys += second[start:at]
            start = at
        keys.append(key)
    return keys + second[start:]


def _gaps(side: Sequence[K], index: dict[K, int], end: int) -> dict[K, _Gap]:
    """The position in the base of each member that a side added."""
    gaps: dict[K, _Gap] = {}
    before = -1
    pending = list[K]()
    for key in side:
        if key in index:
            gaps |= dict.fromkeys(pending, (before, index[key]))
            before = index[key]
            pending = []
        else:
            pending.append(key)
    return gaps | dict.fromkeys(pending, (before, end))
